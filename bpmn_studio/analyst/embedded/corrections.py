"""Corrections of one step: remove, rename, replace and reassign."""

from collections.abc import Callable
from dataclasses import replace

from bpmn_studio.analyst.embedded import cues, doubts, steps
from bpmn_studio.analyst.embedded.labels import step_label, tidy
from bpmn_studio.analyst.embedded.memory import remember
from bpmn_studio.analyst.embedded.mentions import LIKELY, POSSIBLE, Candidate, Match
from bpmn_studio.analyst.embedded.roles import is_pronoun_doer
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause, Span
from bpmn_studio.analyst.embedded.wording import is_pronoun, key_words, overlap
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e

_NOT_THIS_ONE = ("not", "than", "of", "no")
_CLEAR_LEAD = 0.07
_LONGEST_BARE_ORDER = 6
_ONE_RARE_WORD = 0.7


def candidates(story: Story, clause: Clause) -> tuple[list[str], bool]:
    """The steps that a clause may mean, likeliest first, and whether the first is the only likely one."""
    is_named = story.names_a_step(clause)
    if not is_named and (pointed := story.pointed(clause)) is not None:
        return pointed, bool(pointed)
    anywhere = story.named_anywhere(clause) if clause.odds else []
    if not is_named:
        is_in_mind = story.has_named or clause.one("pointer") or story.sentence_steps
        if anywhere and anywhere[0].score >= (_ONE_RARE_WORD if not is_in_mind else 2):
            return [match.id for match in anywhere], _stands_out(anywhere)
        named = story.memory.named if story.branches.has(story.memory.named) else story.last_step
        fresh = [step for step in story.request.focus if step in story.branches.steps]
        is_ambiguous = len(fresh) > 1 and not story.edits and not story.has_named and clause.code in ("del", "rename")
        return (fresh[::-1], False) if is_ambiguous else ([named] if named else [], bool(named))
    matches = story.matches(clause, by_role=clause.code not in ("who", "auto"))
    if not matches:
        return [], False
    bonus = {match.id: 0.3 * min(match.score, 1.5) for match in anywhere}
    thing = next((span.text for span in clause.all("object") if not is_pronoun(span.text)), "")
    if anywhere and (holders := {match.id for match in story.named_anywhere(replace(clause, text=thing))}):
        bonus = {m.id: bonus.get(m.id, 0) + 0.15 if m.id in holders else -0.1 for m in matches}
    if clause.code == "who" and clause.odds:
        bonus |= {step: bonus.get(step, 0) + 0.1 for step in _of_the_old_doer(story, clause)}
    matches = sorted((Match(m.id, m.score + bonus.get(m.id, 0)) for m in matches), key=lambda match: -match.score)
    best, *others = matches
    rivals = [match.id for match in others if match.score > best.score - _CLEAR_LEAD]
    chosen = [step for step in (best.id, *rivals) if step in (*story.request.selection, *story.sentence_steps)]
    if len(chosen) == 1 and best.score >= LIKELY:
        return chosen, True
    lead = best.score - (others[0].score if others else 0)
    if not rivals and (best.score >= LIKELY or (best.score >= POSSIBLE and lead > 0.12)):
        return [best.id], True
    return [match.id for match in matches if match.score > best.score - 0.25], False


def _of_the_old_doer(story: Story, clause: Clause) -> list[str]:
    old = set(story.cast.named_in(clause.text, story.lanes)) - {_new_doer(story, clause)}
    return [step for step in story.branches.steps if story.role_of(step) in old]


def _new_doer(story: Story, clause: Clause) -> str | None:
    """A marked name that is really a step's, as in "aftercare is the artist's job", gives way to a lane's."""
    named = _new_doers(clause)
    role = story.cast.role(named[-1].text, story.lanes) if named else None
    lanes = story.cast.named_in(clause.text, story.lanes)
    if role and role not in story.lanes and len(lanes) == 1 and not story.names_a_step(clause):
        labels = (key_words(story.node(step).label, story.language) for step in story.branches.steps)
        return lanes[0] if any(set(key_words(role, story.language)) <= set(label) for label in labels) else role
    return role


def _new_doers(clause: Clause) -> list[Span]:
    named = [span for span in clause.all("doer") if not is_pronoun_doer(span.text)] or clause.all("doer")
    return [span for span in named if steps.word_before(clause, span) not in _NOT_THIS_ONE] or named


def change(story: Story, clause: Clause, edits_for: Callable[[str], list[e.Edit]]) -> None:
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


def note_subject_of_correction(story: Story, aside: Clause) -> None:
    """ "One thing about the dyeing. Ann does it now": the aside names what the correction calls "it"."""
    if story.has_named or story.edits or not any(clause.code in ("who", "del", "auto") for clause in story.later):
        return
    named = story.named_anywhere(aside)
    if named and named[0].score >= _ONE_RARE_WORD and _stands_out(named):
        story.memory.named = named[0].id


def _stands_out(matches: list[Match]) -> bool:
    return len(matches) == 1 or matches[0].score > 1.5 * matches[1].score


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
    is_named = clause.one("pointer") or story.has_named or story.names_a_step(clause) or story.named_anywhere(clause)
    if (
        clause.odds
        and not is_named
        and (len(clause.text.split()) > _LONGEST_BARE_ORDER or not _is_a_plain_order(clause))
    ):
        return
    found, is_sure = candidates(story, clause)
    story.removed += [Candidate(step, story.node(step).label, "") for step in found[: None if is_sure else 1]]
    change(story, clause, lambda step: [e.Remove(target=step)])


def _is_a_plain_order(clause: Clause) -> bool:
    return clause.confidence > (0.5 if cues.says(cues.ORDER_TO_REMOVE, clause) else 0.9)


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
    named, role = _new_doers(clause), _new_doer(story, clause)
    if clause.code == "who" and not story.names_a_step(clause) and not clause.one("pointer") and not story.has_named:
        is_false_start = not story.sentence_steps and any(other.code == "step" for other in story.ahead)
        if is_false_start or (clause.confidence < 0.6 and not story.named_anywhere(clause)):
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
    change(story, clause, lambda step: [e.Reassign(target=step, role=role), *_with_its_object(story, clause, step)])
    story.guessed_doers = [step for step in story.guessed_doers if step != story.memory.named]
    if story.memory.named == story.last_step:
        remember(story.memory.doers, role)


def _with_its_object(story: Story, clause: Clause, step: str) -> list[e.Edit]:
    """A step that was broken off after its verb is finished when it is said again."""
    is_bare = step in story.new_steps and " " not in story.node(step).label and clause.one("action")
    return [e.Rename(target=step, label=steps.label_of(story, clause))] if is_bare else []


def replace_step(story: Story, clause: Clause) -> None:
    if not clause.one("action"):
        if clause.one("doer"):
            reassign(story, clause)
        return
    if story.memory.next_doer and story.behind and not story.sentence_steps and not story.has_named:
        # "Then Ann, sorry, Bob signs it" replaces no step.
        story.ahead.insert(0, replace(clause, code="step", odds={}))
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

    change(story, old or replace(clause, spans=()), edits_for)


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
    change(story, clause, lambda step: [e.Rename(target=step, label=label)])


def automate(story: Story, clause: Clause) -> None:
    role = steps.stated_doer(story, clause) or say("embedded.system", story.language)
    change(story, clause, lambda step: [e.Reassign(target=step, role=role), e.Retype(target=step, kind="service")])
