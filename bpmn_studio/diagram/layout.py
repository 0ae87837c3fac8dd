"""Gives every element of an artifact its shape or route."""

from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.finishing import as_diagram, connect
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.pinned.fitting import fit, is_current, with_pins_restored
from bpmn_studio.diagram.placing.frames import place
from bpmn_studio.diagram.placing.ordering import ordered_lanes, ordered_participants
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.diagram.sheets import Sheet, sheets_of, subject_of
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.normal import normalised
from bpmn_studio.process.positions import Diagram

_ORIGIN = 60


def lay_out(artifact: ProcessArtifact, *, fresh: bool = False) -> ProcessArtifact:
    """The artifact with its diagrams brought up to date. `fresh` discards all saved positions."""
    artifact = normalised(artifact)
    scene = Scene(artifact)
    lanes = ordered_lanes(scene)
    if lanes != artifact.lanes:
        scene = Scene(artifact := artifact.model_copy(update={"lanes": lanes}))
    sheets = sheets_of(scene, fresh=fresh)
    kept = {key for sheet in sheets if sheet.is_kept for key in (*sheet.previous.shapes, *sheet.previous.routes)}
    diagrams = [
        _drawn(scene, sheet, kept, fresh).model_copy(update={"subject_id": subject_of(scene, sheet)})
        for sheet in sheets
    ]
    return artifact.model_copy(update={"diagrams": diagrams})


def _drawn(scene: Scene, sheet: Sheet, kept: set[str], fresh: bool) -> Diagram:
    previous = sheet.previous
    if not fresh and is_current(scene, sheet):
        return previous
    before = {} if fresh else {key: Rect.of(shape) for key, shape in previous.shapes.items()}
    sheet.scopes = ordered_participants(scene, sheet.scopes, before)
    pins = {key for key, shape in previous.shapes.items() if shape.pinned and sheet.is_kept}
    if len(pins) <= len(previous.shapes) / 2 or not pins:
        canvas = Canvas()
        canvas.paste(place(scene, sheet.scopes, before), _ORIGIN, _ORIGIN)
        if with_pins_restored(scene, canvas, previous, pins):
            connect(scene, canvas, [*scene.links.values()], [*canvas.rects])
            return as_diagram(scene, canvas, previous, pins)
    return fit(scene, sheet, kept)
