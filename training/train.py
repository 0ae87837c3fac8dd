"""Trains the embedded analyst and writes its model files. Stopped, it goes on from its last checkpoint.

python -m training.train DATA_FOLDER [--epochs N] [--work FOLDER]
"""

import argparse
import pickle
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from bpmn_studio.analyst.embedded.tagging.encoder import MODEL_FOLDER, Encoder, Floats
from training import markup
from training.examples import Example, example_of
from training.export import export_encoder, export_meaning, export_reader
from training.fit import WORKERS, batches, fit, measure, optimiser_for, shares
from training.markup import is_held_out
from training.meaning import tune
from training.network import Network, upper_layers
from training.oracle import samples_of
from training.public import read_public
from training.vocabulary import prune

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS = 6
_CHATS_AN_EPOCH = 0.25
_WARM_UP, _COOLING = 0.25, 0.5
_STEPS_A_CHECKPOINT = 100


def rate(done: float, epochs: int) -> float:
    """The share of the peak learning rate, after `done` epochs."""
    return min(1.0, 0.02 + done / _WARM_UP, (epochs - done) / (epochs * _COOLING))


class Lessons:
    """The first epoch is all the chats. Each later one is the texts, the messages, the linked chats and some others."""

    def __init__(self, data: Path, encoder: Encoder, meanings: Path) -> None:
        self._data, self._encoder, self._file = data, encoder, meanings
        self._meanings = pickle.loads(meanings.read_bytes()) if meanings.exists() else {}
        self._work_out, encoder.meaning = encoder.meaning, self._meaning
        self._made: dict[tuple[str, ...], list[Example]] = {}

    def _meaning(self, phrase: str) -> Floats:
        """These take minutes to work out, so they outlast a stop."""
        if phrase not in self._meanings:
            self._meanings[phrase] = self._work_out(phrase)
        return self._meanings[phrase]

    def _examples(self, document: markup.Document) -> list[Example]:
        key = (document.file, *(f"{message.text.source}{message.marks}" for message in document.messages))
        if key not in self._made:
            self._made[key] = [example_of(s, self._encoder) for s in samples_of(document) if s.scene.clauses]
        return self._made[key]

    def of_epoch(self, epoch: int, *, is_last: bool) -> tuple[list[Example], dict[str, list[Example]]]:
        """What to learn, and what is held out, by form."""
        documents = markup.read("corpus")
        if epoch:
            documents += [*markup.read("texts", "messages"), *read_public(self._data)]
        random, share = Random(epoch), _CHATS_AN_EPOCH * (1 + is_last) if epoch else 1
        is_sampled = [d.form == "chat" and "linked" not in d.file and not is_held_out(d) for d in documents]
        kept = [d for d, sampled in zip(documents, is_sampled, strict=True) if not sampled or random.random() < share]
        # Commands are few and short, and would be forgotten among the rest.
        chosen = [*kept, *(d for d in documents if "commands" in d.file and not is_held_out(d))]
        taught: list[Example] = []
        held_out: dict[str, list[Example]] = {}
        with ThreadPoolExecutor(WORKERS) as pool:
            for document, examples in zip(chosen, pool.map(self._examples, chosen), strict=True):
                form = "public" if "public" in document.file else document.form
                (held_out.setdefault(form, []) if is_held_out(document) else taught).extend(examples)
        self._file.write_bytes(pickle.dumps(self._meanings))
        return taught, held_out


def prepare(folder: Path) -> None:
    """The parts that the tagger and the linker build on: the pieces, the frozen layers and the tower of meanings."""
    stock = AutoModel.from_pretrained(BASE)
    texts = [m.text.source for d in markup.read("corpus", "texts", "messages") for m in d.messages]
    export_encoder(stock, *prune(Tokenizer.from_pretrained(BASE), texts), folder)
    tune(tower := upper_layers(stock), Encoder(folder))
    export_meaning(tower, folder)


def train(data: Path, work: Path, epochs: int) -> None:
    torch.set_num_threads(1)
    stock, folder, checkpoint = AutoModel.from_pretrained(BASE), work / "model", work / "checkpoint.pt"
    if not folder.exists():
        prepare(work / "unfinished")
        (work / "unfinished").rename(folder)
    encoder, network = Encoder(folder, remembered=10**6), Network(stock)
    optimiser, lessons = optimiser_for(network), Lessons(data, encoder, work / "meanings.pickle")
    saved: dict[str, Any] = torch.load(checkpoint) if checkpoint.exists() else {"done": 0.0}
    if saved["done"]:
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])

    def save(done: float) -> None:
        torch.save(
            {"done": done, "network": network.state_dict(), "optimiser": optimiser.state_dict()}, work / "next.pt"
        )
        (work / "next.pt").replace(checkpoint)

    def after_step(times: list[float], step: int) -> None:
        if step % _STEPS_A_CHECKPOINT == _STEPS_A_CHECKPOINT - 1:
            save(times[step])

    for epoch in range(int(saved["done"]), epochs):
        began = time.monotonic()
        taught, held_out = lessons.of_epoch(epoch, is_last=epoch == epochs - 1)
        drawn = batches(taught, Random(epoch))
        timed = [(epoch + step / len(drawn), batch) for step, batch in enumerate(drawn)]
        left = [(done, batch) for done, batch in timed if done >= saved["done"]]
        print(f"epoch {epoch + 1}: {len(left)} steps, ready after {time.monotonic() - began:.0f} s", flush=True)
        work_left = [(batch, rate(done, epochs)) for done, batch in left]
        tally = fit(network, optimiser, work_left, encoder, partial(after_step, [done for done, _ in left]))
        save(epoch + 1.0)
        print(f"  taught, in {time.monotonic() - began:.0f} s: {shares(tally)}")
        for form, examples in held_out.items():
            print(f"  held out, {form}: {shares(measure(network, examples, encoder))}", flush=True)
    export_reader(network, folder)
    shutil.copytree(folder, MODEL_FOLDER, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pool/ and pet/")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="where checkpoints are kept")
    arguments = parser.parse_args()
    train(arguments.data, arguments.work, arguments.epochs)
