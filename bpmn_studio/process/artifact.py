"""The artifact: the one description of a process, of which every file and picture is a function."""

import hashlib
import json
from collections import Counter
from typing import Any, Self

from pydantic import Field, computed_field, model_validator

from bpmn_studio.base.language import Language
from bpmn_studio.process.integrity import integrity_faults
from bpmn_studio.process.nodes import AnyGatewayNode, BPMNNode, DataObjectNode, Text, Value
from bpmn_studio.process.parts import (
    Association,
    BPMNEdge,
    DataAssociation,
    FrontMatter,
    Lane,
    MessageFlow,
    OtherProcess,
    Pool,
)
from bpmn_studio.process.positions import Diagram

FORMAT_VERSION = 1
_NOT_APPROVED = {"diagrams", "decision_log", "is_valid", "validation_errors", "format_version", "next_id"}


class ProcessArtifact(Value):
    format_version: int = FORMAT_VERSION
    process_id: Text = "Process_1"
    process_name: Text = ""
    description: Text | None = None
    language: Language | None = Field(default=None, description="The language of the labels, if it is known.")
    front_matter: FrontMatter = FrontMatter()
    nodes: list[BPMNNode] = []
    edges: list[BPMNEdge] = []
    data_objects: list[DataObjectNode] = []
    data_associations: list[DataAssociation] = []
    lanes: list[Lane] = []
    pools: list[Pool] = []
    other_processes: list[OtherProcess] = []
    message_flows: list[MessageFlow] = []
    associations: list[Association] = []
    diagrams: list[Diagram] = []
    leftovers: dict[str, Any] = Field(
        default={}, description="What an imported file holds that the studio does not model, to be written back."
    )
    decision_log: list[dict[str, Any]] = []
    next_id: int = Field(default=1, description="The number in the next new id, so that no id is ever used again.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def validation_errors(self) -> list[str]:
        return [fault.describe(self.language or "en") for fault in integrity_faults(self)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_valid(self) -> bool:
        return not integrity_faults(self)

    @model_validator(mode="after")
    def _complete_edges(self) -> Self:
        """Gives every edge an id, and marks those that a gateway names as its default."""
        defaults = {n.default_flow for n in self.nodes if isinstance(n, AnyGatewayNode)}
        if any(not e.id or (e.id in defaults and not e.is_default) for e in self.edges):
            # The model is frozen to its users, but is still being built here.
            self.__dict__["edges"] = [
                edge.model_copy(update={"id": edge_id, "is_default": edge.is_default or edge_id in defaults})
                for edge, edge_id in zip(self.edges, edge_ids(self.edges), strict=True)
            ]
        return self

    def content_hash(self) -> str:
        """What an approval is bound to: everything but positions, the log and the validation fields."""
        content = self.model_dump(mode="json", exclude=_NOT_APPROVED, exclude_defaults=True)
        content["kinds"] = [node.type for node in self.nodes]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def edge_ids(edges: list[BPMNEdge]) -> list[str]:
    """Each edge's id, or one made from its ends."""
    seen: Counter[tuple[str, str]] = Counter()
    ids = []
    for edge in edges:
        seen[edge.source_id, edge.target_id] += 1
        ends = f"{edge.source_id}>{edge.target_id}>{seen[edge.source_id, edge.target_id]}"
        ids.append(edge.id or f"Flow_{hashlib.sha256(ends.encode()).hexdigest()[:10]}")
    return ids
