"""A choice's question, and the answers on its ways, from the conditions as they were told."""

from collections.abc import Sequence
from typing import NamedTuple

from bpmn_studio.base.language import Language
from bpmn_studio.language import labels
from bpmn_studio.language.folding import words
from bpmn_studio.language.labels import Decision
from bpmn_studio.language.vocabulary import is_just
from bpmn_studio.locales.catalogue import say


class Condition(NamedTuple):
    """`lead` is what was said in front of the condition's own words."""

    value: str = ""
    lead: str = ""

    @property
    def said(self) -> str:
        """Empty for a bare "otherwise"."""
        said = labels.condition_in(self.value, self.lead)
        return "" if not words(said) or is_just(said, "otherwise") else said

    def decision(self, language: Language) -> Decision | None:
        return labels.decision_for(self.said, language, self.lead) if self.said else None


def worded(
    conditions: Sequence[Condition], language: Language, topic: str, first_step: str
) -> tuple[str, list[str | None]]:
    """`topic` is what the choice was said to depend on. None is the answer "otherwise"."""
    told = [condition.said for condition in conditions]
    yes, no = say("base.yes", language), say("base.no", language)
    question = labels.question_from(topic, language) if topic else ""
    is_yes_or_no = all(not said or is_just(said, "yes") or is_just(said, "no") for said in told)
    if len(told) > 2 or (question and all(told) and not is_yes_or_no):
        return question or say("embedded.which", language), [labels.way_label(said) or None for said in told]
    asking = next((index for index, said in enumerate(told) if said), None)
    if asking is None or is_yes_or_no:
        answers = [no, yes] if is_just(told[0], "no") else [yes, no]
        fallback = labels.question_from(first_step, language) if first_step else say("embedded.is_needed", language)
        return question or fallback, [*answers[: len(told)]]
    decision = conditions[asking].decision(language)
    assert decision is not None
    other = told[1 - asking] if len(told) > 1 else ""
    is_plain = (
        other in ("", told[asking]) or is_just(other, "no") or labels.are_opposites(told[asking], other, language)
    )
    otherwise = decision.otherwise if is_plain else f"{decision.otherwise}: {_lowered(labels.way_label(other))}"
    return decision.question, [*[decision.answer, otherwise][:: -1 if asking else 1][: len(told)]]


def _lowered(label: str) -> str:
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]
