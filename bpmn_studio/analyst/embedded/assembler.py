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
    retelling,
    steps,
    strands,
    ways,
)
from bpmn_studio.analyst.embedded.anchors import anchors_first
from bpmn_studio.analyst.embedded.doubts import LEAST_OFFERED
from bpmn_studio.analyst.embedded.labels import duration, process_name
from bpmn_studio.analyst.embedded.memory import Memory
from bpmn_studio.analyst.embedded.mentions import LIKELY
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import BRANCH_CODES, CORRECTION_CODES, TELLING_CODES, Clause, Sentence
from bpmn_studio.analyst.embedded.wording import CONJUNCTIONS
from bpmn_studio.process.edits import Describe

_NAMING = ("after", "before", "while", "goto", "late", "fail", "del", "who", "rename", "move", "auto")
_DRAWN_ALIKE = ("step", "to", "start", "first", "last", "fork")
_DOUBTFUL_STEP = 0.72
_DOUBTFUL_HANDLER = 0.9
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
            clause = story.with_missed_action(clause) if clause.code in _NAMING else strands.as_strand(story, clause)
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
    is_new = clause.one("action") and (
        all(match.score < LIKELY for match in story.matches(clause))
        or (clause.one("doer") and not steps.same_step(story, clause))
    )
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
    if closes and cues.says(cues.GOING_ON, clause):
        story.memory.last_choice = None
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
    if clause.code in ("late", "remind", "fail"):
        return clause.confidence < _DOUBTFUL_HANDLER
    return clause.confidence < (doubts.DOUBTFUL if clause.code in BRANCH_CODES else _DOUBTFUL_STEP)


def _end_sentence(story: Story) -> None:
    pending = story.pending
    order.tell_held(story)
    loops.settle_rework(story)
    closing.settle_inclusive(story)
    joins.note_finished_way(story)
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
    if story.new_steps:
        # What was announced in an earlier message, and still has not come, is not coming.
        told = Memory.restored(story.request.memory)
        story.memory.fork_start = None if story.memory.fork_start == told.fork_start else story.memory.fork_start
        story.memory.depends_on = "" if story.memory.depends_on == told.depends_on else story.memory.depends_on
    story.unused += [opening.branches[0].quote or "" for opening in story.pending.openings]
    story.memory.is_inclusive_next &= not story.new_steps
    if story.pending.resume and (way := closing.closable(story)) and story.memory.tip in story.new_steps:
        doubts.ask_if_it_rejoins(story, way)
    story.resume()
    closing.settle_ending(story)
    for edit in story.last_edits:
        story.apply(edit)
    guessed = [step for step in story.guessed_doers if story.branches.has(step)]
    if guessed and (role := story.role_of(guessed[0])) and not story.request.is_document and len(story.lanes) > 1:
        doubts.ask_who(story, [step for step in guessed if story.role_of(step) == role][:3], role)


def _each(story: Story, clause: Clause) -> None:
    parallel.open_each(story, clause)
    steps.tell(story, clause)


def _depends(story: Story, clause: Clause) -> None:
    if not clause.one("action") or order.mentioned(story, clause) is None:
        steps.tell(story, clause)
    story.memory.depends_on = clause.words("value").removeprefix("del ").removeprefix("de ")


def _topic(story: Story, clause: Clause) -> None:
    is_named = story.request.is_document and story.artifact.process_name and story.branches.steps
    if (name := process_name(clause, story.language)) and not is_named:
        story.apply(Describe(name=name))


def _aside(story: Story, clause: Clause) -> None:
    """A clause that may have been a step is shown, never dropped silently."""
    if clause.odds.get("same", 0) > LEAST_OFFERED and len(story.cast.named_in(clause.text, story.lanes)) == 2:
        casting.same_role(story, replace(clause, spans=()))
    corrections.note_subject_of_correction(story, clause)
    if story.sentence_steps and duration(clause.text):
        notes.keep_note(story, replace(clause, code="fact"))
    if (
        story.names_a_step(clause)
        and not story.edits
        and any(clause.odds.get(code, 0) > 2 * LEAST_OFFERED for code in CORRECTION_CODES)
    ):
        story.leave_unused(clause)
    if clause.one("action") and clause.odds.get("step", 0) >= LEAST_OFFERED and not steps.same_step(story, clause):
        story.leave_unused(clause)
        doubts.offer_step(story, clause, steps.step_from(story, clause)[0])


def _only_tell(story: Story, clause: Clause) -> None:
    steps.tell(story, clause)


_HANDLERS: dict[str, Callable[[Story, Clause], None]] = {
    "step": retelling.read_step,
    "to": _only_tell,
    "ref": retelling.read_mention,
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
    "fork": strands.announce,
    "par": strands.begin_another,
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
