"""Reads WebVTT and SubRip transcripts. A speaker's cues are merged, so that sentences come out whole."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bpmn_studio.importers.blocks import Block, Paragraph, Place, is_closed, tidy

_TIMING = re.compile(r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,]\d+)? *-->")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^>]{1,80})>")
_NAMED = re.compile(r"(?:\[([^\]]{1,40})\]:?|([^\W\d][^:.!?]{0,40}):) (?=\S)")
_MARKUP = re.compile(r"<[^<>]{0,200}>|\{\\[^{}]{0,80}\}|^(?:>>|-) ")
_NOISE = re.compile(r"\[[^\[\]]{0,40}\]|♪")
# A long turn is cut at a sentence, so that what it says can be cited by its time.
_TURN_CHARACTERS = 300


class _Cue(NamedTuple):
    second: int
    speaker: str
    text: str


def read_captions(text: str) -> list[Block]:
    turns: list[tuple[int, list[str]]] = []
    speaker, length = "", 0
    for cue in _with_speakers(list(_cues(text))):
        is_new_voice = bool(cue.speaker) and cue.speaker != speaker
        if is_new_voice or not turns or (length > _TURN_CHARACTERS and is_closed(turns[-1][1][-1])):
            speaker, length = cue.speaker or speaker, 0
            turns.append((cue.second, [f"{speaker}:"] if speaker else []))
        turns[-1][1].append(cue.text)
        length += len(cue.text)
    return [Paragraph(" ".join(texts), Place("time", second)) for second, texts in turns]


def _cues(text: str) -> Iterator[_Cue]:
    lines = [line.strip() for line in text.split("\n")]
    second, is_inside, last = 0, False, ("", "")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if timing := _TIMING.match(line):
            second, is_inside = int(timing[1] or 0) * 3600 + int(timing[2]) * 60 + int(timing[3]), True
        elif line.startswith(("NOTE", "STYLE", "REGION")) and line.split()[0] in ("NOTE", "STYLE", "REGION"):
            is_inside = False
        elif is_inside and not (_TIMING.match(below) and " " not in line and not is_closed(line)):
            voice = _VOICE.search(line)
            said = (
                tidy(voice[1]) if voice else "",
                tidy(html.unescape(_MARKUP.sub("", re.sub(r"&#\d{9,}", "", line)))),
            )
            # Automatic captions roll: each cue repeats the line before it.
            if said[1] and said != last:
                yield _Cue(second, *said)
                last = said


def _with_speakers(cues: list[_Cue]) -> Iterator[_Cue]:
    """Words before a colon are a name if they are capitalised as one, or come up again."""
    openings = [None if cue.speaker else _NAMED.match(cue.text) for cue in cues]
    counts = Counter(opening[1] or opening[2] for opening in openings if opening)
    for cue, opening in zip(cues, openings, strict=True):
        name = (opening[1] or opening[2]) if opening else ""
        if opening and (counts[name] > 1 or (opening[2] and (name.istitle() or name.isupper()))):
            cue = _Cue(cue.second, name, cue.text[opening.end() :])
        if text := tidy(_NOISE.sub("", cue.text)):
            yield cue._replace(text=text)
