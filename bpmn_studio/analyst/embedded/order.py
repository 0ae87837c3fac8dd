"""Where a step goes: after or before another, or at the very start; and what sets the process off."""

from dataclasses import replace

from bpmn_studio.analyst.embedded import closing, doubts, parallel, steps, things
from bpmn_studio.analyst.embedded.labels import condition_label, is_time, tidy, trigger_of
from bpmn_studio.analyst.embedded.memory import remember
from bpmn_studio.analyst.embedded.mentions import LIKELY, POSSIBLE, SURE
from bpmn_studio.analyst.embedded.roles import is_pronoun_doer
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.verbs import is_untensed
from bpmn_studio.analyst.embedded.wording import is_pronoun, key_words, verb_key, word_set, words_of
from bpmn_studio.process.edits import SetStart

_HAPPENINGS = word_set("arrive come finish end pass llegar venir terminar acabar finalizar")


def mentioned(story: Story, clause: Clause) -> str | None:
    """The known step that an "after X" or "while X" names. In doubt, the step that was told last is favoured."""
    if not story.names_a_step(clause):
        pointed = story.pointed(clause) if clause.one("pointer") else None
        return pointed[-1] if pointed else story.last_step
    last = story.branches.step_before(story.memory.tip)
    matches = story.matches(clause)
    favour = 0.08 if clause.one("action") else 0.25
    best = max(matches, key=lambda match: match.score + favour * (match.id == last), default=None)
    if best is None:
        return None
    has_object = any(not is_pronoun(span.text) for span in clause.all("object"))
    is_whole_step = has_object and (clause.one("doer") or story.request.is_document)
    return best.id if best.score >= (0.6 if is_whole_step else LIKELY - 0.1 * (best.id == last)) else None


def after(story: Story, clause: Clause) -> None:
    memory, branches = story.memory, story.branches
    step = _between(story, clause) or mentioned(story, clause)
    things.note_mentioned(story, clause)
    if step is None:
        shares_doer = is_pronoun_doer(clause.words("doer")) or (
            not clause.one("doer")
            and (is_untensed(clause.words("action")) or {"having", "haber"} & {*words_of(clause.text)})
        )
        if story.ahead and shares_doer and (doer := story.doer_of(story.ahead[0])):
            remember(memory.doers, doer)
        _tell_unknown(story, clause)
        return
    is_named = story.names_a_step(clause) or bool(clause.one("pointer") and story.pointed(clause))
    if not is_named or story.pending.openings or step == memory.tip:
        story.is_anchored |= is_named
        return
    was_anchored, story.is_anchored = story.is_anchored, True
    is_behind = branches.leads_to(step, memory.tip)
    if was_anchored and not is_behind:
        story.resume()
        closing.close(story)
    elif is_behind and (story.has_closed or was_anchored or _only_sets_the_scene(story, step)):
        return
    elif branches.tail(step) == step or _is_last_before_a_loop(story, step):
        memory.tip = branches.tail(step) if not story.has_closed else memory.tip
    else:
        story.digress(step, for_one_sentence=step in story.new_steps)
        story.is_correction |= step not in story.new_steps


def _between(story: Story, clause: Clause) -> str | None:
    """ "Between X and Y" names neighbours, so that either name helps to find the other step."""
    following = story.ahead[0] if story.ahead and story.ahead[0].code == "before" else None
    if following is None or not story.names_a_step(clause) or not story.names_a_step(following):
        return None
    later = {match.id: match.score for match in story.matches(following)}
    scores = {}
    for match in story.matches(clause):
        scores[match.id] = match.score + max((later[step] for step in story.branches.steps_next(match.id)), default=0)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 2 * POSSIBLE + 0.1 else None


def _only_sets_the_scene(story: Story, step: str) -> bool:
    """ "Once it is signed", a step or two later, moves the story on rather than back."""
    if any(clause.code == "before" for clause in story.ahead):
        return False
    if story.request.is_document or step == story.branches.step_before(story.memory.tip):
        return True
    return step in story.memory.last_sentence and (step in story.new_steps) and not story.behind


def _is_last_before_a_loop(story: Story, step: str) -> bool:
    vacant = story.memory.vacant
    return vacant is not None and story.branches.step_before(vacant) == step


def _tell_unknown(story: Story, clause: Clause) -> None:
    """ "After the clerk stamps it" tells of a new step. "Once it arrives" does not."""
    verb = verb_key(clause.words("action"), story.language)
    triggers = (node.label for node in story.artifact.nodes if node.type == "StartEvent" and not story.branches.steps)
    if verb in _HAPPENINGS or any(verb in key_words(trigger, story.language) for trigger in triggers):
        return
    if (
        clause.one("doer")
        or any(not is_pronoun(span.text) for span in clause.all("object"))
        or not story.branches.steps
    ):
        steps.tell(story, clause)
    elif any(match.score >= POSSIBLE for match in story.matches(clause)):
        return
    elif clause.one("action") and not story.new_steps and not story.request.is_document:
        # A message that opens with "after the visit" most often recalls the last step in other words.
        doubts.offer_step(story, clause, steps.step_from(story, clause)[0])
    else:
        story.pending.is_doubted = True
        steps.tell(story, clause)
        story.pending.is_doubted = False


def before(story: Story, clause: Clause) -> None:
    if story.is_anchored and story.pending.resume is not None:
        return
    if not clause.spans and any(other.code == "before" for other in story.ahead):
        return
    matches = story.matches(clause)
    step = mentioned(story, clause)
    things.note_mentioned(story, clause)
    is_far_fetched = bool(matches) and matches[0].score < SURE + 0.08 and step in story.new_steps[:-1]
    if step is None or (is_far_fetched and (clause.one("doer") or story.request.is_document)):
        if doer := story.doer_of(clause):
            remember(story.memory.doers, doer)
        story.pending.held.append(replace(clause, code="step"))
    elif not (story.is_anchored and step == story.memory.tip):
        if not story.names_a_step(clause) and not story.sentence_steps and not story.pointed(clause):
            step = next((told for told in story.memory.last_sentence if story.branches.has(told)), step)
        story.digress(story.memory.tip, for_one_sentence=True)
        story.pending.before, story.is_anchored, story.pending.is_out_of_order = step, True, True
        story.is_correction |= step not in story.new_steps


def tell_held(story: Story) -> None:
    """In "before shipping it, we check it", shipping is a step too, and comes second."""
    held, story.pending.held = story.pending.held, []
    for clause in held:
        if step := steps.tell(story, clause):
            story.anticipated.append(step)


def first(story: Story, clause: Clause) -> None:
    if (
        story.ahead
        and clause.code == "first"
        and not clause.one("doer")
        and story.names_a_step(clause)
        and mentioned(story, clause)
    ):
        clause = replace(clause, spans=())
    if story.branches.steps and not story.pending.openings and not story.pending.is_out_of_order:
        story.digress(next(iter(story.branches.rank)), for_one_sentence=True)
        story.is_anchored = story.pending.is_out_of_order = True
        story.is_correction |= not story.new_steps
    steps.tell(story, clause)


def last(story: Story, clause: Clause) -> None:
    story.resume()
    while closing.closable(story):
        story.memory.vacant = None
        closing.close(story)
    steps.tell(story, clause)


def start(story: Story, clause: Clause) -> None:
    """Once a narrative is under way, a further "every Monday" is no new trigger."""
    action, event = clause.one("action"), trigger_of(clause)
    is_passing = story.request.is_document or clause.confidence < 0.8
    is_under_way = bool(story.new_steps) or (is_passing and bool(story.branches.steps))
    is_named = any(node.type == "StartEvent" and node.origin != "assumed" for node in story.artifact.nodes)
    if action and not is_under_way and not is_named:
        # The task says what happens, so the start event does not repeat it.
        story.apply(SetStart(label=""))
    elif event and not action and not (is_under_way and (is_named or story.request.is_document)):
        is_timed = is_time(event)
        story.apply(
            SetStart(label=tidy(event) if is_timed else condition_label(event), trigger="timer" if is_timed else "none")
        )
    if not action:
        things.note_subject(story, event)
    if action and is_under_way:
        steps.tell(story, clause)
    elif action and not steps.same_step(story, clause):
        first(story, clause)


def beside(story: Story, clause: Clause) -> None:
    """ "While X": what follows runs beside X, which may be new."""
    step = mentioned(story, clause)
    if step and story.request.is_document and step not in story.memory.told[-3:]:
        step = story.last_step
    if step is None:
        story.memory.is_fork_next = not story.sentence_steps or any(c.code in ("par", "step") for c in story.ahead)
        story.pending.is_parallel = not story.memory.is_fork_next
        steps.tell(story, clause)
        story.pending.is_parallel = story.memory.fork_start is not None and bool(story.ahead)
    elif story.sentence_steps and not story.ahead and step not in story.sentence_steps:
        story.pending.beside = [step]
        parallel.move_beside(story, story.sentence_steps[-1])
    else:
        story.pending.is_parallel = True
        story.pending.beside += [step] if story.names_a_step(clause) else []
