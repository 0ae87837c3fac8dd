"""Edits that put steps into a sub-process, and take them out again."""

from bpmn_studio.base.text import one_line
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.lifting import early_ends, keeping_sound, rehouse
from bpmn_studio.process.editing.merging import take_links, take_words
from bpmn_studio.process.editing.places import Stretch, find_stretch, gap_after
from bpmn_studio.process.editing.roles import assign
from bpmn_studio.process.update import refusal


def group(draft: Draft, edit: e.Group) -> None:
    if not one_line(edit.label):
        raise refusal("no_label")
    if not edit.targets:
        raise refusal("empty_block")
    stretch = find_stretch(draft, edit.targets, lambda each: not early_ends(draft, each))
    if ends := early_ends(draft, stretch):
        raise draft.refuse("ends_inside", ends[0])
    scope, origin = draft.scope_of(stretch.first), draft.source.origin
    holder = draft.add(
        n.SubProcessNode, "SubProcess", scope, label=one_line(edit.label), loop_characteristics=edit.for_each
    )
    exits = draft.loosen(stretch.exits(draft))
    draft.attach(draft.loosen(stretch.entries(draft)), holder.id)
    draft.link(holder.id, stretch.following)
    rehouse(draft, stretch.nodes, holder.id)
    start = draft.add(n.StartEventNode, "Start", holder.id, label=draft.say("start"), origin=origin)
    draft.link(start.id, stretch.first)
    draft.add_end(exits, holder.id, origin=origin)


def ungroup(draft: Draft, edit: e.Ungroup) -> None:
    phase = draft.node(edit.target)
    if not isinstance(phase, n.SubProcessNode):
        raise draft.refuse("not_a_sub_process", phase.id)
    start, ends = _ways_through(draft, phase)
    steps = [key for key in draft.order(phase.id) if isinstance(draft.nodes[key], n.ActivityNode)]
    if not steps:
        raise refusal("empty_block")
    draft.record(phase.id)
    take_words(draft, steps[0], phase.id)
    take_links(draft, steps[0], phase.id)
    for key in steps:
        if phase.role and not draft.activity(key).role and not isinstance(draft.nodes[key], n.AUTOMATIC_TASKS):
            assign(draft, key, phase.role)
    following, first = gap_after(draft, phase.id)[0].target_id, gap_after(draft, start)[0].target_id
    inside = frozenset(key for key, node in draft.nodes.items() if node.parent_id == phase.id) - {start, *ends}
    with keeping_sound(draft, [Stretch(inside, first, following)]):
        exits = draft.loosen([edge for end in ends for edge in draft.ins[end]])
        entries = draft.loosen(list(draft.ins[phase.id]))
        for key in (start, *ends):
            draft.delete(key)
        draft.attach(entries, first)
        content = frozenset(key for key, node in draft.nodes.items() if node.parent_id == phase.id)
        rehouse(draft, content, draft.scope_of(phase.id))
        for data in [data for data in draft.data_objects.values() if data.parent_id == phase.id]:
            draft.data_objects[data.id] = data.model_copy(update={"parent_id": phase.parent_id})
        draft.attach(exits, following)
        draft.delete(phase.id)


def _ways_through(draft: Draft, phase: n.SubProcessNode) -> tuple[str, list[str]]:
    """Its start, and the ends after which the process goes on. Refuses one that is more than a frame."""
    if not (members := draft.members(phase.id)):
        raise refusal("empty_block")
    if draft.boundaries[phase.id]:
        raise draft.refuse("phase_has_exception", phase.id)
    if phase.loop_characteristics not in (None, "none"):
        raise draft.refuse("phase_repeats", phase.id)
    entries = [node for node in members if not draft.predecessors(node.id)]
    reminders = [node.id for node in members if not getattr(node, "cancel_activity", True)]
    main = draft.reach([node.id for node in entries], avoiding=reminders)
    ends = [node for node in members if node.id in main and not draft.outs[node.id]]
    forks = [key for key in main if len(draft.outs[key]) > 1 and not draft.is_kind(key, "Exclusive")]
    forks = [key for key in forks if not isinstance(draft.nodes[key], n.EventBasedGatewayNode)]
    is_plain = (
        phase.variant == "embedded"
        and bool(draft.ins[phase.id] and ends)
        and [node.type for node in entries] == ["StartEvent"]
        and all(isinstance(end, n.EndEventNode) and end.event_type == "none" for end in ends)
        and not any(getattr(node, "event_type", "") == "terminate" for node in members)
        and all(draft.joins_of(forks).values())
    )
    if not is_plain:
        raise draft.refuse("phase_needed", phase.id)
    return entries[0].id, [end.id for end in ends]
