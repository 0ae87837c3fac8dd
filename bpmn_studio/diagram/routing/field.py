"""What is in the way of a line or a label, and what it costs to pass there."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.scene import Link
from bpmn_studio.process.positions import Point

# Costs, in pixels of length.
FORBIDDEN = 100_000.0
_THROUGH_SHAPE = 5 * FORBIDDEN
HIDING = 1_200.0
BEND = 45.0
CROSSING = 220.0
_LIGHT_CROSSING = 50.0
_SHARED_START = 70.0
_SHARED_END = 12.0
_ALONG_BORDER = 250.0
_GRAZE = 60.0
_OVER_LABEL = 150.0

_SHARING = object()
CLEARANCE = 12
_APART = 7
_STRIP, _FIRST_STRIP, _LAST_STRIP = 240, -500, 3000


class Stretch(NamedTuple):
    """A horizontal or vertical piece of a route, or of a frame's border if it has no link."""

    level: float
    low: float
    high: float
    link: Link | None


class Passage(NamedTuple):
    """A link on its way: the shapes at its ends, and the frames round them, which it may cross."""

    link: Link
    ends: tuple[str, str]
    passable: frozenset[str]
    has_few_exits: bool


def strips(low: float, high: float) -> range:
    first, last = int(low // _STRIP), int(high // _STRIP)
    if first < _FIRST_STRIP or last > _LAST_STRIP:
        # Saved positions can be anything: far-off ones share the outermost strips.
        first, last = (max(_FIRST_STRIP, min(strip, _LAST_STRIP)) for strip in (first, last))
    return range(first, last + 1)


class Field:
    """Indexed by vertical strips. `stretches[0]` holds the horizontals and `stretches[1]` the verticals."""

    def __init__(self) -> None:
        self._solids: defaultdict[int, list[tuple[str, Rect]]] = defaultdict(list)
        self._labels: defaultdict[int, list[Rect]] = defaultdict(list)
        self._stretches: tuple[defaultdict[int, list[Stretch]], ...] = (defaultdict(list), defaultdict(list))

    def add_solid(self, key: str, rect: Rect) -> None:
        for strip in strips(rect.left - CLEARANCE, rect.right + CLEARANCE):
            self._solids[strip].append((key, rect))

    def add_label(self, rect: Rect) -> None:
        for strip in strips(rect.left, rect.right):
            self._labels[strip].append(rect)

    def add_border(self, rect: Rect) -> None:
        left, top, right, bottom = rect
        self.add_route(None, [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])

    def add_route(self, link: Link | None, points: list[Point]) -> None:
        for found, stretch in self._filed(link, points):
            found.append(stretch)

    def remove_route(self, link: Link, points: list[Point]) -> None:
        for found, stretch in self._filed(link, points):
            found.remove(stretch)

    def _filed(self, link: Link | None, points: list[Point]) -> Iterator[tuple[list[Stretch], Stretch]]:
        for (x1, y1), (x2, y2) in pairwise(points):
            if abs(y1 - y2) <= 2:
                stretch = Stretch(y1, min(x1, x2), max(x1, x2), link)
                yield from ((self._stretches[0][strip], stretch) for strip in strips(stretch.low, stretch.high))
            elif abs(x1 - x2) <= 2:
                stretch = Stretch(x1, min(y1, y2), max(y1, y2), link)
                yield from ((self._stretches[1][strip], stretch) for strip in strips(x1, x1))

    def solids_in(self, area: Rect) -> dict[str, Rect]:
        left, top, right, bottom = area
        return {
            key: rect
            for strip in strips(left, right)
            for key, rect in self._solids.get(strip, ())
            if rect[1] < bottom and top < rect[3] and rect[0] < right and left < rect[2]
        }

    def labels_in(self, area: Rect) -> list[Rect]:
        near = (rect for strip in strips(area.left, area.right) for rect in self._labels.get(strip, ()))
        return [rect for rect in near if rect.overlaps(area)]

    def stretches_in(self, area: Rect, vertical: bool) -> list[Stretch]:
        first, low, last, high = area if vertical else area.transposed()
        filed = self._stretches[vertical]
        return [
            *{
                stretch: None
                for strip in strips(area.left, area.right)
                for stretch in filed.get(strip, ())
                if first <= stretch[0] <= last and stretch[1] <= high and low <= stretch[2]
            }
        ]

    def toll(self, p: Point, q: Point, passage: Passage) -> float:
        """What a horizontal or vertical stretch of a link's route costs, besides its length."""
        link, ends, passable, has_few_exits = passage
        left, right = (p[0], q[0]) if p[0] < q[0] else (q[0], p[0])
        top, bottom = (p[1], q[1]) if p[1] < q[1] else (q[1], p[1])
        vertical = left == right
        level, low, high = (left, top, bottom) if vertical else (top, left, right)
        # Keyed by what is in the way, which may be filed under several strips.
        costs: dict[object, float] = {}
        for strip in strips(left - _APART, right + _APART):
            for key, (x1, y1, x2, y2) in self._solids.get(strip, ()):
                if y1 - CLEARANCE < bottom and top < y2 + CLEARANCE and key not in passable:
                    gap = max(x1 - right, left - x2, y1 - bottom, top - y2)
                    if gap < (-1 if key in ends else 3):
                        return _THROUGH_SHAPE
                    if gap < CLEARANCE and key not in ends:
                        costs[key] = _GRAZE
            for other_level, other_low, other_high, other in self._stretches[vertical].get(strip, ()):
                if -_APART <= other_level - level <= _APART and other_low <= high and low <= other_high:
                    if other is None:
                        costs[other_level] = _ALONG_BORDER * (min(high, other_high) - max(low, other_low) > 4)
                    elif other_level != level or (link.source != other.source and link.target != other.target):
                        costs[other.id] = FORBIDDEN
                    elif link.kind != other.kind or (link[2:4], low, high) == (other[2:4], other_low, other_high):
                        costs[other.id] = max(costs.get(other.id, 0), HIDING)
                    elif link.source == other.source:
                        costs[_SHARING] = _SHARED_START * (1 if has_few_exits or not is_flow(link) else 3)
                    else:
                        costs.setdefault(_SHARING, _SHARED_END)
            for other_level, other_low, other_high, other in self._stretches[not vertical].get(strip, ()):
                if low <= other_level <= high and other_low <= level <= other_high and other is not None:
                    is_fork = other_level in (low, high) or level in (other_low, other_high)
                    if not (is_fork and _may_share(link, other)):
                        costs[other.id, other_level] = CROSSING if is_flow(link) and is_flow(other) else _LIGHT_CROSSING
            for x1, y1, x2, y2 in self._labels.get(strip, ()):
                if x1 < right and left < x2 and y1 < bottom and top < y2:
                    costs[x1, y1] = _OVER_LABEL
        return sum(costs.values())


def is_flow(link: Link) -> bool:
    return link.kind in ("SequenceFlow", "MessageFlow")


def _may_share(a: Link, b: Link) -> bool:
    """Lines may run together from a common source or into a common target: nobody can misread that."""
    return a.kind == b.kind and (a.source == b.source or a.target == b.target)
