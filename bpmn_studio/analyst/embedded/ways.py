"""Whether a condition opens a new choice, or is another way of one that is known."""

import re
from dataclasses import replace

from bpmn_studio.analyst.embedded import closing, cues, steps
from bpmn_studio.analyst.embedded.choices import (
    condition_of,
    draw_choice_round,
    is_part_of_condition,
    makes_optional,
    narrows_the_condition,
    open_choice,
)
from bpmn_studio.analyst.embedded.decisions import (
    are_opposites,
)
from bpmn_studio.analyst.embedded.entering import (
    FEW,
    condition_on,
    enter_way,
    label_on,
    reopen,
    told_since,
    way_told_as,
)
from bpmn_studio.analyst.embedded.labels import condition_label
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import TELLING_CODES, Clause, Span
from bpmn_studio.analyst.embedded.wording import (
    ARTICLES,
    is_negated,
    is_pronoun,
    key_words,
    overlap,
    verb_key,
    word_set,
    words_of,
)
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import Rename, Retype
from bpmn_studio.process.fragments import Branch

_FAR_BEHIND = 4
_COMPARING = word_set("under above below between exceed euros dollar pound peso entre hasta menos encima debajo")
_IF_ANY = ((), ("haber",), ("hubiere",))
_SAME_SENSE = 0.25


def begin(story: Story, clause: Clause) -> None:
    condition = condition_of(story, clause)
    if not condition and not clause.one("action") and (not story.ahead or story.ahead[0].code in ("if", "or", "both")):
        return
    if not condition and is_part_of_condition(story, clause) and story.ahead[0].code == "if":
        story.ahead.insert(0, replace(clause, code="after"))
        return
    is_deadline = bool(story.behind) and story.behind[-1].code in ("late", "fail")
    if is_deadline and clause.odds.get("late", 0) + clause.odds.get("fail", 0) > 0.1:
        return
    if narrows_the_condition(story, clause, condition) or makes_optional(story, clause, condition):
        return
    if _returns_to_an_alternative(story, condition):
        steps.tell(story, clause)
    elif _is_another_range(story, condition):
        reopen(story, is_certain=True)
        enter_way(story, str(story.memory.last_choice), condition, is_empty=False)
        steps.tell(story, clause)
    elif _is_really_another_way(story, clause, condition):
        add_way(story, clause)
    elif split := _left_half_told(story, condition):
        story.digress(story.memory.tip)
        enter_way(story, split, condition, is_empty=False)
        steps.tell(story, clause)
    elif _opens_nothing(story, clause):
        story.is_overruled = True
        steps.tell(story, clause)
    else:
        open_choice(story, clause, condition)
        if not is_part_of_condition(story, clause):
            steps.tell(story, clause)
        # "She wraps it if it is a gift." leaves no room for a further step in its branch.
        story.is_way_over = (
            not story.ahead and [span.kind for span in clause.spans][-1:] == ["value"] and bool(clause.one("action"))
        )


def _returns_to_an_alternative(story: Story, condition: str) -> bool:
    """After "she either approves or denies it", "if it is denied" goes on in the branch that denies."""
    split, branches = story.memory.last_choice or "", story.branches
    if not branches.has(split) or story.memory.conditions.get(split) != "" or story.pending.openings:
        return False
    said = set() if is_negated(condition) or told_since(story, split) else {*key_words(condition, story.language)}
    for way in branches.ways(split):
        told = branches.steps_in(way)
        is_fresh = 0 < len(told) <= FEW and branches.exit_of(way)
        if is_fresh and verb_key(story.node(told[0]).label, story.language) in said:
            story.memory.tip, story.memory.is_past_a_join = branches.tail(way.id), False
            return True
    return False


def _left_half_told(story: Story, condition: str) -> str | None:
    """An earlier choice, told only as far as "if it is approved", of which this is "if it is not approved"."""
    if story.pending.openings or story.is_anchored:
        return None
    said = key_words(condition, story.language)
    for split, first in reversed(story.memory.conditions.items()):
        is_opposite = (
            is_negated(first) != is_negated(condition) and overlap(key_words(first, story.language), said) == 1
        )
        if is_opposite and split in story.branches.rank and closing.free_way(story, split):
            return split
    return None


def _opens_nothing(story: Story, clause: Clause) -> bool:
    """A doubtful condition needs the support of another way, an early end or a loop."""
    later = [other.code for other in story.later if other.code in ("if", "or", "end", "goto")]
    ends_here = any(other.code in ("end", "goto") for other in story.ahead) and not story.request.is_document
    if later[:1] == ["or"] or (ends_here and not any(other.code == "if" for other in story.ahead)):
        return False
    if story.is_anchored and key_words(clause.words("value"), story.language) in _IF_ANY and clause.one("value"):
        return True
    has_no_words = bool(clause.odds) and not clause.spans and not cues.says(cues.CONDITION, clause)
    return cues.may_only_tell_the_time(clause) or (has_no_words and clause.confidence < 0.9)


def _is_really_another_way(story: Story, clause: Clause, condition: str) -> bool:
    if (
        story.pending.openings
        or story.is_anchored
        or story.memory.depends_on
        or not (splits := closing.open_splits(story))
    ):
        return False
    odds = clause.odds.get("or", 0)
    is_inside = any(way.split == splits[0] for way in story.branches.around(story.memory.tip))
    if is_inside and closing.is_inclusive(story, splits[0]):
        return True
    for split in splits[:2]:
        if closing.free_way(story, split) or closing.is_handled(story, split):
            first = story.memory.conditions.get(split, "")
            is_opposite = _likeness(story, condition, first) >= 0.5 and is_negated(condition) != is_negated(first)
            is_waiting = split == splits[0] and story.memory.vacant == story.memory.tip and not story.has_closed
            is_told_in_turn = split == splits[0] and not story.has_closed and not cues.says(cues.CONDITION, clause)
            if is_opposite or odds > (0.08 if is_waiting or is_told_in_turn else 0.3):
                return True
    return False


def _is_another_range(story: Story, condition: str) -> bool:
    """ "Under 20%" and "over 75%" of the same thing are ways of one choice."""
    split = story.memory.last_choice or ""
    first = story.memory.conditions.get(split, "")
    if story.pending.openings or story.is_anchored or not (re.search(r"\d", first) and re.search(r"\d", condition)):
        return False
    shared = {word for word in key_words(first, story.language) if len(word) > 4 and word not in _COMPARING} & {
        *key_words(condition, story.language)
    }
    return bool(shared) and story.branches.has(split) and len(told_since(story, split)) <= FEW


def add_way(story: Story, clause: Clause) -> None:
    clause = _shares_the_verb(story, clause)
    condition = condition_of(story, clause)
    openings = story.pending.openings
    is_continued = bool(story.behind) and story.behind[-1].code == "or" and not story.behind[-1].one("action")
    if is_continued and not clause.one("value"):
        steps.tell(story, clause)
        return
    if _returns_to_an_alternative(story, clause.words("value")):
        steps.tell(story, clause)
        return
    if not openings:
        reopen(story)
    if openings:
        opening = openings[-1]
        is_plain = not condition or (
            len(opening.branches) == 1 and are_opposites(condition, opening.condition, story.language)
        )
        label = opening.otherwise if is_plain else condition_label(condition)
        if not is_plain:
            opening.branches[0] = opening.branches[0].model_copy(
                update={"condition": condition_label(opening.condition)}
            )
        opening.branches.append(Branch(condition=label, quote=story.quote))
    elif split := _split_meant(story, clause, condition):
        is_empty = not clause.one("action") and not any(other.code in TELLING_CODES for other in story.ahead)
        enter_way(story, split, condition, is_empty)
        story.is_way_over = (is_empty and _says_it_is_skipped(clause)) or (
            bool(story.sentence_steps) and not clause.one("value") and not story.memory.conditions.get(split)
        )
    elif (first := _unmarked_first_way(story, clause, condition)) is not None:
        _make_alternative(story, first, condition or steps.label_of(story, clause))
    elif (clause.one("action") or story.ahead) and _is_a_first_way(story, clause, condition):
        open_choice(story, clause, condition)
    else:
        story.is_overruled = True
    story.pending.has_looped = False
    if not _only_carries_on(story, clause) and not is_part_of_condition(story, clause):
        steps.tell(story, clause)


def _says_it_is_skipped(clause: Clause) -> bool:
    """ "Small ones do not need that" is all there is to its way. "For small ones:" is only its heading."""
    rest = clause.text[value.end - clause.start :] if (value := clause.one("value")) else clause.text.partition(" ")[2]
    return not clause.text.endswith(":") and bool(set(words_of(rest)) - {"no", "not", "then"})


def _is_a_first_way(story: Story, clause: Clause, condition: str) -> bool:
    """Of an "or" that belongs to no choice so far."""
    later = [other.code for other in story.later if other.code in ("if", "or")]
    if later[:1] == ["or"]:
        return bool(story.branches.steps) or bool(condition)
    is_likely = clause.confidence + clause.odds.get("if", 0) > 0.5 and not _opens_nothing(story, clause)
    return bool(condition) and is_likely and bool(story.branches.steps)


def _shares_the_verb(story: Story, clause: Clause) -> Clause:
    """ "Picks a basic account or a premium account" has one verb for both ways."""
    last, words = story.last_told, clause.text.strip(" .,;").split()
    is_noun_phrase = 2 < len(words) < 7 and words[0].lower() in ("or", "o") and words[1].lower() in ARTICLES
    if (
        any(span.kind != "object" for span in clause.spans)
        or not is_noun_phrase
        or not story.sentence_steps
        or not last
        or not (verb := last.one("action"))
    ):
        return clause
    thing = Span("object", clause.start, clause.end, " ".join(words[1:]))
    return replace(clause, spans=(replace(verb, start=clause.start, end=clause.start), thing))


def _only_carries_on(story: Story, clause: Clause) -> bool:
    is_bare_verb = [span.kind for span in clause.spans if span.kind != "value"] == ["action"]
    onward = say("embedded.carrying_on", story.language)
    return is_bare_verb and story.finder.likeness(clause.text, onward) >= _SAME_SENSE


def _unmarked_first_way(story: Story, clause: Clause, condition: str) -> Clause | None:
    """The clause just before an "or" that finds no open choice, if it may have been the first way of one."""
    last = story.last_told
    if last is None or story.memory.tip not in story.new_steps or not (condition or clause.one("action")):
        return None
    is_bare = not condition and bool(story.sentence_steps)
    is_likely = last.odds.get("if", 0) + last.odds.get("or", 0) > 0.03 and clause.odds.get("if", 0) < 0.25
    return last if is_bare or is_likely else None


def _make_alternative(story: Story, first: Clause, condition: str) -> None:
    """Draws the choice round the step that was told last, and enters its other way."""
    step = str(story.memory.tip)
    is_subject = bool(first.spans) and first.spans[0].kind == "object" and not is_pronoun(first.spans[0].text)
    told = condition_label(first.words("object")) if is_subject else story.node(step).label
    if split := draw_choice_round(story, step, say("embedded.which", story.language), told, condition_label(condition)):
        story.memory.last_choice, story.memory.conditions[split] = split, told if is_subject else ""
        story.memory.tip = story.branches.ways(split)[-1].id


def _split_meant(story: Story, clause: Clause, condition: str) -> str | None:
    branches, best, best_score = story.branches, None, -0.75
    is_in_a_strand = any(way.kind == "parallel" for way in branches.around(story.memory.tip)[-1:])
    if is_in_a_strand and clause.odds.get("if", 0) > 0.2:
        return None
    splits = closing.open_splits(story)
    for depth, split in enumerate(splits):
        told = [story.memory.conditions.get(split, ""), *(condition_on(story, way) for way in branches.ways(split))]
        score = 1.2 * max(_likeness(story, condition, other) for other in told) - 0.3 * depth
        inside = [step for way in branches.ways(split) for step in branches.steps_in(way)]
        is_fresh = bool(set(inside) & set(story.sentence_steps))
        if closing.free_way(story, split) or (closing.is_handled(story, split) and split == story.memory.last_choice):
            score += 1
        elif closing.is_handled(story, split):
            score -= 1
        elif way_told_as(story, split, condition) or _has_room(story, split, clause):
            score += 0.9 * (is_fresh and depth == 0) - 0.5 * (not condition)
        else:
            continue
        if depth == 0 and len(splits) > 1:
            score -= 1.4 * (clause.closing_odds if clause.odds else min(clause.closes, 1))
        if score > best_score:
            best, best_score = split, score
    return best


def _has_room(story: Story, split: str, clause: Clause) -> bool:
    """Whether a choice that has two ways may have a third. Yes and no leave no room, nor does a way long under way."""
    branches = story.branches
    way = next((way for way in branches.around(story.memory.tip) if way.split == split), None)
    told = branches.steps_in(way) if way else []
    if len(told) > _FAR_BEHIND or story.has_closed:
        return False
    if not clause.odds or story.sentence_steps:
        return True
    labels = {label_on(story, other) for other in branches.ways(split)}
    is_complete = labels == {say(key, story.language) for key in ("base.yes", "base.no")}
    is_told_in_one_go = bool(
        {*story.new_steps} & {s for other in branches.ways(split) for s in branches.steps_in(other)}
    )
    is_sure = clause.confidence > (0.5 if is_told_in_one_go else 0.85) and not cues.may_only_tell_the_time(clause)
    return is_sure and (not is_complete or (is_told_in_one_go and clause.confidence > 0.85))


def _likeness(story: Story, one: str, other: str) -> float:
    ours, theirs = key_words(one, story.language), key_words(other, story.language)
    return max(overlap(ours, theirs), overlap(theirs, ours))


def allow_several(story: Story, clause: Clause) -> None:
    way = closing.closable(story)
    if way and way.kind == "parallel" and story.sentence_steps and clause.confidence > 0.8:
        firsts = {
            other.id: step for other in story.branches.ways(way.split) for step in story.branches.steps_in(other)[:1]
        }
        names = [Rename(target=flow, label=story.node(step).label) for flow, step in firsts.items()]
        story.apply(Retype(target=way.split, kind="inclusive", with_partner=True), *names)
        return
    story.memory.is_inclusive_next = True
    if clause.one("action") and story.memory.last_choice not in closing.open_splits(story)[:1]:
        begin(story, clause)
