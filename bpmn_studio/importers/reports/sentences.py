"""Reads the sentences that the studio writes about a step. Its patterns are made from the same catalogue."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from string import Formatter
from typing import Literal

from bpmn_studio.base import limits
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised
from bpmn_studio.importers.tables.cells import Marked
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.locales.catalogue import say, sentences

# While a text is read, what it quotes is set aside, and a number between these two stands for it.
_OPEN, _CLOSE = "\x02", "\x03"
_QUOTE = f"{_OPEN}\\d+{_CLOSE}"
_QUOTED = re.compile(r'“[^“”]*”|«[^«»]*»|"[^"]*"')
_NUMBERS = r"\d[\d–, -]*"
_RANGE = re.compile(r"(\d{1,4})(?:[–-](\d{1,4}))?")
_DEEPEST_QUOTE = 3
_SHORTEST_GO = 20
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 7, 2_000
_CAPITALS_TRIED = 6
_ENDS = ("ends", "part_ends", "errand_ends", "all_ends")
_LISTS = {"uses": "reads", "produces": "writes", "writes_to": "sends_to", "hears_from": "receives_from"}


@dataclass(frozen=True)
class Target:
    """A step by its number, or a decision or an event by its name, which may be empty."""

    kind: Literal["step", "decision", "event"]
    name: str


@dataclass(frozen=True)
class Go:
    """Several targets start at the same time. With none it is an end. `awaits`: other paths join it first."""

    targets: tuple[Target, ...] = ()
    is_back: bool = False
    awaits: bool = False
    end_label: str = ""
    stops_all: bool = False


@dataclass
class Decision:
    question: str
    cases: list[tuple[Marked | None, Go]]
    is_inclusive: bool = False


@dataclass(frozen=True)
class Handler:
    trigger: str
    label: str
    interrupts: bool
    go: Go


@dataclass
class Told:
    """`rest` is whatever the studio did not write. `event` is the kind and name of a row that is no step."""

    rest: str = ""
    only: str = ""
    event: tuple[str, str] | None = None
    then: Go | None = None
    decision: Decision | None = None
    handlers: list[Handler] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)
    has_steps: bool = False
    is_aside: bool = False

    def goes(self) -> list[Go]:
        cases = [go for _, go in self.decision.cases] if self.decision else []
        return [*filter(None, [self.then]), *cases, *(handler.go for handler in self.handlers)]


def numbers_in(text: str) -> list[int]:
    """From a list such as "1–3, 5"."""
    ranges = (range(int(found[1]), int(found[2] or found[1]) + 1) for found in _RANGE.finditer(text))
    return [*islice(chain.from_iterable(ranges), limits.NODES)]


@cache
def pattern(key: str, language: Language, **gaps: str) -> str:
    """A gap takes anything unless it is given. The space before it may have gone in a contraction."""
    template = sentences(key.partition(".")[0])[f"{key}.{language}"].removesuffix(".")
    pieces = []
    for words, gap, _, _ in Formatter().parse(template):
        literal = re.escape(words)
        pieces.append(
            literal if gap is None else f"{literal}{'?' * words.endswith(' a ')}(?P<{gap}>{gaps.get(gap, '.+?')})"
        )
    return "".join(pieces)


class Teller:
    """Reads one text."""

    def __init__(self, text: str, language: Language) -> None:
        self.language: Language = language
        self.quotes: list[str] = []
        for _ in range(_DEEPEST_QUOTE):
            text = _QUOTED.sub(self._set_aside, text)
        self.text = text

    def _set_aside(self, found: re.Match[str]) -> str:
        self.quotes.append(self.restored(found[0]))
        return f"{_OPEN}{len(self.quotes) - 1}{_CLOSE}"

    def restored(self, text: str) -> str:
        return re.sub(_QUOTE, lambda found: self.quotes[int(found[0][1:-1])], text)

    def quoted_in(self, text: str | None) -> list[str]:
        return [self.restored(found)[1:-1] for found in re.findall(_QUOTE, text or "")]

    def _name_in(self, text: str | None) -> str:
        return next(iter(self.quoted_in(text)), "")

    def match(self, key: str, text: str, **gaps: str) -> re.Match[str] | None:
        key = key if "." in key else f"critic_telling.{key}"
        return re.fullmatch(pattern(key, self.language, **gaps), text, re.I)

    def told(self) -> Told:
        told, lines = Told(), []
        for line in self.text.split("\n"):
            left = [self._without_own(sentence, told) for sentence in re.split(r"(?<=\.) +", line)]
            lines.append(" ".join(filter(None, left)))
        told.rest = self.restored("\n".join(filter(None, lines)))
        return told

    def _without_own(self, sentence: str, told: Told) -> str:
        """A PDF runs a description that has no full stop into the sentence below it."""
        if _SHORTEST_SENTENCE <= len(sentence) < _LONGEST_SENTENCE:
            capitals = [found.start() for found in re.finditer(r"(?<=[^ ,:;] )[A-ZÁÉÍÓÚ]", sentence)]
            for start in (0, *capitals[-_CAPITALS_TRIED:]):
                if self._take(sentence[start:].removesuffix("."), told):
                    return sentence[:start].strip()
        return sentence

    def _take(self, text: str, told: Told) -> bool:
        if found := self.match("then", text, go=".+"):
            if go := self.go(found["go"]):
                told.then = go
            return bool(go)
        if found := self.match("side_by_side", text):
            told.then = Go(self._targets(found["steps"]))
        elif decision := self._decision(text):
            told.decision = decision
        elif handler := self._handler(text):
            told.handlers.append(handler)
        elif found := self.match("reports.only", text, case=rf"(?:{any_of('if', 'in_a_case')}) .+"):
            told.only = self.restored(found["case"])
        elif any(self.match(f"reports.consists_of{one}", text, steps=_NUMBERS) for one in ("", "_one")):
            told.has_steps = True
        elif self.match("aside", text):
            told.is_aside = True
        elif event := self._event(text):
            told.event = event
        else:
            return self._take_detail(text, told)
        return True

    def _take_detail(self, text: str, told: Told) -> bool:
        for mark in ("loop_sequential", "loop_parallel", "loop_standard"):
            if self.match(mark, text):
                told.marks.append(mark)
                return True
        for key, column in _LISTS.items():
            if found := self.match(key, text, things=f"{_QUOTE}(?:(?:,| \\w) ?\\w* ?{_QUOTE})*"):
                told.lists[column] = [*told.lists.get(column, []), *self.quoted_in(found["things"])]
                return True
        return False

    def _event(self, text: str) -> tuple[str, str] | None:
        if self.match("starts", text) or self.match("reports.stage_starts", text):
            return "start", ""
        unnamed = "|".join(say(f"critic.name.{kind}", self.language)[1:] for kind in ("timer", "message", "event"))
        for key, kind in (("starts_with", "start"), ("waits", "wait"), ("milestone", "milestone")):
            if found := self.match(key, text, event=f"{_QUOTE}|.?(?:{unnamed})"):
                return kind, self._name_in(found["event"])
        return None

    def _decision(self, text: str) -> Decision | None:
        for key in ("decision_named", "decision", "one_or_more_named", "one_or_more"):
            if found := self.match(key, text, question=_QUOTE):
                cases = [case for piece in found["cases"].split("; ") if (case := self._case(piece))]
                if len(cases) == found["cases"].count("; ") + 1:
                    question = self._name_in(found.groupdict().get("question"))
                    return Decision(question, cases, key.startswith("one_or_more"))
        return None

    def _case(self, text: str) -> tuple[Marked | None, Go] | None:
        condition: Marked | None
        if found := self.match("condition", text, condition=_QUOTE):
            condition = Marked(self._name_in(found["condition"]))
        elif found := self.match("otherwise", text):
            condition = Marked(say("process.otherwise", self.language), ["default"])
        elif found := self.match("unexplained", text):
            condition = None
        elif found := self.match("case", text, case=r"(?:[^,]|,(?=\d))+"):
            clause = self.match("critic.when.clause", found["case"])
            condition = Marked(capitalised(self.restored(clause["clause"] if clause else found["case"])))
        else:
            return None
        return (condition, go) if (go := self.go(found["go"])) else None

    def _handler(self, text: str) -> Handler | None:
        alongside = self.match("meanwhile", text, case="[^,]+")
        found = alongside or self.match("case", text, case="[^,]+")
        clause = found and self.match("critic.when.clause", found["case"])
        if not found or not clause or not (go := self.go(found["go"])):
            return None
        mishap, _, label = clause["clause"].partition(" (")
        for trigger in ("timer", "error", "event"):
            if self.match(f"critic.when.{trigger}", mishap, step=rf"{_QUOTE}|\w+ (?:\w+ )?\d+"):
                return Handler(trigger.replace("event", "message"), self._name_in(label), not alongside, go)
        return None

    def go(self, text: str) -> Go | None:
        awaiting = self.match("await_others", text)
        text = awaiting["go"] if awaiting else text
        for key in ("go_on", "go_back"):
            if found := self.match(key, text):
                return Go(self._targets(found["place"]), key == "go_back", bool(awaiting))
        clause, _, label = text.partition(" (")
        if key := next((key for key in _ENDS if self.match(key, clause)), ""):
            return Go(awaits=bool(awaiting), end_label=self._name_in(label), stops_all=key == "all_ends")
        # Earlier releases did not say what follows the join.
        is_only_waiting = len(text) > _SHORTEST_GO and say(
            "critic_telling.await_others", self.language, go=""
        ).startswith(text)
        return Go((Target("step", ""),), awaits=True) if is_only_waiting else None

    def outcome(self, text: str) -> Go | None:
        """As the table of decisions gives it: "step 4, “Pay”", "steps 4–6", or an end."""
        if found := self.match("reports.step", text, number=r"\d+\w?", name=_QUOTE):
            return Go((Target("step", found["number"]),))
        if len(text) > _LONGEST_SENTENCE:
            return None
        if any(self.match(f"reports.steps{one}", text, steps=_NUMBERS) for one in ("", "_one")):
            return Go(tuple(Target("step", str(number)) for number in numbers_in(text)))
        return self.go(text) or Go(self._targets(text))

    def _targets(self, text: str) -> tuple[Target, ...]:
        targets = []
        decision, after = (
            pattern(f"critic.name.{key}", self.language).split("\\ ", 1)[1] for key in ("decision", "decision_after")
        )
        for item in re.split(rf", | {any_of('and')} ", text):
            number = re.search(r"(?<![\w\x02])\d+(?:\.\d+)?[a-z]?\b", item)
            if re.search(f"{after}$", item, re.I) or self.match("critic.name.element", item):
                targets.append(Target("decision", ""))
            elif number:
                targets.append(Target("step", number[0]))
            elif not item.endswith(say("critic.name.end", self.language)[1:]):
                targets.append(
                    Target("decision" if re.search(f"{decision}$", item, re.I) else "event", self._name_in(item))
                )
        return tuple(targets)
