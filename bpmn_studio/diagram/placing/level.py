"""Runs the phases over one level: from the scene's nodes and links to cells with an x and tracks with a rank."""

import math
from collections.abc import Mapping

from bpmn_studio.diagram import sizes, text
from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.placing.backbone import find_backbone
from bpmn_studio.diagram.placing.columns import Columns
from bpmn_studio.diagram.placing.parts import ABOVE, BELOW, Arc, Cell, Spot
from bpmn_studio.diagram.placing.stacking import stack
from bpmn_studio.diagram.placing.tracks import Tracks
from bpmn_studio.diagram.placing.untangling import untangle
from bpmn_studio.diagram.scene import Link, Scene
from bpmn_studio.process.nodes import ActivityNode, AnyGatewayNode, EventNode, GroupNode, StartEventNode

_UNTANGLINGS = 3


class Level:
    """`contents` holds each open sub-process's finished inside. `storeys` numbers the participants from the top."""

    def __init__(self, scene: Scene, scopes: list[str], contents: Mapping[str, Canvas], storeys: Mapping[str, int]):
        self._scene = scene
        self._storeys = storeys
        self.bands: list[str] = []
        self._band_range: dict[str, range] = {}
        self.cells: dict[str, Cell] = {}
        for scope_id in scopes:
            first = len(self.bands)
            self.bands += scene.leaf_lanes(scope_id) or [scope_id]
            self._band_range[scope_id] = range(first, len(self.bands))
            for node_id in scene.members.get(scope_id, ()):
                if node_id not in scene.host and not is_frame_round_others(scene, node_id):
                    self.cells[node_id] = self._cell(node_id, scope_id, contents.get(node_id))
        for node in scene.nodes.values():
            for member in node.member_ids if isinstance(node, GroupNode) else ():
                if member in self.cells:
                    self.cells[member].is_grouped = True
        self._join_cells()
        self._find_bands()
        for cell in self.cells.values():
            self._seat_boundaries(cell)
            cell.reach = max(cell.width, cell.label_width) / 2

    def arrange(self, before: Mapping[str, Rect]) -> Tracks:
        scene = self._scene
        steps = [cell for cell in self.cells.values() if cell.kind != "satellite"]
        starts = {cell.id for cell in steps if isinstance(scene.nodes[cell.id], StartEventNode)}
        order = find_backbone(steps, starts, before)
        messages = [link for link in scene.links.values() if link.kind == "MessageFlow"]
        ends = [(self._spot(link.source), self._spot(link.target)) for link in messages]
        columns = Columns(order)
        columns.align([(a, b) for a, b in ends if a and b and a.cell.scope != b.cell.scope and _are_steps(a, b)])
        columns.settle()
        columns.shelve_loose_parts()
        for rounds_left in range(_UNTANGLINGS, -1, -1):
            tracks = Tracks(order)
            for link in messages:
                self._add_message(tracks, link)
            tracks.add_satellites({c: self._ties_of(c) for c in self.cells.values() if c.kind == "satellite"})
            stack(tracks.all, before)
            if not rounds_left or not untangle(tracks.all, columns):
                break
        return tracks

    def _cell(self, node_id: str, scope_id: str, content: Canvas | None) -> Cell:
        node = self._scene.nodes[node_id]
        size = (content.rects[node_id].width, content.rects[node_id].height) if content else sizes.size_of(node)
        cell = Cell(node_id, "satellite", scope_id, -1, size[0], size[1], content=content)
        cell.label_width, cell.label_height = sizes.outer_label_size(node)
        if isinstance(node, ActivityNode):
            cell.kind = "activity"
            cell.boundaries = dict.fromkeys(self._scene.boundaries.get(node_id, ()), (0, BELOW))
        elif isinstance(node, EventNode):
            cell.kind = "event"
        elif isinstance(node, AnyGatewayNode):
            cell.kind = "gateway"
        return cell

    def _join_cells(self) -> None:
        scene = self._scene
        for source in self.cells.values():
            for end in (source.id, *source.boundaries):
                for link in scene.links_at.get(end, ()):
                    target = self.cells.get(link.target)
                    if link.source != end or not target or target is source or target.scope != source.scope:
                        continue
                    # The association to a compensating step is placed like an exception's flow.
                    is_flow = link.kind == "SequenceFlow" or (link.kind == "Association" and end != source.id)
                    if is_flow and "satellite" not in (source.kind, target.kind):
                        arc = Arc(link, source, target, *text.label_size(link.label))
                        source.outs.append(arc)
                        target.ins.append(arc)

    def _find_bands(self) -> None:
        """A cell with no lane of its own takes a neighbour's."""
        scene = self._scene
        index = {band_id: number for number, band_id in enumerate(self.bands)}
        for cell in self.cells.values():
            lane_id = scene.nodes[cell.id].lane_id or ""
            band = index.get(next(iter(scene.leaf_lanes(lane_id)), lane_id), -1) if lane_id in scene.lanes else -1
            if band in self._band_range[cell.scope]:
                cell.band = band
        known = [cell for cell in self.cells.values() if cell.band >= 0]
        for cell in known:
            for other in [*(arc.target for arc in cell.outs), *(arc.source for arc in cell.ins)]:
                if other.band < 0:
                    other.band = cell.band
                    known.append(other)
        for cell in sorted(self.cells.values(), key=lambda cell: cell.kind == "satellite"):
            if cell.band < 0:
                # What writes a piece of data comes before what reads it.
                spots = [spot for _, spot in sorted(self._ties_of(cell), key=lambda tie: tie[0].target != cell.id)]
                bands = self._band_range[cell.scope]
                cell.band = next((spot.cell.band for spot in spots if spot.cell.band in bands), bands.start)

    def _seat_boundaries(self, cell: Cell) -> None:
        """On the bottom edge from the right, or on the top edge for those that lead to a lane above."""
        if not cell.boundaries:
            return
        nodes, ends = self._scene.nodes, 2 * sizes.BOUNDARY_INSET
        upward = {arc.link.source for arc in cell.outs if arc.target.band < cell.band}
        edges = {s: [key for key in cell.boundaries if (key in upward) == (s == ABOVE)] for s in (ABOVE, BELOW)}
        for side, events in edges.items() if not cell.content else ():
            # Those in the middle have a neighbour's flow on both sides of their label.
            widest = max((text.label_size(nodes[key].label)[0] for key in events[1:-1]), default=0)
            icon = 30 if side == ABOVE and len(events) > 1 else 0
            cell.width = max(cell.width, max(sizes.BOUNDARY_PITCH, widest + 16) * (len(events) - 1) + ends + icon)
        if not cell.content:
            lines = text.wrap(nodes[cell.id].label, cell.width - 2 * sizes.TASK_SIDE_MARGIN)
            cell.height = max(cell.height, 10 * math.ceil((len(lines) * text.LINE_HEIGHT + sizes.EVENT + 10) / 10))
        for side, events in edges.items():
            pitch = min((cell.width - ends - 30 * (side == ABOVE)) // max(len(events) - 1, 1), 120)
            for index, key in enumerate(events):
                cell.boundaries[key] = cell.width / 2 - sizes.BOUNDARY_INSET - pitch * index, side

    def _spot(self, element_id: str) -> Spot | None:
        scene = self._scene
        if element_id in self.cells:
            return Spot(self.cells[element_id], 0)
        if host := self.cells.get(scene.host.get(element_id, "")):
            return Spot(host, host.boundaries[element_id][0])
        for scope_id in scene.ancestors(element_id):
            if cell := self.cells.get(scope_id):
                inner = cell.content.rects.get(element_id) if cell.content else None
                return Spot(cell, inner.cx - cell.width / 2 if inner else 0)
        return None

    def _ties_of(self, cell: Cell) -> list[tuple[Link, Spot]]:
        if cell.kind != "satellite":
            return []
        spots = map(self._spot, self._scene.subjects(cell.id))
        ties = zip(self._scene.links_at[cell.id], spots, strict=True)
        return [(link, spot) for link, spot in ties if spot and _are_steps(spot)]

    def _add_message(self, tracks: Tracks, link: Link) -> None:
        scene = self._scene
        for end, far_end in ((link.source, link.target), (link.target, link.source)):
            if spot := self._spot(end):
                here, there = (self._storeys.get(scene.participant_of(e), 0) for e in (end, far_end))
                bands = self._band_range[spot.cell.scope]
                if here != there:
                    tracks.add_message(spot, bands.stop if there > here else bands.start, end == link.source)


def is_frame_round_others(scene: Scene, node_id: str) -> bool:
    node = scene.nodes[node_id]
    return isinstance(node, GroupNode) and any(
        member in scene.nodes and not isinstance(scene.nodes[member], GroupNode) for member in node.member_ids
    )


def _are_steps(*spots: Spot) -> bool:
    return all(spot.cell.kind != "satellite" for spot in spots)
