"""The six ways in which the gap benchmark damages a process. None of them uses the critic."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import AUTOMATIC_TASKS, ActivityNode, AnyGatewayNode, EndEventNode, GatewayNode
from bpmn_studio.process.parts import BPMNEdge


@dataclass(frozen=True)
class Gap:
    """A question is about the gap if it is about one of `near`. `lost` is the flow that was taken away."""

    damaged: ProcessArtifact
    near: frozenset[str]
    lost: BPMNEdge | None = None


Damage = Callable[[], Gap]


def _changed(artifact: ProcessArtifact, element_id: str, **fields: object) -> ProcessArtifact:
    nodes = [node.model_copy(update=fields) if node.id == element_id else node for node in artifact.nodes]
    edges = [edge.model_copy(update=fields) if edge.id == element_id else edge for edge in artifact.edges]
    return artifact.model_copy(update={"nodes": nodes, "edges": edges})


def _without(artifact: ProcessArtifact, gone: set[str]) -> ProcessArtifact:
    """With everything inside those elements, and all that refers to them."""
    flow = Flow(artifact)
    gone = gone | {node for node in flow.nodes if gone.intersection(flow.ancestors(node))}
    gone |= {edge.id for edge in artifact.edges if {edge.source_id, edge.target_id} & gone}
    nodes = [
        node.model_copy(update={"default_flow": None}) if getattr(node, "default_flow", None) in gone else node
        for node in artifact.nodes
        if node.id not in gone
    ]
    return artifact.model_copy(
        update={
            "nodes": nodes,
            "edges": [edge for edge in artifact.edges if edge.id not in gone],
            "message_flows": [m for m in artifact.message_flows if not {m.source_id, m.target_id} & gone],
            "associations": [a for a in artifact.associations if not {a.source_id, a.target_id} & gone],
            "data_associations": [a for a in artifact.data_associations if not {a.source_ref, a.target_ref} & gone],
            "diagrams": [],
        }
    )


def _without_idle_joins(artifact: ProcessArtifact, before: Flow) -> ProcessArtifact:
    """A join that has nothing left to join would give the gap away."""
    for node in artifact.nodes:
        flow = Flow(artifact)
        ins, outs = flow.ins[node.id], flow.outs[node.id]
        if before.is_join(node.id) and not before.is_split(node.id) and len(ins) == len(outs) == 1:
            artifact = _without(_changed(artifact, ins[0].id, target_id=outs[0].target_id), {node.id})
    return artifact


def _decisions(flow: Flow) -> list[GatewayNode]:
    gateways = (node for node in flow.nodes.values() if isinstance(node, GatewayNode))
    return [gateway for gateway in gateways if gateway.gateway_type != "Parallel" and flow.is_split(gateway.id)]


def _is_on_loop(flow: Flow, edge: BPMNEdge) -> bool:
    return edge.source_id in flow.reach([edge.target_id])


def _leaves_loop(flow: Flow, edge: BPMNEdge) -> bool:
    return not _is_on_loop(flow, edge) and any(_is_on_loop(flow, other) for other in flow.outs[edge.source_id])


def role(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    for node in artifact.nodes:
        is_task = (
            isinstance(node, ActivityNode) and node.type.endswith("Task") and not isinstance(node, AUTOMATIC_TASKS)
        )
        is_inherited = any(getattr(flow.nodes[holder], "role", None) for holder in flow.ancestors(node.id))
        if is_task and not is_inherited:
            yield lambda n=node.id: Gap(_changed(artifact, n, role=None, lane_id=None), frozenset([n]))


def branch(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    """One of two. What is left of three branches is a complete process, in which there is no gap to see."""

    def damage(edge: BPMNEdge) -> Gap:
        roots = [node for node in flow.nodes if not flow.predecessors(node)]
        cut_off = flow.reach(roots) - Flow(_without(artifact, {edge.id})).reach(roots)
        return Gap(
            _without_idle_joins(_without(artifact, {edge.id, *cut_off}), flow), frozenset([edge.source_id]), edge
        )

    for decision in _decisions(flow):
        for edge in flow.outs[decision.id]:
            if len(flow.outs[decision.id]) == 2 and not _leaves_loop(flow, edge):
                yield lambda e=edge: damage(e)


def condition(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    for decision in _decisions(flow):
        for edge in flow.outs[decision.id]:
            if not edge.is_default:
                yield lambda e=edge: Gap(_changed(artifact, e.id, condition=None, expression=None), frozenset([e.id]))


def end(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    for node in artifact.nodes:
        sources = [edge.source_id for edge in flow.ins[node.id]]
        leaves_a_trace = any(
            len(flow.outs[s]) <= (2 if isinstance(flow.nodes[s], AnyGatewayNode) else 1) for s in sources
        )
        if isinstance(node, EndEventNode) and leaves_a_trace:
            yield lambda n=node.id, s=sources: Gap(_without(artifact, {n}), frozenset(s), flow.ins[n][0])


def loop_exit(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    for decision in _decisions(flow):
        for edge in flow.outs[decision.id]:
            if len(flow.outs[decision.id]) == 2 and _leaves_loop(flow, edge):
                yield lambda e=edge: Gap(_without(artifact, {e.id}), frozenset([e.source_id]), e)


def join_type(artifact: ProcessArtifact, flow: Flow) -> Iterator[Damage]:
    for node in artifact.nodes:
        if isinstance(node, GatewayNode) and flow.is_join(node.id) and not flow.is_split(node.id):
            for wrong in sorted({"Exclusive", "Parallel"} - {node.gateway_type}):
                yield lambda n=node.id, w=wrong: Gap(_changed(artifact, n, gateway_type=w), frozenset([n]))


KNOCK_OUTS = (role, branch, condition, end, loop_exit, join_type)
