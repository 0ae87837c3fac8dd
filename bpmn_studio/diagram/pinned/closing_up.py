"""Takes out the room that a shape has left behind."""

from collections.abc import Iterator

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.pinned.space import PADDING, Space
from bpmn_studio.diagram.placing.columns import GAP
from bpmn_studio.diagram.sizes import LANE_HEIGHT, NAME_BAND


def close_up(space: Space, area: Rect) -> None:
    """Narrows the strips through the area, from one side of the drawing to the other, that hold nothing."""
    _narrow(space, area.left, area.right, gap=GAP + 10, band=NAME_BAND, least_frame=0)
    space.canvas.transpose()
    _narrow(space, area.top, area.bottom, gap=2 * PADDING, band=0, least_frame=LANE_HEIGHT)
    space.canvas.transpose()


def _narrow(space: Space, start: float, end: float, *, gap: float, band: float, least_frame: float) -> None:
    canvas = space.canvas
    for left, right in sorted(_free_strips(space, band), reverse=True):
        frames = [
            rect
            for key, rect in canvas.rects.items()
            if space.is_frame(key) and rect.left <= left and right <= rect.right
        ]
        amount = min([right - left - gap, *(frame.width - least_frame for frame in frames)])
        if min(amount, min(right, end) - max(left, start)) < PADDING:
            continue
        cut = (left + right - amount) / 2
        for link_id, points in [*canvas.routes.items()]:
            if any(cut - PADDING / 2 < x < cut + amount + PADDING / 2 for x, _ in points):
                space.tear(link_id)
        space.widen(cut, -round(amount))


def _free_strips(space: Space, band: float) -> Iterator[tuple[float, float]]:
    """`band` is the room for a frame's name."""
    canvas = space.canvas
    frames = {*space.scene.lanes, *space.scene.pools}
    taken = [(label.left, label.right) for key, label in canvas.labels.items() if key not in frames]
    for key, rect in canvas.rects.items():
        edges = [(rect.left, rect.left + band), (rect.right, rect.right)]
        taken += edges if space.is_frame(key) else [(rect.left, rect.right)]
    taken.sort()
    reached = taken[0][1]
    for left, right in taken:
        if left > reached:
            yield reached, left
        reached = max(reached, right)
