"""A table beside written steps, such as one of service levels. It adds details to them, and never replaces them."""

import re

from bpmn_studio.base.text import one_line
from bpmn_studio.importers.blocks import Block, Paragraph, Table, marker_of
from bpmn_studio.importers.results import Detail
from bpmn_studio.importers.striking import standing
from bpmn_studio.importers.tables.header import NAMES_THE_STEP, column_of
from bpmn_studio.language.directions import directions_in
from bpmn_studio.language.likeness import Likeness, step_likeness
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.edits import AttachNote, Edit, Reassign
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.nodes import ActivityNode, Note

_LINKING = {"next", "yes", "no", "previous"}
_MOST_DETAILS = 200


def without_side_tables(blocks: list[Block]) -> tuple[list[Block], list[Detail]]:
    texts = [block.text for block in blocks if isinstance(block, Paragraph) and block.level is None]
    numbered = sum(marker_of(text)[:1].isdigit() for text in texts)
    sentences = sum(len(re.split(r"(?<=\w\w[.!?]) (?=[A-ZÁÉÍÓÚ¿])", text)) for text in texts)
    sides = [block for block in blocks if isinstance(block, Table) and _is_beside(block, numbered, sentences)]
    rest = [block for block in blocks if all(block is not side for side in sides)]
    return rest, [detail for side in sides for detail in _details(side)][:_MOST_DETAILS]


def _is_beside(table: Table, numbered: int, sentences: int) -> bool:
    """Beside numbered steps it has no more rows than they are. Beside prose it is far shorter, and has no numbers."""
    columns, rows = {column_of(cell) for cell in table.rows[0].cells}, len(table.rows) - 1
    if columns.isdisjoint(NAMES_THE_STEP) or len(columns - {None}) < 2 or sentences < rows:
        return False
    if columns & _LINKING or any(directions_in(cell).jumps for row in table.rows[1:] for cell in row.cells):
        return numbered > rows + 1
    is_short = sentences > (rows if "duration" in columns else 3 * rows)
    return numbered >= max(rows, 2) or (is_short and columns.isdisjoint(("number", "description")))


def _details(table: Table) -> list[Detail]:
    headings = [one_line(cell) for cell in table.rows[0].cells]
    columns = [column_of(heading) for heading in headings]
    naming = next(column for column in NAMES_THE_STEP if column in columns)
    details = []
    for row in (row for row in table.rows[1:] if not row.is_hidden):
        cells = [one_line(standing(cell)) for cell in row.cells]
        known = dict(zip(columns, cells, strict=False))
        notes = [
            Note(text=f"{heading}: {cell}", kind="duration" if column == "duration" else "other")
            for heading, column, cell in zip(headings, columns, cells, strict=False)
            if cell and column not in (naming, "number", "who", "area")
        ]
        if step := known.get(naming):
            details.append(Detail(step, known.get("who") or known.get("area", ""), notes))
    return details


def detail_edits(artifact: ProcessArtifact, details: list[Detail]) -> tuple[list[Edit], list[str]]:
    """Also gives the rows that name no step, or several. The text's word on who does a step stands."""
    steps, language = [node for node in artifact.nodes if isinstance(node, ActivityNode)], language_of(artifact)
    edits: list[Edit] = []
    unplaced = []
    for detail in details:
        grades = [step_likeness(step.label, detail.step, language) for step in steps]
        best = max(grades, default=Likeness.NONE)
        if best < Likeness.OPEN or grades.count(best) > 1:
            unplaced.append(detail.step)
            continue
        step = steps[grades.index(best)]
        edits += [AttachNote(target=step.id, note=note, quote=f"{detail.step}: {note.text}") for note in detail.notes]
        if detail.role and not step.role:
            edits.append(Reassign(target=step.id, role=detail.role, quote=f"{detail.step}: {detail.role}"))
    return edits, unplaced
