"""Corrections of the order: move, swap, make parallel and group."""

from dataclasses import replace
from itertools import pairwise

from bpmn_studio.analyst.embedded import steps
from bpmn_studio.analyst.embedded.corrections import candidates, change
from bpmn_studio.analyst.embedded.labels import tidy
from bpmn_studio.analyst.embedded.mentions import POSSIBLE
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import number_in
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e


def _gather(story: Story, clause: Clause) -> tuple[list[Clause], list[str]]:
    """A correction that names several steps has a clause for each. Returns those clauses, and the steps."""
    clauses = [clause, *(other for other in story.ahead if other.code == clause.code)]
    story.ahead[:] = [other for other in story.ahead if other.code != clause.code]
    found: list[str] = []
    for part in clauses:
        if story.names_a_step(part) or part.one("pointer"):
            likely, is_sure = candidates(story, part)
            story.pending.is_doubted |= not is_sure
            found += likely if is_sure else [step for step in likely if step not in found][:1]
    if len(set(found)) < 2 and clause.odds and not story.new_steps:
        text = " ".join(part.text for part in clauses)
        named = [match.id for match in story.named_anywhere(replace(clause, text=text)) if match.score > 0.6]
        roles = story.cast.named_in(text, story.lanes)
        theirs = [step for step in story.branches.steps if story.role_of(step) in roles]
        found = named if len(named) > 1 else theirs if len(theirs) == len(roles) > 1 else found
    story.is_correction = True
    return clauses, list(dict.fromkeys(found))


def _says_more(story: Story) -> bool:
    """ "Those two are the wrong way round" needs no edit of its own if the right order follows."""
    return any(
        other.code in ("move", "swap", "together", "group", "before", "after") and story.names_a_step(other)
        for other in story.later
    )


def move(story: Story, clause: Clause) -> None:
    places = ("after", "before", "first", "last")
    if not clause.spans and any(other.code == "step" and other.one("action") for other in story.ahead):
        return
    anchor = next((other for other in story.ahead if other.code in places), None)
    if anchor is None and any(other.code == "move" for other in story.ahead):
        _put_in_order(story, _gather(story, clause)[1], clause)
        return
    if anchor is None:
        known = [step for other in story.ahead if other.code == "step" and (step := steps.same_step(story, other))]
        told = [step for step in story.sentence_steps if step not in story.new_steps]
        found, is_sure = candidates(story, clause)
        if (told or known) and is_sure:
            _put_in_order(story, [*told, found[0], *known], clause)
        elif story.is_anchored and is_sure:
            before, story.pending.before = story.pending.before, None
            change(
                story,
                clause,
                lambda step: [e.Move(target=step, before=before, after=None if before else story.memory.tip)],
            )
        elif not _says_more(story) and not story.edits:
            story.leave_unused(clause)
        return
    if story.names_a_step(clause) and all(match.score < POSSIBLE + 0.1 for match in story.matches(clause)):
        story.ahead.insert(story.ahead.index(anchor) + 1, replace(clause, code="step"))
        return
    story.ahead[:] = [other for other in story.ahead if other.code not in places]
    other = next(iter(candidates(story, anchor)[0]), None)
    if anchor.code in ("first", "last"):
        other = next(iter(story.branches.rank), None) if anchor.code == "first" else None
    if other is None and anchor.code != "last":
        story.leave_unused(anchor)
        return
    side = "before" if anchor.code == "before" else "after"
    change(story, clause, lambda step: [e.Move(target=step).model_copy(update={side: other})])


def _put_in_order(story: Story, wanted: list[str], clause: Clause) -> None:
    if len(wanted) < 2:
        story.leave_unused(clause)
    for earlier, later in pairwise(wanted):
        if story.branches.rank[earlier] > story.branches.rank[later]:
            is_first = earlier == wanted[0]
            story.apply(e.Move(target=earlier, before=later) if is_first else e.Move(target=later, after=earlier))
    story.is_correction = True


def swap(story: Story, clause: Clause) -> None:
    if _says_more(story) and not story.names_a_step(clause):
        return
    has_moved = any(isinstance(edit, e.Move) for edit in story.edits)
    _, found = _gather(story, clause)
    if has_moved and len(found) < 2:
        return
    found = found or list(story.request.selection) or story.branches.steps[-2:]
    if len(found) != 2 or not all(step in story.branches.rank and story.branches.flow.ins[step] for step in found):
        story.leave_unused(clause)
        return
    first, second = sorted(found, key=story.branches.rank.__getitem__)
    way_in = story.branches.flow.ins[second][0]
    edits: list[e.Edit] = [e.Move(target=second, before=first)]
    if way_in.source_id != first:
        edits.append(e.Move(target=first, after=story.branches.place_on(way_in)))
    if story.apply(*edits) is None:
        story.leave_unused(clause)


def together(story: Story, clause: Clause) -> None:
    story.ahead[:] = [replace(c, code="together") if c.code in ("while", "par") else c for c in story.ahead]
    clauses, found = _gather(story, clause)
    is_vague = len(found) < 2 or all(part.one("pointer") for part in clauses)
    is_vague &= not any(map(story.names_a_step, clauses)) and not number_in(clause.text) and not story.request.selection
    if is_vague and (story.new_steps or found):
        found = _listed_last(story) or found
    if not found and ((story.edits and not story.new_steps) or _says_more(story)):
        return
    found = found or list(story.request.selection) or story.branches.steps[-2:]
    if len(found) == 1 and story.memory.named and story.memory.named != found[0]:
        found.append(story.memory.named)
    splits = [way.split for step in found for way in story.branches.around(step)[-1:]]
    if len(splits) == len(found) == len({story.branches.around(step) for step in found}) and len(set(splits)) == 1:
        return  # They are on different branches already.
    if story.apply(e.MakeParallel(branches=[[step] for step in found], assumed=story.pending.is_doubted)) is None:
        story.leave_unused(clause)
    else:
        story.memory.tip = story.branches.tail(None)


def _listed_last(story: Story) -> list[str]:
    """ "These can be done in any order" speaks of the list that has just been told."""
    told = story.sentence_steps or [step for step in story.memory.last_sentence if story.branches.has(step)]
    return told if len(told) > 1 else []


def group(story: Story, clause: Clause) -> None:
    clauses, found = _gather(story, clause)
    name = next((part.words("value") for part in clauses if part.one("value")), say("embedded.phase", story.language))
    if story.apply(e.Group(targets=found or list(story.request.selection), label=tidy(name))) is None:
        story.leave_unused(clause)
    else:
        story.memory.tip = story.branches.tail(None)
