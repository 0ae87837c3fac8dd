"""LangGraph, the store and the model take seconds to load, and the first page needs none of them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import ConfigDict, validate_call

from bpmn_studio.analyst.choice import embedded_analyst
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.language import LANGUAGES
from bpmn_studio.ui.analysts import read_sample
from bpmn_studio.ui.visit import Visit

# Two threads that import the same libraries at once can each be handed a half-made module.
_importing = threading.Lock()


def find_call(name: str) -> Callable[..., Any] | None:
    if name == page_is_up.__name__:
        return page_is_up
    with _importing:
        return _calls().get(name)


def page_is_up(visit: Visit) -> None:
    """The rest loads while the user reads and types."""
    _load_ahead(visit.listener.provider == "embedded")


@cache
def _calls() -> dict[str, Callable[..., Any]]:
    from bpmn_studio.ui.calls import files, history, interview, library, outline, process, settings, source

    return {
        function.__name__: validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
        for module in (files, history, interview, library, outline, process, settings, source)
        for function in module.CALLS
    }


@cache
def _load_ahead(with_model: bool) -> None:
    threading.Thread(target=_load, args=[with_model], name="load-ahead").start()


def _load(with_model: bool) -> None:
    with _importing:
        _calls()
    # If the model cannot load, the first message says why.
    with suppress(StudioError):
        for language in LANGUAGES if with_model else ():
            read_sample(embedded_analyst(), language)
