"""Keeps a process closed: it has a start and ends, and no gateway is left idle."""

from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    BPMNNode,
    EndEventNode,
    EventNode,
    GatewayNode,
    StartEventNode,
    SubProcessNode,
)
from bpmn_studio.process.update import refusal


def frame(draft: Draft, scope_id: str) -> None:
    """A start and an end for an empty scope. Those of a sub-process need nobody to say them."""
    origin = draft.source.origin if scope_id in draft.nodes else "assumed"
    start = draft.add(StartEventNode, "Start", scope_id, label=draft.say("start"), origin=origin)
    draft.add_end([draft.link(start.id)], scope_id, origin=origin)
    if scope_id in draft.nodes:
        draft.change(scope_id, is_expanded=True)


def _stands_apart(node: BPMNNode) -> bool:
    """Legal BPMN that has no sequence flow on one side or both."""
    return (
        (isinstance(node, EventNode) and node.event_type in ("link", "compensation"))
        or (isinstance(node, ActivityNode) and node.is_for_compensation)
        or (isinstance(node, SubProcessNode) and node.variant == "event")
    )


def close_scope(draft: Draft, scope_id: str) -> None:
    holder = draft.nodes.get(scope_id)
    if isinstance(holder, SubProcessNode) and holder.variant == "ad_hoc":
        return
    members = [node for node in draft.members(scope_id) if not _stands_apart(node)]
    if members and not any(isinstance(node, StartEventNode) for node in draft.members(scope_id)):
        firsts = [n.id for n in members if not draft.predecessors(n.id)] or draft.order(scope_id)[:1]
        source = draft.add(StartEventNode, "Start", scope_id, label=draft.say("start"), origin="assumed").id
        if len(firsts) > 1:
            split = draft.add(GatewayNode, "Gateway", scope_id, gateway_type="Parallel", origin="assumed").id
            draft.link(source, split)
            source = split
        for first in firsts:
            draft.link(source, way_in(draft, first))
    for node in members:
        if not draft.outs[node.id] and not isinstance(node, EndEventNode):
            draft.add_end([draft.link(node.id)], scope_id, origin="assumed")


def way_in(draft: Draft, node_id: str) -> str:
    """Where a further flow to this node should point: the node, or a merge in front of it."""
    ins = draft.ins[node_id]
    if not ins or draft.is_merge(node_id):
        return node_id
    if len(ins) > 1 and draft.is_kind(node_id, "Parallel", "Inclusive"):
        return node_id
    if len(ins) == 1 and draft.is_merge(ins[0].source_id):
        return ins[0].source_id
    merge = draft.add_join(draft.scope_of(node_id), "Exclusive")
    draft.attach(draft.loosen(list(ins)), merge)
    draft.link(merge, node_id)
    return merge


def tidy(draft: Draft) -> None:
    """Removes the gateways and ends that the last edit left with nothing to do. Others are not looked at."""
    while draft.disturbed:
        node_id = min(draft.disturbed)
        draft.disturbed.remove(node_id)
        node = draft.nodes.get(node_id)
        if isinstance(node, AnyGatewayNode):
            _drop_empty_branches(draft, node_id)
            _bypass_if_idle(draft, node_id)
        elif isinstance(node, EndEventNode) and not draft.ins[node_id]:
            draft.delete(node_id)


def _drop_empty_branches(draft: Draft, split_id: str) -> None:
    outs = list(draft.outs[split_id])
    all_alike = len({edge.target_id for edge in outs}) == 1
    for edge in outs:
        is_empty_loop = edge.target_id == split_id or (
            draft.is_merge(edge.target_id) and draft.successors(edge.target_id) == [split_id]
        )
        is_empty_strand = (
            draft.is_kind(split_id, "Parallel")
            and draft.is_kind(edge.target_id, "Parallel")
            and draft.is_join(edge.target_id)
        )
        if len(draft.outs[split_id]) > 1 and (is_empty_loop or is_empty_strand or all_alike):
            draft.delete_edge(edge.id)


def _bypass_if_idle(draft: Draft, gateway_id: str) -> None:
    ins, outs = draft.ins[gateway_id], draft.outs[gateway_id]
    if not ins:
        if len(outs) < 2:
            draft.delete(gateway_id)
    elif len(ins) == 1 and len(outs) == 1 and ins[0] is not outs[0]:
        draft.change_edge(ins[0].id, target_id=outs[0].target_id)
        draft.delete(gateway_id)
    elif not outs:
        draft.add_end([draft.link(gateway_id)], draft.scope_of(gateway_id), origin="assumed")


def reachable(draft: Draft) -> set[str]:
    return draft.reach(key for key in draft.nodes if not draft.predecessors(key))


def able_to_finish(draft: Draft) -> set[str]:
    """A path that does not interrupt its step is no way for that step to finish."""
    lasts = [key for key in draft.nodes if not draft.outs[key]]
    side_paths = {n.id for n in draft.nodes.values() if isinstance(n, BoundaryEventNode) and not n.cancel_activity}
    return draft.reach(lasts, backwards=True, avoiding=side_paths) | side_paths


class Guard:
    """Refuses an edit that cuts steps off, or traps them in a loop, where that was not so before."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.entered = {key for key in draft.nodes if draft.ins[key]} & reachable(draft)
        self.could_finish = able_to_finish(draft)
        self.had_traps = len(self.could_finish) < len(draft.nodes)

    def check(self) -> None:
        draft = self.draft
        roots = [key for key in draft.nodes if not draft.predecessors(key) and key not in self.entered]
        if cut_off := (self.entered & draft.nodes.keys()) - draft.reach(roots):
            raise draft.refuse("cut_off", min(cut_off, key=lambda k: (not isinstance(draft.nodes[k], ActivityNode), k)))
        trapped = draft.nodes.keys() - able_to_finish(draft)
        if trapped & self.could_finish or (trapped and not self.had_traps):
            raise refusal("endless_loop")
