"""Comparing and cleaning text from users and files."""

import re
import unicodedata
from functools import lru_cache

# What XML 1.0, UTF-8 or PostgreSQL cannot hold.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME_LENGTH = 200


def storable(text: str) -> str:
    return _UNSTORABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def fold(text: str | None) -> str:
    """Lower case, no accents, single spaces: the form in which names are compared."""
    text = text or ""
    return _folded(text) if len(text) <= _NAME_LENGTH else _folded.__wrapped__(text)


def capitalised(text: str) -> str:
    """With its first letter in upper case, unless the word has its own capitals (iPad)."""
    first_word = text.split(" ", 1)[0]
    if any(c.isupper() for c in first_word):
        return text
    start = next((i for i, c in enumerate(first_word) if c not in "¿¡\"'«"), 0)
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :]


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
