"""Turning sentences into the encoder's input, the same way in training and in use."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.segments import Range

BEGIN, PAD, BREAK, UNKNOWN = range(4)
MOST_PIECES_A_WORD = 6
MOST_PIECES_A_SENTENCE = 380


@dataclass(frozen=True)
class Pieces:
    """A sentence's piece ids, and the index of each word's first piece."""

    ids: list[int]
    firsts: list[int]


@dataclass
class Window:
    """Neighbouring sentences that the encoder sees at once. A piece never sees a later turn."""

    ids: list[int] = field(default_factory=lambda: [BEGIN])
    turns: list[int] = field(default_factory=lambda: [0])
    turn: int = 0

    def begin_message(self, question: Sequence[int] = ()) -> None:
        self.turn += len(self.ids) > 1
        self._extend([BREAK, *question, BREAK] if question else [BREAK])

    def add(self, pieces: Pieces) -> list[int]:
        """Returns where each of the sentence's words is in the window."""
        offset = len(self.ids)
        self._extend(pieces.ids)
        return [offset + first for first in pieces.firsts]

    def _extend(self, ids: Sequence[int]) -> None:
        self.ids += ids
        self.turns += [self.turn] * len(ids)


def question_pieces(tokenizer: Tokenizer, kind: str) -> list[int]:
    return list(tokenizer.encode(f"¿ {kind}?", add_special_tokens=False).ids) if kind else []


def cut(tokenizer: Tokenizer, text: str, words: Sequence[Range]) -> Pieces:
    """Every word gets at least one piece, and gibberish gets only a few, so that any sentence fits the encoder."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    starts = [start for start, _ in words]
    by_word: list[list[int]] = [[] for _ in words]
    for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        by_word[max(0, bisect_right(starts, max(start, end - 1)) - 1)].append(max(piece, UNKNOWN))
    most = MOST_PIECES_A_WORD if len(encoding.ids) <= MOST_PIECES_A_SENTENCE - len(words) else 4
    ids: list[int] = []
    firsts = []
    for pieces in by_word:
        firsts.append(len(ids))
        ids += pieces[:most] or [UNKNOWN]
    return Pieces(ids, firsts)
