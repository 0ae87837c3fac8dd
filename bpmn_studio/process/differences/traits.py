"""Differences in what one node says, or is."""

from collections.abc import Iterator

from bpmn_studio.language.quantities import duration
from bpmn_studio.process import nodes as n
from bpmn_studio.process.differences.difference import Difference, Kind
from bpmn_studio.process.differences.links import is_fork
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.naming import Name, has_own_name, name_of


def terminal(kind: Kind, flow: Flow, node: n.BPMNNode) -> Difference:
    side = "start" if isinstance(node, n.StartEventNode) else "end"
    if has_own_name(node):
        return Difference(kind, node.id, side, {"name": [node.label]})
    before = [key for key in flow.predecessors(node.id) if isinstance(flow.nodes[key], n.ActivityNode)]
    if before:
        return Difference(kind, node.id, "end_after", {"name": [name_of(flow, before[0])]})
    return Difference(kind, node.id, f"{side}_confirmed")


def of_node(old: Flow, new: Flow, key: str, renamed_roles: dict[Name, Name]) -> Iterator[Difference]:
    was, now = old.nodes[key], new.nodes[key]
    if was is now or was == now:
        return
    name = {"name": [name_of(new, key)]}
    if isinstance(now, n.GatewayNode) and getattr(was, "gateway_type", None) != now.gateway_type:
        yield from _regated(old, new, now)
    else:
        yield from _reworded(new, was, now)
    if isinstance(was, n.EventNode) and isinstance(now, n.EventNode):
        yield from _of_event(new, was, now)
    if isinstance(was, n.ActivityNode) and isinstance(now, n.ActivityNode):
        yield from _of_activity(was, now, name, renamed_roles)
    elif was.type != now.type and not isinstance(now, n.GatewayNode):
        yield Difference("changed", key, "retyped", name)
    if was.description != now.description:
        yield Difference("changed", key, "described" if now.description else "undescribed", name)
    if was.notes != now.notes:
        yield Difference("changed", key, "note_removed" if len(now.notes) < len(was.notes) else "note", name)


def _reworded(flow: Flow, was: n.BPMNNode, now: n.BPMNNode) -> Iterator[Difference]:
    key, name = now.id, {"name": [name_of(flow, now.id)]}
    is_confirmed = was.origin == "assumed" and now.origin != "assumed"
    if was.origin != "assumed" and now.origin == "assumed":
        yield Difference("changed", key, "doubted", {"name": [now.label]} if now.label else name)
    if isinstance(now, n.StartEventNode | n.EndEventNode) and (is_confirmed or was.label != now.label):
        yield terminal("changed", flow, now)
    elif was.label != now.label:
        sentence = "unlabelled" if not now.label.strip() else "renamed" if was.label.strip() else "labelled"
        yield Difference("changed", key, sentence, name | {"old": [was.label]})
    elif is_confirmed and (now.label or not flow.is_join(key)):
        yield Difference("changed", key, "confirmed", name)


def _regated(old: Flow, new: Flow, gateway: n.GatewayNode) -> Iterator[Difference]:
    key, kind = gateway.id, gateway.gateway_type
    if not new.is_split(key):
        partners = (k for k in new.nodes if k in old.nodes and new.is_split(k) and _kind(old, k) != _kind(new, k))
        if has_own_name(gateway) or key not in new.joins_of([*partners]).values():
            yield Difference("changed", key, "regated", {"name": [name_of(new, key)]}, terms={"kind": f"join_{kind}"})
        return
    asked = old if has_own_name(old.nodes[key]) else new
    yield Difference("changed", key, "regated", {"name": [name_of(asked, key)]}, terms={"kind": kind})
    if is_fork(old, key) != is_fork(new, key):
        deciding = old if is_fork(new, key) else new
        question = deciding.nodes[key].label if old.nodes[key].label != gateway.label else ""
        words: list[Name] = [text for text in (question, *(e.condition for e in deciding.outs[key])) if text]
        if deciding is old and words:
            yield Difference("changed", key, "set_aside", {"name": words})
        elif deciding is new and any(edge.condition for edge in new.outs[key]):
            yield Difference("changed", key, "conditions_back", {"name": words[bool(question) :]})


def _kind(flow: Flow, key: str) -> str | None:
    return getattr(flow.nodes[key], "gateway_type", None)


def _of_event(flow: Flow, was: n.EventNode, now: n.EventNode) -> Iterator[Difference]:
    key, name = now.id, {"name": [name_of(flow, now.id)]}
    if was.timer != now.timer:
        yield Difference("changed", key, "timer" if now.timer else "no_timer", name, {"timer": now.timer or ""})
    elif now.timer and duration(was.label) and not duration(now.label):
        yield Difference("changed", key, "timer_kept", name, {"timer": now.timer})
    if was.event_type != now.event_type and (now.event_type == "terminate" or was.label == now.label):
        yield Difference("changed", key, "terminates" if now.event_type == "terminate" else "retyped", name)
    if isinstance(was, n.BoundaryEventNode) and isinstance(now, n.BoundaryEventNode):
        if now.attached_to_ref not in flow.nodes:
            return
        words = name | {"step": [name_of(flow, now.attached_to_ref)]}
        if was.attached_to_ref != now.attached_to_ref:
            yield Difference("changed", key, "reattached", words)
        if was.cancel_activity != now.cancel_activity:
            yield Difference("changed", key, "interrupts" if now.cancel_activity else "reminds", words)


def _of_activity(
    was: n.ActivityNode, now: n.ActivityNode, name: dict[str, list[Name]], renamed_roles: dict[Name, Name]
) -> Iterator[Difference]:
    key = now.id
    if now.role and now.role != renamed_roles.get(was.role or "", was.role):
        yield Difference("changed", key, "reassigned", name, {"role": now.role})
    elif was.role and not now.role:
        yield Difference("changed", key, "unassigned", name)
    if type(was) is not type(now):
        yield Difference("changed", key, "now_is", name, terms={"kind": type(now).__name__.removesuffix("Node")})
    if (was.loop_characteristics or "none") != (loop := now.loop_characteristics or "none"):
        yield Difference("changed", key, "now_runs", name, terms={"kind": f"loop_{loop}"})
    if isinstance(was, n.SubProcessNode) and isinstance(now, n.SubProcessNode) and was.is_expanded != now.is_expanded:
        yield Difference("changed", key, "opened" if now.is_expanded else "closed", name)
