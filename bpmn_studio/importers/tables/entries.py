"""A step table's rows as entries: what each says, before anything is linked."""

import re
from dataclasses import dataclass, field

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.importers.blocks import Place, Row, Table
from bpmn_studio.importers.refusals import check_size, refused
from bpmn_studio.importers.tables.cells import Marked, is_nothing, read_marked
from bpmn_studio.importers.tables.header import Header
from bpmn_studio.importers.tables.sections import headings_among, is_total
from bpmn_studio.language.folding import fold
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.locales.catalogue import say

_LINKING = ("next", "condition", "yes", "no")


@dataclass
class Way:
    """A way on from an entry. With no `target` it ends: in so many words if `is_stated_end`."""

    target: "Entry | None"
    condition: Marked | None = None
    is_stated_end: bool = False
    is_implied: bool = False
    is_doubtful: bool = False


@dataclass(eq=False)
class Entry:
    """`more` holds the further rows that only add a way out of it. `fork` is the kind of split that follows a step."""

    cells: dict[str, str]
    place: Place
    quote: str
    kind: str
    marked: Marked
    more: list[dict[str, str]] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    fork: str | None = None
    question: str = ""
    is_fork_assumed: bool = False
    guard: str = ""
    parent: "Entry | None" = None
    host: "Entry | None" = None
    # A point in front of which flows are joined as they were parted, whether it was by a decision or in parallel.
    only_gathers: bool = False

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def scope(self) -> "tuple[Entry | None, str]":
        return self.parent, "" if self.parent else fold(self["pool"])


@dataclass
class Reading:
    """The file that is being read, and what was odd in it."""

    name: str
    language: Language
    oddities: list[str] = field(default_factory=list)

    def note(self, oddity: str, place: Place, **values: object) -> None:
        self.oddities.append(say(f"sources.table.{oddity}", self.language, row=place.number, **values))

    def doubt(self, cause: str, entry: Entry, value: str) -> StudioError:
        return refused(ErrorCode.FILE_AMBIGUOUS, cause, self.name, row=entry.place.number, value=shortened(value, 60))


def number_key(text: str) -> str:
    """ "Step 03", "3." and "3.0" are one number."""
    text = re.sub(rf"^(?:{any_of('step', 'activity')}|n[oº°]\.?|#) ?(?=[a-z]?\d)", "", fold(text)).strip(".)' ")
    return re.sub(r"^0+(?=\d)|(?<=\d)[.,]0+$", "", text)


def read_entries(table: Table, header: Header, reading: Reading) -> list[Entry]:
    headings = table.rows[header.index].cells
    rows = [row for row in table.rows[header.index + 1 :] if any(row.cells) and row.cells != headings]
    contents = [_by_column(row, header) for row in rows]
    # Headings and totals have no numbers, and may be as many as the steps.
    full = [cells for cells in contents if len(cells) > 1] or contents
    is_numbered = 2 * sum("number" in cells for cells in full) > len(full)
    sections, phase = headings_among(contents, is_numbered=is_numbered), ""
    entries: list[Entry] = []
    numbered: dict[str, Entry] = {}
    for at, (row, cells) in enumerate(zip(rows, contents, strict=True)):
        phase = one_line(sections.get(at) or cells.pop("phase", phase))
        if at in sections or (not cells and "phase" in header.columns):
            continue
        if is_total(cells, is_numbered=is_numbered):
            reading.note("row_skipped", row.place, value=shortened(" ".join(row.cells), 60))
            continue
        number = number_key(cells.get("number", ""))
        earlier = numbered.get(number) if number else entries[-1] if entries else None
        if earlier and _continues(earlier, cells):
            earlier.more.append(cells)
        elif not cells.keys() & {"label", "type"} or (is_numbered and cells.keys() == {"label"}):
            if cells.keys() - {"number"} or not number.isdigit():
                reading.note("row_skipped", row.place, value=shortened(" ".join(row.cells), 60))
        else:
            entries.append(_entry(cells | {"phase": phase}, row, reading))
            if number in numbered and header.columns.keys() & {"next", "yes", "no", "previous", "part_of"}:
                raise reading.doubt("number_twice", entries[-1], cells["number"])
            if number:
                numbered[number] = entries[-1]
        check_size(reading.name, "steps", len(entries), limits.NODES)
    if not entries:
        raise refused(ErrorCode.FILE_EMPTY, "no_rows", reading.name)
    return entries


def _by_column(row: Row, header: Header) -> dict[str, str]:
    cells = {column: row.cells[at] for column, at in header.columns.items() if at < len(row.cells) and row.cells[at]}
    return {column: cell for column, cell in cells.items() if column in ("next", "label") or not is_nothing(cell)}


def _continues(earlier: Entry, cells: dict[str, str]) -> bool:
    """A row that repeats a step, or leaves it blank, to give it another way out."""
    is_same = fold(cells.get("label")) in ("", fold(earlier["label"]))
    is_new_kind = "type" in cells and ("label" not in cells and "number" not in cells)
    is_told_apart = "number" in cells or "label" not in cells or "condition" in cells
    return is_same and is_told_apart and not is_new_kind and bool(cells.keys() & _LINKING)


def _entry(cells: dict[str, str], row: Row, reading: Reading) -> Entry:
    marked = read_marked(one_line(cells.get("type", "")))
    kind = meaning_of(marked.text, "kind")
    if marked.text and kind is None:
        reading.note("unknown_type", row.place, value=shortened(marked.text, 40))
    label = cells.get("label", "")
    if kind is None:
        kind = _kind_by_words(label, cells.get("who", ""))
    quote = shortened(" | ".join(cells[c] for c in ("number", "label", "who", *_LINKING) if c in cells), 300)
    return Entry(cells, row.place, quote, kind, marked)


def _kind_by_words(label: str, who: str) -> str:
    if (kind := meaning_of(label, "kind")) in ("start", "end"):
        return kind
    if label.endswith("?") and not re.search(r"[.\n] ?\S", label):
        return "decision"
    return "service" if meaning_of(who, "way") == "system" else "user"
