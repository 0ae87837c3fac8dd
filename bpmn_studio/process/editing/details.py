"""Edits that change what an element says or is, and leave the flow as it was."""

from bpmn_studio.base.text import one_line
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing import documents, timers
from bpmn_studio.process.editing.builder import TASK_KINDS, question_for
from bpmn_studio.process.editing.closing import close_scope, frame
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import block_exits
from bpmn_studio.process.editing.roles import find_lane, find_pool, keep_stand_ins_in_step, rename_lane, retyped
from bpmn_studio.process.parts import FrontMatter
from bpmn_studio.process.update import refusal


def rename(draft: Draft, edit: e.Rename) -> None:
    with keep_stand_ins_in_step(draft):
        _rename(draft, edit)


def _rename(draft: Draft, edit: e.Rename) -> None:
    key, label = draft.resolve(edit.target), one_line(edit.label)
    if key in draft.edges:
        origin = draft.edges[key].origin
        draft.change_edge(key, condition=label or None, origin=draft.origin if origin == "assumed" else origin)
    elif key in draft.messages:
        draft.messages[key] = draft.messages[key].model_copy(update={"label": label})
    elif not label:
        raise refusal("no_label")
    elif key in draft.nodes:
        old_label = draft.nodes[key].label
        draft.restate(key, label=label)
        timers.follow_label(draft, key, old_label)
        documents.follow_label(draft, key, old_label)
    elif key in draft.data_objects:
        draft.data_objects[key] = draft.data_objects[key].model_copy(update={"label": label})
    elif key not in draft.pools and (lane := find_lane(draft, key)):
        rename_lane(draft, lane, label)
        return
    elif pool := find_pool(draft, key):
        key = pool.id
        draft.pools[key] = pool.model_copy(update={"name": label})
        for node in draft.members(pool.process_id or ""):
            if isinstance(node, n.ActivityNode) and node.lane_id is None and node.role == pool.name:
                draft.change(node.id, role=label)
    else:
        raise draft.unknown(edit.target)
    draft.record(key)


def retype(draft: Draft, edit: e.Retype) -> None:
    node = draft.node(edit.target)
    if edit.kind in ("exclusive", "parallel", "inclusive"):
        if not isinstance(node, n.AnyGatewayNode):
            _join_in_front(draft, node.id, edit.kind.capitalize())
            return
        _retype_gateway(draft, node, edit.kind.capitalize(), with_partner=edit.with_partner)
    elif not isinstance(node, n.ActivityNode) or draft.members(node.id):
        raise draft.refuse("not_a_step", node.id)
    else:
        draft.put(retyped(node, TASK_KINDS[edit.kind]))
    draft.restate(node.id)


def _join_in_front(draft: Draft, node_id: str, kind: str) -> None:
    """Several flows into a step or an event are a merge that nobody drew."""
    ins = list(draft.ins[node_id])
    if len(ins) < 2:
        raise draft.refuse("not_a_gateway", node_id)
    join = draft.add_join(draft.scope_of(node_id), kind)
    for edge in ins:
        draft.change_edge(edge.id, target_id=join)
    draft.link(join, node_id)


def _retype_gateway(draft: Draft, node: n.AnyGatewayNode, kind: str, *, with_partner: bool) -> None:
    shared = {name: value for name, value in node if name in n.GatewayNode.model_fields and name != "type"}
    draft.put(n.GatewayNode(**shared).model_copy(update={"gateway_type": kind}))
    if not draft.is_split(node.id):
        return
    if kind != "Parallel":
        _bring_choice_back(draft, node.id, getattr(node, "former_choice", None) or n.FormerChoice())
    elif getattr(node, "gateway_type", None) != kind:
        _set_choice_aside(draft, node)
    if with_partner and (join := draft.join_of(node.id)):
        arriving, partner = block_exits(draft, node.id, join), draft.nodes[join]
        if isinstance(partner, n.GatewayNode) and len(arriving) == len(draft.ins[join]) and not draft.is_split(join):
            draft.change(join, gateway_type=kind)
        elif kind != "Exclusive" or draft.is_kind(join, "Parallel", "Inclusive"):
            own_join = draft.add_join(draft.scope_of(join), kind)
            for edge in arriving:
                draft.change_edge(edge.id, target_id=own_join)
            draft.link(own_join, join)
            # A branch with no steps stays, for its condition to come back to.
            draft.disturbed -= {node.id, own_join}


def _set_choice_aside(draft: Draft, split: n.AnyGatewayNode) -> None:
    outs = list(draft.outs[split.id])
    former = n.FormerChoice(
        question=split.label,
        conditions={edge.id: edge.condition for edge in outs if edge.condition},
        expressions={edge.id: edge.expression for edge in outs if edge.expression is not None},
        default_flow=next((edge.id for edge in outs if edge.is_default), None),
    )
    draft.change(split.id, default_flow=None, label="", former_choice=former)
    for edge in outs:
        draft.change_edge(edge.id, condition=None, expression=None, is_default=False)


def _bring_choice_back(draft: Draft, split_id: str, former: n.FormerChoice) -> None:
    for edge in list(draft.outs[split_id]):
        condition = edge.condition or former.conditions.get(edge.id)
        draft.change_edge(edge.id, condition=condition, expression=former.expressions.get(edge.id, edge.expression))
        if edge.id == former.default_flow:
            draft.change_edge(edge.id, is_default=True)
            draft.change(split_id, default_flow=edge.id)
    label = draft.nodes[split_id].label or former.question
    if not label and not former.conditions:
        label = question_for(draft, [edge.condition for edge in draft.outs[split_id]])
    draft.change(split_id, label=label, former_choice=None)


def set_start(draft: Draft, edit: e.SetStart) -> None:
    if edit.target:
        start = draft.node(edit.target)
    else:
        (close_scope if draft.members(draft.main_process) else frame)(draft, draft.main_process)
        start = draft.nodes[draft.order(draft.main_process)[0]]
    if not isinstance(start, n.StartEventNode):
        raise draft.refuse("not_a_start", start.id)
    draft.restate(start.id, label=one_line(edit.label) or start.label, event_type=edit.trigger)


def confirm(draft: Draft, edit: e.Confirm) -> None:
    for name in edit.targets or filter(None, [draft.open_end()]):
        key = draft.resolve(name)
        if key not in draft.edges:
            draft.restate(draft.node(key).id)
        elif draft.edges[key].origin == "assumed":
            draft.change_edge(key, origin=draft.origin)
            draft.record(key)


def close(draft: Draft, _: e.Close) -> None:
    for scope_id in draft.scopes():
        close_scope(draft, scope_id)


def attach_data(draft: Draft, edit: e.AttachData) -> None:
    documents.attach_data(draft, draft.activity(edit.target).id, edit.name, edit.direction, is_store=edit.is_store)


def attach_note(draft: Draft, edit: e.AttachNote) -> None:
    node = draft.node(edit.target)
    if not edit.note.text.strip():
        raise refusal("no_label")
    if edit.note not in node.notes:
        draft.change(node.id, notes=[*node.notes, edit.note])
        draft.record(node.id)


def set_details(draft: Draft, edit: e.SetDetails) -> None:
    node = draft.node(edit.target)
    if edit.description is not None:
        draft.change(node.id, description=edit.description.strip() or None)
    if edit.notes is not None:
        draft.change(node.id, notes=edit.notes)
    if edit.for_each is not None:
        loop = None if edit.for_each == "none" else edit.for_each
        draft.change(draft.activity(node.id).id, loop_characteristics=loop)
    if edit.is_expanded is not None:
        if not isinstance(node, n.SubProcessNode):
            raise draft.refuse("not_a_sub_process", node.id)
        draft.change(node.id, is_expanded=edit.is_expanded)
    draft.record(node.id)


def describe(draft: Draft, edit: e.Describe) -> None:
    if name := one_line(edit.name or ""):
        draft.fields["process_name"] = name
        for pool in list(draft.pools.values()):
            if pool.process_id == draft.main_process and pool.origin != "imported":
                draft.pools[pool.id] = pool.model_copy(update={"name": name})
    if edit.description is not None:
        draft.fields["description"] = edit.description.strip()
    given = {field: value.strip() for field in FrontMatter.model_fields if (value := getattr(edit, field)) is not None}
    draft.fields["front_matter"] = draft.fields.get("front_matter", draft.base.front_matter).model_copy(update=given)
    draft.record(draft.main_process)
