"""Cutting text into sentences and words, the same way in training and in use."""

import re

Range = tuple[int, int]

LONGEST_SENTENCE = 90
_WORD = re.compile(
    r"->|=>|\.{2,}|\d+(?:[.,:]\d+)+|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|[^\W_]+(?:(?:-|['’](?!(?:s|re|ve|ll|d|m)\b))[^\W_]+)*|\S"
)
_STOP = re.compile(r"(?<!\.)[.!?]+[\"'”’)»]*(?=\s)|\n")
_NOT_A_STOP = re.compile(
    r"(?:(?:^|[\s:(])\d{1,2}|\b(?:mr|mrs|ms|dr|dra|sr|sra|lic|ing|dpto|depto|dept|vs|approx|aprox|ej|núm|art|rr|hh|"
    r"e\.g|i\.e|p\.ej|a\.m|p\.m))\.$",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"(?:^|[\s:(])(\d{1,2})\.$")


def word_ranges(text: str) -> list[Range]:
    return [match.span() for match in _WORD.finditer(text)]


def sentence_ranges(text: str) -> list[Range]:
    """The sentences of a text, trimmed; one that runs on is cut at a comma so that the encoder can take it."""
    ranges: list[Range] = []
    start = 0
    for stop in _STOP.finditer(text):
        if stop.group().startswith("..") and not text[stop.end() : stop.end() + 2].istitle():
            continue
        if stop.group() == "." and _continues(text[max(start, stop.end() - 400) : stop.end()]):
            continue
        ranges += _bounded(text, start, stop.end())
        start = stop.end()
    return ranges + _bounded(text, start, len(text))


def _continues(so_far: str) -> bool:
    """Whether the closing full stop belongs to an abbreviation or to the number of a list's item."""
    if number := _LIST_NUMBER.search(so_far):
        lead, value = so_far[: number.start(1)].strip(), int(number[1])
        return not lead or lead.endswith((":", ",", ";")) or f"{value - 1}. " in lead
    return bool(_NOT_A_STOP.search(so_far))


def _bounded(text: str, start: int, end: int) -> list[Range]:
    words = [(start + a, start + b) for a, b in word_ranges(text[start:end])]
    ranges = []
    first = 0
    while first < len(words):
        last = min(first + LONGEST_SENTENCE, len(words))
        if last < len(words):
            pauses = [i + 1 for i in range(first + LONGEST_SENTENCE // 3, last) if text[words[i][0]] in ",;:"]
            last = max(pauses, default=last)
        ranges.append((words[first][0], words[last - 1][1]))
        first = last
    return ranges
