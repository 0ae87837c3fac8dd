"""Where a line may leave or enter a shape."""

from typing import Literal, NamedTuple

from bpmn_studio.diagram.geometry import Rect, clamp
from bpmn_studio.diagram.scene import Link
from bpmn_studio.process.positions import Point

Outline = Literal["box", "corners", "pool", "point"]
EAST, SOUTH, WEST, NORTH = (1, 0), (0, 1), (-1, 0), (0, -1)
_OFF_CENTRE = 22.0
_CORNER_RADIUS = 12


class Port(NamedTuple):
    x: float
    y: float
    dx: int
    dy: int
    cost: float

    def ahead(self, distance: float) -> Point:
        return self.x + self.dx * distance, self.y + self.dy * distance


class Terminal(NamedTuple):
    """One end of a link. Events and gateways have only their four `corners`."""

    key: str
    rect: Rect
    outline: Outline


def ports(end: Terminal, far: Terminal, link: Link, is_source: bool) -> list[Port]:
    rect = end.rect
    found = []
    for dx, dy in (EAST, SOUTH, WEST, NORTH):
        cost = _side_cost(link, dx * (1 if is_source else -1), end)
        x = rect.cx if dx == 0 else rect.right if dx > 0 else rect.left
        y = rect.cy if dy == 0 else rect.bottom if dy > 0 else rect.top
        along, other = (rect, far.rect) if dy else (rect.transposed(), far.rect.transposed())
        for position, extra in _positions(end.outline, along, other, far.outline).items():
            extra *= 2.5 if dx and link.kind == "SequenceFlow" else 1
            if link.kind == "SequenceFlow" and end.outline == "box":
                # Measured to the centre, so that a large shape's nearest corner is no short cut.
                extra += abs(position - along.cx) + (along.height - min(rect.width, rect.height)) / 2
            found.append(Port(position, y, dx, dy, cost + extra) if dy else Port(x, position, dx, dy, cost + extra))
    return found


def _side_cost(link: Link, heading: int, end: Terminal) -> float:
    """`heading` is 1 where the line runs to the right, -1 to the left, and 0 up or down."""
    if link.kind == "SequenceFlow":
        return {1: 0, 0: 5 if end.outline == "corners" else 35, -1: 130}[heading]
    if link.kind == "MessageFlow":
        return 110 if heading else 0
    # An activity's sides are for the sequence flows.
    return 70 if heading and end.rect.height > 60 else 0


def _positions(outline: Outline, rect: Rect, far: Rect, far_outline: Outline) -> dict[float, float]:
    """The places along the top or bottom side, with what each costs."""
    if outline in ("corners", "point"):
        return {rect.cx: 0}
    low, high = rect.left + _CORNER_RADIUS, rect.right - _CORNER_RADIUS
    quarter = min(far.width, 100) // 4
    if outline == "pool":
        beside = (
            far.left - 22,
            far.right + 22,
            far.left - 34,
            far.right + 34,
            far.left + _CORNER_RADIUS,
            far.right - _CORNER_RADIUS,
        )
        return {clamp(x, low, high): 0 for x in (far.cx, far.cx - quarter, far.cx + quarter, *beside)}
    own = min(rect.width, 100) // 4
    found = dict.fromkeys((rect.cx - own, rect.cx + own), _OFF_CENTRE)
    if rect.width > 80:
        found |= dict.fromkeys((low, high), 2 * _OFF_CENTRE)
    if far_outline != "pool":
        facing = (
            [far.cx] if far_outline != "box" else [far.cx, far.cx - quarter, far.cx + quarter, clamp(far.cx, low, high)]
        )
        found |= {x: _OFF_CENTRE for x in facing if low <= x <= high and far.left <= x <= far.right}
    return {rect.cx: 0.0} | {x: cost for x, cost in found.items() if x != rect.cx}
