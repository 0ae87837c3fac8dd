"""What a checkpoint holds. All of it is plain JSON, and what is large is a blob's hash."""

from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.base.language import Language
from bpmn_studio.exporters.dossier import Approval
from bpmn_studio.interview.actions import Action
from bpmn_studio.process.edits import Edit
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.questions import Option, Question

STATE_VERSION = 1
MESSAGE_WINDOW = 8
MESSAGE_EXCERPT = 400

Json = dict[str, Any]
Phase = Literal["clarification", "validation", "generation", "completed"]
UserIntent = Literal[
    "continue_interview",
    "modify_structure",
    "approve_artifact",
    "reject_artifact",
    "cancel",
    "answer",
    "undo",
    "redo",
    "go_back",
    "summary",
    "process_question",
    "bpmn_question",
    "studio_question",
    "request",
    "remark",
    "off_topic",
    "unclear",
]


class AgentState(TypedDict, total=False):
    state_version: int
    turn: int
    language: Language
    messages: list[dict[str, str]]
    """The last few, shortened. The transcript is derived from the turns."""
    process_artifact: str
    current_phase: Phase
    revision_count: int
    is_sufficient: bool
    user_approved: bool
    missing_info: list[str]
    last_update: str | None
    knowledge_context: list[str]
    user_intent: UserIntent
    agenda: str
    version: str
    """The top of the undo chain."""
    redo: list[str]
    approvals: str | None
    action: Json | None
    scratch: Json | None
    """What the nodes of one turn hand to each other. It is empty between turns."""
    finished: Json


class Asked(BaseModel):
    """A question with what only the interview knows: options that are actions, and a doer named ahead of the step."""

    question: Question
    commands: dict[int, Action] = {}
    role: str | None = None
    scenario: int | None = None
    parent: Question | None = None
    """The question that this one follows up, and lapses with."""
    is_passing: bool = False
    """It is about one message: it lapses when the user talks past it, and is never an open point."""
    replaces: int | None = None
    """The turn that the user has called wrong. Steps told now take its place."""


class Passed(BaseModel):
    """An answer that changed nothing, such as a skip, with the findings that it dismissed."""

    turn: int
    question: Question
    dismissed: list[str] = []


class LastReading(BaseModel):
    """What "that is not what I meant" needs to know of the turn before it."""

    turn: int
    intent: str
    rivals: list[Option] = []


class Comparison(BaseModel):
    """A second source that is waiting to be accepted row by row."""

    name: str
    artifact: str
    declined: list[str] = []
    is_revision: bool = False


class Agenda(BaseModel):
    """What has been asked, and what is still to ask."""

    pending: Asked | None = None
    doubts: list[Asked] = []
    domain_questions: list[Question] = []
    asked: list[str] = []
    from_critic: list[str] = []
    """The keys in `asked` that are findings, and so lapse with them."""
    dismissed: list[str] = []
    open_points: list[Question] = []
    one_by_one: list[str] = []
    """The findings that the user wants asked apart."""
    passed: list[Passed] = []
    last_reading: LastReading | None = None
    lapsed_approvals: list[str] = []
    """The content hashes of approvals that a change withdrew, and that undoing it brings back."""
    optional_left: int = 3
    """How many more optional questions may be asked unprompted."""
    is_guided: bool = False
    is_listening: bool = False
    was_offered: bool = False
    has_chosen_language: bool = False
    walked_through: str | None = None
    """The content hash of the version whose scenarios were all confirmed."""
    scenario_reached: int = 0
    next_id: int = 1
    """Undo does not take this back: a new element must not inherit what was asked about an undone one."""
    comparison: Comparison | None = None
    focus: list[str] = []
    memory: Json = {}


class Batch(BaseModel):
    edits: list[Edit]
    source: Source
    next_id: int = 1


class Version(BaseModel):
    """One link of the undo chain. `batches` made it from its parent; with none, it cannot be made again."""

    artifact: str
    turn: int
    parent: str | None = None
    batches: list[Batch] = []
    rebased: str | None = None
    """Where a turn was taken out: the top of the chain as it would be without that turn."""
    only_positions: bool = False
    said: str = ""
    answered: str | None = None
    focus: list[str] = []
    memory: Json = {}


class ApprovedFiles(BaseModel):
    approval: Approval
    artifact: str
    files: dict[str, str]


class Failure(BaseModel):
    code: str
    message: str
    retryable: bool


class Scratch(BaseModel):
    route: str = "chat"
    said: str = ""
    reading: Reading | None = None
    rejected: list[tuple[Reading, str]] = []
    batches: list[Batch] = []
    contradictions: list[Edit] = []
    answered: str | None = None
    is_narrating: bool = False
    is_aside: bool = False
    """Chatter, a question or a request: the pending question waits."""
    has_passed: bool = False
    is_quiet: bool = False
    """The reply ends without a new question."""
    ask_now: Asked | None = None
    offers_editor: str | None = None
    started_from: str | None = None
    files: dict[str, str] = {}
    schema_errors: list[str] = []
    lines: list[str] = []
    closing: list[str] = []
    failure: Failure | None = None
