"""Sequence flows, message flows and associations. Heads are plain paths, so that they take their line's colour."""

import math
from itertools import pairwise
from typing import Literal

from bpmn_studio.diagram import text
from bpmn_studio.diagram.geometry import Rect, longest_stretch_middle
from bpmn_studio.diagram.notation.pen import circle, number, own_colour, paint, path, placed, polyline
from bpmn_studio.diagram.notation.shapes import ASSUMED_DASH, outer_label
from bpmn_studio.diagram.scene import Link
from bpmn_studio.process.positions import Box, Point, Route

Decoration = Literal["", "default", "conditional", "one", "both"]
_CORNER = 6


def draw_link(link: Link, route: Route, decoration: Decoration, is_assumed: bool) -> str:
    points = [route.points[0], *(q for p, q in pairwise(route.points) if p != q)]
    if len(points) < 2:
        return ""
    own = own_colour(route.stroke)
    ink = "assumed" if is_assumed else own if own and own != "#000000" else "line"
    tail = head = ""
    if link.kind == "SequenceFlow":
        dash, head = ASSUMED_DASH if is_assumed else "", path("M-1 0L-10 -4.2V4.2Z", paint(ink, ink, 1))
        if decoration == "default":
            tail = path("M7 5L13 -5", paint(stroke=ink))
        elif decoration == "conditional":
            tail = path("M0 0L8 -4.5L16 0L8 4.5Z", paint("paper", ink, 1.2))
    elif link.kind == "MessageFlow":
        dash, head = "7 6", path("M-1 0L-10 -4.5V4.5Z", paint("paper", ink, 1.2))
        tail = circle(4, 0, 3.5, paint("paper", ink, 1.2))
    else:
        dash, thin = "0.5 4.5", paint(stroke=ink, width=1.3)
        head = path("M-9 -4.5L-1 0L-9 4.5", thin) if decoration else ""
        tail = path("M9 -4.5L1 0L9 4.5", thin) if decoration == "both" else ""
    return (
        path(polyline(points), 'class="bpmn-hit" fill="none" stroke-width="12" pointer-events="stroke"')
        + path(rounded(points), paint("none", ink, 1.5 if link.kind != "MessageFlow" else 1.3, dash, "bpmn-outline"))
        + placed(tail, *points[0], turn=_heading(*points[:2]))
        + placed(head, *points[-1], turn=_heading(*points[-2:]))
        + outer_label(link.label, route_label_box(link, route))
    )


def route_label_box(link: Link, route: Route) -> Box | None:
    """One that the file gave no place goes beside the route's longest stretch."""
    if not link.label.strip() or len(route.points) < 2:
        return None
    if route.label and route.label.width > 0:
        return route.label
    (x, y), (width, height) = longest_stretch_middle(route.points), text.label_size(link.label)
    is_level = any(p[1] == q[1] == y for p, q in pairwise(route.points))
    return Rect.centred(
        x if is_level else x + width / 2 + 3, y - height / 2 - 3 if is_level else y, width, height
    ).box()


def rounded(points: list[Point]) -> str:
    parts = [polyline(points[:1])]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        radius = min(_CORNER, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        parts.append(
            f"L{_towards(corner, before, radius)}Q{_towards(corner, after, 0)} {_towards(corner, after, radius)}"
        )
    return "".join(parts) + f"L{_towards(points[-1], points[-2], 1)}"


def _towards(start: Point, goal: Point, distance: float) -> str:
    share = distance / (math.dist(start, goal) or 1)
    return " ".join(number(a + (b - a) * share) for a, b in zip(start, goal, strict=True))


def _heading(start: Point, goal: Point) -> float:
    return math.degrees(math.atan2(goal[1] - start[1], goal[0] - start[0]))
