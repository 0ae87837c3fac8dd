"""Turns tagged sentences into edits, clause by clause."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bpmn_studio.analyst.embedded import (
    casting,
    closing,
    corrections,
    cues,
    doubts,
    joins,
    loops,
    notes,
    order,
    parallel,
    rearranging,
    steps,
    ways,
)
from bpmn_studio.analyst.embedded.anchors import anchors_first
from bpmn_studio.analyst.embedded.doubts import LEAST_OFFERED
from bpmn_studio.analyst.embedded.labels import duration, tidy
from bpmn_studio.analyst.embedded.mentions import LIKELY, SURE
from bpmn_studio.analyst.embedded.roles import is_pronoun_doer
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import BRANCH_CODES, TELLING_CODES, Clause, Sentence
from bpmn_studio.analyst.embedded.wording import CONJUNCTIONS, verb_key, without_determiners, word_set, words_of
from bpmn_studio.base.text import fold
from bpmn_studio.process.edits import Describe

_NAMING = ("after", "before", "while", "goto", "late", "fail", "del", "who", "rename", "move", "auto")
_SEQUENCE_WORDS = word_set("and then next after that is are by the y e luego despues entonces se le a de el la")
_BREAKING_OFF = word_set("abort interrupt abandon stop halt abortar interrumpir abandonar detener parar cortar")
_DRAWN_ALIKE = ("step", "to", "start", "first", "last", "fork")
_DOUBTFUL_STEP = 0.6
_SENTENCES_IN_SIGHT = 4


def assemble(story: Story, sentences: Sequence[Sentence]) -> None:
    story.message = [clause for sentence in sentences for clause in sentence.clauses if clause.code not in ("x", "hi")]
    story.opens_with_aside = any(clause.code == "x" for sentence in sentences[:1] for clause in sentence.clauses[:1])
    for index, sentence in enumerate(sentences):
        story.quote = sentence.text
        story.further = [
            clause for other in sentences[index + 1 : index + 1 + _SENTENCES_IN_SIGHT] for clause in other.clauses
        ]
        story.ahead, story.behind, story.sentence_steps = anchors_first(sentence.clauses), [], []
        story.is_anchored = story.has_closed = False
        while story.ahead:
            clause = story.ahead.pop(0)
            clause = story.with_missed_action(clause) if clause.code in _NAMING else parallel.as_strand(story, clause)
            is_alone = clause.code == "step" and not story.pending.openings
            story.quote = clause.text.strip(" ,;:") if is_alone and clause.one("doer") else sentence.text
            if not _only_explains_a_correction(story, clause):
                _read(story, clause)
            story.is_interrupted = clause.code in ("x", "hi", "no", "ref", "who", "instead", "undo")
            if clause.code in TELLING_CODES:
                story.behind.append(clause)
        _end_sentence(story)
    _end_message(story)


def _only_explains_a_correction(story: Story, clause: Clause) -> bool:
    """After "take out B", "so it goes straight from A to C" says what follows from that, and changes nothing."""
    if not (story.removed or (story.is_correction and story.has_named)) or story.new_steps:
        return False
    if clause.code in ("goto", "until"):
        return not story.pending.openings or bool(story.removed)
    is_new = clause.one("action") and all(match.score < LIKELY for match in story.matches(clause))
    if clause.code in ("step", "par", "to") and story.removed and not story.is_anchored:
        return not is_new
    return clause.code in ("move", "end", "par") and clause.confidence < 0.9 and not is_new


def _read(story: Story, clause: Clause) -> None:
    is_led_by_doubt = any(
        c.code in ("or", "par") and not c.one("action") and _is_doubtful(c) for c in story.behind[-1:]
    )
    story.pending.is_doubted = clause.code in TELLING_CODES and (_is_doubtful(clause) or is_led_by_doubt)
    is_moving_on = clause.closes or clause.code == "after" or not CONJUNCTIONS.issuperset(steps.lead_in(clause)[:2])
    if (
        story.pending.is_out_of_order
        and story.pending.before is None
        and story.memory.tip in story.sentence_steps
        and clause.code in ("step", "after")
        and is_moving_on
    ):
        story.resume()
    way = closing.closable(story) if clause.code in TELLING_CODES else None
    closes = joins.levels_closed(story, clause)
    for _ in range(closes):
        closing.close(story)
    count = len(story.new_steps)
    if handler := _HANDLERS.get(clause.code):
        handler(story, clause)
    sureness = clause.closing_odds if closes else 1 - clause.closing_odds
    if (
        way
        and clause.odds
        and clause.code == "step"
        and len(story.new_steps) > count
        and sureness < doubts.DOUBTFUL + 0.1
    ):
        doubts.ask_if_always(story, story.new_steps[-1], way, sureness, is_inside=not closes)


def _is_doubtful(clause: Clause) -> bool:
    """Codes that would be drawn alike do not compete. A plain step is doubted less readily than a branch."""
    if clause.code in _DRAWN_ALIKE and clause.odds:
        return sum(clause.odds.get(code, 0) for code in _DRAWN_ALIKE) < _DOUBTFUL_STEP
    return clause.confidence < (doubts.DOUBTFUL if clause.code in BRANCH_CODES else _DOUBTFUL_STEP)


def _end_sentence(story: Story) -> None:
    pending = story.pending
    order.tell_held(story)
    loops.settle_rework(story)
    closing.settle_inclusive(story)
    following = next((clause.code for clause in story.further if clause.code in TELLING_CODES), "")
    if (
        story.is_way_over
        and following not in ("or", "both")
        and (way := closing.closable(story)) is not None
        and way.split == story.memory.last_choice
    ):
        story.memory.is_past_a_join = True
    story.is_way_over = False
    if pending.is_parallel and story.behind and story.behind[-1].code == "par" and len(story.sentence_steps) > 1:
        pending.is_parallel = False
        if (way := closing.closable(story)) is None or way.kind != "parallel":
            story.memory.fork_start = None
            parallel.make_parallel(story, story.sentence_steps[-2:])
    if pending.resumes_with_sentence and story.sentence_steps:
        story.resume()
    if story.sentence_steps:
        story.memory.last_sentence = list(story.sentence_steps)


def _end_message(story: Story) -> None:
    parallel.close_each(story)
    if story.memory.fork_start and parallel.are_apart(story, story.memory.last_sentence):
        parallel.settle_fork(story)
    story.unused += [opening.branches[0].quote or "" for opening in story.pending.openings]
    story.memory.is_inclusive_next &= not story.new_steps
    story.resume()
    closing.settle_ending(story)
    for edit in story.last_edits:
        story.apply(edit)
    guessed = [step for step in story.guessed_doers if story.branches.has(step)]
    if guessed and (role := story.role_of(guessed[0])) and not story.request.is_document and len(story.lanes) > 1:
        doubts.ask_who(story, [step for step in guessed if story.role_of(step) == role][:3], role)


def _step(story: Story, clause: Clause) -> None:
    """A known step, told again inside a branch that began after it, closes a loop."""
    if steps.only_says_who(story, clause):
        corrections.reassign(story, replace(clause, spans=tuple(clause.all("doer"))))
        return
    if (
        clause.odds.get("or", 0) > 0.3
        and not story.pending.openings
        and story.sentence_steps
        and closing.awaits_other_way(story)
    ):
        ways.add_way(story, clause)
        return
    if clause.odds.get("del", 0) > 0.1 and not clause.one("doer") and cues.REMOVAL.match(fold(clause.words("action"))):
        corrections.remove(story, replace(clause, code="del", spans=tuple(clause.all("object"))))
        return
    first = story.memory.fork_start
    if (
        first
        and clause.odds.get("par", 0) > LEAST_OFFERED
        and story.doer_of(clause) not in (None, story.role_of(first))
    ):
        _par(story, clause)
        return
    known = steps.same_step(story, clause) if clause.one("action") else None
    way = closing.closable(story)
    is_echo = bool(story.behind) and story.behind[-1].code in ("late", "fail") and not clause.one("doer")
    if is_echo and verb_key(clause.words("action"), story.language) in _BREAKING_OFF:
        return
    if known and (is_echo or (story.pending.has_looped and story.behind)):
        return
    if known and known not in story.new_steps and not story.is_anchored and clause.odds.get("move", 0) > LEAST_OFFERED:
        rearranging.move(story, replace(clause, code="move"))
        return
    if known and _takes_back_the_doer(story, clause, known):
        corrections.reassign(story, replace(clause, code="who", odds={}))
        return
    if (
        clause.odds.get("who", 0) > 0.25
        and clause.one("doer")
        and not story.new_steps
        and (known or not steps.lead_in(clause))
    ):
        correction = replace(clause, code="who", spans=tuple(s for s in clause.spans if known or s.kind != "action"))
        if story.names_a_step(correction) and corrections.candidates(story, correction)[1]:
            corrections.reassign(story, correction)
            return
    is_in_branch = story.pending.openings or (
        way and way.kind != "parallel" and way not in story.branches.around(known)
    )
    if known and is_in_branch and story.branches.leads_to(known, story.memory.tip):
        says_again = clause.odds.get("goto", 0) + clause.odds.get("ref", 0) > 0.05 or any(
            c.code in ("until", "goto") for c in story.ahead
        )
        if says_again and story.doer_of(clause) in (None, story.role_of(known)):
            loops.jump(story, known)
            return
    if steps.tell(story, clause) is None and not clause.one("action") and clause.one("object") and not clause.closes:
        story.leave_unused(clause)


def _takes_back_the_doer(story: Story, clause: Clause, known: str) -> bool:
    """ "Ann signs it, no, wait, Bob signs it" is one step, and so is "I said that Ann signs it. Bob signs it"."""
    if known in story.sentence_steps and clause.odds.get("who", 0) + clause.odds.get("instead", 0) > 0.1:
        return True
    is_just_told = (
        known == story.memory.named and story.is_interrupted and (story.has_named or known in story.new_steps)
    )
    return is_just_told and story.doer_of(clause) not in (None, story.role_of(known)) and not story.pending.openings


def _mention(story: Story, clause: Clause) -> None:
    best = next(iter(story.matches(clause)), None)
    known = steps.same_step(story, clause) if clause.one("action") else None
    is_corrected = story.is_interrupted or story.has_named or clause.odds.get("who", 0) > 0.1
    if (
        known
        and is_corrected
        and not story.pending.has_looped
        and clause.one("doer")
        and not is_pronoun_doer(clause.words("doer"))
    ) and story.doer_of(clause) != story.role_of(known):
        corrections.reassign(story, replace(clause, code="who", odds={}))
        return
    is_unknown = clause.one("action") and (best is None or best.score < 0.4)
    if is_unknown and not story.pending.has_looped and clause.odds.get("step", 0) > LEAST_OFFERED:
        steps.tell(story, clause)
    elif not story.pending.has_looped and story.pending.openings and best and best.score >= SURE:
        loops.jump(story, best.id, is_sure=False)
    else:
        corrections.note_mention(story, clause)


def _fork(story: Story, clause: Clause) -> None:
    is_second = story.memory.fork_start in story.sentence_steps and clause.one("action")
    if is_second and any(other.code == "par" for other in story.ahead) and not clause.one("doer"):
        steps.tell(story, clause)
        return
    if is_second or (not clause.one("action") and not story.ahead and len(story.sentence_steps) > 1):
        _par(story, clause)
        return
    story.memory.is_fork_next = _has_linking_words(clause)
    steps.tell(story, clause)


def _par(story: Story, clause: Clause) -> None:
    if clause.odds.get("or", 0) > LEAST_OFFERED and closing.awaits_other_way(story):
        ways.add_way(story, clause)
        return
    if not _has_linking_words(clause) and not parallel.is_expected(story):
        steps.tell(story, clause)
        return
    story.pending.is_parallel = not story.memory.is_fork_next
    steps.tell(story, clause)


def _has_linking_words(clause: Clause) -> bool:
    """A bare "and B does it" begins a parallel branch only where such work has been announced."""
    unmarked = clause.text
    for span in clause.spans:
        unmarked = unmarked.replace(span.text, " ", 1)
    words = [word for word in words_of(unmarked) if word not in _SEQUENCE_WORDS]
    return len(words) > 1 or any(len(word) > 3 for word in words)


def _each(story: Story, clause: Clause) -> None:
    parallel.open_each(story, clause)
    steps.tell(story, clause)


def _depends(story: Story, clause: Clause) -> None:
    if not clause.one("action") or order.mentioned(story, clause) is None:
        steps.tell(story, clause)
    story.memory.depends_on = clause.words("value").removeprefix("del ").removeprefix("de ")


def _topic(story: Story, clause: Clause) -> None:
    if (name := tidy(without_determiners(clause.words("value").removeprefix("de ")), 10)) and not (
        story.request.is_document and story.artifact.process_name and story.branches.steps
    ):
        story.apply(Describe(name=name))


def _aside(story: Story, clause: Clause) -> None:
    """A clause that may have been a step is shown, never dropped silently."""
    if clause.odds.get("same", 0) > LEAST_OFFERED and len(story.cast.named_in(clause.text, story.lanes)) == 2:
        casting.same_role(story, replace(clause, spans=()))
    if story.sentence_steps and duration(clause.text):
        notes.keep_note(story, replace(clause, code="fact"))
    if clause.one("action") and clause.odds.get("step", 0) >= LEAST_OFFERED and not steps.same_step(story, clause):
        story.leave_unused(clause)
        doubts.offer_step(story, clause, steps.step_from(story, clause)[0])


def _only_tell(story: Story, clause: Clause) -> None:
    steps.tell(story, clause)


_HANDLERS: dict[str, Callable[[Story, Clause], None]] = {
    "step": _step,
    "to": _only_tell,
    "ref": _mention,
    "after": order.after,
    "before": order.before,
    "first": order.first,
    "last": order.last,
    "start": order.start,
    "while": order.beside,
    "end": closing.end,
    "if": ways.begin,
    "or": ways.add_way,
    "both": ways.allow_several,
    "depends": _depends,
    "goto": loops.go_to,
    "until": loops.repeat_until,
    **dict.fromkeys(("wait", "delay"), loops.wait),
    **dict.fromkeys(("late", "remind", "fail"), loops.handle),
    "fork": _fork,
    "par": _par,
    "each": _each,
    "del": corrections.remove,
    "who": corrections.reassign,
    "instead": corrections.replace_step,
    "rename": corrections.rename,
    "move": rearranging.move,
    "swap": rearranging.swap,
    "together": rearranging.together,
    "group": rearranging.group,
    "auto": corrections.automate,
    **dict.fromkeys(("same", "role"), casting.same_role),
    "me": casting.introduce,
    "outside": casting.make_outsider,
    "topic": _topic,
    **dict.fromkeys(("pain", "wish", "fact"), notes.keep_note),
    "x": _aside,
}
