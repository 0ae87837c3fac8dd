"""Sorts a document's text by section: what fills the front matter, what may hold steps, and what is background."""

import re
from dataclasses import dataclass, field, replace

from bpmn_studio.importers.blocks import TITLE, Block, Paragraph, Table, is_closed, marker_of, without_marker
from bpmn_studio.importers.documents.cutting import as_paragraphs
from bpmn_studio.importers.striking import standing
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.language.roles import speaker_of
from bpmn_studio.process.parts import FrontMatter

_PROSE_FIELDS = ("purpose", "scope", "definitions")
_HEADING_WORDS = 7
_TITLE_WORDS = 16
_COVER_BLOCKS = 12
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s?\d{1,3}$")
_SECTION_NUMBER = re.compile(r"^\d{1,2} (?=[^\W\d])")


@dataclass
class Outline:
    title: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)
    procedure: list[Block] = field(default_factory=list)

    def front_matter(self) -> FrontMatter:
        texts = {name: standing("\n".join(self.fields.get(name, []))) for name in FrontMatter.model_fields}
        return FrontMatter(**texts)


@dataclass
class _Section:
    kind: str | None
    blocks: list[Block] = field(default_factory=list)


def outline_of(blocks: list[Block]) -> Outline:
    blocks = [b for b in blocks if isinstance(b, Table) or not _CONTENTS_ENTRY.search(b.text[-20:])]
    outline = Outline()
    sections = _sections(_take_title(_with_headings(_with_split_fields_joined(blocks)), outline), outline)
    has_procedure = any(section.kind == "procedure" and section.blocks for section in sections)
    for index, section in enumerate(sections):
        if section.kind in _PROSE_FIELDS:
            outline.fields.setdefault(section.kind, []).extend(line for b in section.blocks for line in _lines(b))
        # What stands above the first heading of a formal procedure is its cover.
        elif section.kind == "procedure" or (
            section.kind is None and not (has_procedure and _is_cover(index, section))
        ):
            outline.procedure += section.blocks
    if not outline.procedure:
        _recover_steps(sections, outline)
    return outline


def _is_cover(index: int, section: _Section) -> bool:
    return index == 0 and not any(isinstance(b, Paragraph) and marker_of(b.text) for b in section.blocks)


def _recover_steps(sections: list[_Section], outline: Outline) -> None:
    """With no heading of their own, the steps are in the last section, after its first paragraph."""
    last = next((section for section in reversed(sections) if section.blocks), None)
    if last and last.kind in _PROSE_FIELDS:
        outline.procedure = last.blocks[1:]
        if taken := sum(len(_lines(block)) for block in outline.procedure):
            del outline.fields[last.kind][-taken:]
    else:
        outline.procedure = [b for s in sections if s.kind in ("roles", "introduction") for b in s.blocks]


def _lines(block: Block) -> list[str]:
    """Without a header such as "Term: Definition"."""
    lines = [paragraph.text for paragraph in as_paragraphs(block)]
    return [line for line in lines if meaning_of(line.partition(": ")[2], "section") != "definitions"]


def _with_split_fields_joined(blocks: list[Block]) -> list[Block]:
    """Saved as text, a cover's table has "Version" on one line and "3" on the next."""
    joined: list[Block] = []
    for block in blocks:
        above = joined[-1] if 0 < len(joined) < _COVER_BLOCKS else None
        text = above.text if isinstance(above, Paragraph) else ""
        is_label = not marker_of(text) and not _field(text) and meaning_of(text, "field")
        if is_label and isinstance(above, Paragraph) and isinstance(block, Paragraph) and not _is_sentence(block.text):
            joined[-1] = Paragraph(f"{above.text.rstrip(':')}: {block.text}", above.place)
        else:
            joined.append(block)
    return joined


def section_kind(heading: str) -> str | None:
    name = _SECTION_NUMBER.sub("", without_marker(heading))
    if kind := meaning_of(name, "section"):
        return kind
    # "Purpose and scope", "Objetivo del procedimiento".
    parts = re.split(f" {any_of('and', 'of_the')} ", bare(name[:80]))
    kinds = [meaning_of(part, "section") or meaning_of(part, "whole") for part in parts]
    return meaning_of(parts[0], "section") if len(parts) == 2 and all(kinds) else None


def _with_headings(blocks: list[Block]) -> list[Block]:
    """Finds the headings that have no style, by their words and by how they stand among sentences."""
    prose = [b.text for b in blocks if isinstance(b, Paragraph) and len(b.text.split()) > _HEADING_WORDS]
    is_punctuated = sum(map(_is_sentence, prose)) >= 0.8 * len(prose) > 0
    found: list[Block] = []
    for block, below in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Paragraph) and block.level is None and block.place.unit != "time":
            above = found[-1] if found else None
            is_known = not block.text.startswith("- ") and not block.text[0].islower() and section_kind(block.text)
            if (is_known and not _is_sibling(block, above, below)) or (is_punctuated and _heads(block, above, below)):
                block = replace(block, level=_depth(block.text) or (1 if is_known or block.text.isupper() else 9))
        found.append(block)
    return found


def _is_sentence(text: str) -> bool:
    return is_closed(text) or text.endswith((":", ";", ","))


def _depth(text: str) -> int:
    return len(re.findall(r"\d+", marker_of(text)))


def _is_sibling(item: Paragraph, above: Block | None, below: Block | None) -> bool:
    """A terse step such as "4. Approval" is one of a list, with nothing of its own beneath it."""

    def is_peer(other: Block | None) -> bool:
        return isinstance(other, Paragraph) and not section_kind(other.text) and _depth(other.text) == _depth(item.text)

    if not _depth(item.text) or section_kind(item.text) in ("procedure", *_PROSE_FIELDS):
        return False
    return is_peer(below) or (below is None and is_peer(above))


def _heads(block: Paragraph, above: Block | None, below: Block | None) -> bool:
    text, marker = without_marker(block.text), marker_of(block.text)
    if len(text.split()) > _HEADING_WORDS or _is_sentence(text) or not text[:1].isupper() or marker == "-":
        return False
    is_left_open = isinstance(above, Paragraph) and above.level is None and not is_closed(above.text)
    ends_a_list = isinstance(above, Paragraph) and marker_of(above.text) == "-"
    if _field(text) or (is_left_open and not ends_a_list):
        return text.isupper() and below is not None and not _field(text)
    if not isinstance(below, Paragraph):
        return below is not None
    is_peer = marker and marker_of(below.text) and _depth(block.text) == _depth(below.text)
    is_restart = (
        marker_of(below.text).strip("().-") in ("1", "a") and block.text[: len(marker)] != below.text[: len(marker)]
    )
    return (not is_peer or is_restart) and (_is_sentence(below.text) or _depth(below.text) > _depth(block.text) > 0)


def _take_title(blocks: list[Block], outline: Outline) -> list[Block]:
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    styled = next((p for p in paragraphs[:10] if p.level == TITLE), None)
    first = styled or next((p for p in paragraphs[:5] if not _field(p.text)), None)
    if first is None or len(blocks) < 2 or first.place.unit == "time" or section_kind(first.text):
        return blocks
    if not styled and (marker_of(first.text) or _is_sentence(first.text) or len(first.text.split()) > _TITLE_WORDS):
        return blocks
    others = [p for p in paragraphs if p is not first]
    if (speaker := speaker_of(first.text)) and first.level is None and speaker in (speaker_of(p.text) for p in others):
        return blocks
    is_set_off = 2 * sum(_is_sentence(p.text) or bool(marker_of(p.text)) or p.level is not None for p in others)
    if first.level is None and (is_set_off < len(others) or _field(first.text)):
        return blocks
    label, colon, rest = first.text.partition(": ")
    outline.title = standing(rest if colon and meaning_of(label, "whole") else first.text)
    return [block for block in blocks if block is not first]


def _field(text: str) -> tuple[str, str] | None:
    """A line such as "Version: 3" or "Purpose: to ..."."""
    label, colon, value = without_marker(text).partition(":")
    if not colon or not value.strip():
        return None
    kind = section_kind(label)
    name = meaning_of(label, "field") or (kind if kind in _PROSE_FIELDS else None)
    return (name, value.strip()) if name else None


def _fields(block: Block) -> list[tuple[str, str]]:
    """All that the block says, if that is nothing but fields."""
    if isinstance(block, Paragraph):
        if (first := _field(block.text)) is None or first[0] in _PROSE_FIELDS:
            return [first] if first else []
        pieces = [_field(piece) for piece in re.split(f" [|·•] |;? (?={any_of('header_field')}:)", block.text)]
        return [piece for piece in pieces if piece]
    found = []
    for row in block.rows:
        cells = [cell.replace("\n", " ") for cell in row.cells if cell]
        pairs = [f"{label.rstrip(':')}: {value}" for label, value in zip(cells[::2], cells[1::2], strict=False)]
        is_header = len(cells) > 1 and all(meaning_of(c, "field") or meaning_of(c, "column") for c in cells[:2])
        if is_header:
            return []
        found += [pair for text in (cells if all(map(_field, cells)) else pairs) if (pair := _field(text))]
    return found if 2 * len(found) >= len(block.rows) else []


def _sections(blocks: list[Block], outline: Outline) -> list[_Section]:
    sections = [_Section(None)]
    open_headings: list[tuple[int, str | None]] = []
    has_steps = False
    for block, below in zip(blocks, [*blocks[1:], None], strict=False):
        kind = sections[-1].kind
        if isinstance(block, Paragraph) and block.level is not None and not _field(block.text):
            level = _depth(block.text) or block.level
            own = section_kind(block.text)
            # An unstyled heading has no level to go by, and swallowing steps is the worse mistake.
            open_headings = [(at, k) for at, k in open_headings if at < level and (level < 9 or k == "procedure")]
            outer = open_headings[-1][1] if open_headings else None
            is_stage = outer == "procedure" and own in ("approvals", "records")
            open_headings.append((level, outer if is_stage else own or outer))
            sections.append(_Section(open_headings[-1][1]))
            if not own and sections[-1].kind in (None, "procedure") and _tells_a_step(block, below):
                sections[-1].blocks.append(block)
        elif kind not in ("procedure", "definitions") and not has_steps and (fields := _fields(block)):
            for name, value in fields:
                if name == "title":
                    outline.title = outline.title or value
                elif name in _PROSE_FIELDS or name not in outline.fields:
                    outline.fields.setdefault(name, []).append(value)
        else:
            sections[-1].blocks.append(block)
            has_steps |= kind is None and isinstance(block, Paragraph) and bool(marker_of(block.text))
    return sections


def _tells_a_step(heading: Paragraph, below: Block | None) -> bool:
    """A heading that sets a condition, or has nothing beneath it, says something that its text does not."""
    if meaning_of(without_marker(heading.text).partition(" ")[0], "condition"):
        return True
    return below is None or (isinstance(below, Paragraph) and below.level == heading.level)
