"""The document's table of decisions, which repeats what the table of steps says. A client may edit either."""

import re
from dataclasses import replace

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line
from bpmn_studio.importers.blocks import Row
from bpmn_studio.importers.reports.rows import StepRow
from bpmn_studio.importers.reports.sentences import Decision, Go, Target, Teller, Told
from bpmn_studio.importers.striking import standing
from bpmn_studio.importers.tables.cells import Marked
from bpmn_studio.importers.tables.entries import Reading
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.labels import plain_condition
from bpmn_studio.locales.catalogue import quoted, say

# In a PDF the outcomes run together, and each ends in a quoted name or a number.
_OUTCOME_END = re.compile(r"\n|(?:(?<=[\x03\d)])|(?<=ends)|(?<=termina)) (?=[A-ZÁÉÍÓÚ\d][^:\x02]{0,200}: )")


def reconcile(steps: list[StepRow], rows: list[Row], reading: Reading, language: Language) -> None:
    """Takes into the steps what only this table has: a change of words, or a decision whose step was deleted."""
    told = [row for row in steps if row.told.decision]
    for row in (row for row in rows if len(row.cells) > 2 and standing(row.cells[2])):
        listed, after = _listed(row, language), re.findall(r"\d+", row.cells[1])
        if holder := _holder(listed, after, told):
            _settle(holder, listed, steps, reading)
        elif not _restore(listed, after, steps, row):
            name = quoted(listed.question or row.cells[0], reading.language)
            reading.oddities.append(say("sources.report.only_listed", reading.language, name=name))


def _listed(row: Row, language: Language) -> Decision:
    remark = say("reports.one_or_more", language)
    head, teller = standing(row.cells[0]), Teller(standing(row.cells[2]), language)
    question = one_line(head.replace(remark, ""))
    cases: list[tuple[Marked | None, Go]] = []
    for outcome in _OUTCOME_END.split(teller.text):
        condition, _, onwards = outcome.rpartition(": ")
        if go := teller.outcome(onwards):
            cases.append((Marked(teller.restored(condition)) if condition else None, go))
    return Decision("" if meaning_of(question, "kind") else question, cases, remark in one_line(head))


def _holder(listed: Decision, after: list[str], told: list[StepRow]) -> StepRow | None:
    def merit(row: StepRow) -> tuple[int, bool]:
        own = row.told.decision or listed
        same_words = _conditions(own) == _conditions(listed)
        same_ways = [go.targets for _, go in own.cases] == [go.targets for _, go in listed.cases]
        same_question = bare(own.question) == bare(listed.question)
        return 3 * (same_question and same_words) + 2 * same_question + (row.number in after) + same_ways, same_words

    best = max(told, key=merit, default=None)
    return best if best and merit(best)[0] else None


def _conditions(decision: Decision) -> list[str]:
    return [plain_condition(condition.text) if condition else "" for condition, _ in decision.cases]


def _settle(holder: StepRow, listed: Decision, steps: list[StepRow], reading: Reading) -> None:
    """The steps of a branch say "Only if…" too. Of the three wordings, the odd one is the client's."""
    own = holder.told.decision
    assert own is not None
    numbers = {target.name for _, go in own.cases for target in go.targets}
    witness = bare(" ".join(row.told.only for row in steps if row.number in numbers))

    def taken(ours: str, theirs: str) -> str:
        if not ours or not theirs or plain_condition(ours) == plain_condition(theirs):
            return theirs or ours
        is_stale = (
            f" {plain_condition(ours)} " in f" {witness} " and f" {plain_condition(theirs)} " not in f" {witness} "
        )
        chosen, left = (theirs, ours) if is_stale else (ours, theirs)
        names = {"name": own.question or holder.label, "taken": chosen, "left": left}
        values = {key: quoted(text, reading.language) for key, text in names.items()}
        reading.oddities.append(say("sources.report.disagrees", reading.language, **values))
        return chosen

    if len(own.cases) == len(listed.cases):
        for at, ((ours, go), (theirs, _)) in enumerate(zip(own.cases, listed.cases, strict=True)):
            if ours and theirs and "default" not in ours.marks:
                own.cases[at] = replace(ours, text=taken(ours.text, theirs.text)), go
    own.question = taken(own.question, listed.question)


def _restore(listed: Decision, after: list[str], steps: list[StepRow], row: Row) -> bool:
    """As a row of its own, if its step is gone or something leads to it by name."""
    goes = [go for step in steps for go in step.told.goes()]
    is_named = any(Target("decision", listed.question) in go.targets for go in goes)
    numbers = [int(step.number) if step.number.isdecimal() else None for step in steps]
    is_orphan = bool(after) and not {*map(int, after)} & {*numbers}
    if len(listed.cases) < 2 or not (is_named or is_orphan or (not after and not any(steps[0].told.goes()))):
        return False
    last = max(map(int, after), default=0)
    at = next((at for at, number in enumerate(numbers) if number and number > last), len(steps))
    number = "" if is_named else str(last)
    steps.insert(at, StepRow(number, "", "", Told(decision=listed), row.place))
    return True
