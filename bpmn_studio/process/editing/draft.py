"""The working copy that a batch of edits changes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from bpmn_studio.base.errors import StudioError
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import Source, log_entry
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.fragments import Said
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.naming import Nameless, name_of, spoken
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    BPMNNode,
    DataObjectReferenceNode,
    EndEventNode,
    GatewayNode,
    GroupNode,
    Node,
    Origin,
)
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.update import refusal

N = TypeVar("N", bound=Node)
LOOSE = ""
"""The target of a flow that is waiting for whatever comes next."""


class Draft(Flow):
    def __init__(self, artifact: ProcessArtifact, source: Source) -> None:
        super().__init__(artifact)
        self.base = artifact
        self.source = source
        self.language = language_of(artifact)
        self.fields: dict[str, Any] = {}
        self.data_objects = {data.id: data for data in artifact.data_objects}
        self.data_links = {link.id: link for link in artifact.data_associations}
        self.lanes = {lane.id: lane for lane in artifact.lanes}
        self.pools = {pool.id: pool for pool in artifact.pools}
        self.messages = {message.id: message for message in artifact.message_flows}
        self.associations = {link.id: link for link in artifact.associations}
        self.stray_edges = {edge.id: edge for edge in artifact.edges if edge.id not in self.edges}
        self.keys: dict[str, str] = {}
        self.disturbed: set[str] = set()
        self.action = ""
        self.all_assumed = False
        self._quote = source.quote
        self._assumed = False
        self._taken = set(element_ids(artifact))
        self._next_id = artifact.next_id
        self._log: dict[tuple[str, str | None, Origin], list[str]] = {}

    def scopes(self) -> dict[str, list[BPMNNode]]:
        return self._group_by_scope()

    def successors(self, node_id: str) -> list[str]:
        return [key for key in super().successors(node_id) if key != LOOSE]

    def say(self, key: str, /, **values: object) -> str:
        return say(f"process.{key}", self.language, **values)

    # Evidence

    @contextmanager
    def saying(self, said: Said) -> Iterator[None]:
        """What is made meanwhile is put down to this block or edit."""
        outer = self._quote, self._assumed
        self._quote, self._assumed = said.quote or self._quote, said.assumed
        try:
            yield
        finally:
            self._quote, self._assumed = outer

    @property
    def origin(self) -> Origin:
        return "assumed" if self._assumed or self.all_assumed else self.source.origin

    def record(self, element_id: str, origin: Origin | None = None) -> None:
        elements = self._log.setdefault((self.action, self._quote, origin or self.origin), [])
        if element_id not in elements[-4:]:
            elements.append(element_id)

    def log(self) -> list[dict[str, Any]]:
        return [
            log_entry(action, [*dict.fromkeys(ids)], self.source.model_copy(update={"quote": quote, "origin": origin}))
            for (action, quote, origin), ids in self._log.items()
        ]

    def recorded(self) -> list[str]:
        return [*dict.fromkeys(key for ids in self._log.values() for key in ids)]

    # Finding

    def resolve(self, name: str) -> str:
        return self.keys.get(name, name)

    def node(self, name: str) -> BPMNNode:
        if (node := self.nodes.get(self.resolve(name))) is None:
            raise self.unknown(name)
        return node

    def activity(self, name: str) -> ActivityNode:
        node = self.node(name)
        if not isinstance(node, ActivityNode):
            raise self.refuse("not_a_step", node.id)
        return node

    def refuse(self, reason: str, element_id: str) -> StudioError:
        name = name_of(self, element_id) if element_id in self.nodes else Nameless("element")
        return refusal(reason, name=spoken(name, self.language))

    def has_gone(self, name: str) -> bool:
        """Of something that is not there: whether it was when the batch began."""
        return name in self._taken

    def unknown(self, name: str) -> StudioError:
        if any(name in table for table in (self.nodes, self.edges, self.messages, self.lanes, self.pools)):
            return self.refuse("wrong_kind", name)
        if self.has_gone(name) and name in (base := Flow(self.base)).nodes:
            return refusal("unknown_by_now", name=name, label=spoken(name_of(base, name), self.language))
        return refusal("unknown", name=name)

    def is_kind(self, node_id: str, *gateway_types: str) -> bool:
        node = self.nodes.get(node_id)
        return isinstance(node, GatewayNode) and node.gateway_type in gateway_types

    def is_merge(self, node_id: str) -> bool:
        """An exclusive gateway that decides nothing, and so can take any further flow in."""
        return self.is_kind(node_id, "Exclusive") and len(self.outs[node_id]) <= 1

    def is_looped(self, node_id: str) -> bool:
        return node_id in self.reach(self.successors(node_id))

    # Changing

    def new_id(self, prefix: str) -> str:
        while (made := f"{prefix}_{self._next_id}") in self._taken:
            self._next_id += 1
        self._next_id += 1
        return made

    def name(self, key: str | None, element_id: str) -> None:
        if key:
            self.keys[key] = element_id

    def placement(self, scope_id: str) -> dict[str, str | None]:
        if scope_id in self.nodes:
            return {"parent_id": scope_id, "process_id": self.nodes[scope_id].process_id}
        return {"parent_id": None, "process_id": None if scope_id == self.main_process else scope_id}

    def add(self, kind: type[N], prefix: str, scope_id: str, /, **fields: Any) -> N:
        node = kind(id=self.new_id(prefix), **{"origin": self.origin, **self.placement(scope_id), **fields})
        self.put(node)
        self.record(node.id, node.origin)
        return node

    def put(self, node: Node) -> None:
        if isinstance(node, BoundaryEventNode) and node.id not in self.nodes:
            self.boundaries[node.attached_to_ref].append(node.id)
        self.nodes[node.id] = node  # type: ignore[assignment]

    def change(self, node_id: str, /, **fields: Any) -> None:
        self.nodes[node_id] = self.nodes[node_id].model_copy(update=fields)

    def restate(self, node_id: str, /, **fields: Any) -> None:
        """Changes a node that the edit names. What was assumed is stated now, unless the edit is itself a guess."""
        if "assumed" in (self.nodes[node_id].origin, self.origin):
            fields["origin"] = self.origin
        self.change(node_id, **fields)
        self.record(node_id)

    def link(self, source_id: str, target_id: str = LOOSE, /, **fields: Any) -> str:
        fields.setdefault("origin", self.source.origin)
        edge = BPMNEdge(id=self.new_id("Flow"), source_id=source_id, target_id=target_id, **fields)
        self.edges[edge.id] = edge
        self.outs[source_id].append(edge)
        self.ins[target_id].append(edge)
        if edge.is_default:
            self.change(source_id, default_flow=edge.id)
        if edge.condition:
            self.record(edge.id, edge.origin)
        return edge.id

    def change_edge(self, edge_id: str, /, **fields: Any) -> None:
        old = self.edges[edge_id]
        self.edges[edge_id] = new = old.model_copy(update=fields)
        self.outs[old.source_id] = [new if edge is old else edge for edge in self.outs[old.source_id]]
        self.ins[old.target_id] = [edge for edge in self.ins[old.target_id] if edge is not old]
        self.ins[new.target_id].append(new)
        if new.target_id != old.target_id:
            self.disturbed.update((old.source_id, old.target_id, new.target_id))

    def loosen(self, edges: Iterable[BPMNEdge]) -> list[str]:
        loose = [edge.id for edge in edges]
        for edge_id in loose:
            self.change_edge(edge_id, target_id=LOOSE)
        return loose

    def attach(self, loose: list[str], target_id: str) -> None:
        """Leads loose flows to a node. Several are alternatives, and are merged first."""
        if len(loose) > 1 and not self.is_merge(target_id):
            merge = self.add_join(self.scope_of(target_id), "Exclusive")
            self.link(merge, target_id)
            target_id = merge
        for edge_id in loose:
            self.change_edge(edge_id, target_id=target_id)

    def add_join(self, scope_id: str, gateway_type: str) -> str:
        return self.add(GatewayNode, "Gateway", scope_id, gateway_type=gateway_type, origin=self.source.origin).id

    def add_end(self, loose: list[str], scope_id: str, /, **fields: Any) -> str:
        fields["label"] = fields.get("label") or self.say("end")
        end = self.add(EndEventNode, "End", scope_id, **fields)
        self.attach(loose, end.id)
        return end.id

    def delete_edge(self, edge_id: str) -> None:
        edge = self.edges.pop(edge_id)
        self.outs[edge.source_id] = [other for other in self.outs[edge.source_id] if other is not edge]
        self.ins[edge.target_id] = [other for other in self.ins[edge.target_id] if other is not edge]
        self.disturbed.update((edge.source_id, edge.target_id))
        source = self.nodes.get(edge.source_id)
        if isinstance(source, AnyGatewayNode) and source.default_flow == edge_id:
            self.change(source.id, default_flow=None)
        self.delete_links(edge_id)

    def delete(self, node_id: str) -> None:
        """With its flows, boundary events and content, and the data that only it used."""
        if (node := self.nodes.get(node_id)) is None:
            return
        for edge_id in {edge.id for edge in (*self.ins[node_id], *self.outs[node_id])}:
            self.delete_edge(edge_id)
        del self.nodes[node_id]
        for other in (
            *self.boundaries.pop(node_id, ()),
            *(n.id for n in self.nodes.values() if n.parent_id == node_id),
        ):
            self.delete(other)
        if isinstance(node, BoundaryEventNode) and node.attached_to_ref in self.boundaries:
            self.boundaries[node.attached_to_ref].remove(node_id)
        self.lanes = {key: lane for key, lane in self.lanes.items() if lane.sub_process_id != node_id}
        self.data_objects = {key: data for key, data in self.data_objects.items() if data.parent_id != node_id}
        for group in [n for n in self.nodes.values() if isinstance(n, GroupNode) and node_id in n.member_ids]:
            self.change(group.id, member_ids=[key for key in group.member_ids if key != node_id])
        self.delete_links(node_id)
        if isinstance(node, DataObjectReferenceNode) and node.origin != "imported":
            shown = {n.data_object_ref for n in self.nodes.values() if isinstance(n, DataObjectReferenceNode)}
            if node.data_object_ref not in shown:
                self.data_objects.pop(node.data_object_ref or "", None)

    def delete_links(self, element_id: str) -> None:
        """The messages and associations that touch an element."""
        for message in [m for m in self.messages.values() if element_id in (m.source_id, m.target_id)]:
            del self.messages[message.id]
            self.delete_links(message.id)
        self.associations = {k: a for k, a in self.associations.items() if element_id not in (a.source_id, a.target_id)}
        for link in [d for d in self.data_links.values() if element_id in (d.source_ref, d.target_ref)]:
            self.data_links.pop(link.id, None)
            data = self.nodes.get(link.source_ref if link.association_type == "input" else link.target_ref)
            if data and data.origin != "imported" and not self.data_links_of(data.id):
                self.delete(data.id)

    def data_links_of(self, element_id: str) -> list[str]:
        return [link.id for link in self.data_links.values() if element_id in (link.source_ref, link.target_ref)]

    def result(self) -> ProcessArtifact:
        return self.base.model_copy(
            update={
                **self.fields,
                "nodes": [*self.nodes.values()],
                "edges": [*self.edges.values(), *self.stray_edges.values()],
                "data_objects": [*self.data_objects.values()],
                "data_associations": [*self.data_links.values()],
                "lanes": [*self.lanes.values()],
                "pools": [*self.pools.values()],
                "message_flows": [*self.messages.values()],
                "associations": [*self.associations.values()],
                "next_id": self._next_id,
            }
        )
