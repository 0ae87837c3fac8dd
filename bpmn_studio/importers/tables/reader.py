"""Reads a step table into a process, with no language model."""

import re
from pathlib import PurePath

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.base.language import LANGUAGES, Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.importers.blocks import Table
from bpmn_studio.importers.refusals import check_size, refused
from bpmn_studio.importers.results import Model
from bpmn_studio.importers.tables.corrections import corrected
from bpmn_studio.importers.tables.descriptions import (
    WORDS_IN_A_NAME,
    are_plain_steps,
    name_by_sentences,
    with_directions,
)
from bpmn_studio.importers.tables.entries import Reading, read_entries
from bpmn_studio.importers.tables.gaps import filled
from bpmn_studio.importers.tables.header import (
    NAMES_THE_STEP,
    Header,
    column_of,
    header_index,
    headings_of,
    read_header,
)
from bpmn_studio.importers.tables.ordering import in_number_order
from bpmn_studio.importers.tables.phases import as_sub_processes, sections_of
from bpmn_studio.importers.tables.raci import as_step_table
from bpmn_studio.importers.tables.ways import Index, read_ways
from bpmn_studio.language.detection import detect_language
from bpmn_studio.language.directions import directions_in
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of, word, wordings
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process.normal import normalised
from bpmn_studio.process.parts import FrontMatter

_NAMING = {"activity", "step", "description"}
_LINKING = {"next", "yes", "no", "previous"}


def step_table_among(tables: list[Table]) -> Table | None:
    """Of a document's tables, the one that is a step table. One whose steps are prose is left to the analyst."""
    found = [table for table in tables if _is_step_table(table)]
    if not found:
        return None
    best = max(found, key=_merit)
    # A table that goes on under another heading, or on another page, repeats its header.
    alike = [table for table in found if table.rows[0].cells == best.rows[0].cells]
    return Table([row for table in alike for row in table.rows])


def matrix_among(tables: list[Table], language: Language) -> Table | None:
    """The first that is a RACI matrix, as a step table."""
    return next(filter(None, (as_step_table(table, language) for table in tables)), None)


def read_step_table(
    tables: list[Table], name: str, language: Language, *, title: str = "", front_matter: FrontMatter | None = None
) -> Model:
    """From the likeliest of a workbook's sheets."""
    from bpmn_studio.importers.tables.building import Builder

    tables = [table for table in tables if any(any(row.cells) for row in table.rows)]
    if not tables:
        raise refused(ErrorCode.FILE_EMPTY, "no_text", name)
    tables = [as_step_table(table, language) or table for table in tables]
    table = max(tables, key=_merit)
    header, reading = read_header(table, name), Reading(name, language)
    _note_header(header, reading, other_tables=sum(headings_of(t) == headings_of(table) for t in tables) - 1)
    entries = in_number_order(read_entries(corrected(table, header, reading), header, reading), reading)
    own_language = _language_of(table, header) or language
    index = Index(entries)
    read_ways(entries, index, reading, own_language)
    if not any(entry.ways or entry.guard or entry.parent or entry.host for entry in entries):
        entries = with_directions(entries, index, reading, own_language)
    name_by_sentences(entries, own_language)
    entries = filled(entries, reading, own_language)
    phased = as_sub_processes(entries)
    artifact = Builder(phased or entries, index, reading, own_language).artifact({} if phased else sections_of(entries))
    check_size(name, "steps", len(artifact.nodes), limits.NODES)
    heading, fields = _head(table, header)
    named = {"process_name": title or heading or _stem(name), "front_matter": front_matter or FrontMatter(**fields)}
    return Model(normalised(artifact.model_copy(update=named)), reading.oddities)


def _is_step_table(table: Table) -> bool:
    headings, index = headings_of(table), header_index(table)
    if index is None or not headings & _NAMING or len(table.rows) < index + 2:
        return False
    if headings & _LINKING:
        return True
    columns = {
        column_of(heading): [row.cells[at] for row in table.rows[index + 1 :] if at < len(row.cells)]
        for at, heading in enumerate(table.rows[index].cells)
        if any(re.search(r"[^\W\d]{3}", cell) for row in table.rows[index + 1 :] for cell in row.cells[at : at + 1])
    }
    names = next((columns[column] for column in NAMES_THE_STEP if column in columns), [])
    roles = {*columns.get("who", ()), *columns.get("area", ())}
    is_wordy = sum(len(name.split()) for name in names) > WORDS_IN_A_NAME * len(names)
    if is_wordy or any(directions_in(name).cases for name in names):
        return are_plain_steps(names, roles, detect_language(" ".join(names)) or "en")
    jumps = any(directions_in(cell).jumps for cell in (*names, *columns.get("description", ())))
    return bool(names) and (jumps or (bool(roles) and bool(headings & {"activity", "step", "number"})))


def _merit(table: Table) -> tuple[bool, bool, int]:
    headings = headings_of(table)
    return bool(headings & _NAMING), bool(headings & _LINKING), len(headings)


def _note_header(header: Header, reading: Reading, *, other_tables: int) -> None:
    language = reading.language
    if header.unused:
        columns = listed((quoted(shortened(heading, 40), language) for heading in header.unused[:8]), language)
        reading.oddities.append(say("sources.table.unused", language, count=len(header.unused), columns=columns))
    for heading, column in header.guessed:
        reading.oddities.append(
            say("sources.table.guessed", language, value=heading, column=word("column", column, language))
        )
    if other_tables:
        reading.oddities.append(say("sources.table.other_sheets", language))


def _language_of(table: Table, header: Header) -> Language | None:
    """That of the steps or, if they are too terse to tell, that of the headings."""
    at = header.columns["label"]
    labels = " ".join(row.cells[at] for row in table.rows[header.index + 1 :][:200] if at < len(row.cells))
    headings = {bare(cell): column_of(cell) for cell in table.rows[header.index].cells}
    votes = {
        language: sum(
            heading in map(bare, wordings("column", column, language)) for heading, column in headings.items() if column
        )
        for language in LANGUAGES
    }
    by_headings = max(LANGUAGES, key=votes.__getitem__) if len({*votes.values()}) > 1 else None
    return detect_language(labels) or by_headings


def _head(table: Table, header: Header) -> tuple[str, dict[str, str]]:
    """The title and the fields that stand above the header."""
    title, fields = "", {}
    notices = {say("bpmn.draft", language) for language in LANGUAGES}
    for row in table.rows[: header.index]:
        cells = [one_line(cell) for cell in row.cells if cell and cell not in notices]
        label, _, value = ": ".join([cells[0].rstrip(":"), *cells[1:2]] if cells else []).partition(": ")
        field = "title" if meaning_of(label, "whole") else meaning_of(label, "field") or meaning_of(label, "section")
        if value and field in FrontMatter.model_fields:
            fields[field] = value
        elif value and field == "title":
            title = value
        elif cells and not field:
            title = title or cells[0]
    return shortened(title, 120), fields


def _stem(name: str) -> str:
    drafts = "|".join(re.escape(say("reports.draft_name", language, name="")) for language in LANGUAGES)
    return one_line(re.sub(f"(?:{drafts})$", "", PurePath(name).stem))
