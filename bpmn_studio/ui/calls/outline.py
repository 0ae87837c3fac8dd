"""The outline's lines, and what changed lines would do. The browser then saves that as any other edit."""

import hashlib
from dataclasses import replace
from typing import Annotated

from pydantic import Field, TypeAdapter

from bpmn_studio.base import limits
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.text import one_line
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.interview.consent import require_no_surprise
from bpmn_studio.locales.catalogue import explain, say
from bpmn_studio.outline.lines import Line
from bpmn_studio.outline.revising import revise
from bpmn_studio.outline.telling import outline_of
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.ui.drawing import drawing
from bpmn_studio.ui.visit import Json, Visit

_LINES = TypeAdapter(list[Line])


def _version(lines: list[Line]) -> str:
    return hashlib.sha256(_LINES.dump_json(lines)).hexdigest() if lines else ""


def _told(lines: list[Line]) -> Json:
    return {"version": _version(lines), "lines": _LINES.dump_python(lines, exclude_defaults=True)}


def outline(visit: Visit, interview: str, version: str | None) -> Json | None:
    """None if the browser has this version already."""
    lines = outline_of(visit.studio.artifact(interview))
    return None if _version(lines) == version else _told(lines)


def sketch_outline(
    visit: Visit,
    interview: str,
    version: str,
    lines: Annotated[list[Line], Field(max_length=4 * limits.NODES)],
    diagram: str | None,
    has_consented: bool,
) -> Json:
    """Nothing is stored. If the lines were made from an earlier `version`, the answer is only the `newer` one.

    With no `edits`, a refusal or a question for `consent` holds all the lines back.
    `pending` lines are not in the process yet, and `respelt` ones are in it with other words, such as a role's own.
    """
    view = visit.studio.view(interview)
    now = view.artifact if view.artifact.nodes else view.artifact.model_copy(update={"language": view.language})
    if _version(current := outline_of(now)) != version:
        return {"newer": _told(current)}
    revision = revise(now, lines)
    remarks = {
        "refusals": {key: explain(error, visit.language) for key, error in revision.refusals.items()},
        "notes": {key: say(f"outline.note.{note}", visit.language) for key, note in revision.notes.items()},
    }
    if revision.edits is None:
        return remarks
    if revision.edits:
        change = apply_edits(now, revision.edits, Source(origin="edited"))
        try:
            if not has_consented:
                require_no_surprise(now, change.artifact, revision.edits, visit.language)
        except StudioError as surprise:
            return remarks | {"consent": explain(surprise, visit.language)}
        current = outline_of(after := lay_out(change.artifact))
        changed = sorted({line.id for line in lines}.intersection(change.touched))
        view = replace(view, artifact=after, artifact_hash=_version(current), changed_ids=changed, question=None)
    present = set(element_ids(view.artifact))
    present |= {x.id for x in lines if (x.kind == "gap" or x.target) and x.id not in revision.left_out}
    steps = {line.id: line for line in current if line.kind == "step"}
    return remarks | {
        "edits": revision.edits,
        "version": _version(current),
        "pending": [line.id for line in lines if line.id not in present],
        "respelt": {x.id: words for x in lines if x.id in steps and (words := _other_words(x, steps[x.id]))},
        "process": drawing(view, visit.language, diagram, None),
    }


def _other_words(typed: Line, told: Line) -> Json:
    text = {"text": told.text} if one_line(typed.text) not in ("", told.text) else {}
    return text | ({"role": told.role} if typed.role != told.role else {})


CALLS = (outline, sketch_outline)
