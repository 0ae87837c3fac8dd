"""Amounts, counts and lengths of time, as people write them."""

import re
from decimal import Decimal
from functools import lru_cache

from bpmn_studio.base.language import LANGUAGES
from bpmn_studio.language import vocabulary
from bpmn_studio.language.folding import fold, words
from bpmn_studio.language.lexicon import any_of, entries, word_class

_THOUSAND = rf" ?{any_of('thousand')}\b"
AMOUNT = r"(?:[$€£] ?)?(?<![\w.,])\d+(?:[., ]\d{3}(?!\d))*(?:[.,]\d+)?" + f"(?:{_THOUSAND})?(?: ?[$€£%])?"
FIGURE = re.compile(r"\d+(?:[., ]\d{3}(?!\d))*(?:[.,]\d+)?")
ISO_DURATION = re.compile(r"P(?=\d|T\d)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?")
_UNITS = {"minutes": "PT{}M", "hours": "PT{}H", "days": "P{}D", "weeks": "P{}W", "months": "P{}M", "years": "P{}Y"}
_NUMBERS = {
    word: int(value)
    for language in LANGUAGES
    for word, value in re.findall(r"(\w+)=(\d+)", entries("grammar", language)["numbers"])
}
_ORDINALS = [
    (re.compile(pattern), rank)
    for language in LANGUAGES
    for rank, pattern in enumerate(entries("grammar", language)["ordinals"].split(), 1)
]
_SMALLER = {
    "years": ("months", 12),
    "months": ("days", 30),
    "weeks": ("days", 7),
    "days": ("hours", 24),
    "hours": ("minutes", 60),
    "minutes": ("seconds", 60),
    "seconds": ("seconds", 0),
}
_AND, _HALF = any_of("and") + "(?: a)?", any_of("half")
_COUNT = rf"\d{{1,6}}(?:[.,]\d{{1,2}})?|{'|'.join(_NUMBERS)}|(?={_HALF} )|{any_of('one')}(?= \w+ {_AND} {_HALF})"
_PART = re.compile(
    rf"(?:,? (?:{_AND} )?)?(?<![\w.,])(?=\w)(?P<count>{_COUNT})"
    rf"(?P<half>(?: {_AND} )?{_HALF})? ?(?:{'|'.join(f'(?P<{unit}>{any_of(unit)})' for unit in _SMALLER)})[a-z]*"
    rf"(?P<and_half> {_AND} {_HALF}\b)?"
)
_LONGEST_LENGTH = 8


def ungrouped(text: str) -> str:
    """A separator in front of exactly three digits groups thousands, in any language."""
    return re.sub(r"(?<=\d)[.,\s](?=\d{3}(?!\d))", "", text)


def amount(text: str) -> Decimal:
    """The value of folded text that matches `AMOUNT`."""
    digits = re.sub(r"[^\d.,]", "", ungrouped(text)).replace(",", ".")
    return Decimal(digits) * (1000 if re.search(rf"\d{_THOUSAND}", text) else 1)


def number_in(text: str) -> int | None:
    """The first, in figures or in words. Not Spanish "once", which opens a clause in English."""
    for word in words(text):
        if word.isdecimal() and len(word) < 7:
            return int(word)
        if word in _NUMBERS and not vocabulary.is_just(word, "conjunction"):
            return _NUMBERS[word]
    return None


def ordinal(word: str) -> int | None:
    """The place that a folded word names: "third", "3rd", "tercero"."""
    if found := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th|[erdtm]?[oaº])", word):
        return int(found[1])
    return next((rank for pattern, rank in _ORDINALS if pattern.fullmatch(word)), None)


@lru_cache(maxsize=8192)
def rank_of(word: str) -> int | None:
    """An ordinal, or a number's word as in "step three". Not the words that mostly mean something else."""
    is_plain = word not in word_class("pronoun", "article") and word not in ("once", "couple", "par")
    return ordinal(word) or (_NUMBERS.get(word) if is_plain else None)


@lru_cache(maxsize=1024)
def duration(text: str) -> str | None:
    """A length of time in ISO 8601, if the text gives one."""
    plain = re.sub(r"(?<=\d)(?=[a-z]{2})", " ", re.sub(r"(?<=\d)[.,](?=\d{3}\b)", "", fold(text)))
    if parts := _parts_of_a_length(plain):
        return _in_whole_units(parts)
    if re.search(any_of("fortnight"), plain):
        return "P2W"
    for unit, form in _UNITS.items():
        if found := re.search(any_of(unit), plain):
            before = words(plain[: found.start()])[::-1]
            is_one = plain.count(" ") == 1 and re.match(f"{any_of('one')} ", plain)
            counts = [*map(_NUMBERS.get, before[:1]), *map(number_in, before), 1 if is_one and before else None]
            return next((form.format(count) for count in counts if count), None)
    return None


def _parts_of_a_length(plain: str) -> dict[str, Decimal]:
    """Of one that is more than a count and a unit: "1.5 days", "half an hour", "1 day and 6 hours", "30 seconds"."""
    parts: dict[str, Decimal] = {}
    found = _PART.search(plain)
    while found and (unit := next(name for name in _SMALLER if found[name])) not in parts:
        count = found["count"]
        parts[unit] = amount(count) if count[:1].isdigit() else Decimal(_NUMBERS.get(count, 1) if count else 0)
        parts[unit] += Decimal("0.5") if found["half"] or found["and_half"] else 0
        found = _PART.match(plain, found.end())
    is_more = len(parts) > 1 or "seconds" in parts or any(count % 1 for count in parts.values())
    return parts if is_more else {}


def _in_whole_units(parts: dict[str, Decimal]) -> str | None:
    counts = dict.fromkeys(_SMALLER, Decimal(0)) | parts
    for unit, (smaller, size) in _SMALLER.items():
        # ISO 8601 has weeks only on their own.
        rest = counts[unit] if unit == "weeks" else counts[unit] % 1
        counts[unit] -= rest
        counts[smaller] += rest * size
    date, time = (
        "".join(f"{int(counts[unit])}{unit[0].upper()}" for unit in units if counts[unit])
        for units in (("years", "months", "days"), ("hours", "minutes", "seconds"))
    )
    return f"P{date}{time and 'T'}{time}" if date or time else None


def with_duration(text: str, length: str) -> str:
    """With these words in place of the length of time that the text gives, if it gives one."""
    if not (given := duration(text)):
        return text
    tokens = [*re.finditer(r"\d+[.,]\d+|\w+", text)]
    spans = ((first.start(), last.end()) for i, first in enumerate(tokens) for last in tokens[i : i + _LONGEST_LENGTH])
    fitting = (span for span in spans if duration(text[slice(*span)]) == given)
    start, end = min(fitting, key=lambda span: span[1] - span[0], default=(0, len(text)))
    # "3 working days" becomes "10 working days".
    count, _, unit = length.partition(" ")
    _, *rest = text[start:end].split()
    return f"{text[:start]}{' '.join([count, *rest]) if unit in rest and len(rest) == 2 else length}{text[end:]}"


def figure_in(text: str) -> str | None:
    """The first amount, in figures: "10k" and "10 mil" are 10000."""
    if not (found := re.search(AMOUNT, fold(text))):
        return None
    return f"{amount(found[0]).normalize():f}" if re.search("[a-z]", found[0]) else FIGURE.findall(found[0])[0]


def duration_words(text: str) -> str:
    """The first few words that give a length of time: "3 working days"."""
    parts = re.findall(r"\w+", text)
    runs = (" ".join(parts[max(0, end - size) : end]) for end in range(1, len(parts) + 1) for size in (2, 3))
    return next((run for run in runs if duration(run)), "")
