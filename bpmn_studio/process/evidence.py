"""The decision log: which turn, question and quote gave rise to which elements."""

from typing import Any, Literal

from pydantic import ValidationError

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import Origin, Text, Value

RECENT_ENTRIES = 60
ENTRIES_PER_ELEMENT = 4


class Source(Value):
    """Where a batch of edits came from. `place` is a page, paragraph or time in `file`, in words."""

    origin: Origin = "stated"
    turn: int | None = None
    quote: Text | None = None
    question: Text | None = None
    file: Text | None = None
    place: Text | None = None


class Decision(Source):
    """One entry of ours in `decision_log`. `action` is an edit's `op`, or `import`."""

    entry: Literal["bpmn-studio"]
    action: str
    elements: list[str] = []


def log_entry(action: str, elements: list[str], source: Source) -> dict[str, Any]:
    return {"entry": "bpmn-studio", "action": action, "elements": elements, **source.model_dump(exclude_none=True)}


def _is_ours(entry: dict[str, Any]) -> bool:
    return entry.get("entry") == "bpmn-studio" and isinstance(entry.get("elements"), list)


def decisions(artifact: ProcessArtifact, element_id: str | None = None) -> list[Decision]:
    """Our entries, oldest first: all of them, or those about one element."""
    found = []
    for entry in artifact.decision_log:
        if _is_ours(entry) and (element_id is None or element_id in entry["elements"]):
            try:
                found.append(Decision.model_validate(entry))
            except ValidationError:
                continue
    return found


def compacted(log: list[dict[str, Any]], living: set[str]) -> list[dict[str, Any]]:
    """Bounds the log by the size of the process, not by the length of the interview.

    It keeps foreign entries, the most recent ones, and each living element's first and last few.
    Older entries stay in the versions of the turns that made them.
    """
    about: dict[str, list[int]] = {}
    kept = set(range(max(0, len(log) - RECENT_ENTRIES), len(log)))
    for index, entry in enumerate(log):
        if not _is_ours(entry):
            kept.add(index)
            continue
        for element in living.intersection(map(str, entry["elements"])):
            about.setdefault(element, []).append(index)
    for indexes in about.values():
        kept.update(indexes[:1], indexes[1 - ENTRIES_PER_ELEMENT :])
    return [log[index] for index in sorted(kept)]
