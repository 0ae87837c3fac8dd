"""Puts a rule's gap into words: the message, the question, its reason and its options."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from bpmn_studio.base.text import capitalised
from bpmn_studio.critic.findings import Finding, Severity
from bpmn_studio.critic.naming import Names
from bpmn_studio.process.edits import Edit
from bpmn_studio.process.questions import Option, Question

Expects = Literal["role", "text", "steps", "option"]


@dataclass(frozen=True)
class Wording:
    """A rule's table in `critic_rules.toml`, with the values for one gap.

    A `variant` has its own `<variant>_message` and `<variant>_question`.
    """

    names: Names
    rule: str
    severity: Severity
    elements: Sequence[str] = ()
    subject: str = ""
    values: dict[str, object] = field(default_factory=dict)

    def about(self, *elements: str, subject: str = "", **values: object) -> Wording:
        """The gap is known by its `subject`, or else by the first of its elements."""
        return replace(self, elements=list(dict.fromkeys(elements)), subject=subject or elements[0], values=values)

    def say(self, key: str, **values: object) -> str:
        return capitalised(self.names.say(f"critic_rules.{self.rule}.{key}", **{**self.values, **values}))

    def option(
        self,
        key: str,
        *edits: Edit,
        means: Literal["yes", "no"] | None = None,
        follow_up: Question | None = None,
        **values: object,
    ) -> Option:
        return Option(label=self.say(key, **values), edits=list(edits), means=means, follow_up=follow_up)

    def follow_up(self, key: str, expects: Expects, template: Edit, choices: Sequence[Option] = ()) -> Question:
        return self._question(f"{self.rule}:{self.subject}:{key}", self.say(key), choices, expects, [template])

    def finding(
        self,
        choices: Sequence[Option] = (),
        expects: Expects = "option",
        *template: Edit,
        variant: str = "",
    ) -> Finding:
        """With no options and no template there is nothing to ask."""
        prefix, key = f"{variant}_" if variant else "", f"{self.rule}:{self.subject}"
        question = None
        if choices or template:
            text = self.say(f"{prefix}question")
            question = self._question(key, text, choices, expects, [*template])
        return Finding(
            rule=self.rule,
            key=key,
            severity=self.severity,
            elements=list(self.elements),
            message=self.say(f"{prefix}message"),
            question=question,
        )

    def _question(
        self, key: str, text: str, choices: Sequence[Option], expects: Expects, template: list[Edit]
    ) -> Question:
        distinct: dict[str, Option] = {}
        for choice in choices:
            distinct.setdefault(choice.label, choice)
        is_yes_or_no = {choice.means for choice in choices} == {"yes", "no"}
        return Question(
            key=key,
            question_text=text,
            question_type="confirmation" if is_yes_or_no else "selection" if choices else "open",
            context_reason=self.say("reason"),
            about=list(self.elements),
            choices=list(distinct.values()),
            expects=expects,
            template=template,
        )
