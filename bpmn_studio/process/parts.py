"""What an artifact holds besides nodes: connections, lanes, pools and its document's front matter."""

from typing import Literal

from pydantic import Field

from bpmn_studio.process.nodes import Origin, Text, Value


class BPMNEdge(Value):
    """A sequence flow. In an artifact it always has an id: one is made where it was left out."""

    id: Text = ""
    source_id: Text
    target_id: Text
    condition: Text | None = Field(default=None, description="The words on the arrow.")
    is_default: bool = False
    expression: Text | None = Field(
        default=None, description="An imported flow's formal condition. Empty if it has one with no text of its own."
    )
    origin: Origin = "stated"


class DataAssociation(Value):
    """`input` runs from data to a step, and `output` from a step to data."""

    id: Text
    source_ref: Text
    target_ref: Text
    association_type: Literal["input", "output"]
    is_hidden: bool = Field(default=False, description="An imported file's wiring of variables, which is not drawn.")


class MessageFlow(Value):
    """Each end is a node or a pool."""

    id: Text
    source_id: Text
    target_id: Text
    label: Text = ""
    origin: Origin = "stated"


class Association(Value):
    """The dotted line to an annotation or a compensating step. An end may be a flow."""

    id: Text
    source_id: Text
    target_id: Text
    direction: Literal["none", "one", "both"] = "none"


class Lane(Value):
    """Lanes are drawn in the order in which the artifact lists them."""

    id: Text
    name: Text = ""
    process_id: Text | None = Field(default=None, description="Left out for the artifact's main process.")
    parent_id: Text | None = Field(default=None, description="The lane around this one.")
    sub_process_id: Text | None = Field(default=None, description="The sub-process that this lane divides.")
    origin: Origin = "stated"


class Pool(Value):
    id: Text
    name: Text = ""
    process_id: Text | None = Field(default=None, description="Left out for an outside party's black box.")
    is_hidden: bool = Field(default=False, description="Kept for the file's sake, but neither drawn nor criticised.")
    is_multiple: bool = False
    origin: Origin = "stated"


class OtherProcess(Value):
    """A process in the artifact besides the main one."""

    id: Text
    name: Text = ""


class FrontMatter(Value):
    """The head of the process document."""

    code: Text = ""
    version: Text = ""
    owner: Text = ""
    purpose: Text = ""
    scope: Text = ""
    definitions: Text = ""
