"""Questions about an artifact's graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import (
    FLOW_NODES,
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    BPMNNode,
    EndEventNode,
    StartEventNode,
)
from bpmn_studio.process.parts import BPMNEdge

_LONGEST_ASIDE = 20


class Flow:
    """An index over one artifact. Edges with an end that leads nowhere are left out."""

    def __init__(self, artifact: ProcessArtifact) -> None:
        self.main_process = artifact.process_id
        self.nodes: dict[str, BPMNNode] = {node.id: node for node in artifact.nodes}
        self.edges: dict[str, BPMNEdge] = {}
        self.ins: defaultdict[str, list[BPMNEdge]] = defaultdict(list)
        self.outs: defaultdict[str, list[BPMNEdge]] = defaultdict(list)
        self.boundaries: defaultdict[str, list[str]] = defaultdict(list)
        for edge in artifact.edges:
            if edge.source_id in self.nodes and edge.target_id in self.nodes:
                self.edges[edge.id] = edge
                self.outs[edge.source_id].append(edge)
                self.ins[edge.target_id].append(edge)
        for node in artifact.nodes:
            if isinstance(node, BoundaryEventNode):
                self.boundaries[node.attached_to_ref].append(node.id)

    def scope_of(self, node_id: str) -> str:
        """The id of the sub-process, or else the process, that holds the node."""
        node = self.nodes[node_id]
        return node.parent_id or node.process_id or self.main_process

    def members(self, scope_id: str) -> list[BPMNNode]:
        """The events, activities and gateways directly inside a process or sub-process."""
        return self.scopes().get(scope_id, [])

    def scopes(self) -> dict[str, list[BPMNNode]]:
        return self._scopes

    @cached_property
    def _scopes(self) -> dict[str, list[BPMNNode]]:
        return self._group_by_scope()

    def _group_by_scope(self) -> dict[str, list[BPMNNode]]:
        scopes: dict[str, list[BPMNNode]] = {}
        for node in self.nodes.values():
            if isinstance(node, FLOW_NODES):
                scopes.setdefault(self.scope_of(node.id), []).append(node)
        return scopes

    def ancestors(self, node_id: str) -> list[str]:
        """The sub-processes around the node, innermost first."""
        found: list[str] = []
        parent = self.nodes[node_id].parent_id
        while parent in self.nodes and parent not in found:
            found.append(parent)
            parent = self.nodes[parent].parent_id
        return found

    def successors(self, node_id: str) -> list[str]:
        """Along sequence flows, and from an activity to its boundary events."""
        return [*(edge.target_id for edge in self.outs[node_id]), *self.boundaries[node_id]]

    def predecessors(self, node_id: str) -> list[str]:
        node = self.nodes[node_id]
        if isinstance(node, BoundaryEventNode) and node.attached_to_ref in self.nodes:
            return [node.attached_to_ref]
        return [edge.source_id for edge in self.ins[node_id]]

    def reach(self, origins: Iterable[str], *, backwards: bool = False, avoiding: Iterable[str] = ()) -> set[str]:
        """The origins and all that they lead to (or that leads to them), never entering what is avoided."""
        step = self.predecessors if backwards else self.successors
        barred = set(avoiding)
        seen = set(origins) - barred
        todo = list(seen)
        while todo:
            for other in step(todo.pop()):
                if other not in seen and other not in barred:
                    seen.add(other)
                    todo.append(other)
        return seen

    def is_split(self, node_id: str) -> bool:
        return isinstance(self.nodes[node_id], AnyGatewayNode) and len(self.outs[node_id]) > 1

    def is_join(self, node_id: str) -> bool:
        return isinstance(self.nodes[node_id], AnyGatewayNode) and len(self.ins[node_id]) > 1

    def order(self, scope_id: str) -> list[str]:
        """A scope's nodes as one would tell them: each after all that leads to it, a branch at a time."""
        members = self.members(scope_id)
        inside = {node.id for node in members}
        unentered = [node for node in members if isinstance(node, StartEventNode) or not self.ins[node.id]]
        firsts = sorted(unentered, key=lambda n: (not isinstance(n, StartEventNode), bool(self.predecessors(n.id))))
        roots = [*(n for n in firsts if isinstance(n, StartEventNode) or not self.predecessors(n.id)), *members]
        told: list[str] = []
        seen: set[str] = set()
        for root in roots:
            if root.id in seen:
                continue
            finished: list[str] = []
            seen.add(root.id)
            open_nodes = {root.id}
            stack: list[tuple[str, Iterator[str]]] = [(root.id, reversed(self._telling_order(root.id, open_nodes)))]
            while stack:
                for following in stack[-1][1]:
                    if following not in seen and following in inside:
                        seen.add(following)
                        open_nodes.add(following)
                        stack.append((following, reversed(self._telling_order(following, open_nodes))))
                        break
                else:
                    finished.append(stack.pop()[0])
                    open_nodes.remove(finished[-1])
            told += reversed(finished)
        return told

    def _telling_order(self, node_id: str, open_nodes: set[str]) -> list[str]:
        """Exceptions, then a loop's rework, then short branches that end on their own, then the ways on."""
        targets = [edge.target_id for edge in self.outs[node_id]]
        if len(targets) > 1 and not self.plain_block(node_id):
            targets.sort(key=lambda target: self._aside_rank(node_id, target, open_nodes))
        return [*self.boundaries[node_id], *targets]

    def _aside_rank(self, split_id: str, first: str, open_nodes: set[str]) -> tuple[int, int]:
        branch: set[str] = set()
        todo = [first]
        while todo and len(branch) <= _LONGEST_ASIDE:
            if (key := todo.pop()) in self.nodes and key not in branch and key not in open_nodes:
                branch.add(key)
                todo += self.successors(key)
        if todo or any(set(self.predecessors(key)) - branch - {split_id} for key in branch):
            return 2, 0
        return any(not self.outs[key] for key in branch), len(branch)

    def plain_block(self, split_id: str) -> set[str]:
        """A split and its branches, if all of them meet again with no loop, end or other way in. Else empty."""
        inside, arrived = {split_id}, [edge.target_id for edge in self.outs[split_id]]
        while len(set(arrived)) > 1 and len(inside) <= _LONGEST_ASIDE:
            ready = next((key for key in arrived if arrived.count(key) == len(self.ins[key])), None)
            if ready is None or ready in inside or not self.outs[ready] or self.boundaries[ready]:
                return set()
            inside.add(ready)
            arrived = [key for key in arrived if key != ready] + [edge.target_id for edge in self.outs[ready]]
        is_closed = len(set(arrived)) == 1 and arrived[0] in self.nodes and len(arrived) == len(self.ins[arrived[0]])
        return inside if is_closed else set()

    def join_of(self, split_id: str) -> str | None:
        """The first node after a split, loops aside, at which all the branches that go on have met."""
        return self.joins_of([split_id])[split_id]

    def joins_of(self, split_ids: list[str]) -> dict[str, str | None]:
        order = [key for scope_id in {*map(self.scope_of, split_ids)} for key in self.order(scope_id)]
        rank = {node_id: index for index, node_id in enumerate(order)}
        return {split_id: self._join_of(split_id, order, rank) for split_id in split_ids}

    def _join_of(self, split_id: str, order: list[str], rank: dict[str, int]) -> str | None:
        branches_at: defaultdict[str, set[int]] = defaultdict(set)
        for index, edge in enumerate(self.outs[split_id]):
            branches_at[edge.target_id].add(index)
        best, most = None, 1
        for node_id in order[rank[split_id] + 1 :]:
            if len(branches_at[node_id]) > most:
                best, most = node_id, len(branches_at[node_id])
            if most == len(self.outs[split_id]):
                break
            for following in self.successors(node_id):
                if rank.get(following, -1) > rank[node_id]:
                    branches_at[following] |= branches_at[node_id]
        return best

    def open_end(self, scope_id: str | None = None) -> str | None:
        """The end at which a story goes on: the last of those with the most steps leading to them."""
        scope_id = scope_id or self.main_process
        ends = [node for node in self.members(scope_id) if isinstance(node, EndEventNode) and self.ins[node.id]]
        if len(ends) < 2:
            return ends[0].id if ends else None
        by_exception = [n.id for n in self.members(scope_id) if isinstance(n, BoundaryEventNode)]
        starts = [n.id for n in self.members(scope_id) if not self.predecessors(n.id)]
        normal = self.reach(starts, avoiding=by_exception)

        def weight(end: EndEventNode) -> tuple[bool, bool, int]:
            steps = sum(isinstance(self.nodes[n], ActivityNode) for n in self.reach([end.id], backwards=True))
            return end.id in normal, end.origin == "assumed", steps

        return max(reversed(ends), key=weight).id


def step_numbers(artifact: ProcessArtifact) -> dict[str, int]:
    """The number of each activity, in telling order: the same in the chat, the diagram and the documents."""
    flow = Flow(artifact)
    numbers: dict[str, int] = {}

    def number(scope_id: str) -> None:
        for node_id in flow.order(scope_id):
            if isinstance(flow.nodes[node_id], ActivityNode) and node_id not in numbers:
                numbers[node_id] = len(numbers) + 1
                number(node_id)

    for process_id in (artifact.process_id, *(process.id for process in artifact.other_processes)):
        number(process_id)
    return numbers
