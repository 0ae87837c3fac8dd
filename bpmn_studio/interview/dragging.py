"""A drag on the diagram: new positions and, in another lane, a new role."""

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.diagram.moving import drops_of, lane_at, move_element, shape_of
from bpmn_studio.interview.actions import Drag
from bpmn_studio.interview.state import Batch
from bpmn_studio.interview.work import Work
from bpmn_studio.locales.catalogue import listed
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.edits import Edit, Reassign
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.naming import name_of, spoken
from bpmn_studio.process.nodes import FLOW_NODES
from bpmn_studio.process.positions import Shape


def drag(work: Work, action: Drag) -> None:
    before = artifact = work.artifact
    flow, edits = Flow(before), list[Edit]()
    drops = drops_of(before, action.element_id, action.x, action.y, action.along)
    for key, (x, y) in drops.items():
        lane, node = lane_at(artifact, key, x, y), flow.nodes.get(key)
        artifact = move_element(artifact, key, x, y, snaps=len(drops) == 1)
        if lane and isinstance(node, FLOW_NODES) and lane.id != node.lane_id:
            edits.append(Reassign(target=key, role=lane.id))
    source = Source(origin="edited", turn=work.context.number)
    artifact = lay_out(apply_edits(artifact, edits, source).artifact if edits else artifact)
    if not edits and all(_corner(shape_of(before, key)) == _corner(shape_of(artifact, key)) for key in drops):
        raise StudioError(ErrorCode.EDIT_REFUSED, "diagram.no_room")
    work.agenda.focus = [*drops]
    work.add_version(artifact, [Batch(edits=edits, source=source)] if edits else [])
    if work.version.only_positions:
        names = [spoken(name_of(flow, key), work.language) for key in flow.nodes if key in drops]
        name = listed(names, work.language) or work.quote("…")
        work.tell("dragged_several" if len(names) > 1 else "dragged", name=name[:1].upper() + name[1:])


def _corner(shape: Shape) -> tuple[float, float]:
    return shape.x, shape.y
