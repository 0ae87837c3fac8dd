"""What a review says."""

from typing import Literal

from bpmn_studio.process.nodes import Value
from bpmn_studio.process.questions import Question

Severity = Literal["must_fix", "worth_asking"]
CriterionName = Literal["start", "end", "continuity", "responsible"]


class Finding(Value):
    """`key` is also its question's, and stays the same through unrelated edits, so that it can stay dismissed."""

    rule: str
    key: str
    severity: Severity
    elements: list[str]
    message: str
    question: Question | None = None


class Criterion(Value):
    name: CriterionName
    label: str
    is_met: bool
    finding_keys: list[str] = []


class Review(Value):
    """The most valuable findings come first. `sound` is None if it is undecided."""

    findings: list[Finding]
    criteria: list[Criterion]
    sound: bool | None

    @property
    def must_fix(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "must_fix"]

    @property
    def is_sufficient(self) -> bool:
        return all(criterion.is_met for criterion in self.criteria)
