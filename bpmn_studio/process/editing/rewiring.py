"""Applies a `Rewire`."""

from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.lifting import rehouse
from bpmn_studio.process.editing.roles import assign
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.rewiring import Alteration, Arrow, Newcomer, Rewire
from bpmn_studio.process.update import refusal


def rewire(draft: Draft, edit: Rewire) -> None:
    filled = {newcomer.inside for newcomer in edit.added}
    for phase in [key for key in filled if key in draft.nodes and not draft.members(key)]:
        draft.change(phase, is_expanded=True)
    for newcomer in edit.added:
        with draft.saying(newcomer):
            _add(draft, newcomer, is_filled=newcomer.node.id in filled)
    for alteration in edit.altered:
        _alter(draft, alteration)
    for arrow in edit.arrows:
        with draft.saying(arrow):
            _draw(draft, arrow)
    for key in edit.removed:
        (draft.delete_edge if key in draft.edges else draft.delete)(key)
    # Two answers that both lead straight on are still being written, and are not to be tidied away.
    draft.disturbed.clear()


def _add(draft: Draft, newcomer: Newcomer, *, is_filled: bool) -> None:
    node = newcomer.node
    if node.id in draft.nodes:
        raise refusal("rewired_since")
    fields: dict[str, object] = {**draft.placement(newcomer.inside), "origin": draft.origin}
    if newcomer.source:
        fields["attached_to_ref"] = draft.activity(newcomer.source).id
    if isinstance(node, n.SubProcessNode):
        fields["is_expanded"] = is_filled
    draft.put(node.model_copy(update=fields))
    draft.record(node.id)
    if isinstance(node, n.ActivityNode) and node.role:
        assign(draft, node.id, node.role)


def _alter(draft: Draft, alteration: Alteration) -> None:
    node = draft.node(alteration.target)
    if alteration.inside:
        rehouse(draft, frozenset({node.id}), alteration.inside)
    if isinstance(node, n.BoundaryEventNode) and alteration.source:
        host = draft.activity(alteration.source)
        draft.boundaries[node.attached_to_ref].remove(node.id)
        draft.boundaries[host.id].append(node.id)
        draft.change(node.id, attached_to_ref=host.id, lane_id=host.lane_id)
    if isinstance(node, n.BoundaryEventNode) and alteration.interrupts is not None:
        draft.change(node.id, cancel_activity=alteration.interrupts)
    if isinstance(node, n.EndEventNode) and alteration.terminates is not None:
        draft.change(node.id, event_type="terminate" if alteration.terminates else "none")
    if isinstance(node, n.ActivityNode) and alteration.loses_role:
        draft.change(node.id, role=None)
    elif isinstance(node, n.ActivityNode) and alteration.inside and node.role and node.lane_id:
        assign(draft, node.id, node.role)
    draft.record(node.id)


def _draw(draft: Draft, arrow: Arrow) -> None:
    old = draft.edges.get(arrow.id)
    if (old.target_id if old else None) != arrow.before or not {arrow.source, arrow.target} <= draft.nodes.keys():
        raise refusal("rewired_since")
    if old and old.source_id == arrow.source:
        draft.change_edge(old.id, target_id=arrow.target)
        return
    if old:
        draft.delete_edge(old.id)
    edge = BPMNEdge(
        id=arrow.id, source_id=arrow.source, target_id=arrow.target, condition=arrow.condition, origin=draft.origin
    )
    draft.edges[edge.id] = edge
    draft.outs[edge.source_id].append(edge)
    draft.ins[edge.target_id].append(edge)
    if edge.condition:
        draft.record(edge.id)
