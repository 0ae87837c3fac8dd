"""Earlier versions, and how each turn ran."""

from itertools import pairwise

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.diagram.geometry import Rect, around
from bpmn_studio.diagram.overlay import Overlay, assumed_ids
from bpmn_studio.diagram.svg import render_svg
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.diff import diff
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.ui.drawing import elements_of
from bpmn_studio.ui.visit import Json, Visit

_OF_A_TURN = {"action", "intent", "analyst", "timings", "usage", "total_usage", "events"}


def named_versions(visit: Visit, interview: str) -> list[Json]:
    return [{"number": turn.number, "name": turn.version_name} for turn in visit.studio.named_versions(interview)]


def name_version(visit: Visit, interview: str, turn: int, name: str) -> None:
    visit.studio.name_version(interview, turn, name)


def compare(visit: Visit, interview: str, older: int | None, newer: int) -> Json:
    """With no `older` turn, a to-be is compared with the process that it was copied from."""
    studio = visit.studio
    before = (studio.as_is(interview) if older is None else studio.artifact(interview, older)) or ProcessArtifact()
    after = studio.artifact(interview, newer)
    differences = diff(before, after)
    removed = {d.element_id for d in differences if d.kind == "removed"}
    changed = {d.element_id for d in differences} - removed
    return {
        "differences": [{"kind": d.kind, "text": d.describe(visit.language)} for d in differences],
        "before": _side(before, changed, removed, visit.language),
        "after": _side(after, changed, set(), visit.language),
    }


def _side(artifact: ProcessArtifact, changed: set[str], removed: set[str], language: Language) -> Json:
    """The diagram that shows most of what differs."""
    if not (artifact.nodes and artifact.diagrams):
        return {}
    marked = changed | removed
    diagram = max(artifact.diagrams, key=lambda d: len(marked & d.shapes.keys()))
    overlay = Overlay(assumed_ids(artifact), changed, removed, numbers=step_numbers(artifact))
    side: Json = {"svg": render_svg(artifact, diagram.id, overlay=overlay, language=language)}
    side["elements"] = elements_of(artifact, diagram)
    if shapes := [Rect.of(diagram.shapes[key]) for key in marked & diagram.shapes.keys()]:
        area = around(shapes)
        side["focus"] = {"x": area.left, "y": area.top, "width": area.width, "height": area.height}
    return side


def trace(visit: Visit, interview: str, turn: int) -> Json:
    studio = visit.studio
    states = studio.trace(interview, turn)
    records = studio.turns(interview, last=1, before=turn + 1)
    if not (states and records):
        raise StudioError(ErrorCode.NOT_FOUND, "ui.trace.pruned")
    steps = [
        {"nodes": after.nodes, "changes": _changes(before.values, after.values)}
        for before, after in pairwise(states)
        if after.nodes
    ]
    before = studio.trace(interview, turn - 1)[-1].values if turn > 1 else {}
    return records[0].model_dump(include=_OF_A_TURN) | {"steps": steps, "before": before, "after": states[-1].values}


def _changes(before: Json, after: Json) -> list[Json]:
    names = [name for name in after if before.get(name) != after[name]]
    return [{"name": name, "before": before.get(name), "after": after[name]} for name in names]


CALLS = (named_versions, name_version, compare, trace)
