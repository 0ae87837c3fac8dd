"""What a user can do in an interview. Each action is one turn."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from bpmn_studio.base.language import Language
from bpmn_studio.process.edits import Edit
from bpmn_studio.process.nodes import Text, Value


class Begin(Value):
    """The first turn. `artifact` is the hash of a stored process to start from."""

    kind: Literal["begin"] = "begin"
    artifact: str | None = None


class Say(Value):
    """A chat message. `selection` is what "this" means in it."""

    kind: Literal["say"] = "say"
    text: Text
    selection: list[str] = []


class Choose(Value):
    """A click on an option of the pending question."""

    kind: Literal["choose"] = "choose"
    question_key: str
    option: int


class PassOn(Value):
    """Leaves the pending question as an open point, or asks for its reason."""

    kind: Literal["pass_on"] = "pass_on"
    how: Literal["skip", "dont_know", "why_ask"] = "skip"


class Ask(Value):
    """Asks the question of a finding or an open point now. With no key, asks the optional questions in turn."""

    kind: Literal["ask"] = "ask"
    key: str | None = None


class Dismiss(Value):
    """Says that a finding which is worth asking needs no answer."""

    kind: Literal["dismiss"] = "dismiss"
    key: str


class Listen(Value):
    """The "just listen" switch: while it is on, all questions wait."""

    kind: Literal["listen"] = "listen"
    on: bool


class SetLanguage(Value):
    kind: Literal["set_language"] = "set_language"
    language: Language


class WalkThrough(Value):
    """Tells the process back, and asks about its scenarios from this one on."""

    kind: Literal["walk_through"] = "walk_through"
    scenario: int = Field(default=0, ge=0)


class EditByHand(Value):
    """With `asks_first`, edits that would do much more than they name are refused as `needs_consent`."""

    kind: Literal["edit"] = "edit"
    edits: list[Edit]
    asks_first: bool = False


class Drag(Value):
    """Pins an element's top left corner here, and moves those `along` as far. Another lane reassigns a step."""

    kind: Literal["drag"] = "drag"
    element_id: str
    x: float = Field(ge=-1e6, le=1e6)
    y: float = Field(ge=-1e6, le=1e6)
    along: list[str] = []


class TidyUp(Value):
    kind: Literal["tidy_up"] = "tidy_up"


class Undo(Value):
    """Undoes the last change, or that of an earlier `turn`, keeping the later ones that still apply.

    With `to_replace`, the studio then asks what belongs in its place.
    """

    kind: Literal["undo"] = "undo"
    turn: int | None = None
    to_replace: bool = False


class Redo(Value):
    kind: Literal["redo"] = "redo"


class Restore(Value):
    """Makes the process what it was after a turn. The later turns stay in the history."""

    kind: Literal["restore"] = "restore"
    turn: int


class ReadDocument(Value):
    """Reads a stored file: see `Studio.attach`. Of a drawing only the `pages` are read, if any are given.

    With `replaces` it takes the place of the process, and is not compared with it.
    """

    kind: Literal["read_document"] = "read_document"
    document_id: str
    pages: list[int] = []
    replaces: bool = False


class ReadPaste(Value):
    """Reads a message as a document: it was too long for the chat, or holds a flowchart."""

    kind: Literal["read_paste"] = "read_paste"
    blob: str


class Reconcile(Value):
    """Accepts or declines rows of the comparison with a second source, by their keys."""

    kind: Literal["reconcile"] = "reconcile"
    accept: list[str] = []
    decline: list[str] = []


class Approve(Value):
    kind: Literal["approve"] = "approve"
    name: Text = ""
    comment: Text = ""


class Reject(Value):
    kind: Literal["reject"] = "reject"
    reason: Text = ""


Action = Annotated[
    Begin
    | Say
    | Choose
    | PassOn
    | Ask
    | Dismiss
    | Listen
    | SetLanguage
    | WalkThrough
    | EditByHand
    | Drag
    | TidyUp
    | Undo
    | Redo
    | Restore
    | ReadDocument
    | ReadPaste
    | Reconcile
    | Approve
    | Reject,
    Field(discriminator="kind"),
]
ACTIONS: TypeAdapter[Action] = TypeAdapter(Action)
