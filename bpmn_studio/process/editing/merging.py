"""Makes one step of several."""

from bpmn_studio.base.text import one_line
from bpmn_studio.language.folding import fold
from bpmn_studio.process import edits as e
from bpmn_studio.process.editing import lifting
from bpmn_studio.process.editing.closing import way_in
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.moving import move_to
from bpmn_studio.process.editing.places import exception_paths, gap_after, loop_at
from bpmn_studio.process.editing.reshaping import close_over
from bpmn_studio.process.update import refusal


def merge_steps(draft: Draft, edit: e.MergeSteps) -> None:
    targets = [*dict.fromkeys(draft.activity(name).id for name in edit.targets)]
    if len(targets) < 2:
        raise refusal("two_steps")
    if len({*map(draft.scope_of, targets)}) > 1:
        raise refusal("different_scopes")
    kept, *others = targets
    for other in others:
        if draft.members(other):
            raise draft.refuse("not_a_step", other)
        _enter_loop_of(draft, kept, other)
        take_words(draft, kept, other)
        take_links(draft, kept, other)
        _take_exceptions(draft, kept, other)
        draft.record(other)
        close_over(draft, other)
    draft.restate(kept, label=one_line(edit.label) or draft.nodes[kept].label)


def _enter_loop_of(draft: Draft, kept: str, other: str) -> None:
    """A loop that returned to the next step returns to the merged one."""
    loop = loop_at(draft, other)
    if loop and [edge.source_id for edge in loop.entries] == [kept]:
        move_to(draft, lifting.step_stretch(draft, kept), list(draft.ins[other]))


def take_words(draft: Draft, kept: str, other: str) -> None:
    ours, theirs = draft.nodes[kept], draft.nodes[other]
    descriptions = dict.fromkeys(filter(None, (ours.description, theirs.description)))
    notes = [*ours.notes, *(note for note in theirs.notes if note not in ours.notes)]
    draft.change(kept, notes=notes, description="\n\n".join(descriptions) or None)


def take_links(draft: Draft, kept: str, other: str) -> None:
    def document(link_id: str) -> tuple[str, str]:
        link = draft.data_links[link_id]
        data = link.source_ref if link.association_type == "input" else link.target_ref
        return link.association_type, fold(draft.nodes[data].label) if data in draft.nodes else data

    known = {*map(document, draft.data_links_of(kept))}
    for link in [draft.data_links[key] for key in draft.data_links_of(other) if document(key) not in known]:
        side = "source_ref" if link.source_ref == other else "target_ref"
        draft.data_links[link.id] = link.model_copy(update={side: kept})
    for side in ("source_id", "target_id"):
        for message in [x for x in draft.messages.values() if getattr(x, side) == other]:
            draft.messages[message.id] = message.model_copy(update={side: kept})
        for line in [x for x in draft.associations.values() if getattr(x, side) == other]:
            draft.associations[line.id] = line.model_copy(update={side: kept})


def _take_exceptions(draft: Draft, kept: str, other: str) -> None:
    """Paths that went on after the step that goes, or tried it again, now do so at the one that stays."""
    if not draft.boundaries[other]:
        return
    paths, stretch = exception_paths(draft, other), lifting.step_stretch(draft, other)
    if kept in paths:
        raise draft.refuse("into_itself", other)
    lifting.check_exceptions_can_follow(draft, stretch, gap_after(draft, kept))
    leaving = [edge for key in sorted(paths) for edge in draft.outs[key] if edge.target_id not in paths]
    onward = [edge for edge in leaving if edge.target_id == draft.outs[other][0].target_id]
    again = [edge for edge in leaving if edge not in onward and edge.target_id in (other, *draft.predecessors(other))]
    with lifting.keeping_sound(draft, [stretch]):
        for event in draft.boundaries.pop(other):
            draft.change(event, attached_to_ref=kept, lane_id=draft.nodes[kept].lane_id)
            draft.boundaries[kept].append(event)
        if onward:
            following = draft.outs[kept][0].target_id
            draft.attach(draft.loosen([*draft.outs[kept], *onward]), following)
        if again:
            draft.attach(draft.loosen(again), way_in(draft, kept))
