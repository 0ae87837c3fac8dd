"""The `chat` node, the last of every turn: it words the reply and seals the turn."""

from datetime import UTC, datetime

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.critic.together import members_of
from bpmn_studio.explain.changes import tell_changes
from bpmn_studio.explain.narration import narrate
from bpmn_studio.interview import actions as a
from bpmn_studio.interview import agenda as agendas
from bpmn_studio.interview import asking
from bpmn_studio.interview.approval import reject
from bpmn_studio.interview.outstanding import outstanding
from bpmn_studio.interview.records import TurnRecord
from bpmn_studio.interview.replies.remarks import reply_to_remark
from bpmn_studio.interview.state import MESSAGE_EXCERPT, MESSAGE_WINDOW, Asked
from bpmn_studio.interview.work import Work, has_steps
from bpmn_studio.process.diff import Difference, diff
from bpmn_studio.process.nodes import ActivityNode
from bpmn_studio.process.questions import ClarificationQuestion, Question
from bpmn_studio.storage.catalogue import Summary

_CHANGES_SHOWN = 40


def chat(work: Work) -> None:
    _respond_to_action(work)
    if work.scratch.reading:
        _respond_to_message(work, work.scratch.reading)
    started_from, has_changed = work.scratch.started_from, work.has_changed
    differences = diff(work.load_artifact(started_from), work.artifact) if started_from and has_changed else []
    if has_changed:
        changed = [difference.element_id for difference in differences]
        work.context.emit("artifact_changed", artifact_hash=work.artifact.content_hash(), elements=changed)
    question = agendas.move_on(work)
    _account_for_open_points(work)
    if question:
        work.context.emit("question", key=question.key, about=question.about, **_as_told(question).model_dump())
    if work.context.meter.usage.requests:
        work.context.emit("usage", **work.context.meter.usage.model_dump())
    _seal(work, differences, question)


def _respond_to_action(work: Work) -> None:
    action, agenda = work.action, work.agenda
    match action:
        case a.PassOn():
            _pass_on(work, action.how)
        case a.Ask(key=None):
            agenda.optional_left, agenda.is_listening = len(agendas.optional_questions(work)), False
            if agenda.optional_left:
                agenda.optional_left -= 1
                work.scratch.ask_now = Asked(question=agendas.optional_questions(work)[0])
            else:
                work.tell("no_more_questions")
        case a.Ask(key=str(key)):
            if (question := agendas.find_question(work, key)) is None:
                raise StudioError(ErrorCode.STALE_VIEW, "interview.question_gone")
            agenda.open_points = [point for point in agenda.open_points if point.key != question.key]
            work.scratch.ask_now = Asked(question=question)
        case a.Dismiss():
            _dismiss(work, action.key)
        case a.Listen():
            agenda.is_listening = action.on
            work.tell("listening" if action.on else "asking_again")
        case a.SetLanguage():
            work.state["language"], agenda.has_chosen_language = action.language, True
            work.tell("language_set")
        case a.WalkThrough() if has_steps(work.artifact):
            asking.walk_through(work, action.scenario)
        case a.WalkThrough():
            work.tell("nothing_yet")
        case a.Reject():
            reject(work, action.reason)


def _respond_to_message(work: Work, reading: Reading) -> None:
    match reading.intent:
        case "skip" | "dont_know" | "why_ask":
            _pass_on(work, reading.intent)
        case "summary" if has_steps(work.artifact):
            work.scratch.lines += narrate(work.artifact, work.language).splitlines()
        case "summary":
            work.tell("nothing_yet")
        case "reject":
            reject(work, work.scratch.said)
        case "cancel":
            work.withdraw_question()
            work.scratch.is_quiet = True
            work.tell("cancelled")
        case _:
            reply_to_remark(work, reading)


def _pass_on(work: Work, how: str) -> None:
    agenda = work.agenda
    if agenda.pending is None:
        work.tell("nothing_pending")
        return
    question = agenda.pending.question
    if how == "why_ask":
        work.scratch.lines.append(question.context_reason or work.say("no_special_reason"))
        return
    is_passing = agenda.pending.is_passing
    question, agenda.pending, work.scratch.has_passed = agenda.pending.parent or question, None, True
    if is_passing or question.key.startswith(asking.MENU):
        work.scratch.is_quiet = not is_passing
        work.tell("left_as_it_is")
        return
    if work.can_approve:
        work.scratch.answered = question.key
    agendas.leave_open(work, question)
    agendas.remember_passed(work, question)
    work.tell("left_open")


def _dismiss(work: Work, key: str) -> None:
    finding = next((finding for finding in work.review.findings if finding.key == key), None)
    if finding and finding.severity == "must_fix":
        raise StudioError(ErrorCode.EDIT_REFUSED, "interview.cannot_dismiss")
    question = agendas.find_question(work, key)
    if finding is None and question is None:
        raise StudioError(ErrorCode.STALE_VIEW, "interview.question_gone")
    members = members_of(question, work.review.findings) if question else []
    if any(member.severity == "must_fix" for member in members):
        raise StudioError(ErrorCode.EDIT_REFUSED, "interview.cannot_dismiss")
    agenda = work.agenda
    agenda.dismissed = [*dict.fromkeys([*agenda.dismissed, key, *(member.key for member in members)])]
    agenda.open_points = [point for point in agenda.open_points if point.key != key]
    if agenda.pending and agenda.pending.question.key == key:
        agenda.pending = None
    work.tell("dismissed")


def _account_for_open_points(work: Work) -> None:
    """An offer of approval counts questions. One may cover several of the review's points, and some have none."""
    asked = [
        event.details.get("optional_questions") for event in work.context.events if event.type == "approval_requested"
    ]
    if asked and asked[0] is not None and (count := len(outstanding(work))) not in (0, asked[0]):
        work.scratch.closing.append(work.say("open_in_review", count=count))


def _as_told(question: Question) -> ClarificationQuestion:
    return ClarificationQuestion(**{name: getattr(question, name) for name in ClarificationQuestion.model_fields})


def _in_words(work: Work, differences: list[Difference]) -> list[str]:
    if not differences or not work.scratch.started_from:
        return []
    before = work.load_artifact(work.scratch.started_from)
    told = tell_changes(before, work.artifact, differences[:_CHANGES_SHOWN], work.language)
    if len(differences) > _CHANGES_SHOWN:
        told.append(work.say("more_changes", count=len(differences) - _CHANGES_SHOWN))
    return told


def _seal(work: Work, differences: list[Difference], question: Question | None) -> None:
    context, scratch, artifact = work.context, work.scratch, work.artifact
    made_version = work.version.turn == context.number and work.version.parent is not None
    is_import = work.action.kind in ("read_document", "read_paste") and len(differences) > _CHANGES_SHOWN
    record = TurnRecord(
        number=context.number,
        at=datetime.now(UTC),
        user=context.user.name,
        action=work.action.kind,
        intent=work.state["user_intent"],
        said=scratch.said,
        lines=scratch.lines,
        changes=[] if is_import else _in_words(work, differences),
        closing=scratch.closing,
        question=_as_told(question) if question else None,
        changed_ids=[] if is_import else [*dict.fromkeys(d.element_id for d in differences if d.kind != "removed")],
        can_undo=made_version,
        offers_editor=scratch.offers_editor,
        failure=scratch.failure,
        analyst=context.analyst_name,
        usage=context.meter.usage,
        total_usage=context.earlier_usage + context.meter.usage,
        timings=context.timings,
        events=context.events,
    )
    if not record.reply:
        record.lines = [work.say("noted")]
    spoken = [("user", record.said), ("studio", record.reply)]
    excerpts = [{"role": role, "content": _excerpt(role, text)} for role, text in spoken if text]
    work.state["messages"] = [*work.state["messages"], *excerpts][-MESSAGE_WINDOW:]
    steps = [node for node in artifact.nodes if isinstance(node, ActivityNode)]
    front = artifact.front_matter
    roles = [*(lane.name for lane in artifact.lanes), *(pool.name for pool in artifact.pools)]
    summary = Summary(
        name=artifact.process_name,
        status=work.state["current_phase"],
        language=work.language,
        step_count=len(steps),
        search_text=" ".join([front.code, front.owner, *(step.label for step in steps), *roles]),
        details={"first_step": steps[0].label if steps else ""},
    )
    work.state["finished"] = work.store.turns.seal(
        work.interview_id,
        number=context.number,
        request_id=context.request_id,
        record=record.model_dump(mode="json"),
        artifact_hash=work.state["process_artifact"],
        summary=summary,
    )
    work.state["action"] = None


def _excerpt(role: str, text: str) -> str:
    """Of a reply it is the end that matters, where the question is."""
    return text[-MESSAGE_EXCERPT:] if role == "studio" else text[:MESSAGE_EXCERPT]
