"""Edits that remove what is there."""

from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.closing import close_scope
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import main_branch, only_through, take_over_outputs
from bpmn_studio.process.editing.roles import find_lane, find_pool, remove_lane
from bpmn_studio.process.naming import has_own_name
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.update import refusal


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
    elif not draft.has_gone(key):
        raise refusal("unknown", name=edit.target)


def _remove_edge(draft: Draft, edge: BPMNEdge) -> None:
    source, target = draft.nodes[edge.source_id], draft.nodes[edge.target_id]
    leads_nowhere = isinstance(target, n.StartEventNode | n.BoundaryEventNode) or target.parent_id != source.parent_id
    if isinstance(source, n.EndEventNode) or (leads_nowhere and len(draft.outs[source.id]) > 1):
        draft.delete_edge(edge.id)
    elif isinstance(source, n.BoundaryEventNode):
        _remove_node(draft, draft.nodes[edge.source_id])
    elif len(draft.outs[edge.source_id]) > 1:
        cut_branch(draft, edge)
    elif len(draft.ins[target.id]) > 1 or not _would_come_back(draft, target):
        draft.add_end(draft.loosen([edge]), draft.scope_of(edge.source_id), origin="assumed")


def cut_branch(draft: Draft, edge: BPMNEdge) -> None:
    doomed = only_through(draft, edge)
    draft.delete_edge(edge.id)
    for key in sorted(doomed):
        draft.delete(key)


def _cut_all_after(draft: Draft, node_id: str) -> None:
    while draft.outs[node_id]:
        cut_branch(draft, draft.outs[node_id][0])
    draft.delete(node_id)


def _remove_node(draft: Draft, node: n.BPMNNode) -> None:
    scope, ins = draft.scope_of(node.id), list(draft.ins[node.id])
    other_starts = [x for x in draft.members(scope) if isinstance(x, n.StartEventNode) and x is not node]
    if isinstance(node, n.BoundaryEventNode) or (isinstance(node, n.StartEventNode) and other_starts):
        _cut_all_after(draft, node.id)
    elif _would_come_back(draft, node):
        return
    elif isinstance(node, n.StartEventNode):
        draft.delete(node.id)
        close_scope(draft, scope)
    elif ins and isinstance(draft.nodes[ins[0].source_id], n.EventBasedGatewayNode):
        cut_branch(draft, ins[0])
    elif draft.is_split(node.id):
        _remove_decision(draft, node.id)
    elif draft.is_join(node.id):
        raise draft.refuse("join_needed", node.id)
    else:
        for event in list(draft.boundaries[node.id]):
            _cut_all_after(draft, event)
        close_over(draft, node.id)


def _would_come_back(draft: Draft, node: n.BPMNNode) -> bool:
    """A path has to start and to end, and what is assumed in its place would be the same."""
    is_plain = isinstance(node, n.StartEventNode | n.EndEventNode) and node.event_type == "none"
    is_needed = bool(draft.ins[node.id] or draft.outs[node.id])
    return is_plain and is_needed and node.origin == "assumed" and not has_own_name(node)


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
    close_over(draft, split_id)


def close_over(draft: Draft, node_id: str) -> None:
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
