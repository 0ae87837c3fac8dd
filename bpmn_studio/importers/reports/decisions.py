"""The tables of decisions and of exceptions, which repeat the table of steps. A client may edit any."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from functools import partial

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line
from bpmn_studio.compare.revisions import is_reworded
from bpmn_studio.importers.blocks import Row
from bpmn_studio.importers.reports.rows import StepRow
from bpmn_studio.importers.reports.sentences import Decision, Go, Target, Teller, Told, numbers_in
from bpmn_studio.importers.striking import standing
from bpmn_studio.importers.tables.cells import Marked
from bpmn_studio.importers.tables.entries import Reading
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.labels import plain_condition
from bpmn_studio.locales.catalogue import quoted, say

# In a PDF the outcomes run together, and each ends in a quoted name or a number.
_OUTCOME_END = re.compile(r"\n|(?:(?<=[\x03\d)])|(?<=ends)|(?<=termina)) (?=[A-ZÁÉÍÓÚ\d][^:\x02]{0,200}: )")


def reconcile(
    steps: list[StepRow], rows: list[Row], known: Container[str], reading: Reading, language: Language
) -> None:
    """Takes into the steps what only this table has: a change of words, or a decision whose step was deleted."""
    told = [row for row in steps if row.told.decision]
    by_wording: defaultdict[tuple[str, ...], list[Decision]] = defaultdict(list)
    for decision in filter(None, (row.told.decision for row in told)):
        by_wording[_wording(decision)].append(decision)
    for row in (row for row in rows if len(row.cells) > 2 and standing(row.cells[2])):
        listed, after = _listed(row, language), [str(number) for number in numbers_in(row.cells[1])]
        if twins := by_wording[_wording(listed)]:
            _note_other_steps(twins, listed, reading)
        elif holder := _holder(listed, after, told):
            _settle(holder, listed, known, reading)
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


def _wording(decision: Decision) -> tuple[str, ...]:
    """Word for word, as the table of steps has it if nobody has touched either."""
    return decision.question, *(condition.text if condition else "" for condition, _ in decision.cases)


def _conditions(decision: Decision) -> list[str]:
    return [plain_condition(condition.text) if condition else "" for condition, _ in decision.cases]


def _settle(holder: StepRow, listed: Decision, known: Container[str], reading: Reading) -> None:
    own = holder.told.decision
    assert own is not None
    taken = partial(_taken, own.question or holder.label, known, reading)
    if len(own.cases) == len(listed.cases):
        for at, ((ours, go), (theirs, _)) in enumerate(zip(own.cases, listed.cases, strict=True)):
            if ours and theirs and "default" not in ours.marks:
                own.cases[at] = replace(ours, text=taken(ours.text, theirs.text)), go
    own.question = taken(own.question, listed.question)


def reconcile_exceptions(steps: list[StepRow], rows: list[Row], known: Container[str], reading: Reading) -> None:
    by_label = {bare(step.label): step.told for step in steps if len(step.told.handlers) == 1}
    for row in (row for row in rows if len(row.cells) > 1):
        name = standing(row.cells[1]).partition(". ")[2]
        if (told := by_label.get(bare(name))) and (own := told.handlers[0]).label:
            label = _taken(name, known, reading, own.label, one_line(standing(row.cells[0])))
            told.handlers[0] = replace(own, label=label)


def _taken(name: str, known: Container[str], reading: Reading, ours: str, theirs: str) -> str:
    """The wording that is not `known` is the client's. Failing that, the table of steps has the last word."""
    if not ours or not theirs or not is_reworded(plain_condition(ours), plain_condition(theirs)):
        return ours or theirs
    is_stale = plain_condition(ours) in known and plain_condition(theirs) not in known
    chosen, left = (theirs, ours) if is_stale else (ours, theirs)
    _disagree(name, chosen, left, reading)
    return chosen


def _note_other_steps(twins: list[Decision], listed: Decision, reading: Reading) -> None:
    for (condition, ours), (_, theirs) in zip(twins[0].cases, listed.cases, strict=True) if len(twins) == 1 else ():
        kinds = [[target.kind for target in go.targets] for go in (ours, theirs)]
        if kinds == [["step"], ["step"]] and ours.targets != theirs.targets and not ours.awaits:
            ways = (f"{condition.text if condition else ''} → {go.targets[0].name}" for go in (ours, theirs))
            _disagree(listed.question, next(ways), next(ways), reading)


def _disagree(name: str, taken: str, left: str, reading: Reading) -> None:
    values = {key: quoted(text, reading.language) for key, text in (("name", name), ("taken", taken), ("left", left))}
    reading.oddities.append(say("sources.report.disagrees", reading.language, **values))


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
