"""Edits that remove, move, and regroup what is there."""

from bpmn_studio.base.text import one_line
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.closing import close_scope
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import (
    Gap,
    Stretch,
    find_gap,
    find_stretch,
    flow_node,
    main_branch,
    only_through,
    take_over_outputs,
)
from bpmn_studio.process.editing.roles import find_lane, find_pool, remove_lane
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.update import refusal

_MARK = "(mark)"


def remove(draft: Draft, edit: e.Remove) -> None:
    key = draft.resolve(edit.target)
    draft.record(key)
    if key in draft.nodes:
        _remove_node(draft, draft.nodes[key])
    elif key in draft.edges:
        _remove_edge(draft, draft.edges[key])
    elif any(key in table for table in (draft.messages, draft.associations, draft.data_links, draft.stray_edges)):
        for table in (draft.messages, draft.associations, draft.data_links, draft.stray_edges):
            table.pop(key, None)
        draft.delete_links(key)
    elif key in draft.data_objects:
        del draft.data_objects[key]
        for node in [x for x in draft.nodes.values() if getattr(x, "data_object_ref", None) == key]:
            draft.delete(node.id)
        draft.delete_links(key)
    elif lane := find_lane(draft, key):
        remove_lane(draft, lane)
    elif pool := find_pool(draft, key):
        if pool.process_id is not None:
            raise refusal("pool_has_process", name=pool.name)
        del draft.pools[pool.id]
        draft.delete_links(pool.id)
    else:
        raise refusal("unknown", name=edit.target)


def _remove_edge(draft: Draft, edge: BPMNEdge) -> None:
    source, target = draft.nodes[edge.source_id], draft.nodes[edge.target_id]
    leads_nowhere = isinstance(target, n.StartEventNode | n.BoundaryEventNode) or target.parent_id != source.parent_id
    if isinstance(source, n.EndEventNode) or (leads_nowhere and len(draft.outs[source.id]) > 1):
        draft.delete_edge(edge.id)
    elif isinstance(source, n.BoundaryEventNode):
        _remove_node(draft, draft.nodes[edge.source_id])
    elif len(draft.outs[edge.source_id]) > 1:
        _cut_branch(draft, edge)
    else:
        draft.add_end(draft.loosen([edge]), draft.scope_of(edge.source_id), origin="assumed")


def _cut_branch(draft: Draft, edge: BPMNEdge) -> None:
    doomed = only_through(draft, edge)
    draft.delete_edge(edge.id)
    for key in sorted(doomed):
        draft.delete(key)


def _cut_all_after(draft: Draft, node_id: str) -> None:
    while draft.outs[node_id]:
        _cut_branch(draft, draft.outs[node_id][0])
    draft.delete(node_id)


def _remove_node(draft: Draft, node: n.BPMNNode) -> None:
    scope, ins = draft.scope_of(node.id), list(draft.ins[node.id])
    other_starts = [x for x in draft.members(scope) if isinstance(x, n.StartEventNode) and x is not node]
    if isinstance(node, n.BoundaryEventNode) or (isinstance(node, n.StartEventNode) and other_starts):
        _cut_all_after(draft, node.id)
    elif isinstance(node, n.StartEventNode):
        draft.delete(node.id)
        close_scope(draft, scope)
    elif ins and isinstance(draft.nodes[ins[0].source_id], n.EventBasedGatewayNode):
        _cut_branch(draft, ins[0])
    elif draft.is_split(node.id):
        _remove_decision(draft, node.id)
    elif draft.is_join(node.id):
        raise draft.refuse("join_needed", node.id)
    else:
        for event in list(draft.boundaries[node.id]):
            _cut_all_after(draft, event)
        _close_over(draft, node.id)


def _remove_decision(draft: Draft, split_id: str) -> None:
    """Branches that meet again all go. Of those that do not, the main one stays."""
    block = draft.reach([split_id])
    join, kept = draft.join_of(split_id), main_branch(draft, split_id)
    for edge in [edge for edge in draft.outs[split_id] if edge.id != kept.id]:
        draft.delete_edge(edge.id)
    if join:
        draft.change_edge(kept.id, target_id=join)
    for key in sorted(block - draft.reach([split_id, *(draft.nodes.keys() - block)])):
        draft.delete(key)
    _close_over(draft, split_id)


def _close_over(draft: Draft, node_id: str) -> None:
    """Deletes a node, and leads what came before it to what came after."""
    scope = draft.scope_of(node_id)
    if len(draft.outs[node_id]) > 1 and draft.ins[node_id]:
        draft.link(node_id, take_over_outputs(draft, node_id))
    following = next((x.target_id for x in draft.outs[node_id] if x.target_id != node_id), None)
    loose = draft.loosen([edge for edge in draft.ins[node_id] if edge.source_id != node_id])
    draft.delete(node_id)
    if loose and following:
        draft.attach(loose, following)
    elif loose:
        draft.add_end(loose, scope, origin="assumed")


def _mark(draft: Draft, gap: Gap) -> None:
    """Holds a place with a stand-in node while others are lifted out around it."""
    following = gap[0].target_id
    draft.put(n.TaskNode(id=_MARK).model_copy(update=draft.placement(draft.scope_of(following))))
    draft.attach(draft.loosen(gap), _MARK)
    draft.link(_MARK, following)


def _open_mark(draft: Draft) -> tuple[list[str], str]:
    following = draft.outs[_MARK][0].target_id
    loose = draft.loosen(list(draft.ins[_MARK]))
    draft.delete(_MARK)
    return loose, following


def _lift(draft: Draft, stretch: Stretch) -> list[str]:
    """Takes a stretch out of the flow and closes the gap. Returns its loose ways out."""
    exits = stretch.exits(draft)
    following = exits[0].target_id
    entries = draft.loosen(stretch.entries(draft))
    loose = draft.loosen(exits)
    draft.attach(entries, following)
    return loose


def _rehouse(draft: Draft, nodes: frozenset[str], scope_id: str) -> None:
    """Puts nodes in another scope, with the data that only they use."""
    place = draft.placement(scope_id)
    users: dict[str, set[str]] = {}
    for link in draft.data_links.values():
        ends = (link.source_ref, link.target_ref)
        data, step = ends if link.association_type == "input" else ends[::-1]
        users.setdefault(data, set()).add(step)
    for key in sorted(nodes | {data for data, steps in users.items() if steps <= nodes and data in draft.nodes}):
        if draft.scope_of(key) != scope_id:
            draft.change(key, lane_id=None, **place)
    for key in [key for key in draft.nodes if nodes.intersection(draft.ancestors(key))]:
        draft.change(key, process_id=place["process_id"])


def move(draft: Draft, edit: e.Move) -> None:
    target = flow_node(draft, edit.target)
    join = draft.join_of(target) if draft.is_split(target) else None
    owns_join = join is not None and draft.is_kind(join, "Parallel", "Inclusive")
    names = [target, join] if join and owns_join else [target]
    find_stretch(draft, names)
    gap = find_gap(draft, edit)
    stretch = find_stretch(draft, names)
    scope = draft.scope_of(gap[0].target_id)
    is_inside = gap[0].source_id in stretch.nodes and gap[0].target_id in stretch.nodes
    if is_inside or stretch.nodes & {scope, *draft.ancestors(gap[0].target_id)}:
        raise draft.refuse("into_itself", target)
    draft.restate(target)
    if gap[0].source_id in stretch.nodes or gap[0].target_id in stretch.nodes:
        return
    _mark(draft, gap)
    exits = _lift(draft, stretch)
    _rehouse(draft, stretch.nodes, scope)
    loose, following = _open_mark(draft)
    draft.attach(loose, stretch.first)
    draft.attach(exits, following)


def _stop_all_at_ends(draft: Draft, stretch: Stretch) -> None:
    for key in _early_ends(draft, stretch):
        draft.change(key, event_type="terminate")


def _early_ends(draft: Draft, stretch: Stretch) -> list[str]:
    side_paths = [k for k in stretch.nodes if getattr(draft.nodes[k], "cancel_activity", True) is False]
    normal = draft.reach([stretch.first], avoiding=[*side_paths, stretch.following]) & stretch.nodes
    return sorted(key for key in normal if isinstance(draft.nodes[key], n.EndEventNode))


def make_parallel(draft: Draft, edit: e.MakeParallel) -> None:
    if len(edit.branches) < 2 or not all(edit.branches):
        raise refusal("two_branches")
    stretches = [find_stretch(draft, names) for names in edit.branches]
    scope = draft.scope_of(stretches[0].first)
    if any(draft.scope_of(stretch.first) != scope for stretch in stretches):
        raise refusal("different_scopes")
    if len(frozenset().union(*(s.nodes for s in stretches))) < sum(len(s.nodes) for s in stretches):
        raise refusal("not_a_stretch")
    order = draft.order(scope)
    stretches.sort(key=lambda stretch: order.index(stretch.first))
    if not (entries := stretches[0].entries(draft)):
        raise refusal("not_a_stretch")
    for stretch in stretches:
        _stop_all_at_ends(draft, stretch)
    _mark(draft, entries)
    lifted = [_lift(draft, stretch) for stretch in stretches]
    before = draft.ins[_MARK][0].source_id
    loose, following = _open_mark(draft)
    is_a_strand = draft.is_kind(before, "Parallel") and draft.is_kind(following, "Parallel")
    if is_a_strand and draft.is_split(before) and not draft.is_split(following):
        split, join = before, following
        draft.delete_edge(loose[0])
    else:
        split = draft.add(n.GatewayNode, "Gateway", scope, gateway_type="Parallel").id
        join = draft.add_join(scope, "Parallel")
        draft.attach(loose, split)
        draft.link(join, following)
    for stretch, exits in zip(stretches, lifted, strict=True):
        draft.link(split, stretch.first)
        draft.attach(exits, join)
        draft.record(stretch.first)


def group(draft: Draft, edit: e.Group) -> None:
    if not one_line(edit.label):
        raise refusal("no_label")
    if not edit.targets:
        raise refusal("empty_block")
    stretch = find_stretch(draft, edit.targets)
    if _early_ends(draft, stretch):
        raise refusal("ends_inside")
    scope, origin = draft.scope_of(stretch.first), draft.source.origin
    holder = draft.add(
        n.SubProcessNode, "SubProcess", scope, label=one_line(edit.label), loop_characteristics=edit.for_each
    )
    exits = draft.loosen(stretch.exits(draft))
    draft.attach(draft.loosen(stretch.entries(draft)), holder.id)
    draft.link(holder.id, stretch.following)
    _rehouse(draft, stretch.nodes, holder.id)
    start = draft.add(n.StartEventNode, "Start", holder.id, label=draft.say("start"), origin=origin)
    draft.link(start.id, stretch.first)
    draft.add_end(exits, holder.id, origin=origin)
