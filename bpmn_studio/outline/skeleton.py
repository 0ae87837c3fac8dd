"""The part of a process that an outline speaks of."""

from collections import defaultdict

from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.parts import BPMNEdge


class Skeleton:
    """Flow nodes and sequence flows, less what is broken beyond telling, which an outline leaves as it is.

    `merges` only bring alternatives together. They have no line: a flow into one counts as leading where it leads.
    """

    def __init__(self, artifact: ProcessArtifact) -> None:
        self.artifact = artifact
        self.flow = flow = Flow(artifact)
        self.processes = [*dict.fromkeys([artifact.process_id, *(other.id for other in artifact.other_processes)])]
        self.nodes: dict[str, n.BPMNNode] = {}
        for process_id in self.processes:
            self._gather(process_id)
        self.edges = {edge.id: edge for edge in flow.edges.values() if self._is_legal(edge)}
        self.ins: defaultdict[str, list[BPMNEdge]] = defaultdict(list)
        self.outs: defaultdict[str, list[BPMNEdge]] = defaultdict(list)
        for edge in self.edges.values():
            self.outs[edge.source_id].append(edge)
            self.ins[edge.target_id].append(edge)
        self.merges = {key for key in self.nodes if self._only_merges(key)}
        for key in sorted(self.merges):
            self._show_if_circular(key)

    def _gather(self, scope_id: str) -> None:
        members = {node.id: node for node in self.flow.members(scope_id) if node.id not in self.nodes}
        for node in members.values():
            if isinstance(node, n.BoundaryEventNode):
                if isinstance(members.get(node.attached_to_ref), n.ActivityNode):
                    self.nodes[node.id] = node
                continue
            self.nodes[node.id] = node
            if isinstance(node, n.SubProcessNode):
                self._gather(node.id)

    def _is_legal(self, edge: BPMNEdge) -> bool:
        source, target = self.nodes.get(edge.source_id), self.nodes.get(edge.target_id)
        if source is None or target is None or self.flow.scope_of(source.id) != self.flow.scope_of(target.id):
            return False
        return not isinstance(source, n.EndEventNode) and not isinstance(target, n.StartEventNode | n.BoundaryEventNode)

    def _only_merges(self, key: str) -> bool:
        node, outs = self.nodes[key], self.outs[key]
        is_exclusive = isinstance(node, n.GatewayNode) and node.gateway_type == "Exclusive"
        is_whole = (self.ins[key], outs) == (self.flow.ins[key], self.flow.outs[key])
        return is_exclusive and is_whole and len(self.ins[key]) > 1 and len(outs) == 1 and not outs[0].condition

    def _show_if_circular(self, key: str) -> None:
        seen = set()
        while key in self.merges and key not in seen:
            seen.add(key)
            key = self.outs[key][0].target_id
        self.merges.discard(key)

    def entry(self, edge: BPMNEdge) -> BPMNEdge:
        """The flow by which this one reaches a line's element, past any merges."""
        while edge.target_id in self.merges:
            edge = self.outs[edge.target_id][0]
        return edge

    def target(self, edge: BPMNEdge) -> str:
        return self.entry(edge).target_id

    def handlers(self, key: str) -> list[str]:
        return [event for event in self.flow.boundaries[key] if event in self.nodes]

    def has_branches(self, key: str) -> bool:
        outs = self.outs[key]
        return len(outs) > 1 or any(edge.condition for edge in outs)
