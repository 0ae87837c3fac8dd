"""Refuses lines that would break the process, and mends what has only one sound meaning."""

from bpmn_studio.outline.lines import Line, LinesRefused
from bpmn_studio.outline.plan import Plan
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process import nodes as n


def check(plan: Plan, lines: list[Line], skeleton: Skeleton) -> None:
    """What was already amiss in the process is no reason to refuse."""
    _check_reached(plan, lines)
    _repeat_looped_reminders(plan, skeleton)
    _check_loops_end(plan, skeleton)
    _check_neighbours(plan, skeleton)


def _check_reached(plan: Plan, lines: list[Line]) -> None:
    """An end that nothing reaches any more just goes, as it does with any other edit."""
    reached = plan.reach(plan.roots)
    unreached = [line for key, line in plan.lines.items() if key not in reached]
    if cut_off := [line for line in unreached if line.kind != "end"]:
        if typed := [line for line in cut_off if line.is_new]:
            raise LinesRefused("never_reached", *typed)
        stops = [line for line in lines[: lines.index(cut_off[0])] if line.kind in ("end", "go_to") and line.is_new]
        raise LinesRefused("cuts_off", stops[-1]) if stops else LinesRefused("never_reached", cut_off[0])
    for line in unreached:
        del plan.nodes[line.id], plan.lines[line.id]
        plan.notes[line.id] = "unreached_end"


def _repeat_looped_reminders(plan: Plan, skeleton: Skeleton) -> None:
    """In a loop, one reminder could overtake another. So there it interrupts, and returns to its step."""
    flow = skeleton.flow
    for event in [x for x in plan.nodes.values() if isinstance(x, n.BoundaryEventNode) and not x.cancel_activity]:
        host, old = event.attached_to_ref, skeleton.nodes.get(event.id)
        if isinstance(old, n.BoundaryEventNode) and not old.cancel_activity:
            is_ours = old.attached_to_ref not in flow.reach(flow.successors(old.attached_to_ref))
        else:
            is_ours = old is not None or plan.lines[event.id].is_new
        if not is_ours or host not in plan.reach(way.target for way in plan.ways if way.source == host):
            continue
        beside = {key for key, x in plan.nodes.items() if isinstance(x, n.BoundaryEventNode) and not x.cancel_activity}
        path = [plan.nodes[key] for key in plan.reach([event.id], avoiding=[host, *(beside - {event.id})])]
        ends = {x.id for x in path if isinstance(x, n.EndEventNode) and x.event_type != "terminate"}
        for way in plan.ways:
            way.target = host if way.target in ends else way.target
        plan.nodes = {key: node for key, node in plan.nodes.items() if key not in ends}
        plan.lines = {key: line for key, line in plan.lines.items() if key not in ends}
        plan.nodes[event.id] = event.model_copy(update={"cancel_activity": True})
        plan.notes[event.id] = "repeats"


def _check_loops_end(plan: Plan, skeleton: Skeleton) -> None:
    beside = {key for key, x in plan.nodes.items() if isinstance(x, n.BoundaryEventNode) and not x.cancel_activity}
    lasts = plan.nodes.keys() - {way.source for way in plan.ways}
    trapped = plan.nodes.keys() - plan.reach(lasts, backwards=True, avoiding=beside) - beside
    jumps = [way.jump for way in plan.ways if way.jump and way.source in trapped]
    if typed := [line for line in jumps if line.is_new]:
        raise LinesRefused("endless_loop", typed[-1])
    if jumps:
        old_beside = [key for key, x in skeleton.nodes.items() if not getattr(x, "cancel_activity", True)]
        old_lasts = (key for key in skeleton.nodes if not skeleton.outs[key])
        if trapped & skeleton.flow.reach(old_lasts, backwards=True, avoiding=old_beside):
            raise LinesRefused("endless_loop", jumps[-1])


def _check_neighbours(plan: Plan, skeleton: Skeleton) -> None:
    links = {(edge.source_id, skeleton.target(edge)) for edge in skeleton.edges.values()}
    for way in plan.ways:
        if (way.source, way.target) in links or not {way.source, way.target} & skeleton.nodes.keys():
            continue
        if apart := [key for key in (way.source, way.target) if _stands_apart(skeleton.nodes.get(key))]:
            raise LinesRefused("stands_apart", plan.lines[apart[0]])
    for way in plan.ways:
        if not isinstance(plan.nodes[way.source], n.EventBasedGatewayNode) or (way.source, way.target) in links:
            continue
        is_changed = way.source in skeleton.nodes or plan.lines[way.source].is_new
        if is_changed and not isinstance(plan.nodes[way.target], n.IntermediateEventNode | n.ReceiveTaskNode):
            raise LinesRefused("not_a_wait", plan.lines[way.source])
    main = skeleton.artifact.process_id
    for key, line in plan.lines.items():
        old = skeleton.nodes.get(key)
        if old and not old.parent_id and (old.process_id or main) != (plan.nodes[key].process_id or main):
            raise LinesRefused("other_pool", line)


def _stands_apart(node: n.BPMNNode | None) -> bool:
    is_for_compensation = isinstance(node, n.ActivityNode) and node.is_for_compensation
    return is_for_compensation or (isinstance(node, n.SubProcessNode) and node.variant == "event")
