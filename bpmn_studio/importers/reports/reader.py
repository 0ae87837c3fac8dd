"""Reads the process out of the studio's own document. Nothing is hidden in the file: what it shows is all."""

import re
from collections import defaultdict

from bpmn_studio.base import limits
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line
from bpmn_studio.importers.blocks import TITLE, Block, Paragraph, Row, Table
from bpmn_studio.importers.documents.outline import outline_of
from bpmn_studio.importers.own_tables import own_table
from bpmn_studio.importers.refusals import check_size
from bpmn_studio.importers.reports import additions
from bpmn_studio.importers.reports.decisions import reconcile, reconcile_exceptions
from bpmn_studio.importers.reports.nesting import nested
from bpmn_studio.importers.reports.rows import StepRow, first_roles, new_numbers, step_rows
from bpmn_studio.importers.reports.sentences import Teller, Told
from bpmn_studio.importers.reports.wiring import Wiring
from bpmn_studio.importers.results import Model
from bpmn_studio.importers.striking import standing
from bpmn_studio.importers.tables.cells import NOTHING
from bpmn_studio.importers.tables.entries import Entry, Reading
from bpmn_studio.importers.tables.ways import Index
from bpmn_studio.language.folding import bare
from bpmn_studio.language.labels import plain_condition
from bpmn_studio.locales.catalogue import quoted, say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.normal import normalised
from bpmn_studio.process.parts import FrontMatter


def read_report(blocks: list[Block], name: str, language: Language, sent: ProcessArtifact | None) -> Model | None:
    """None for any other document. `sent` is the process that it may have been made from."""
    from bpmn_studio.importers.tables.building import Builder

    tables: defaultdict[str, list[Row]] = defaultdict(list)
    own_language, steps_at = language, 0
    for at, block in enumerate(blocks):
        if isinstance(block, Table) and (own := own_table(block.rows[0].cells)):
            if own[0] == "steps" and not tables["steps"]:
                own_language, steps_at = own[1], at
            tables[own[0]] += block.rows[1:]
    starts = _starts(blocks[:steps_at], own_language)
    if not tables["steps"] or not (starts or tables["roles"]):
        return None
    check_size(name, "steps", max(map(len, tables.values())), limits.NODES)
    reading = Reading(name, language)
    if not (rows := step_rows(tables["steps"], reading, own_language)):
        return None
    roles = first_roles(tables["roles"])
    answers = new_numbers(rows, roles, tables["decisions"])
    known = set.intersection(*({*moved.values()} - {""} for moved in answers)) if answers else {*map(str, roles)}
    for row in rows:
        row.is_new = bool(row.label) and row.number not in known
        known.discard(row.number)
    rows = [*(starts or [StepRow("", "", "", Told(event=("start", "")), rows[0].place)]), *rows]
    texts = [*(node.label for node in sent.nodes), *(edge.condition or "" for edge in sent.edges)] if sent else []
    wordings = {*map(plain_condition, texts)}
    reconcile(rows, tables["decisions"], wordings, reading, own_language)
    reconcile_exceptions(rows, tables["exceptions"], wordings, reading)
    wiring = _wired(rows, answers, reading, own_language)
    _take_notes(wiring, tables["notes"])
    entries = nested(wiring, name)
    _mark_assumed(entries, blocks[steps_at:], own_language)
    artifact = Builder(entries, Index([]), reading, own_language).artifact({})
    check_size(name, "steps", len(artifact.nodes), limits.NODES)
    title, front_matter = _head(blocks[:steps_at], own_language)
    artifact = normalised(artifact.model_copy(update={"process_name": title, "front_matter": front_matter}))
    return Model(artifact, [*dict.fromkeys(reading.oddities)], is_revision=True)


def _starts(blocks: list[Block], language: Language) -> list[StepRow]:
    """They are told just above the table."""
    starts: list[StepRow] = []
    for block in reversed(blocks):
        if not isinstance(block, Paragraph) or block.level is not None:
            break
        for text in reversed(re.split(r"(?<=\.) (?=[^.]{1,300}\. )", standing(block.text))):
            told = Teller(text, language).told()
            if told.event and told.event[0] == "start":
                starts.insert(0, StepRow("", "", "", told, block.place))
    return starts


def _wired(rows: list[StepRow], answers: list[dict[str, str]], reading: Reading, language: Language) -> Wiring:
    """Whether the references were counted anew with the steps shows in how many rows they leave unreached."""
    wiring = min((Wiring(rows, moved, language) for moved in ({}, *answers)), key=lambda each: len([*each.unreached()]))
    if wiring.moved:
        reading.oddities.append(say("sources.report.renumbered", reading.language))
    for entry, target in wiring.lost:
        name, other_name = (quoted(text, reading.language) for text in (entry["label"], target))
        reading.oddities.append(say("sources.report.lost", reading.language, name=name, other=other_name))
    additions.place_new_rows(wiring, reading)
    additions.follow_own_words(wiring, reading)
    additions.guard_conditional_rows(wiring)
    return wiring


def _take_notes(wiring: Wiring, rows: list[Row]) -> None:
    steps = [entry for entry in wiring.entries if entry["number"]]
    for row in (row for row in rows if len(row.cells) > 2):
        kind, about, text = (one_line(standing(cell)) for cell in row.cells[:3])
        number, _, label = about.partition(". ")
        named = [entry for entry in steps if bare(entry["label"]) == bare(label or about)]
        found = [entry for entry in named or steps if entry["number"] == number.rstrip(".")] or named
        if found and text:
            found[0].cells["notes"] = f"{found[0]['notes']}\n{kind}: {text}"


def _mark_assumed(entries: list[Entry], blocks: list[Block], language: Language) -> None:
    """The start and the ends that the document lists as assumptions stay so."""
    last_steps: set[str] = set()
    is_start_assumed = False
    for block in (block for block in blocks if isinstance(block, Paragraph) and block.text.startswith("- ")):
        teller = Teller(block.text[2:].removesuffix("."), language)
        is_start_assumed |= bool(teller.match("reports.assumed.start", teller.text))
        if teller.match("reports.assumed.end", teller.text):
            last_steps.update(teller.quoted_in(teller.text))
    for entry in entries:
        if entry.kind == "start" and is_start_assumed and not entry.parent:
            entry.marked.marks.append("assumed")
        for end in (way.target for way in entry.ways if entry["label"] in last_steps):
            if end and end.kind == "end":
                end.marked.marks.append("assumed")


def _head(blocks: list[Block], language: Language) -> tuple[str, FrontMatter]:
    kinds = {bare(say(key, language)) for key in ("reports.kind", "reports.kind_to_be", "bpmn.draft")}
    blocks = [block for block in blocks if isinstance(block, Table) or bare(block.text) not in kinds]
    paragraphs = [block for block in blocks[:10] if isinstance(block, Paragraph)]
    is_titled = any(block.level == TITLE for block in paragraphs) or (paragraphs and paragraphs[0].level)
    outline = outline_of(blocks)
    fields = {
        name: text
        for name, text in outline.front_matter().model_dump().items()
        if text not in (NOTHING, say("reports.unsaid", language))
    }
    title = outline.title if is_titled and outline.title != say("process.untitled", language) else ""
    return title, FrontMatter(**fields)
