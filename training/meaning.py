"""Tunes the tower that compares meanings, so that a step lies nearest to what people call it."""

import zlib
from collections.abc import Iterator
from itertools import compress
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from bpmn_studio.analyst.embedded.tagging.encoder import Encoder
from training import markup
from training.oracle import samples_of

_RATE, _WARM_UP, _SHARPNESS, _KEPT_AS_THEY_ARE = 8e-5, 20, 15, 2


class Naming(NamedTuple):
    """A process's elements, and phrases that each name the one at that index."""

    labels: list[str]
    phrases: list[tuple[str, int]]


def paraphrases() -> Iterator[Naming]:
    for path in sorted((markup.FOLDER / "paraphrases").glob("*.txt")):
        for section in f"\n{path.read_text('utf-8')}".split("\n# ")[1:]:
            lines = [line.rpartition(": ") for line in section.splitlines()[1:] if ": " in line]
            said = [(phrase.strip(), index) for index, line in enumerate(lines) for phrase in line[2].split(";")]
            yield Naming([label for label, *_ in lines], said)


def in_messages(document: markup.Document) -> Naming:
    phrases = []
    for sample in samples_of(document):
        for clause, lesson in zip(sample.scene.clauses, sample.lessons, strict=True):
            units, _, verdicts = lesson.link or ((), (), ())
            right = [*compress(units, verdicts)]
            if len(right) == 1 and 0 <= right[0] < len(document.elements) and not clause.one("pointer"):
                phrases.append((clause.text, right[0]))
    return Naming([element.text for element in document.elements], phrases)


def _scores(tower: nn.Sequential, naming: Naming, encoder: Encoder) -> tuple[Tensor, Tensor]:
    said = [*naming.labels, *(phrase for phrase, _ in naming.phrases)]
    lower = [torch.from_numpy(encoder.states(encoder.phrase_ids(phrase))) for phrase in said]
    states, lengths = torch.cat(lower, 1), [each.shape[1] for each in lower]
    for layer in tower:
        states = layer(states, lengths)
    vectors = functional.normalize(torch.stack([each.mean(0) for each in states[0].split(lengths)]), dim=-1)
    labels, phrases = vectors.split([len(naming.labels), len(naming.phrases)])
    return _SHARPNESS * phrases @ labels.T, torch.tensor([index for _, index in naming.phrases])


@torch.no_grad()
def _found(tower: nn.Sequential, namings: list[Naming], encoder: Encoder) -> float:
    scored = (_scores(tower, naming, encoder) for naming in namings)
    return float(torch.cat([scores.argmax(1) == right for scores, right in scored]).float().mean())


def tune(tower: nn.Sequential, encoder: Encoder) -> None:
    """Half of the messages are kept from it, or the linker would learn to trust it more than it deserves."""
    documents = [document for document in markup.read("messages") if document.elements]
    held_out = [in_messages(document) for document in documents if markup.is_held_out(document)]
    taught = [*paraphrases(), *(in_messages(d) for d in documents if zlib.crc32(d.name.encode()) % 2)]
    taught = [naming for naming in Random(0).sample(taught, len(taught)) if naming.phrases]
    print(f"meanings: {_found(tower.eval(), held_out, encoder):.3f} of held-out mentions found at first", flush=True)
    tower[:_KEPT_AS_THEY_ARE].requires_grad_(False)
    optimiser = torch.optim.AdamW(tower[_KEPT_AS_THEY_ARE:].parameters(), fused=True)
    for step, naming in enumerate(taught):
        optimiser.param_groups[0]["lr"] = _RATE * min(1, (step + 1) / _WARM_UP, 1.5 * (1 - step / len(taught)))
        functional.cross_entropy(*_scores(tower, naming, encoder)).backward()
        optimiser.step()
        optimiser.zero_grad()
    print(f"  {_found(tower, held_out, encoder):.3f} after {sum(len(n.phrases) for n in taught)} phrases", flush=True)
