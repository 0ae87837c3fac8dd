"""Knows the tables of the studio's own process document by their headers."""

from functools import cache

from bpmn_studio.base.language import LANGUAGES, Language
from bpmn_studio.language.folding import bare
from bpmn_studio.locales.catalogue import say

_COLUMNS = {
    "roles": ("role", "steps"),
    "steps": ("number", "responsible", "what_happens"),
    "decisions": ("decision", "after_step", "outcomes"),
    "exceptions": ("exception", "during_step", "handling"),
    "notes": ("kind", "step", "note"),
}


@cache
def _headers() -> dict[tuple[str, ...], tuple[str, Language]]:
    return {
        tuple(bare(say(f"reports.column.{column}", language)) for column in columns): (table, language)
        for table, columns in _COLUMNS.items()
        for language in LANGUAGES
    }


def own_table(header: list[str]) -> tuple[str, Language] | None:
    """Which table it is, and its language. A client may have added columns on the right."""
    names = tuple(bare(cell[:40]) for cell in header[:3])
    return _headers().get(names)
