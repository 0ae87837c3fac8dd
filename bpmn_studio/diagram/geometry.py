"""Rectangles and polylines, light enough for the layout's inner loops."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from bpmn_studio.process.positions import Box, Point


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def at(x: float, y: float, width: float, height: float) -> "Rect":
        return Rect(x, y, x + width, y + height)

    @staticmethod
    def centred(x: float, y: float, width: float, height: float) -> "Rect":
        return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @staticmethod
    def of(box: Box) -> "Rect":
        return Rect(box.x, box.y, box.x + box.width, box.y + box.height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def cx(self) -> float:
        return (self.left + self.right) / 2

    @property
    def cy(self) -> float:
        return (self.top + self.bottom) / 2

    def box(self) -> Box:
        return Box(x=self.left, y=self.top, width=self.width, height=self.height)

    def moved(self, dx: float, dy: float) -> "Rect":
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def transposed(self) -> "Rect":
        return Rect(self.top, self.left, self.bottom, self.right)

    def overlaps(self, other: "Rect") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def encloses(self, other: "Rect") -> bool:
        return self.holds(other.left, other.top) and self.holds(other.right, other.bottom)


def around(rects: Iterable[Rect]) -> Rect:
    """The smallest rectangle that holds them all."""
    lefts, tops, rights, bottoms = zip(*([*rects] or [Rect(0, 0, 0, 0)]), strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def spanning(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def straightened(points: list[Point]) -> list[Point]:
    """Without repeated points, or points in the middle of a straight stretch."""
    kept = points[:1]
    for point in points[1:]:
        if len(kept) > 1 and (kept[-2][0] == kept[-1][0] == point[0] or kept[-2][1] == kept[-1][1] == point[1]):
            kept.pop()
        if point != kept[-1]:
            kept.append(point)
    return kept


def length(points: list[Point]) -> float:
    total = 0.0
    for (x1, y1), (x2, y2) in pairwise(points):
        total += abs(x1 - x2) + abs(y1 - y2)
    return total


def longest_stretch_middle(points: list[Point]) -> Point:
    p, q = max(pairwise(points), key=lambda stretch: length([*stretch]))
    return (p[0] + q[0]) / 2, (p[1] + q[1]) / 2


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))
