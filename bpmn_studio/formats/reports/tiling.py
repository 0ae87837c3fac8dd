"""Cuts a diagram that is too large for a page into tiles that each fit one.

A cut falls between steps. Each tile repeats the names of its lanes, leaves out the lanes that are
empty in it, and marks where a line goes on in another tile. The work is all done left to right: to
cut from top to bottom, the tile is transposed first.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from bpmn_studio.diagram.geometry import Rect, around, spanning
from bpmn_studio.diagram.sizes import NAME_BAND
from bpmn_studio.process.positions import Box, Point, Route, Shape

GUTTER = 30
_CLEARANCE = 6
_FAR = 2_000
_STEP = 4
# What a cut costs, in pixels of page given up to avoid it.
_CROSSING, _THROUGH_FRAME, _THROUGH_LABEL, _THROUGH_SHAPE = 40, 400, 2_000, 10_000


class Marker(NamedTuple):
    """The two ends of one cut line have the same `name`."""

    x: float
    y: float
    name: tuple[str, int, int]


@dataclass(frozen=True)
class Tile:
    """`area` is what is shown of the shapes and routes, and `origin` the part of the whole diagram that this is."""

    shapes: dict[str, Shape]
    routes: dict[str, Route]
    area: Rect
    origin: Rect
    markers: tuple[Marker, ...] = ()


@dataclass(frozen=True)
class Tiler:
    """`bands` are the pools and lanes that have a name band, and `frames` all that may be cut through."""

    bands: frozenset[str]
    frames: frozenset[str]
    width: float
    height: float

    def tiles(self, whole: Tile) -> list[Tile]:
        strips = [self._without_empty_lanes(strip) for strip in self._strips(whole, self.width)]
        tiles = [_transposed(piece) for strip in strips for piece in self._strips(_transposed(strip), self.height)]
        return [tile for tile in tiles if tile.markers or tile.shapes.keys() - self.frames] or tiles[:1]

    def _strips(self, tile: Tile, room: float) -> Iterator[Tile]:
        if tile.area.width <= room:
            yield tile
            return
        left = tile.area.left
        # Nothing is drawn in the empty stretches of a sprawling diagram, and they would be pages.
        starts = sorted(shape.x for key, shape in tile.shapes.items() if key not in self.frames)
        while left < tile.area.right:
            insets = self._insets(tile, left) if left > tile.area.left else {}
            lead = GUTTER + max(insets.values(), default=0) if left > tile.area.left else 0
            right = tile.area.right
            if right - left + lead > room:
                right = self._cut(tile, left, max(room - lead - GUTTER, room / 4))
            yield self._strip(tile, left, right, insets)
            ahead = next((x for x in starts if x >= right), tile.area.right)
            left = right if ahead - right < 2 * room else ahead - room / 2

    def _insets(self, tile: Tile, left: float) -> dict[str, float]:
        """For each frame that goes on past a cut, how far in from the page's edge its content starts."""
        going_on = {k: Rect.of(s) for k, s in tile.shapes.items() if k in self.frames and s.x < left < s.x + s.width}
        insets: dict[str, float] = {}
        for key, rect in sorted(going_on.items(), key=lambda item: -item[1].width * item[1].height):
            outer = max((inset for k, inset in insets.items() if going_on[k].grown(2).encloses(rect)), default=2)
            insets[key] = outer + self._own_inset(key, tile.shapes[key])
        return insets

    def _own_inset(self, key: str, shape: Shape) -> float:
        return (0 if shape.is_vertical else NAME_BAND) if key in self.bands else _CLEARANCE

    def _cut(self, tile: Tile, left: float, room: float) -> float:
        """The cheapest place, with pages of about equal width."""
        window = tile.area._replace(left=left + room / 2 - _CLEARANCE, right=left + room + _CLEARANCE)
        costs = [span for span in self._obstacles(tile) if span[1] > window.left and span[0] < window.right]
        rest = tile.area.right - left
        wanted = left + min(room, 1.1 * rest / math.ceil(rest / room))

        def cost(x: int) -> float:
            return abs(x - wanted) + sum(price for start, end, price in costs if start < x < end)

        return min(range(round(left + room / 2), math.floor(left + room), _STEP), key=cost)

    def _obstacles(self, tile: Tile) -> Iterator[tuple[float, float, int]]:
        for key, shape in tile.shapes.items():
            if key not in self.frames:
                yield shape.x - 2 * _CLEARANCE, shape.x + shape.width + _CLEARANCE, _THROUGH_SHAPE
            elif key not in self.bands or shape.is_vertical:
                yield shape.x + _STEP, shape.x + shape.width - _STEP, _THROUGH_FRAME
        for label in filter(None, (drawn.label for drawn in (*tile.shapes.values(), *tile.routes.values()))):
            yield label.x - 2, label.x + label.width + 2, _THROUGH_LABEL
        for marker in tile.markers:
            yield marker.x - GUTTER / 2, marker.x + GUTTER / 2, _THROUGH_LABEL
        for route in tile.routes.values():
            for (x1, _), (x2, _) in pairwise(route.points):
                is_upright = abs(x1 - x2) < 1
                yield min(x1, x2) - _CLEARANCE, max(x1, x2) + _CLEARANCE, _THROUGH_FRAME if is_upright else _CROSSING

    def _strip(self, tile: Tile, left: float, right: float, insets: dict[str, float]) -> Tile:
        is_first, is_last = left <= tile.area.left, right >= tile.area.right
        edge = left if is_first else left - GUTTER - max(insets.values(), default=0)
        area = tile.area._replace(left=edge, right=right if is_last else right + GUTTER)
        low, high = -math.inf if is_first else left, math.inf if is_last else right
        shapes = {}
        for key, shape in tile.shapes.items():
            if shape.x < high and shape.x + shape.width > low:
                start = edge + insets[key] - self._own_inset(key, shape) if key in insets else shape.x
                end = min(shape.x + shape.width, area.right - 1 if key in self.frames else math.inf)
                fitted = {"x": start, "width": end - start, "label": None}
                shapes[key] = shape.model_copy(update=fitted) if key in self.frames else shape
        routes, markers = {}, [marker for marker in tile.markers if low <= marker.x < high]
        for key, route in tile.routes.items():
            reach = spanning(route.points)
            if reach.left < high and reach.right > low:
                routes[key], crossings = _clipped(route, low, high)
                for x, y in crossings:
                    middle = x - GUTTER / 2 if x == low else x + GUTTER / 2
                    markers.append(Marker(middle, y, (key, round(x), round(y))))
        origin = tile.origin._replace(left=max(left, tile.origin.left), right=min(right, tile.origin.right))
        return Tile(shapes, routes, area, origin, tuple(markers))

    def _without_empty_lanes(self, tile: Tile) -> Tile:
        """Lines that only pass through a lane from top to bottom close up over it."""
        used = [Rect.of(s) for k, s in tile.shapes.items() if k not in self.bands]
        for route in tile.routes.values():
            used += [Rect(x, y, x, y) for x, y in route.points if tile.area.left <= x <= tile.area.right]
            used += [Rect.of(route.label)] if route.label and tile.area.overlaps(Rect.of(route.label)) else []
        lanes = [Rect.of(s) for k, s in tile.shapes.items() if k in self.bands and not s.is_vertical]
        empty = sorted(
            (lane.top, lane.bottom)
            for lane in lanes
            if not any(rect.bottom >= lane.top and rect.top <= lane.bottom for rect in used)
        )
        gaps: list[tuple[float, float]] = []
        for top, bottom in empty:
            top = max(top, gaps[-1][1]) if gaps else top
            gaps += [(top, bottom)] * (bottom > top)
        return _closed_up(tile, gaps) if gaps and used else tile


def _clipped(route: Route, low: float, high: float) -> tuple[Route, list[Point]]:
    """What lies beyond a cut is led straight off the page. Also gives the points at which it crosses one."""

    def placed(x: float, y: float) -> list[Point]:
        return [(x, y)] if low <= x <= high else []

    points, crossings = placed(*route.points[0]), []
    for (x1, y1), (x2, y2) in pairwise(route.points):
        for cut in sorted((c for c in (low, high) if (x1 < c) != (x2 < c)), reverse=x2 < x1):
            y = y1 + (y2 - y1) * (cut - x1) / (x2 - x1)
            outside = (cut - _FAR if cut == low else cut + _FAR, y)
            points += [outside, (cut, y)] if (cut == low) == (x2 > x1) else [(cut, y), outside]
            crossings.append((cut, y))
        points += placed(x2, y2)
    label = route.label
    if label and not low <= label.x + label.width / 2 < high:
        label = label.model_copy(update={"y": -_FAR * _FAR})
    return route.model_copy(update={"points": points, "label": label}), crossings


def _closed_up(tile: Tile, gaps: list[tuple[float, float]]) -> Tile:
    def at(y: float) -> float:
        return y - sum(min(y, bottom) - top for top, bottom in gaps if y > top)

    def label(box: Box | None) -> Box | None:
        return box and box.model_copy(update={"y": at(box.y)})

    shapes = {
        key: s.model_copy(update={"y": at(s.y), "height": at(s.y + s.height) - at(s.y), "label": label(s.label)})
        for key, s in tile.shapes.items()
        if at(s.y + s.height) - at(s.y) > 1
    }
    routes = {
        key: r.model_copy(update={"points": [(x, at(y)) for x, y in r.points], "label": label(r.label)})
        for key, r in tile.routes.items()
    }
    drawn = [
        *(Rect.of(b) for s in shapes.values() for b in (s, s.label) if b),
        *(spanning(r.points) for r in routes.values()),
    ]
    content = around(drawn).grown(GUTTER / 2)
    area = tile.area._replace(top=max(at(tile.area.top), content.top), bottom=min(at(tile.area.bottom), content.bottom))
    markers = tuple(marker._replace(y=at(marker.y)) for marker in tile.markers)
    return replace(tile, shapes=shapes, routes=routes, area=area, markers=markers)


def _transposed(tile: Tile) -> Tile:
    def flipped(box: Box) -> dict[str, object]:
        return {"x": box.y, "y": box.x, "width": box.height, "height": box.width}

    def label(box: Box | None) -> dict[str, object]:
        return {"label": box and box.model_copy(update=flipped(box))}

    return Tile(
        {
            k: s.model_copy(update=flipped(s) | label(s.label) | {"is_vertical": not s.is_vertical})
            for k, s in tile.shapes.items()
        },
        {
            k: r.model_copy(update={"points": [(y, x) for x, y in r.points]} | label(r.label))
            for k, r in tile.routes.items()
        },
        tile.area.transposed(),
        tile.origin.transposed(),
        tuple(Marker(marker.y, marker.x, marker.name) for marker in tile.markers),
    )
