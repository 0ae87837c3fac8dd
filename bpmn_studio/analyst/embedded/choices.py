"""Opening a choice: where it goes, and what it asks."""

import re

from bpmn_studio.analyst.embedded import cues, steps, things
from bpmn_studio.analyst.embedded.decisions import (
    decision_for,
    is_exception,
    question_from,
    told_condition,
)
from bpmn_studio.analyst.embedded.labels import condition_label
from bpmn_studio.analyst.embedded.mentions import SURE
from bpmn_studio.analyst.embedded.story import Opening, Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import (
    CONJUNCTIONS,
    is_pronoun,
    key_words,
    kinship,
    overlap,
    verb_key,
    without_determiners,
    words_of,
)
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import Insert, Move, Remove
from bpmn_studio.process.fragments import Branch, Choice, Step

_WHETHER = re.compile(r"\b(?:if|whether|si) (.+?)(?: or | o |[.,;]|$)")


def condition_of(story: Story, clause: Clause) -> str:
    """In "either funds it or shelves it", each action is its own condition."""
    if cues.says(cues.FORMER_OR_LATTER, clause):
        asked = _WHETHER.search(story.last_told.text) if story.last_told and clause.code == "if" else None
        return asked[1] if asked else ""
    if (said := clause.words("value")) and is_pronoun(said):
        return clause.text[clause.text.index(said) :]
    if said or not clause.one("action"):
        return told_condition(clause)
    has_sibling = clause.code == "or" or any(c.code == "or" and not c.one("value") for c in story.ahead[:2])
    is_bare = clause.code == "if" or story.memory.conditions.get(story.memory.last_choice or "") == ""
    return steps.label_of(story, clause) if has_sibling and is_bare else ""


def narrows_the_condition(story: Story, clause: Clause, condition: str) -> bool:
    """Two conditions with no step between them are one: "if it is dry, and if there is room"."""
    openings = story.pending.openings
    if not openings or len(openings[-1].branches) > 1:
        return False
    if not condition:
        steps.tell(story, clause)
        return True
    first = openings.pop().condition
    link = words_of(clause.text)[0]
    is_joined = first and story.behind and link in CONJUNCTIONS
    open_choice(story, clause, f"{first} {link} {condition}" if is_joined else condition)
    steps.tell(story, clause)
    return True


def makes_optional(story: Story, clause: Clause, condition: str) -> bool:
    """ "The polishing is only for brass", of a step that is already there."""
    is_alone = not story.new_steps and not any(other.code in ("step", "goto", "end") for other in story.ahead)
    named = story.matches(clause, by_sense=False) if is_alone and clause.one("action") and not story.is_anchored else []
    step = next((match.id for match in named if match.score >= SURE - 0.1), None)
    if step is None or story.pending.openings or story.is_answering:
        return False
    decision = decision_for(condition, story.language)
    answers = [decision.answer, decision.otherwise][:: -1 if is_exception(clause) else 1]
    if split := draw_choice_round(story, step, decision.question, *answers):
        story.memory.conditions[split], story.is_correction = condition, True
        story.memory.tip = story.branches.tail(None)
    return split is not None


def draw_choice_round(story: Story, step: str, question: str, answer: str, otherwise: str) -> str | None:
    ways = [Branch(condition=answer, blocks=[Step(label=answer)]), Branch(condition=otherwise)]
    new = story.apply(Insert(after=step, blocks=[Choice(label=question, branches=ways)]))
    stand_in = next((key for key in new or () if key in story.branches.steps), None)
    if stand_in is None:
        return None
    split = story.branches.around(stand_in)[-1].split
    story.apply(Move(target=step, after=stand_in), Remove(target=stand_in))
    return split


def is_part_of_condition(story: Story, clause: Clause) -> bool:
    """In "if the check shows a fault", the check is a known step and no new one."""
    is_followed = bool(story.ahead) and story.ahead[0].code not in ("or", "both", "x")
    is_followed &= bool(story.ahead) and not CONJUNCTIONS.intersection(words_of(story.ahead[0].text)[:1])
    if not is_followed or not clause.one("action") or clause.one("doer"):
        return False
    is_tail_of_value = [span.kind for span in clause.spans] == ["value", "action"] and bool(clause.odds)
    return is_tail_of_value or bool(steps.same_step(story, clause))


def open_choice(story: Story, clause: Clause, condition: str) -> None:
    memory, language = story.memory, story.language
    _return_to_checked_step(story, clause.text if condition and not clause.one("doer") else condition)
    things.note_condition(story, condition)
    decision = decision_for(condition, language)
    label, answer, otherwise = decision.question, decision.answer, decision.otherwise
    if is_exception(clause):
        answer, otherwise = otherwise, answer
    elif not condition and clause.one("action"):
        label = question_from(steps.label_of(story, clause), language)
    elif condition and (memory.depends_on or (clause.one("action") and not clause.one("value"))):
        label = (
            question_from(without_determiners(memory.depends_on), language)
            if memory.depends_on
            else say("embedded.which", language)
        )
        answer, otherwise = condition_label(condition), say("embedded.else", language)
    memory.depends_on = ""
    branch = Branch(condition=answer, quote=story.quote)
    told = "no " * is_exception(clause) + (told_condition(clause) if clause.one("action") else condition)
    story.pending.openings.append(
        Opening(label, told, [branch], otherwise, story.pending.is_doubted or not (condition or clause.one("action")))
    )
    story.pending.has_looped = False


def _return_to_checked_step(story: Story, condition: str) -> None:
    """A branch that is told late, "if the check fails", goes after the step that it speaks of."""
    if story.new_steps or story.is_anchored or story.is_answering or story.pending.openings or story.has_joined:
        return
    if story.request.is_document:
        return
    words = key_words(condition, story.language)
    last = story.branches.step_before(story.memory.tip)
    rest_is_unchanged = story.message[-1].code == "or" and not story.message[-1].spans
    is_afterthought = story.opens_with_aside and (rest_is_unchanged or any(c.code == "end" for c in story.ahead))
    is_sent_back = any(clause.code == "goto" for clause in story.ahead)

    def fit(step: str) -> float:
        label = story.node(step).label
        own = verb_key(label, story.language)
        verb = max((kinship(word, own) for word in words if word == own or min(len(word), len(own)) > 5), default=0)
        if is_sent_back or is_afterthought:
            verb += 0.7 * overlap(key_words(story.role_of(step) or "", story.language), words)
        if not is_afterthought:
            return max(verb, overlap(key_words(label, story.language)[1:], words) * (step == last))
        checks = rest_is_unchanged * story.finder.likeness(own, say("embedded.checking", story.language))
        return verb + 0.7 * overlap(key_words(label, story.language)[1:], words) + checks

    earlier = [step for step in story.branches.steps if story.branches.leads_to(step, story.memory.tip)]
    best = max(reversed(earlier), key=fit, default=None)
    if best and last and fit(best) >= 0.5 and fit(best) > fit(last) + 0.15:
        story.digress(best)
        story.is_correction = True
