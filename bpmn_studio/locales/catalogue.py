"""Looks sentences up. Each TOML file here is an area: `critic.no_end` is `no_end.en` in `critic.toml`."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}.{name}")
        else:
            yield f"{prefix}.{name}", value


@cache
def sentences(area: str) -> dict[str, str]:
    """An area's sentences, under `area.key.language`."""
    text = files("bpmn_studio.locales").joinpath(f"{area}.toml").read_text("utf-8")
    return dict(_flatten(tomllib.loads(text), area))


def say(key: str, language: Language, /, **values: object) -> str:
    """The sentence, with its `{gaps}` filled. With `count=1`, a `key_one` is preferred if there is one."""
    area = sentences(key.partition(".")[0])
    singular = area.get(f"{key}_one.{language}") if values.get("count") == 1 else None
    return (singular or area[f"{key}.{language}"]).format(**values)


def explain(error: StudioError, language: Language) -> str:
    """The error in words. A value that is itself an error is explained too."""
    values = {k: explain(v, language) if isinstance(v, StudioError) else v for k, v in error.values.items()}
    text = say(error.sentence, language, **values)
    opens_with_name = sentences(error.sentence.partition(".")[0])[f"{error.sentence}.{language}"].startswith("{name}")
    return text[:1].upper() + text[1:] if opens_with_name and error.code == ErrorCode.EDIT_REFUSED else text


def quoted(text: str, language: Language) -> str:
    return say("base.quoted", language, text=" ".join(text.split()))


def listed(items: Iterable[str], language: Language, *, alternatives: bool = False) -> str:
    """ "a, b and c", or "a, b or c"."""
    *others, last = [*items] or [""]
    if not others:
        return last
    return say("base.or" if alternatives else "base.and", language, others=", ".join(others), last=last)
