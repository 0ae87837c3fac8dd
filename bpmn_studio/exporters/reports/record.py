"""The sections that say how far a process can be trusted: changes, assumptions, sources, approval and signatures."""

from collections.abc import Iterator

from bpmn_studio.base.text import capitalised, one_line, shortened
from bpmn_studio.critic.review import review
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.exporters.reports.report import Bullets, Cell, Element, Grid, Heading, Prose
from bpmn_studio.exporters.reports.sections import Sections
from bpmn_studio.exporters.reports.wording import day, day_and_time, number_ranges
from bpmn_studio.language.folding import fold
from bpmn_studio.locales.catalogue import quoted
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.diff import diff
from bpmn_studio.process.evidence import Decision, decisions, quotation, quote_of

_LONGEST_QUOTE = 220
_ROOM_TO_SIGN = 44
_TOLD_AS_ASSUMPTIONS = ("open_end", "assumed_start")


def changes(sections: Sections, as_is: ProcessArtifact) -> list[Element]:
    """The reason for a change is what was said when it was made."""
    artifact, language, known = sections.artifact, sections.language, decisions(as_is)
    said: dict[str, Decision] = {}
    for entry in (
        entry
        for entry in decisions(artifact)
        if entry not in known and entry.model_copy(update={"interview": None}) not in known
    ):
        said |= {key: entry for key in entry.elements if entry.quote or key not in said}
    rows = []
    for difference in (
        d for d in diff(as_is, artifact) if d.element_id != artifact.process_id or d.sentence == "rearranged"
    ):
        reason = _in_words(sections, said[difference.element_id]) if difference.element_id in said else "—"
        kind = Cell(lead=sections.say(f"change.{difference.kind}"))
        rows.append((kind, capitalised(difference.describe(language)), reason))
    return sections.grid({"kind": 14, "change": 43, "reason": 43}, rows) or [Prose(sections.say("no_changes"))]


def doubts(sections: Sections, dossier: Dossier) -> list[Element]:
    findings = [] if dossier.open_points else review(sections.artifact, sections.language).findings
    findings = [f for f in findings if f.key not in dossier.dismissed and f.rule not in _TOLD_AS_ASSUMPTIONS]
    points = dossier.open_points or [finding.message for finding in findings]
    elements: list[Element] = []
    for name, items in (("assumptions", [*dict.fromkeys(_assumptions(sections))]), ("open_points", points)):
        if items:
            elements += [Heading(sections.say(f"section.{name}"), 2), Bullets([one_line(item) for item in items])]
    return elements or [Prose(sections.say("no_doubts"))]


def _assumptions(sections: Sections) -> Iterator[str]:
    names, flow = sections.narrator.names, sections.flow
    for node in (node for node in sections.told if node.origin == "assumed"):
        if isinstance(node, n.StartEventNode):
            yield sections.say("assumed.start")
        elif isinstance(node, n.EndEventNode) and (earlier := names.before(node.id)):
            yield sections.say("assumed.end", steps=names.all_of(earlier, alternatives=True))
        elif quote := quote_of(sections.artifact, node.id):
            words = quoted(shortened(quote, _LONGEST_QUOTE), sections.language)
            yield sections.say("assumed.read", name=names.of(node.id), quote=words)
        else:
            yield sections.say("assumed.element", name=names.of(node.id))
    for edge in (edge for edge in flow.edges.values() if edge.origin == "assumed"):
        if edge.condition:
            yield sections.say(
                "assumed.branch", condition=quoted(edge.condition, sections.language), name=names.of(edge.source_id)
            )
        else:
            yield sections.say("assumed.flow", source=names.of(edge.source_id), target=names.of(edge.target_id))


def sources(sections: Sections) -> list[Element]:
    entries = decisions(sections.artifact)
    kinds = [quoted(name, sections.language) for name in dict.fromkeys(entry.file for entry in entries if entry.file)]
    if any(entry.turn is not None and not entry.file and entry.origin != "edited" for entry in entries):
        kinds.insert(0, sections.say("source.interview"))
    if any(entry.origin == "edited" for entry in entries):
        kinds.append(sections.say("source.edits"))
    first: dict[str, Decision] = {}
    for entry in reversed(entries):
        first |= dict.fromkeys(entry.elements, entry)
    steps: dict[tuple[str, str], list[int]] = {}
    for key, number in sections.numbers.items():
        if key in first and (first[key].quote or first[key].origin == "edited"):
            steps.setdefault((_in_words(sections, first[key]), _where(sections, first[key])), []).append(number)
    rows = [(number_ranges(numbers), *source) for source, numbers in steps.items()]
    listing: list[Element] = [Bullets(kinds)] if kinds else []
    return [*listing, *sections.grid({"step": 10, "quote": 65, "where": 25}, rows)] or [
        Prose(sections.say("no_sources"))
    ]


def _in_words(sections: Sections, entry: Decision) -> str:
    if entry.origin == "edited" or not entry.quote:
        return sections.say("source.edited") if entry.origin == "edited" else entry.file or "—"
    return quoted(shortened(quotation(entry), _LONGEST_QUOTE), sections.language)


def _where(sections: Sections, entry: Decision) -> str:
    if entry.file:
        return ", ".join(filter(None, (entry.file, entry.place)))
    if entry.interview:
        return sections.say("source.turn_of", number=entry.turn, name=quoted(entry.interview, sections.language))
    return "" if entry.turn is None else sections.say("source.turn", number=entry.turn)


def approval(sections: Sections, dossier: Dossier) -> list[Element]:
    if (record := dossier.approval) is None:
        return [Prose(sections.say("not_approved"))]
    facts = {
        "approved_by": record.name,
        "account": record.user_id if fold(record.user_id) not in ("local", fold(record.name)) else "",
        "date": day_and_time(record.at, sections.language),
        "comment": record.comment,
        "fingerprint": record.content_hash,
    }
    return [facts_grid(sections, facts), Prose(sections.say("fingerprint_meaning"), is_aside=True)]


def facts_grid(sections: Sections, facts: dict[str, str]) -> Grid:
    rows = [[Cell(lead=sections.say(f"fact.{name}")), Cell(value)] for name, value in facts.items() if value]
    return Grid([], rows, [24, 76])


def signatures(sections: Sections, dossier: Dossier) -> list[Element]:
    record = dossier.approval
    signed = {"approved_by": (record.name, day(record.at, sections.language))} if record else {}
    rows = []
    for capacity in ("prepared_by", "reviewed_by", "approved_by"):
        name, date = signed.get(capacity, ("", ""))
        rows.append([Cell(lead=sections.say(f"fact.{capacity}")), Cell(name), Cell(date), Cell()])
    header = [sections.say(f"column.{column}") for column in ("capacity", "name", "date", "signature")]
    return [Grid(header, rows, [18, 27, 26, 29], room=_ROOM_TO_SIGN)]
