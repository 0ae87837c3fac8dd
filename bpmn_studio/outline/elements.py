"""One element as a line, and one line as an element."""

from typing import Any, get_args

from bpmn_studio.base.language import LANGUAGES, Language
from bpmn_studio.base.text import one_line
from bpmn_studio.language.quantities import duration
from bpmn_studio.locales.catalogue import say
from bpmn_studio.outline.lines import Line, LineKind, LinesRefused
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.builder import TASK_KINDS

_STEP_VARIANTS: dict[type, str] = {node_class: kind for kind, node_class in TASK_KINDS.items()}
_STEPS = {kind: node_class for node_class, kind in _STEP_VARIANTS.items()}
_OTHER_GATEWAYS: dict[str, type] = {"event": n.EventBasedGatewayNode, "complex": n.ComplexGatewayNode}
_EVENTS: dict[LineKind, type] = {
    "start": n.StartEventNode,
    "end": n.EndEventNode,
    "wait": n.IntermediateEventNode,
    "handler": n.BoundaryEventNode,
}
_THROWN = "throw_"


def is_plain(node: n.BPMNNode) -> bool:
    """A start or an end that nobody has named."""
    side = "start" if isinstance(node, n.StartEventNode) else "end"
    names = {"", *(say(f"process.{side}", language) for language in LANGUAGES)}
    return isinstance(node, n.StartEventNode | n.EndEventNode) and one_line(node.label) in names


def line_of(skeleton: Skeleton, key: str, depth: int) -> Line:
    node = skeleton.nodes[key]
    fields: dict[str, Any] = {"text": "" if is_plain(node) else one_line(node.label)}
    if isinstance(node, n.SubProcessNode):
        fields |= {"kind": "phase", "role": node.role, "variant": node.variant}
    elif isinstance(node, n.ActivityNode):
        fields |= {"kind": "step", "role": node.role, "variant": _STEP_VARIANTS[type(node)]}
    elif isinstance(node, n.EventNode):
        thrown = _THROWN if isinstance(node, n.IntermediateEventNode) and node.is_throwing else ""
        kind = next(kind for kind, node_class in _EVENTS.items() if isinstance(node, node_class))
        interrupts = isinstance(node, n.BoundaryEventNode) and node.cancel_activity
        fields |= {"kind": kind, "variant": thrown + node.event_type, "interrupts": interrupts}
    else:
        variant = next((name for name, gateway in _OTHER_GATEWAYS.items() if isinstance(node, gateway)), "")
        variant = node.gateway_type.lower() if isinstance(node, n.GatewayNode) else variant
        kind = "join" if len(skeleton.outs[key]) < 2 else "parallel" if variant == "parallel" else "decision"
        awaits = variant not in ("exclusive", "event") and len(skeleton.ins[key]) > 1
        fields |= {"kind": kind, "variant": variant, "awaits": awaits}
    return Line(id=key, depth=depth, is_assumed=node.origin == "assumed", **fields)


def node_of(line: Line, language: Language, **fields: Any) -> n.BPMNNode:
    """The element as it would be if it were new. `fields` say where it is."""
    text = one_line(line.text)
    fields |= {"id": line.id, "label": text, "origin": "assumed" if line.is_assumed and not text else "edited"}
    node_class = _class_of(line)
    if issubclass(node_class, n.ActivityNode):
        fields |= {"role": one_line(line.role or "") or None, "description": line.description}
    if node_class is n.SubProcessNode:
        fields["variant"] = _one_of(line, line.variant or "embedded", ("embedded", "event", "transaction", "ad_hoc"))
    elif node_class is n.GatewayNode:
        named = "parallel" if line.kind == "parallel" else line.variant or "exclusive"
        fields["gateway_type"] = _one_of(line, named.capitalize(), get_args(n.GatewayType))
    elif issubclass(node_class, n.EventNode):
        trigger = _one_of(line, line.variant.removeprefix(_THROWN) or "none", get_args(n.Trigger))
        fields |= {"event_type": trigger, "timer": duration(text) if trigger == "timer" else None}
        fields |= {"is_throwing": line.variant.startswith(_THROWN), "cancel_activity": line.interrupts}
    if line.kind in ("start", "end") and not text:
        fields["label"] = say(f"process.{line.kind}", language)
    node: n.BPMNNode = node_class(**fields)
    return node


def _class_of(line: Line) -> type:
    if line.kind == "step":
        return _STEPS[_one_of(line, line.variant or "user", tuple(_STEPS))]
    if line.kind == "phase":
        return n.SubProcessNode
    return _EVENTS.get(line.kind) or _OTHER_GATEWAYS.get(line.variant, n.GatewayNode)


def _one_of(line: Line, value: str, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise LinesRefused("unreadable", line)
    return value
