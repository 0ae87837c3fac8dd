"""Moves things on a canvas, and makes room among them, keeping every route that can be kept."""

from collections.abc import Iterable
from itertools import count, pairwise

from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect, spanning
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.process.nodes import GroupNode
from bpmn_studio.process.positions import Point

PADDING = 20


class Space:
    """Routes that can no longer be right are taken off the canvas, and their ids gathered in `torn`."""

    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        self.scene, self.canvas = scene, canvas
        self.torn: set[str] = set()
        self.unlabelled: dict[str, None] = {}

    def is_frame(self, key: str) -> bool:
        node = self.scene.nodes.get(key)
        return node is None or key in self.canvas.opened or isinstance(node, GroupNode)

    def containers(self, node_id: str) -> list[str]:
        """The lanes, sub-processes and pool that are drawn round a node, innermost first."""
        scene, found = self.scene, []
        for inner, scope_id in pairwise([node_id, *scene.ancestors(node_id)]):
            lane_id = scene.nodes[scene.host.get(inner, inner)].lane_id
            if lane_id and lane_id in scene.all_lanes(scope_id):
                found.append(lane_id)
            found.append(scene.frame_of(scope_id) or "")
        return [key for key in found if key in self.canvas.rects]

    def interior(self, frame_id: str) -> Rect:
        rect = self.canvas.rects[frame_id]
        return rect._replace(top=rect.top + 15) if frame_id in self.scene.nodes else rect._replace(left=rect.left + 30)

    def obstacles(self, node_id: str, area: Rect) -> dict[str, Rect]:
        """The shapes in an area that the node may not lie on."""
        scene = self.scene
        own = {node_id, *scene.ancestors(node_id), *self.carried_by(node_id)}
        return {
            key: rect
            for key, rect in self.canvas.rects.items()
            if rect.overlaps(area)
            and key in scene.nodes
            and key not in own
            and not isinstance(scene.nodes[key], GroupNode)
        }

    def carried_by(self, key: str) -> list[str]:
        """The shapes that go where a pool, sub-process or task goes."""
        scene = self.scene
        scope_id = scene.participant_of(key) if key in scene.pools else key
        inside = [*scene.shown_in(scope_id)] if key in scene.pools or key in self.canvas.opened else []
        lanes = [lane_id for owner in (scope_id, *inside) for lane_id in scene.all_lanes(owner)]
        return [other for other in (*scene.boundaries.get(key, ()), *inside, *lanes) if other in self.canvas.rects]

    def tear(self, link_id: str) -> None:
        if self.canvas.routes.pop(link_id, None):
            self.canvas.labels.pop(link_id, None)
            self.torn.add(link_id)
            for link in self.scene.links_at.get(link_id, ()):
                self.tear(link.id)

    def lift(self, key: str) -> None:
        """Takes a shape off the canvas."""
        self.canvas.rects.pop(key, None)
        self.canvas.labels.pop(key, None)
        self.canvas.opened.discard(key)
        for link in self.scene.links_at.get(key, ()):
            self.tear(link.id)

    def put(self, key: str, rect: Rect) -> None:
        """Sets a shape down. The routes and labels that it covers give way."""
        canvas, scene = self.canvas, self.scene
        canvas.rects[key] = rect
        self.relabel(key)
        for link in scene.links_at.get(key, ()):
            self.tear(link.id)
        if not isinstance(scene.nodes.get(key), GroupNode):
            self.sweep(key)

    def sweep(self, key: str) -> None:
        area, own = self.canvas.rects[key].grown(4), {key, *self.carried_by(key)}
        for link_id, points in [*self.canvas.routes.items()]:
            link = self.scene.links[link_id]
            if not own & {link.source, link.target} and any(spanning(s).overlaps(area) for s in pairwise(points)):
                self.tear(link_id)
        for other, label in [*self.canvas.labels.items()]:
            line = self.scene.links.get(other)
            is_movable = line.source not in own if line else other not in own and not self.is_frame(other)
            if is_movable and label.overlaps(area):
                self.relabel(other)

    def relabel(self, key: str) -> None:
        self.canvas.labels.pop(key, None)
        self.unlabelled[key] = None

    def move(self, shifts: dict[str, Point]) -> None:
        """A route goes along if both of its ends go the same way."""
        canvas = self.canvas
        for key, shift in shifts.items():
            self._carry(key, shift)
        for link_id, points in [*canvas.routes.items()]:
            link = self.scene.links[link_id]
            first, last = (shifts.get(self._stand_in(end), (0, 0)) for end in (link.source, link.target))
            if first != last:
                self.tear(link_id)
            elif first != (0, 0) and link_id in canvas.routes:
                canvas.routes[link_id] = [(x + first[0], y + first[1]) for x, y in points]
                self._carry(link_id, first)

    def _stand_in(self, end: str) -> str:
        """The shape at which a link's end is drawn."""
        end = self.scene.links[end].source if end in self.scene.links else end
        return next((key for key in (end, *self.scene.ancestors(end)) if key in self.canvas.rects), end)

    def _carry(self, key: str, shift: Point) -> None:
        for rects in (self.canvas.rects, self.canvas.labels):
            if key in rects and shift != (0, 0):
                rects[key] = rects[key].moved(*shift)

    def widen(self, cut: float, amount: float) -> None:
        """Everything to the right of the cut moves right, and frames and routes that span it are stretched."""
        canvas, scene = self.canvas, self.scene
        before = {**canvas.rects}

        def shift(x: float) -> float:
            return amount if x > cut else 0

        canvas.strays = {key: [(x + shift(x), y) for x, y in points] for key, points in canvas.strays.items()}
        shifts: dict[str, float] = {}
        for key, rect in before.items():
            if self.is_frame(key):
                canvas.rects[key] = rect._replace(
                    left=rect.left + shift(rect.left), right=rect.right + shift(rect.right)
                )
                if key in canvas.labels:
                    canvas.labels[key] = canvas.labels[key].moved(shift(canvas.labels[key].cx), 0)
            else:
                host = scene.host.get(key, "")
                shifts[key] = shift((before[host] if host in before and not self.is_frame(host) else rect).cx)
                self._carry(key, (shifts[key], 0))
        for link_id, points in [*canvas.routes.items()]:
            link = scene.links[link_id]
            ends = [(end, points[i][0]) for end, i in ((link.source, 0), (link.target, -1)) if end not in scene.links]
            is_sheared = any(abs(p[0] - q[0]) <= 4 and shift(p[0]) != shift(q[0]) for p, q in pairwise(points))
            if is_sheared or any(shifts.get(self._stand_in(end), shift(x)) != shift(x) for end, x in ends):
                self.tear(link_id)
            elif link_id in canvas.routes:
                canvas.routes[link_id] = [(x + shift(x), y) for x, y in points]
                if link_id in canvas.labels:
                    self._carry(link_id, (shift(canvas.labels[link_id].cx), 0))

    def deepen(self, cut: float, amount: float) -> None:
        """As `widen`, downwards."""
        self.canvas.transpose()
        self.widen(cut, amount)
        self.canvas.transpose()

    def take_in(self, frame_ids: Iterable[str], rect: Rect) -> None:
        """Stretches frames to the right and downwards until they hold the rectangle."""
        for frame_id in frame_ids:
            frame = self.canvas.rects[frame_id]
            if (excess := rect.right + PADDING - frame.right) > PADDING / 2:
                self.widen(frame.right - 1, excess)
            if (excess := rect.bottom + PADDING - frame.bottom) > PADDING / 2:
                self.deepen(frame.bottom - 1, excess)

    def free_spot_near(self, node_id: str, wanted: Rect, bounds: Rect | None) -> Rect:
        """The nearest place that is clear of shapes: within the bounds and off the routes, if there is one nearby."""
        near = wanted.grown(700)
        shapes = [
            *self.obstacles(node_id, near).values(),
            *(r for r in self.canvas.labels.values() if r.overlaps(near)),
        ]
        lines = [
            r for points in self.canvas.routes.values() for s in pairwise(points) if (r := spanning(s)).overlaps(near)
        ]
        steps = sorted(
            ((i, j) for i in range(-12, 13) for j in range(-12, 13)), key=lambda s: (s[0] ** 2 + s[1] ** 2, -s[1])
        )
        spots = [wanted.moved(25 * i, 25 * j) for i, j in steps]
        for in_the_way in (shapes + lines, shapes):
            for spot in spots:
                if (not bounds or bounds.encloses(spot)) and not any(map(spot.grown(10).overlaps, in_the_way)):
                    return spot
        below = (wanted.moved(0, (wanted.height + PADDING) * step) for step in count(1))
        return next(spot for spot in below if not self.obstacles(node_id, spot.grown(10)))
