"""Reads the decisions, jumps and ends that a table tells in words, where it has no column for the next step."""

import re
from collections.abc import Iterable

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line
from bpmn_studio.importers.tables.cells import TASK_KINDS, Marked
from bpmn_studio.importers.tables.entries import Entry, Reading, Way
from bpmn_studio.importers.tables.ways import Index
from bpmn_studio.language import labels
from bpmn_studio.language.directions import END, ONWARDS, Directions, decision_in, directions_in
from bpmn_studio.language.sentences import as_step

WORDS_IN_A_NAME = 10


def with_directions(entries: list[Entry], index: Index, reading: Reading, language: Language) -> list[Entry]:
    """With an entry for the work in each branch. A row that gives no direction leads to the row below."""
    told = {entry: directions_in("\n".join(_texts(entry))) for entry in entries}
    if not any(directions.cases or directions.goes for directions in told.values()):
        return entries
    router = Router(index, reading, language, {entry["who"] for entry in entries})
    routed = []
    for entry, below in zip(entries, [*entries[1:], None], strict=True):
        directions = told[entry]
        _take_name(entry, language, router.roles)
        routed += [
            entry,
            *(router.route(entry, directions, Way(below, is_implied=True)) if entry.kind != "end" else ()),
        ]
    return routed


def name_by_sentences(entries: list[Entry], language: Language) -> None:
    """For a table with descriptions and no names: "The clerk checks the order and…" is "Check order"."""
    roles = {entry["who"] for entry in entries}
    for entry in entries:
        label = entry["label"]
        is_unnamed = entry.kind in TASK_KINDS and "type" not in entry.cells and _is_sentence(label)
        if is_unnamed and (step := as_step(re.split(r"\n|\. ", label)[0], roles, language)):
            description = "\n".join(filter(None, (label, entry["description"])))
            entry.cells |= {"label": step.label, "description": description, "who": entry["who"] or step.role}


def _is_sentence(text: str) -> bool:
    return len(text.split()) > WORDS_IN_A_NAME or text.endswith(".")


def are_plain_steps(cells: list[str], roles: set[str], language: Language) -> bool:
    """Whether these sentences jump to each other, and each can be named without an analyst."""
    told = [directions_in(cell) for cell in cells]
    is_named = (not each.told or as_step(each.told[0], roles, language) for each in told)
    return any(each.jumps for each in told) and all(is_named)


def _texts(entry: Entry) -> list[str]:
    """Remarks are read only if they jump: "If in doubt, ask" is no step."""
    remarks = [entry["notes"]] if directions_in(entry["notes"]).jumps else []
    return [entry["label"], entry["description"], *remarks]


def _take_name(entry: Entry, language: Language, roles: set[str]) -> None:
    """Takes the directions out of a name. One that is nothing else is a decision, or a step done on a condition."""
    own = directions_in(entry["label"])
    if not (own.cases or own.goes) or entry.kind == "end":
        return
    entry.cells.setdefault("description", entry["label"])
    if own.told:
        entry.cells["label"] = own.told[0]
        if step := as_step(own.told[0], roles, language):
            entry.cells |= {"label": step.label, "who": entry["who"] or step.role}
    elif own.cases:
        entry.kind, entry.cells["label"] = "decision", ""
    else:
        entry.kind, entry.cells["label"] = "merge", ""


class Router:
    def __init__(self, index: Index, reading: Reading, language: Language, roles: Iterable[str]) -> None:
        self.index, self.reading, self.language, self.roles = index, reading, language, set(roles)

    def route(self, entry: Entry, directions: Directions, usual: Way) -> list[Entry]:
        """Sets the entry's ways, and gives the entries that its branches add. `usual` is where it leads unasked."""
        usual = self._way(entry, directions.goes, usual)
        if not directions.cases:
            entry.ways = [usual]
            return []
        question, branches = decision_in(directions, entry["label"], self.language)
        entry.question, entry.fork, entry.ways = question, "decision", []
        added = []
        for condition, case, is_assumed in branches:
            way = self._way(entry, case.goes, usual)
            if case.work:
                added.append(self._work(entry, case.work, way))
                way = Way(added[-1])
            way.condition = Marked(condition, ["assumed"] * is_assumed)
            is_needless = is_assumed and len(branches) > 2 and any(w.target is way.target for w in entry.ways)
            entry.ways += [] if is_needless else [way]
        return added

    def _way(self, entry: Entry, goes: str, usual: Way) -> Way:
        if goes == END:
            return Way(None, is_stated_end=True)
        if goes not in ("", ONWARDS):
            if target := self.index.by_number(goes):
                return Way(target)
            self.reading.note("no_such_number", entry.place, value=goes)
        return Way(usual.target, is_stated_end=usual.is_stated_end, is_implied=usual.is_implied)

    def _work(self, entry: Entry, clause: str, way: Way) -> Entry:
        step = as_step(clause, self.roles, self.language)
        cells = {
            "label": step.label if step else labels.tidy(clause),
            "who": (step and step.role) or entry["who"],
            **{column: entry[column] for column in ("pool", "phase")},
        }
        return Entry(cells, entry.place, one_line(clause), "user", Marked(""), ways=[way], parent=entry.parent)
