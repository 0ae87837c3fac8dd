"""Routes every link that has no route yet."""

from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect, length, longest_stretch_middle, straightened
from bpmn_studio.diagram.routing.field import CROSSING, FORBIDDEN, HIDING, Field, Passage, is_flow
from bpmn_studio.diagram.routing.ports import Terminal
from bpmn_studio.diagram.routing.search import Search
from bpmn_studio.diagram.scene import Link, Scene
from bpmn_studio.process.nodes import AnyGatewayNode, EventNode, GroupNode
from bpmn_studio.process.positions import Point

# Below this toll, no other route is worth looking for.
_GOOD_ENOUGH = 50
# In stretches tried. A count, not a time, so that the result is the same on every machine.
_EFFORT_PER_LINK = 9


class Router:
    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        self._scene, self._canvas = scene, canvas
        self.field = Field()
        for key, rect in canvas.rects.items():
            is_frame = key not in scene.nodes or isinstance(scene.nodes[key], GroupNode)
            if is_frame or key in canvas.opened:
                self.field.add_border(rect)
            if not is_frame:
                self.field.add_solid(key, rect)
        for rect in canvas.labels.values():
            self.field.add_label(rect)
        for key, points in canvas.routes.items():
            self.field.add_route(scene.links[key], points)

    def route(self, links: list[Link]) -> None:
        """Flows take their planned way if it is free, the others find one, and then each looks for a better."""
        for kind in ([link for link in links if is_flow(link)], [link for link in links if not is_flow(link)]):
            self._follow_plans(kind)
            self._route_rest(kind)
            self._improve(kind)

    def _follow_plans(self, links: list[Link]) -> None:
        plans = {link: plan for link in links if (plan := self._plan(link))}
        for link in sorted(plans, key=lambda link: (len(plans[link]), -length(plans[link]))):
            if (search := self._search(link)) and search.toll(plans[link]) < FORBIDDEN:
                self._keep(link, plans[link])

    def _route_rest(self, links: list[Link]) -> None:
        waiting = [link for link in links if link.id not in self._canvas.routes]
        for link in sorted(waiting, key=self._distance):
            if search := self._search(link):
                self._keep(link, search.best())

    def _improve(self, links: list[Link]) -> None:
        """Those that only share a corner go first, as they are quick to mend. Then crossings, while effort lasts."""
        routes, tolls = self._canvas.routes, {}
        for link in links:
            if len(routes.get(link.id, ())) > 2 and (search := self._search(link)):
                self.field.remove_route(link, routes[link.id])
                tolls[link] = search.toll(routes[link.id])
                self.field.add_route(link, routes[link.id])
        effort = _EFFORT_PER_LINK * max(len(links), 40)
        costly = [link for link, toll in tolls.items() if toll > _GOOD_ENOUGH]
        for link in sorted(costly, key=lambda one: (CROSSING <= tolls[one] < HIDING, length(routes[one.id]))):
            if (effort > 0 or tolls[link] >= HIDING) and (search := self._search(link)):
                self.field.remove_route(link, points := routes[link.id])
                self._keep(link, search.best(points) if search.toll(points) > _GOOD_ENOUGH else points)
                effort -= search.stretches_tried

    def _keep(self, link: Link, points: list[Point]) -> None:
        self._canvas.routes[link.id] = points
        self.field.add_route(link, points)

    def _distance(self, link: Link) -> float:
        a, b = self._canvas.rects.get(link.source), self._canvas.rects.get(link.target)
        return abs(a.cx - b.cx) + abs(a.cy - b.cy) if a and b else float("inf")

    def _plan(self, link: Link) -> list[Point] | None:
        """The planned route, cut back from the centres to the borders."""
        if link.id not in self._canvas.plans or not self._canvas.rects.keys() >= {link.source, link.target}:
            return None
        source, target = self._canvas.rects[link.source], self._canvas.rects[link.target]
        (x, _), *rest = self._canvas.plans[link.id]
        points = straightened([(x, source.cy), *rest])
        if len(points) < 2 or source.holds(*points[1]) or target.holds(*points[-2]):
            return None
        points[0], points[-1] = _border_towards(source, points[1]), _border_towards(target, points[-2])
        return points if length(points[-2:]) >= 14 else None

    def terminal(self, element_id: str) -> Terminal | None:
        """What stands for an element here: its shape, the middle of its route, or the sub-process that hides it."""
        scene, canvas = self._scene, self._canvas
        if element_id in canvas.routes:
            return Terminal(element_id, Rect.centred(*longest_stretch_middle(canvas.routes[element_id]), 0, 0), "point")
        for key in (element_id, *scene.ancestors(element_id)):
            if key in canvas.rects:
                node = scene.nodes.get(key)
                is_small = isinstance(node, EventNode | AnyGatewayNode)
                return Terminal(key, canvas.rects[key], "pool" if not node else "corners" if is_small else "box")
        return None

    def _search(self, link: Link) -> Search | None:
        scene, rects = self._scene, self._canvas.rects
        source, target = self.terminal(link.source), self.terminal(link.target)
        if not source or not target or (source.key == target.key and source.key not in (link.source, link.target)):
            return None
        around_source, around_target = scene.ancestors(source.key), scene.ancestors(target.key)
        common = next((scope_id for scope_id in around_source if scope_id in around_target), None)
        frame = rects.get(scene.frame_of(common) or "") if common and link.kind != "MessageFlow" else None
        if frame and not (frame.encloses(source.rect) and frame.encloses(target.rect)):
            frame = None
        passable = frozenset(around_source + around_target)
        passage = Passage(link, (source.key, target.key), passable, has_few_exits=source.outline == "corners")
        return Search(self.field, passage, source, target, frame)


def _border_towards(rect: Rect, point: Point) -> Point:
    if point[1] == rect.cy:
        return (rect.right if point[0] > rect.cx else rect.left), rect.cy
    return point[0], (rect.bottom if point[1] > rect.cy else rect.top)
