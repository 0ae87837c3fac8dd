"""The `updater` node: from edits to the next version."""

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.base import limits
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.critic.soundness.verdict import check_soundness
from bpmn_studio.critic.together import TOGETHER, members_of
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.interview import actions as a
from bpmn_studio.interview import agenda as agendas
from bpmn_studio.interview import asking
from bpmn_studio.interview.consent import require_no_surprise
from bpmn_studio.interview.dragging import drag
from bpmn_studio.interview.reading import asks_something, is_offer
from bpmn_studio.interview.shortlist import live_findings
from bpmn_studio.interview.state import Asked, Batch, LastReading
from bpmn_studio.interview.work import Work, has_steps
from bpmn_studio.locales.catalogue import explain, listed
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import Change, apply_edits
from bpmn_studio.process.editing.references import with_references
from bpmn_studio.process.evidence import decisions
from bpmn_studio.process.questions import Option, Question
from bpmn_studio.process.update import refusal


def updater(work: Work) -> None:
    action, scratch = work.action, work.scratch
    scratch.route = "critic"
    if isinstance(action, a.Drag):
        drag(work, action)
    elif isinstance(action, a.TidyUp):
        work.add_version(lay_out(work.artifact, fresh=True))
        work.tell("tidied")
    elif scratch.reading is None:
        apply_batches(work, scratch.batches)
        if not work.has_changed:
            work.tell("already_so")
    else:
        _apply_reading(work, scratch.reading)


def apply_batches(work: Work, batches: list[Batch]) -> None:
    """For what was done by hand or by a click: a refusal is raised, and leaves no turn behind."""
    for batch in batches:
        change = apply_edits(work.editable, batch.edits, batch.source)
        if isinstance(action := work.action, a.EditByHand) and action.asks_first:
            require_no_surprise(work.artifact, change.artifact, batch.edits, work.language)
        _keep(work, change, batch)


def _keep(work: Work, change: Change, batch: Batch) -> None:
    if change.artifact.content_hash() == work.artifact.content_hash():
        return
    reading = work.scratch.reading
    notes = (
        {
            "thoughts": reading.thoughts,
            "confidence_score": min(1.0, max(0.0, reading.confidence)),
            "missing_information": reading.missing_information,
        }
        if reading
        else {}
    )
    work.state["last_update"] = work.save(change.update.model_dump(mode="json") | notes)
    work.agenda.focus = change.touched[-50:] or work.agenda.focus
    if not work.scratch.is_aside:
        _drop_settled_doubts(work, set(change.touched))
    work.add_version(change.artifact, [batch.model_copy(update={"next_id": work.editable.next_id})])


def _drop_settled_doubts(work: Work, touched: set[str]) -> None:
    """A doubt about a step lapses when the user says something else about that step."""
    agenda = work.agenda

    def is_settled(question: Question) -> bool:
        is_ours = question.key.startswith((asking.GUIDE, asking.MENU, TOGETHER))
        is_doubt = question.key not in agenda.from_critic and not is_ours
        return is_doubt and question.key != work.scratch.answered and not touched.isdisjoint(question.about)

    agenda.doubts = [doubt for doubt in agenda.doubts if not is_settled(doubt.question)]
    agenda.open_points = [point for point in agenda.open_points if not is_settled(point)]
    if agenda.pending and not agenda.pending.parent and is_settled(agenda.pending.question):
        agenda.pending = None


def _apply_reading(work: Work, reading: Reading) -> None:
    scratch, keys = work.scratch, {}
    can_repair = work.context.analyst_name is not None and work.analyst.can_repair
    for batch in scratch.batches:
        try:
            change = apply_edits(work.editable, batch.edits, batch.source)
            if can_repair and reading.edits:
                _require_still_sound(work, change.artifact)
        except StudioError as error:
            _refused(work, reading, error, can_repair=can_repair)
            return
        work.agenda.memory, keys = reading.memory, change.keys
        _keep(work, change, batch)
    work.agenda.memory = reading.memory
    _remember_rivals(work, reading)
    _settle_answer(work, reading)
    _note_what_is_left(work, reading, keys)


def _remember_rivals(work: Work, reading: Reading) -> None:
    """After a choice among readings, the others are its rivals."""
    pending, rivals = work.agenda.pending, reading.rivals
    if pending and pending.is_passing and work.scratch.answered:
        rivals = [*rivals, *(choice for choice in pending.question.choices if choice.edits)]
    if rivals and not is_offer(reading):
        work.agenda.last_reading = LastReading(turn=work.context.number, intent=reading.intent, rivals=rivals)


def _require_still_sound(work: Work, changed: ProcessArtifact) -> None:
    if work.review.sound is False and has_steps(work.artifact):
        return
    if (verdict := check_soundness(changed, work.language)).sound is False:
        raise refusal("invalid", reason=verdict.story)


def _refused(work: Work, reading: Reading, error: StudioError, *, can_repair: bool) -> None:
    has_requests_left = work.context.meter.usage.requests < limits.REQUESTS_PER_TURN
    if can_repair and has_requests_left and work.state["revision_count"] < limits.REPAIRS:
        work.state["revision_count"] += 1
        work.scratch.rejected.append((reading, explain(error, "en")))
        work.scratch.route = "analyzer"
    else:
        work.scratch.answered = None
        work.fail(StudioError(error.code, "interview.refused", retryable=True, reason=error))


def _settle_answer(work: Work, reading: Reading) -> None:
    agenda, answer = work.agenda, reading.answer
    if agenda.pending is None or answer is None:
        return
    question = agenda.pending.question
    if work.scratch.answered is None:
        if answer.text and question.expects == "steps":
            work.scratch.ask_now = asking.what_do_they_do(work, question, answer.text)
        elif not question.template and not question.choices:
            agenda.pending = None
        return
    option = question.choices[answer.option] if answer.option is not None else None
    if option and option.follow_up:
        work.scratch.ask_now = Asked(question=option.follow_up, parent=agenda.pending.parent or question)
    elif option and not option.edits:
        _leave_as_it_is(work, agenda.pending, option)
    agenda.open_points = [point for point in agenda.open_points if point.key != question.key]
    agenda.pending = None


def _leave_as_it_is(work: Work, asked: Asked, option: Option) -> None:
    agenda, question = work.agenda, asked.question
    members = members_of(question, live_findings(work))
    if members and option == question.choices[-1]:
        agendas.ask_one_by_one(work, members)
        return
    if not asked.is_passing and not question.key.startswith(asking.MENU):
        keys = [key for key in [m.key for m in members] or [question.key] if key not in agenda.dismissed]
        agenda.dismissed += keys
        agendas.remember_passed(work, question, keys)
    is_rejected = asked.is_passing and any(choice.edits for choice in question.choices) and option.means == "no"
    work.scratch.is_quiet = asked.scenario is not None or is_rejected
    if is_rejected:
        work.tell("other_words")
    else:
        work.tell("left_as_it_is" if asked.scenario is None else "tell_me_what_is_wrong")


def _note_what_is_left(work: Work, reading: Reading, keys: dict[str, str]) -> None:
    scratch, agenda = work.scratch, work.agenda
    has_changed = work.has_changed
    if reading.intent == "topic" and not has_steps(work.artifact):
        agenda.is_guided = True
    if agenda.pending and not agenda.pending.question.template and reading.intent == "answer" and not reading.answer:
        agenda.pending = None
    scratch.is_narrating = reading.intent == "describe" and scratch.answered is None
    doubts = [_contradiction(work, with_references(edit, keys)) for edit in scratch.contradictions]
    raised = [Asked(question=q) for q in (*doubts, *(asking.with_ids(own, keys) for own in reading.questions))]
    if is_offer(reading) or (raised and scratch.is_aside):
        agendas.interrupt(work, raised.pop(0).model_copy(update={"is_passing": True}))
    elif raised and agenda.is_listening:
        scratch.closing.append(work.say("question_kept"))
    elif raised and not scratch.ask_now and (not has_changed or raised[0].question.key not in agenda.asked):
        scratch.ask_now = raised.pop(0)
    agenda.doubts = [*raised, *agenda.doubts][: asking.QUEUE]
    asking.queue_domain_questions(work, reading.missing_information)
    if reading.unused:
        clauses = listed((work.quote(shortened(clause, 120)) for clause in reading.unused), work.language)
        scratch.closing.append(work.say("unused", clauses=clauses))
    has_reply = scratch.lines or scratch.ask_now or asks_something(reading) or reading.intent in ("remark", "keep")
    if not (has_changed or doubts or reading.questions or reading.unused or has_reply):
        is_understood = bool(scratch.batches) or scratch.answered is not None
        work.tell("already_so" if is_understood else "noted" if reading.intent == "finished" else "nothing_found")


def _contradiction(work: Work, edit: e.Edit) -> Question:
    assert isinstance(edit, e.Reassign | e.Move)
    step = next((node for node in work.artifact.nodes if node.id == edit.target), None)
    label = step.label if step else edit.target
    told = [d.quote for d in decisions(work.artifact, edit.target) if d.quote and d.action in ("insert", edit.op)]
    earlier_role = getattr(step, "role", None) or ""
    earlier = told[-1] if told else f"{label} ({earlier_role})"
    return asking.contradiction_question(work, edit, label, earlier_role, earlier, edit.quote or work.scratch.said)
