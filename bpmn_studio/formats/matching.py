"""Compares a second source with the process, so that it never doubles the steps."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import fold
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.edits import Edit, Insert, Remove
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.fragments import Step
from bpmn_studio.process.nodes import ActivityNode

Status = Literal["same", "only_current", "only_incoming", "conflict"]


@dataclass(frozen=True)
class Row:
    key: str
    status: Status
    label: str
    detail: str = ""
    current_quote: str | None = None
    incoming_quote: str | None = None
    current_id: str | None = None


def _steps(artifact: ProcessArtifact) -> dict[str, ActivityNode]:
    nodes = {node.id: node for node in artifact.nodes if isinstance(node, ActivityNode)}
    return {fold(nodes[key].label): nodes[key] for key in step_numbers(artifact)}


def compare(current: ProcessArtifact, incoming: ProcessArtifact, language: Language) -> list[Row]:
    ours, theirs = _steps(current), _steps(incoming)
    rows = [Row(f"in:{n.id}", "same" if k in ours else "only_incoming", n.label) for k, n in theirs.items()]
    return rows + [
        Row(f"now:{n.id}", "only_current", n.label, current_id=n.id) for k, n in ours.items() if k not in theirs
    ]


def accepted_edits(current: ProcessArtifact, incoming: ProcessArtifact, keys: Collection[str]) -> list[Edit]:
    ours, theirs = _steps(current), _steps(incoming)
    added = [Step(label=n.label, role=n.role) for k, n in theirs.items() if k not in ours and f"in:{n.id}" in keys]
    removed = [Remove(target=node.id) for node in ours.values() if f"now:{node.id}" in keys]
    return [*(Insert(blocks=[step]) for step in added), *removed]
