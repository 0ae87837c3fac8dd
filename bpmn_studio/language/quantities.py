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


def duration(text: str) -> str | None:
    """A length of time in ISO 8601, if the text gives one."""
    plain = re.sub(r"(?<=\d)(?=[a-z]{2})", " ", fold(text))
    if re.search(any_of("half_an_hour"), plain):
        return "PT30M"
    if re.search(any_of("fortnight"), plain):
        return "P2W"
    for unit, form in _UNITS.items():
        if found := re.search(any_of(unit), plain):
            before = words(plain[: found.start()])[::-1]
            is_one = plain.count(" ") == 1 and re.match(f"{any_of('one')} ", plain)
            counts = [*map(_NUMBERS.get, before[:1]), *map(number_in, before), 1 if is_one and before else None]
            return next((form.format(count) for count in counts if count), None)
    return None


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
