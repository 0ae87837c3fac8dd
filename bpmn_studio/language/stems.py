"""Words as the embedded model compares them. Its weights were trained on exactly this: a change needs new ones."""

import re
from functools import lru_cache

from bpmn_studio.language.folding import fold, words
from bpmn_studio.language.quantities import rank_of

_EMPTY = frozenset(
    re.findall(
        r"\w+",
        "the an and or of to for in on at by with from is are was be been has have it its they them he she we you that "
        "this then if when once after before will must should can may not no so as all their his her our your "
        "el la los las un una de del al en con por para se que es son su sus lo le les si ya luego despues antes "
        "cuando vez este esta esto eso ese esa mas pero como debe ha han hay sera entre tras between",
    )
)
_ENDING = re.compile(r"(?<=...)(?:(?<=([gnpt]))\1(?:ing|ed)|ing|ed|[aeo]?s|[aei]r|[aeoy])$")
_NEGATIONS = frozenset(("no", "not", "never", "without", "cannot", "sin", "ni", "nunca", "nadie", "nobody"))


@lru_cache(maxsize=16384)
def content_words(text: str) -> tuple[str, ...]:
    said = re.findall(r"[^\W_]+", text.lower())
    return tuple(word for word in said if fold(word) not in _EMPTY and (len(word) > 1 or word.isdecimal()))


@lru_cache(maxsize=16384)
def stems(text: str) -> frozenset[str]:
    """Short enough to join "aprueba" to "aprobación", and "signs" to "signature"."""
    plain = (fold(word).replace("ue", "o").replace("ie", "e") for word in content_words(text))
    return frozenset(word if word.isdecimal() else _ENDING.sub("", word)[:4] for word in plain)


@lru_cache(maxsize=16384)
def numbers(text: str) -> frozenset[str]:
    figures = re.findall(r"\d+(?:\.\d{1,2}\b)*[a-z]?\b", re.sub(r"(?<=\d)[.,](?=\d{3}\b)", "", text.lower()))
    return frozenset((*figures, *(str(rank) for word in words(text) if (rank := rank_of(word)))))


def has_negation(text: str) -> bool:
    contracted = re.search(r"n['’]t\b|\b(?:is|are|does|do|did|has|have|was|ca|wo)nt\b", text.lower())
    return bool(contracted) or not _NEGATIONS.isdisjoint(re.findall(r"\w+", text.lower()))
