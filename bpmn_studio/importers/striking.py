"""Text that is struck out. Every reader marks it as Markdown does, between two tildes."""

import re
from dataclasses import replace

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import shortened
from bpmn_studio.importers.blocks import Block, Paragraph, Place, Table, marker_of, tidy_cell, without_marker
from bpmn_studio.language.directions import JUMP
from bpmn_studio.locales.catalogue import say

_STRUCK = re.compile(r"~~(.+?)~~", re.S)


def struck_out(text: str) -> str:
    return "\n".join(f"~~{line}~~" if line.strip() else line for line in text.split("\n"))


def standing(text: str) -> str:
    return tidy_cell(_STRUCK.sub("", text)) if "~~" in text else text


def as_it_was(text: str) -> str:
    return _STRUCK.sub(r"\1", text)


def struck_words(text: str) -> list[str]:
    """Word cuts a phrase into runs at will, and each is marked."""
    return [found.strip() for found in _STRUCK.findall(re.sub(r"(?<=[^~])~~( ?)~~", r"\1", text))]


def without_struck(blocks: list[Block], language: Language) -> tuple[list[Block], list[str]]:
    """Also says what went. A jump to a step that went leads to the next one that stands."""
    kept: list[Block] = []
    gone: list[tuple[str, Place]] = []
    onward: dict[str, str] = {}
    waiting: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = []
            for row in block.rows:
                text = " ".join(row.cells)
                gone += [(words, row.place) for words in ([as_it_was(text)] if row.is_hidden else struck_words(text))]
                if not row.is_hidden and _has_words(standing(text)):
                    rows.append(row._replace(cells=[standing(cell) for cell in row.cells]))
            kept += [Table(rows)] if rows else []
            continue
        gone += [(words, block.place) for words in struck_words(block.text)]
        number, text = marker_of(as_it_was(block.text)).strip("().-"), standing(block.text)
        if text != block.text and not _has_words(without_marker(f"{text} ")):
            waiting += filter(None, [number])
            continue
        kept.append(replace(block, text=text))
        if number:
            onward, waiting = onward | dict.fromkeys(waiting, number), []
    said = [
        say("sources.struck", language, value=shortened(words, 60), place=place.in_words(language))
        for words, place in gone
    ]
    return [replace(b, text=with_jumps_moved(b.text, onward)) if isinstance(b, Paragraph) else b for b in kept], said


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def with_jumps_moved(text: str, onward: dict[str, str]) -> str:
    """`onward` gives, for the number of a step that went, the one that takes its place."""

    def jump(found: re.Match[str]) -> str:
        return found[0].removesuffix(found["number"]) + onward.get(found["number"], found["number"])

    return JUMP.sub(jump, text) if onward else text
