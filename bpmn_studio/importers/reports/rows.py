"""The rows of the document's table of steps, and what its other tables say of them."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.importers.blocks import Place, Row
from bpmn_studio.importers.reports.sentences import Teller, Told, numbers_in
from bpmn_studio.importers.striking import as_it_was, standing
from bpmn_studio.importers.tables.entries import Reading, number_key
from bpmn_studio.language.folding import bare

_NUMBERED_NAME = re.compile(r"(\d{1,4}), [“«]([^”»]+)[”»]")


@dataclass(eq=False)
class StepRow:
    """`is_new`: the table of roles does not know it, so the client has added it."""

    number: str
    who: str
    label: str
    told: Told
    place: Place
    is_new: bool = False
    is_unnamed: bool = False

    @property
    def is_step(self) -> bool:
        return bool(self.label or self.is_unnamed)


def step_rows(rows: list[Row], reading: Reading, language: Language) -> list[StepRow]:
    found: list[StepRow] = []
    for row in _rejoined(rows, language):
        number, who, text = (standing(cell) for cell in [*row.cells, "", ""][:3])
        was = row.cells[2].partition("\n")[0]
        if row.is_hidden or (was and not standing(was)):
            reading.note(
                "row_hidden" if row.is_hidden else "row_struck", row.place, value=shortened(as_it_was(was), 60)
            )
            continue
        label, _, rest = text.partition("\n")
        if label.endswith(".") and not Teller(label, language).told().rest:
            label, rest = "", text
        if text or who:
            told = Teller(rest, language).told()
            if found and told.event and told.event[0] == "start" and not (label or number):
                found[-1].told.has_steps |= found[-1].is_step
            is_unnamed = not label and bool(number or who)
            found.append(StepRow(number_key(number), one_line(who), label, told, row.place, is_unnamed=is_unnamed))
    return found


def _rejoined(rows: list[Row], language: Language) -> list[Row]:
    """A tall row of a PDF goes on at the top of the next page."""
    joined: list[Row] = []
    for row in (row for row in rows if len(row.cells) > 2):
        goes_on = joined and row.place.unit == "page" and row.place != joined[-1].place and not any(row.cells[:2])
        if goes_on and not ((told := Teller(row.cells[2], language).told()).event or (told.decision and not told.rest)):
            joined[-1].cells[2] += f" {row.cells[2]}"
        else:
            joined.append(row._replace(cells=row.cells[:]))
    return joined


def first_roles(rows: list[Row]) -> dict[int, str]:
    """Who did each step, by the number that the studio gave it."""
    return {
        number: bare(row.cells[0])
        for row in rows
        if len(row.cells) > 1 and not row.cells[1][:1].isalpha()
        for number in numbers_in(row.cells[1])
    }


def new_numbers(steps: list[StepRow], roles: dict[int, str], decisions: list[Row]) -> list[dict[str, str]]:
    """Where the steps were counted anew, the number that each has now, by its first. Empty for a step that went.

    The tables of roles and of decisions still have the first numbers, with a role for each and a name for some.
    Among neighbours with one role, that leaves open which is new or gone, so there may be two answers.
    """
    numbered = [row for row in steps if row.number]
    if not roles or [row.number for row in numbered] != [str(n) for n in range(1, len(numbered) + 1)]:
        return []
    names = {int(n): bare(name) for row in decisions for n, name in _NUMBERED_NAME.findall(row.cells[-1])}
    before = [names.get(number, roles.get(number, "")) for number in range(1, max(roles) + 1)]
    now = [bare(row.label) if bare(row.label) in names.values() else bare(row.who) for row in numbered]
    same_start, same_end = _alike(before, now), _alike(before[::-1], now[::-1])
    answers = (_aligned(before, now, same_start, 0), _aligned(before, now, 0, same_end))
    return [moved for moved in answers if any(old != new != "" for old, new in moved.items())]


def _aligned(before: list[str], now: list[str], head: int, tail: int) -> dict[str, str]:
    """The first `head` and the last `tail` stay together."""
    ours, theirs = (
        [at if at < head else at - len(each) if at >= len(each) - tail else text for at, text in enumerate(each)]
        for each in (before, now)
    )
    moved = {}
    for _, first, end, new_first, new_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        for old, new in enumerate(range(new_first, new_first + end - first), first):
            moved[str(old + 1)] = str(new + 1) if new < new_end else ""
    return moved


def _alike(one: list[str], other: list[str]) -> int:
    """How many they open with in common."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
