"""The decision log: which turn, question and quote gave rise to which elements."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import Origin, Text, Value

RECENT_ENTRIES = 60
ENTRIES_PER_ELEMENT = 4
_ANY_CHANGE = ("update", "import", "rewire")


class Source(Value):
    """Where a batch of edits came from. `place` is a page, paragraph or time in `file`, in words."""

    origin: Origin = "stated"
    turn: int | None = None
    quote: Text | None = None
    question: Text | None = None
    file: Text | None = None
    place: Text | None = None


class Decision(Source):
    """One entry of ours in `decision_log`. `action` is an edit's `op`, or `import`.

    `interview` names the process in whose interview the `turn` was, if this one is a copy of it.
    """

    entry: Literal["bpmn-studio"]
    action: str
    elements: list[str] = []
    interview: Text | None = None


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


def inherited(artifact: ProcessArtifact, interview: str) -> ProcessArtifact:
    """For another interview to go on from: the turns that its log cites are those of this one."""
    log = [
        {"interview": interview, **entry} if _is_ours(entry) and "turn" in entry and "file" not in entry else entry
        for entry in artifact.decision_log
    ]
    return artifact.model_copy(update={"decision_log": log})


def quotation(entry: Decision) -> str:
    """The quote as a reader would give it: a table's row without its number and its bars."""
    if not entry.file or " | " not in (entry.quote or ""):
        return entry.quote or ""
    first, *others = [cell.strip() for cell in str(entry.quote).strip("| ").split("|")]
    return " · ".join(filter(None, others if re.fullmatch(r"[A-Z]?[\d.]+", first) else [first, *others]))


def quote_of(artifact: ProcessArtifact, element_id: str) -> str:
    """The words that first gave rise to an element, if any did."""
    return next(map(quotation, decisions(artifact, element_id)), "")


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


@dataclass(frozen=True)
class EditsBetween:
    """What the log tells of the way from one version to another, forwards or back. It may have dropped some."""

    elements: dict[str, set[str]]
    is_complete: bool

    def by(self, *actions: str) -> set[str]:
        return {key for action in actions for key in self.elements.get(action, ())}

    def may_include(self, *actions: str) -> bool:
        return not self.is_complete or any(action in self.elements for action in (*actions, *_ANY_CHANGE))


def edits_between(before: ProcessArtifact, after: ProcessArtifact) -> EditsBetween:
    def entries(artifact: ProcessArtifact) -> Counter[tuple[int, str, tuple[str, ...]]]:
        ours = filter(_is_ours, artifact.decision_log)
        return Counter((_turn_of(each), str(each.get("action")), (*map(str, each["elements"]),)) for each in ours)

    old, new = entries(before), entries(after)
    dropped, made = sorted((old - new, new - old), key=lambda side: max((turn for turn, _, _ in side), default=-1))
    elements: dict[str, set[str]] = {}
    for _, action, keys in made:
        elements.setdefault(action, set()).update(keys)
    turns = {turn for turn, _, _ in made}
    return EditsBetween(elements, bool(made) and (not dropped or (len(turns) == 1 and turns != {0})))


def _turn_of(entry: dict[str, Any]) -> int:
    return turn if isinstance(turn := entry.get("turn"), int) else 0
