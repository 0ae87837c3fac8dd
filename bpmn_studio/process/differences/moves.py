"""Which steps have moved. When two change places, only the decision log knows which of them was moved."""

from collections.abc import Collection
from difflib import SequenceMatcher

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import EditsBetween
from bpmn_studio.process.flow import Flow, step_numbers
from bpmn_studio.process.nodes import ActivityNode, IntermediateEventNode

MOVING_EDITS = ("move", "swap", "make_unconditional")


def moved_steps(before: ProcessArtifact, after: ProcessArtifact, old: Flow, new: Flow, edits: EditsBetween) -> set[str]:
    kept = {key for key in old.nodes if isinstance(new.nodes.get(key), ActivityNode | IntermediateEventNode)}
    named = edits.by(*MOVING_EDITS)
    moved = {key for key in kept if _has_left_its_scope(old, new, key)}
    moved |= {
        key
        for key in named & kept
        if _neighbours(old, key) != _neighbours(new, key)
        or _surroundings(old, key, kept) != _surroundings(new, key, kept)
    }
    is_block_moved = any(key in new.nodes and new.is_split(key) for key in named)
    if not is_block_moved and not edits.may_include("make_parallel", "make_sequential"):
        return moved
    carried = moved | {key for key in kept if moved and moved.intersection(new.ancestors(key))}
    was, now = ([key for key in step_numbers(each) if key in kept and key not in carried] for each in (before, after))
    if was == now:
        return moved
    blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
    renumbered = set(now) - {key for block in blocks for key in now[block.b : block.b + block.size]}
    if not is_block_moved:
        renumbered = {key for key in renumbered if _neighbours(old, key) != _neighbours(new, key)}
    # Branches may be told in another order with no step having moved. In a loop, only the neighbours show a move.
    return moved | {
        key
        for key in renumbered
        if _surroundings(old, key, now) != _surroundings(new, key, now)
        or (old.predecessors(key) != new.predecessors(key) and old.successors(key) != new.successors(key))
    }


def _has_left_its_scope(old: Flow, new: Flow, key: str) -> bool:
    """Other than by a sub-process being put around it, or taken away."""
    was, now = old.nodes[key].parent_id, new.nodes[key].parent_id
    return was != now and (was is None or was in new.nodes) and (now is None or now in old.nodes)


def _neighbours(flow: Flow, key: str) -> list[set[tuple[str, str | None]]]:
    return [{(e.source_id, e.condition) for e in flow.ins[key]}, {(e.target_id, None) for e in flow.outs[key]}]


def _surroundings(flow: Flow, key: str, steps: Collection[str]) -> list[set[str]]:
    return [flow.reach([key], backwards=backwards).intersection(steps) for backwards in (True, False)]
