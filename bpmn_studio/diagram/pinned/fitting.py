"""Brings a diagram with saved positions up to date, moving as little as it can."""

from functools import cached_property
from typing import TypeVar

from bpmn_studio.diagram import sizes, text
from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.finishing import as_diagram, connect
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.pinned.bands import add_pool, restack
from bpmn_studio.diagram.pinned.closing_up import close_up
from bpmn_studio.diagram.pinned.seating import Seater
from bpmn_studio.diagram.pinned.space import Space
from bpmn_studio.diagram.placing.frames import group_frame, place
from bpmn_studio.diagram.placing.level import is_frame_round_others
from bpmn_studio.diagram.scene import Link, Scene
from bpmn_studio.diagram.sheets import Sheet
from bpmn_studio.diagram.stamps import has_new_place, has_new_words, stamp
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.nodes import ActivityNode, AnnotationNode
from bpmn_studio.process.positions import Diagram, Route, Shape

_Drawn = TypeVar("_Drawn", Shape, Route)


def is_current(scene: Scene, sheet: Sheet) -> bool:
    """Whether the diagram already shows exactly what it should, as it is now."""
    diagram = sheet.previous
    drawn: dict[str, Shape | Route] = {**diagram.shapes, **diagram.routes}
    nodes = [key for scope_id in sheet.scopes for key in scene.shown_in(scope_id)]
    owners = [*sheet.scopes, *filter(scene.is_open, nodes)]
    pools = {scene.frame_of(scope_id) for scope_id in sheet.scopes} & scene.pools.keys()
    shapes = {*nodes, *pools, *(lane_id for owner in owners for lane_id in scene.all_lanes(owner))}
    links = {link.id for key in (*diagram.shapes, *diagram.routes) for link in scene.links_at.get(key, ())}
    return (
        diagram.shapes.keys() == shapes
        and diagram.routes.keys() == links
        and all(part.drawn_for == stamp(scene, key) for key, part in drawn.items())
    )


def with_pins_restored(scene: Scene, canvas: Canvas, previous: Diagram, pins: set[str]) -> bool:
    """Puts the few dragged shapes back on an automatic layout. False if any of them no longer fits there.

    Each goes where it was or, if its neighbours have made room for something, along with them.
    """
    if not pins:
        return True
    space, saved = Space(scene, canvas), Canvas.of(previous)
    for key in [key for key in previous.shapes if key in pins and key in canvas.rects]:
        if key not in scene.nodes or key in scene.host or scene.is_open(key):
            return False
        links, old, automatic = scene.links_at.get(key, ()), saved.rects[key], canvas.rects[key]
        ends = [end for link in links for end in (link.source, link.target) if end != key]
        shifts = [
            (canvas.rects[end].cx - saved.rects[end].cx, canvas.rects[end].cy - saved.rects[end].cy)
            for end in ends
            if end in canvas.rects and end in saved.rects
        ]
        for dx, dy in [(0.0, 0.0), *shifts] if (0, 0) in shifts or not shifts else shifts:
            rect = canvas.rects[key] = Rect.centred(old.cx + dx, old.cy + dy, automatic.width, automatic.height)
            is_inside = all(canvas.rects[frame].encloses(rect) for frame in space.containers(key))
            flows = [link for link in links if link.kind == "SequenceFlow"]
            is_in_order = all(_runs_backwards(saved, link) or not _runs_backwards(canvas, link) for link in flows)
            if is_inside and is_in_order and not space.obstacles(key, rect.grown(24 if key in scene.boundaries else 8)):
                break
        else:
            return False
        for event_id in space.carried_by(key):
            canvas.rects[event_id] = canvas.rects[event_id].moved(rect.cx - automatic.cx, rect.cy - automatic.cy)
        for moved in (key, *space.carried_by(key)):
            for link in scene.links_at.get(moved, ()):
                canvas.plans.pop(link.id, None)
    return True


def _runs_backwards(canvas: Canvas, link: Link, slack: float = 20) -> bool:
    source, target = canvas.rects.get(link.source), canvas.rects.get(link.target)
    return bool(source and target and target.left < source.right + slack)


def fit(scene: Scene, sheet: Sheet, kept: set[str]) -> Diagram:
    """`kept` is all that the diagrams with saved positions show: an imported file may spread a process over several."""
    return _Fitter(scene, sheet, kept).run()


def opened_canvas(scene: Scene, diagram: Diagram) -> Canvas:
    """The diagram's canvas, without what the scene does not have."""
    canvas = Canvas.of(diagram)
    canvas.rects = {k: r for k, r in canvas.rects.items() if k in scene.nodes or k in scene.lanes or k in scene.pools}
    edges = {edge.id for edge in scene.artifact.edges if edge.origin == "imported"} - scene.links.keys()
    canvas.strays = {key: points for key, points in canvas.routes.items() if key in edges}
    canvas.routes = {key: points for key, points in canvas.routes.items() if key in scene.links}
    return canvas


def closed_diagram(space: Space, previous: Diagram, links: list[Link], pinned: set[str]) -> Diagram:
    """Routes and labels what needs it. What the artifact still holds, but cannot be drawn, keeps its saved place."""
    scene, canvas = space.scene, space.canvas
    connect(scene, canvas, links, [key for key in space.unlabelled if key in canvas.rects or key in canvas.routes])
    diagram = as_diagram(scene, canvas, previous, pinned - space.torn)
    dormant = set(element_ids(scene.artifact)).difference(scene.nodes, scene.lanes, scene.pools, scene.links)
    strays = {key: previous.routes[key].model_copy(update={"points": line}) for key, line in canvas.strays.items()}
    shapes = _in_saved_order(previous.shapes, diagram.shapes, dormant)
    routes = _in_saved_order(previous.routes, diagram.routes | strays, dormant)
    return diagram.model_copy(update={"shapes": shapes, "routes": routes})


def _in_saved_order(saved: dict[str, _Drawn], now: dict[str, _Drawn], dormant: set[str]) -> dict[str, _Drawn]:
    return {key: old for key, old in saved.items() if key in now or (key in dormant and old.pinned)} | now


class _Fitter:
    def __init__(self, scene: Scene, sheet: Sheet, kept: set[str]) -> None:
        self._scene, self._scopes, self._previous, self._kept = scene, sheet.scopes, sheet.previous, kept
        self._canvas = opened_canvas(scene, sheet.previous)
        self._space = Space(scene, self._canvas)
        self._is_upright = bool(self._canvas.upright & (scene.pools.keys() | scene.lanes.keys()))
        self._shown = [key for scope_id in sheet.scopes for key in scene.shown_in(scope_id)]
        drawn: dict[str, Shape | Route] = {**sheet.previous.shapes, **sheet.previous.routes}
        self._pinned = {key for key, part in drawn.items() if part.pinned}
        self._displaced = {key for key, part in drawn.items() if has_new_place(scene, key, part)}
        self._reworded = {key for key, part in drawn.items() if has_new_words(scene, key, part)}
        if any(route.drawn_for is None for route in sheet.previous.routes.values()) and scene.edited:
            unstamped = (key for key in self._canvas.routes if sheet.previous.routes[key].drawn_for is None)
            self._displaced.update(filter(self._has_come_loose, unstamped))
        imported = {edge.id for edge in scene.artifact.edges if edge.origin == "imported"}
        self._old_flows = imported.union(sheet.previous.routes) - self._displaced

    def _has_come_loose(self, link_id: str) -> bool:
        """The log does not name the flows that an edit redirected on the side."""
        link, points, rects = self._scene.links[link_id], self._canvas.routes[link_id], self._canvas.rects
        ends = ((link.source, points[0]), (link.target, points[-1]))
        return any(
            not rects[end].grown(15).holds(*point) if end in rects else end in self._scene.edited for end, point in ends
        )

    @cached_property
    def _guide(self) -> Canvas:
        return place(self._scene, self._scopes, self._canvas.rects)

    @cached_property
    def _seater(self) -> Seater:
        return Seater(self._space, self._guide, is_transposed=self._is_upright)

    def run(self) -> Diagram:
        scene, canvas = self._scene, self._canvas
        if self._is_upright:
            canvas.transpose()
        phases = self._phases_that_shrink()
        self._lift_what_has_left()
        self._fit_frames()
        self._lift_what_is_out_of_place()
        self._resize()
        self._seat()
        for area in phases:
            close_up(self._space, area)
        if self._is_upright:
            canvas.transpose()
            canvas.upright |= canvas.rects.keys() - self._previous.shapes.keys() - scene.nodes.keys()
        elsewhere = self._kept - self._previous.routes.keys()
        links = [link for link in scene.links.values() if link.id not in canvas.routes and link.id not in elsewhere]
        return closed_diagram(self._space, self._previous, links, self._pinned)

    def _phases_that_shrink(self) -> list[Rect]:
        """Where the open sub-processes lie that are now collapsed, or gone."""
        scene, shapes = self._scene, self._previous.shapes
        keys = [
            key for key in shapes if key in self._canvas.opened and key not in scene.lanes and key not in scene.pools
        ]
        keys = [key for key in keys if key not in scene.nodes or (key in self._displaced and not scene.is_open(key))]
        rects = [Rect.of(shapes[key]).transposed() if self._is_upright else Rect.of(shapes[key]) for key in keys]
        return sorted(rects, reverse=True)

    def _lift(self, key: str) -> None:
        for lifted in (key, *self._space.carried_by(key)):
            self._space.lift(lifted)

    def _lift_what_has_left(self) -> None:
        scene, canvas, shown = self._scene, self._canvas, set(self._shown)
        for key in [*canvas.routes]:
            if key in self._displaced:
                self._space.tear(key)
            elif key in self._reworded:
                self._space.relabel(key)
        for key in [*canvas.rects]:
            owner = key
            while owner in scene.lanes:
                owner = scene.lane_owner[owner]
            outer = [scope_id for scope_id in (owner, *scene.ancestors(owner)) if scope_id != key]
            is_hidden_now = any(
                s in self._displaced and s in canvas.rects and not scene.is_open(s) for s in outer if s in scene.nodes
            )
            if is_hidden_now or (key in scene.nodes and key not in shown and key in self._displaced):
                self._space.lift(key)
                self._displaced.add(key)

    def _fit_frames(self) -> None:
        scene, canvas = self._scene, self._canvas
        for index, scope_id in enumerate(self._scopes):
            pool = scene.pools.get(scene.frame_of(scope_id) or "")
            if pool and pool.id not in canvas.rects and pool.id not in self._kept:
                add_pool(self._space, scope_id, pool.id, on_top=index == 0 and pool.origin != "imported")
        for scope_id in (*self._scopes, *(key for key in self._shown if key in canvas.opened)):
            lanes = [*scene.all_lanes(scope_id)]
            if any(
                k in self._displaced or (k not in canvas.rects and scene.lanes[k].origin != "imported") for k in lanes
            ):
                restack(self._space, scope_id)

    def _lift_what_is_out_of_place(self) -> None:
        for key in self._shown:
            if key in self._canvas.rects and (self._is_astray(key) or self._has_moved_in_the_flow(key)):
                self._lift(key)

    def _is_astray(self, key: str) -> bool:
        """Whether it now belongs to another lane, sub-process or host than the one where it is drawn."""
        scene, rects, rect = self._scene, self._canvas.rects, self._canvas.rects[key]
        lane = scene.lanes.get(scene.nodes[key].lane_id or "")
        has_new_lane = lane and lane.origin != "imported" and lane.id not in self._previous.shapes
        if key not in self._displaced and not has_new_lane:
            return False
        if key in scene.host:
            return scene.host[key] not in rects or not rects[scene.host[key]].overlaps(rect)
        return (
            is_frame_round_others(scene, key)
            or not all(rects[frame].holds(rect.cx, rect.cy) for frame in self._space.containers(key))
            or not self._canvas.opened.isdisjoint(self._space.obstacles(key, Rect.centred(rect.cx, rect.cy, 0, 0)))
        )

    def _has_moved_in_the_flow(self, key: str) -> bool:
        """Whether all of its flows are new, and it is either between them or an end that may follow them."""
        flows = [link for link in self._scene.links_at.get(key, ()) if link.kind == "SequenceFlow"]
        ins = [link for link in flows if link.target == key]
        if not ins or any(link.id in self._old_flows for link in flows):
            return False
        is_overtaken = any(_runs_backwards(self._canvas, link, 0) for link in ins)
        return len(ins) < len(flows) or key not in self._pinned or is_overtaken

    def _resize(self) -> None:
        scene, canvas = self._scene, self._canvas
        for key in self._shown:
            if key not in canvas.rects or (key not in self._displaced and key not in self._reworded):
                continue
            node, rect = scene.nodes[key], canvas.rects[key].transposed() if self._is_upright else canvas.rects[key]
            if key in self._reworded:
                self._space.relabel(key)
            if scene.is_open(key) != (key in canvas.opened) and key in self._displaced and node.type == "SubProcess":
                self._seater.resize(key, self._guide.rects[key].width, self._guide.rects[key].height)
            elif isinstance(node, ActivityNode | AnnotationNode) and key not in canvas.opened:
                room = rect.width - sizes.TASK_SIDE_MARGIN
                height = len(text.wrap(node.label, room)) * text.LINE_HEIGHT
                if height > rect.height - 10 or text.longest_word(node.label) > room:
                    model = self._guide.rects[key]
                    self._seater.resize(key, max(model.width, rect.width), max(model.height, rect.height))

    def _seat(self) -> None:
        scene, canvas = self._scene, self._canvas
        elsewhere = self._kept - self._previous.shapes.keys()
        waiting = [
            key
            for key in self._shown
            if key not in canvas.rects and (key not in elsewhere or scene.nodes[key].origin != "imported")
        ]

        def turn(key: str) -> tuple[int, bool, float, bool]:
            return (
                len(scene.ancestors(key)),
                scene.is_satellite(key),
                self._guide.rects[scene.host.get(key, key)].left,
                key in scene.host,
            )

        for key in sorted(waiting, key=turn):
            holder = scene.host.get(key) or scene.scope[key]
            has_holder = holder in self._scopes or holder in (canvas.rects if key in scene.host else canvas.opened)
            if key not in canvas.rects and has_holder and not is_frame_round_others(scene, key):
                is_omission = scene.nodes[key].origin == "imported" and key not in self._previous.shapes
                self._seater.seat(key, may_make_room=not is_omission or holder in self._displaced)
        for key in waiting:
            if is_frame_round_others(scene, key):
                canvas.rects[key] = group_frame(scene, canvas, key)
