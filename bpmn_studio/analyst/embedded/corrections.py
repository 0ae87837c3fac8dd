"""Explicit corrections: remove, rename, reassign, reorder, regroup, and the names of roles."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from bpmn_studio.analyst.embedded import doubts, steps
from bpmn_studio.analyst.embedded.labels import step_label, tidy
from bpmn_studio.analyst.embedded.memory import remember
from bpmn_studio.analyst.embedded.mentions import LIKELY, POSSIBLE, Candidate
from bpmn_studio.analyst.embedded.roles import is_pronoun_doer, role_name, speaker_key
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import is_pronoun, key_words, number_in, overlap
from bpmn_studio.base.text import fold
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e

_NOT_THIS_ONE = ("not", "than", "of", "no")
_CLEAR_LEAD = 0.07


def candidates(story: Story, clause: Clause) -> tuple[list[str], bool]:
    """The steps that a clause may mean, likeliest first, and whether the first is the only likely one."""
    if not story.names_a_step(clause):
        if (pointed := story.pointed(clause)) is not None:
            return pointed, bool(pointed)
        named = story.memory.named if story.branches.has(story.memory.named) else story.last_step
        fresh = [step for step in story.request.focus if step in story.branches.steps]
        is_ambiguous = len(fresh) > 1 and not story.edits and not story.has_named and clause.code in ("del", "rename")
        return (fresh[::-1], False) if is_ambiguous else ([named] if named else [], bool(named))
    matches = story.matches(clause, by_role=clause.code not in ("who", "auto"))
    if not matches:
        return [], False
    best, *others = matches
    rivals = [match.id for match in others if match.score > best.score - _CLEAR_LEAD]
    if (
        len(
            chosen := [step for step in (best.id, *rivals) if step in (*story.request.selection, *story.sentence_steps)]
        )
        == 1
    ):
        return chosen, True
    lead = best.score - (others[0].score if others else 0)
    if not rivals and (best.score >= LIKELY or (best.score >= POSSIBLE and lead > 0.12)):
        return [best.id], True
    return [match.id for match in matches if match.score > best.score - 0.25], False


def _change(story: Story, clause: Clause, edits_for: Callable[[str], list[e.Edit]]) -> None:
    found, is_sure = candidates(story, clause)
    story.is_correction = True
    if is_sure and story.apply(*(edit for step in found for edit in edits_for(step))) is not None:
        story.memory.named, story.has_named = found[-1], True
    elif is_sure or not doubts.ask_which(story, found, edits_for):
        story.leave_unused(clause)


def note_mention(story: Story, clause: Clause) -> None:
    """A step that is only named is what the next "it" stands for."""
    if story.names_a_step(clause) and (found := candidates(story, clause))[1]:
        story.memory.named, story.has_named = found[0][0], True


def remove(story: Story, clause: Clause) -> None:
    if not story.names_a_step(clause) and (branch := _branch_named(story, clause.words("value"))):
        story.is_correction = story.apply(e.Remove(target=branch)) is not None
        return
    if story.removed and _repeats_a_removal(story, clause):
        return
    if not story.names_a_step(clause) and any(c.code == "del" and story.names_a_step(c) for c in story.ahead):
        return
    if (replacement := next((c for c in story.ahead[:2] if c.code == "instead"), None)) and replacement.one("action"):
        note_mention(story, clause)
        return
    found, is_sure = candidates(story, clause)
    story.removed += [Candidate(step, story.node(step).label, "") for step in found[: None if is_sure else 1]]
    _change(story, clause, lambda step: [e.Remove(target=step)])


def _repeats_a_removal(story: Story, clause: Clause) -> bool:
    """People say twice that a step has gone. The second time must not take its likeliest neighbour too."""
    if not story.names_a_step(clause):
        return not story.pointed(clause) or is_pronoun(clause.words("pointer"))
    gone, left = story.finder.ranked(clause, None, story.removed), story.matches(clause, by_role=False)
    return not candidates(story, clause)[1] or gone[0].score >= left[0].score


def _branch_named(story: Story, condition: str) -> str | None:
    words = key_words(condition, story.language)
    fits = {}
    for edge in story.branches.flow.edges.values():
        if words and story.branches.flow.is_split(edge.source_id):
            is_first = story.branches.flow.outs[edge.source_id][0] is edge
            told = story.memory.conditions.get(edge.source_id if is_first else edge.id, "")
            fits[edge.id] = overlap(words, key_words(f"{edge.condition or ''} {told}", story.language))
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= 0.5 else None


def reassign(story: Story, clause: Clause) -> None:
    named = [span for span in clause.all("doer") if not is_pronoun_doer(span.text)] or clause.all("doer")
    named = [span for span in named if steps.word_before(clause, span) not in _NOT_THIS_ONE] or named
    role = story.cast.role(named[-1].text, story.lanes) if named else None
    if clause.code == "who" and not story.names_a_step(clause) and not clause.one("pointer") and not story.has_named:
        is_false_start = not story.sentence_steps and any(other.code == "step" for other in story.ahead)
        if is_false_start or clause.confidence < 0.6:
            story.memory.next_doer = role if is_false_start else None
            return
    is_new = clause.one("action") and all(match.score < LIKELY for match in story.matches(clause, by_role=False))
    if is_new and clause.odds.get("step", 0) > 0.1:
        spans = tuple(span for span in clause.spans if span.kind != "doer" or span in named[-1:])
        is_placed = bool(story.ahead) and story.ahead[0].code in ("after", "before")
        story.ahead.insert(is_placed, replace(clause, code="step", spans=spans, odds={"step": clause.odds["step"]}))
        return
    if role is None:
        note_mention(story, clause)
        return
    if named[-1].trait == "system" and role not in story.memory.systems:
        story.memory.systems.append(role)
    _change(story, clause, lambda step: [e.Reassign(target=step, role=role)])
    story.guessed_doers = [step for step in story.guessed_doers if step != story.memory.named]
    if story.memory.named == story.last_step:
        remember(story.memory.doers, role)


def replace_step(story: Story, clause: Clause) -> None:
    if not clause.one("action"):
        if clause.one("doer"):
            reassign(story, clause)
        return
    role = None if is_pronoun_doer(clause.words("doer")) else steps.stated_doer(story, clause)
    old = next((c for c in story.ahead if c.code == "del"), None)
    if old:
        story.ahead.remove(old)

    def edits_for(step: str) -> list[e.Edit]:
        own = story.node(step).label.partition(" ")[2]
        named = [span.text for span in clause.all("object") if not is_pronoun(span.text)]
        label = step_label(clause, named[0] if named else own, story.language)
        return [e.Rename(target=step, label=label), *([e.Reassign(target=step, role=role)] if role else [])]

    _change(story, old or replace(clause, spans=()), edits_for)


def rename(story: Story, clause: Clause) -> None:
    values = clause.all("value")
    if not values:
        note_mention(story, clause)
        return
    label = tidy(values[-1].text, 12)
    if len(values) > 1:
        old, _, rest = " ".join(span.text for span in clause.spans if span is not values[-1]).partition(" ")
        named = replace(values[0], kind="action", text=old), replace(values[0], kind="object", text=rest)
        clause = replace(clause, spans=named)
    _change(story, clause, lambda step: [e.Rename(target=step, label=label)])


def automate(story: Story, clause: Clause) -> None:
    role = steps.stated_doer(story, clause) or say("embedded.system", story.language)
    _change(story, clause, lambda step: [e.Reassign(target=step, role=role), e.Retype(target=step, kind="service")])


def _gather(story: Story, clause: Clause) -> tuple[list[Clause], list[str]]:
    """A correction that names several steps has a clause for each. Returns those clauses, and the steps."""
    clauses = [clause, *(other for other in story.ahead if other.code == clause.code)]
    story.ahead[:] = [other for other in story.ahead if other.code != clause.code]
    found: list[str] = []
    for part in clauses:
        if story.names_a_step(part) or part.one("pointer"):
            likely, is_sure = candidates(story, part)
            found += likely if is_sure else [step for step in likely if step not in found][:1]
    story.is_correction = True
    return clauses, list(dict.fromkeys(found))


def _says_more(story: Story, clause: Clause) -> bool:
    """ "Those two are the wrong way round" needs no edit of its own if the right order follows."""
    later = story.message[next((i for i, other in enumerate(story.message) if other is clause), 0) + 1 :]
    return any(
        other.code in ("move", "swap", "together", "group", "before", "after") and story.names_a_step(other)
        for other in later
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
            _change(
                story,
                clause,
                lambda step: [e.Move(target=step, before=before, after=None if before else story.memory.tip)],
            )
        elif not _says_more(story, clause) and not story.edits:
            story.leave_unused(clause)
        return
    if story.names_a_step(clause) and all(match.score < POSSIBLE + 0.1 for match in story.matches(clause)):
        story.ahead.insert(story.ahead.index(anchor) + 1, replace(clause, code="step"))
        return
    story.ahead[:] = [other for other in story.ahead if other.code not in places]
    other = next(iter(candidates(story, anchor)[0]), None)
    if anchor.code in ("first", "last"):
        other = next(iter(story.branches.rank), None) if anchor.code == "first" else None
    side = "before" if anchor.code == "before" else "after"
    _change(story, clause, lambda step: [e.Move(target=step).model_copy(update={side: other})])


def _put_in_order(story: Story, wanted: list[str], clause: Clause) -> None:
    if len(wanted) < 2:
        story.leave_unused(clause)
    for earlier, later in pairwise(wanted):
        if story.branches.rank[earlier] > story.branches.rank[later]:
            is_first = earlier == wanted[0]
            story.apply(e.Move(target=earlier, before=later) if is_first else e.Move(target=later, after=earlier))
    story.is_correction = True


def swap(story: Story, clause: Clause) -> None:
    if _says_more(story, clause) and not story.names_a_step(clause):
        return
    has_moved = any(isinstance(edit, e.Move) for edit in story.edits)
    _, found = _gather(story, clause)
    if has_moved and len(found) < 2:
        return
    found = found or list(story.request.selection) or story.branches.steps[-2:]
    if len(found) != 2 or not all(map(story.branches.has, found)):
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
    is_vague = not any(map(story.names_a_step, clauses)) and not number_in(clause.text) and not story.request.selection
    if is_vague and (story.new_steps or found):
        found = _listed_last(story) or found
    if not found and ((story.edits and not story.new_steps) or _says_more(story, clauses[-1])):
        return
    found = found or list(story.request.selection) or story.branches.steps[-2:]
    if len(found) == 1 and story.memory.named and story.memory.named != found[0]:
        found.append(story.memory.named)
    splits = [way.split for step in found for way in story.branches.around(step)[-1:]]
    if len(splits) == len(found) == len({story.branches.around(step) for step in found}) and len(set(splits)) == 1:
        return  # They are on different branches already.
    if story.apply(e.MakeParallel(branches=[[step] for step in found])) is None:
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


def _merge_roles(story: Story, old: str, new: str) -> None:
    memory = story.memory
    if old in story.lanes and old != new:
        edit = e.MergeLanes(target=old, into=new) if new in story.lanes else e.Rename(target=old, label=new)
        story.is_correction |= story.apply(edit) is not None
    memory.aliases = {alias: new if role == old else role for alias, role in memory.aliases.items()}
    memory.aliases |= {fold(old): new, fold(new): new}
    memory.doers = [new if doer == old else doer for doer in memory.doers]


def same_role(story: Story, clause: Clause) -> None:
    said = [span.text for span in clause.spans if span.kind in ("doer", "value")]
    if any(map(speaker_key, said)):
        introduce(story, clause)
        return
    roles = [story.cast.known(name, story.lanes) or name for name in map(role_name, said)]
    if len(roles) == 1 and story.memory.doers:
        roles.insert(0, story.memory.doers[-1])
    if clause.code == "role" and len(roles) > 1:
        _merge_roles(story, roles[0], role_name(said[-1]))
    elif roles:
        kept = next((role for role in reversed(roles) if role in story.lanes), roles[-1])
        for role in roles:
            _merge_roles(story, role, kept)


def introduce(story: Story, clause: Clause) -> None:
    """ "I am the shift manager", "we are Purchasing"."""
    named = next((span.text for span in clause.all("doer") if not is_pronoun_doer(span.text)), None)
    if named and (role := story.cast.role(named, story.lanes)):
        words = set(fold(clause.text[: clause.text.index(named)] or clause.text).replace("'", " ").split())
        is_plural = bool(words & {"we", "us", "our"}) or any(
            word.rstrip(",").endswith(("mos", "otros", "otras")) for word in words
        )
        key = "we" if is_plural else "i"
        if key not in story.memory.aliases:
            _merge_roles(story, story.cast.speaker(key), role)
        story.memory.aliases[key] = role
        if clause.one("action"):
            steps.tell(story, clause)


def make_outsider(story: Story, clause: Clause) -> None:
    if (role := story.doer_of(clause)) and role in story.lanes:
        story.is_correction |= story.apply(e.LaneToPool(target=role)) is not None
