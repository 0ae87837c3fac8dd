"""The one door for the pages, the command line and Python callers.

    with Studio() as studio:
        interview = studio.create("en")
        print(studio.say(interview, "The clerk checks the order and the warehouse ships it.").reply)
        xml = studio.export(interview, "bpmn").data

Every call checks the user's access, and every failure that a user can meet is a `StudioError`.
"""

import copy
from collections.abc import Callable
from functools import cache
from types import TracebackType
from typing import Self
from uuid import uuid4

from bpmn_studio.analyst.choice import choose_analyst
from bpmn_studio.analyst.protocol import Analyst
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.events import Event
from bpmn_studio.base.language import Language
from bpmn_studio.base.settings import Settings, load_settings
from bpmn_studio.base.text import one_line
from bpmn_studio.explain.knowledge import Passage
from bpmn_studio.interview import actions
from bpmn_studio.interview.actions import Action
from bpmn_studio.interview.downloads import Download, download
from bpmn_studio.interview.records import InterviewView, TurnRecord
from bpmn_studio.interview.runner import Runner, Submission
from bpmn_studio.interview.views import latest, record_of, view_of
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.edits import Describe, Edit
from bpmn_studio.process.evidence import Source, inherited
from bpmn_studio.process.update import check_limits
from bpmn_studio.storage.access import LOCAL_USER, Access, User
from bpmn_studio.storage.catalogue import Page
from bpmn_studio.storage.store import open_store
from bpmn_studio.storage.turns import InnerState

__all__ = ["Access", "Studio", "StudioError", "User", "actions"]


class Studio:
    """Safe to share between threads. With no `analyst`, the settings choose one when it is first needed."""

    def __init__(self, settings: Settings | None = None, *, user: User = LOCAL_USER, analyst: Analyst | None = None):
        self.settings = settings or load_settings()
        self.user = user
        self._analyst = cache(lambda: analyst or choose_analyst(self.settings))
        self._store = open_store(self.settings)
        self._runner = Runner(self._store, is_traced=self.settings.tracing)

    def as_user(self, user: User, analyst: Analyst | None = None) -> "Studio":
        """The same studio and connections, for another user, or with another analyst."""
        other = copy.copy(self)
        other.user = user
        if analyst is not None:
            other._analyst = cache(lambda: analyst)
        return other

    @property
    def analyst(self) -> Analyst:
        return self._analyst()

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    # Interviews

    def create(self, language: Language = "en", artifact: ProcessArtifact | None = None) -> str:
        """Starts an interview, empty or on a process, and returns its id."""
        if artifact:
            check_limits(artifact)
        return self._begin(self._store.catalogue.create(self.user, language).id, artifact)

    def duplicate(self, interview_id: str, *, to_be: bool = False, turn: int | None = None) -> str:
        """A new interview on a copy of the process, with the same ids, as it stands or as it stood after a turn.

        A to-be stays linked to that version, and a copy of a to-be to the same as-is.
        """
        self._require(interview_id, Access.VIEW)
        store = self._store
        head, now = latest(store, interview_id)
        version = head.artifact_hash if turn is None else store.turns.get(interview_id, turn).artifact_hash
        name = now.artifact.process_name or say("process.untitled", now.language)
        renaming = Describe(name=now.say("to_be_name" if to_be else "copy_name", name=name))
        artifact = apply_edits(inherited(now.load_artifact(version), name), [renaming], Source()).artifact
        own = store.catalogue.get(interview_id)
        based_on, base = (interview_id, version) if to_be else (own.based_on, own.base_artifact_hash)
        entry = store.catalogue.create(
            self.user, now.language, based_on=based_on, base_artifact_hash=base, copied_from=interview_id
        )
        if template := store.documents.template(interview_id):
            store.documents.set_template(entry.id, template.name, store.documents.content(interview_id, template))
        return self._begin(entry.id, artifact)

    def _begin(self, interview_id: str, artifact: ProcessArtifact | None) -> str:
        try:
            stored = self._store.artifacts.put(interview_id, artifact) if artifact else None
            self.act(interview_id, actions.Begin(artifact=stored))
        except StudioError:
            self._store.delete(interview_id)
            raise
        return interview_id

    def interviews(
        self, search: str = "", *, archived: bool = False, status: str | None = None, limit: int = 24, offset: int = 0
    ) -> Page:
        """The user's own and shared interviews, the latest first. `status` is a phase."""
        return self._store.catalogue.search(
            self.user, search, archived=archived, status=status, limit=limit, offset=offset
        )

    def archive(self, interview_id: str, archived: bool = True) -> None:
        self._require(interview_id, Access.OWN)
        self._store.catalogue.archive(interview_id, archived)

    def delete(self, interview_id: str) -> None:
        """Removes all of it, documents included, for good."""
        self._require(interview_id, Access.OWN)
        self._store.delete(interview_id)

    def share(self, interview_id: str, email: str, access: Access | None) -> None:
        """Lets someone view, edit or approve. None takes that away."""
        self._require(interview_id, Access.OWN)
        self._store.sharing.share(interview_id, email, access)

    def shared_with(self, interview_id: str) -> dict[str, Access]:
        self._require(interview_id, Access.OWN)
        return self._store.sharing.grants(interview_id)

    # Turns

    def act(
        self,
        interview_id: str,
        action: Action,
        *,
        request_id: str | None = None,
        seen_turn: int | None = None,
        on_event: Callable[[Event], None] | None = None,
        should_stop: Callable[[], bool] | None = None,
    ) -> TurnRecord:
        """Runs one turn and waits for it.

        An action sent again with the same `request_id` counts once. With `seen_turn`, it is refused if the
        interview has moved on since. If it raises, the interview is as it was.
        """
        decides = isinstance(action, actions.Approve | actions.Reject)
        self._require(interview_id, Access.APPROVE if decides else Access.EDIT)
        submission = Submission(
            interview_id,
            action,
            self.user,
            self._analyst,
            request_id or uuid4().hex,
            seen_turn,
            on_event or (lambda _: None),
            should_stop or (lambda: False),
        )
        return self._runner.run(submission)

    def say(self, interview_id: str, text: str) -> TurnRecord:
        return self.act(interview_id, actions.Say(text=text))

    def choose(self, interview_id: str, option: int) -> TurnRecord:
        """Picks an option of the pending question, counting from 0."""
        question = self.view(interview_id).question
        return self.act(interview_id, actions.Choose(question_key=question.key if question else "", option=option))

    def edit(self, interview_id: str, *edits: Edit) -> TurnRecord:
        return self.act(interview_id, actions.EditByHand(edits=[*edits]))

    def approve(self, interview_id: str, name: str = "", comment: str = "") -> TurnRecord:
        """If something must be fixed first, the record's `failure` lists it."""
        return self.act(interview_id, actions.Approve(name=name, comment=comment))

    def attach(self, interview_id: str, name: str, data: bytes) -> actions.ReadDocument:
        """Stores a file, and returns the action that reads it."""
        self._require(interview_id, Access.EDIT)
        name = _checked_name(name, data)
        return actions.ReadDocument(document_id=self._store.documents.add(interview_id, name, data).id)

    def retry(self, interview_id: str) -> TurnRecord:
        """Runs the view's `unfinished` action again."""
        view = self.view(interview_id)
        if view.unfinished is None:
            raise StudioError(ErrorCode.NOT_FOUND, "interview.nothing_to_retry")
        return self.act(interview_id, view.unfinished.action, seen_turn=view.turn)

    def discard_unfinished(self, interview_id: str) -> None:
        self._require(interview_id, Access.EDIT)
        with self._store.lock(interview_id):
            self._store.turns.discard_pending(interview_id)

    def remove_document(self, interview_id: str, document_id: str) -> None:
        """What was drawn from it stays in the process."""
        self._require(interview_id, Access.EDIT)
        self._store.documents.remove(interview_id, document_id)

    def use_template(self, interview_id: str, data: bytes | None, name: str = "") -> None:
        """A client's Word template for this interview's documents, or None for ours. A bad one is refused now."""
        self._require(interview_id, Access.EDIT)
        if data is not None:
            name = _checked_name(name, data)
            self.export(interview_id, "docx", docx_template=data)
        self._store.documents.set_template(interview_id, name, data)

    def name_version(self, interview_id: str, turn: int, name: str) -> None:
        self._require(interview_id, Access.EDIT)
        self._store.turns.name_version(interview_id, turn, one_line(name))

    # Reading

    def view(self, interview_id: str) -> InterviewView:
        return view_of(self._store, interview_id, self._require(interview_id, Access.VIEW))

    def turns(self, interview_id: str, *, last: int = 50, before: int | None = None) -> list[TurnRecord]:
        """A page of the transcript, oldest first."""
        self._require(interview_id, Access.VIEW)
        return [record_of(turn) for turn in self._store.turns.page(interview_id, last=last, before=before)]

    def named_versions(self, interview_id: str) -> list[TurnRecord]:
        self._require(interview_id, Access.VIEW)
        return [record_of(turn) for turn in self._store.turns.named(interview_id)]

    def artifact(self, interview_id: str, turn: int | None = None) -> ProcessArtifact:
        """The process as it stands, or as it stood after a turn."""
        self._require(interview_id, Access.VIEW)
        found = latest(self._store, interview_id)[0] if turn is None else self._store.turns.get(interview_id, turn)
        return self._store.artifacts.get(interview_id, found.artifact_hash)

    def as_is(self, interview_id: str) -> ProcessArtifact | None:
        """The process that a to-be was copied from, as it was then."""
        self._require(interview_id, Access.VIEW)
        base = self._store.catalogue.get(interview_id).base_artifact_hash
        return self._store.artifacts.get(interview_id, base) if base else None

    def passages(self, interview_id: str, document_id: str) -> list[Passage]:
        """The text of one of the view's `documents`, in order. A diagram or a table of steps has none."""
        self._require(interview_id, Access.VIEW)
        return self._store.documents.passages(interview_id, document_id)

    def trace(self, interview_id: str, turn: int) -> list[InnerState]:
        """The states that a turn went through, for looking at: their inner shape is not promised to last."""
        self._require(interview_id, Access.VIEW)
        return self._store.turns.checkpoints_of(interview_id, turn)

    def export(
        self,
        interview_id: str,
        file_format: str = "bpmn",
        *,
        approval: int | None = None,
        docx_template: bytes | None = None,
        mark_draft: bool = True,
    ) -> Download:
        """The process as it stands, marked as a draft unless it is approved; or one of the view's `approvals`."""
        self._require(interview_id, Access.VIEW)
        return download(
            self._store, interview_id, file_format, approval=approval, template=docx_template, mark=mark_draft
        )

    def _require(self, interview_id: str, needed: Access) -> Access:
        return self._store.sharing.require(interview_id, self.user, needed)


def _checked_name(name: str, data: bytes) -> str:
    """A file's name without its folder. Refuses a file that is too big."""
    name = one_line(name.replace("\\", "/").rpartition("/")[2])
    if len(data) > limits.FILE_BYTES:
        raise StudioError(ErrorCode.LIMIT_EXCEEDED, "interview.file_too_big", name=name, limit=limits.FILE_BYTES >> 20)
    return name
