"""Makes one chart of a file's pages: a page goes on from another, details a step, or is a process of its own."""

from collections import defaultdict

from bpmn_studio.diagram.geometry import around
from bpmn_studio.importers.flowcharts.drawing import ACTIVITIES, Arrows, Figure, Line, Page
from bpmn_studio.importers.flowcharts.remarks import Remarks
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.vocabulary import without

_PAGE_GAP = 120
_LONGEST_MARK = 3


def joined(pages: list[Page], remarks: Remarks) -> tuple[Page, list[list[Page]]]:
    """A figure's `page` is then the diagram on which it will be shown. Also gives the pages of each process."""
    chart = Page(title=pages[0].title)
    for index, page in enumerate(pages):
        for figure in page.figures:
            figure.page = index
        chart.figures += page.figures
        chart.lines += page.lines
    shown_on = list(range(len(pages)))
    for ends in _join_connectors(chart, pages, remarks):
        first, second = sorted(shown_on[end] for end in ends)
        if first != second:
            remarks.add("pages_joined", pages[second].name)
            _put_beside(chart, first, second)
            shown_on = [first if at == second else at for at in shown_on]
    process_of = shown_on[:]
    for index, page in enumerate(pages):
        if index and index in shown_on:
            if step := _detailed_step(chart, page, index):
                process_of = [process_of[step.page] if at == index else at for at in process_of]
            else:
                remarks.add("pages_apart", page.name)
    sets = [
        [page for page, at in zip(pages, process_of, strict=True) if at == first] for first in sorted({*process_of})
    ]
    return chart, sets


def _is_connector(figure: Figure) -> bool:
    is_a_mark = 0 < len(figure.text) <= _LONGEST_MARK and not meaning_of(figure.text, "kind")
    return figure.kind == "off_page" or (figure.kind == "circle" and is_a_mark)


def _join_connectors(chart: Page, pages: list[Page], remarks: Remarks) -> list[tuple[int, int]]:
    """The flow stops at one connector, and goes on from another with the same mark. Gives the pages of each pair."""
    arrows = Arrows(chart)
    connectors = [figure for figure in chart.figures if _is_connector(figure)]
    entries: defaultdict[str, list[Figure]] = defaultdict(list)
    for figure in (figure for figure in connectors if arrows.outs[figure]):
        entries[_mark(figure)].append(figure)
    pairs: dict[Figure, Figure] = {}
    exits = [figure for figure in connectors if arrows.ins[figure] and not arrows.outs[figure]]
    for figure in exits:
        # The same letter may be used again on every page, but an off-page connector does leave its page.
        alike = [f for f in entries[_mark(figure)] if pages[f.page].key == figure.link] or entries[_mark(figure)]
        if alike:
            leaves = figure.kind == "off_page"
            pairs[figure] = min(alike, key=lambda f: ((f.page == figure.page) == leaves, f.page < figure.page))
    spare = [f for f in connectors if f.kind == "off_page" and not arrows.ins[f] and f not in pairs.values()]
    for figure in (figure for figure in exits if figure not in pairs and figure.kind == "off_page"):
        linked = [f for f in spare if pages[f.page].key == figure.link]
        onward = linked or [f for f in spare if f.page == figure.page + 1]
        if len(onward) == 1 and arrows.outs[onward[0]]:
            pairs[figure] = onward[0]
            for line in arrows.ins[figure]:
                line.is_assumed = True
            remarks.add("connector_guessed", Line(figure, onward[0]))
    for figure, entry in pairs.items():
        for line in arrows.ins[figure]:
            line.target = entry
        entry.kind = "circle"
        entry.text = ""
    chart.remove(set(pairs))
    return [(figure.page, entry.page) for figure, entry in pairs.items()]


def _mark(connector: Figure) -> str:
    """ "To B" and "From B" are both B."""
    return without(connector.text, "drawn.connector") or bare(connector.text)


def _put_beside(chart: Page, page: int, other: int) -> None:
    """Lanes that both pages have are one, and the second page's content goes on along them."""
    here, there = ([figure for figure in chart.figures if figure.page == at] for at in (page, other))
    first, second = (around(figure.rect for figure in figures if figure.rect) for figures in (here, there))
    frames = {_path(figure): figure for figure in here if figure.kind in ("lane", "pool")}
    twins = {f: frames[_path(f)] for f in there if f.kind in ("lane", "pool") and _path(f) in frames}
    is_upright = any(twin.rect and twin.rect.height > twin.rect.width for twin in [*twins.values()][-1:])
    shifts = {}
    for figure in there:
        lane = next((holder for holder in figure.holders() if holder in twins), None)
        old, new = (lane and lane.rect) or second, (lane and twins[lane].rect) or first
        along = (first.bottom - second.top if is_upright else first.right - second.left) + _PAGE_GAP * (not twins)
        shifts[figure] = (
            (new.cx - old.cx, along) if is_upright else (along, new.cy - old.cy if lane else new.top - old.top)
        )
    for figure in there:
        figure.page, figure.rect = page, figure.rect and figure.rect.moved(*shifts[figure])
        figure.holder = twins.get(figure.holder, figure.holder) if figure.holder else None
    for line, source, target in chart.joined():
        line.source, line.target = twins.get(source, source), twins.get(target, target)
    chart.remove(set(twins))


def _path(frame: Figure) -> tuple[str, ...]:
    return tuple(bare(each.text) for each in (frame, *frame.holders()))


def _detailed_step(chart: Page, page: Page, index: int) -> Figure | None:
    """A step that links to the page, or bears its name, takes it as its content."""
    holders = {figure.holder for figure in chart.figures}
    steps = [f for f in chart.figures if f.kind in ACTIVITIES and f.page != index and f not in holders]
    steps = [step for step in steps if all(holder.page != index for holder in step.holders())]
    names = {bare(page.name), bare(page.title)} - {""}
    linked = (step for step in steps if step.link and step.link == page.key)
    step = next(linked, None) or next((step for step in steps if bare(step.text) in names), None)
    if step is None:
        return None
    step.kind = "sub_process"
    step.marks.add("collapsed")
    for figure in (figure for figure in chart.figures if figure.page == index and not figure.holder):
        figure.holder = step
    return step
