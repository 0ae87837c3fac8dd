"""The `detect_intent` node: what the user wants, and which way the turn goes."""

from bpmn_studio.analyst.protocol import Intent, Reading
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.importers.flowcharts.formats.mermaid_text import flowcharts_in
from bpmn_studio.importers.pasting import holds_jumps, holds_step_table
from bpmn_studio.interview import actions as a
from bpmn_studio.interview import asking
from bpmn_studio.interview.reading import asks_something, is_aside, read_message
from bpmn_studio.interview.state import STATE_VERSION, UserIntent
from bpmn_studio.interview.work import Work, has_steps
from bpmn_studio.language.detection import detect_language
from bpmn_studio.language.folding import fold
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.normal import with_unique_ids
from bpmn_studio.process.questions import Answer

_ROUTES: dict[Intent, tuple[UserIntent, str]] = {
    "describe": ("continue_interview", "analyzer"),
    "topic": ("continue_interview", "analyzer"),
    "finished": ("continue_interview", "analyzer"),
    "edit": ("modify_structure", "analyzer"),
    "answer": ("answer", "analyzer"),
    "skip": ("answer", "chat"),
    "dont_know": ("answer", "chat"),
    "why_ask": ("answer", "chat"),
    "undo": ("undo", "history"),
    "redo": ("redo", "history"),
    "go_back": ("go_back", "history"),
    "summary": ("summary", "chat"),
    "process_question": ("process_question", "knowledge"),
    "bpmn_question": ("bpmn_question", "knowledge"),
    "approve": ("approve_artifact", "critic"),
    "reject": ("reject_artifact", "chat"),
    "cancel": ("cancel", "chat"),
    "off_topic": ("off_topic", "chat"),
    "other_language": ("unclear", "chat"),
    "unclear": ("unclear", "chat"),
    "studio_question": ("studio_question", "knowledge"),
    "request": ("request", "knowledge"),
    "remark": ("remark", "chat"),
    "keep": ("remark", "chat"),
    "no_process": ("off_topic", "chat"),
    "misread": ("undo", "history"),
    "lost": ("unclear", "chat"),
}
_ACTION_ROUTES: dict[type, tuple[UserIntent, str]] = {
    a.EditByHand: ("modify_structure", "analyzer"),
    a.Drag: ("modify_structure", "updater"),
    a.TidyUp: ("modify_structure", "updater"),
    a.Undo: ("undo", "history"),
    a.Redo: ("redo", "history"),
    a.Restore: ("go_back", "history"),
    a.ReadDocument: ("continue_interview", "importer"),
    a.ReadPaste: ("continue_interview", "importer"),
    a.Reconcile: ("modify_structure", "importer"),
    a.Approve: ("approve_artifact", "critic"),
    a.Reject: ("reject_artifact", "chat"),
    a.WalkThrough: ("summary", "chat"),
    a.Begin: ("continue_interview", "critic"),
}
_SHORT_MESSAGE = 4


def detect_intent(work: Work) -> None:
    action = work.action
    work.state["turn"], work.state["revision_count"], work.state["knowledge_context"] = work.context.number, 0, []
    work.scratch.started_from = work.state.get("process_artifact")
    if isinstance(action, a.Say):
        _read(work, action)
    elif isinstance(action, a.Choose):
        _choose(work, action)
    else:
        if isinstance(action, a.Begin):
            _begin(work, action)
        _follow_action(work, action)


def _follow_action(work: Work, action: a.Action) -> None:
    work.state["action"] = action.model_dump(mode="json")
    work.state["user_intent"], work.scratch.route = _ACTION_ROUTES.get(type(action), ("continue_interview", "chat"))
    is_about_question = isinstance(action, a.PassOn) and action.how == "why_ask"
    work.scratch.is_aside = is_about_question or isinstance(action, a.Drag | a.TidyUp | a.SetLanguage)


def _follow_reading(work: Work, reading: Reading) -> None:
    work.scratch.reading = reading
    work.state["user_intent"], work.scratch.route = _ROUTES[reading.intent]
    work.scratch.is_aside = is_aside(reading)
    pending = work.agenda.pending
    if reading.intent in ("keep", "lost", "misread") and pending and pending.is_passing:
        work.agenda.pending = None
    if work.scratch.route == "history" or reading.intent == "lost":
        return
    if pending and pending.replaces and asking.tells_steps(reading):
        work.scratch.route = "history"
    elif reading.edits or reading.answer or (reading.intent == "remark" and reading.questions):
        work.scratch.route = "analyzer"
    elif work.scratch.route == "chat" and asks_something(reading):
        work.scratch.route = "knowledge"


def _begin(work: Work, action: a.Begin) -> None:
    work.state.update(
        {"state_version": STATE_VERSION, "messages": [], "user_approved": False, "last_update": None, "approvals": None}
    )
    given = work.load_artifact(action.artifact) if action.artifact else ProcessArtifact(language=work.language)
    work.add_version(with_unique_ids(given))
    work.tell("welcome_to_copy" if given.nodes else "welcome")


def _choose(work: Work, action: a.Choose) -> None:
    pending = work.agenda.pending
    if pending is None or pending.question.key != action.question_key:
        raise StudioError(ErrorCode.STALE_VIEW, "interview.question_gone")
    if not 0 <= action.option < len(pending.question.choices):
        raise StudioError(ErrorCode.NOT_FOUND, "interview.no_such_option")
    work.scratch.said = pending.question.choices[action.option].label
    _answer(work, Reading(intent="answer", answer=Answer(option=action.option), memory=work.agenda.memory))


def _answer(work: Work, reading: Reading) -> None:
    """An option that stands for an action is that action."""
    pending = work.agenda.pending
    option = reading.answer.option if reading.answer else None
    if pending and option in pending.commands and not reading.edits:
        work.agenda.pending = None
        _follow_action(work, pending.commands[option])
    else:
        _follow_reading(work, reading)


def _read(work: Work, action: a.Say) -> None:
    text = action.text.strip()
    work.scratch.said = text
    work.state["user_intent"] = "unclear"
    spoken_so_far, is_under_way = work.language, has_steps(work.artifact)
    language = None if work.agenda.has_chosen_language else detect_language(text[: limits.MESSAGE_CHARACTERS])
    if language and (len(text.split()) >= _SHORT_MESSAGE or not is_under_way):
        work.state["language"] = language
    if not text:
        work.scratch.is_aside = True
        work.tell("empty_message")
    elif len(data := text.encode(errors="replace")) <= limits.FILE_BYTES and (
        flowcharts_in(text) or (not is_under_way and _is_read_by_code(work, text))
    ):
        _follow_action(work, a.ReadPaste(blob=work.store.blobs.put_bytes(work.interview_id, data)))
    elif len(text) > limits.MESSAGE_CHARACTERS:
        _offer_as_document(work, text)
    elif (option := _typed_option(work, text)) is not None:
        _answer(work, Reading(intent="answer", answer=Answer(option=option), memory=work.agenda.memory))
    else:
        reading = read_message(work)
        # A name given as an answer, or words that were not understood, say nothing about the user's language.
        if reading.intent == "other_language" or (is_under_way and reading.intent in ("answer", "unclear", "lost")):
            work.state["language"] = spoken_so_far
        _answer(work, reading)


def _is_read_by_code(work: Work, text: str) -> bool:
    """Such a paste is taken as a file, so that the two give one process."""
    return holds_step_table(text) or (not work.analyst.can_repair and holds_jumps(text))


def _typed_option(work: Work, text: str) -> int | None:
    options = work.agenda.pending.question.options if work.agenda.pending else []
    return next((i for i, label in enumerate(options) if fold(label).strip(".!") == fold(text).strip(".!")), None)


def _offer_as_document(work: Work, text: str) -> None:
    work.scratch.said = shortened(text, 300)
    work.fail(StudioError(ErrorCode.LIMIT_EXCEEDED, "interview.too_long", limit=limits.MESSAGE_CHARACTERS))
    if len(data := text.encode()) <= limits.FILE_BYTES:
        work.scratch.ask_now = asking.paste_question(work, work.store.blobs.put_bytes(work.interview_id, data))
