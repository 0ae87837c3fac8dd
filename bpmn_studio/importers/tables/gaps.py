"""Fills in what a table leaves unsaid: the row below comes next, and a condition makes its step optional."""

from itertools import groupby

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised
from bpmn_studio.importers.tables.cells import GATEWAY_KINDS, Marked
from bpmn_studio.importers.tables.entries import Entry, Reading, Way
from bpmn_studio.language.folding import bare, fold
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.locales.catalogue import say


def filled(entries: list[Entry], reading: Reading, language: Language) -> list[Entry]:
    """With the decisions that the conditions call for. Every entry but an end then has a way on."""
    scopes: dict[object, list[Entry]] = {}
    for entry in entries:
        scopes.setdefault(entry.scope, []).append(entry)
    return [entry for rows in scopes.values() for entry in _Scope(rows, reading, language).filled()]


class _Scope:
    def __init__(self, rows: list[Entry], reading: Reading, language: Language) -> None:
        self.rows, self.reading, self.language = rows, reading, language
        self.below: dict[Entry, Entry | None] = {}
        following = None
        for row in reversed(rows):
            self.below[row] = following
            following = following if row.kind in ("start", "exception") else row
        self.rank = {row: rank for rank, row in enumerate(rows)}

    def filled(self) -> list[Entry]:
        self._take_guards_onto_ways()
        self._fall_through()
        added = dict(self._decision_before(run) for run in self._guarded_runs())
        rows = [entry for row in self.rows for entry in (added.get(row), row) if entry]
        for row in rows:
            self._complete_split(row)
        return rows

    def _take_guards_onto_ways(self) -> None:
        """A condition beside a step says when that step is done, unless the step goes back."""
        for row in self.rows:
            targets = [way.target for way in row.ways if way.target]
            if row.guard and len(row.ways) == 1 and targets and self.rank[targets[0]] <= self.rank[row]:
                row.ways[0].condition, row.guard = Marked(row.guard), ""
        self.chosen: set[Entry] = set()
        for way in (way for row in self.rows if len(row.ways) > 1 for way in row.ways):
            if way.target and way.target.guard:
                way.condition = way.condition or Marked(way.target.guard)
                under: Entry | None = way.target
                while under and under not in self.chosen and fold(under.guard) == fold(way.target.guard):
                    self.chosen.add(under)
                    under = self.below[under]

    def _fall_through(self) -> None:
        branches = {way.target for row in self.rows if len(row.ways) > 1 for way in row.ways}
        named = {way.target for row in self.rows for way in row.ways}
        spells_out = any(len(row.ways) == 1 and row.ways[0].target is self.below[row] is not None for row in self.rows)
        for row in (row for row in self.rows if not row.ways and row.kind != "end"):
            below = self.below[row]
            while row in self.chosen and below in self.chosen and below and fold(below.guard) != fold(row.guard):
                below = self.below[below]
            if below is not None and below.kind != "end" and spells_out and below in named and row not in self.chosen:
                below = None
            if below is not None and below["previous"]:
                below = None
            is_doubtful = below is not None and below in branches and below.kind != "end"
            if is_doubtful:
                self.reading.note("falls_through", row.place)
            row.ways = [Way(below, is_implied=True, is_doubtful=is_doubtful)]

    def _guarded_runs(self) -> list[list[list[Entry]]]:
        """Each run is one decision: its branches, each a list of neighbouring rows under one condition."""
        runs: list[list[list[Entry]]] = []
        rows = [row for row in self.rows if row.kind not in ("start", "exception")]
        for guard, same in groupby(rows, key=lambda row: "" if row in self.chosen else fold(row.guard)):
            branch = list(same)
            if not guard:
                continue
            if runs and self.below[runs[-1][-1][-1]] is branch[0] and self._is_alternative(runs[-1], branch[0]):
                runs[-1].append(branch)
            else:
                runs.append([branch])
        return runs

    def _asker(self, first: Entry) -> Entry | None:
        """The row above, if it is a question that names no ways of its own."""
        above = self.rows[self.rank[first] - 1] if self.rank[first] else None
        return above if above and above.kind in GATEWAY_KINDS and above.ways[0].is_implied else None

    def _is_alternative(self, run: list[list[Entry]], row: Entry) -> bool:
        ours, theirs = bare(row.guard).split(), bare(run[-1][0].guard).split()
        shares_a_word = {word for word in ours if len(word) > 3 or word.isdigit()} & set(theirs) - {"when", "cuando"}
        is_contrary = any(meaning_of(word, "way") == "contrary" for word in (*ours, *theirs))
        return bool(shares_a_word or is_contrary or self._asker(run[0][0]))

    def _decision_before(self, run: list[list[Entry]]) -> tuple[Entry, Entry | None]:
        first, after = run[0][0], self.below[run[-1][-1]]
        asker = self._asker(first)
        decision = asker or Entry(
            {c: first[c] for c in ("pool", "phase")}, first.place, first.quote, "decision", Marked("")
        )
        decision.parent = first.parent
        for way in (way for row in self.rows for way in row.ways if way.target is first):
            way.target = decision
        for last, below in ((branch[-1], self.below[branch[-1]]) for branch in run):
            for way in (way for way in last.ways if way.target is below and way.is_implied):
                way.target = after
        decision.ways = [Way(branch[0], Marked(branch[0].guard)) for branch in run]
        if len(run) == 1:
            decision.ways.append(Way(after, Marked(self._opposite(first.guard), ["assumed"])))
        self.reading.note("guard", first.place, value=first.guard)
        return first, None if asker else decision

    def _complete_split(self, row: Entry) -> None:
        is_gateway = row.kind in GATEWAY_KINDS or row.kind == "race"
        if len(row.ways) == 1 and (row.ways[0].condition or row.kind == "decision"):
            only, below = row.ways[0], self.below.get(row)
            only.condition = only.condition or Marked(say("base.yes", self.language), ["assumed"])
            other = Marked(self._opposite(only.condition.text), ["assumed"])
            row.ways.append(Way(None if only.target is below else below, other))
        if len(row.ways) < 2:
            return
        conditions = [way.condition for way in row.ways if way.condition]
        if not is_gateway and row.fork is None:
            row.fork, row.is_fork_assumed = ("decision", False) if conditions or row.question else ("parallel", True)
            if row.is_fork_assumed:
                self.reading.note("taken_as_parallel", row.place)
        if (row.kind if is_gateway else row.fork) == "decision" and len(row.ways) == 2:
            self._name_both_ways(row, conditions)
        if not is_gateway and row.fork == "decision" and not row.question:
            row.question = self._question([condition.text for condition in conditions])
        elif row.kind == "decision" and not (row["label"] or row.question) and "type" not in row.cells:
            row.question = self._question([c.text for c in conditions if "assumed" not in c.marks])

    def _name_both_ways(self, row: Entry, conditions: list[Marked]) -> None:
        if len(conditions) == 1 and row.kind != "decision":
            unnamed = next(way for way in row.ways if way.condition is None)
            unnamed.condition = Marked(self._opposite(conditions[0].text), ["default"])
        elif (
            not conditions and (row.question or "type" not in row.cells) and (row.question or row["label"])[-1:] == "?"
        ):
            for way, answer in zip(row.ways, ("yes", "no"), strict=True):
                way.condition = Marked(say(f"base.{answer}", self.language), ["assumed"])
            self.reading.note("yes_first", row.place)

    def _opposite(self, condition: str) -> str:
        answer = {"yes": "base.no", "no": "base.yes"}.get(meaning_of(condition, "answer") or "", "process.otherwise")
        return say(answer, self.language)

    def _question(self, conditions: list[str]) -> str:
        plain = bare(say("process.otherwise", self.language))
        telling = [text for text in conditions if not meaning_of(text, "answer") and bare(text) not in ("", plain)]
        if len(telling) != 1:
            return say("process.which_case", self.language)
        first_word, _, rest = telling[0].partition(" ")
        text = rest if rest and meaning_of(first_word, "condition") else telling[0]
        return say("process.question", self.language, text=capitalised(text.strip("¿?.")))
