"""What people do to a table by hand: they strike rows out, hide them, and write ditto marks."""

import re

from bpmn_studio.base.text import shortened
from bpmn_studio.importers.blocks import Row, Table
from bpmn_studio.importers.striking import as_it_was, standing, struck_words, with_jumps_moved
from bpmn_studio.importers.tables.entries import Reading, number_key
from bpmn_studio.importers.tables.header import Header
from bpmn_studio.language.glossary import word
from bpmn_studio.language.vocabulary import is_just

_DITTO = re.compile(r"""[-–— ]*(?:["“”„″〃]|''|’’|,,|´´)+[-–— ]*""")
_TOKEN = re.compile(r"\w+(?:\.\w+)*")


def corrected(table: Table, header: Header, reading: Reading) -> Table:
    """The table as its author means it."""
    body = _with_dittos_repeated(table.rows[header.index + 1 :], header)
    kept: list[Row] = []
    gone: list[tuple[Row, int]] = []
    for row in body:
        left = [standing(cell) for cell in row.cells]
        was, name = (_cell(cells, header, "label") for cells in (row.cells, left))
        if row.is_hidden or (was and not name) or (any(row.cells) and not any(left)):
            plain = row._replace(cells=[as_it_was(cell) for cell in row.cells])
            value = shortened(_cell(plain.cells, header, "label") or " ".join(plain.cells), 60)
            reading.note("row_hidden" if row.is_hidden else "row_struck", row.place, value=value)
            gone.append((plain, len(kept)))
            continue
        if left != row.cells:
            words = (found for cell in row.cells for found in struck_words(cell))
            reading.note("words_struck", row.place, value=shortened(", ".join(words), 60))
        kept.append(row._replace(cells=left))
    return Table([*table.rows[: header.index + 1], *_leading_past(gone, kept, header)])


def _cell(cells: list[str], header: Header, column: str) -> str:
    return cells[at] if (at := header.columns.get(column, len(cells))) < len(cells) else ""


def _with_dittos_repeated(rows: list[Row], header: Header) -> list[Row]:
    """A condition may well be the word "same", so there only the mark counts."""
    above: dict[int, str] = {}
    repeated = []
    for row in rows:
        cells = row.cells[:]
        for at, cell in ((at, cell) for at, cell in enumerate(cells) if cell):
            is_word = len(cell) < 20 and at != header.columns.get("condition") and is_just(cell, "drawn.ditto")
            if is_word or (len(cell) < 20 and _DITTO.fullmatch(cell)):
                cells[at] = above.get(at, "")
            else:
                above[at] = standing(cell) or as_it_was(cell)
        repeated.append(row._replace(cells=cells))
    return repeated


def _leading_past(gone: list[tuple[Row, int]], kept: list[Row], header: Header) -> list[Row]:
    """A reference to a row that is gone leads on to where that row led. `gone` says how many rows stay above each."""
    numbers = [_cell(row.cells, header, "number") for row in kept]
    living = set(map(number_key, numbers))
    onward: dict[str, str] = {}
    back: dict[str, str] = {}
    for row, at in gone:
        if (key := number_key(_cell(row.cells, header, "number"))) and key not in living:
            below, above = next(filter(None, numbers[at:]), ""), next(filter(None, reversed(numbers[:at])), "")
            named = _cell(row.cells, header, "next")
            onward[key] = named if _TOKEN.fullmatch(named) else below or word("kind", "end", "en")
            back[key] = _cell(row.cells, header, "previous") or above
    for row in kept if onward else ():
        for column, targets in (("next", onward), ("yes", onward), ("no", onward), ("previous", back)):
            if cell := _cell(row.cells, header, column):
                row.cells[header.columns[column]] = _redirected(cell, targets)
        row.cells[:] = [with_jumps_moved(cell, onward) for cell in row.cells]
    return kept


def _redirected(cell: str, targets: dict[str, str]) -> str:
    def target(found: re.Match[str]) -> str:
        reference, seen = found[0], set()
        while (key := number_key(reference)) in targets and key not in seen:
            seen.add(key)
            reference = targets[key]
        return reference

    return _TOKEN.sub(target, cell)
