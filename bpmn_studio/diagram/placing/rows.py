"""Phase 5: gives every track its y, as near to its band's spine as its neighbours allow."""

import math

from bpmn_studio.diagram import text
from bpmn_studio.diagram.placing.parts import ABOVE, BELOW, Cell, Piece, Track
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.diagram.sizes import EVENT, GROUP_MARGIN, LABEL_GAP, TASK_HEIGHT

_GAP = 26
_SIDEWAYS = 5


def pack(tracks: list[Track], scene: Scene) -> tuple[float, float]:
    """Sets the y of one band's tracks, counted from the spine. Returns how far they reach up and down."""
    pieces = {track: _pieces(track, scene) for track in tracks}
    ordered = sorted(tracks, key=lambda track: track.rank or 0)
    placed = [track for track in ordered if track.is_spine]
    for track in placed:
        track.y = 0
    upper = [track for track in reversed(ordered) if (track.rank or 0) % 1 < 0.5]
    lower = [track for track in ordered if (track.rank or 0) % 1 > 0.5]
    for side, group in ((ABOVE, upper), (BELOW, lower)):
        for track in group:
            distance = 0.0
            for other in placed:
                if other.left < track.right + 100 and track.left < other.right + 100:
                    top, bottom = (other, track) if side == BELOW else (track, other)
                    distance = max(distance, side * other.y + _separation(pieces[top], pieces[bottom]))
            track.y = side * 10 * math.ceil(distance / 10)
            placed.append(track)
    top_edge = min((track.y - piece.up for track in tracks for piece in pieces[track]), default=0)
    bottom_edge = max((track.y + piece.down for track in tracks for piece in pieces[track]), default=0)
    return top_edge, bottom_edge


def _separation(upper: list[Piece], lower: list[Piece]) -> float:
    return max(
        (
            a.down + b.up + _GAP
            for a in upper
            for b in lower
            if a.left < b.right + _SIDEWAYS and b.left < a.right + _SIDEWAYS
        ),
        default=-math.inf,
    )


def _pieces(track: Track, scene: Scene) -> list[Piece]:
    pieces = [*track.lines]
    for cell in track.cells:
        # Small shapes take a task's height, so that rows are evenly spaced.
        half = cell.height / 2 + 6 if cell.kind == "satellite" else max(cell.height, TASK_HEIGHT) / 2
        pieces.append(Piece(cell.x - cell.width / 2, cell.x + cell.width / 2, half, half))
        for link in scene.links_at.get(cell.id, ()):
            if link.source == link.target:
                loop = cell.height / 2 + 12 + text.label_size(link.label)[1]
                pieces.append(Piece(cell.x - cell.reach, cell.x + cell.reach, loop, 0))
        if cell.label_width:
            pieces.append(_label_piece(cell, track))
        for event_id, (offset, side) in cell.boundaries.items():
            width, height = text.label_size(scene.nodes[event_id].label)
            depth = cell.height / 2 + EVENT / 2 + max(height - 10, 0)
            x = cell.x + offset
            left, right = (
                (x - width - 8, x + EVENT / 2)
                if offset < max(cell.boundaries.values())[0]
                else (x - EVENT / 2, x + width + 8)
            )
            pieces.append(Piece(left, right, depth * (side == ABOVE), depth * (side == BELOW)))
    framed = [
        Piece(
            piece.left - GROUP_MARGIN,
            piece.right + GROUP_MARGIN,
            piece.up + 2 * GROUP_MARGIN,
            piece.down + GROUP_MARGIN,
        )
        for cell in track.cells
        if cell.is_grouped
        for piece in pieces
        if piece.left <= cell.x <= piece.right
    ]
    return pieces + framed


def _label_piece(cell: Cell, track: Track) -> Piece:
    rank = track.rank or 0
    taken = {
        BELOW if ((riser.other.rank or 0) if riser.other else riser.far_rank) > rank else ABOVE
        for riser in track.risers
        if riser.cell is cell
    }
    wanted = ABOVE if cell.kind == "gateway" else BELOW
    depth = cell.height / 2 + LABEL_GAP + cell.label_height - 8
    if len(taken) == 2:
        return Piece(cell.x - cell.label_width - 8, cell.x, depth * (wanted == ABOVE), depth * (wanted == BELOW))
    side = -wanted if wanted in taken else wanted
    return Piece(cell.x - cell.reach, cell.x + cell.reach, depth * (side == ABOVE), depth * (side == BELOW))
