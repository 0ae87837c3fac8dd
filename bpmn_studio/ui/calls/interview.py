"""Taking turns, and keeping the browser at the last finished one."""

from pydantic import BaseModel

from bpmn_studio.analyst.choice import embedded_analyst
from bpmn_studio.analyst.llm.analyst import LlmAnalyst
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.exporters.exports import menu_sections
from bpmn_studio.interview.actions import Action, Begin, ReadDocument
from bpmn_studio.interview.records import InterviewView, TurnRecord
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.questions import Question
from bpmn_studio.studio import Access
from bpmn_studio.ui import jobs
from bpmn_studio.ui.calls.source import sources_in
from bpmn_studio.ui.drawing import drawing
from bpmn_studio.ui.visit import Json, Visit

_TURNS_AT_ONCE = 40
_AS_THEY_ARE = (
    *("id", "turn", "name", "language", "access", "phase", "criteria", "sound", "scenario"),
    *("can_approve", "approval", "approvals", "can_undo", "can_redo", "is_listening", "changed_ids", "unfinished"),
    *("is_busy", "compared_with", "comparison", "based_on", "outstanding"),
)
_OF_A_QUESTION = {"key", "question_text", "options", "about"}
_OF_A_TURN = {"number", "at", "user", "action", "said", "lines", "changes", "closing", "changed_ids", "can_undo"}


class Known(BaseModel):
    """What the browser has already, and the diagram that it wants."""

    interview: str | None = None
    turn: int = 0
    drawing: str | None = None
    diagram: str | None = None


def create(visit: Visit, name: str) -> str:
    named = ProcessArtifact(process_name=name, language=visit.language) if name else None
    return visit.studio.create(visit.language, named)


def look(visit: Visit, interview: str, known: Known) -> Json:
    return _news(visit, visit.studio.view(interview), known)


def act(
    visit: Visit,
    interview: str,
    action: Action,
    request_id: str,
    seen_turn: int | None,
    known: Known,
    with_embedded: bool = False,
) -> Json:
    """The browser calls it again for as long as the answer is `progress`."""
    if isinstance(action, Begin):
        raise StudioError(ErrorCode.STALE_VIEW, "interview.stale_view")
    studio = visit.studio.as_user(visit.user, embedded_analyst()) if with_embedded else visit.studio

    def take_turn(job: jobs.Job) -> None:
        studio.act(
            interview,
            action,
            request_id=request_id,
            seen_turn=seen_turn,
            on_event=job.note,
            should_stop=job.stopping.is_set,
        )

    job = jobs.attend(visit.user.id, request_id, take_turn, interview)
    if not job.outcome.done():
        documents = _documents(studio.view(interview)) if isinstance(action, ReadDocument) else None
        written = studio.analyst.characters_written if isinstance(studio.analyst, LlmAnalyst) else 0
        return {"progress": {"step": job.step, "documents": documents, "written": written}}
    view, outcome = studio.view(interview), {}
    try:
        job.outcome.result()
    except StudioError as error:
        is_kept = view.unfinished is not None and view.unfinished.action == action
        # The page names elements by their ids, which mean nothing to the user.
        is_gone = error.sentence == "process.refused.unknown"
        outcome = {
            "refusal": visit.refusal(StudioError(error.code, "ui.edit.gone") if is_gone else error),
            "is_kept": is_kept,
        }
    return outcome | _news(visit, view, known)


def stop(visit: Visit, interview: str) -> None:
    if visit.studio.view(interview).access.allows(Access.EDIT):
        for job in jobs.running(interview):
            job.stopping.set()


def discard_unfinished(visit: Visit, interview: str) -> None:
    visit.studio.discard_unfinished(interview)


def earlier_turns(visit: Visit, interview: str, before: int) -> list[Json]:
    return [_turn(record) for record in visit.studio.turns(interview, last=_TURNS_AT_ONCE, before=before)]


def _news(visit: Visit, view: InterviewView, known: Known) -> Json:
    unseen = view.turn - (known.turn if known.interview == view.id else 0)
    records = visit.studio.turns(view.id, last=unseen, before=view.turn + 1) if unseen > 0 else []
    process = drawing(view, visit.language, known.diagram, known.drawing)
    turns = [*map(_turn, records[-_TURNS_AT_ONCE:])]
    stored_template = view.template_name if view.access.allows(Access.EDIT) else None
    template_name = visit.templates[view.id].name if view.id in visit.templates else stored_template
    return {
        "view": _view(view) | {"template_name": template_name},
        "turns": turns,
        "process": process,
        "sources": sources_in(visit, view, records),
    }


def _view(view: InterviewView) -> Json:
    return {name: getattr(view, name) for name in _AS_THEY_ARE} | {
        "question": view.question and _question(view.question),
        "findings": [f.model_dump(exclude={"question"}) | {"has_question": bool(f.question)} for f in view.findings],
        "documents": _documents(view),
        "formats": menu_sections(),
        "progress": next(({"step": job.step} for job in jobs.running(view.id)), None),
    }


def _question(question: Question) -> Json:
    with_edits = [index for index, choice in enumerate(question.choices) if choice.edits]
    return question.model_dump(include=_OF_A_QUESTION) | {"with_edits": with_edits}


def _documents(view: InterviewView) -> list[Json]:
    return [
        {"id": d.id, "name": d.name, "state": d.state, "progress": d.progress, "cause": (d.cause or {}).get("message")}
        for d in view.documents
    ]


def _turn(record: TurnRecord) -> Json:
    return record.model_dump(include=_OF_A_TURN) | {
        "question": record.question and record.question.question_text,
        "failure": record.failure,
        "offers_editor": record.offers_editor,
        "reply": record.reply,
        "is_offer": any(event.type == "approval_requested" for event in record.events),
    }


CALLS = (create, look, act, stop, discard_unfinished, earlier_turns)
