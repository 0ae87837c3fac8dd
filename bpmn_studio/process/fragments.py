"""Fragments: what someone said, as nested blocks, before it has ids, gateways or joins.

A fragment is a list of blocks that run one after another. A list whose last block is `End` or `GoTo`
does not go on to what follows. Every other list does, and the compiler adds the joins.
"""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from bpmn_studio.process.nodes import Note, Text, Value

StepKind = Literal["user", "service", "script", "send", "receive", "manual", "rule", "call", "plain"]


class Said(Value):
    """Where a block or an edit came from. With no quote, that of the edit or the whole message stands."""

    quote: Text | None = None
    assumed: bool = False


class Keyed(Said):
    """`key` names the new element, so that a `GoTo` or a later edit in the same batch can use it as an id."""

    key: str | None = None


class Step(Keyed):
    block: Literal["step"] = "step"
    label: Text
    role: Text | None = None
    kind: StepKind = "user"
    description: Text | None = None
    reads: list[Text] = []
    writes: list[Text] = []
    notes: list[Note] = []


class Branch(Said):
    """With no blocks it goes straight to the join. `key` names its arrow."""

    condition: Text | None = None
    blocks: list[Block] = []
    is_default: bool = False
    key: str | None = None


class Choice(Keyed):
    """Exactly one branch runs. A lone branch gets an assumed "otherwise" that goes straight on."""

    block: Literal["choice"] = "choice"
    label: Text = ""
    branches: list[Branch]


class OneOrMore(Keyed):
    block: Literal["one_or_more"] = "one_or_more"
    label: Text = ""
    branches: list[Branch]


class Parallel(Keyed):
    block: Literal["parallel"] = "parallel"
    branches: list[list[Block]]


class Repeat(Keyed):
    """`body`, then the question `label`: on `again` run `rework` and the body once more, on `done` go on."""

    block: Literal["repeat"] = "repeat"
    body: list[Block]
    label: Text = ""
    again: Text | None = None
    done: Text | None = None
    rework: list[Block] = []


class ForEach(Keyed):
    """A multi-instance sub-process. A body of one step becomes that step with the marker."""

    block: Literal["for_each"] = "for_each"
    label: Text
    body: list[Block]
    sequential: bool = True


class Phase(Keyed):
    """A named sub-process."""

    block: Literal["phase"] = "phase"
    label: Text
    body: list[Block] = []


class Wait(Keyed):
    block: Literal["wait"] = "wait"
    label: Text
    trigger: Literal["timer", "message"] = "message"
    timer: Text | None = Field(default=None, description="ISO 8601, such as P3D.")


class OnEvent(Keyed):
    """A timeout or failure of the step, or the wait, just before this block.

    Unless they end or go elsewhere, interrupting `blocks` rejoin the flow straight after that step.
    Blocks that do not interrupt (a reminder) end on their own.
    """

    block: Literal["on_event"] = "on_event"
    trigger: Literal["timer", "error", "message"]
    label: Text = ""
    timer: Text | None = Field(default=None, description="ISO 8601, such as P3D.")
    interrupting: bool = True
    blocks: list[Block] = []


class GoTo(Said):
    """Continues at an existing node or a key, through a merging gateway in front of it."""

    block: Literal["go_to"] = "go_to"
    target: str


class End(Keyed):
    block: Literal["end"] = "end"
    label: Text = ""
    terminate: bool = False


Block = Annotated[
    Step | Choice | OneOrMore | Parallel | Repeat | ForEach | Phase | Wait | OnEvent | GoTo | End,
    Field(discriminator="block"),
]

for _model in (Branch, Choice, OneOrMore, Parallel, Repeat, ForEach, Phase, OnEvent):
    _model.model_rebuild()
