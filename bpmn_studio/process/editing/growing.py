"""Edits that add steps and paths."""

from bpmn_studio.base.text import one_line
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.builder import Builder, Context, Loose, context_at, landing, opposite, question_for
from bpmn_studio.process.editing.closing import way_in
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import find_gap, flow_node, gap_after
from bpmn_studio.process.editing.roles import add_message
from bpmn_studio.process.naming import has_own_name
from bpmn_studio.process.update import refusal


def insert(draft: Draft, edit: e.Insert) -> None:
    if not edit.blocks:
        raise refusal("empty_block")
    gap = find_gap(draft, edit)
    following, context = gap[0].target_id, context_at(draft, gap)
    if gap[0].origin == "assumed" and len(gap) == 1:
        draft.change_edge(gap[0].id, origin=draft.origin)
        draft.record(gap[0].id)
    awaits_strand = draft.is_kind(following, "Parallel", "Inclusive") and draft.is_join(following)
    blocks = edit.blocks[:-1] if awaits_strand and isinstance(edit.blocks[-1], f.End) else edit.blocks
    builder = Builder(draft)
    exits = builder.sequence(blocks, draft.loosen(gap), context)
    if awaits_strand and not exits:
        raise refusal("strand_never_joins")
    draft.attach(exits, following)
    builder.finish()


def add_branch(draft: Draft, edit: e.AddBranch) -> None:
    node_id = flow_node(draft, edit.target)
    node = draft.nodes[node_id]
    builder = Builder(draft)
    if draft.is_split(node_id) or (isinstance(node, n.AnyGatewayNode) and not draft.is_join(node_id)):
        _widen(builder, node_id, edit)
    else:
        _new_decision(builder, node_id, edit)
    builder.finish()


def _new_decision(builder: Builder, after_id: str, edit: e.AddBranch) -> None:
    draft = builder.draft
    if not edit.blocks and not edit.rejoin:
        raise refusal("empty_block")
    gap = gap_after(draft, after_id)
    following, context = gap[0].target_id, context_at(draft, gap)
    otherwise = edit.otherwise or (opposite(draft, edit.condition) if edit.condition else None)
    label = one_line(edit.label) or question_for(draft, [edit.condition])
    split = draft.add(n.GatewayNode, "Gateway", context.scope, label=label).id
    draft.name(edit.key, split)
    as_before = builder.branch(split, f.Branch(condition=otherwise))
    new = builder.branch(split, f.Branch(condition=edit.condition, assumed=edit.assumed))
    draft.attach(draft.loosen(gap), split)
    exits = builder.sequence(edit.blocks, [new], context)
    if exits and edit.rejoin:
        builder.jump(exits, edit.rejoin, context)
        exits = []
    draft.attach([as_before, *exits], following)


def _widen(builder: Builder, split_id: str, edit: e.AddBranch) -> None:
    draft = builder.draft
    split = draft.nodes[split_id]
    draft.name(edit.key, split_id)
    draft.record(split_id)
    if edit.label and not split.label:
        draft.change(split_id, label=one_line(edit.label))
    outs = list(draft.outs[split_id])
    if len(outs) == 1 and not outs[0].condition and not draft.is_kind(split_id, "Parallel"):
        draft.change_edge(outs[0].id, condition=edit.otherwise or opposite(draft, edit.condition))
    join = draft.join_of(split_id)
    context = context_at(draft, draft.ins[split_id]) if draft.ins[split_id] else Context(draft.scope_of(split_id))
    blocks = edit.blocks
    if isinstance(split, n.EventBasedGatewayNode) and not (blocks and isinstance(blocks[0], f.Wait)):
        blocks = [f.Wait(label=edit.condition or draft.say("on_message")), *blocks]
    is_plain = draft.is_kind(split_id, "Parallel") or isinstance(split, n.EventBasedGatewayNode)
    guessed = next((edge for edge in outs if edge.origin == "assumed" and edge.target_id == join), None)
    if guessed and not is_plain and edit.condition in (None, guessed.condition):
        draft.change_edge(guessed.id, origin=draft.origin)
        draft.record(guessed.id)
        first = draft.loosen([guessed])[0]
    else:
        first = builder.branch(split_id, f.Branch(condition=None if is_plain else edit.condition, assumed=edit.assumed))
    if join and draft.is_kind(split_id, "Parallel", "Inclusive") and draft.is_kind(join, "Parallel", "Inclusive"):
        builder.strand(blocks, first, join, context)
    elif exits := builder.sequence(blocks, [first], context):
        _rejoin(builder, exits, edit.rejoin, join, context)


def _rejoin(builder: Builder, exits: Loose, named: str | None, join: str | None, context: Context) -> None:
    draft = builder.draft
    if named:
        builder.jump(exits, named, context)
    elif join:
        draft.attach(exits, way_in(draft, join))
    else:
        draft.add_end(exits, context.scope, origin="assumed", event_type="terminate" if context.is_awaited else "none")


def add_handler(draft: Draft, edit: e.AddHandler) -> None:
    host_id = flow_node(draft, edit.target)
    if not isinstance(draft.nodes[host_id], n.ActivityNode | n.IntermediateEventNode):
        raise refusal("nothing_to_interrupt")
    gap = gap_after(draft, host_id)
    context = context_at(draft, gap)
    builder = Builder(draft)
    with draft.saying(edit.handler):
        exits = builder.handler(edit.handler, host_id, context)
    if exits and edit.rejoin:
        builder.jump(exits, edit.rejoin, context)
    elif exits:
        following = gap[0].target_id
        draft.attach(draft.loosen(gap) + exits, following)
    builder.finish()


def _owner(draft: Draft, element_id: str) -> str:
    """The process, or the black-box pool, that an end of a connection belongs to."""
    if pool := draft.pools.get(element_id):
        return pool.process_id or pool.id
    return draft.node(element_id).process_id or draft.main_process


def connect(draft: Draft, edit: e.Connect) -> None:
    source, target = draft.resolve(edit.source), draft.resolve(edit.target)
    if _owner(draft, source) != _owner(draft, target):
        for end in (source, target):
            if end not in draft.pools and not isinstance(draft.nodes[end], n.ActivityNode | n.EventNode):
                raise draft.refuse("not_a_step", end)
        add_message(draft, source, target, edit.condition or "")
        return
    source, target = flow_node(draft, source), landing(draft, target)
    if isinstance(draft.nodes[source], n.EndEventNode):
        raise refusal("after_the_end")
    if draft.scope_of(source) != draft.scope_of(target):
        raise draft.refuse("jump_across_border", target)
    outs = draft.outs[source]
    if any(edge.target_id == target for edge in outs):
        raise draft.refuse("already_connected", target)
    only_ends = len(outs) == 1 and isinstance(draft.nodes[outs[0].target_id], n.EndEventNode)
    draft.record(source)
    if not outs or draft.is_split(source):
        condition = None if draft.is_kind(source, "Parallel") else edit.condition
        draft.attach([draft.link(source, condition=condition)], way_in(draft, target))
    elif only_ends and not edit.condition and source not in draft.reach([target]):
        draft.attach(draft.loosen(list(outs)), way_in(draft, target))
    else:
        add_branch(draft, e.AddBranch(target=source, condition=edit.condition, rejoin=target, assumed=edit.assumed))


def redirect(draft: Draft, edit: e.Redirect) -> None:
    edge = draft.edges.get(draft.resolve(edit.target))
    if edge is None:
        gap = gap_after(draft, flow_node(draft, edit.target))
        edge = gap[0]
    else:
        gap = [edge]
    context = context_at(draft, gap)
    target = landing(draft, edit.to) if edit.to else None
    if target and draft.scope_of(target) != context.scope:
        raise draft.refuse("jump_across_border", target)
    if edge.origin == "assumed":
        draft.change_edge(edge.id, origin=draft.origin)
    draft.record(edge.id)
    following = draft.nodes[edge.target_id]
    is_plain_end = isinstance(following, n.EndEventNode) and not has_own_name(following)
    if not target and not edit.end_label and is_plain_end and following.origin != "assumed":
        return
    loose = draft.loosen(gap)
    if target:
        draft.attach(loose, way_in(draft, target))
    else:
        result = "terminate" if context.is_awaited else "none"
        draft.add_end(loose, context.scope, label=one_line(edit.end_label), event_type=result)
