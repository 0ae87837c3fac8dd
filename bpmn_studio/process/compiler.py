"""Compiles edits into a `ProcessUpdate`. This is the only code that makes ids, splits, joins and ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bpmn_studio.base.language import Language
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.editing import (
    conditions,
    details,
    forks,
    growing,
    merging,
    moving,
    phases,
    reshaping,
    roles,
    timers,
)
from bpmn_studio.process.editing.closing import Guard, tidy
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.rewiring import rewire
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.fragments import Block, Choice, Step, Wait
from bpmn_studio.process.integrity import integrity_faults
from bpmn_studio.process.normal import normalised
from bpmn_studio.process.rewiring import Rewire
from bpmn_studio.process.update import ProcessUpdate, apply_update, check_limits, update_between

Handler = Callable[[Draft, Any], None]

_OF_THE_FLOW: dict[type, Handler] = {
    e.Insert: growing.insert,
    e.AddBranch: growing.add_branch,
    e.AddHandler: growing.add_handler,
    e.Connect: growing.connect,
    e.Redirect: growing.redirect,
    e.Remove: reshaping.remove,
    e.Move: moving.move,
    e.Swap: moving.swap,
    e.MergeSteps: merging.merge_steps,
    e.MakeParallel: forks.make_parallel,
    e.MakeSequential: forks.make_sequential,
    e.MakeConditional: conditions.make_conditional,
    e.MakeUnconditional: conditions.make_unconditional,
    e.Group: phases.group,
    e.Ungroup: phases.ungroup,
}
_OF_DETAILS: dict[type, Handler] = {
    e.Rename: details.rename,
    e.SetTimer: timers.set_timer,
    e.Retype: details.retype,
    e.SetStart: details.set_start,
    e.Confirm: details.confirm,
    e.Close: details.close,
    e.AttachData: details.attach_data,
    e.AttachNote: details.attach_note,
    e.SetDetails: details.set_details,
    e.Describe: details.describe,
    e.Reassign: roles.reassign,
    e.MergeLanes: roles.merge_lanes,
    e.ReorderLanes: roles.reorder_lanes,
    e.LaneToPool: roles.lane_to_pool,
    e.PoolToLane: roles.pool_to_lane,
    # It changes the flow, but needs no guard: the outline has judged it, and it checks that nothing has moved since.
    Rewire: rewire,
}
_MAY_EMPTY_A_LANE = (
    e.Remove,
    e.MergeSteps,
    e.Reassign,
    e.Retype,
    e.Group,
    e.Ungroup,
    e.MergeLanes,
    e.LaneToPool,
    e.PoolToLane,
)


@dataclass(frozen=True)
class Change:
    """`keys` gives the id of each keyed block. `touched` is what the edits made or named, in order."""

    artifact: ProcessArtifact
    update: ProcessUpdate
    keys: dict[str, str]
    touched: list[str]


def apply_edits(artifact: ProcessArtifact, edits: Sequence[e.Edit], source: Source | None = None) -> Change:
    """All of the edits or, with a `StudioError` that gives the reason, none.

    Ids are deterministic: a batch gives the same ones as its edits do one at a time.
    """
    draft = Draft(artifact, source or Source())
    for edit in edits:
        _apply(draft, edit)
    update = update_between(artifact, normalised(draft.result())).model_copy(update={"decisions": draft.log()})
    alive = draft.nodes.keys() | draft.edges.keys() | draft.lanes.keys() | draft.pools.keys() | draft.messages.keys()
    return Change(
        apply_update(artifact, update),
        update,
        {key: element for key, element in draft.keys.items() if element in alive},
        [element for element in draft.recorded() if element in alive],
    )


def sketch_edits(artifact: ProcessArtifact, edits: Sequence[e.Edit]) -> ProcessArtifact:
    """The flow, the ids and the refusals of `apply_edits`, sooner. Lanes and the log may lag behind."""
    if any(isinstance(edit, _MAY_EMPTY_A_LANE) for edit in edits):
        return apply_edits(artifact, edits).artifact
    draft = Draft(artifact, Source())
    for edit in edits:
        _apply(draft, edit)
    check_limits(sketch := draft.result())
    is_harmless = all(_only_adds(edit) or isinstance(edit, e.AttachNote | e.Confirm | e.Rename) for edit in edits)
    return sketch if is_harmless or not any(integrity_faults(sketch)) else apply_edits(artifact, edits).artifact


def _only_adds(edit: e.Edit) -> bool:
    """Whether every path through what is inserted goes on, so that nothing can be cut off or trapped."""

    def goes_on(block: Block) -> bool:
        if isinstance(block, Choice):
            return all(goes_on(inner) for branch in block.branches for inner in branch.blocks)
        return isinstance(block, Step | Wait)

    return isinstance(edit, e.Insert) and all(map(goes_on, edit.blocks))


def _apply(draft: Draft, edit: e.Edit) -> None:
    draft.action, draft.all_assumed = edit.op, edit.assumed
    guard = Guard(draft) if type(edit) in _OF_THE_FLOW and not _only_adds(edit) else None
    known = set(draft.nodes) - {draft.resolve(edit.target) if isinstance(edit, e.Reassign) else ""}
    with draft.saying(edit):
        (_OF_THE_FLOW.get(type(edit)) or _OF_DETAILS[type(edit)])(draft, edit)
        tidy(draft)
        roles.stand_in_for_outsiders(draft, [key for key in draft.nodes if key not in known])
    if guard:
        guard.check()


def build(blocks: Sequence[Block], name: str = "", language: Language = "en") -> ProcessArtifact:
    """A new process from one fragment."""
    return apply_edits(ProcessArtifact(process_name=name, language=language), [e.Insert(blocks=[*blocks])]).artifact
