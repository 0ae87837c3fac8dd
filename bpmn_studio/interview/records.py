"""What an interview shows of itself: its turns, and how it stands now."""

from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel

from bpmn_studio.base.events import Event, Usage
from bpmn_studio.base.language import Language
from bpmn_studio.compare.matching import Row
from bpmn_studio.critic.findings import Criterion, Finding
from bpmn_studio.exporters.dossier import Approval
from bpmn_studio.interview.actions import Action
from bpmn_studio.interview.outstanding import Outstanding
from bpmn_studio.interview.state import Failure, Phase, UserIntent
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.questions import ClarificationQuestion, Question
from bpmn_studio.storage.access import Access
from bpmn_studio.storage.documents import Document


class TurnRecord(BaseModel):
    """One finished turn. All of its text is plain, never Markdown.

    The reply reads: `lines`, then `changes` as a list, then `closing`, then `question`.
    """

    number: int
    at: datetime
    user: str
    action: str
    intent: UserIntent
    said: str = ""
    lines: list[str] = []
    changes: list[str] = []
    closing: list[str] = []
    question: ClarificationQuestion | None = None
    changed_ids: list[str] = []
    can_undo: bool = False
    offers_editor: str | None = None
    """The id of an element whose editor the page should offer, after a correction that could not be read."""
    failure: Failure | None = None
    analyst: str | None = None
    usage: Usage = Usage()
    total_usage: Usage = Usage()
    timings: list[tuple[str, float]] = []
    """The graph's nodes, with their seconds."""
    events: list[Event] = []
    version_name: str | None = None

    @property
    def reply(self) -> str:
        question = [self.question.question_text] if self.question else []
        return "\n".join([*self.lines, *(f"• {change}" for change in self.changes), *self.closing, *question])


@dataclass(frozen=True)
class Unfinished:
    """An action that was saved but did not take effect. `Studio.retry` runs it again."""

    action: Action
    failure: Failure | None
    in_transcript: bool = False


@dataclass(frozen=True)
class InterviewView:
    """An interview at its last finished turn.

    While `is_busy`, `unfinished` is the action that is being worked on. `findings` leaves out the dismissed ones.
    `approval` is the one that stands, and `approvals` are all that were ever given.
    """

    id: str
    turn: int
    name: str
    language: Language
    access: Access
    artifact: ProcessArtifact
    artifact_hash: str
    phase: Phase
    criteria: list[Criterion]
    findings: list[Finding]
    sound: bool | None
    question: Question | None
    scenario: int | None
    open_points: list[Question]
    optional_questions: int
    can_approve: bool
    approval: Approval | None
    approvals: list[Approval]
    can_undo: bool
    can_redo: bool
    is_listening: bool
    changed_ids: list[str]
    unfinished: Unfinished | None
    is_busy: bool
    documents: list[Document]
    compared_with: str | None
    comparison: list[Row]
    based_on: str | None
    usage: Usage
    outstanding: list[Outstanding] = field(default_factory=list)
    template_name: str | None = None
