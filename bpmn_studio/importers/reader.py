"""The one door for files: tells what a file is, and reads it."""

import re
from collections.abc import Collection
from dataclasses import replace

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import shortened
from bpmn_studio.bpmn.artifact_json import read_json
from bpmn_studio.bpmn.reader import read_bpmn
from bpmn_studio.importers import refusals, sniffing
from bpmn_studio.importers.blocks import Block, Paragraph, Table
from bpmn_studio.importers.decoding import text_of
from bpmn_studio.importers.documents.captions import read_captions
from bpmn_studio.importers.documents.cutting import parts_of, passages_of
from bpmn_studio.importers.documents.dialogue import as_statements
from bpmn_studio.importers.documents.jumps import without_jumps
from bpmn_studio.importers.documents.outline import outline_of
from bpmn_studio.importers.documents.plain import read_plain
from bpmn_studio.importers.documents.side_tables import without_side_tables
from bpmn_studio.importers.documents.transcripts import as_turns
from bpmn_studio.importers.documents.word import read_comments, read_word
from bpmn_studio.importers.flowcharts.formats.drawio_files import read_drawio, read_drawio_picture
from bpmn_studio.importers.flowcharts.formats.mermaid import read_mermaid
from bpmn_studio.importers.flowcharts.formats.mermaid_text import flowcharts_in
from bpmn_studio.importers.flowcharts.formats.visio import read_visio
from bpmn_studio.importers.flowcharts.reader import read_flowchart
from bpmn_studio.importers.packages import Package
from bpmn_studio.importers.refusals import check_size, refused
from bpmn_studio.importers.reports.reader import read_report
from bpmn_studio.importers.results import Document, Model, Part
from bpmn_studio.importers.striking import without_struck
from bpmn_studio.importers.tables.delimited import read_delimited
from bpmn_studio.importers.tables.reader import matrix_among, read_step_table, step_table_among
from bpmn_studio.locales.catalogue import explain, quoted, say
from bpmn_studio.process.artifact import ProcessArtifact

__all__ = ["ACCEPTED_EXTENSIONS", "Document", "Model", "Part", "read_source"]

ACCEPTED_EXTENSIONS = (
    *("bpmn", "bpmn2", "xml", "json", "txt", "md", "docx", "pdf", "vtt", "srt", "csv", "tsv", "xlsx"),
    *("drawio", "png", "svg", "vsdx", "mmd", "mermaid"),
    # These are let in only to be told how to get something readable out of them.
    *("bpm", "vsd", "xpdl", "doc", "xls"),
)
_WORDS_OF_PROSE = 30
_LINE_ENDS = "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w+]{1,12};base64,[A-Za-z0-9+/=]*")


def read_source(
    name: str, data: bytes, language: Language, pages: Collection[int] = (), current: ProcessArtifact | None = None
) -> Document | Model:
    """Raises a `StudioError` that names the file, the cause and what to do. Places and oddities are in `language`.

    Of a drawing only the `pages` are read, if any are given. They count from 1. The `current` process tells
    which of two wordings in the studio's own document is the client's.
    """
    if len(data) > limits.FILE_BYTES:
        raise refused(ErrorCode.LIMIT_EXCEEDED, "too_large", name, limit=limits.FILE_BYTES // 2**20)
    if sniffing.is_package(data):
        return _read_package(Package(data, name), language, pages, current)
    if sniffing.is_png(data):
        return read_flowchart(read_drawio_picture(data, name), name, language, pages)
    if sniffing.is_pdf(data):
        from bpmn_studio.importers.documents.pdf import read_pdf

        blocks, unread = read_pdf(data, name)
        named = shortened(", ".join(map(str, unread)), 60)
        oddities = [say("sources.unread_pages", language, count=len(unread), pages=named)] if unread else []
        return _read_blocks(blocks, name, language, oddities, current)
    sniffing.refuse_foreign(data, name)
    return _read_text(data, name, language, pages, current)


def _read_package(
    package: Package, language: Language, pages: Collection[int], current: ProcessArtifact | None
) -> Document | Model:
    kind = sniffing.package_kind(package)
    package.check_markup()
    if kind == "docx":
        source = _read_blocks(read_word(package), package.name, language, [], current)
        comments = read_comments(package) if isinstance(source, Model) and source.is_revision else []
        said = ((quoted(shortened(words, 60), language), shortened(text, 300)) for words, text in comments)
        source.oddities.extend(say("sources.report.comment", language, words=words, text=text) for words, text in said)
        return source
    if kind == "vsdx":
        return read_flowchart(read_visio(package), package.name, language, pages)
    from bpmn_studio.importers.tables.workbook import read_sheets

    return read_step_table(read_sheets(package), package.name, language)


def _read_text(
    data: bytes, name: str, language: Language, pages: Collection[int], current: ProcessArtifact | None
) -> Document | Model:
    text = text_of(data, name)
    kind = sniffing.text_kind(text, name)
    if kind == "bpmn":
        artifact, oddities = read_bpmn(data, name)
        return Model(artifact, [oddity.describe(language) for oddity in oddities])
    if kind == "json":
        return Model(read_json(data, name))
    if kind == "drawio":
        return read_flowchart(read_drawio(text, name), name, language, pages)
    check_size(name, "lines", sum(map(text.count, _LINE_ENDS)), refusals.LINES)
    text = _EMBEDDED_PICTURE.sub("data:", text)
    # Most of a transcript is timings.
    check_size(name, "characters", len(text) // (3 if kind == "captions" else 1), refusals.CHARACTERS)
    if kind == "captions":
        return _read_blocks(read_captions(text), name, language, [])
    if kind == "mermaid":
        return _read_mermaid(text, name, language, pages)
    if kind == "table":
        return read_step_table([read_delimited(text, name)], name, language)
    if sniffing.extension_of(name) != "md" and "\t" in text and (table := step_table_among([_tabbed(text)])):
        return read_step_table([table], name, language)
    is_markdown = sniffing.extension_of(name) in ("md", "markdown")
    unread = []
    if blocks := flowcharts_in(text):
        has_prose = len(text.split()) - sum(len(block.split()) for _, block in blocks) > _WORDS_OF_PROSE
        try:
            model = _read_mermaid(text, name, language, pages)
            return replace(model, oddities=[say("flowcharts.text_beside", language)] * has_prose + model.oddities)
        except StudioError as error:
            if not has_prose:
                raise
            # The procedure can be read without its illustration.
            unread = [explain(error, language)]
    return _read_blocks(read_plain(text, is_markdown=is_markdown), name, language, unread, current)


def _read_mermaid(text: str, name: str, language: Language, pages: Collection[int]) -> Model:
    if not (blocks := flowcharts_in(text)):
        raise refused(ErrorCode.FILE_FOREIGN, "other_mermaid", name)
    check_size(name, "pages", len(blocks), refusals.PAGES)
    return read_flowchart(read_mermaid(blocks, name), name, language, pages)


def _tabbed(text: str) -> Table:
    """What Excel saves as "text"."""
    return read_delimited(text, "", delimiters="\t")


def _read_blocks(
    blocks: list[Block], name: str, language: Language, oddities: list[str], current: ProcessArtifact | None = None
) -> Document | Model:
    if not blocks:
        raise refused(ErrorCode.FILE_EMPTY, "no_text", name)
    if own := read_report(blocks, name, language, current):
        return replace(own, oddities=[*oddities, *own.oddities])
    blocks = as_statements(as_turns(blocks) or blocks)
    outline = outline_of(blocks)
    outline.procedure, details = without_side_tables(outline.procedure)
    tables = [block for block in outline.procedure if isinstance(block, Table)]
    # Beside written steps, a RACI matrix only sums them up.
    has_text = sum(isinstance(block, Paragraph) and block.level is None for block in outline.procedure) > 2
    if table := step_table_among(tables) or (None if has_text else matrix_among(tables, language)):
        model = read_step_table([table], name, language, title=outline.title, front_matter=outline.front_matter())
        if any(isinstance(block, Paragraph) and len(block.text) > 80 for block in outline.procedure):
            oddities = [*oddities, say("sources.table.text_beside", language)]
        return Model(model.artifact, [*oddities, *model.oddities])
    steps, struck = without_struck(outline.procedure, language)
    parts, long_parts = parts_of(steps, language), parts_of(steps, language, limits.MESSAGE_CHARACTERS)
    passages = passages_of(without_struck(blocks, language)[0], language)
    document = Document(
        outline.title, outline.front_matter(), parts, passages, [*oddities, *struck], long_parts, details
    )
    work, items = without_jumps(steps)
    return replace(document, work_parts=parts_of(work, language, limits.MESSAGE_CHARACTERS), items=items)
