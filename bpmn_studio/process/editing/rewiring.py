"""Applies a `Rewire`, and fits one to a process from which an earlier turn has been taken out."""

from collections.abc import Mapping

from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.lifting import rehouse
from bpmn_studio.process.editing.roles import assign
from bpmn_studio.process.flow import Flow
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


def past_the_gone(edit: Rewire, then: Flow, now_called: Mapping[str, str], gone: str) -> Rewire:
    """Flows that left or reached a run of steps that is `gone` do so just before or after where it was."""

    def onwards(key: str) -> str:
        for _ in then.nodes:
            if now_called.get(key) != gone or len(then.outs[key]) != 1:
                break
            key = then.outs[key][0].target_id
        return key

    def fitted(arrow: Arrow) -> Arrow:
        if arrow.before is None or (edge := then.edges.get(arrow.id)) is None or edge.source_id != arrow.source:
            return arrow.model_copy(update={"target": onwards(arrow.target)})
        for _ in then.nodes:
            if now_called.get(edge.source_id) != gone or len(then.ins[edge.source_id]) != 1:
                break
            edge = then.ins[edge.source_id][0]
        ends = {"source": edge.source_id, "target": onwards(arrow.target), "before": onwards(arrow.before)}
        return arrow.model_copy(update={"id": now_called.get(edge.id, edge.id), **ends})

    removed = [now_called.get(key, key) for key in edit.removed]
    return edit.model_copy(update={"arrows": [*map(fitted, edit.arrows)], "removed": removed})
