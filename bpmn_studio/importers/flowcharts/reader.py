"""Makes a process of a flowchart's pages, with no language model."""

from collections.abc import Collection
from pathlib import PurePath

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.base.language import LANGUAGES, Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.importers import refusals
from bpmn_studio.importers.flowcharts.arranging import arranged, can_be_kept, order_lanes
from bpmn_studio.importers.flowcharts.building import Builder
from bpmn_studio.importers.flowcharts.captions import read_captions
from bpmn_studio.importers.flowcharts.completing import complete
from bpmn_studio.importers.flowcharts.connections import carry_flow_past_data, settle_lines
from bpmn_studio.importers.flowcharts.directions import point_lines
from bpmn_studio.importers.flowcharts.drawing import IN_THE_FLOW, NODE_KINDS, Page, check_counts
from bpmn_studio.importers.flowcharts.frames import divide_into_processes, settle_containers
from bpmn_studio.importers.flowcharts.gluing import glue
from bpmn_studio.importers.flowcharts.kinds import leave_out_strays, settle_kinds, settle_texts
from bpmn_studio.importers.flowcharts.nesting import attach_events, check_depth, nest
from bpmn_studio.importers.flowcharts.pages import joined
from bpmn_studio.importers.flowcharts.recognising import Other, what_else
from bpmn_studio.importers.flowcharts.remarks import Remarks
from bpmn_studio.importers.refusals import check_size, refused
from bpmn_studio.importers.results import Model, PageSet
from bpmn_studio.language.detection import detect_language
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.normal import normalised


def read_flowchart(pages: list[Page], name: str, language: Language, chosen: Collection[int] = ()) -> Model:
    """Of the `chosen` pages, counted from 1, or else of all."""
    check_size(name, "pages", len(pages), refusals.PAGES)
    numbers = {id(page): number for number, page in enumerate(pages, 1)}
    if not {*chosen} <= {*numbers.values()}:
        raise refused(ErrorCode.NOT_FOUND, "no_such_page", name, count=len(pages))
    pages = [page for page in pages if not chosen or numbers[id(page)] in chosen]
    check_counts(name, sum(len(page.figures) for page in pages), sum(len(page.lines) for page in pages))
    check_size(
        name, "steps", sum(f.kind in IN_THE_FLOW and bool(f.text) for p in pages for f in p.figures), limits.NODES
    )
    remarks = Remarks(name, language)
    pages = _processes_among(pages, remarks)
    chart, processes = joined(pages, remarks)
    check_depth(chart, name)
    settle_kinds(chart, remarks)
    if not any(figure.kind in IN_THE_FLOW for figure in chart.figures):
        raise refused(ErrorCode.FILE_FOREIGN, "no_flow", name)
    divide_into_processes(chart)
    settle_lines(chart, remarks)
    own_language = _language_of(chart) or language
    complete(chart, remarks, own_language)
    check_size(name, "steps", sum(figure.kind in NODE_KINDS for figure in chart.figures), limits.NODES)

    is_placed = can_be_kept(chart)
    if is_placed:
        order_lanes(chart)
    elif any(figure.rect for figure in chart.figures):
        remarks.add("rearranged", name)
    builder = Builder(chart, pages, name, own_language, is_placed=is_placed)
    title = shortened(chart.title or (pages[0].name if chosen else "") or builder.main.text or _stem(name), 120)
    builder.main.text = builder.main.text or title or say("process.pool", own_language)
    artifact = builder.artifact().model_copy(update={"process_name": title})
    artifact = arranged(artifact, chart, pages, builder.ids) if is_placed else normalised(artifact)
    sets = [PageSet(own[0].name or own[0].title, [numbers[id(page)] for page in own]) for own in processes]
    return Model(artifact, remarks.sentences(), page_sets=sets)


def _stem(name: str) -> str:
    """The name that the chat gives to what is pasted is no name for a process."""
    stem = one_line(PurePath(name).stem.removesuffix(".drawio"))
    return "" if any(stem == say("interview.pasted_text", language) for language in LANGUAGES) else stem


def _language_of(chart: Page) -> Language | None:
    """The names that the studio gives to lanes with no role tell it best, since they will be given again."""
    lanes = {figure.text for figure in chart.figures if figure.kind == "lane"}
    named = (each for each in LANGUAGES if lanes & {say("process.system", each), say("process.unassigned", each)})
    return next(named, None) or detect_language(" ".join(figure.text for figure in chart.figures))


def _processes_among(pages: list[Page], remarks: Remarks) -> list[Page]:
    """Each is read as far as it can be by itself."""
    processes: list[Page] = []
    others: list[Other] = []
    for page in (page for page in pages if page.figures):
        nest(page, remarks.name)
        glue(page, remarks)
        read_captions(page, remarks)
        settle_containers(page, remarks)
        if other := what_else(page):
            others.append(other)
            remarks.add("page_left_out", page.name)
            continue
        for words in page.hidden:
            remarks.add("hidden", words)
        attach_events(page)
        leave_out_strays(page, remarks)
        settle_texts(page)
        carry_flow_past_data(page, remarks)
        point_lines(page, remarks)
        processes.append(page)
    if not processes and not others:
        raise refused(ErrorCode.FILE_EMPTY, "no_shapes", remarks.name)
    if not processes:
        cause = next((other for other in others if other != "no_flow"), "no_flow")
        raise refused(ErrorCode.FILE_FOREIGN, cause, remarks.name)
    return processes
