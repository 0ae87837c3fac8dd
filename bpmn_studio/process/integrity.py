"""The rules that make an artifact valid. One that breaks them still loads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bpmn_studio.base.language import Language
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.nodes import (
    FLOW_NODES,
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    DataObjectNode,
    DataObjectReferenceNode,
    EndEventNode,
    StartEventNode,
    SubProcessNode,
)

if TYPE_CHECKING:
    from bpmn_studio.process.artifact import ProcessArtifact

ELEMENT_LISTS = (
    "nodes",
    "edges",
    "data_objects",
    "data_associations",
    "lanes",
    "pools",
    "other_processes",
    "message_flows",
    "associations",
)
FaultKind = Literal["duplicate_id", "dangling_reference", "idle_gateway", "wrong_way_flow", "crossing_flow", "nested"]


@dataclass(frozen=True)
class IntegrityFault:
    kind: FaultKind
    element_id: str
    reference: str = ""

    def describe(self, language: Language) -> str:
        return say(f"process.integrity.{self.kind}", language, element=self.element_id, reference=self.reference)


def integrity_faults(artifact: ProcessArtifact) -> list[IntegrityFault]:
    return [
        *(IntegrityFault("duplicate_id", key) for key, count in Counter(element_ids(artifact)).items() if count > 1),
        *_dangling_references(artifact),
        *_idle_gateways(artifact),
        *_impossible_flows(artifact),
        *_inside_themselves(artifact),
    ]


def element_ids(artifact: ProcessArtifact) -> list[str]:
    return [artifact.process_id, *(element.id for name in ELEMENT_LISTS for element in getattr(artifact, name))]


def _dangling_references(a: ProcessArtifact) -> Iterator[IntegrityFault]:
    everything = set(element_ids(a))
    flow_nodes = {n.id for n in a.nodes if isinstance(n, FLOW_NODES)}
    activities = {n.id for n in a.nodes if isinstance(n, ActivityNode)}
    sub_processes = {n.id for n in a.nodes if isinstance(n, SubProcessNode)}
    data = {n.id for n in (*a.nodes, *a.data_objects) if isinstance(n, DataObjectNode)}
    processes = {a.process_id, *(p.id for p in a.other_processes)}
    lanes = {lane.id for lane in a.lanes}
    edges = {edge.id for edge in a.edges}

    def check(owner: str, allowed: set[str], *references: str | None) -> Iterator[IntegrityFault]:
        return (
            IntegrityFault("dangling_reference", owner, r) for r in references if r is not None and r not in allowed
        )

    for node in a.nodes:
        if node.parent_id or node.process_id or node.lane_id:
            yield from check(node.id, sub_processes, node.parent_id)
            yield from check(node.id, processes, node.process_id)
            yield from check(node.id, lanes, node.lane_id)
        if isinstance(node, BoundaryEventNode):
            yield from check(node.id, activities, node.attached_to_ref)
        elif isinstance(node, DataObjectReferenceNode):
            yield from check(node.id, data, node.data_object_ref)
        elif isinstance(node, AnyGatewayNode):
            yield from check(node.id, edges, node.default_flow)
    for edge in a.edges:
        yield from check(edge.id, flow_nodes, edge.source_id, edge.target_id)
    for data_link in a.data_associations:
        yield from check(data_link.id, everything, data_link.source_ref, data_link.target_ref)
    for message in a.message_flows:
        yield from check(message.id, everything, message.source_id, message.target_id)
    for link in a.associations:
        yield from check(link.id, everything, link.source_id, link.target_id)
    for lane in a.lanes:
        yield from check(lane.id, lanes, lane.parent_id)
        yield from check(lane.id, sub_processes, lane.sub_process_id)
        yield from check(lane.id, processes, lane.process_id)
    for pool in a.pools:
        yield from check(pool.id, processes, pool.process_id)


def _idle_gateways(a: ProcessArtifact) -> Iterator[IntegrityFault]:
    outs, ins = Counter(e.source_id for e in a.edges), Counter(e.target_id for e in a.edges)
    for node in a.nodes:
        if isinstance(node, AnyGatewayNode) and outs[node.id] < 2 and ins[node.id] < 2:
            yield IntegrityFault("idle_gateway", node.id)


def _impossible_flows(a: ProcessArtifact) -> Iterator[IntegrityFault]:
    nodes = {n.id: n for n in a.nodes}
    for edge in a.edges:
        source, target = nodes.get(edge.source_id), nodes.get(edge.target_id)
        if source is None or target is None:
            continue
        if isinstance(source, EndEventNode) or isinstance(target, StartEventNode | BoundaryEventNode):
            yield IntegrityFault("wrong_way_flow", edge.id)
        elif source.parent_id != target.parent_id or (
            source.parent_id is None and (source.process_id or a.process_id) != (target.process_id or a.process_id)
        ):
            yield IntegrityFault("crossing_flow", edge.id)


def _inside_themselves(a: ProcessArtifact) -> Iterator[IntegrityFault]:
    parents = {n.id: n.parent_id for n in a.nodes if n.parent_id and isinstance(n, SubProcessNode)}
    parents |= {lane.id: lane.parent_id for lane in a.lanes if lane.parent_id}
    for key, parent in parents.items():
        seen = set()
        while parent in parents and parent not in seen and parent != key:
            seen.add(parent)
            parent = parents[parent]
        if parent == key:
            yield IntegrityFault("nested", key)
