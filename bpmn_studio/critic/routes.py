"""The graph as work travels it: link events joined up, and each scope's ways in."""

from functools import cached_property

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    EventBasedGatewayNode,
    GatewayNode,
    IntermediateEventNode,
    Node,
    StartEventNode,
    SubProcessNode,
)
from bpmn_studio.process.parts import BPMNEdge


def is_variant(node: Node | None, variant: str) -> bool:
    return isinstance(node, SubProcessNode) and node.variant == variant


def is_aside(node: Node) -> bool:
    """Whether BPMN sets the node off by other means than a sequence flow."""
    if isinstance(node, BoundaryEventNode):
        return node.event_type == "compensation"
    return isinstance(node, ActivityNode) and (node.is_for_compensation or is_variant(node, "event"))


def gateway_type(node: Node) -> str | None:
    return node.gateway_type if isinstance(node, GatewayNode) else None


class Routes(Flow):
    """Link events are joined by flows that are in `ins` and `outs`, but not in `edges`."""

    def __init__(self, artifact: ProcessArtifact) -> None:
        super().__init__(artifact)
        self.artifact = artifact
        links = [n for n in self.nodes.values() if isinstance(n, IntermediateEventNode) and n.event_type == "link"]
        catching = {(self.scope_of(n.id), n.link_name or n.label): n.id for n in links if not n.is_throwing}
        for link in links:
            target = catching.get((self.scope_of(link.id), link.link_name or link.label))
            if link.is_throwing and target:
                jump = BPMNEdge(id=f"{link.id}>{target}", source_id=link.id, target_id=target)
                self.outs[link.id].append(jump)
                self.ins[target].append(jump)

    @cached_property
    def processes(self) -> list[str]:
        """Those that hold something, the main one first."""
        return sorted((s for s in self.scopes() if s not in self.nodes), key=lambda s: s != self.main_process)

    @cached_property
    def ordered_scopes(self) -> list[str]:
        """The processes and sub-processes whose content follows sequence flows, outer ones first."""
        found = list(self.processes)
        for scope in found:
            found += [
                node.id
                for node in self.members(scope)
                if isinstance(node, SubProcessNode) and node.variant != "ad_hoc" and self.members(node.id)
            ]
        return found

    def starts(self, scope_id: str) -> list[str]:
        """Its start events, and whatever else BPMN lets open a process."""
        return [
            node.id
            for node in self.members(scope_id)
            if isinstance(node, StartEventNode) or (isinstance(node, EventBasedGatewayNode) and node.instantiate)
        ]

    def entries(self, scope_id: str) -> list[str]:
        """Its starts or, with none, all that no flow leads to."""
        return self.starts(scope_id) or [
            node.id for node in self.members(scope_id) if not self.predecessors(node.id) and not is_aside(node)
        ]

    @cached_property
    def rank(self) -> dict[str, int]:
        """Each node's place in telling order. A flow that does not lead to a higher rank closes a loop."""
        return {node: index for index, node in enumerate(n for scope in self.scopes() for n in self.order(scope))}

    @cached_property
    def errands(self) -> set[str]:
        """The boundary events that do not interrupt, such as a reminder's, and all that only they lead to."""
        events = [n.id for n in self.nodes.values() if isinstance(n, BoundaryEventNode) and not n.cancel_activity]
        if not events:
            return set()
        ways_in = [node for scope in self.scopes() for node in self.entries(scope)]
        return self.reach(events) - self.reach(ways_in, avoiding=events)

    def goes_back(self, edge: BPMNEdge) -> bool:
        return self.rank.get(edge.target_id, 0) <= self.rank.get(edge.source_id, 0)

    def awaits(self, node_id: str) -> bool:
        """Whether the node is a join that waits for several paths."""
        return self.is_join(node_id) and gateway_type(self.nodes[node_id]) in ("Parallel", "Inclusive")

    def is_choice(self, node_id: str) -> bool:
        """Whether work leaves the node by some of its flows, and not by all of them."""
        node, outs = self.nodes[node_id], self.outs[node_id]
        if len(outs) < 2:
            return False
        if isinstance(node, AnyGatewayNode):
            return gateway_type(node) != "Parallel"
        # In a file, words on an arrow are only its name; a condition is an expression.
        return any(e.is_default or e.expression is not None or (e.condition and e.origin != "imported") for e in outs)
