"""Finds a free place for the label of each event, gateway, piece of data and flow."""

from collections.abc import Iterator
from itertools import chain, count, pairwise

from bpmn_studio.diagram import text
from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect, spanning
from bpmn_studio.diagram.routing.field import Field
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.diagram.sizes import LABEL_GAP, has_outer_label
from bpmn_studio.process.nodes import AnyGatewayNode
from bpmn_studio.process.positions import Point

# The widths to wrap at, with what it costs to fall back on each.
_WRAPS = ((90, 0), (60, 5), (150, 6))
_ON_FLOW, _ON_BORDER, _OUTSIDE = 40, 25, 60
_AMBIGUOUS = 8
_TAKEN = 10_000

Offer = tuple[float, Rect]


def place_labels(scene: Scene, canvas: Canvas, field: Field, keys: list[str]) -> None:
    """Labels those shapes and routes. A decision and its flows go early, since they have the fewest good places."""

    def urgency(key: str) -> int:
        if key in scene.links:
            return 1 if scene.links[key].kind == "SequenceFlow" else 3
        return 0 if key in scene.host or isinstance(scene.nodes.get(key), AnyGatewayNode) else 2

    for key in sorted(keys, key=urgency):
        if key in canvas.routes and (words := scene.links[key].label).strip():
            link = scene.links[key]
            owner = link.source if link.kind == "SequenceFlow" else ""
            siblings = [
                other.id for end in (link.source, link.target) for other in scene.links_at[end] if other != link
            ]
            shared = [spanning(stretch) for other in siblings for stretch in pairwise(canvas.routes.get(other, ()))]
            offers = (
                (cost + extra, rect)
                for limit, extra in _WRAPS
                for cost, rect in _along(
                    canvas.routes[key], *text.label_size(words, limit), link.kind == "MessageFlow", shared
                )
            )
        elif key in canvas.rects and key in scene.nodes and has_outer_label(node := scene.nodes[key]):
            owner, is_gateway = key, isinstance(node, AnyGatewayNode)
            lean = _lean(scene, canvas, key)
            offers = (
                (cost + extra, rect)
                for limit, extra in _WRAPS
                for cost, rect in _beside(canvas.rects[key], *text.label_size(node.label, limit), lean, is_gateway)
            )
        else:
            continue
        frames = scene.ancestors(owner)
        bounds = canvas.rects.get(scene.frame_of(frames[0]) or "") if frames else None
        canvas.labels[key] = _choose(offers, field, frames if owner else [*canvas.opened], bounds)
        field.add_label(canvas.labels[key])


def _choose(offers: Iterator[Offer], field: Field, frames: list[str], bounds: Rect | None) -> Rect:
    def toll(rect: Rect) -> float:
        if field.labels_in(rect.grown(1)) or any(key not in frames for key in field.solids_in(rect.grown(-1))):
            return _TAKEN
        lines = chain(field.stretches_in(rect, vertical=True), field.stretches_in(rect, vertical=False))
        cost = sum({line.link: _ON_FLOW if line.link else _ON_BORDER for line in lines}.values())
        return cost + (_OUTSIDE if bounds and not bounds.encloses(rect) else 0)

    _, first = next(offers)
    best, least = first, toll(first)
    if least:
        for cost, rect in sorted(offers):
            if cost >= least:
                break
            if (cost := cost + toll(rect)) < least:
                best, least = rect, cost
    if least < _TAKEN:
        return best
    # Hemmed in: the nearest place that is free at all.
    rings = (
        [first.moved(dx * 12 * ring, dy * 10 * ring) for dx in (0, -1, 1) for dy in (-1, 1, 0)] for ring in count(1)
    )
    return next(min(ring, key=toll) for ring in rings if min(map(toll, ring)) < _TAKEN)


def _lean(scene: Scene, canvas: Canvas, key: str) -> tuple[bool, bool]:
    """Whether a shape's label would rather be to its left than to its right, and above it than below."""
    rect = canvas.rects[key]
    if host := canvas.rects.get(scene.host.get(key, "")):
        siblings = [canvas.rects[other] for other in scene.boundaries[scene.host[key]] if other in canvas.rects]
        xs = [other.cx for other in siblings if other.cy == rect.cy]
        return rect.cx == min(xs) < max(xs), rect.cy < host.cy
    if scene.is_satellite(key):
        subjects = [canvas.rects[subject] for subject in scene.subjects(key) if subject in canvas.rects]
        nearest = min(subjects, key=lambda other: abs(other.cx - rect.cx), default=rect)
        return False, nearest.cy > rect.cy
    return (isinstance(scene.nodes[key], AnyGatewayNode),) * 2


def _beside(shape: Rect, width: float, height: float, lean: tuple[bool, bool], is_gateway: bool) -> Iterator[Offer]:
    leftwards, upwards = lean
    above, below = shape.top - LABEL_GAP - height, shape.bottom + LABEL_GAP
    sides = ((above, -1), (below, 1)) if upwards else ((below, 1), (above, -1))
    for index, (y, _) in enumerate(sides):
        yield 2 * index, Rect.at(shape.cx - width / 2, y, width, height)
    # In a corner, clear of the lines that meet the shape's middle.
    tuck = 12 if is_gateway else 5
    for index, (y, outwards) in enumerate(sides):
        corners = (shape.cx - width - tuck, shape.cx + tuck)
        for order, x in enumerate(corners if leftwards else corners[::-1]):
            for step in range(4):
                yield 4 + index + order / 2 + 3 * step, Rect.at(x, y + outwards * (10 * step - tuck), width, height)
        for dx in (-10, 10, -20, 20):
            yield 3 + 2 * index + abs(dx) / 5, Rect.at(shape.cx - width / 2 + dx, y, width, height)
    for x in (shape.right + LABEL_GAP, shape.left - LABEL_GAP - width):
        yield 5, Rect.at(x, shape.cy - height / 2, width, height)
        yield 9, Rect.at(x, shape.cy + 3, width, height)
        yield 9, Rect.at(x, shape.cy - height - 3, width, height)


def _along(points: list[Point], width: float, height: float, is_message: bool, shared: list[Rect]) -> Iterator[Offer]:
    """A condition is read where its branch parts from the others: over the first level stretch, if that is near."""
    offers: list[Offer] = []
    travelled = 0.0
    for (x1, y1), (x2, y2) in pairwise(points):
        is_level = abs(x2 - x1) >= abs(y2 - y1)
        span, size = (abs(x2 - x1), width) if is_level else (abs(y2 - y1), height)
        nearest = size / 2 + (7 if is_level else 16)
        distances = [
            nearest + 16 * step
            for step in range(min(int((span - nearest - size / 2 - 5) // 16) + 1, 30 if is_message else 8))
        ]
        for distance in distances or [span / 2]:
            x, y = x1 + (x2 - x1) * distance / (span or 1), y1 + (y2 - y1) * distance / (span or 1)
            if is_message:
                cost = abs(distance - span / 2) / 40
            else:
                cost = min(travelled, 400) / 60 + (distance - nearest) / 30 + (0 if is_level else 3)
            # Where two flows run together, nobody could tell whose label it is.
            cost += max(size - span, 0) / 4 + _AMBIGUOUS * any(stretch.holds(x, y) for stretch in shared)
            dx, dy = (0, -height / 2 - 3) if is_level else (width / 2 + 3, 0)
            offers.append((cost, Rect.centred(round(x + dx), round(y + dy), width, height)))
            offers.append((cost + 2, Rect.centred(round(x - dx), round(y - dy), width, height)))
        travelled += span
    return iter(sorted(offers))
