"""What a client adds to the table of steps: rows that nothing leads to, and directions in their own words."""

from bpmn_studio.importers.reports.wiring import Path, Wiring
from bpmn_studio.importers.tables.cells import Marked
from bpmn_studio.importers.tables.descriptions import Router
from bpmn_studio.importers.tables.entries import Entry, Reading, Way
from bpmn_studio.importers.tables.ways import Index
from bpmn_studio.language.directions import directions_in
from bpmn_studio.language.labels import decision_for
from bpmn_studio.locales.catalogue import quoted, say


def place_new_rows(wiring: Wiring, reading: Reading) -> None:
    """A row follows the one above it, and goes on to where that one went."""
    placed = {at for at, row in enumerate(wiring.rows) if not row.is_new}
    while (at := next((at for at in wiring.unreached() if at and at not in placed), None)) is not None:
        placed.add(at)
        entry, above = wiring.entries[at], wiring.entries[at - 1]
        way = _way_past(wiring, at)
        if entry.ways[0].is_implied:
            entry.ways = [Path(way.target, is_doubtful=way.is_doubtful, awaits=getattr(way, "awaits", False))]
        way.target, way.is_doubtful = entry, False
        if isinstance(way, Path):
            way.awaits = False
        if above.kind != "start" and at + 1 < len(wiring.entries):
            name, other = (quoted(each["label"], reading.language) for each in (entry, above))
            reading.oddities.append(say("sources.report.unreached", reading.language, name=name, other=other))


def _way_past(wiring: Wiring, at: int) -> Way:
    """Out of a decision, it is the branch that begins below the new rows."""
    above = wiring.entries[at - 1]
    if decision := wiring.decisions.get(at - 1):
        for below in wiring.entries[at + 1 :]:
            if way := next((way for way in decision.ways if way.target is below), None):
                return way
    return above.ways[0]


def follow_own_words(wiring: Wiring, reading: Reading) -> None:
    """A description that came from a table of steps has its directions still, so a decision of ours overrules them."""
    steps = [entry for entry in wiring.entries if entry["number"]]
    router = Router(Index(steps), reading, wiring.language, {entry["who"] for entry in steps})
    for row, entry in zip(wiring.rows, wiring.entries, strict=True):
        directions, usual = directions_in(row.told.rest), entry.ways[0]
        is_decided = row.told.decision or (usual.target and usual.target in wiring.decisions.values())
        if row.label and not is_decided and directions.jumps and (directions.cases or row.is_new):
            router.route(entry, directions, usual)


def guard_conditional_rows(wiring: Wiring) -> None:
    """ "Only if…", on a step that no decision leads to, makes the step optional."""
    entries = wiring.everything()
    chosen = {way.target for entry in entries for way in entry.ways if len(entry.ways) > 1 or entry.host}
    for row, entry in zip(wiring.rows, wiring.entries, strict=True):
        if row.told.only and entry not in chosen and len(entry.ways) == 1 and not {*"“«"} & {*row.told.only}:
            lead, _, condition = row.told.only.partition(" ")
            asked, onwards = decision_for(condition, wiring.language, lead), entry.ways[0]
            decision = Entry({"label": asked.question}, row.place, row.told.only, "decision", Marked(""))
            for way in (way for other in entries for way in other.ways if way.target is entry):
                way.target = decision
            skipping = Path(onwards.target, Marked(asked.otherwise), awaits=getattr(onwards, "awaits", False))
            decision.ways = [Way(entry, Marked(asked.answer)), skipping]
