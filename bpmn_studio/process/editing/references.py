"""Rewrites the ids that an edit names."""

from collections.abc import Mapping
from typing import Any, TypeVar

from bpmn_studio.process.nodes import Value

V = TypeVar("V", bound=Value)
_REFERENCES = {"target", "targets", "source", "after", "before", "branch_end", "inside", "rejoin", "to", "branches"}


def with_references(edit: V, replacements: Mapping[str, str]) -> V:
    def rewritten(value: Any, is_reference: bool) -> Any:
        if isinstance(value, Value):
            return with_references(value, replacements)
        if isinstance(value, list):
            return [rewritten(item, is_reference) for item in value]
        return replacements.get(value, value) if is_reference and isinstance(value, str) else value

    return edit.model_copy(update={name: rewritten(value, name in _REFERENCES) for name, value in edit})
