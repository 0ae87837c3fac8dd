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
BEND = 45.0
CROSSING = 320.0
_LIGHT_CROSSING = 50.0
_SHARED_START = 70.0
_SHARED_END = 12.0
_ALONG_BORDER = 250.0
_GRAZE = 60.0
_OVER_LABEL = 150.0

CLEARANCE = 12
_APART = 7
_STRIP = 160


class Stretch(NamedTuple):
    """A horizontal or vertical piece of a route, or of a frame's border if it has no link."""

    level: float
    low: float
    high: float
    link: Link | None


def strips(low: float, high: float) -> range:
    # Saved positions can be anything: far-off ones share the outermost strips.
    return range(max(-500, min(int(low // _STRIP), 3000)), max(-500, min(int(high // _STRIP), 3000)) + 1)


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

    def toll(self, p: Point, q: Point, link: Link, passable: frozenset[str], ends: tuple[str, str]) -> float:
        """What a horizontal or vertical stretch of a link's route costs, besides its length."""
        left, right = (p[0], q[0]) if p[0] < q[0] else (q[0], p[0])
        top, bottom = (p[1], q[1]) if p[1] < q[1] else (q[1], p[1])
        cost = 0.0
        wide = Rect(left - CLEARANCE, top - CLEARANCE, right + CLEARANCE, bottom + CLEARANCE)
        for key, rect in self.solids_in(wide).items():
            if key not in passable:
                margin = -1 if key in ends else 3
                if (
                    rect[0] - margin < right
                    and left < rect[2] + margin
                    and rect[1] - margin < bottom
                    and top < rect[3] + margin
                ):
                    return FORBIDDEN
                cost += 0 if key in ends else _GRAZE
        if self._labels:
            cost += _OVER_LABEL * bool(self.labels_in(Rect(left, top, right, bottom)))
        vertical = left == right
        level, low, high = (left, top, bottom) if vertical else (top, left, right)
        beside = (
            Rect(left - _APART, top, right + _APART, bottom)
            if vertical
            else Rect(left, top - _APART, right, bottom + _APART)
        )
        shared = 0.0
        for other in self.stretches_in(beside, vertical):
            if other.link is None:
                cost += _ALONG_BORDER * (min(high, other.high) - max(low, other.low) > 4)
            elif other.level == level and _may_share(link, other.link):
                shared = max(shared, _SHARED_START if link.source == other.link.source else _SHARED_END)
            else:
                return FORBIDDEN
        for other in self.stretches_in(Rect(left, top, right, bottom), not vertical):
            if other.link is not None:
                is_fork = other.level in (low, high) or level in (other.low, other.high)
                if not (is_fork and _may_share(link, other.link)):
                    cost += CROSSING if is_flow(link) and is_flow(other.link) else _LIGHT_CROSSING
        return cost + shared


def is_flow(link: Link) -> bool:
    return link.kind in ("SequenceFlow", "MessageFlow")


def _may_share(a: Link, b: Link) -> bool:
    """Lines may run together from a common source or into a common target: nobody can misread that."""
    return a.kind == b.kind and (a.source == b.source or a.target == b.target)
