"""Joins the rows of the table of steps into a flow, also where a client has added or deleted some."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import shortened
from bpmn_studio.importers.reports.rows import StepRow
from bpmn_studio.importers.reports.sentences import Decision, Go, Handler, Target
from bpmn_studio.importers.tables.cells import Marked, write_list
from bpmn_studio.importers.tables.entries import Entry, Way
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.quantities import duration
from bpmn_studio.locales.catalogue import say


@dataclass
class Path(Way):
    """`awaits`: other paths join it before it arrives."""

    awaits: bool = False


class Wiring:
    """`moved` gives the present number of each step that a reference names by an earlier one."""

    def __init__(self, rows: list[StepRow], moved: dict[str, str], language: Language) -> None:
        self.rows, self.moved = rows, moved
        self.language: Language = language
        self.entries = [self._entry(row) for row in rows]
        self.decisions = {
            at: self.entries[at] if self.entries[at].kind == "decision" else self._blank(row, "decision")
            for at, row in enumerate(rows)
            if row.told.decision
        }
        self.handlers: list[Entry] = []
        self.lost: list[tuple[Entry, str]] = []
        self._numbers = {row.number: at for at, row in reversed([*enumerate(rows)]) if row.number}
        self._claimed: set[Entry] = set()
        self._referred = {self._now(t.name) for row in rows for go in row.told.goes() for t in go.targets}
        self._strand_heads = {
            self._now(t.name) for row in rows for go in row.told.goes() if len(go.targets) > 1 for t in go.targets
        }
        for at in range(len(rows)):
            self._wire(at)

    def unreached(self) -> Iterator[int]:
        """The rows that nothing leads to."""
        reached = {way.target for entry in self.everything() for way in entry.ways}
        for at, (row, entry) in enumerate(zip(self.rows, self.entries, strict=True)):
            opens = entry.kind == "start" or row.told.is_aside or (at and self.rows[at - 1].told.has_steps)
            if entry not in reached and not opens:
                yield at

    def everything(self) -> list[Entry]:
        found = dict.fromkeys([*self.entries, *self.handlers])
        todo = [*found]
        while todo:
            new = [way.target for way in todo.pop().ways if way.target and way.target not in found]
            found |= dict.fromkeys(new)
            todo += new
        return [*found]

    def _entry(self, row: StepRow) -> Entry:
        told = row.told
        if told.event and not row.is_step:
            kind, label = told.event
            timer = duration(label) if kind == "wait" else None
            return self._blank(row, kind, label or say("process.start", self.language) * (kind == "start"), timer=timer)
        if told.decision and not row.is_step:
            return self._blank(row, "decision")
        cells = {"number": row.number, "label": row.label, "who": row.who, "description": told.rest, "type": ""}
        cells |= {column: write_list(items) for column, items in told.lists.items()}
        kind = "sub_process" if told.has_steps else "service" if meaning_of(row.who, "way") == "system" else "user"
        marks = [*told.marks, *(["event" if told.has_steps else "compensation"] if told.is_aside else [])]
        quote = shortened(" | ".join(filter(None, (row.number, row.who, row.label))), 300)
        return Entry(cells, row.place, quote, kind, Marked("", marks))

    def _blank(self, row: StepRow, kind: str, label: str = "", *marks: str, timer: str | None = None) -> Entry:
        return Entry({"label": label, "type": ""}, row.place, label, kind, Marked("", [*marks], timer))

    def _wire(self, at: int) -> None:
        told, entry = self.rows[at].told, self.entries[at]
        for handler in told.handlers:
            self.handlers.append(self._handler(handler, at))
        if told.decision:
            self._decide(self.decisions[at], told.decision, at)
            if entry is not self.decisions[at]:
                entry.ways = [Path(self.decisions[at])]
        elif told.then:
            entry.ways = [self._path(told.then, at)]
        elif told.is_aside or told.has_steps:
            entry.ways = [Path(None)]
        else:
            entry.ways = [self._below(at)]

    def _handler(self, handler: Handler, at: int) -> Entry:
        marks = [handler.trigger, *([] if handler.interrupts else ["alongside"])]
        timer = duration(handler.label) if handler.trigger == "timer" else None
        entry = self._blank(self.rows[at], "exception", handler.label, *marks, timer=timer)
        entry.host, entry.ways = self.entries[at], [self._path(handler.go, at)]
        return entry

    def _decide(self, entry: Entry, decision: Decision, at: int) -> None:
        entry.cells["label"] = entry.quote = decision.question
        for condition, go in decision.cases:
            entry.ways.append(path := self._path(go, at))
            path.condition = replace(condition, marks=["assumed"]) if condition and path.is_doubtful else condition
        is_race = all(not way.condition and way.target and way.target.kind == "wait" for way in entry.ways)
        entry.kind = "one_or_more" if decision.is_inclusive else "race" if is_race else "decision"

    def _now(self, number: str) -> str:
        return self.moved.get(number, number)

    def _below(self, at: int) -> Path:
        numbers = [row.number for row in self.rows[at : at + 2]]
        is_gap = len(numbers) == 2 and all(map(str.isdecimal, numbers)) and int(numbers[1]) - int(numbers[0]) > 1
        if is_gap or (at + 1 < len(self.rows) and numbers[1] in self._strand_heads and self.moved):
            return self._past_a_gap(at + 1)
        self._claimed.update(self.entries[at + 1 : at + 2])
        return Path(self.entries[at + 1] if at + 1 < len(self.rows) else None, is_implied=True)

    def _past_a_gap(self, at: int) -> Path:
        """Where a row went that stood above this one is a guess. It did not run into another branch."""
        below = self.rows[at] if at < len(self.rows) else None
        if below and below.number in self._strand_heads:
            joins = ((go, later) for later in range(at, len(self.rows)) for go in self.rows[later].told.goes())
            if join := next((pair for pair in joins if pair[0].awaits), None):
                return self._guessed(self._path(*join))
        is_closed = below is None or (below.told.only and below.number in self._referred)
        return self._guessed(Path(None if is_closed else self.entries[at]))

    @staticmethod
    def _guessed(path: Path) -> Path:
        path.is_doubtful = True
        return path

    def _path(self, go: Go, at: int) -> Path:
        row = self.rows[at]
        if not go.targets:
            label = go.end_label or say("process.end", self.language)
            return Path(self._blank(row, "end", label, *["terminate"] * go.stops_all), awaits=go.awaits)
        paths = [self._to(target, go, at) for target in go.targets]
        if len(paths) > 1:
            fork = self._blank(row, "parallel")
            fork.ways = [*paths]
            return Path(fork, awaits=go.awaits)
        paths[0].awaits |= go.awaits
        return paths[0]

    def _to(self, target: Target, go: Go, at: int) -> Path:
        if target.kind != "step":
            return self._to_name(target, go, at)
        if not target.name:
            return self._after_the_join(at)
        if (number := self._now(target.name)) in self._numbers:
            return Path(self.entries[self._numbers[number]])
        gone = float(target.name) if target.name.replace(".", "", 1).isdecimal() else float("inf")
        later = (self._now(old) for old in self.moved or self._numbers if old.isdecimal() and int(old) > gone)
        following = min((self._numbers[n] for n in later if n in self._numbers), default=len(self.rows))
        while following > at + 1 and not self.rows[following - 1].number:
            following -= 1
        if go.is_back or go.awaits or following <= at:
            return self._guessed(Path(self.entries[following] if following < len(self.rows) else None))
        return self._past_a_gap(following)

    def _after_the_join(self, at: int) -> Path:
        """The first row further down that nothing names and no row runs into."""
        for later in range(at + 1, len(self.rows)):
            above = self.rows[later - 1].told
            if (above.then or above.decision) and self.rows[later].number not in self._referred - {""}:
                return Path(self.entries[later])
        return Path(None)

    def _to_name(self, target: Target, go: Go, at: int) -> Path:
        """Of several with that name, the nearest in that direction, and going on, one that has no way in yet."""
        named = [
            (place, entry)
            for place, row in enumerate(self.rows)
            for entry, kind, name in self._names(place, row)
            if (kind, bare(name)) == (target.kind, bare(target.name))
        ]
        is_back = go.is_back
        if not named and len(go.targets) > 1:
            return Path(self._blank(self.rows[at], "end", target.name))
        if not named:
            self.lost.append((self.entries[at], target.name))
            return self._guessed(Path(self.entries[at + 1] if at + 1 < len(self.rows) else None))
        _, found = min(
            named,
            key=lambda pair: ((pair[0] <= at) != is_back, not is_back and pair[1] in self._claimed, abs(pair[0] - at)),
        )
        self._claimed.add(found)
        return Path(found)

    def _names(self, place: int, row: StepRow) -> Iterator[tuple[Entry, str, str]]:
        if row.told.decision:
            yield self.decisions[place], "decision", row.told.decision.question
        if row.told.event and row.told.event[0] != "start" and not row.is_step:
            yield self.entries[place], "event", row.told.event[1]
