"""Retrain the embedded analyst: python -m training.train --pet DATA/pet"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.tagger import MODEL_FOLDER, Tagger
from training.examples import Example, Examples, is_held_out, pet_examples
from training.export import calibrate, export, fit_meaning
from training.fit import fit
from training.lexicon import rarer_verbs
from training.markup import CORPUS, read_corpus
from training.network import BASE_MODEL, Network
from training.pet import read_pet
from training.scoring import tagging_report
from training.vocabulary import prune


def load_checkpoint(path: Path) -> tuple[Network, Tokenizer, list[int]]:
    saved = torch.load(path)
    network = Network(saved["kept"])
    network.load_state_dict(saved["weights"])
    return network.eval(), Tokenizer.from_str(saved["tokenizer"]), saved["kept"]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pet", type=Path, help="the folder of PET 1.1; without it, only our corpus is used")
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--out", type=Path, default=MODEL_FOLDER)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--resume", type=Path, help="a checkpoint to start from")
    parser.add_argument("--checkpoint", type=Path, help="where to save the unquantised weights after each epoch")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    torch.manual_seed(arguments.seed)
    talks = read_corpus(arguments.corpus)
    held_out = [talk for talk in talks if is_held_out(talk)]
    taught = [talk for talk in talks if not is_held_out(talk)]
    if arguments.resume:
        network, tokenizer, kept = load_checkpoint(arguments.resume)
    else:
        texts = [message.text for talk in taught for message in talk.messages]
        tokenizer, kept = prune(Tokenizer.from_pretrained(BASE_MODEL), texts)
        network = Network(kept)
    examples = Examples(tokenizer, taught, rarer_verbs())
    pet = list(read_pet(arguments.pet).values()) if arguments.pet else []

    def draw(random: Random) -> Iterator[Example]:
        yield from examples.draw(random)
        yield from pet_examples(tokenizer, random.sample(pet, len(pet) // 2))

    def save() -> None:
        if arguments.checkpoint:
            saved = {"weights": network.state_dict(), "tokenizer": tokenizer.to_str(), "kept": kept}
            torch.save(saved, arguments.checkpoint)

    fit(
        network,
        draw,
        arguments.epochs,
        arguments.rate,
        seed=arguments.seed,
        workers=arguments.threads,
        after_epoch=save,
    )
    fit_meaning(network, Network(kept, layers=12).eval(), tokenizer, taught)
    export(network, tokenizer, arguments.out)
    print(f"temperature={calibrate(arguments.out, held_out)}")
    print(tagging_report(Tagger(arguments.out), held_out))


if __name__ == "__main__":
    main()
