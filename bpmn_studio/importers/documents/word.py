"""Reads a Word document's body as it looks with all changes accepted."""

import re
from collections.abc import Iterator
from itertools import islice

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.importers import refusals
from bpmn_studio.importers.blocks import Block, Paragraph, Place, Row, Table, tidy, tidy_cell, with_plain_bullet
from bpmn_studio.importers.documents.plain import numbered
from bpmn_studio.importers.documents.unwrapping import Line, unwrapped
from bpmn_studio.importers.documents.word_numbering import Element, Numbering, Styles, attribute, setting, whole_number
from bpmn_studio.importers.packages import Package
from bpmn_studio.importers.refusals import check_size, damaged, refused
from bpmn_studio.importers.striking import struck_out

_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "txbxContent"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_BODY_STYLES = ("toc ", "caption", "table of figures")
_MOST_COMMENTS = 100
_UNCOUNTED = Place("paragraph", 0)


def read_word(package: Package) -> list[Block]:
    if (body := package.xml(_main_part(package)).find("{*}body")) is None:
        raise damaged(package.name)
    check_size(package.name, "lines", sum(1 for _ in body.iter("{*}p")), refusals.LINES)
    check_size(package.name, "characters", sum(len(t.text or "") for t in body.iter("{*}t")), refusals.CHARACTERS)
    styles, lists = (
        package.xml(path) if path in package.paths else None for path in ("word/styles.xml", "word/numbering.xml")
    )
    blocks = list(_Body(Styles(styles), lists).blocks(body))
    if not blocks and any("/media/" in path for path in package.paths):
        raise refused(ErrorCode.FILE_SCANNED, "scanned", package.name)
    return numbered(blocks)


def read_comments(package: Package) -> list[tuple[str, str]]:
    """The paragraph that each is attached to, and what it says."""
    if "word/comments.xml" not in package.paths:
        return []
    texts = {
        attribute(comment, "id"): tidy(" ".join("".join(_pieces(p)) for p in _children(comment, "p")))
        for comment in package.xml("word/comments.xml")
    }
    marks = islice(package.xml(_main_part(package)).iter("{*}commentReference"), _MOST_COMMENTS)
    found = ((next(mark.iterancestors("{*}p"), mark), texts.get(attribute(mark, "id"))) for mark in marks)
    return [(tidy("".join(_pieces(paragraph))), text) for paragraph, text in found if text]


def _main_part(package: Package) -> str:
    return next(path for path in package.paths if re.fullmatch(r"word/document\d*\.xml", path))


class _Body:
    def __init__(self, styles: Styles, lists: Element | None) -> None:
        self.styles, self.numbering = styles, Numbering(lists, styles)

    def blocks(self, holder: Element) -> Iterator[Block]:
        for element in _children(holder, "p", "tbl"):
            yield from self._paragraph(element) if _tag(element) == "p" else self._table(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        text = self._text(paragraph)
        if text and not self.styles.name(paragraph).startswith(_NOT_BODY_STYLES):
            level = self.styles.heading_level(paragraph)
            lines = [Line(with_plain_bullet(line), _UNCOUNTED, level=level) for line in text.split("\n")]
            yield from unwrapped(lines, slack=0) if len(lines) > 1 else [Paragraph(lines[0].text, _UNCOUNTED, level)]
        for box in _children(paragraph, "txbxContent"):
            yield from self.blocks(box)

    def _text(self, paragraph: Element, *, may_be_empty: bool = False) -> str:
        text = tidy_cell("".join(_pieces(paragraph)))
        if not text and not may_be_empty:
            return ""
        return f"{tidy(self.numbering.next_marker(paragraph))} {text}".strip()

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        cells = [list(_children(row, "tc"))[: refusals.COLUMNS] for row in rows]
        if all(len(row) < 2 for row in cells):
            # A frame around text, not a table of anything.
            yield from (block for row in cells for cell in row for block in self.blocks(cell))
            return
        grid: list[list[str]] = []
        for row in cells:
            grid.append(self._row(row, grid[-1] if grid else []))
        if any(map(any, grid)):
            hidden = [_is_set(row, "trPr", "hidden") for row in rows]
            yield Table([Row(row, Place("row", number), hidden[number - 1]) for number, row in enumerate(grid, 1)])

    def _row(self, cells: list[Element], above: list[str]) -> list[str]:
        texts: list[str] = []
        for cell in cells:
            merge = cell.find("{*}tcPr/{*}vMerge")
            if merge is not None and attribute(merge) != "restart" and len(texts) < len(above):
                texts.append(above[len(texts)])
            else:
                # An automatic number in an empty cell is how Word users number rows.
                paragraphs = list(_children(cell, "p"))
                lines = (self._text(p, may_be_empty=len(paragraphs) == 1) for p in paragraphs)
                texts.append("\n".join(filter(None, lines)))
            texts += [""] * (min(whole_number(setting(cell, "tcPr", "gridSpan"), 1), refusals.COLUMNS) - 1)
            if len(texts) >= refusals.COLUMNS:
                break
        return texts


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _children(holder: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants of these kinds, through content controls and other wrappers."""
    for child in holder:
        if _tag(child) in tags:
            yield child
        elif _tag(child) not in _UNSEEN:
            yield from _children(child, *tags)


def _pieces(holder: Element) -> Iterator[str]:
    for child in holder:
        tag = _tag(child)
        if tag == "t":
            yield (child.text or "").replace("\n", " ")
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "r" and (_is_set(child, "rPr", "strike") or _is_set(child, "rPr", "dstrike")):
            yield "" if _is_set(child, "rPr", "vanish") else struck_out("".join(_pieces(child)))
        elif tag not in _UNSEEN and not _is_set(child, "rPr", "vanish"):
            yield from _pieces(child)


def _is_set(holder: Element, properties: str, name: str) -> bool:
    mark = holder.find(f"{{*}}{properties}/{{*}}{name}")
    return mark is not None and attribute(mark) not in ("0", "false")
