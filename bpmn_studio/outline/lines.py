"""What an outline is made of."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.process.nodes import Text, Value

LineKind = Literal[
    "start", "step", "phase", "wait", "decision", "parallel", "branch", "handler", "join", "go_to", "gap", "end", "pool"
]
DEEPEST = 120


class Line(Value):
    """One element, and each line leads to the next. `id` is the element's, and a `branch` is a flow.

    Under a decision or a `parallel` are its branches, under a step its handlers, and under those and a phase or a
    pool their own lines. A `go_to` is a jump, and a `gap` says that nothing connects the lines on its two sides.
    """

    id: Text
    kind: LineKind
    depth: int = Field(default=0, ge=0, le=DEEPEST)
    text: Text = ""
    role: Text | None = None
    variant: str = Field(default="", description="The kind of a task or a gateway, or the trigger of an event.")
    target: str | None = Field(default=None, description="The line that a jump leads to.")
    description: Text | None = Field(default=None, description="For a new step.")
    interrupts: bool = False
    is_assumed: bool = False
    is_new: bool = Field(default=False, description="Not saved yet, so that it can be left out if it is refused.")
    is_unjoined: bool = Field(default=False, description="Concurrent branches that go on with no join of their own.")
    awaits: bool = Field(default=False, description="A gateway that waits for the flows into it.")
    opened_by: str | None = Field(default=None, description="A phase's plain start, which has no line.")
    closed_by: str | None = Field(default=None, description="The plain end or the join of a block, which has no line.")
    entry: str | None = Field(default=None, description="The flow by which a jump enters a gateway that waits.")


@dataclass
class Item:
    """A line with those that are indented under it."""

    line: Line
    children: list["Item"] = field(default_factory=list)

    def under(self, kind: LineKind) -> list["Item"]:
        return [child for child in self.children if child.line.kind == kind]

    @property
    def body(self) -> list["Item"]:
        return [child for child in self.children if child.line.kind not in ("branch", "handler")]

    def lines(self) -> list[Line]:
        return [self.line, *(line for child in self.children for line in child.lines())]


def nested(lines: list[Line]) -> list[Item]:
    top: list[Item] = []
    around: list[Item] = []
    for line in lines:
        while around and around[-1].line.depth >= line.depth:
            around.pop()
        item = Item(line)
        (around[-1].children if around else top).append(item)
        around.append(item)
    return top


class LinesRefused(StudioError):
    """The reason is about these lines."""

    def __init__(self, reason: str, *lines: Line) -> None:
        super().__init__(ErrorCode.EDIT_REFUSED, f"outline.refused.{reason}")
        self.lines = lines
