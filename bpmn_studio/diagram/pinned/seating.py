"""Finds a place for a new or displaced node. An automatic layout of the whole is the guide to where it belongs."""

from bpmn_studio.diagram import sizes
from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect, clamp
from bpmn_studio.diagram.pinned.space import PADDING, Space
from bpmn_studio.diagram.placing.columns import GAP

_ROOM_TRIES = 4
_WIDEST_GAP = 130


class Seater:
    def __init__(self, space: Space, guide: Canvas, *, is_transposed: bool) -> None:
        self._space, self._guide, self._is_transposed = space, guide, is_transposed
        self._scene, self._rects = space.scene, space.canvas.rects

    def seat(self, node_id: str, *, may_make_room: bool) -> None:
        space, scene = self._space, self._scene
        if node_id in scene.host:
            space.put(node_id, self._on_host(node_id))
            return
        before, after = self._neighbours(node_id)
        rect = self._wanted(node_id, before, after)
        containers = space.containers(node_id)
        if containers:
            inside = space.interior(containers[0]).grown(-PADDING / 2)
            rect = rect.moved(max(inside.left - rect.left, 0), max(inside.top - rect.top, 0))
        if may_make_room and not scene.is_satellite(node_id):
            self._make_room(node_id, rect, before, after)
        bounds = space.interior(containers[0]) if containers else None
        if (
            space.obstacles(node_id, rect.grown(8))
            or scene.is_satellite(node_id)
            or (bounds and not bounds.encloses(rect))
        ):
            rect = space.free_spot_near(node_id, rect, bounds)
        if may_make_room:
            space.take_in(containers, rect)
        self._put_block(node_id, rect)

    def resize(self, node_id: str, width: float, height: float) -> None:
        """Grows or shrinks a shape where it stands. What is beside and below it gives way."""
        space, old = self._space, self._rects[node_id]
        if self._is_transposed:
            width, height = height, width
        for key in (node_id, *space.carried_by(node_id)):
            space.lift(key)
        is_slight = height - old.height <= 2 * PADDING
        rect = Rect.at(old.left, old.cy - height / 2 if is_slight else old.top, width, height)
        roomy = rect._replace(right=rect.right + GAP - 10)
        if width > old.width and space.obstacles(node_id, roomy):
            space.widen(old.right - 1, width - old.width)
        if height > old.height and space.obstacles(node_id, rect.grown(8)):
            rect = Rect.at(old.left, old.top, width, height)
            space.deepen(old.bottom - 1, height - old.height)
        if space.obstacles(node_id, rect) and not old.encloses(rect):
            self.seat(node_id, may_make_room=True)
            return
        space.take_in(space.containers(node_id), rect)
        self._put_block(node_id, rect)

    def _put_block(self, node_id: str, rect: Rect) -> None:
        """An open sub-process comes with its content, as the guide has it."""
        space, scene, guide = self._space, self._scene, self._guide
        if scene.is_open(node_id) and node_id in guide.rects:
            inside = [*scene.shown_in(node_id)]
            keys = [*inside, *(lane for owner in (node_id, *inside) for lane in scene.all_lanes(owner))]
            origin = self._turned(guide.rects[node_id])
            for key in keys:
                space.lift(key)
                self._rects[key] = self._turned(guide.rects[key]).moved(rect.left - origin.left, rect.top - origin.top)
                space.relabel(key)
            space.canvas.opened |= guide.opened.intersection([node_id, *inside])
        space.put(node_id, rect)

    def _turned(self, rect: Rect) -> Rect:
        return rect.transposed() if self._is_transposed else rect

    def _neighbours(self, node_id: str) -> tuple[list[str], list[str]]:
        """The placed shapes that it is linked to: those that the guide has to its left, and the others."""
        scene, guide = self._scene, self._guide.rects
        if scene.is_satellite(node_id):
            linked = scene.subjects(node_id)
        else:
            flows = [link for link in scene.links_at.get(node_id, ()) if link.kind != "MessageFlow"]
            linked = [scene.host.get(end, end) for link in flows for end in (link.source, link.target)]
            linked = [
                key for key in linked if scene.scope.get(key) == scene.scope[node_id] and not scene.is_satellite(key)
            ]
        placed = [key for key in linked if key in self._rects and key in guide and key != node_id]
        x = guide[node_id].cx
        return [key for key in placed if guide[key].cx < x], [key for key in placed if guide[key].cx >= x]

    def _wanted(self, node_id: str, before: list[str], after: list[str]) -> Rect:
        guide, rects = self._guide.rects, self._rects
        model = guide[node_id]
        size = self._turned(model)
        if self._scene.is_satellite(node_id) and before + after:
            subject = (before + after)[0]
            x, y = rects[subject].cx, rects[subject].cy + model.cy - guide[subject].cy
            return Rect.centred(round(x), round(y), size.width, size.height)
        if before:
            left = max(rects[key].right + clamp(model.left - guide[key].right, GAP, _WIDEST_GAP) for key in before)
        elif after:
            left = min(rects[key].left for key in after) - GAP - size.width
        else:
            siblings = [rects[key] for key in self._scene.members[self._scene.scope[node_id]] if key in rects]
            left = min((rect.left for rect in siblings), default=self._corner(node_id).left)
        return Rect.at(round(left), self._row(node_id, before + after, left) - size.height / 2, size.width, size.height)

    def _corner(self, node_id: str) -> Rect:
        containers = self._space.containers(node_id)
        if containers:
            return self._space.interior(containers[0]).grown(-PADDING)
        whole = self._space.canvas.extent()
        return Rect.at(whole.left, whole.bottom + GAP, 0, self._guide.rects[node_id].height)

    def _row(self, node_id: str, linked: list[str], x: float) -> float:
        """Level with a neighbour in its lane or under one, or else level with the nearest step there."""
        space, scene, guide, rects = self._space, self._scene, self._guide.rects, self._rects
        home = space.containers(node_id)[:1]

        def is_at_home(key: str) -> bool:
            return key in rects and (not home or rects[home[0]].holds(rects[key].cx, rects[key].cy))

        if drops := [(abs(guide[node_id].cy - guide[key].cy), rects[key].cy) for key in linked if is_at_home(key)]:
            drop, y = min(drops, key=lambda pair: pair[0])
            return y + drop
        steps = [
            k
            for k in scene.members[scene.scope[node_id]]
            if is_at_home(k) and k not in scene.host and not scene.is_satellite(k)
        ]
        if not steps:
            return self._corner(node_id).cy
        if not linked:
            return max(rects[key].bottom for key in steps) + GAP + guide[node_id].height / 2
        return rects[min(steps, key=lambda key: abs(rects[key].cx - x))].cy

    def _make_room(self, node_id: str, rect: Rect, before: list[str], after: list[str]) -> None:
        space, rects = self._space, self._rects
        fixed = max(
            (rects[key].right - 1 if space.is_frame(key) else rects[key].cx for key in before), default=rect.left - GAP
        )
        for key in sorted(after, key=lambda key: rects[key].left):
            gap = clamp(self._guide.rects[key].left - self._guide.rects[node_id].right, GAP, _WIDEST_GAP)
            cut = min(self._grip(key).left - 1, max(rect.left, fixed + 1))
            if cut > fixed and (lack := rect.right + gap - rects[key].left) > 10:
                space.widen(cut, round(lack))
        space.take_in(space.containers(node_id), rect)
        row = max((rects[key].cy for key in before if rects[key].cy < rect.top), default=None)
        for _ in range(_ROOM_TRIES):
            if not (blockers := space.obstacles(node_id, rect.grown(PADDING - 5))):
                return
            grips = [self._grip(key) for key in blockers]
            left, top = min(grip.left for grip in grips) - 1, min(grip.top for grip in grips) - 1
            if row is not None and top > max(row, rect.top - PADDING):
                space.deepen(top, round(rect.bottom + 30 - min(r.top for r in blockers.values())))
            elif left > fixed:
                space.widen(left, round(rect.right + GAP - min(r.left for r in blockers.values())))

    def _grip(self, key: str) -> Rect:
        """What must lie beyond a cut for the shape to move as a whole."""
        key = self._scene.host.get(key, key) if self._scene.host.get(key) in self._rects else key
        rect = self._rects[key]
        return rect if self._space.is_frame(key) else Rect.centred(rect.cx, rect.cy, 0, 0)

    def _on_host(self, event_id: str) -> Rect:
        host_id = self._scene.host[event_id]
        host = self._rects[host_id]
        xs = [host.right - 24 - step for step in range(0, max(int(host.width) - 24, 1), 4)]
        spots = [Rect.centred(x, y, sizes.EVENT, sizes.EVENT) for y in (host.bottom, host.top) for x in xs]
        near = [
            rect
            for key, rect in self._space.obstacles(event_id, host.grown(40)).items()
            if key != host_id and host_id not in self._scene.ancestors(key)
        ]
        return min(spots, key=lambda spot: sum(map(spot.grown(4).overlaps, near)))
