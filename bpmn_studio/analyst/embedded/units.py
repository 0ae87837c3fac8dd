"""What a clause can point at: the elements of the process, and the other clauses of its text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from bpmn_studio.analyst.embedded.shape import Text
from bpmn_studio.language.choices import Condition

Kind = Literal["step", "wait", "decision", "way", "timer", "start", "end", "lane"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Element(NamedTuple):
    """A way's `label` is its decision's, and `answer` its own. `number` is a step's number on the diagram."""

    id: str
    kind: Kind
    label: str
    role: str = ""
    number: int = 0
    answer: str = ""

    @property
    def text(self) -> str:
        return f"{self.label} {self.answer}".strip()


class Span(NamedTuple):
    """Marked words, from `first` up to `end`."""

    kind: str
    first: int
    end: int
    text: str
    trait: str = ""


class Clause(NamedTuple):
    first: int
    end: int
    text: str
    sentence: int
    block: int
    spans: tuple[Span, ...] = ()

    def all(self, kind: str) -> list[Span]:
        return [span for span in self.spans if span.kind == kind]

    def one(self, kind: str) -> Span | None:
        return next((span for span in self.spans if span.kind == kind), None)

    def words(self, kind: str) -> str:
        return span.text if (span := self.one(kind)) else ""


def clause_of(text: Text, first: int, end: int, spans: tuple[Span, ...] = ()) -> Clause:
    word = text.words[first]
    return Clause(first, end, text.between(first, end), word.sentence, word.block, spans)


@dataclass(frozen=True)
class Scene:
    """A message in front of a process. Units count the elements first, and then the clauses.

    `asked` is the kind of pending question, and `subject` the unit that it is about.
    `is_telling`: nobody has yet said that the process ends where it does.
    """

    text: Text
    clauses: list[Clause]
    elements: list[Element]
    asked: str = ""
    subject: int | None = None
    is_telling: bool = True

    @cached_property
    def known(self) -> int:
        return len(self.elements)

    def clause(self, unit: int) -> Clause:
        return self.clauses[unit - self.known]

    def name(self, unit: int) -> str:
        """The words by which a step or a way is known."""
        if self.is_known(unit):
            return self.elements[unit].label
        return " ".join(span.text for span in self.clause(unit).spans if span.kind not in ("doer", "pointer"))

    def condition(self, unit: int | None) -> Condition:
        if unit is None or self.is_known(unit) or not (value := self.clause(unit).one("value")):
            return Condition()
        return Condition(value.text, f"{self.text.between(self.clause(unit).first, value.first)} ")

    def of_kind(self, *kinds: str) -> list[int]:
        return [unit for unit, element in enumerate(self.elements) if element.kind in kinds]

    def is_known(self, unit: int) -> bool:
        return 0 <= unit < self.known
