"""Reads the sheets of an Excel workbook as text."""

import io
import re
import warnings
from datetime import date
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from bpmn_studio.base.errors import StudioError
from bpmn_studio.importers import refusals
from bpmn_studio.importers.blocks import Place, Row, Table, tidy_cell
from bpmn_studio.importers.packages import Package
from bpmn_studio.importers.refusals import check_size, damaged
from bpmn_studio.importers.striking import struck_out

_SHEETS = 30
_LAST_ROW = 2**20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_HIDDEN_ROW = re.compile(rb'[<:]row(?=[^<>]{0,500} hidden="(?:1|true)")[^<>]{0,500}? r="(\d{1,7})"')
_ESCAPED_BREAK = re.compile("_x000[AD]_")


def read_sheets(package: Package) -> list[Table]:
    """The visible ones. Formulas give the values that were last saved, and are never run."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = load_workbook(
                io.BytesIO(package.data), read_only=True, data_only=True, keep_links=False, rich_text=True
            )
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:_SHEETS]
            return [_table(sheet, package) for sheet in sheets]
    except StudioError:
        raise
    except Exception:
        # On a broken file openpyxl raises nearly every built-in exception.
        raise damaged(package.name) from None


def _table(sheet: Any, package: Package) -> Table:
    # Other programs than Excel often declare a wrong size.
    sheet.reset_dimensions()
    rows: dict[int, list[str]] = {}
    characters, blank = 0, None
    for number, cells in enumerate(islice(sheet.iter_rows(max_col=refusals.COLUMNS), _LAST_ROW), 1):
        # Each of the rows that a file skips, which may be a million, is the same object.
        if cells is blank or all(cell.value is None for cell in cells):
            blank = cells
        else:
            characters += sum(len(str(cell.value)) for cell in cells if cell.value is not None)
            check_size(package.name, "characters", characters, refusals.CHARACTERS)
            rows[number] = [_as_shown(cell) for cell in cells]
            check_size(package.name, "rows", len(rows), refusals.ROWS)
    # The streaming reader does not report merged cells or hidden rows. The other would fill any range cell by cell.
    _fill_merged(rows, xml := package.read(sheet._worksheet_path))
    hidden = {int(found[1]) for found in _HIDDEN_ROW.finditer(xml)}
    return Table([Row(texts, Place("row", number), number in hidden) for number, texts in rows.items()])


def _fill_merged(rows: dict[int, list[str]], xml: bytes) -> None:
    """A role that is merged down several rows belongs to each of them."""
    budget = refusals.ROWS * 10
    for reference in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(reference.decode())
        if top not in rows or column > len(rows[top]) or (budget := budget - (bottom - top)) < 0:
            continue
        for cells in (rows[number] for number in range(top + 1, bottom + 1) if number in rows):
            cells += [""] * (column - len(cells))
            cells[column - 1] = rows[top][column - 1]


def _as_shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if not isinstance(cell.value, CellRichText):
        return struck_out(_text(cell.value)) if cell.font.strike else _text(cell.value)
    # A run with no font of its own has the cell's.
    runs = ((str(run), getattr(run, "font", cell.font).strike) for run in cell.value)
    return _text("".join(struck_out(text) if is_struck else text for text, is_struck in runs))


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else tidy_cell(_ESCAPED_BREAK.sub("\n", str(value)))
