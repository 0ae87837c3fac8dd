"""What the reports say about a process besides the artifact."""

from dataclasses import dataclass, field
from datetime import datetime

from bpmn_studio.base.language import Language
from bpmn_studio.diagram.overlay import Overlay, assumed_ids
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.nodes import Text, Value


class Approval(Value):
    """The approval of one exact version. `user_id` is who was signed in, and `name` how they signed."""

    name: Text
    user_id: str
    at: datetime
    content_hash: str
    turn: int
    comment: Text = ""


@dataclass(frozen=True)
class Utterance:
    is_user: bool
    text: str
    at: datetime


@dataclass(frozen=True)
class Dossier:
    """`dismissed` holds finding keys. `as_is` is the process that a to-be was copied from."""

    language: Language
    is_draft: bool = False
    approval: Approval | None = None
    open_points: list[str] = field(default_factory=list)
    dismissed: frozenset[str] = frozenset()
    transcript: list[Utterance] = field(default_factory=list)
    as_is: ProcessArtifact | None = None
    docx_template: bytes | None = None
    approval_number: int | None = None
    """Which of the process's approvals this is, counting from 1, if it has had several."""

    def overlay(self, artifact: ProcessArtifact) -> Overlay:
        """What was only assumed is drawn as such until the process is approved."""
        return Overlay(assumed=frozenset() if self.approval else assumed_ids(artifact), numbers=step_numbers(artifact))
