"""What differs between two versions of a process, element by element and in words."""

from collections.abc import Iterator

from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.differences import frames, links, traits
from bpmn_studio.process.differences.difference import Difference, Kind
from bpmn_studio.process.differences.moves import moved_steps
from bpmn_studio.process.evidence import edits_between
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.naming import Name, has_own_name, is_wait, name_of

__all__ = ["Difference", "Kind", "diff"]


def diff(before: ProcessArtifact, after: ProcessArtifact) -> list[Difference]:
    """What a reader would call a change, in telling order. Joins and plain flows come and go in silence."""
    old, new, edits = Flow(before), Flow(after), edits_between(before, after)
    found = list(frames.of_the_whole(before, after, edits))
    renamed_roles = {d.names["old"][0]: d.names["name"][0] for d in found if d.sentence == "lane_renamed"}
    moved = moved_steps(before, after, old, new, edits)
    for key in _telling_order(new):
        if key in moved:
            found.append(_moved(new, key))
        found += traits.of_node(old, new, key, renamed_roles) if key in old.nodes else _added(old, new, key)
        found += links.of_arrows(old, new, key)
    for key in _telling_order(old):
        if key not in new.nodes:
            found += _removed(old, new, key)
    found += frames.of_lane_changes(after, old, new, edits)
    found += links.cut_arrows(old, new, edits)
    found += links.of_messages(before, after, old, new)
    found += links.of_documents(before, after, old, new)
    found += [*frames.of_lanes(before, after, found)]
    if not found and before.content_hash() != after.content_hash():
        pairs = [{(edge.source_id, edge.target_id) for edge in artifact.edges} for artifact in (before, after)]
        found.append(Difference("changed", after.process_id, "details" if pairs[0] == pairs[1] else "rearranged"))
    return found


def _telling_order(flow: Flow) -> list[str]:
    told = [key for scope in flow.scopes() for key in flow.order(scope)]
    return [*dict.fromkeys([*told, *flow.nodes])]


def _moved(flow: Flow, key: str) -> Difference:
    earlier = flow.reach(flow.predecessors(key), backwards=True) - {key}
    order = flow.order(flow.scope_of(key))
    steps = [k for k in order[: order.index(key)] if k in earlier and isinstance(flow.nodes[k], n.ActivityNode)]
    after = {"step": [name_of(flow, steps[-1])]} if steps else {}
    return Difference("changed", key, "moved" if steps else "moved_first", {"name": [name_of(flow, key)]} | after)


def _steps_kept(flow: Flow, scope_id: str, other: Flow) -> list[Name]:
    """Those of a sub-process that the other version has too, with no such sub-process."""
    keys = (key for key in flow.order(scope_id) if key in other.nodes)
    return [name_of(flow, key) for key in keys if isinstance(flow.nodes[key], n.ActivityNode | n.IntermediateEventNode)]


def _added(old: Flow, new: Flow, key: str) -> Iterator[Difference]:
    node = new.nodes[key]
    name, is_named = {"name": [name_of(new, key, with_place=False)]}, has_own_name(node)
    is_framing = node.parent_id and (isinstance(node, n.StartEventNode) or not old.members(node.parent_id))
    if isinstance(node, n.SubProcessNode) and (steps := _steps_kept(new, key, old)):
        yield Difference("added", key, "grouped", name | {"steps": steps})
    elif isinstance(node, n.ActivityNode):
        sentence = "step_for" if node.role else "phase" if isinstance(node, n.SubProcessNode) and is_named else "step"
        yield Difference("added", key, sentence, name, {"role": node.role or ""})
    elif isinstance(node, n.GatewayNode) and new.is_split(key):
        if node.gateway_type == "Parallel":
            firsts = [name_of(new, links.first_after(new, edge), with_place=False) for edge in new.outs[key]]
            yield Difference("added", key, "parallel", {"steps": firsts})
        else:
            yield Difference("added", key, "decision" if is_named else "unnamed_decision", name)
    elif isinstance(node, n.BoundaryEventNode) and node.attached_to_ref in new.nodes:
        step = {"step": [name_of(new, node.attached_to_ref)]}
        yield Difference("added", key, "handler" if is_named else "unnamed_handler", name | step)
    elif isinstance(node, n.IntermediateEventNode):
        yield Difference("added", key, "step" if not is_named else "wait" if is_wait(node) else "event", name)
    elif isinstance(node, n.DATA_SHAPES):
        yield Difference("added", key, "data" if is_named else "step", name)
    elif isinstance(node, n.StartEventNode | n.EndEventNode) and node.origin != "assumed" and not is_framing:
        yield traits.terminal("added", new, node)
    if node.notes:
        yield Difference("changed", key, "note", name)


def _removed(old: Flow, new: Flow, key: str) -> Iterator[Difference]:
    node = old.nodes[key]
    if isinstance(node, n.SubProcessNode) and (steps := _steps_kept(old, key, new)):
        yield Difference("removed", key, "ungrouped", {"name": [name_of(old, key)], "steps": steps})
    elif _is_missed(old, new, node):
        yield Difference("removed", key, "removed", {"name": [name_of(old, key)]})


def _is_missed(old: Flow, new: Flow, node: n.BPMNNode) -> bool:
    if has_own_name(node):
        return True
    if isinstance(node, n.StartEventNode | n.EndEventNode):
        beside = (*old.predecessors(node.id), *old.successors(node.id))
        heirs = (
            new.nodes[k] for key in beside if key in new.nodes for k in (*new.predecessors(key), *new.successors(key))
        )
        return node.origin != "assumed" and any(x.type == node.type and x.origin == "assumed" for x in heirs)
    if isinstance(node, n.AnyGatewayNode):
        return old.is_split(node.id) and any(edge.condition for edge in old.outs[node.id])
    return not isinstance(node, n.DataObjectNode)
