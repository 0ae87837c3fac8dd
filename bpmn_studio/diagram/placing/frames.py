"""Phase 6: turns levels into rectangles, from the innermost sub-process out to the pools."""

from collections import defaultdict
from collections.abc import Mapping

from bpmn_studio.diagram import sizes, text
from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect, around
from bpmn_studio.diagram.placing.level import Level, is_frame_round_others
from bpmn_studio.diagram.placing.parts import Track
from bpmn_studio.diagram.placing.rows import pack
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.process.nodes import AnyGatewayNode, GroupNode

MARGIN = 24
POOL_GAP = 40
_LANE_INSET = 10
_MARKER_ROOM = 8


def place(scene: Scene, scopes: list[str], before: Mapping[str, Rect]) -> Canvas:
    """Every shape of a diagram that shows those scopes from top to bottom, and a plan for its flows."""
    canvas = _Framer(scene, scopes, before).diagram()
    for scope_id in scopes:
        for node_id in scene.shown_in(scope_id):
            if is_frame_round_others(scene, node_id):
                canvas.rects[node_id] = group_frame(scene, canvas, node_id)
    return canvas


def group_frame(scene: Scene, canvas: Canvas, group_id: str) -> Rect:
    group = scene.nodes[group_id]
    assert isinstance(group, GroupNode)
    members = [key for key in group.member_ids if key in canvas.rects] or scene.members[scene.scope[group_id]]
    members = [key for member in members for key in (member, *scene.boundaries.get(member, ()))]
    rects = [canvas.rects[key] for key in members if key in canvas.rects]
    for key in members:
        if key in canvas.rects and key in scene.nodes and sizes.has_outer_label(node := scene.nodes[key]):
            rect, (width, height) = canvas.rects[key], sizes.outer_label_size(node)
            top = (
                rect.top - sizes.LABEL_GAP - height
                if isinstance(node, AnyGatewayNode)
                else rect.bottom + sizes.LABEL_GAP
            )
            rects.append(canvas.labels.get(key) or Rect.at(rect.cx - width / 2, top, width, height))
    frame = around(rects).grown(sizes.GROUP_MARGIN)
    return frame._replace(top=frame.top - 10) if group.label.strip() else frame


def title_height(label: str, width: float) -> int:
    return len(text.wrap(label, width - 2 * sizes.TASK_SIDE_MARGIN - 8)) * text.LINE_HEIGHT


class _Framer:
    def __init__(self, scene: Scene, scopes: list[str], before: Mapping[str, Rect]) -> None:
        self._scene, self._scopes, self._before = scene, scopes, before
        self._storeys = {scope_id: index for index, scope_id in enumerate(scopes)}

    def diagram(self) -> Canvas:
        scene = self._scene
        sheet = self._sheet(self._scopes)
        pools = {s: frame for s in self._scopes if (frame := scene.frame_of(s)) and frame in scene.pools}
        header = sizes.NAME_BAND * max((scene.lane_depth(s) + (s in pools) for s in self._scopes), default=0)
        width = max(header + sheet.width, 300)
        gap = POOL_GAP + max(
            (text.label_size(link.label)[1] + 10 for link in scene.links.values() if link.kind == "MessageFlow"),
            default=0,
        )
        top = 0.0
        for scope_id in self._scopes:
            pool_id = pools.get(scope_id)
            if pool_id and not scene.members.get(scope_id) and not scene.lanes_in.get(scope_id):
                bottom = top + sizes.BLACK_BOX_HEIGHT
            else:
                least = sizes.name_length(scene.pools[pool_id].name) if pool_id else 0
                bottom = sheet.stack_bands(scope_id, sizes.NAME_BAND if pool_id else 0, top, width, least)
            if pool_id:
                sheet.canvas.rects[pool_id] = Rect(0, top, width, bottom)
            top = bottom + gap
        return sheet.finish(header)

    def _sheet(self, scopes: list[str]) -> "_Sheet":
        scene = self._scene
        members = (node_id for scope_id in scopes for node_id in scene.members.get(scope_id, ()))
        contents = {node_id: self._sub_process(node_id) for node_id in members if scene.is_open(node_id)}
        return _Sheet(scene, Level(scene, scopes, contents, self._storeys), self._before)

    def _sub_process(self, node_id: str) -> Canvas:
        scene, label = self._scene, self._scene.nodes[node_id].label
        least_width, least_height = sizes.size_of(scene.nodes[node_id])
        least_width = max(least_width, 56 + sizes.BOUNDARY_PITCH * (len(scene.boundaries.get(node_id, ())) - 1))
        if not scene.members.get(node_id) and not scene.lanes_in.get(node_id):
            return Canvas({node_id: Rect(0, 0, least_width + 20, least_height)}, opened={node_id})
        sheet = self._sheet([node_id])
        inset = _LANE_INSET if scene.lanes_in.get(node_id) else 0
        header = inset + sizes.NAME_BAND * scene.lane_depth(node_id)
        width = sizes.even(max(header + sheet.width + inset, least_width))
        title = title_height(label, width)
        top = title + 12 if inset else max(title - 8, 0)
        bottom = sheet.stack_bands(node_id, inset, top, width - inset, 0)
        canvas = sheet.finish(header)
        canvas.rects[node_id] = Rect(0, 0, width, sizes.even(bottom + (26 if inset else _MARKER_ROOM)))
        canvas.opened.add(node_id)
        return canvas


class _Sheet:
    """An arranged level, whose bands are then given their place from the top down."""

    def __init__(self, scene: Scene, level: Level, before: Mapping[str, Rect]) -> None:
        self._scene, self._level = scene, level
        self._tracks = level.arrange(before)
        self._in_band: defaultdict[str, list[Track]] = defaultdict(list)
        for track in self._tracks.all:
            self._in_band[level.bands[int(track.rank or 0)]].append(track)
        self._left = min((track.left for track in self._tracks.all), default=0)
        self.width = sizes.even(max((track.right for track in self._tracks.all), default=0) - self._left + 2 * MARGIN)
        self.canvas = Canvas()

    def stack_bands(self, owner_id: str, left: float, top: float, right: float, least: float) -> float:
        """Lays the lanes of a scope or lane, at least that high in all, and returns their bottom."""
        scene = self._scene
        lanes = scene.lanes_in.get(owner_id)
        if not lanes:
            tracks = self._in_band[owner_id]
            up, down = pack(tracks, scene)
            height = sizes.even(max(down - up + 2 * MARGIN - 8, least))
            for track in tracks:
                track.y += top + (height - down - up) // 2
            return top + height
        bottom = top
        for lane_id in lanes:
            needed = max(sizes.name_length(scene.lanes[lane_id].name), least / len(lanes))
            lane_top, bottom = bottom, self.stack_bands(lane_id, left + sizes.NAME_BAND, bottom, right, needed)
            self.canvas.rects[lane_id] = Rect(left, lane_top, right, bottom)
        return bottom

    def finish(self, header: float) -> Canvas:
        canvas, dx = self.canvas, header + MARGIN - self._left
        for cell, track in self._tracks.of.items():
            rect = canvas.rects[cell.id] = Rect.centred(round(cell.x + dx), track.y, cell.width, cell.height)
            if cell.content:
                canvas.paste(cell.content, rect.left, rect.top)
            for event_id, (offset, side) in cell.boundaries.items():
                y = track.y + side * cell.height / 2
                canvas.rects[event_id] = Rect.centred(rect.cx + offset, y, sizes.EVENT, sizes.EVENT)
        for link, stops in self._tracks.plans:
            canvas.plans[link.id] = [(round(x + dx), track.y) for x, track in stops]
        return canvas
