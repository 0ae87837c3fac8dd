"""The edit that the outline makes: elements and flows that come, go or change places, with the ids that they get.

Fields that name an element have the names that they have in other edits, so that `with_references` finds them.
"""

from typing import Literal

from pydantic import Field

from bpmn_studio.process.fragments import Said
from bpmn_studio.process.nodes import BPMNNode, Text, Value


class Newcomer(Said):
    """`inside` is a process or a sub-process, and `source` the step that a boundary event is attached to."""

    node: BPMNNode
    inside: str
    source: str | None = None


class Alteration(Value):
    """Sets the fields that are given."""

    target: str
    inside: str | None = None
    source: str | None = None
    interrupts: bool | None = None
    terminates: bool | None = None
    loses_role: bool = False


class Arrow(Said):
    id: Text
    source: str
    target: str
    condition: Text | None = None
    before: str | None = Field(default=None, description="Where a flow that is not new has to lead beforehand.")


class Rewire(Said):
    """It closes no gap and adds no join, and is refused if the flows are not as they were when it was worked out."""

    op: Literal["rewire"] = "rewire"
    added: list[Newcomer] = []
    altered: list[Alteration] = []
    arrows: list[Arrow] = []
    removed: list[str] = []
