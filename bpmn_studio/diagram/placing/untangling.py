"""After stacking: moves cells to the right where that spares a crossing. The level is then stacked again."""

from bpmn_studio.diagram.placing.backbone import forward
from bpmn_studio.diagram.placing.columns import GAP, Columns
from bpmn_studio.diagram.placing.parts import Cell, Riser, Track
from bpmn_studio.diagram.placing.stacking import cell_at, passings

_FARTHEST_PUSH = 330

Crossing = tuple[Track, Riser, Track]


def untangle(tracks: list[Track], columns: Columns) -> bool:
    """Says whether anything moved."""
    crossings = [(track, riser, other) for track, riser, other in passings(tracks) if riser.weight == other.weight == 1]
    moved = _enclose_dead_ends(crossings, columns) or _sidestep(crossings, columns)
    columns.place_rework()
    return moved


def _enclose_dead_ends(crossings: list[Crossing], columns: Columns) -> bool:
    """A short path that ends by itself fits between two branches, if they join only after it."""
    moved = False
    involved = (track for first, riser, other in crossings for track in (first, riser.other, other) if track)
    for track in dict.fromkeys(involved):
        if not track.cells or track.is_spine or track.cells[-1].outs or len(track.cells[0].ins) != 1:
            continue
        last, join = track.cells[-1], _next_join(track.cells[0].ins[0].source)
        distance = last.reach + GAP / 2
        if join and 0 < last.x + distance - join.x < _FARTHEST_PUSH:
            moved |= columns.keep_apart(last, join, distance)
    return moved


def _next_join(cell: Cell) -> Cell | None:
    while onward := [arc.target for arc in forward(cell.outs) if not arc.is_exception]:
        cell = onward[0]
        if len(forward(cell.ins)) > 1:
            return cell
    return None


def _sidestep(crossings: list[Crossing], columns: Columns) -> bool:
    """Parts a riser from a shape that it would run through."""
    hits = []
    for track, riser, other in crossings:
        struck = cell_at(other, riser.x)
        ends = [*track.cells, *(riser.other.cells if riser.other else ())]
        if struck and not struck.is_returning and (owners := [cell for cell in ends if not cell.is_returning]):
            owner = min(owners, key=lambda cell: abs(cell.x - riser.x))
            hits.append((riser.x, riser.x - owner.x, owner, struck))
    moved = False
    for _, offset, owner, struck in sorted(hits, key=lambda hit: hit[0]):
        if abs(owner.x + offset - struck.x) < struck.reach + 6:
            clearance = struck.reach + GAP / 2
            ahead, behind = (owner, struck, offset + clearance), (struck, owner, clearance - offset)
            first, second = (ahead, behind) if struck.x >= owner.x + offset else (behind, ahead)
            moved |= columns.keep_apart(*first) or columns.keep_apart(*second)
    return moved
