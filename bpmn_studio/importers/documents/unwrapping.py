"""Puts paragraphs back together from the lines that a page or an editor broke them into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bpmn_studio.importers.blocks import Paragraph, Place, is_closed, marker_of, without_marker
from bpmn_studio.importers.documents.jumps import NUMBERED
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.roles import speaker_of

_NARROWEST = 30
_WIDEST = 160


@dataclass(frozen=True)
class Line:
    """`is_apart`: there is a gap above it. `level`: its look makes it a heading."""

    text: str
    place: Place
    is_apart: bool = False
    level: int | None = None
    indent: float = 0


def unwrapped(lines: list[Line], *, slack: float) -> list[Paragraph]:
    """`slack` is the share of the widest line by which a full line may fall short of it, in characters."""
    lengths = sorted(len(line.text) for line in lines)
    width = lengths[len(lengths) * 19 // 20] if lines else 0
    is_wrapped = _NARROWEST <= width <= _WIDEST
    closes = _closes(lines)
    groups: list[list[Line]] = []
    for index, line in enumerate(lines):
        above = lines[index - 1]
        is_full = is_wrapped and len(above.text) + 1 + len(line.text.split(" ", 1)[0]) > width * (1 - slack)
        if index and _goes_on(groups[-1][0], above, line, is_full=is_full, closes=closes[index]):
            groups[-1].append(line)
        else:
            groups.append([line])
    firsts = [group[0] for group in groups]
    return [
        Paragraph(_joined([line.text for line in group]), first.place, first.level, depth)
        for group, first, depth in zip(groups, firsts, _depths(firsts), strict=True)
    ]


def _depths(lines: list[Line]) -> Iterator[int]:
    """An item is inside each earlier one that is indented less."""
    around: list[float] = []
    for line in lines:
        around = [indent for indent in around if indent + 1 < line.indent]
        yield len(around)
        if marker_of(line.text):
            around.append(line.indent)


def _closes(lines: list[Line]) -> list[bool]:
    """For each line, whether a sentence ends on it or on one that follows with no break."""
    closes = [False] * (len(lines) + 1)
    for index in reversed(range(len(lines))):
        text = without_marker(lines[index].text)
        runs_on = index + 1 < len(lines) and not lines[index + 1].is_apart and not marker_of(lines[index + 1].text)
        closes[index] = is_closed(text) or text.endswith((":", ";")) or ". " in text or (runs_on and closes[index + 1])
    return closes


def _goes_on(first: Line, above: Line, line: Line, *, is_full: bool, closes: bool) -> bool:
    last_word, starts_low = above.text.rpartition(" ")[2], line.text[0].islower()
    is_dangling = last_word.islower() and last_word[-1].isalpha() and meaning_of(last_word, "dangling") is not None
    if line.level != above.level:
        return False
    if line.is_apart:
        # Double spacing, in the middle of a sentence.
        return (
            starts_low and is_full and not marker_of(line.text) and (above.text[-1].isalpha() or last_word[-1] == ",")
        )
    if line.level is not None:
        return not marker_of(line.text) and not meaning_of(line.text, "section")
    if marker := marker_of(line.text):
        return marker != "-" and is_full and is_dangling and not re.search("[,;] \\w+$", above.text)
    is_new_turn = speaker_of(line.text) and speaker_of(first.text)
    if not (starts_low or is_dangling) and (NUMBERED.match(line.text) or is_new_turn):
        return False
    if _is_label(line.text) or meaning_of(without_marker(above.text), "section"):
        return starts_low and not _is_label(line.text)
    if marker_of(first.text) and line.indent > first.indent and (is_full or starts_low):
        return True
    if is_closed(above.text) or above.text.endswith(":"):
        return is_full and (line.place == above.place or line.place.unit != "page") and not _stands_alone(line, closes)
    return is_dangling or above.text.endswith((",", "-")) or (closes and (starts_low or is_full))


def _is_label(text: str) -> bool:
    label, colon, _ = without_marker(text).partition(":")
    return not text[0].islower() and bool(meaning_of(label, "section") or (colon and meaning_of(label, "field")))


def _stands_alone(line: Line, closes: bool) -> bool:
    return not closes or (len(line.text) < _NARROWEST and not is_closed(line.text))


def _joined(texts: list[str]) -> str:
    pieces = texts[:1]
    for text in texts[1:]:
        head, tail = re.search(r"([^\W\d]+)-$", pieces[-1][-40:]), re.match(r"[^\W\d]+", text)
        if head and tail and tail[0].islower() and _is_word(head[1] + tail[0]):
            pieces[-1] = pieces[-1][:-1]
        pieces.append(text if head else f" {text}")
    return "".join(pieces)


def _is_word(text: str) -> bool:
    from bpmn_studio.language.lemmas import is_known

    return is_known(text)
