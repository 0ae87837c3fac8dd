"""Takes steps out of the flow, with their deadlines, and sets them down elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.builder import context_at, repeat_if_looped
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import Gap, Stretch, exception_paths, find_stretch, flow_node, gap_after
from bpmn_studio.process.editing.roles import give_lanes

MARK = "(mark)"


def step_stretch(draft: Draft, name: str) -> Stretch:
    """A step or a wait with its exception paths. If one of them leads far off, the step alone: it drags them along."""
    key = flow_node(draft, name)
    if not isinstance(draft.nodes[key], n.ActivityNode | n.IntermediateEventNode) or not draft.ins[key]:
        raise draft.refuse("not_a_step", key)
    if isinstance(draft.nodes[draft.ins[key][0].source_id], n.EventBasedGatewayNode):
        return find_stretch(draft, [key])
    following = gap_after(draft, key)[0].target_id
    with suppress(StudioError):
        stretch = find_stretch(draft, [key])
        if all(map(draft.is_merge, stretch.nodes - {key} - exception_paths(draft, key))):
            return stretch
    return Stretch(frozenset({key}), key, following)


def check_exceptions_can_follow(draft: Draft, stretch: Stretch, gap: Gap) -> None:
    """An exception path that leads far off cannot cross into parallel work, or into another scope."""
    is_dragging = any(event not in stretch.nodes for key in stretch.nodes for event in draft.boundaries[key])
    if is_dragging and context_at(draft, stretch.entries(draft)) != context_at(draft, gap):
        raise draft.refuse("exception_stays", stretch.first)


@contextmanager
def keeping_sound(draft: Draft, stretches: list[Stretch]) -> Iterator[None]:
    """Gives what is set down meanwhile the ends and reminders that the builder would have given it there."""
    ends = [key for stretch in stretches for key in early_ends(draft, stretch)]
    moved = sorted({key for stretch in stretches for key in (*stretch.nodes, *exception_paths(draft, stretch.first))})
    reminders = [key for key in moved if not getattr(draft.nodes[key], "cancel_activity", True)]
    reminders = [key for key in reminders if not draft.is_looped(draft.predecessors(key)[0])]
    yield
    for key in ends:
        if context_at(draft, draft.ins[key]).is_awaited:
            draft.change(key, event_type="terminate")
    for key in reminders:
        repeat_if_looped(draft, key, reminders)


def mark(draft: Draft, gap: Gap, name: str = MARK) -> None:
    """Holds a place with a stand-in node while others are lifted out around it."""
    following = gap[0].target_id
    draft.put(n.TaskNode(id=name).model_copy(update=draft.placement(draft.scope_of(following))))
    draft.attach(draft.loosen(gap), name)
    draft.link(name, following)


def open_mark(draft: Draft, name: str = MARK) -> tuple[list[str], str]:
    following = draft.outs[name][0].target_id
    loose = draft.loosen(list(draft.ins[name]))
    draft.delete(name)
    return loose, following


def lift(draft: Draft, stretch: Stretch) -> list[str]:
    """Takes a stretch out of the flow and closes the gap. Returns its loose ways out."""
    exits = stretch.exits(draft)
    following = exits[0].target_id
    entries = draft.loosen(stretch.entries(draft))
    loose = draft.loosen(exits)
    draft.attach(entries, following)
    return loose


def rehouse(draft: Draft, nodes: frozenset[str], scope_id: str) -> None:
    """Puts nodes in another scope, with the data that only they use."""
    place = draft.placement(scope_id)
    users: dict[str, set[str]] = {}
    for link in draft.data_links.values():
        ends = (link.source_ref, link.target_ref)
        data, step = ends if link.association_type == "input" else ends[::-1]
        users.setdefault(data, set()).add(step)
    own_data = {data for data, steps in users.items() if steps <= nodes and data in draft.nodes}
    newcomers = [key for key in sorted(nodes | own_data) if draft.scope_of(key) != scope_id]
    for key in newcomers:
        draft.change(key, lane_id=None, **place)
    give_lanes(draft, newcomers)
    for key in [key for key in draft.nodes if nodes.intersection(draft.ancestors(key))]:
        draft.change(key, process_id=place["process_id"])


def stop_all_at_ends(draft: Draft, stretch: Stretch) -> None:
    for key in early_ends(draft, stretch):
        draft.change(key, event_type="terminate")


def early_ends(draft: Draft, stretch: Stretch) -> list[str]:
    side_paths = [k for k in stretch.nodes if getattr(draft.nodes[k], "cancel_activity", True) is False]
    normal = draft.reach([stretch.first], avoiding=[*side_paths, stretch.following]) & stretch.nodes
    return sorted(key for key in normal if isinstance(draft.nodes[key], n.EndEventNode))
