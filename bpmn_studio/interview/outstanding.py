"""The one list of what is still open, for the review panel, the approval and the process document."""

from dataclasses import dataclass
from typing import Literal

from bpmn_studio.critic.findings import Finding
from bpmn_studio.critic.together import members_of
from bpmn_studio.interview.agenda import open_points, question_of
from bpmn_studio.interview.asking import TRIGGER
from bpmn_studio.interview.shortlist import live_findings
from bpmn_studio.interview.work import Snapshot


@dataclass(frozen=True)
class Outstanding:
    """A finding, or a question that was passed over. `key` is the one to ask it by, or to dismiss it."""

    key: str
    group: Literal["must_fix", "worth_asking", "passed_over"]
    text: str
    elements: list[str]
    can_answer: bool
    can_dismiss: bool


def outstanding(view: Snapshot) -> list[Outstanding]:
    """Each once: a question that was passed over stands for the findings that it asks about."""
    findings, passed, covered = live_findings(view), [], set()
    for point in open_points(view):
        own = [f for f in findings if _is_asked_by(view, f, point.key)]
        own += members_of(point, findings)
        covered |= {finding.key for finding in own}
        is_needed = any(finding.severity == "must_fix" for finding in own)
        text = next((finding.message for finding in own if finding.key == point.key), point.question_text)
        passed.append(Outstanding(point.key, "passed_over", text, point.about, True, not is_needed))
    return [
        *(
            Outstanding(f.key, f.severity, f.message, f.elements, f.question is not None, f.severity != "must_fix")
            for f in findings
            if f.key not in covered
        ),
        *passed,
    ]


def _is_asked_by(view: Snapshot, finding: Finding, key: str) -> bool:
    if finding.rule == "open_end" and (question := question_of(view, finding)):
        return key in (finding.key, question.key)
    return key == finding.key or (finding.rule, key) == ("assumed_start", TRIGGER)
