"""Reorders a reply's edits when one names an element that an earlier one took away.

A model writes every line against the process that it was shown: "remove s2", then "after s2", means in its place.
"""

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, sketch_edits
from bpmn_studio.process.editing.references import with_references
from bpmn_studio.process.fragments import Step
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.nodes import ActivityNode

_MOST_EDITS = 30
_TAKING_AWAY = (e.Remove, e.Move, e.MergeSteps, e.MakeSequential, e.MakeUnconditional, e.Redirect)


def in_workable_order(edits: list[e.Edit], artifact: ProcessArtifact) -> list[e.Edit]:
    """The edits as they came, for the compiler to refuse, if no other order does all that they say."""
    if len(edits) > _MOST_EDITS or not any(isinstance(edit, _TAKING_AWAY) for edit in edits[:-1]):
        return edits
    ordered = _naming_the_merged(edits)
    merged = [*ordered]
    for _ in range(2 * len(edits)):
        if (failure := _first_failure(ordered, artifact)) is None:
            return ordered if ordered == merged or _loses_nothing(ordered, artifact) else edits
        index, missing = failure
        taker = next((i for i in reversed(range(index)) if missing in _names_after(ordered[:i], artifact)), None)
        if taker is None:
            break
        if isinstance(ordered[index], e.Remove):
            del ordered[index]
        else:
            ordered.insert(index, ordered.pop(taker))
    return edits


def _naming_the_merged(edits: list[e.Edit]) -> list[e.Edit]:
    """After a merge, each of its steps means the one that stayed. But removing one of the others asks for no more."""
    kept: dict[str, str] = {}
    renamed: list[e.Edit] = []
    for edit in edits:
        renamed.append(edit if isinstance(edit, e.Remove) else with_references(edit, kept))
        if isinstance(last := renamed[-1], e.MergeSteps):
            kept = {name: last.targets[0] if to in last.targets else to for name, to in kept.items()}
            kept |= dict.fromkeys(last.targets[1:], last.targets[0])
    return renamed


def _first_failure(edits: list[e.Edit], artifact: ProcessArtifact) -> tuple[int, str | None] | None:
    """Which edit is refused, and the name that it misses if that is why."""
    failure = None
    for count in range(len(edits), 0, -1):
        try:
            sketch_edits(artifact, edits[:count])
            break
        except StudioError as error:
            failure = (
                count - 1,
                str(error.values["name"]) if error.sentence.startswith("process.refused.unknown") else None,
            )
    return failure


def _names_after(edits: list[e.Edit], artifact: ProcessArtifact) -> set[str]:
    try:
        change = apply_edits(artifact, edits)
    except StudioError:
        return set()
    return {*change.keys, *element_ids(change.artifact)}


def _loses_nothing(edits: list[e.Edit], artifact: ProcessArtifact) -> bool:
    """Whether the steps that are added or changed outlive the removals that were put off."""
    steps = {node.id for node in artifact.nodes if isinstance(node, ActivityNode)}
    removed = {edit.target for edit in edits if isinstance(edit, e.Remove)}
    changed = {getattr(edit, "target", "") for edit in edits if not isinstance(edit, e.Remove | e.AddBranch)} & steps
    blocks = [block for edit in edits if isinstance(edit, e.Insert | e.AddBranch) for block in edit.blocks]
    added = {block.key for block in blocks if isinstance(block, Step) and block.key} - removed
    return changed | added <= _names_after(edits, artifact)
