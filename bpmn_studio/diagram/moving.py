"""Dragging an element to another place."""

from collections.abc import Sequence

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.diagram.geometry import Rect, around, clamp
from bpmn_studio.diagram.pinned.fitting import closed_diagram, opened_canvas
from bpmn_studio.diagram.pinned.space import Space
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.diagram.stamps import UNSETTLED
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import ActivityNode
from bpmn_studio.process.parts import Lane
from bpmn_studio.process.positions import Diagram, Point, Shape

_FARTHEST = 1_000_000
# A drop this close to a linked shape's line is meant to be on it.
_SNAP = 8


def lane_at(artifact: ProcessArtifact, element_id: str, x: float, y: float) -> Lane | None:
    """The lane of the element's own process under its centre, were its top left corner at x, y."""
    scene, diagram = Scene(artifact), _diagram_with(artifact, element_id)
    if diagram is None or element_id not in scene.nodes or element_id in scene.host:
        return None
    shape = diagram.shapes[element_id]
    centre = x + shape.width / 2, y + shape.height / 2
    lanes = (key for key in scene.leaf_lanes(scene.scope[element_id]) if key in diagram.shapes)
    return next((scene.lanes[key] for key in lanes if Rect.of(diagram.shapes[key]).holds(*centre)), None)


def shape_of(artifact: ProcessArtifact, element_id: str) -> Shape:
    if (diagram := _diagram_with(artifact, element_id)) is None:
        raise StudioError(ErrorCode.NOT_FOUND, "process.refused.unknown", name=element_id)
    return diagram.shapes[element_id]


def drops_of(artifact: ProcessArtifact, element_id: str, x: float, y: float, along: Sequence[str]) -> dict[str, Point]:
    """Where the top left corners land, the foremost first so that none lands on one that has yet to move.

    What is carried by another is left out. A drop outside the element's pool or sub-process is refused.
    """
    scene, shapes = Scene(artifact), {key: shape_of(artifact, key) for key in (element_id, *along)}
    dx, dy = x - shapes[element_id].x, y - shapes[element_id].y
    keys = [key for key in shapes if shapes.keys().isdisjoint([scene.host.get(key), *scene.ancestors(key)])]
    for key in keys:
        landed, frame = Rect.of(shapes[key]).moved(dx, dy), _frame_around(scene, key)
        if frame and frame.encloses(Rect.of(shapes[key]).grown(-4)) and not frame.holds(landed.cx, landed.cy):
            raise StudioError(ErrorCode.EDIT_REFUSED, "diagram.outside")
    keys.sort(key=lambda key: -(shapes[key].x * dx + shapes[key].y * dy))
    return {key: (shapes[key].x + dx, shapes[key].y + dy) for key in keys}


def _frame_around(scene: Scene, key: str) -> Rect | None:
    diagram = _diagram_with(scene.artifact, key)
    if diagram is None or key not in scene.nodes or key in scene.host or scene.is_satellite(key):
        return None
    frames = [each for each in (scene.frame_of(scene.scope[key]), *scene.all_lanes(scene.scope[key])) if each]
    rects = [Rect.of(diagram.shapes[each]) for each in frames if each in diagram.shapes]
    return around(rects) if rects else None


def move_element(
    artifact: ProcessArtifact, element_id: str, x: float, y: float, *, snaps: bool = True
) -> ProcessArtifact:
    """Pins a node or a pool with its top left corner at x, y, or as near as its lane and its neighbours allow.

    An event or gateway joins the lane that it is dropped in. An activity's lane follows its role: unless the
    caller changes that next, the following layout takes the activity back to its lane.
    """
    scene, diagram = Scene(artifact), _diagram_with(artifact, element_id)
    is_movable = element_id in scene.nodes or element_id in scene.pools
    if diagram is None or not is_movable or not (abs(x) < _FARTHEST and abs(y) < _FARTHEST):
        raise StudioError(ErrorCode.EDIT_REFUSED, "diagram.cannot_move")
    node, lane = scene.nodes.get(element_id), lane_at(artifact, element_id, x, y)
    changes_lane = bool(node and lane and lane.id != node.lane_id and not scene.is_satellite(element_id))
    if lane and changes_lane and not isinstance(node, ActivityNode):
        nodes = [n.model_copy(update={"lane_id": lane.id}) if n is node else n for n in artifact.nodes]
        scene = Scene(artifact := artifact.model_copy(update={"nodes": nodes}))

    space = Space(scene, opened_canvas(scene, diagram))
    old = space.canvas.rects[element_id]
    _drop(space, element_id, old.moved(round(x - old.left), round(y - old.top)), lane, snaps=snaps)
    pinned = {key for parts in (diagram.shapes, diagram.routes) for key, part in parts.items() if part.pinned}
    links = [link for link in scene.links.values() if link.id in space.torn]
    moved = closed_diagram(space, diagram, links, pinned | {element_id})
    if changes_lane and isinstance(node, ActivityNode):
        shape = moved.shapes[element_id]
        unsettled = shape.model_copy(update={"drawn_for": UNSETTLED + (shape.drawn_for or "").partition(".")[2]})
        moved = moved.model_copy(update={"shapes": moved.shapes | {element_id: unsettled}})
    return artifact.model_copy(update={"diagrams": [moved if d is diagram else d for d in artifact.diagrams]})


def _diagram_with(artifact: ProcessArtifact, element_id: str) -> Diagram | None:
    return next((diagram for diagram in artifact.diagrams if element_id in diagram.shapes), None)


def _drop(space: Space, key: str, rect: Rect, lane: Lane | None, *, snaps: bool) -> None:
    scene, rects = space.scene, space.canvas.rects
    frames: list[str] = []
    if scene.host.get(key) in rects:
        rect = _on_border(rect, rects[scene.host[key]])
    elif key in scene.nodes and (key in space.canvas.opened or not space.is_frame(key)):
        frames = [lane.id] if lane else [] if scene.is_satellite(key) else space.containers(key)
        rect = _snapped(space, key, rect) if snaps else rect
        if frames:
            inside = space.interior(frames[0]).grown(-4)
            lowest = max(inside.bottom - rect.height, inside.top) if lane else float("inf")
            rect = rect.moved(max(inside.left - rect.left, 0), clamp(rect.top, inside.top, lowest) - rect.top)
        if space.obstacles(key, rect):
            rect = space.free_spot_near(key, rect, space.interior(frames[0]) if frames else None)
    carried = [key, *space.carried_by(key)]
    if not lane or rect.right > rects[lane.id].right or rect.bottom > rects[lane.id].bottom:
        space.take_in(frames, rect)
    space.move(dict.fromkeys(carried, (rect.left - rects[key].left, rect.top - rects[key].top)))
    for moved in (key, *scene.boundaries.get(key, ())):
        if moved in rects and moved in scene.nodes and (moved in space.canvas.opened or not space.is_frame(moved)):
            space.relabel(moved)
            space.sweep(moved)


def _snapped(space: Space, key: str, rect: Rect) -> Rect:
    links = space.scene.links_at.get(key, ())
    linked = [
        space.canvas.rects[end]
        for link in links
        for end in (link.source, link.target)
        if end != key and end in space.canvas.rects
    ]
    dx = min((other.cx - rect.cx for other in linked), key=abs, default=0)
    dy = min((other.cy - rect.cy for other in linked), key=abs, default=0)
    return rect.moved(dx if abs(dx) <= _SNAP else 0, dy if abs(dy) <= _SNAP else 0)


def _on_border(rect: Rect, host: Rect) -> Rect:
    x, y = clamp(rect.cx, host.left, host.right), clamp(rect.cy, host.top, host.bottom)
    spots = ((x, host.bottom), (x, host.top), (host.right, y), (host.left, y))
    nearest = min(spots, key=lambda spot: abs(spot[0] - rect.cx) + abs(spot[1] - rect.cy))
    return Rect.centred(*nearest, rect.width, rect.height)
