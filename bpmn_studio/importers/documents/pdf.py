"""Reads a PDF's text back into headings, paragraphs and tables, without its headers, footers and page numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby, pairwise, takewhile

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.importers import refusals
from bpmn_studio.importers.blocks import (
    Block,
    Place,
    Row,
    Table,
    is_closed,
    marker_of,
    tidy,
    tidy_cell,
    with_plain_bullet,
    without_marker,
)
from bpmn_studio.importers.documents.pdf_text import Page, Piece, pages_of
from bpmn_studio.importers.documents.unwrapping import Line, unwrapped
from bpmn_studio.importers.own_tables import own_table
from bpmn_studio.importers.refusals import check_size, refused
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.lexicon import any_of

_PAGE_NUMBER = re.compile(rf"(?:(?:^|\W){any_of('page')} ?|^\W*)\d+(?: ?(?:{any_of('of')}|/) ?\d+)?\W*$", re.I)
_MARGIN = 0.17
_OUTER_MARGIN = 0.07
# Of the font's size: a generous width for a letter.
_LETTER = 0.55
_FEWEST_LETTERS = 20
_ROW_GAP = 1.8


@dataclass
class _Run:
    """Pieces that follow each other on one baseline."""

    page: int
    pieces: list[Piece]

    @cached_property
    def text(self) -> str:
        return tidy(_spaced(self.pieces))

    @cached_property
    def look(self) -> tuple[float, bool]:
        inked = [piece for piece in self.pieces if any(map(str.isalpha, piece.text))] or self.pieces
        return round(max(inked, key=lambda piece: len(piece.text)).size * 2) / 2, all(p.is_bold for p in inked)

    @property
    def x(self) -> float:
        return self.pieces[0].x

    @property
    def y(self) -> float:
        return self.pieces[0].y


def read_pdf(data: bytes, name: str) -> tuple[list[Block], list[int]]:
    """Also gives the numbers of the pages that hold pictures and no text."""
    pages = pages_of(data, name)
    runs = [run for page in pages for run in _runs(page)]
    check_size(name, "lines", len(runs), refusals.LINES)
    runs = _without_furniture(runs, pages)
    letters: Counter[int] = Counter()
    for run in runs:
        letters[run.page] += sum(map(str.isalpha, run.text))
    unread = [page.number for page in pages if page.is_pictorial and letters[page.number] < _FEWEST_LETTERS]
    if unread and max(letters.values(), default=0) < _FEWEST_LETTERS:
        raise refused(ErrorCode.FILE_SCANNED, "scanned", name)
    if runs and letters.total() < sum(len(run.text) for run in runs) / 4:
        raise refused(ErrorCode.FILE_SCANNED, "garbled", name)
    return _blocks(runs), unread


def _runs(page: Page) -> list[_Run]:
    runs: list[_Run] = []
    for piece in page.pieces:
        if runs and abs(piece.y - runs[-1].y) < 0.5 * max(piece.size, runs[-1].pieces[0].size):
            runs[-1].pieces.append(piece)
        elif piece.text.strip():
            runs.append(_Run(page.number, [piece]))
    return [run for run in runs if run.text]


def _is_gap(left: Piece, right: Piece, ems: float) -> bool:
    return right.x - left.x > (len(left.text.strip()) * _LETTER + ems) * left.size


def _spaced(pieces: list[Piece]) -> str:
    """A list's number is often drawn apart from its text, with no space between them."""
    text = pieces[0].text
    for left, right in pairwise(pieces):
        is_marker = text is left.text and marker_of(with_plain_bullet(f"{tidy(text)} x")) and right.text[:1].isupper()
        text += f" {right.text}" if is_marker or (len(left.text) > 1 and _is_gap(left, right, 0.6)) else right.text
    return text


def _without_furniture(runs: list[_Run], pages: list[Page]) -> list[_Run]:
    """Peels from the top and the bottom of each page what comes again at that height on others, or numbers the page."""

    def from_edge(run: _Run) -> float:
        return min(run.y, pages[run.page - 1].height - run.y)

    def stamp(run: _Run) -> tuple[str, int]:
        is_counted = _PAGE_NUMBER.search(run.text) or str(run.page) in (run.text.split()[0], run.text.split()[-1])
        return re.sub(r"\d+", "0", run.text) if is_counted else run.text, round(from_edge(run) / 4)

    seen = Counter(mark for mark, _ in {(stamp(run), run.page) for run in runs})
    body_size = _body_look(runs)[0]

    def share(run: _Run) -> float:
        return from_edge(run) / (pages[run.page - 1].height or 1)

    in_the_body = Counter(run.text for run in runs if share(run) >= _MARGIN)

    def is_furniture(depth: int, run: _Run, inner: _Run | None) -> bool:
        if share(run) >= _MARGIN or in_the_body[run.text] > 2 or _columns(run):
            return False
        if seen[stamp(run)] >= max(2, (len(pages) - 1) // 2):
            return True
        # A page with narrow margins has its body near the edge too, but that is a sentence, or has lines beside it.
        is_apart = inner is None or abs(inner.y - run.y) > 2.2 * run.look[0]
        if is_closed(run.text) or marker_of(run.text) or not (is_apart or run.look[0] < body_size):
            return False
        is_aside = run.look[0] < body_size or (depth == 0 and run.look == (body_size, False))
        return bool(_PAGE_NUMBER.search(run.text)) or (share(run) < _OUTER_MARGIN and is_aside)

    dropped = set()
    for _, on_page in groupby(runs, lambda run: run.page):
        downwards = sorted(on_page, key=lambda run: run.y)
        for inwards in (downwards, downwards[::-1]):
            layers = zip(count(), inwards, [*inwards[1:], None], strict=False)
            dropped |= {id(run) for _, run, _ in takewhile(lambda layer: is_furniture(*layer), layers)}
    return [run for run in runs if id(run) not in dropped] if len(dropped) < len(runs) else runs


def _body_look(runs: list[_Run]) -> tuple[float, bool]:
    looks: Counter[tuple[float, bool]] = Counter()
    for run in runs:
        looks[run.look] += len(run.text)
    return looks.most_common(1)[0][0] if looks else (0, False)


def _blocks(runs: list[_Run]) -> list[Block]:
    body = _body_look(runs)
    steps = Counter(round(b.y - a.y) for a, b in pairwise(runs) if a.look == b.look == body and b.text[0].islower())
    leading = max(steps.most_common(1)[0][0] if steps else 0, 1.15 * body[0])
    is_heading = {run.look: run.look[0] > body[0] + 0.6 or (run.look[1] and run.look > body) for run in runs}
    looks = sorted((look for look, stands_out in is_heading.items() if stands_out), reverse=True)
    blocks: list[Block] = []
    lines: list[Line] = []
    index = 0
    while index < len(runs):
        run, above = runs[index], runs[index - 1]
        if columns := _columns(run):
            table, index = _table(runs, index, columns, body)
            blocks += [*unwrapped(lines, slack=0.2), table]
            lines = []
            continue
        is_apart = run.page == above.page and run.y - above.y > 1.2 * leading * max(1, run.look[0] / (body[0] or 1))
        level = looks.index(run.look) + 1 if is_heading[run.look] and not run.text.endswith((".", ",")) else None
        lines.append(
            Line(with_plain_bullet(_labelled(run)), Place("page", run.page), is_apart, level, round(run.x / 6))
        )
        index += 1
    return [*blocks, *unwrapped(lines, slack=0.2)]


def _cells(run: _Run) -> list[list[Piece]]:
    inked = [piece for piece in run.pieces if piece.text.strip()]
    cells = [inked[:1]]
    for left, right in pairwise(inked):
        cells.append([right]) if _is_gap(left, right, 0.3) else cells[-1].append(right)
    return cells


def _labelled(run: _Run) -> str:
    """A row of a two-column box, such as "Version | 3", reads as "Version: 3"."""
    cells = _cells(run)
    label, *rest = (tidy(_spaced(cell)) for cell in cells)
    if len(rest) != 1 or not without_marker(with_plain_bullet(f"{label} x")).removesuffix("x").strip(" 0123456789"):
        return run.text
    is_row = meaning_of(label, "field") or meaning_of(label, "section") or _is_gap(cells[0][-1], cells[1][0], 3)
    return f"{label.rstrip(':')}: {rest[0]}" if is_row else run.text


def _columns(run: _Run) -> list[float]:
    """Where each column starts, if this is the header of a step table."""
    cells = _cells(run)
    known = [meaning_of(_spaced(cell), "column") for cell in cells]
    is_header = len(set(known) - {None}) >= 2 and {"step", "activity", "description"} & set(known)
    return [cell[0].x for cell in cells] if is_header or own_table([tidy(_spaced(c)) for c in cells]) else []


def _table(runs: list[_Run], start: int, columns: list[float], body: tuple[float, bool]) -> tuple[Table, int]:
    """Word processors draw a table cell by cell, so a row ends where the text goes back to an earlier column."""
    header = [tidy(_spaced(cell)) for cell in _cells(runs[start])]
    rows, last_column = [Row(header, Place("page", runs[start].page))], len(columns)
    index = start + 1
    starts = _column_starts(runs[index : index + 60], columns)
    is_own = bool(own_table(header))
    last: Piece | None = None
    while index < len(runs):
        run, above = runs[index], runs[index - 1]
        if [tidy(_spaced(cell)) for cell in _cells(run)] == header:
            index += 1
            continue
        placed = [(sum(piece.x > x for x in starts), piece) for piece in run.pieces if piece.text.strip()]
        is_alone = all(column == 0 for column, _ in placed)
        is_too_wide = len(starts) > 0 and run.x + len(run.text) * 0.4 * run.look[0] > starts[0] + 10
        if is_alone and (is_too_wide or run.look[0] > max(body[0], above.look[0]) + 0.6):
            break
        for column in dict.fromkeys(column for column, _ in placed):
            pieces = [piece for at, piece in placed if at == column]
            is_apart = last is None or not 0 <= pieces[0].y - last.y < _ROW_GAP * last.size
            if column < last_column or (is_own and column == last_column and is_apart):
                rows.append(Row([""] * len(columns), Place("page", run.page)))
            cells, last_column = rows[-1].cells, column
            # In the studio's own tables a bold name stands above the rest of its cell.
            is_new_line = is_own and last is not None and last.is_bold and not pieces[0].is_bold
            between = "\n" if is_new_line else "" if re.search(r"\w-$", cells[column]) and is_own else " "
            cells[column], last = tidy_cell(cells[column] + between + _spaced(pieces)), pieces[-1]
        index += 1
    return Table(rows), index


def _column_starts(runs: list[_Run], headings: list[float]) -> list[float]:
    """Just left of each column but the first. Text may start well before a centred heading."""
    seen = Counter(round(cell[0].x) for run in runs for cell in _cells(run))
    starts = []
    for left, heading in pairwise(headings):
        candidates = [x for x in seen if left + 12 < x <= heading + 3 and seen[x] > 1]
        starts.append(max(candidates, key=lambda x: (abs(x - heading) <= 3, seen[x]), default=heading) - 4)
    return starts
