"""Questions, each of which knows what to do with its answer."""

from typing import Literal

from bpmn_studio.process.edits import AddBranch, AddHandler, AttachData, Describe, Edit, Insert, Reassign
from bpmn_studio.process.fragments import Block
from bpmn_studio.process.nodes import Text, Value


class ClarificationQuestion(Value):
    question_text: Text
    question_type: Literal["confirmation", "selection", "open"] = "open"
    options: list[Text] = []
    context_reason: Text = ""


class Option(Value):
    """An offered answer with its ready edits. With none, it says that things are right as they are.

    `follow_up` is asked next, for an answer such as "Yes, it can fail" that needs more words.
    """

    label: Text
    edits: list[Edit] = []
    means: Literal["yes", "no"] | None = None
    follow_up: "Question | None" = None


class Answer(Value):
    """A typed reply to the pending question, as an analyst read it: an option's index, a short text, or steps."""

    option: int | None = None
    text: Text | None = None
    blocks: list[Block] = []


class Question(ClarificationQuestion):
    """`key` is the same whenever the same thing is asked, so that it is never asked twice.

    `template` holds the edits that a typed answer completes: a role fills each `Reassign`; a text fills the
    label, name or condition; steps go in front of the template's own blocks.
    """

    key: str
    about: list[str] = []
    choices: list[Option] = []
    expects: Literal["role", "text", "steps", "option"] = "option"
    template: list[Edit] = []

    def model_post_init(self, _context: object, /) -> None:
        if self.choices:
            self.__dict__["options"] = [choice.label for choice in self.choices]

    def edits_for(self, answer: Answer) -> list[Edit] | None:
        """None if the answer does not fit the question."""
        if answer.option is not None:
            return self.choices[answer.option].edits if 0 <= answer.option < len(self.choices) else None
        if self.expects == "steps" and answer.blocks:
            return [_with_blocks(edit, answer.blocks) for edit in self.template] or None
        if self.expects in ("role", "text") and answer.text:
            return [_with_text(edit, answer.text) for edit in self.template] or None
        return None


def _with_blocks(edit: Edit, blocks: list[Block]) -> Edit:
    if isinstance(edit, Insert | AddBranch):
        return edit.model_copy(update={"blocks": _joined(blocks, edit.blocks)})
    if isinstance(edit, AddHandler):
        handler = edit.handler.model_copy(update={"blocks": _joined(blocks, edit.handler.blocks)})
        return edit.model_copy(update={"handler": handler})
    return edit


def _joined(answered: list[Block], template: list[Block]) -> list[Block]:
    return answered if answered[-1].block in ("end", "go_to") else [*answered, *template]


def _with_text(edit: Edit, text: str) -> Edit:
    if isinstance(edit, AddHandler):
        return edit.model_copy(update={"handler": edit.handler.model_copy(update={"label": text})})
    fields: dict[type, str] = {Reassign: "role", Describe: "name", AttachData: "name", AddBranch: "condition"}
    field = fields.get(type(edit), "label")
    return edit.model_copy(update={field: text}) if field in type(edit).model_fields else edit


Option.model_rebuild()
