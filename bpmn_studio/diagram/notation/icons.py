"""The marks inside shapes, each drawn about the origin: triggers for a 36 px event, marks for a 50 px gateway."""

import math

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.notation.pen import circle, paint, path, polyline, rectangle
from bpmn_studio.process.nodes import (
    ActivityNode,
    BPMNNode,
    ComplexGatewayNode,
    EventBasedGatewayNode,
    GatewayNode,
    SubProcessNode,
    Trigger,
)

_REWIND = "M-1 -6V6L-9 0ZM7 -6V6L-1 0Z"
_PLUS = "M-2.5 -9H2.5V-2.5H9V2.5H2.5V9H-2.5V2.5H-9V-2.5H-2.5Z"
_SOLID_TRIGGERS = {
    "error": "M-8.5 8.5L-3.5 -8L2.5 1L8.5 -8.5L3.5 8L-2.5 -1Z",
    "signal": "M0 -10L9 6H-9Z",
    "escalation": "M0 -10L7 8L0 1.5L-7 8Z",
    "compensation": _REWIND,
    "cancel": "M-8.5 -5L-5 -8.5L0 -3.5L5 -8.5L8.5 -5L3.5 0L8.5 5L5 8.5L0 3.5L-5 8.5L-8.5 5L-3.5 0Z",
    "link": "M-8 -3.5H1V-8L9.5 0L1 8V3.5H-8Z",
    "parallel_multiple": _PLUS,
}


def _star(radii: list[float], count: int, start: float = 0) -> list[tuple[float, float]]:
    """Points round the origin, clockwise from the top, at each of the radii in turn."""
    angles = (start + 2 * math.pi * index / count for index in range(count))
    return [(radii[i % len(radii)] * math.sin(a), -radii[i % len(radii)] * math.cos(a)) for i, a in enumerate(angles)]


def _envelope(ink: str, paper: str, filled: bool) -> str:
    body = rectangle(Rect(-9, -6, 9, 6), paint(ink if filled else paper, ink, 1.2))
    return body + path("M-9 -6L0 1.5L9 -6", paint(stroke=paper if filled else ink, width=1.2))


def trigger(kind: Trigger, ink: str, paper: str, *, thrown: bool) -> str:
    thin = paint(stroke=ink, width=1.2)
    if kind == "message":
        return _envelope(ink, paper, thrown)
    if kind == "timer":
        ticks = "".join(
            polyline([outer, inner]) for outer, inner in zip(_star([10.5], 12), _star([8.3], 12), strict=True)
        )
        return circle(0, 0, 10.5, paint(paper, ink, 1.4)) + path(f"{ticks}M2 -6.5L0 0H5", thin)
    if kind == "conditional":
        return path("M-7 -8.5H7V8.5H-7ZM-4.5 -5H4.5M-4.5 -1.7H4.5M-4.5 1.7H4.5M-4.5 5H4.5", thin)
    if kind == "terminate":
        return circle(0, 0, 10.5, paint(ink))
    outline = polyline(_star([9.5], 5), closed=True) if kind == "multiple" else _SOLID_TRIGGERS.get(kind)
    return path(outline, paint(ink if thrown else paper, ink, 1.2)) if outline else ""


def gateway_mark(node: BPMNNode, ink: str) -> str:
    thick, thin = paint(stroke=ink, width=3.5), paint(stroke=ink, width=1.1)
    cross, plus = "M-7.5 -7.5L7.5 7.5M7.5 -7.5L-7.5 7.5", "M0 -11V11M-11 0H11"
    if isinstance(node, EventBasedGatewayNode):
        inner_ring = "" if node.instantiate else circle(0, 0, 11, thin)
        core = _PLUS if node.is_parallel else polyline(_star([7.5], 5), closed=True)
        return circle(0, 0, 13.5, thin) + inner_ring + path(core, paint(stroke=ink, width=1.4))
    if isinstance(node, ComplexGatewayNode):
        return path(cross + plus, paint(stroke=ink, width=3))
    if isinstance(node, GatewayNode) and node.gateway_type == "Inclusive":
        return circle(0, 0, 11, paint(stroke=ink, width=2.6))
    return path(plus if isinstance(node, GatewayNode) and node.gateway_type == "Parallel" else cross, thick)


def task_icon(kind: str, ink: str, paper: str) -> str:
    line, body = paint(stroke=ink, width=1.1), paint(paper, ink, 1.1)
    match kind:
        case "UserTask":
            return path("M-7 8V5.5Q-7 1 -2.5 0.5H2.5Q7 1 7 5.5V8ZM-4 5V8M4 5V8", body) + circle(0, -3.5, 4, body)
        case "ServiceTask":
            gear = polyline(_star([8.3, 8.3, 6, 6], 32, -math.pi / 32), closed=True)
            return path(gear, body) + circle(0, 0, 2.6, line)
        case "ScriptTask":
            sheet = "M-3.5 -7.5H7C1 -3 10 3 3.5 7.5H-7C-0.5 3 -9.5 -3 -3.5 -7.5Z"
            return path(sheet, body) + path("M-3 -4H2.5M-2.5 0H3M-2 4H3", line)
        case "ManualTask":
            fingers = "H7.5Q9.3 -2.4 7.5 -1.1Q9.3 0.2 7 1.5Q8.3 2.8 6 4.1Q7 5.7 4.5 6.5"
            hand = f"M-8 -2L-3.5 -6.5H1Q2.5 -5 1 -3.7{fingers}H-5Q-8 6.5 -8 3.5Z"
            return path(hand, body) + path("M-3 -3.7H1M1 -1.1H7.5M1 1.5H7M1 4.1H6", line)
        case "BusinessRuleTask":
            table = path("M-8 -6H8V6.5H-8ZM-8 2.2H8M-3.5 -2V6.5", body)
            return table + rectangle(Rect(-8, -6, 8, -2), paint(ink))
        case "SendTask" | "ReceiveTask":
            return _envelope(ink, paper, kind == "SendTask")
    return ""


def instances_marker(ink: str, *, sequential: bool = False) -> str:
    bars = "M-5.5 -4H5.5M-5.5 0H5.5M-5.5 4H5.5" if sequential else "M-4 -5.5V5.5M0 -5.5V5.5M4 -5.5V5.5"
    return path(bars, paint(stroke=ink, width=2))


def activity_markers(node: ActivityNode, ink: str, *, is_collapsed: bool) -> list[str]:
    line, markers = paint(stroke=ink, width=1.3), []
    if node.loop_characteristics == "standard":
        markers.append(path("M2.5 5A5.6 5.6 0 1 0 -3.5 4.4M-7.5 4.8L-3.2 4.8L-3.2 0.5", line))
    elif node.loop_characteristics in ("sequential", "parallel"):
        markers.append(instances_marker(ink, sequential=node.loop_characteristics == "sequential"))
    if node.is_for_compensation:
        markers.append(path("M0 -5V5L-6.5 0ZM6.5 -5V5L0 0Z", line))
    if is_collapsed:
        markers.append(path("M-6 -6H6V6H-6ZM0 -3.5V3.5M-3.5 0H3.5", line))
    if isinstance(node, SubProcessNode) and node.variant == "ad_hoc":
        markers.append(path("M-6 2Q-3 -5 0 0T6 -2", paint(stroke=ink, width=2)))
    return markers
