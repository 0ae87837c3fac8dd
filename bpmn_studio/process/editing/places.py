"""Finds the places and stretches of a graph that edits speak of."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from bpmn_studio.process.editing.closing import close_scope, frame
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.edits import Placed
from bpmn_studio.process.nodes import (
    FLOW_NODES,
    AnyGatewayNode,
    BoundaryEventNode,
    EndEventNode,
    EventBasedGatewayNode,
    StartEventNode,
    SubProcessNode,
)
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.update import refusal

Gap = list[BPMNEdge]
"""Flows with one target, between which and that target something can be put."""

# How far a stretch may grow, in nodes each way, to take in the gateways around its steps.
_STRETCH_SEARCH = 30


def find_gap(draft: Draft, place: Placed) -> Gap:
    if sum(name is not None for name in (place.after, place.before, place.branch_end, place.inside)) > 1:
        raise refusal("two_places")
    name = place.after or place.before
    if name and (edge := draft.edges.get(draft.resolve(name))):
        return _on_edge(draft, edge)
    if place.after:
        return gap_after(draft, flow_node(draft, place.after))
    if place.before:
        return _gap_before(draft, flow_node(draft, place.before))
    if place.branch_end:
        return _branch_end(draft, place.branch_end)
    if place.inside and not isinstance(draft.node(place.inside), SubProcessNode):
        raise draft.refuse("not_a_sub_process", draft.resolve(place.inside))
    return _open_end(draft, draft.resolve(place.inside) if place.inside else draft.main_process)


def flow_node(draft: Draft, name: str) -> str:
    node = draft.node(name)
    if not isinstance(node, FLOW_NODES):
        raise draft.refuse("not_in_the_flow", node.id)
    return node.id


def _on_edge(draft: Draft, edge: BPMNEdge) -> Gap:
    """The event that an event-based gateway waits for has to stay next to it."""
    if isinstance(draft.nodes[edge.source_id], EventBasedGatewayNode):
        return gap_after(draft, edge.target_id)
    return [edge]


def _open_end(draft: Draft, scope_id: str) -> Gap:
    if not draft.members(scope_id):
        frame(draft, scope_id)
    if draft.open_end(scope_id) is None:
        close_scope(draft, scope_id)
    if (end := draft.open_end(scope_id)) is None:
        raise refusal("no_open_end")
    return list(draft.ins[end])


def gap_after(draft: Draft, node_id: str) -> Gap:
    if isinstance(draft.nodes[node_id], EndEventNode):
        return _gap_before(draft, node_id)
    if not draft.outs[node_id]:
        draft.add_end([draft.link(node_id)], draft.scope_of(node_id), origin="assumed")
    if len(draft.outs[node_id]) == 1:
        return list(draft.outs[node_id])
    if not isinstance(draft.nodes[node_id], AnyGatewayNode):
        return _in_front_of_implicit_split(draft, node_id)
    if (join := draft.join_of(node_id)) is None:
        return _on_edge(draft, main_branch(draft, node_id))
    arriving = block_exits(draft, node_id, join)
    closes_the_block = isinstance(draft.nodes[join], AnyGatewayNode) and len(arriving) == len(draft.ins[join])
    if len(draft.outs[join]) == 1 and (closes_the_block or draft.is_kind(join, "Parallel", "Inclusive")):
        return list(draft.outs[join])
    return arriving


def _in_front_of_implicit_split(draft: Draft, node_id: str) -> Gap:
    """An imported step with several flows out gets the gateway that they imply."""
    gateway = take_over_outputs(draft, node_id)
    return [draft.edges[draft.link(node_id, gateway)]]


def take_over_outputs(draft: Draft, node_id: str) -> str:
    outs = list(draft.outs[node_id])
    is_choice = any(edge.condition or edge.expression or edge.is_default for edge in outs)
    gateway = draft.add_join(draft.scope_of(node_id), "Exclusive" if is_choice else "Parallel")
    for edge in outs:
        draft.delete_edge(edge.id)
        draft.link(gateway, edge.target_id, **edge.model_dump(exclude={"id", "source_id", "target_id"}))
    return gateway


def block_exits(draft: Draft, split_id: str, join_id: str) -> Gap:
    inside = draft.reach([split_id], avoiding=[join_id])
    return [edge for edge in draft.ins[join_id] if edge.source_id in inside]


def main_branch(draft: Draft, split_id: str) -> BPMNEdge:
    """Of branches that never meet, the one on which the story goes on."""
    end = draft.open_end(draft.scope_of(split_id))
    upstream = draft.reach([split_id], backwards=True)

    def weight(edge: BPMNEdge) -> tuple[bool, int]:
        ahead = draft.reach([edge.target_id], avoiding=[split_id])
        return end in ahead, len(ahead - upstream)

    return max(draft.outs[split_id], key=weight)


def _gap_before(draft: Draft, node_id: str) -> Gap:
    node = draft.nodes[node_id]
    if isinstance(node, StartEventNode):
        return gap_after(draft, node_id)
    if isinstance(node, BoundaryEventNode):
        return _gap_before(draft, node.attached_to_ref)
    if not draft.ins[node_id]:
        start = draft.add(StartEventNode, "Start", draft.scope_of(node_id), label=draft.say("start"), origin="assumed")
        draft.link(start.id, node_id)
    ins = draft.ins[node_id]
    if len(ins) > 1 and draft.is_kind(node_id, "Parallel", "Inclusive"):
        raise draft.refuse("which_branch", node_id)
    if isinstance(draft.nodes[ins[0].source_id], EventBasedGatewayNode):
        return _gap_before(draft, ins[0].source_id)
    return list(ins)


def _branch_end(draft: Draft, name: str) -> Gap:
    first = draft.edges.get(draft.resolve(name)) or gap_after(draft, flow_node(draft, name))[0]
    own = only_through(draft, first)
    leaving = [first, *(edge for key in own for edge in draft.outs[key])]
    onward = [e for e in leaving if e.target_id not in own]
    rank = {key: index for index, key in enumerate(draft.order(draft.scope_of(first.source_id)))}
    if not onward:
        ends = [key for key in own if isinstance(draft.nodes[key], EndEventNode)]
        if not ends:
            return gap_after(draft, max(own, key=rank.__getitem__))
        last = max(ends, key=lambda key: (draft.nodes[key].origin == "assumed", rank[key]))
        return list(draft.ins[last])
    forward = [e for e in onward if rank[e.target_id] > rank[first.source_id]]
    target = min((e.target_id for e in forward or onward), key=rank.__getitem__)
    return [edge for edge in draft.ins[target] if edge in onward]


def only_through(draft: Draft, edge: BPMNEdge) -> set[str]:
    """The nodes that nothing but this flow leads to."""
    own = draft.reach([edge.target_id], avoiding=[edge.source_id])
    entered = [
        key
        for key in own
        if any(e.source_id not in own and e.id != edge.id for e in draft.ins[key])
        or (isinstance(node := draft.nodes[key], BoundaryEventNode) and node.attached_to_ref not in own)
    ]
    return own - draft.reach(entered, avoiding=[edge.source_id])


def exception_paths(draft: Draft, step_id: str) -> set[str]:
    """A step's boundary events, and all that only they lead to."""
    firsts = [edge for event in draft.boundaries[step_id] for edge in draft.outs[event]]
    return {*draft.boundaries[step_id], *(key for edge in firsts for key in only_through(draft, edge))}


def strands_at(draft: Draft, edge: BPMNEdge) -> frozenset[str]:
    """The concurrent branches that a flow is part of, each named by its first flow or boundary event."""
    found = set()
    events = {event for events in draft.boundaries.values() for event in events}
    forks = [key for key, outs in draft.outs.items() if len(outs) > 1 and draft.is_kind(key, "Parallel", "Inclusive")]
    forks = [key for key in forks if not (block := draft.plain_block(key)) or edge.source_id in block]
    earlier = draft.reach([edge.source_id], backwards=True) if events or forks else set()
    for key in earlier & events:
        node = draft.nodes[key]
        is_side_path = isinstance(node, BoundaryEventNode) and not node.cancel_activity and draft.outs[key]
        if is_side_path and edge.source_id in {key, *only_through(draft, draft.outs[key][0])}:
            found.add(key)
    for key, join in draft.joins_of([key for key in forks if key in earlier]).items():
        for branch in draft.outs[key] if join else ():
            if edge.id == branch.id or edge.source_id in draft.reach([branch.target_id], avoiding=[str(join), key]):
                found.add(branch.id)
    return frozenset(found)


@dataclass(frozen=True)
class Loop:
    """`head` is the merge at which `entries` come in from before the loop, and `returns` from within it."""

    head: str
    nodes: set[str]
    entries: Gap
    returns: Gap


def loop_at(draft: Draft, node_id: str) -> Loop | None:
    """The loop that returns to this node, or to the merge in front of it."""
    ins = draft.ins[node_id]
    head = ins[0].source_id if len(ins) == 1 and draft.is_merge(ins[0].source_id) else node_id
    if len(draft.ins[head]) < 2 or draft.is_kind(head, "Parallel", "Inclusive"):
        return None
    order = draft.order(draft.scope_of(head))
    later = set(order[order.index(head) :])
    returns = [edge for edge in draft.ins[head] if edge.source_id in later]
    entries = [edge for edge in draft.ins[head] if edge.source_id not in later]
    nodes = draft.reach([edge.source_id for edge in returns], backwards=True, avoiding=[head])
    return Loop(head, nodes | {head}, entries, returns) if returns and entries else None


@dataclass(frozen=True)
class Stretch:
    """Nodes with one way in, at `first`, and one way on, to `following`."""

    nodes: frozenset[str]
    first: str
    following: str

    def entries(self, draft: Draft) -> Gap:
        return [edge for edge in draft.ins[self.first] if edge.source_id not in self.nodes]

    def exits(self, draft: Draft) -> Gap:
        leaving = (edge for edge in draft.edges.values() if edge.source_id in self.nodes)
        return [edge for edge in leaving if edge.target_id not in self.nodes]


def find_stretch(draft: Draft, names: list[str], is_better: Callable[[Stretch], bool] | None = None) -> Stretch:
    """The smallest stretch that holds all of these nodes, among the better ones if there are any."""
    wanted = {flow_node(draft, name) for name in names}
    scopes = {draft.scope_of(key) for key in wanted}
    if len(scopes) != 1:
        raise refusal("different_scopes")
    for key in wanted:
        if isinstance(draft.nodes[key], StartEventNode | EndEventNode | BoundaryEventNode):
            raise draft.refuse("not_a_step", key)
        if not draft.outs[key]:
            gap_after(draft, key)
    order = draft.order(scopes.pop())
    ranks = [index for index, key in enumerate(order) if key in wanted]
    firsts = order[max(0, ranks[0] - _STRETCH_SEARCH) : ranks[0] + 1][::-1]
    followers = [*draft.successors(order[ranks[-1]]), *order[ranks[-1] + 1 : ranks[-1] + 1 + _STRETCH_SEARCH]]
    # The flow goes on after a step, and never down one of its exceptions.
    asides = [paths for key in wanted if wanted.isdisjoint(paths := exception_paths(draft, key))]
    followers = [key for key in followers if not any(key in paths for paths in asides)]
    best: Stretch | None = None
    for first, following in product(firsts, dict.fromkeys(followers)):
        if best and first != best.first:
            break
        stretch = Stretch(frozenset(draft.reach([first], avoiding=[following])), first, following)
        is_smaller = best is None or len(stretch.nodes) < len(best.nodes)
        if (
            is_smaller
            and wanted <= stretch.nodes
            and _is_closed(draft, stretch)
            and (not is_better or is_better(stretch))
        ):
            best = stretch
            if len(stretch.nodes) == len(wanted):
                break
    if best is None and not is_better:
        raise refusal("not_a_stretch")
    return best or find_stretch(draft, names)


def _is_closed(draft: Draft, stretch: Stretch) -> bool:
    first = draft.nodes[stretch.first]
    exits = [edge for edge in draft.ins[stretch.following] if edge.source_id in stretch.nodes]
    if isinstance(first, StartEventNode | BoundaryEventNode) or not exits:
        return False
    if any(isinstance(draft.nodes[e.source_id], EventBasedGatewayNode) for e in (*stretch.entries(draft), *exits)):
        return False
    for gap, gateway in ((exits, stretch.following), (stretch.entries(draft), stretch.first)):
        if len(gap) > 1 and draft.is_kind(gateway, "Parallel", "Inclusive"):
            return False
    return all(set(draft.predecessors(key)) <= stretch.nodes for key in stretch.nodes - {stretch.first})
