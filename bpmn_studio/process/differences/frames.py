"""Differences in the process's name and details, its lanes and its pools."""

from collections.abc import Iterator

from bpmn_studio.language.folding import fold
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.differences.difference import Difference
from bpmn_studio.process.evidence import EditsBetween
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.naming import Name, Nameless, name_of
from bpmn_studio.process.nodes import ActivityNode
from bpmn_studio.process.parts import Lane, Pool


def of_the_whole(before: ProcessArtifact, after: ProcessArtifact, edits: EditsBetween) -> Iterator[Difference]:
    if before.process_name != after.process_name and after.process_name:
        yield Difference("changed", after.process_id, "named", {"name": [after.process_name]})
    elif before.process_name != after.process_name:
        yield Difference("changed", after.process_id, "unnamed")
    if (before.front_matter, before.description) != (after.front_matter, after.description):
        yield Difference("changed", after.process_id, "front_matter")
    old_lanes = {lane.id: lane for lane in before.lanes}
    for lane in after.lanes:
        if (was := old_lanes.get(lane.id, lane)).name != lane.name:
            yield Difference("changed", lane.id, "lane_renamed", {"old": [called(was)], "name": [called(lane)]})
    kept = [lane.id for lane in after.lanes if lane.id in old_lanes]
    if kept != [key for key in old_lanes if key in kept] and edits.may_include("reorder_lanes"):
        yield Difference("changed", kept[0], "lanes_reordered")
    yield from _of_pools(before, after)


def called(frame: Lane | Pool) -> Name:
    return frame.name.strip() or Nameless("lane" if isinstance(frame, Lane) else "pool")


def _of_pools(before: ProcessArtifact, after: ProcessArtifact) -> Iterator[Difference]:
    old, new = ({pool.id: pool for pool in each.pools if not pool.is_hidden} for each in (before, after))
    for key, pool in new.items():
        follows_process = pool.process_id and before.process_name != after.process_name
        if key not in old and pool.process_id is None:
            yield Difference("added", key, "party_added", {"name": [called(pool)]})
        elif key in old and old[key].name != pool.name and not follows_process:
            yield Difference("changed", key, "renamed", {"old": [called(old[key])], "name": [called(pool)]})
    for key in sorted(old.keys() - new.keys()):
        if old[key].process_id is None:
            yield Difference("removed", key, "party_removed", {"name": [called(old[key])]})


def of_lane_changes(after: ProcessArtifact, old: Flow, new: Flow, edits: EditsBetween) -> Iterator[Difference]:
    """What was put in another lane, where that is not a change of role. Whatever only follows it is not told."""
    lanes = {lane.id: lane for lane in after.lanes}
    for key in sorted(edits.by("reassign") & old.nodes.keys() & new.nodes.keys()):
        was, now = old.nodes[key], new.nodes[key]
        if now.lane_id in lanes and was.lane_id != now.lane_id and getattr(was, "role", 0) == getattr(now, "role", 0):
            yield Difference(
                "changed", key, "in_lane", {"name": [name_of(new, key)], "lane": [called(lanes[now.lane_id])]}
            )


def first_lanes(before: ProcessArtifact, after: ProcessArtifact) -> list[Lane]:
    """The lanes of a process or sub-process that had steps, and was drawn without lanes until now."""
    steps = (node for node in before.nodes if isinstance(node, ActivityNode))
    undivided = {(step.process_id, step.parent_id) for step in steps}
    undivided -= {(lane.process_id, lane.sub_process_id) for lane in before.lanes}
    return [lane for lane in after.lanes if (lane.process_id, lane.sub_process_id) in undivided]


def of_lanes(before: ProcessArtifact, after: ProcessArtifact, told: list[Difference]) -> Iterator[Difference]:
    """The lanes that came or went, unless what is `told` already says so."""
    first = first_lanes(before, after)
    if first:
        is_pooled = sum(bool(p.process_id) for p in after.pools) > sum(bool(p.process_id) for p in before.pools)
        yield Difference("added", first[0].id, "pooled" if is_pooled else "lanes", {"name": [*map(called, first)]})
    roles = {fold(d.values.get("role")) for d in told}
    parties = {fold(str(d.names["name"][0])) for d in told if d.sentence == "party_added"}
    old_nodes = {node.id for node in before.nodes}
    entered = {node.lane_id for node in after.nodes if isinstance(node, ActivityNode) and node.id in old_nodes}
    for lane in _only_in(after, before):
        if lane not in first and lane.id in entered and fold(lane.name) not in roles:
            yield Difference("added", lane.id, "lanes", {"name": [called(lane)]})
    for lane in _only_in(before, after):
        if (lane.origin != "assumed" or not told) and fold(lane.name) not in parties:
            yield Difference("removed", lane.id, "lane_removed", {"name": [called(lane)]})


def _only_in(ours: ProcessArtifact, theirs: ProcessArtifact) -> list[Lane]:
    """One for each role: a sub-process repeats the lanes around it."""
    ids = {lane.id for lane in theirs.lanes}
    names = {fold(lane.name) for lane in (*theirs.lanes, *(lane for lane in ours.lanes if lane.id in ids))} - {""}
    return [*{fold(x.name): x for x in ours.lanes if x.id not in ids and fold(x.name) not in names}.values()]
