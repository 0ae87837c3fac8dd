"""Edits: the only way in which analysts, answers and the inspector change a process.

Elements are named by id, or by the `key` of a block earlier in the same batch. Lanes may also be named by name.
"""

from typing import Annotated, Literal

from pydantic import Field

from bpmn_studio.process.fragments import Block, OnEvent, Said, StepKind
from bpmn_studio.process.nodes import Note, Text
from bpmn_studio.process.rewiring import Rewire


class Placed(Said):
    """An edit that puts something somewhere. Give at most one place; with none it goes at the open end.

    `after` a node: straight after it (after a splitting gateway: after its join). `after` a flow: at the
    start of that branch, under its condition. `before` a node: on its way in, inside any loop that
    returns to it (before a join: see `branch_end`). `before` a flow: the same as after it. `branch_end`
    is a branch's first flow, or a boundary event: at the end of that branch, before it joins or ends.
    `inside` is a sub-process: at its open end.
    """

    after: str | None = None
    before: str | None = None
    branch_end: str | None = None
    inside: str | None = None


class Insert(Placed):
    """Blocks that end or go elsewhere on every path may only go where nothing but an end follows."""

    op: Literal["insert"] = "insert"
    blocks: list[Block]


class Move(Placed):
    """Moved `before` a loop's first step, a step stays on its own side of the loop.

    A loop follows its first step to an earlier place, and goes along with a step that is all that it repeats.
    """

    op: Literal["move"] = "move"
    target: str


class Swap(Said):
    """Two steps change places, with their deadlines. Loops and decisions stay where they are."""

    op: Literal["swap"] = "swap"
    targets: list[str]


class MergeSteps(Said):
    """The first step stays, and takes the others' notes, documents and deadlines. The others go."""

    op: Literal["merge_steps"] = "merge_steps"
    targets: list[str]
    label: Text = ""


class Remove(Said):
    """Removes any element and closes the gap.

    A branch's first flow, or a boundary event, takes with it all that only it leads to. A splitting
    gateway takes its whole block. A sub-process takes its content. Gateways left idle go too.
    What an earlier edit of the batch has already taken along is passed over.
    """

    op: Literal["remove"] = "remove"
    target: str


class Rename(Said):
    """Sets the label of a node or message flow, the name of a lane or pool, or the condition of a flow.

    A timer whose new label gives a length of time fires after that time.
    """

    op: Literal["rename"] = "rename"
    target: str
    label: Text


class SetTimer(Said):
    """Sets a timer's words and its ISO 8601 time. A step stands for its only timer.

    Either follows from the other if it is left out. With no `label`, the time may be in words too.
    """

    op: Literal["set_timer"] = "set_timer"
    target: str
    label: Text = ""
    timer: Text | None = None


class Reassign(Said):
    op: Literal["reassign"] = "reassign"
    target: str
    role: Text


class Retype(Said):
    """Changes the kind of one task or one gateway. With `with_partner`, a split's join changes too.

    A decision that becomes parallel sets its question and conditions aside, until it is a decision again.
    """

    op: Literal["retype"] = "retype"
    target: str
    kind: StepKind | Literal["exclusive", "parallel", "inclusive"]
    with_partner: bool = False


class MakeParallel(Said):
    """Each branch is a run of neighbouring steps, or just its first and last. They go where the earliest stood."""

    op: Literal["make_parallel"] = "make_parallel"
    branches: list[list[str]]


class MakeSequential(Said):
    """The parallel branches that hold these steps run one after another, in this order. One step: its whole fork."""

    op: Literal["make_sequential"] = "make_sequential"
    targets: list[str]


class MakeConditional(Said):
    """Puts a new decision (`label`) in front of a step, which is done on `condition` and skipped on `otherwise`."""

    op: Literal["make_conditional"] = "make_conditional"
    target: str
    label: Text = ""
    condition: Text | None = None
    otherwise: Text | None = None


class MakeUnconditional(Said):
    """Frees a step from the nearest decision that it depends on. `target` is the step, or that decision.

    If the other ways hold no steps the decision goes. Otherwise the step moves in front of it.
    """

    op: Literal["make_unconditional"] = "make_unconditional"
    target: str


class Group(Said):
    """Wraps the steps, and all between them, in a sub-process. With `for_each` it runs once for each item."""

    op: Literal["group"] = "group"
    targets: list[str]
    label: Text
    for_each: Literal["sequential", "parallel"] | None = None


class Ungroup(Said):
    """A sub-process's steps take its place. The first of them takes its notes, documents and messages."""

    op: Literal["ungroup"] = "ungroup"
    target: str


class AddBranch(Said):
    """Adds a way out of a splitting gateway, or a new decision (`label`) straight after any other node.

    At a new decision the flow that was there becomes the branch `otherwise`. Unless its blocks end or
    go elsewhere, the new branch rejoins: in front of `rejoin` if given; else at the gateway's join, or
    (at a new decision) straight away; else it gets an assumed end. `key` names the gateway.
    """

    op: Literal["add_branch"] = "add_branch"
    target: str
    condition: Text | None = None
    blocks: list[Block] = []
    label: Text = ""
    otherwise: Text | None = None
    rejoin: str | None = None
    key: str | None = None


class AddHandler(Said):
    """Adds a timeout or failure path to a step or a wait. It rejoins in front of `rejoin`, if that is given."""

    op: Literal["add_handler"] = "add_handler"
    target: str
    handler: OnEvent
    rejoin: str | None = None


class Connect(Said):
    """Adds a flow (a message flow between pools). If the source led only to an end, the flow replaces that."""

    op: Literal["connect"] = "connect"
    source: str
    target: str
    condition: Text | None = None


class Redirect(Said):
    """Makes a flow, or the only flow out of a node, lead to `to`, or to a new end. Nothing may be cut off by it."""

    op: Literal["redirect"] = "redirect"
    target: str
    to: str | None = None
    end_label: Text = ""


class SetStart(Said):
    """Says what sets the process off."""

    op: Literal["set_start"] = "set_start"
    label: Text
    trigger: Literal["none", "message", "timer"] = "none"
    target: str | None = None


class Confirm(Said):
    """Turns assumed elements into stated ones. With no targets: the open end ("and that is all")."""

    op: Literal["confirm"] = "confirm"
    targets: list[str] = []


class Close(Said):
    """Adds the starts and ends that are missing anywhere, as assumed. Other edits only close what they touch."""

    op: Literal["close"] = "close"


class AttachData(Said):
    op: Literal["attach_data"] = "attach_data"
    target: str
    name: Text
    direction: Literal["input", "output"]
    is_store: bool = False


class AttachNote(Said):
    op: Literal["attach_note"] = "attach_note"
    target: str
    note: Note


class SetDetails(Said):
    """Sets the fields that are given, on a node."""

    op: Literal["set_details"] = "set_details"
    target: str
    description: Text | None = None
    notes: list[Note] | None = None
    is_expanded: bool | None = None
    for_each: Literal["sequential", "parallel", "none"] | None = None


class Describe(Said):
    """Sets the fields that are given, on the process and its document."""

    op: Literal["describe"] = "describe"
    name: Text | None = None
    description: Text | None = None
    code: Text | None = None
    version: Text | None = None
    owner: Text | None = None
    purpose: Text | None = None
    scope: Text | None = None
    definitions: Text | None = None


class MergeLanes(Said):
    op: Literal["merge_lanes"] = "merge_lanes"
    target: str
    into: str


class ReorderLanes(Said):
    """The lanes that are named take each other's places, in this order."""

    op: Literal["reorder_lanes"] = "reorder_lanes"
    order: list[str]


class LaneToPool(Said):
    """The lane becomes an outside party: its steps become our sending and receiving steps, with message flows."""

    op: Literal["lane_to_pool"] = "lane_to_pool"
    target: str


class PoolToLane(Said):
    op: Literal["pool_to_lane"] = "pool_to_lane"
    target: str


Edit = Annotated[
    Insert
    | Move
    | Swap
    | MergeSteps
    | Remove
    | Rename
    | SetTimer
    | Reassign
    | Retype
    | MakeParallel
    | MakeSequential
    | MakeConditional
    | MakeUnconditional
    | Group
    | Ungroup
    | AddBranch
    | AddHandler
    | Connect
    | Redirect
    | Rewire
    | SetStart
    | Confirm
    | Close
    | AttachData
    | AttachNote
    | SetDetails
    | Describe
    | MergeLanes
    | ReorderLanes
    | LaneToPool
    | PoolToLane,
    Field(discriminator="op"),
]
