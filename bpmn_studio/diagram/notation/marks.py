"""The overlay's halos and badges. Each state has a form of its own, so that colour is never the only signal."""

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.notation.pen import circle, lines_of_text, paint, path, placed, polyline, rectangle
from bpmn_studio.diagram.notation.shapes import diamond
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.diagram.text import width
from bpmn_studio.process.nodes import AnyGatewayNode, BPMNNode, EventNode
from bpmn_studio.process.positions import Point

# Arrowheads lie under a shape's glow.
_SEE_THROUGH = ' stroke-opacity="0.65"'
_FINDING_FORMS = {
    "error": ("M-3.7 -9H3.7L9 -3.7V3.7L3.7 9H-3.7L-9 3.7V-3.7Z", "M-3 -3L3 3M3 -3L-3 3"),
    "warning": ("M0 -10L10.5 8H-10.5Z", "M0 -3.5V1.5M0 4.8V4.9"),
    "info": ("M-8.5 0A8.5 8.5 0 1 0 8.5 0A8.5 8.5 0 1 0 -8.5 0", "M0 -0.5V4.5M0 -4V-3.9"),
}


def shape_halo(node: BPMNNode | None, rect: Rect, states: list[str]) -> str:
    """Behind the shape: a broad glow if it is lit, and a second outline if it has changed."""

    def ring(distance: float, style: str) -> str:
        if isinstance(node, EventNode):
            return circle(rect.cx, rect.cy, rect.width / 2 + distance, style)
        if isinstance(node, AnyGatewayNode):
            return path(diamond(rect.grown(1.4 * distance)), style)
        return rectangle(rect.grown(distance), style, 10 + distance if node else 0)

    glow = ring(4, paint(stroke="lit", width=10, role="bpmn-halo") + _SEE_THROUGH) if "lit" in states else ""
    return glow + (ring(4.5, paint(stroke="changed", width=2.2, role="bpmn-halo")) if "changed" in states else "")


def route_halo(points: list[Point], states: list[str]) -> str:
    if "lit" in states:
        return path(polyline(points), paint(stroke="lit", width=9, role="bpmn-halo"))
    if "changed" in states:
        return path(polyline(points), paint(stroke="changed", width=6, role="bpmn-halo") + ' stroke-opacity="0.3"')
    return ""


def badges(element_id: str, rect: Rect, overlay: Overlay, *, is_shape: bool, top_is_taken: bool = False) -> str:
    """Over the element: its number, its worst finding, a question mark if it is assumed, a cross if it is removed."""
    parts, y = [], rect.bottom if top_is_taken else rect.top
    if element_id in overlay.removed:
        area = rect if is_shape else rect.grown(6)
        cross = polyline([area[:2], area[2:]]) + polyline([(area.right, area.top), (area.left, area.bottom)])
        parts.append(path(cross, paint(stroke="error", width=2, role="bpmn-strike")))
    if (count := overlay.numbers.get(element_id)) is not None:
        pill = Rect.centred(0, 0, max(width(str(count), 11, bold=True) + 9, 17), 16)
        digits = lines_of_text([str(count)], 0, 0, size=11, colour="paper", bold=True, role="")
        parts.append(_badge("bpmn-number", rectangle(pill, paint("task-edge"), 8) + digits, rect.right - 16, y))
    if severity := overlay.findings.get(element_id):
        severity = severity if severity in _FINDING_FORMS else "warning"
        form, sign = _FINDING_FORMS[severity]
        drawing = path(form, paint(severity, "paper", 1.2)) + path(sign, paint(stroke="paper", width=2))
        x = rect.right + (3 if count is not None else 0)
        parts.append(_badge(f"bpmn-finding is-{severity}", drawing, x, y + (2 if is_shape else 12)))
    if is_shape and element_id in overlay.assumed:
        sign = lines_of_text(["?"], 0, 0, size=11, colour="assumed", bold=True, role="")
        parts.append(
            _badge("bpmn-assumed", circle(0, 0, 7, paint("paper", "assumed", 1.2)) + sign, rect.left, rect.top)
        )
    return "".join(parts)


def _badge(classes: str, drawing: str, x: float, y: float) -> str:
    return f'<g class="bpmn-badge {classes}">{placed(drawing, x, y)}</g>'
