"""What there is to draw: an index over an artifact that leaves out, or mends, whatever is broken."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from bpmn_studio.base.limits import SUB_PROCESS_DEPTH
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import decisions
from bpmn_studio.process.nodes import (
    DATA_SHAPES,
    FLOW_NODES,
    ActivityNode,
    AnnotationNode,
    BoundaryEventNode,
    BPMNNode,
    DataObjectNode,
    GroupNode,
    SubProcessNode,
)
from bpmn_studio.process.parts import Lane, Pool

LinkKind = Literal["SequenceFlow", "MessageFlow", "Association", "DataAssociation"]


class Link(NamedTuple):
    """Anything that is drawn as a line."""

    id: str
    kind: LinkKind
    source: str
    target: str
    label: str = ""


class Scene:
    """A *scope* is a process or a sub-process. Of several elements with one id, the first is drawn."""

    def __init__(self, artifact: ProcessArtifact) -> None:
        self.artifact = artifact
        self.nodes: dict[str, BPMNNode] = {}
        variables = _variables(artifact)
        for node in artifact.nodes:
            if not isinstance(node, DataObjectNode) and not (node.id in variables and isinstance(node, DATA_SHAPES)):
                self.nodes.setdefault(node.id, node)
        self.pools: dict[str, Pool] = {}
        for pool in artifact.pools:
            if not pool.is_hidden and pool.id not in self.nodes:
                self.pools.setdefault(pool.id, pool)
        self.lanes: dict[str, Lane] = {}
        for lane in artifact.lanes:
            if lane.id not in self.nodes and lane.id not in self.pools:
                self.lanes.setdefault(lane.id, lane)
        self.pool_of: dict[str, Pool] = {}
        for pool in self.pools.values():
            self.pool_of.setdefault(self._process_id(pool.process_id) if pool.process_id else pool.id, pool)
        self.host = {
            node.id: node.attached_to_ref
            for node in self.nodes.values()
            if isinstance(node, BoundaryEventNode) and isinstance(self.nodes.get(node.attached_to_ref), ActivityNode)
        }
        self.boundaries: defaultdict[str, list[str]] = defaultdict(list)
        for event_id, host_id in self.host.items():
            self.boundaries[host_id].append(event_id)
        self.scope: dict[str, str] = {}
        self._find_scopes()
        self.lanes_in: defaultdict[str, list[str]] = defaultdict(list)
        self.lane_owner: dict[str, str] = {}
        self._find_lanes()
        self.links: dict[str, Link] = {}
        self.links_at: defaultdict[str, list[Link]] = defaultdict(list)
        self._find_links()
        self._house_satellites()
        self.members: defaultdict[str, list[str]] = defaultdict(list)
        for node_id, scope_id in self.scope.items():
            self.members[scope_id].append(node_id)
        named = [artifact.process_id, *(other.id for other in artifact.other_processes)]
        self.processes = [
            *dict.fromkeys([*named, *(s for s in [*self.members, *self.lanes_in] if self._is_process(s))])
        ]

    @cached_property
    def edited(self) -> set[str]:
        """The elements that the decision log says were edited. An edit of lanes concerns them all."""
        edits = [decision for decision in decisions(self.artifact) if decision.action != "import"]
        lanes = self.lanes if any("lane" in decision.action for decision in edits) else ()
        return {element_id for decision in edits for element_id in decision.elements}.union(lanes)

    def _is_process(self, scope_id: str) -> bool:
        return scope_id not in self.nodes and scope_id not in self.lanes

    def _process_id(self, named: str | None) -> str:
        """The process that is meant, under a key that no element has."""
        process_id = named or self.artifact.process_id
        while process_id in self.nodes or process_id in self.lanes or process_id in self.pools:
            process_id += " process"
        return process_id

    def _find_scopes(self) -> None:
        for node in self.nodes.values():
            parent = self.nodes.get(node.parent_id or "")
            if isinstance(parent, SubProcessNode) and node.id not in (parent.id, *self.ancestors(parent.id)):
                self.scope[node.id] = parent.id
            else:
                self.scope[node.id] = self._process_id(node.process_id)
        for event_id, host_id in self.host.items():
            self.scope[event_id] = self.scope[host_id]

    def _find_lanes(self) -> None:
        for lane in self.lanes.values():
            chain, owner = [lane.id], lane.parent_id
            while owner in self.lanes and owner not in chain and len(chain) <= SUB_PROCESS_DEPTH:
                chain.append(owner)
                owner = self.lanes[owner].parent_id
            if lane.parent_id in self.lanes and owner not in self.lanes:
                owner = lane.parent_id
            elif isinstance(self.nodes.get(lane.sub_process_id or ""), SubProcessNode):
                owner = lane.sub_process_id
            else:
                owner = None
            self.lane_owner[lane.id] = owner or self._process_id(lane.process_id)
            self.lanes_in[self.lane_owner[lane.id]].append(lane.id)

    def _find_links(self) -> None:
        artifact = self.artifact
        links = [
            *(Link(e.id, "SequenceFlow", e.source_id, e.target_id, e.condition or "") for e in artifact.edges),
            *(Link(m.id, "MessageFlow", m.source_id, m.target_id, m.label) for m in artifact.message_flows),
            *(
                Link(d.id, "DataAssociation", d.source_ref, d.target_ref)
                for d in artifact.data_associations
                if not d.is_hidden
            ),
            *(Link(a.id, "Association", a.source_id, a.target_id) for a in artifact.associations),
        ]
        for link in links:
            ends = dict.fromkeys((link.source, link.target))
            is_taken = any(link.id in kind for kind in (self.links, self.nodes, self.lanes, self.pools))
            if not is_taken and all(self._can_end(link, end) for end in ends):
                self.links[link.id] = link
                for end in ends:
                    self.links_at[end].append(link)

    def _can_end(self, link: Link, end: str) -> bool:
        if link.kind == "Association":
            return end in self.nodes or end in self.pools or end in self.lanes or end in self.links
        return end in self.nodes or (link.kind == "MessageFlow" and end in self.pools)

    def _house_satellites(self) -> None:
        """Notes and groups are drawn where their subjects are. So is data, if nothing in its own scope uses it."""
        for node in self.nodes.values():
            if isinstance(node, FLOW_NODES):
                continue
            subjects = node.member_ids if isinstance(node, GroupNode) else self.subjects(node.id)
            subjects = [s for s in subjects if isinstance(self.nodes.get(s), FLOW_NODES)] or subjects
            subjects = [s for s in subjects if s in self.nodes]
            own = self.scope[node.id]
            if not subjects or any(self.scope[s] == own for s in subjects):
                continue
            if isinstance(node, AnnotationNode | GroupNode) or not any(own in self.visible_from(s) for s in subjects):
                self.scope[node.id] = self.scope[subjects[0]]

    def subjects(self, node_id: str) -> list[str]:
        """What a note or a piece of data is tied to. For a flow, its source stands."""
        others = (link.target if link.source == node_id else link.source for link in self.links_at[node_id])
        return [self.links[other].source if other in self.links else other for other in others]

    def ancestors(self, node_id: str) -> list[str]:
        """The scopes around a node, innermost first and ending with its process."""
        found = []
        while node_id in self.scope:
            node_id = self.scope[node_id]
            found.append(node_id)
        return found

    def visible_from(self, node_id: str) -> list[str]:
        """The scopes whose drawing shows the node."""
        found = []
        for scope_id in self.ancestors(node_id):
            found.append(scope_id)
            if not self.is_open(scope_id):
                break
        return found

    def participant_of(self, element_id: str) -> str:
        """The process, or the outside party's pool, that a node or a pool belongs to."""
        if element_id in self.pools:
            return next((key for key, pool in self.pool_of.items() if pool.id == element_id), element_id)
        return self.ancestors(element_id)[-1]

    def frame_of(self, scope_id: str) -> str | None:
        """The shape round a scope: its pool, or the sub-process itself."""
        if scope_id in self.nodes or scope_id in self.pools:
            return scope_id
        return self.pool_of[scope_id].id if scope_id in self.pool_of else None

    def is_satellite(self, element_id: str) -> bool:
        """Whether it is data, a note or a group: a node that is no part of the flow."""
        return element_id in self.nodes and not isinstance(self.nodes[element_id], FLOW_NODES)

    def is_open(self, node_id: str) -> bool:
        """Whether it is a sub-process whose content is drawn inside it."""
        node = self.nodes.get(node_id)
        return (
            isinstance(node, SubProcessNode) and node.is_expanded and len(self.ancestors(node_id)) <= SUB_PROCESS_DEPTH
        )

    def all_lanes(self, owner_id: str) -> Iterator[str]:
        """The lanes of a scope or lane from the top down, each before those inside it."""
        for lane_id in self.lanes_in.get(owner_id, ()):
            yield lane_id
            yield from self.all_lanes(lane_id)

    def leaf_lanes(self, owner_id: str) -> list[str]:
        return [lane_id for lane_id in self.all_lanes(owner_id) if not self.lanes_in.get(lane_id)]

    def lane_depth(self, owner_id: str) -> int:
        return max((1 + self.lane_depth(lane_id) for lane_id in self.lanes_in.get(owner_id, ())), default=0)

    def shown_in(self, scope_id: str) -> Iterator[str]:
        """The nodes that a scope's drawing shows, each sub-process before its content."""
        for node_id in self.members.get(scope_id, ()):
            yield node_id
            if self.is_open(node_id):
                yield from self.shown_in(node_id)


def _variables(artifact: ProcessArtifact) -> set[str]:
    """The ends of hidden associations that have no shape and no other association."""
    ties = artifact.data_associations
    hidden, shown = (
        {end for t in ties if t.is_hidden == flag for end in (t.source_ref, t.target_ref)} for flag in (True, False)
    )
    return hidden.difference(shown, *(diagram.shapes for diagram in artifact.diagrams)) if hidden else hidden
