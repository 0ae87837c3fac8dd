"""Reads interviews. Readers see finished turns only, and take no lock."""

from typing import cast

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.events import Event
from bpmn_studio.interview import actions as a
from bpmn_studio.interview import agenda as agendas
from bpmn_studio.interview.nodes.importer import comparison_rows
from bpmn_studio.interview.outstanding import outstanding
from bpmn_studio.interview.records import InterviewView, TurnRecord, Unfinished
from bpmn_studio.interview.shortlist import live_findings
from bpmn_studio.interview.state import STATE_VERSION, AgentState, Failure
from bpmn_studio.interview.work import Snapshot
from bpmn_studio.locales.catalogue import say
from bpmn_studio.storage.access import Access
from bpmn_studio.storage.store import Store
from bpmn_studio.storage.turns import Turn


def record_of(turn: Turn) -> TurnRecord:
    record = TurnRecord.model_validate(turn.record | {"version_name": turn.version_name})
    record.events.append(Event(seq=len(record.events) + 1, type="complete", turn=turn.number))
    return record


def latest(store: Store, interview_id: str) -> tuple[Turn, Snapshot]:
    if (head := store.turns.head(interview_id)) is None:
        raise StudioError(ErrorCode.NOT_FOUND, "interview.never_began")
    return head, snapshot_at(store, interview_id, head.number)


def snapshot_at(store: Store, interview_id: str, turn: int) -> Snapshot:
    state = cast(AgentState, store.turns.state(interview_id, turn))
    if state["state_version"] > STATE_VERSION:
        raise StudioError(ErrorCode.NEWER_FORMAT, "interview.newer_format")
    return Snapshot(store, interview_id, state)


def view_of(store: Store, interview_id: str, access: Access) -> InterviewView:
    # In this order, a turn that finishes meanwhile is never taken for one that was interrupted.
    was_locked, pending = store.is_locked(interview_id), store.turns.pending(interview_id)
    is_locked = pending is not None and (was_locked or store.is_locked(interview_id))
    head, now = latest(store, interview_id)
    record = record_of(head)
    unfinished = None
    if pending and pending.request_id != head.request_id:
        failure = Failure.model_validate(pending.error) if pending.error else None
        if failure is None and not is_locked:
            message = say("interview.interrupted", now.language)
            failure = Failure(code=ErrorCode.INTERRUPTED.value, message=message, retryable=True)
        unfinished = Unfinished(a.ACTIONS.validate_python(pending.action), failure)
    elif record.failure and record.failure.retryable and record.action == "say":
        unfinished = Unfinished(a.Say(text=record.said), record.failure, in_transcript=True)
    agenda, approvals = now.agenda, [entry.approval for entry in now.approvals]
    return InterviewView(
        id=interview_id,
        turn=head.number,
        name=now.artifact.process_name or say("process.untitled", now.language),
        language=now.language,
        access=access,
        artifact=now.artifact,
        artifact_hash=head.artifact_hash,
        phase=now.state["current_phase"],
        criteria=now.review.criteria,
        findings=live_findings(now),
        sound=now.review.sound,
        question=agenda.pending.question if agenda.pending else None,
        scenario=agenda.pending.scenario if agenda.pending else None,
        open_points=agendas.open_points(now),
        optional_questions=len(agendas.optional_questions(now)),
        can_approve=now.can_approve and not now.state["user_approved"],
        approval=approved.approval if (approved := now.approved) else None,
        approvals=approvals,
        can_undo=now.version.parent is not None,
        can_redo=bool(now.state["redo"]),
        is_listening=agenda.is_listening,
        changed_ids=record.changed_ids,
        unfinished=unfinished,
        is_busy=unfinished is not None and unfinished.failure is None,
        documents=store.documents.all(interview_id),
        compared_with=agenda.comparison.name if agenda.comparison else None,
        comparison=comparison_rows(now),
        based_on=store.catalogue.get(interview_id).based_on,
        usage=record.total_usage,
        outstanding=outstanding(now),
        template_name=template.name if (template := store.documents.template(interview_id)) else None,
    )
