"""Puts the process document together."""

from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.exporters.reports import record
from bpmn_studio.exporters.reports.figures import Figures
from bpmn_studio.exporters.reports.report import Bullets, Element, Heading, Paper, Prose, Report
from bpmn_studio.exporters.reports.sections import Sections
from bpmn_studio.exporters.reports.wording import day
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import step_numbers

_UNSAID = "—"


def compose(artifact: ProcessArtifact, dossier: Dossier, paper: Paper | None) -> Report:
    """Of an artifact that is laid out. With no `paper`, diagrams are left whole."""
    language, sections = dossier.language, Sections(artifact, dossier.language)
    title = shortened(artifact.process_name, 300) or say("process.untitled", language)
    fields, figures = _fields(sections, dossier, title), Figures(paper, language)
    facts = {
        name: fields[name] or ("" if dossier.approval else _UNSAID) for name in ("code", "version", "owner", "status")
    }
    body: list[Element] = [record.facts_grid(sections, facts | {"size": sections.summary()})]
    filled = [(name, content) for name, content in _contents(sections, dossier, figures, title).items() if content]
    for number, (name, content) in enumerate(filled, 1):
        body += [Heading(f"{number}. {sections.say(f'section.{name}')}"), *content]
    version = fields["version"] and sections.say("version", version=fields["version"])
    return Report(
        title=title,
        kind=sections.say("kind_to_be" if dossier.as_is else "kind"),
        language=language,
        running_head=shortened(" · ".join(filter(None, (fields["code"], shortened(title, 70), version))), 100),
        draft_notice=say("bpmn.draft", language) if dossier.is_draft else "",
        fields=fields,
        approved_at=dossier.approval.at if dossier.approval else None,
        body=body,
        annex=[Heading(sections.say("section.annex")), *figures.sheets] if figures.sheets else [],
    )


def _fields(sections: Sections, dossier: Dossier, title: str) -> dict[str, str]:
    front, approval = sections.artifact.front_matter, dossier.approval
    date = day(approval.at, dossier.language) if approval else ""
    status = sections.say("status.draft" if dossier.is_draft else "status.unapproved")
    return {
        "title": title,
        **{name: one_line(getattr(front, name)) for name in ("code", "version", "owner")},
        "status": sections.say("status.approved", name=approval.name, date=date) if approval else status,
        "date": date,
        "approver": approval.name if approval else "",
    }


def _contents(sections: Sections, dossier: Dossier, figures: Figures, title: str) -> dict[str, list[Element]]:
    artifact, front = sections.artifact, sections.artifact.front_matter
    unsaid: list[Element] = [] if dossier.approval else [Prose(sections.say("unsaid"), is_aside=True)]
    overlay = dossier.overlay(artifact)
    legend: list[Element] = [Prose(sections.say("legend"), is_aside=True)] if overlay.assumed else []
    drawn = list(figures.of(artifact, overlay, sections.say("to_be") if dossier.as_is else title))
    return {
        "purpose": _paragraphs(front.purpose or artifact.description or "") or unsaid,
        "scope": _paragraphs(front.scope) or unsaid,
        "definitions": _paragraphs(front.definitions),
        "diagram": [*drawn, *legend],
        "changes": _changes(sections, dossier.as_is, figures) if dossier.as_is else [],
        "roles": sections.roles(),
        "steps": sections.steps() or [Prose(sections.say("no_steps"))],
        "decisions": sections.decisions(),
        "exceptions": sections.exceptions(),
        "documents": sections.documents(),
        "notes": sections.notes(),
        "doubts": record.doubts(sections, dossier),
        "sources": record.sources(sections),
        "approval": record.approval(sections, dossier),
        "signatures": record.signatures(sections, dossier),
    }


def _changes(sections: Sections, as_is: ProcessArtifact, figures: Figures) -> list[Element]:
    drawn = figures.of(lay_out(as_is), Overlay(numbers=step_numbers(as_is)), sections.say("as_is"))
    return [*drawn, *record.changes(sections, as_is)]


def _paragraphs(text: str) -> list[Element]:
    elements: list[Element] = []
    for line in filter(None, map(one_line, text.splitlines())):
        if not line.startswith("- "):
            elements.append(Prose(line))
        elif elements and isinstance(elements[-1], Bullets):
            elements[-1].items.append(line[2:])
        else:
            elements.append(Bullets([line[2:]]))
    return elements
