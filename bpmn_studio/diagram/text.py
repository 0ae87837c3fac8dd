"""Measures and wraps text with the real font."""

import math
import re
import unicodedata
from functools import lru_cache

from bpmn_studio.diagram.font import advances

FONT_SIZE = 13
LINE_HEIGHT = 15
# Slack for other tools, which set the same label in a font of their own.
LABEL_SLACK = 6
# A line may end after a space, a hyphen or a slash, and anywhere in scripts that are written without spaces.
_PIECES = re.compile(r"[\u2e80-\ud7af] ?|[^ \-/\u2e80-\ud7af]*[\-/]+ ?|[^ \u2e80-\ud7af]+ ?")


@lru_cache(maxsize=16_384)
def _ems(text: str, bold: bool) -> float:
    known = advances(bold)
    return sum(known[c] if c in known else _guessed_ems(c) for c in text)


def _guessed_ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 1.1 if unicodedata.east_asian_width(character) in "WF" else 0.7


def width(text: str, size: float = FONT_SIZE, *, bold: bool = False) -> float:
    return _ems(text, bold) * size


@lru_cache(maxsize=16_384)
def wrap(text: str, limit: float, size: float = FONT_SIZE) -> tuple[str, ...]:
    """Lines no wider than the limit. The text's own line breaks are kept, and a word is cut only if it must be."""
    lines: list[str] = []
    for paragraph in unicodedata.normalize("NFC", text).splitlines():
        line = ""
        for piece in _PIECES.findall(" ".join(paragraph.split())):
            if line and width((line + piece).rstrip(), size) > limit:
                lines.append(line.rstrip())
                line = ""
            line += piece
            while (cut := _fitting_length(line.rstrip(), limit, size)) < len(line.rstrip()):
                lines.append(line[:cut])
                line = line[cut:]
        if line.strip():
            lines.append(line.rstrip())
    return tuple(lines)


@lru_cache(maxsize=16_384)
def balanced(text: str, limit: float, size: float = FONT_SIZE) -> tuple[str, ...]:
    """As many lines as `wrap` gives, but of like length, so that no word is left alone on the last."""
    lines, shortest = wrap(text, limit, size), longest_word(text, size)
    while 1 < len(lines) < 6 and (tighter := max(width(line, size) for line in lines) - 1) > shortest:
        if len(narrower := wrap(text, tighter, size)) > len(lines):
            break
        lines = narrower
    return lines


def _fitting_length(text: str, limit: float, size: float) -> int:
    if len(text) < 200 and width(text, size) <= limit:
        return len(text)
    used = 0.0
    for index, character in enumerate(text):
        used += width(character, size)
        if used > limit:
            return max(index, 1)
    return len(text)


def longest_word(text: str, size: float = FONT_SIZE) -> float:
    return max((width(piece.rstrip(), size) for piece in _PIECES.findall(" ".join(text.split()))), default=0)


@lru_cache(maxsize=16_384)
def label_size(text: str, limit: float = 90) -> tuple[int, int]:
    """The box of a label that stands by itself. It passes the limit to keep a word whole or to spare many lines."""
    limit = max(limit, min(longest_word(text), 180))
    lines = wrap(text, limit)
    if len(lines) > 2 and len(wider := wrap(text, limit * 1.25)) < len(lines):
        limit, lines = limit * 1.25, wider
    while len(lines) > 3 and limit < min(40 * len(lines), 300):
        limit += 20
        lines = wrap(text, limit)
    if not lines:
        return 0, 0
    lines = balanced(text, limit)
    return 2 * math.ceil((max(map(width, lines)) + LABEL_SLACK) / 2), LINE_HEIGHT * len(lines)


def fitted(text: str, box_width: float, box_height: float) -> tuple[tuple[str, ...], float]:
    """The lines and the font size with which the text best fits a box that someone else has sized."""
    for size in (FONT_SIZE, 12, 11, 10, 9):
        lines = wrap(text, max(box_width, 12), size)
        if len(lines) * LINE_HEIGHT * size / FONT_SIZE <= box_height and longest_word(text, size) <= box_width:
            return lines, size
        if size == FONT_SIZE and longest_word(text, 9) > box_width and len(lines) * LINE_HEIGHT <= box_height:
            return lines, size
    return lines, size
