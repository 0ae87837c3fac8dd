"""Finds one link's cheapest route: among the usual forms first, and through a maze of channels if none is free."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise

from bpmn_studio.diagram.geometry import Rect, around, length, straightened
from bpmn_studio.diagram.routing.field import BEND, FORBIDDEN, Field, Passage
from bpmn_studio.diagram.routing.ports import Port, Terminal, ports
from bpmn_studio.process.positions import Point

_STUB = 16
_CHANNELS = 3
_PORT_PAIRS = 10
_MAZE_STEPS = 6_000
_OUT_OF_FRAME = 3_000.0

_State = tuple[int, int, int, int]


class Search:
    """`bounds` is what the route should stay within."""

    def __init__(self, field: Field, passage: Passage, source: Terminal, target: Terminal, bounds: Rect | None) -> None:
        self._field, self._passage, self._link, self._bounds = field, passage, passage.link, bounds
        self.source, self.target = source, target
        self._tolls: dict[tuple[Point, Point], float] = {}

    @property
    def stretches_tried(self) -> int:
        return len(self._tolls)

    def toll(self, points: list[Point], limit: float = FORBIDDEN) -> float:
        """What the route costs besides its length and bends. Counting stops at the limit."""
        total = 0.0
        for stretch in pairwise(points):
            toll = self._tolls.get(stretch)
            if toll is None:
                toll = self._field.toll(*stretch, self._passage)
                if self._bounds and not self._bounds.holds(*stretch[1]):
                    toll += _OUT_OF_FRAME
                self._tolls[stretch] = toll
            total += toll
            if total >= limit:
                break
        return total

    def best(self, known: list[Point] | None = None) -> list[Point]:
        """A route that costs no more than the known one."""
        every_start = ports(self.source, self.target, self._link, is_source=True)
        every_goal = ports(self.target, self.source, self._link, is_source=False)
        free_starts, free_goals = self._free(every_start), self._free(every_goal)
        starts, goals = free_starts or every_start, free_goals or every_goal
        best, least = known, _effort(known) + self.toll(known) if known else float("inf")
        pairs = sorted((_least_effort(p, q) + p.cost + q.cost, p, q) for p in starts for q in goals if p[:2] != q[:2])
        area = around([self.source.rect, self.target.rect])
        xs, ys = self._channels(area.grown(130))
        for index, (bound, start, goal) in enumerate(pairs):
            if bound >= least or index >= (_PORT_PAIRS if least < FORBIDDEN else 5 * _PORT_PAIRS):
                break
            for points in _forms(start, goal, xs, ys, least - start.cost - goal.cost):
                cost = _effort(points) + start.cost + goal.cost
                if cost < least and (cost := cost + self.toll(points, least - cost)) < least:
                    best, least = points, cost
        if free_starts and free_goals and least >= _OUT_OF_FRAME + (_effort(best) if best else 0):
            found = self._through_maze(starts, goals, area.grown(150), haste=1.5)
            found = found or self._through_maze(starts, goals, area.grown(1500), haste=20)
            if found and (not best or self.toll(found) < self.toll(best)):
                return found
        return best or self._any_way()

    def _free(self, candidates: list[Port]) -> list[Port]:
        return [port for port in candidates if self.toll([port.ahead(0), port.ahead(_STUB - 6)]) < FORBIDDEN]

    def _any_way(self) -> list[Point]:
        a, b = self.source.rect, self.target.rect
        y = min(a.top, b.top) - 20
        return [(a.cx + 1, a.top), (a.cx + 1, y), (b.cx - 1, y), (b.cx - 1, b.top)]

    def _channels(self, area: Rect) -> tuple[list[float], list[float]]:
        """The x and y at which a line would pass just clear of a shape or of another line."""
        xs: set[float] = set()
        ys: set[float] = set()
        for rect in self._field.solids_in(area).values():
            xs.update((rect.left - 22, rect.right + 22))
            ys.update((rect.top - 15, rect.bottom + 15))
        for vertical, found in ((True, xs), (False, ys)):
            for stretch in self._field.stretches_in(area, vertical):
                found.update((stretch.level - 12, stretch.level + 12))
        return sorted(xs), sorted(ys)

    def _through_maze(self, starts: list[Port], goals: list[Port], area: Rect, haste: float) -> list[Point] | None:
        """A* over the channels. A state is a junction and the direction in which it was reached."""
        xs, ys = self._channels(area)
        stubs = [port.ahead(_STUB - 6) for port in (*starts, *goals)]
        xs, ys = sorted({*xs, *(x for x, _ in stubs)}), sorted({*ys, *(y for _, y in stubs)})
        column, row = {x: i for i, x in enumerate(xs)}, {y: j for j, y in enumerate(ys)}
        exits = {port.ahead(_STUB - 6): port for port in goals}
        left, top, right, bottom = self.target.rect.grown(_STUB)
        arrivals = count()
        came_from: dict[_State, _State | Port] = {}
        queue: list[tuple[float, float, int, _State, _State | Port]] = []

        def push(cost: float, state: _State, origin: _State | Port) -> None:
            x, y = xs[state[0]], ys[state[1]]
            remaining = max(left - x, 0, x - right) + max(top - y, 0, y - bottom)
            # Leaning on the estimate gives up the very best route for a much shorter search.
            heappush(queue, (cost + haste * remaining, cost, next(arrivals), state, origin))

        for port in starts:
            x, y = port.ahead(_STUB - 6)
            push(port.cost, (column[x], row[y], port.dx, port.dy), port)
        while queue and len(came_from) < _MAZE_STEPS:
            _, cost, _, state, origin = heappop(queue)
            if state in came_from:
                continue
            came_from[state] = origin
            i, j, dx, dy = state
            here = xs[i], ys[j]
            if (goal := exits.get(here)) and (dx, dy) != (goal.dx, goal.dy) and not isinstance(origin, Port):
                points = [goal.ahead(0)]
                step: _State | Port = state
                while not isinstance(step, Port):
                    points.append((xs[step[0]], ys[step[1]]))
                    step = came_from[step]
                return straightened([step.ahead(0), *reversed(points)])
            for turn, (ex, ey) in enumerate(((dx, dy), (dy, dx), (-dy, -dx))):
                if 0 <= i + ex < len(xs) and 0 <= j + ey < len(ys) and (i + ex, j + ey, ex, ey) not in came_from:
                    leg = [here, (xs[i + ex], ys[j + ey])]
                    if (toll := self.toll(leg)) < FORBIDDEN:
                        push(cost + length(leg) + toll + 2 * BEND * bool(turn), (i + ex, j + ey, ex, ey), state)
        return None


def _effort(points: list[Point]) -> float:
    return length(points) + BEND * (len(points) - 2)


def _least_effort(p: Port, q: Port) -> float:
    dx, dy = q.x - p.x, q.y - p.y
    leaves_towards, enters_from = dx * p.dx + dy * p.dy > 0, dx * q.dx + dy * q.dy < 0
    if (p.dx, p.dy) == (q.dx, q.dy):
        bends = 2
    elif p.dx == -q.dx and p.dy == -q.dy:
        bends = 4 if not leaves_towards else 2 if dx and dy else 0
    else:
        bends = 1 if leaves_towards and enters_from else 3
    return abs(dx) + abs(dy) + BEND * bends


def _forms(start: Port, goal: Port, xs: list[float], ys: list[float], budget: float) -> Iterator[list[Point]]:
    """Routes of four bends at most, with one stretch in a channel, whose length and bends are within the budget."""
    first, last = start.ahead(0), goal.ahead(0)
    if (first[0] == last[0] or first[1] == last[1]) and _runs_right([first, last], start, goal):
        yield [first, last]
    (x1, y1), (x2, y2) = start.ahead(_STUB + 6 * abs(start.dx)), goal.ahead(_STUB + 6 * abs(goal.dx))
    slack = budget - abs(last[0] - first[0]) - abs(last[1] - first[1])
    # A port that does not point along the way to the channel costs one bend more.
    for x in _nearest(xs, x1, x2, slack - BEND * (2 + abs(start.dy) + abs(goal.dy))):
        points = straightened([first, (x1, y1), (x, y1), (x, y2), (x2, y2), last])
        if len(points) > 2 and _runs_right(points, start, goal):
            yield points
    for y in _nearest(ys, y1, y2, slack - BEND * (2 + abs(start.dx) + abs(goal.dx))):
        points = straightened([first, (x1, y1), (x1, y), (x2, y), (x2, y2), last])
        if len(points) > 2 and _runs_right(points, start, goal):
            yield points


def _nearest(channels: list[float], a: float, b: float, slack: float) -> list[float]:
    """The middle, the two ends, and the channels next to them that the slack reaches."""
    if slack <= 0:
        return [a, b]
    low, high = sorted((a, b))
    i, j = bisect_left(channels, low), bisect_right(channels, high)
    inside = channels[i:j] if j - i <= 2 * _CHANNELS else channels[i : i + _CHANNELS] + channels[j - _CHANNELS : j]
    outside = channels[max(i - _CHANNELS, 0) : i] + channels[j : j + _CHANNELS]
    return [*dict.fromkeys([(a + b) // 2, a, b, *inside, *(c for c in outside if 2 * max(low - c, c - high) < slack)])]


def _runs_right(points: list[Point], start: Port, goal: Port) -> bool:
    """Whether it leaves and enters square to the shapes, with room for the arrowhead and no tiny jogs."""
    (x1, y1), (x2, y2) = points[1], points[-2]
    return (x1 - start.x) * start.dx + (y1 - start.y) * start.dy >= 10 and (x2 - goal.x) * goal.dx + (
        y2 - goal.y
    ) * goal.dy >= 14
