"""A change to an artifact, applied whole or not at all."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from pydantic import Field

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import Source, compacted, log_entry
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.integrity import element_ids, integrity_faults
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.nodes import BoundaryEventNode, BPMNNode, DataObjectNode, SubProcessNode, Text, Value
from bpmn_studio.process.parts import Association, BPMNEdge, DataAssociation, FrontMatter, Lane, MessageFlow, Pool

_REPLACEABLE = (
    "process_name",
    "description",
    "front_matter",
    "lanes",
    "pools",
    "message_flows",
    "associations",
    "next_id",
)


class _Element(Protocol):
    @property
    def id(self) -> str: ...


E = TypeVar("E", bound=_Element)


class ProcessUpdate(Value):
    """Removing a node removes what hangs on it: its flows, boundary events, content and associations.

    The fields from `process_name` on replace the artifact's, where they are given.
    """

    thoughts: Text = ""
    new_nodes: list[BPMNNode] = []
    new_edges: list[BPMNEdge] = []
    new_data_objects: list[DataObjectNode] = []
    new_data_associations: list[DataAssociation] = []
    nodes_to_remove: list[str] = []
    confidence_score: float = Field(default=1.0, ge=0, le=1)
    missing_information: list[Text] = []
    changed_nodes: list[BPMNNode] = []
    changed_edges: list[BPMNEdge] = []
    changed_data_associations: list[DataAssociation] = []
    edges_to_remove: list[str] = Field(default=[], description="Sequence flows and data associations.")
    decisions: list[dict[str, Any]] = []
    process_name: Text | None = None
    description: Text | None = None
    front_matter: FrontMatter | None = None
    lanes: list[Lane] | None = None
    pools: list[Pool] | None = None
    message_flows: list[MessageFlow] | None = None
    associations: list[Association] | None = None
    next_id: int | None = None


def refusal(reason: str, /, **values: object) -> StudioError:
    return StudioError(ErrorCode.EDIT_REFUSED, f"process.refused.{reason}", retryable=False, **values)


def update_between(before: ProcessArtifact, after: ProcessArtifact) -> ProcessUpdate:
    new_nodes, changed_nodes, removed_nodes = _compare(before.nodes, after.nodes)
    new_data, changed_data, removed_data = _compare(before.data_objects, after.data_objects)
    new_edges, changed_edges, removed_edges = _compare(before.edges, after.edges)
    new_links, changed_links, removed_links = _compare(before.data_associations, after.data_associations)
    return ProcessUpdate(
        new_nodes=new_nodes,
        new_edges=new_edges,
        new_data_objects=new_data,
        new_data_associations=new_links,
        nodes_to_remove=removed_nodes + removed_data,
        changed_nodes=[*changed_nodes, *changed_data],
        changed_edges=changed_edges,
        changed_data_associations=changed_links,
        edges_to_remove=removed_edges + removed_links,
        **{name: getattr(after, name) for name in _REPLACEABLE if getattr(after, name) != getattr(before, name)},
    )


def _compare(before: Sequence[E], after: Sequence[E]) -> tuple[list[E], list[E], list[str]]:
    old, kept = {element.id: element for element in before}, {element.id for element in after}
    return (
        [element for element in after if element.id not in old],
        [e for e in after if e.id in old and e is not old[e.id] and e != old[e.id]],
        [key for key in old if key not in kept],
    )


def apply_update(artifact: ProcessArtifact, update: ProcessUpdate) -> ProcessArtifact:
    """Raises `StudioError` if the update names what is not there, passes a limit or would add an integrity fault."""
    changed = {e.id for e in (*update.changed_nodes, *update.changed_edges, *update.changed_data_associations)}
    known = set(element_ids(artifact))
    for key in (*update.nodes_to_remove, *update.edges_to_remove, *changed):
        if key not in known:
            raise refusal("unknown", name=key)

    nodes = _current(artifact.nodes, update.changed_nodes)
    edges = _current(artifact.edges, update.changed_edges)
    data_objects = _current(artifact.data_objects, update.changed_nodes)
    data_links = _current(artifact.data_associations, update.changed_data_associations)
    gone = _with_dependants(set(update.nodes_to_remove), nodes) | set(update.edges_to_remove)
    gone |= {e.id for e in edges if e.source_id in gone or e.target_id in gone}
    fields = dict(artifact) | {name: value for name in _REPLACEABLE if (value := getattr(update, name)) is not None}
    fields["nodes"] = [node for node in nodes if node.id not in gone] + update.new_nodes
    fields["edges"] = [edge for edge in edges if edge.id not in gone] + update.new_edges
    fields["data_objects"] = [d for d in data_objects if d.id not in gone] + update.new_data_objects
    fields["data_associations"] = [
        *(d for d in data_links if gone.isdisjoint((d.id, d.source_ref, d.target_ref))),
        *update.new_data_associations,
    ]
    for name in ("message_flows", "associations"):
        fields[name] = [link for link in fields[name] if gone.isdisjoint((link.source_id, link.target_id))]
    fields["lanes"] = [lane for lane in fields["lanes"] if lane.sub_process_id not in gone]
    result = ProcessArtifact(**fields)
    check_limits(result)
    faults = list(integrity_faults(result))
    old_faults = set(integrity_faults(artifact)) if faults else set()
    if fault := next((fault for fault in faults if fault not in old_faults), None):
        raise refusal("invalid", reason=fault.describe(language_of(artifact)))
    living = set(element_ids(result))
    touched = sorted((living ^ known) | changed)
    entries = update.decisions or ([log_entry("update", touched, Source())] if touched else [])
    return result.model_copy(update={"decision_log": compacted([*artifact.decision_log, *entries], living)})


def _current(elements: Sequence[Any], changed: Sequence[_Element]) -> list[Any]:
    replacements = {element.id: element for element in changed}
    return [replacements.get(element.id, element) for element in elements]


def _with_dependants(removed: set[str], nodes: list[BPMNNode]) -> set[str]:
    def hangs_on(node: BPMNNode) -> bool:
        return node.parent_id in removed or (isinstance(node, BoundaryEventNode) and node.attached_to_ref in removed)

    while more := {node.id for node in nodes if node.id not in removed and hangs_on(node)}:
        removed = removed | more
    return removed


def check_limits(artifact: ProcessArtifact) -> None:
    if len(artifact.nodes) > limits.NODES:
        raise StudioError(
            ErrorCode.LIMIT_EXCEEDED, "base.too_many_nodes", limit=limits.NODES, count=len(artifact.nodes)
        )
    nested = [node.id for node in artifact.nodes if isinstance(node, SubProcessNode) and node.parent_id]
    if len(nested) >= limits.SUB_PROCESS_DEPTH:
        flow = Flow(artifact)
        if any(len(flow.ancestors(key)) >= limits.SUB_PROCESS_DEPTH for key in nested):
            raise StudioError(ErrorCode.LIMIT_EXCEEDED, "base.too_deep", limit=limits.SUB_PROCESS_DEPTH)
