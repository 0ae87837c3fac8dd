"""Fits new, removed and reordered lanes, and new pools, into a diagram that has saved positions."""

from collections import Counter

from bpmn_studio.diagram.geometry import Rect, around
from bpmn_studio.diagram.pinned.space import PADDING, Space
from bpmn_studio.diagram.placing.frames import POOL_GAP
from bpmn_studio.diagram.sizes import BLACK_BOX_HEIGHT, LANE_HEIGHT, NAME_BAND
from bpmn_studio.process.positions import Point

_POOL_GAP = POOL_GAP + 20


def add_pool(space: Space, participant: str, pool_id: str, *, on_top: bool) -> None:
    """Round what is already drawn of its process, or else as a strip over or under everything."""
    canvas, scene = space.canvas, space.scene
    lanes = [canvas.rects[key] for key in scene.all_lanes(participant) if key in canvas.rects]
    if content := _content(space, participant):
        inner = around(lanes) if lanes else around(content).grown(2 * PADDING)
        canvas.rects[pool_id] = inner._replace(left=inner.left - NAME_BAND)
        return
    whole = around(canvas.rects.values())
    height = LANE_HEIGHT if scene.members.get(participant) else BLACK_BOX_HEIGHT
    top = whole.top if on_top else whole.bottom + _POOL_GAP
    if on_top:
        space.deepen(canvas.extent().top - 1, height + _POOL_GAP)
    canvas.rects[pool_id] = Rect.at(whole.left, top, max(whole.width, 300), height)


def restack(space: Space, scope_id: str) -> None:
    """Lays a scope's lanes in the artifact's order. Each takes its content along, and new ones start empty."""
    canvas, scene = space.canvas, space.scene
    leaves = scene.leaf_lanes(scope_id)
    old = {key: canvas.rects[key] for key in leaves if key in canvas.rects}
    if not old:
        # The lane with most of the content is drawn round it, so that the fewest shapes are placed again.
        held = Counter(scene.nodes[key].lane_id for key in scene.members.get(scope_id, ()))
        old = {max(leaves, key=held.__getitem__): _first_lane(space, scope_id)}
    drawn = around([*old.values(), *(canvas.rects[key] for key in scene.all_lanes(scope_id) if key in canvas.rects)])
    frame_id = scene.frame_of(scope_id)
    if frame_id in scene.pools and frame_id in canvas.rects:
        drawn = drawn._replace(top=canvas.rects[frame_id].top, bottom=canvas.rects[frame_id].bottom)
    tops, bottom = {}, drawn.top
    for key in leaves:
        tops[key] = bottom
        bottom += old[key].height if key in old else LANE_HEIGHT
    shifts: dict[str, Point] = {}
    for node_id in [key for key in scene.members.get(scope_id, ()) if key in canvas.rects and key not in scene.host]:
        y = canvas.rects[node_id].cy
        home = next((key for key, band in old.items() if band.top <= y <= band.bottom), None)
        for key in (node_id, *space.carried_by(node_id)):
            if home:
                shifts[key] = 0, tops[home] - old[home].top
            elif drawn.top <= y <= drawn.bottom:
                space.lift(key)
    if bottom != drawn.bottom:
        space.deepen(drawn.bottom - 1, bottom - drawn.bottom)
    space.move(shifts)
    _frame_lanes(space, scope_id, drawn.left, drawn.right, {**tops, "": bottom})
    for key, shift in shifts.items():
        if shift != (0, 0) and not space.is_frame(key):
            space.sweep(key)


def _frame_lanes(space: Space, owner_id: str, left: float, right: float, tops: dict[str, float]) -> None:
    scene, order = space.scene, [*tops]
    for lane_id in scene.lanes_in.get(owner_id, ()):
        leaves = scene.leaf_lanes(lane_id) or [lane_id]
        rect = Rect(left, tops[leaves[0]], right, tops[order[order.index(leaves[-1]) + 1]])
        if space.canvas.rects.get(lane_id) != rect:
            space.canvas.labels.pop(lane_id, None)
        space.canvas.rects[lane_id] = rect
        _frame_lanes(space, lane_id, left + NAME_BAND, right, tops)


def _first_lane(space: Space, scope_id: str) -> Rect:
    """Makes room for the name band in a scope that has had no lanes."""
    frame_id = space.scene.frame_of(scope_id) or ""
    if frame_id not in space.canvas.rects:
        content = around(_content(space, scope_id)).grown(2 * PADDING)
        return content._replace(left=content.left - NAME_BAND)
    inside = space.interior(frame_id)
    if around(_content(space, scope_id) or [inside.moved(100, 0)]).left < inside.left + NAME_BAND + PADDING:
        space.widen(inside.left + 1, NAME_BAND + 10)
    inside = space.interior(frame_id)
    return inside.grown(-10) if frame_id in space.scene.nodes else inside


def _content(space: Space, scope_id: str) -> list[Rect]:
    return [space.canvas.rects[key] for key in space.scene.shown_in(scope_id) if key in space.canvas.rects]
