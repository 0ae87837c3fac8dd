"""Compares pretrained encoders as taggers of people's text. Each gets the same lessons, and a plain head.

python -m training.encoders DATA_FOLDER MODEL...
"""

import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from bpmn_studio.analyst.embedded.codes import CODES, SPAN_TAGS
from bpmn_studio.analyst.embedded.tagging.windows import windows
from training.markup import Document
from training.network import FROZEN
from training.public import read_public

_PASSES, _WINDOWS_A_STEP, _RATE_BY_WIDTH = 2, 4, 0.05

Lesson = tuple[Tensor, Tensor, Tensor]


def lessons_of(document: Document, tokenizer: Any) -> Iterator[Lesson]:
    """A window's pieces, each word's first piece, and each word's tag, code and whether it opens a clause."""
    message = document.messages[0]
    labels = torch.zeros(len(message.text.words), 3, dtype=torch.long)
    for clause, marked in zip(message.clauses, message.marks, strict=True):
        labels[clause.first : clause.end, 1], labels[clause.first, 2] = CODES.index(marked.code), 1
        for span in clause.spans:
            labels[span.first : span.end, 0] = SPAN_TAGS.index(f"I-{span.kind}")
            labels[span.first, 0] = SPAN_TAGS.index(f"B-{span.kind}")
    spelt = [word.text for word in message.text.words]
    cut = list(
        windows(message.text, spelt, lambda w: tokenizer.encode(w, add_special_tokens=False), "", has_process=False)
    )
    for window, own in zip(cut, labels.split([len(window.firsts) for window in cut]), strict=True):
        yield torch.tensor([window.ids]), torch.tensor(window.firsts), own


def trial(name: str, taught: list[Document], held_out: list[Document]) -> str:
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).requires_grad_(False)
    sizes, width = [len(SPAN_TAGS), len(CODES), 2], encoder.config.hidden_size
    head, upper = nn.Linear(width, sum(sizes)), encoder.encoder.layer[FROZEN:].requires_grad_(True)

    def heads(lesson: Lesson) -> Iterator[tuple[Tensor, Tensor]]:
        ids, firsts, labels = lesson
        return zip(head(encoder(ids).last_hidden_state[0, firsts]).split(sizes, -1), labels.T, strict=True)

    lessons = [lesson for document in taught for lesson in lessons_of(document, tokenizer)]
    order = [lesson for turn in range(_PASSES) for lesson in Random(turn).sample(lessons, len(lessons))]
    steps, began = range(0, len(order), _WINDOWS_A_STEP), time.process_time()
    optimiser = torch.optim.AdamW([{"params": upper.parameters()}, {"params": head.parameters()}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_RATE_BY_WIDTH / width, 2e-3], len(steps), pct_start=0.1, anneal_strategy="linear"
    )
    for first in steps:
        for lesson in order[first : first + _WINDOWS_A_STEP]:
            (sum(functional.cross_entropy(*pair, reduction="sum") for pair in heads(lesson)) / 300).backward()
        nn.utils.clip_grad_norm_(upper.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    tally, action = Counter[str](), SPAN_TAGS.index("B-action")
    with torch.no_grad():
        for lesson in (lesson for document in held_out for lesson in lessons_of(document, tokenizer)):
            (said, tags), (coded, codes), _ = ((scores.argmax(-1), right) for scores, right in heads(lesson))
            tally.update(words=len(tags), tags=int((said == tags).sum()), codes=int((coded == codes).sum()))
            tally.update(found=int(((said == action) & (tags == action)).sum()))
            tally.update(actions=int((said == action).sum() + (tags == action).sum()))
    return (
        f"{name}: tags {tally['tags'] / tally['words']:.3f} codes {tally['codes'] / tally['words']:.3f} "
        f"actions F1 {2 * tally['found'] / tally['actions']:.3f}, {time.process_time() - began:.0f} s of CPU"
    )


if __name__ == "__main__":
    torch.manual_seed(0)
    public = read_public(Path(sys.argv[1]))
    parts = [[d for d in public if (zlib.crc32(d.name.encode()) % 4 == 0) == is_held] for is_held in (False, True)]
    for model in sys.argv[2:]:
        print(trial(model, *parts), flush=True)
