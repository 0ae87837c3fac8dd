"""Phase 3: strings cells into tracks, and plans each flow as risers between them."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from bpmn_studio.diagram.geometry import clamp
from bpmn_studio.diagram.placing.backbone import forward
from bpmn_studio.diagram.placing.columns import GAP, overhang, rework_of
from bpmn_studio.diagram.placing.parts import ABOVE, BELOW, Arc, Cell, Piece, Plan, Riser, Spot, Track
from bpmn_studio.diagram.scene import Link
from bpmn_studio.diagram.sizes import LABEL_GAP

# A dotted line that is crossed harms less than a flow that is.
_ASSOCIATION_WEIGHT = 0.2
_NEAR = 320


class Tracks:
    """`all` is in the order in which tracks are given their place: inner branches before those around them."""

    def __init__(self, order: list[Cell]) -> None:
        self.all: list[Track] = []
        self.of: dict[Cell, Track] = {}
        self.plans: list[Plan] = []
        for cell in _depth_first(order):
            if cell not in self.of:
                self._add(_line_through(cell))
        arcs = [arc for cell in order for arc in cell.outs]
        for arc in sorted(arcs, key=lambda arc: abs(arc.start_x - arc.target.x)):
            if arc.target.is_returning and not arc.source.is_returning:
                self._add(rework_of(arc)[1][::-1], side=ABOVE)
        for arc in sorted(arcs, key=lambda arc: abs(arc.start_x - arc.target.x)):
            self._plan(arc)

    def _add(self, cells: list[Cell], side: int = BELOW, weight: float = 1) -> Track:
        first, last = cells[0], cells[-1]
        track = Track(cells, first.band, first.band, first.x - first.reach, last.x + last.reach, side, weight)
        self.all.append(track)
        self.of.update(dict.fromkeys(cells, track))
        return track

    def _plan(self, arc: Arc) -> None:
        source, target = arc.source, arc.target
        start, end = self.of[source], self.of[target]
        x1, x2 = arc.start_x, target.x
        is_last = start.cells[-1] is source and not arc.is_exception and not arc.is_back
        is_first = end.cells[0] is target and not arc.is_back
        forks = source.kind == "gateway" and len(source.outs) > 1
        joining = [other for other in forward(target.ins) if other is not arc]
        merges = bool(joining) and (target.kind == "gateway" or x2 - x1 > _NEAR)
        if arc.is_straight or (source.is_returning and target.is_returning):
            stops = [(x1, start), (x2, start)]
            self._run(start, x1, x2, arc)
        elif arc.is_upright and x1 == x2:
            stops = [(x1, start), (x2, end)]
            self._rise(x1, start, end, arc, leaves=True, enters=True)
        elif target.is_returning or (
            is_first and (not is_last or (forks and not (merges and _has_branch_beside(arc))))
        ):
            stops = [(x1, start), (x1, end), (x2, end)]
            self._rise(x1, start, end, arc, leaves=True)
            self._run(end, x1, x2, arc)
        elif source.is_returning or (is_last and (not is_first or merges)):
            stops = [(x1, start), (x2, start), (x2, end)]
            self._run(start, x1, x2, arc)
            self._rise(x2, start, end, arc, enters=True)
        elif is_first:
            x = x2 - target.width / 2 - overhang(target) - GAP / 2
            if arc.label_width:
                x = x1 + source.reach + GAP / 2
            x = max(x, x1 + source.width / 2 + GAP / 2)
            stops = [(x1, start), (x, start), (x, end), (x2, end)]
            self._run(start, x1, x, None)
            self._rise(x, start, end, arc)
            self._run(end, x, x2, arc)
        else:
            upper, lower = sorted((source.band, target.band))
            detour = Track([], upper, lower, min(x1, x2), max(x1, x2), ABOVE if arc.is_back else BELOW)
            self.all.append(detour)
            stops = [(x1, start), (x1, detour), (x2, detour), (x2, end)]
            self._rise(x1, start, detour, arc, leaves=True)
            self._run(detour, x1, x2, arc)
            self._rise(x2, detour, end, arc, enters=True)
        self.plans.append(Plan(arc.link, stops))

    @staticmethod
    def _run(track: Track, x1: float, x2: float, arc: Arc | None) -> None:
        left, right = min(x1, x2), max(x1, x2)
        track.left, track.right = min(track.left, left), max(track.right, right)
        track.lines.append(Piece(left, right, 0, 0))
        if arc and arc.label_width:
            room = arc.label_width + GAP
            left, right = (x1, min(x1 + room, right)) if x1 < x2 else (max(x1 - room, left), x1)
            track.lines.append(Piece(left, right, arc.label_height + LABEL_GAP - 12, 0))

    @staticmethod
    def _rise(x: float, start: Track, end: Track, arc: Arc, *, leaves: bool = False, enters: bool = False) -> None:
        side = arc.source.boundaries[arc.link.source][1] if leaves and arc.is_exception else 0
        source = arc.source if leaves and not side else None
        start.risers.append(Riser(x, end, cell=source, is_outgoing=True, wanted_side=side))
        end.risers.append(Riser(x, start, cell=arc.target if enters else None))

    def add_message(self, spot: Spot, far_rank: float, is_outgoing: bool) -> None:
        if spot.cell in self.of:
            self.of[spot.cell].risers.append(Riser(spot.x, None, far_rank, cell=spot.cell, is_outgoing=is_outgoing))

    def add_satellites(self, satellites: dict[Cell, list[tuple[Link, Spot]]]) -> None:
        """Data and notes go over or under their step, or between the first two steps if nothing is in the way."""
        obstacles = sorted(riser.x for track in self.all for riser in track.risers)
        beside: defaultdict[tuple[Cell, float], list[Cell]] = defaultdict(list)
        shelves: defaultdict[int, float] = defaultdict(float)
        for cell, ties in satellites.items():
            spots = sorted({spot for _, spot in ties}, key=_reading_order)
            if not spots:
                cell.x = shelves[cell.band] + cell.reach
                shelves[cell.band] += 2 * cell.reach + GAP / 2
            elif len(spots) > 1 and _is_clear_between(spots[0], spots[1], obstacles):
                cell.x = (spots[0].x + spots[1].x) // 2
            else:
                beside[spots[0].cell, spots[0].offset].append(cell)
        sides: dict[Cell, int] = {}
        for (step, offset), cells in beside.items():
            above = len(cells) if len(cells) < 3 else (len(cells) + 1) // 2
            for side, row in ((ABOVE, cells[:above]), (BELOW, cells[above:])):
                left = step.x + offset - sum(cell.reach + 6 for cell in row)
                for cell in row:
                    cell.x, sides[cell] = left + cell.reach + 6, side
                    left += 2 * cell.reach + 12

        def spread(cell: Cell) -> float:
            return max((abs(spot.x - cell.x) for _, spot in satellites[cell]), default=math.inf)

        for cell in sorted(satellites, key=spread):
            self._add_satellite(cell, satellites[cell], sides.get(cell, ABOVE if satellites[cell] else BELOW))

    def _add_satellite(self, cell: Cell, ties: list[tuple[Link, Spot]], side: int) -> None:
        track = self._add([cell], side, _ASSOCIATION_WEIGHT)
        for link, spot in ties:
            other, x = self.of[spot.cell], spot.x
            if spot.cell.kind == "activity" and not spot.offset:
                edge, quarter = spot.cell.width / 2 - 14, spot.cell.width // 4
                nearest = clamp(cell.x, x - edge, x + edge)
                x = nearest if abs(nearest - cell.x) < cell.width / 2 - 5 else clamp(cell.x, x - quarter, x + quarter)
            self._run(track, x, cell.x, None)
            track.risers.append(Riser(x, other, weight=_ASSOCIATION_WEIGHT, cell=cell))
            other.risers.append(Riser(x, track, weight=_ASSOCIATION_WEIGHT, cell=spot.cell))
            if spot.cell.id in (link.source, link.target):
                stops = [(x, other), (x, track), *[(cell.x, track)] * (abs(x - cell.x) > cell.width / 2)]
                self.plans.append(Plan(link, stops if link.target == cell.id else stops[::-1]))


def _reading_order(spot: Spot) -> tuple[float, str]:
    return spot.x, spot.cell.id


def _is_clear_between(first: Spot, second: Spot, obstacles: list[float]) -> bool:
    is_near = first.cell.band == second.cell.band and 130 < second.x - first.x < _NEAR
    return is_near and bisect_right(obstacles, first.x) >= bisect_left(obstacles, second.x)


def _has_branch_beside(arc: Arc) -> bool:
    """Whether another flow needs the corner through which this one would leave its gateway."""
    downwards = arc.target.band >= arc.source.band
    others = (other for other in arc.source.outs if other is not arc)
    return any((other.target.band >= arc.source.band) == downwards for other in others)


def _line_through(cell: Cell) -> list[Cell]:
    while before := [arc.source for arc in cell.ins if arc.is_straight]:
        cell = before[0]
    line = [cell]
    while after := [arc.target for arc in line[-1].outs if arc.is_straight]:
        line += after
    return line


def _depth_first(order: list[Cell]) -> Iterator[Cell]:
    roots = [cell for cell in order if not forward(cell.ins) and not cell.is_returning]
    stack = sorted(roots, key=lambda cell: cell.is_main)
    seen: set[Cell] = set()
    while stack:
        cell = stack.pop()
        if cell not in seen:
            seen.add(cell)
            yield cell
            arcs = sorted(forward(cell.outs), key=lambda arc: (not arc.is_exception, arc.start_x))
            normal = [arc for arc in arcs if not arc.is_exception]
            stack += [arc.target for arc in [*arcs[: len(arcs) - len(normal)], *reversed(normal)]]
