"""Finds a place for a new or displaced node. An automatic layout of the whole is the guide to where it belongs."""

from heapq import heappop, heappush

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
            space.put(node_id, self._on_host(node_id, may_make_room))
            return
        before, after = self._neighbours(node_id)
        rect = self._wanted(node_id, before, after)
        containers = space.containers(node_id)
        if containers:
            inside = space.interior(containers[0]).grown(-4)
            rect = rect.moved(max(inside.left - rect.left, 0), max(inside.top - rect.top, 0))
        if may_make_room and not scene.is_satellite(node_id):
            self._make_room(node_id, rect, before)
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
        rows = [self._rects[key].cy for key in self._linked(node_id) if key in self._rects]
        level = (Rect.at(old.left, y - height / 2, width, height) for y in rows if height < old.height)
        rect = next(filter(old.encloses, level), rect)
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

    def _linked(self, node_id: str) -> list[str]:
        """The steps at the other end of its flows, and of its boundary events' flows."""
        scene = self._scene
        if scene.is_satellite(node_id):
            return [key for key in scene.subjects(node_id) if key in self._guide.rects]
        own = (node_id, *scene.boundaries.get(node_id, ()))
        links = [link for key in own for link in scene.links_at.get(key, ()) if link.kind != "MessageFlow"]
        ends = dict.fromkeys(scene.host.get(end, end) for link in links for end in (link.source, link.target))
        fellows = (key for key in ends if scene.scope.get(key) == scene.scope[node_id] and key != node_id)
        return [key for key in fellows if not scene.is_satellite(key)]

    def _neighbours(self, node_id: str) -> tuple[list[str], list[str]]:
        """The placed shapes that it is linked to: those that the guide has to its left, and the others."""
        guide, placed = self._guide.rects, [key for key in self._linked(node_id) if key in self._rects]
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
            left = max(rects[key].right + self._gap(key, node_id) for key in before)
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

    def _make_room(self, node_id: str, rect: Rect, before: list[str]) -> None:
        space, rects = self._space, self._rects
        fixed = max(
            (rects[key].right - 1 if space.is_frame(key) else rects[key].cx for key in before), default=rect.left - GAP
        )
        for key, room in sorted(self._room_wanted(node_id).items(), key=lambda pair: rects[pair[0]].left):
            cut = min(self._grip(key).left - 1, max(rect.left, fixed + 1))
            if cut > fixed and (lack := rect.right + room - rects[key].left) > 10:
                space.widen(cut, round(lack))
        space.take_in(space.containers(node_id), rect)
        row = max((rects[key].cy for key in before if rects[key].cy < rect.top), default=None)
        for _ in range(_ROOM_TRIES):
            if not (blockers := space.obstacles(node_id, rect.grown(PADDING - 5))):
                return
            grips = [self._grip(key) for key in blockers]
            left, top = min(grip.left for grip in grips) - 1, min(grip.top for grip in grips) - 1
            if row is not None and top > max(row, rect.top - PADDING):
                # Cut over the whole row if that is possible, so that it moves as one.
                edge = min(blocker.top for blocker in blockers.values())
                space.deepen(min(top, max(edge, row + 1)), round(rect.bottom + 30 - edge))
            elif left > fixed:
                space.widen(left, round(rect.right + GAP - min(r.left for r in blockers.values())))

    def _room_wanted(self, node_id: str) -> dict[str, float]:
        """For each placed shape that follows, how far off it must be for the nodes still to come in between."""
        guide, room = self._guide.rects, {node_id: 0.0}
        todo = [(guide[node_id].cx, node_id)]
        while todo:
            _, key = heappop(todo)
            used = room[key] + (self._turned(guide[key]).width if key != node_id else 0)
            for later in self._linked(key):
                if guide[later].cx >= guide[key].cx and later != node_id:
                    if later not in room and later not in self._rects:
                        heappush(todo, (guide[later].cx, later))
                    room[later] = max(room.get(later, 0), used + self._gap(key, later))
        return {key: distance for key, distance in room.items() if key in self._rects}

    def _gap(self, first: str, second: str) -> float:
        return clamp(self._guide.rects[second].left - self._guide.rects[first].right, GAP, _WIDEST_GAP)

    def _grip(self, key: str) -> Rect:
        """What must lie beyond a cut for the shape to move as a whole."""
        key = self._scene.host.get(key, key) if self._scene.host.get(key) in self._rects else key
        rect = self._rects[key]
        return rect if self._space.is_frame(key) else Rect.centred(rect.cx, rect.cy, 0, 0)

    def _on_host(self, event_id: str, may_make_room: bool) -> Rect:
        """On the host's bottom or top edge, where its flow has a way out."""
        space, host_id = self._space, self._scene.host[event_id]
        host, model = self._rects[host_id], self._guide.rects[host_id]
        edges = [(host.bottom, 1), (host.top, -1)][:: 1 if self._guide.rects[event_id].cy > model.cy else -1]
        wanted = host.right - (model.right - self._guide.rects[event_id].cx)
        xs = sorted((host.left + step for step in range(0, int(host.width) + 1, 2)), key=lambda x: abs(x - wanted))
        near = space.obstacles(event_id, host.grown(60))
        others = [rect for key, rect in near.items() if key != host_id and host_id not in self._scene.ancestors(key)]
        spots = [(Rect.centred(x, y, sizes.EVENT, sizes.EVENT), outwards) for y, outwards in edges for x in xs]

        def crowding(spot: tuple[Rect, int]) -> int:
            rect, outwards = spot
            way_out = rect.moved(0, outwards * 24)
            return sum(10 * rect.grown(3).overlaps(other) + way_out.overlaps(other) for other in others)

        best = min(spots, key=crowding)
        if crowding(best) and may_make_room:
            space.deepen(host.bottom + 1, sizes.EVENT + PADDING)
            others = [self._rects[key] for key in self._scene.boundaries[host_id] if key in self._rects]
            best = min(sorted(spots, key=lambda spot: -spot[1]), key=crowding)
        return best[0]
