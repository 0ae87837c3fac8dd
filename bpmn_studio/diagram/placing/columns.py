"""Phase 2: gives every cell its x. Flows run to the right, and the ends of a message line up."""

from collections import defaultdict
from heapq import heappop, heappush

from bpmn_studio.diagram.placing.backbone import forward
from bpmn_studio.diagram.placing.parts import Arc, Cell, Spot
from bpmn_studio.diagram.sizes import GROUP_MARGIN

GAP = 44
_LABEL_MARGIN = 12
# A flow that is this close to upright is made so.
_SLIGHT = 170


class Columns:
    """The least distances between centres, and the leftmost positions that keep them all."""

    def __init__(self, order: list[Cell]) -> None:
        self._order = [cell for cell in order if not cell.is_returning]
        self._index = {cell: index for index, cell in enumerate(order)}
        self._cells = order
        self._after: defaultdict[Cell, list[tuple[Cell, float]]] = defaultdict(list)
        self._aligned: set[Cell] = set()
        self._reworks = [rework_of(a) for c in self._order for a in c.outs if a.target.is_returning]
        for cell in self._order:
            cell.x = cell.reach
            self._space_branches(cell)
        for cell in self._order:
            for later, distance in self._after[cell]:
                later.x = max(later.x, cell.x + distance)
        for decision, steps, merge in self._reworks:
            self.keep_apart(merge, decision, _rework_width(steps) + GAP + _rework_lead(steps))

    def _space_branches(self, cell: Cell) -> None:
        arcs = [arc for arc in forward(cell.outs) if not arc.is_upright]
        self._after[cell] += [(arc.target, arc.start_x - cell.x) for arc in cell.outs if arc.is_upright]
        # Branches begin at the same x, so that they read as a list.
        shared = max((_gap(arc) for arc in arcs if not arc.is_exception), default=0)
        for arc in arcs:
            gap = _gap(arc) if arc.is_exception else shared
            gap += GROUP_MARGIN * (cell.is_grouped != arc.target.is_grouped)
            self._after[cell].append((arc.target, cell.width / 2 + gap + arc.target.width / 2))

    def keep_apart(self, first: Cell, second: Cell, distance: float) -> bool:
        """Pushes `second` to that distance after `first` or further, unless that would push `first` too."""
        moved = {second: first.x + distance} if second.x < first.x + distance else {}
        todo = [self._index[cell] for cell in moved]
        while todo:
            cell = self._cells[heappop(todo)]
            if cell is first:
                return False
            for later, least in self._after[cell]:
                if moved[cell] + least > moved.get(later, later.x):
                    moved[later] = moved[cell] + least
                    if self._index[later] not in todo:
                        heappush(todo, self._index[later])
        for cell, x in moved.items():
            cell.x = x
        self._after[first].append((second, distance))
        return True

    def align(self, messages: list[tuple[Spot, Spot]]) -> None:
        for ends in sorted(messages, key=lambda ends: max(ends[0].x, ends[1].x)):
            behind, ahead = sorted(ends, key=lambda spot: spot.x)
            if behind.cell.is_returning or ahead.cell.is_returning:
                continue
            if self.keep_apart(ahead.cell, behind.cell, ahead.offset - behind.offset):
                self.keep_apart(behind.cell, ahead.cell, behind.offset - ahead.offset)
                self._aligned |= {behind.cell, ahead.cell}

    def settle(self) -> None:
        """Draws what has nothing before it up to what follows, and puts rework on its way back."""
        adrift: set[Cell] = set()
        for cell in self._order:
            arcs = forward(cell.ins)
            if cell not in self._aligned and all(arc.source in adrift for arc in arcs):
                adrift.add(cell)
        for cell in reversed(self._order):
            if cell in adrift and forward(cell.outs):
                cell.x = max(cell.x, min(later.x - distance for later, distance in self._after[cell]))
        # Only the beginnings stay drawn up. All else is again as far left as it can be.
        least = {cell: cell.reach for cell in adrift if forward(cell.ins)}
        for cell in self._order:
            cell.x = least.get(cell, cell.x)
            for later, distance in self._after[cell]:
                if later in least:
                    least[later] = max(least[later], cell.x + distance)
        for arc in (arc for cell in self._order for arc in cell.outs if arc.is_upright):
            if arc.target.x - arc.start_x < _SLIGHT:
                self.keep_apart(arc.target, arc.source, arc.source.x - arc.start_x)
        self.place_rework()

    def place_rework(self) -> None:
        for decision, steps, merge in self._reworks:
            right = min((merge.x + decision.x + _rework_width(steps)) // 2, decision.x - _rework_lead(steps))
            for step in steps:
                step.x = right - step.reach
                right -= 2 * step.reach + GAP

    def shelve_loose_parts(self) -> None:
        """Puts parts that nothing ties to the main flow side by side under it, as far as its width goes."""
        parts = _connected_parts(self._cells)
        width = max([600, *(cell.x + cell.reach for cell in self._cells)])
        used: defaultdict[int, float] = defaultdict(float)
        for part in parts:
            if any(cell.is_main or cell in self._aligned for cell in part):
                continue
            band, needed = part[0].band, max(cell.x + cell.reach for cell in part)
            if used[band] + needed > width:
                used[band] = 0
            for cell in part:
                cell.x += used[band]
            used[band] += needed + GAP


def rework_of(arc: Arc) -> tuple[Cell, list[Cell], Cell]:
    """The decision, the steps on the way back, and where they lead."""
    steps = [arc.target]
    while (following := steps[-1].outs[0].target).is_returning:
        steps.append(following)
    return arc.source, steps, following


def _rework_width(steps: list[Cell]) -> float:
    return sum(2 * step.reach + GAP for step in steps) - GAP


def _rework_lead(steps: list[Cell]) -> float:
    """From the decision's riser to the first step: room for the condition."""
    return max(GAP, steps[0].ins[0].label_width + 2 * _LABEL_MARGIN)


def overhang(cell: Cell) -> float:
    return cell.reach - cell.width / 2


def _gap(arc: Arc) -> float:
    """The room between the two shapes."""
    source, target = arc.source, arc.target
    labelled = arc.label_width + 2 * _LABEL_MARGIN if arc.label_width else 0
    if arc.is_straight or source.kind == "gateway" or target.kind == "gateway":
        return max(GAP, overhang(source) + overhang(target) + _LABEL_MARGIN, labelled)
    return max(overhang(source) + overhang(target) + GAP, labelled + GAP / 2)


def _connected_parts(cells: list[Cell]) -> list[list[Cell]]:
    parts: list[list[Cell]] = []
    seen: set[Cell] = set()
    for first in reversed(cells):
        if first not in seen:
            seen.add(first)
            parts.append([first])
            for cell in parts[-1]:
                for other in [*(arc.target for arc in cell.outs), *(arc.source for arc in cell.ins)]:
                    if other not in seen:
                        seen.add(other)
                        parts[-1].append(other)
    return parts
