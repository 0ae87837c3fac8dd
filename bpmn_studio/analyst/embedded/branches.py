"""Where a place is among a process's branches. It is read from the graph, so it holds whoever changed that."""

from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import Literal, NamedTuple

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    EndEventNode,
    GatewayNode,
    SubProcessNode,
)
from bpmn_studio.process.parts import BPMNEdge

Kind = Literal["choice", "parallel", "handler", "reminder", "normal"]


class Way(NamedTuple):
    """One way out of a split: a flow, or a boundary event. `normal` is the way past a step's handlers."""

    id: str
    split: str
    kind: Kind


class Branches:
    """A place is the id of a node or a flow."""

    def __init__(self, artifact: ProcessArtifact, earlier: "Branches | None" = None) -> None:
        """`earlier` is the same process before an insertion, which spares a long one from being walked again."""
        self.flow = Flow(artifact)
        self.rank: dict[str, int] = {}
        self.steps: list[str] = []
        self._around: dict[str, tuple[Way, ...]] = {}
        self._exits: dict[tuple[Way, bool], BPMNEdge | None] = {}
        if earlier is None or not self._extend(earlier):
            for scope in (artifact.process_id, *self.flow.scopes()):
                self._visit(scope)
            self.steps = [node_id for node_id in self.rank if isinstance(self.flow.nodes[node_id], ActivityNode)]

    def _extend(self, earlier: "Branches") -> bool:
        """Takes over what is known, if all that is new is one step straight after another."""
        new, flow = self.flow.nodes.keys() - earlier.flow.nodes.keys(), self.flow
        if len(new) != 1 or len(flow.edges) != len(earlier.flow.edges) + 1:
            return False
        (step,) = new
        before = next(iter(flow.predecessors(step)), "")
        is_plain = isinstance(flow.nodes[step], ActivityNode) and flow.successors(before) == [step]
        if not is_plain or before not in earlier.steps or isinstance(flow.nodes[before], SubProcessNode):
            return False
        order, self.steps = list(earlier.rank), list(earlier.steps)
        for places in (order, self.steps):
            places.insert(places.index(before) + 1, step)
        self.rank = dict(zip(order, count()))
        self._around = earlier._around | dict.fromkeys((step, flow.outs[step][0].id), earlier.around(before))
        return True

    @cached_property
    def roles(self) -> list[str]:
        nodes = self.flow.nodes.values()
        return list(dict.fromkeys(node.role for node in nodes if isinstance(node, ActivityNode) and node.role))

    def _visit(self, scope: str) -> None:
        members = self.flow.members(scope)
        if not members or members[0].id in self.rank:
            return
        for node_id in self.flow.order(scope):
            self.rank[node_id] = len(self.rank)
            node = self.flow.nodes[node_id]
            if isinstance(node, BoundaryEventNode):
                way = Way(node_id, node.attached_to_ref, "handler" if node.cancel_activity else "reminder")
                self._around[node_id] = (*self.around(node.attached_to_ref), way)
            else:
                arrivals = [self._around[edge.id] for edge in self.flow.ins[node_id] if edge.id in self._around]
                self._around[node_id] = _common_start(arrivals)
            kind = self._kind_of_split(node_id)
            for edge in self.flow.outs[node_id]:
                self._around[edge.id] = (*self._around[node_id], *([Way(edge.id, node_id, kind)] if kind else []))
            if isinstance(node, SubProcessNode):
                self._visit(node_id)

    def _kind_of_split(self, node_id: str) -> Kind | None:
        node = self.flow.nodes[node_id]
        if len(self.flow.outs[node_id]) < 2 and not self.flow.boundaries[node_id]:
            return None
        if self.flow.is_split(node_id):
            return "parallel" if isinstance(node, GatewayNode) and node.gateway_type == "Parallel" else "choice"
        events = (self.flow.nodes[event] for event in self.flow.boundaries[node_id])
        return "normal" if any(isinstance(e, BoundaryEventNode) and e.cancel_activity for e in events) else None

    def has(self, place: str | None) -> bool:
        return place in self._around

    def around(self, place: str | None) -> tuple[Way, ...]:
        """The branches that hold a place, outermost first."""
        return self._around.get(place or "", ())

    def ways(self, split: str) -> list[Way]:
        starts = [*(edge.id for edge in self.flow.outs[split]), *self.flow.boundaries[split]]
        return [around[-1] for start in starts if (around := self.around(start)) and around[-1].id == start]

    def node_at(self, place: str) -> str:
        return self.flow.edges[place].source_id if place in self.flow.edges else place

    def leads_to(self, earlier: str, later: str | None) -> bool:
        """Whether `later` is `earlier` or comes after it, loops aside."""
        if later is None or not self.has(later) or not self.has(earlier):
            return False
        node = self.node_at(later)
        ahead = [other for other, rank in self.rank.items() if rank > self.rank[node]]
        behind = self.flow.reach([node, *self.flow.ancestors(node)], backwards=True, avoiding=ahead)
        return not behind.isdisjoint([earlier, *self.flow.ancestors(earlier)])

    def steps_in(self, way: Way) -> list[str]:
        return [step for step in self.steps if step in self._inside[way.id]]

    @cached_property
    def _inside(self) -> defaultdict[str, set[str]]:
        """The places in each branch, by the id of its way."""
        inside = defaultdict(set)
        for place, around in self._around.items():
            for way in around:
                inside[way.id].add(place)
        return inside

    def step_before(self, place: str | None) -> str | None:
        """The step at a place, or the nearest one that leads to it."""
        node_id, seen = self.node_at(place) if place and self.has(place) else None, set()
        while node_id and node_id not in seen and not isinstance(self.flow.nodes[node_id], ActivityNode):
            seen.add(node_id)
            earlier = [n for n in self.flow.predecessors(node_id) if self.rank.get(n, 0) < self.rank[node_id]]
            node_id = max(earlier, key=self.rank.__getitem__, default=None)
        return node_id

    def steps_next(self, step: str) -> set[str]:
        """The steps that may come straight after one."""
        others = set(self.steps) - {step}
        passed = self.flow.reach([step], avoiding=others)
        return {following for key in passed for following in self.flow.successors(key)} & others

    def exit_of(self, way: Way, *, even_if_ended: bool = False) -> BPMNEdge | None:
        """The flow by which a branch joins the others or reaches an end that nobody stated."""
        if (way, even_if_ended) not in self._exits:
            self._exits[way, even_if_ended] = self._find_exit(way, even_if_ended)
        return self._exits[way, even_if_ended]

    def _find_exit(self, way: Way, even_if_ended: bool) -> BPMNEdge | None:
        exits, inside = [], self._inside[way.id]
        for edge in (edge for key, edge in self.flow.edges.items() if key in inside):
            target = self.flow.nodes[edge.target_id]
            is_end = isinstance(target, EndEventNode)
            if edge.target_id in inside and not is_end:
                continue
            around = self.around(edge.id)
            if way not in around or self.rank[edge.target_id] <= self.rank[edge.source_id]:
                continue
            inner = around[around.index(way) + 1 :]
            joins = way not in self.around(edge.target_id)
            is_open = target.origin == "assumed" if is_end else joins
            if (is_open or (is_end and even_if_ended)) and all(other.kind != "reminder" for other in inner):
                is_normal = all(other.kind != "handler" for other in inner)
                exits.append(((is_open, joins, is_normal, self.rank[edge.source_id]), edge))
        return max(exits, key=lambda pair: pair[0])[1] if exits else None

    def join_after(self, way: Way) -> str | None:
        """Where a branch meets the other ways out of its own split."""
        edge = self.exit_of(way)
        if edge is None or not isinstance(self.flow.nodes[edge.target_id], AnyGatewayNode):
            return None
        others = [self.around(other.id) for other in self.flow.ins[edge.target_id] if other is not edge]
        meets = any(other.split == way.split and other != way for around in others for other in around)
        return edge.target_id if meets else None

    def place_on(self, edge: BPMNEdge) -> str:
        """Nodes outlive flows, so a flow is used only where it starts a branch."""
        return edge.id if self.flow.is_split(edge.source_id) else edge.source_id

    def tail(self, place: str | None) -> str | None:
        """The last place of the branch that holds a place; outside all branches, that of the whole process."""
        for way in reversed(self.around(place)):
            if way.kind != "reminder" and (edge := self.exit_of(way)):
                return self.place_on(edge)
        end = self.flow.open_end()
        return self.place_on(self.flow.ins[end][-1]) if end else None

    def is_unstated(self, way: Way) -> bool:
        """Whether this is the "otherwise" that was drawn only because a choice needs two ways."""
        return way.kind == "choice" and self.flow.edges[way.id].origin == "assumed"


def _common_start(paths: list[tuple[Way, ...]]) -> tuple[Way, ...]:
    if not paths:
        return ()
    first = paths[0]
    for other in paths[1:]:
        same = next((i for i, (a, b) in enumerate(zip(first, other, strict=False)) if a != b), len(other))
        first = first[:same]
    return first
