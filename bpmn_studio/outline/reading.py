"""Reads lines as a graph. A line that says too little yet is passed over."""

import re
from dataclasses import dataclass, replace
from typing import Any

from bpmn_studio.base.text import one_line
from bpmn_studio.language.folding import fold
from bpmn_studio.locales.catalogue import say
from bpmn_studio.outline.elements import node_of
from bpmn_studio.outline.lines import Item, Line, LineKind, LinesRefused, nested
from bpmn_studio.outline.plan import Plan, Way
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.nodes import ActivityNode, SubProcessNode

Loose = list[list[Way]]
"""The ways that lead to whatever comes next. Those in one inner list are alternatives."""

_ID = re.compile(r"[^\W\d][\w.-]*")
_NAMED: tuple[LineKind, ...] = ("step", "phase", "wait", "handler")
_HOLDS: dict[LineKind, set[LineKind]] = {
    "step": {"branch", "handler"},
    **{kind: {"branch"} for kind in ("start", "wait", "decision", "parallel", "join")},
    **{kind: set() for kind in ("go_to", "gap", "end")},
}


@dataclass(frozen=True)
class _Place:
    """`strands` are the concurrent branches, and the paths that run beside a step, around a line."""

    process_id: str | None = None
    parent_id: str | None = None
    strands: tuple[str, ...] = ()

    @property
    def fields(self) -> dict[str, Any]:
        return {"process_id": self.process_id, "parent_id": self.parent_id}

    def strand(self, name: str) -> "_Place":
        return replace(self, strands=(*self.strands, name))


def plan_of(lines: list[Line], skeleton: Skeleton) -> Plan:
    """Raises `LinesRefused`."""
    return _Reader(lines, skeleton).read()


class _Reader:
    def __init__(self, lines: list[Line], skeleton: Skeleton) -> None:
        self.lines, self.skeleton, self.plan = lines, skeleton, Plan()
        self.language = language_of(skeleton.artifact)
        self.existing = set(element_ids(skeleton.artifact))
        self.line_ids = {line.id for line in lines}
        self.claimed: set[str] = set()
        self.places: dict[str, _Place] = {}
        self.jumps: list[tuple[Line, _Place]] = []
        self.awaited_strands: set[str] = set()

    def read(self) -> Plan:
        items, main = nested(self.lines), self.skeleton.artifact.process_id
        if all(item.line.kind != "pool" for item in items):
            items = [Item(Line(id=main, kind="pool"), items)]
        for pool in items:
            if pool.line.kind != "pool" or pool.line.id not in self.skeleton.processes:
                raise LinesRefused("misplaced", pool.line)
            self._scope(pool.line, pool.children, _Place(None if pool.line.id == main else pool.line.id))
        self._check_jumps()
        self._stop_all_at_early_ends()
        return self.plan

    def _is_written(self, item: Item) -> bool:
        line = item.line
        if line.kind in ("decision", "parallel"):
            return any(map(self._is_written, item.children))
        if line.kind == "go_to":
            return line.target is not None
        if line.kind not in (*_NAMED, "branch") or one_line(line.text) or line.id in self.existing or not line.is_new:
            return True
        return line.kind == "branch" and any(map(self._is_written, item.children))

    def _written(self, items: list[Item]) -> list[Item]:
        """What is under a line that is passed over waits with it. So it must not be in the process already."""
        written = []
        for item in items:
            if self._is_written(item):
                written.append(item)
            elif any(line.id in self.skeleton.nodes and line.kind in _NAMED for line in item.lines()):
                raise LinesRefused("no_name", item.line)
            elif item.line.kind == "decision" and item.line.text:
                self.plan.notes[item.line.id] = "no_answers"
            elif any(line.text for line in item.lines()):
                self.plan.notes[item.line.id] = "no_name"
        return written

    def _scope(self, owner: Line, items: list[Item], place: _Place) -> None:
        items = self._written(items)
        is_bare = all(item.line.kind in ("start", "end") and not item.line.text for item in items)
        if not items or (is_bare and not self.skeleton.nodes and any(item.line.is_new for item in items)):
            return
        loose: Loose = []
        if items[0].line.kind not in ("start", "gap"):
            start = self._implied(owner, "start", owner.opened_by, place, is_assumed=owner.kind == "pool")
            self.plan.roots.add(start)
            loose = [[self._way(start)]]
        if loose := self._sequence(items, loose, place):
            self._lead(loose, self._implied(owner, "end", owner.closed_by, place, is_assumed=owner.kind == "pool"))

    def _implied(self, owner: Line, kind: LineKind, known: str | None, place: _Place, **fields: Any) -> str:
        """An element with no line. Its id follows from its owner's, so that each reading finds the same one."""
        key = known or self._spare_id(f"{'Gateway' if kind == 'join' else kind.title()}_{owner.id}")
        self._put(Line(id=key, kind=kind, **fields), place, blamed=owner)
        return key

    def _spare_id(self, wanted: str) -> str:
        key = re.sub(r"[^\w.-]", "_", wanted)
        while key in self.line_ids or key in self.claimed:
            key += "x"
        return key

    def _claim(self, key: str, known_as_such: bool, blamed: Line) -> None:
        is_free = key not in self.existing and (not blamed.is_new or _ID.fullmatch(key))
        if key in self.claimed or not (known_as_such or is_free):
            raise LinesRefused("unreadable", blamed)
        self.claimed.add(key)

    def _put(self, line: Line, place: _Place, *, blamed: Line, **fields: Any) -> None:
        node, old = node_of(line, self.language, **place.fields, **fields), self.skeleton.nodes.get(line.id)
        # The compiler may have made a step another kind of task, as it does with an outside party's.
        is_a_task = line.kind == "step" and isinstance(old, ActivityNode) and not isinstance(old, SubProcessNode)
        self._claim(line.id, is_a_task or type(old) is type(node), blamed)
        self.plan.nodes[line.id], self.places[line.id] = node, place

    def _add(self, line: Line, place: _Place, **fields: Any) -> None:
        self._put(line, place, blamed=line, **fields)
        self.plan.lines[line.id] = line
        old = self.skeleton.nodes.get(line.id)
        if line.kind in _NAMED and not one_line(line.text) and old and old.label:
            self.plan.notes[line.id] = "keeps_name"

    def _way(self, source: str, **fields: Any) -> Way:
        self.plan.ways.append(way := Way(source, **fields))
        return way

    def _lead(self, loose: Loose, target: str, jump: Line | None = None) -> None:
        for alternatives in loose:
            for way in alternatives:
                way.target, way.jump, way.bundle = target, jump, alternatives[0].id or alternatives[0].source

    def _sequence(self, items: list[Item], loose: Loose, place: _Place) -> Loose:
        is_after_gap = False
        for item in self._written(items):
            line = item.line
            misplaced = [x.line for x in item.children if x.line.kind not in _HOLDS.get(line.kind, {x.line.kind})]
            if misplaced or line.kind in ("branch", "handler", "pool"):
                raise LinesRefused("misplaced", *(misplaced or [line]))
            if is_after_gap or line.kind == "start":
                self.plan.roots.add(line.id)
            loose, is_after_gap = self._line(item, loose, place), line.kind == "gap"
        return loose

    def _line(self, item: Item, loose: Loose, place: _Place) -> Loose:
        line, branches = item.line, self._written(item.under("branch"))
        if line.kind == "gap":
            stopped = [way for ways in loose for way in ways]
            if any(way.id for way in stopped):
                raise LinesRefused("leads_nowhere", line)
            self.plan.ways = [way for way in self.plan.ways if way not in stopped]
            return []
        if line.kind == "go_to":
            if not loose and line.is_new:
                raise LinesRefused("never_reached", line)
            self._lead(loose, line.target or "", line)
            self.jumps.append((line, place))
            return []
        if len(branches) == 1 and (line.kind == "parallel" or (line.kind, line.variant) == ("decision", "event")):
            self.plan.notes[line.id] = "one_branch"
            return self._sequence(branches[0].children, loose, place)
        self._add(line, place)
        if line.kind != "start":
            self._lead(loose, line.id)
        elif loose:
            self._lead(loose, self._implied(line, "end", None, place, is_assumed=True))
        if line.kind == "phase":
            self._scope(line, item.body, _Place(place.process_id, line.id))
        if line.kind == "end":
            return []
        loose = self._ways_out(line, branches, place)
        rejoining = [way for x in self._written(item.under("handler")) for way in self._handler(x, line.id, place)]
        return [[*(way for ways in loose for way in ways), *rejoining]] if rejoining else loose

    def _ways_out(self, line: Line, branches: list[Item], place: _Place) -> Loose:
        if not branches:
            return [[self._way(line.id)]]
        is_concurrent = line.kind == "parallel" or (line.kind, line.variant) == ("decision", "inclusive")
        strands: dict[str, Loose] = {}
        for branch in branches:
            key, condition = branch.line.id, one_line(branch.line.text) or None
            self._claim(key, key in self.skeleton.edges, branch.line)
            way = self._way(line.id, id=key, condition=condition, is_assumed=branch.line.is_assumed)
            strands[key] = self._sequence(branch.children, [[way]], place.strand(key) if is_concurrent else place)
        if len(branches) == 1 and line.kind == "decision":
            otherwise = self._otherwise(line, branches[0].line)
            strands[otherwise.id or ""] = [[otherwise]]
        going_on = {key: [way for ways in loose for way in ways] for key, loose in strands.items() if loose}
        if not is_concurrent or len(going_on) < 2:
            return [[way for ways in going_on.values() for way in ways]] if going_on else []
        if line.is_unjoined:
            return [ways for loose in strands.values() for ways in loose]
        self.awaited_strands.update(going_on)
        variant = "parallel" if line.kind == "parallel" else "inclusive"
        join = self._implied(line, "join", line.closed_by, place, variant=variant)
        self._lead([*going_on.values()], join)
        return [[self._way(join)]]

    def _otherwise(self, decision: Line, only: Line) -> Way:
        yes, no = say("base.yes", self.language), say("base.no", self.language)
        condition = {fold(yes): no, fold(no): yes}.get(fold(only.text), say("process.otherwise", self.language))
        self.plan.notes[decision.id] = "otherwise"
        self.claimed.add(key := self._spare_id(f"Flow_{decision.id}"))
        return self._way(decision.id, id=key, condition=condition, is_assumed=True)

    def _handler(self, item: Item, host: str, place: _Place) -> list[Way]:
        """Returns the ways that rejoin the flow after the step."""
        line = item.line
        if handlers := item.under("handler"):
            raise LinesRefused("misplaced", handlers[0].line)
        self._add(line, place, attached_to_ref=host)
        inside = place if line.interrupts else place.strand(line.id)
        loose = self._sequence(item.body, self._ways_out(line, self._written(item.under("branch")), inside), inside)
        if line.interrupts:
            return [way for ways in loose for way in ways]
        if loose:
            self._lead(loose, self._implied(line, "end", line.closed_by, inside))
        return []

    def _check_jumps(self) -> None:
        for line, place in self.jumps:
            target = self.plan.lines.get(line.target or "")
            if target is None or target.kind in ("start", "handler"):
                raise LinesRefused("nowhere", line)
            there = self.places[target.id]
            if there.fields != place.fields:
                raise LinesRefused("across_border", line)
            if line.is_new and there.strands != place.strands and not target.awaits:
                is_beside = any(key in self.plan.nodes for key in set(place.strands) - set(there.strands))
                raise LinesRefused("out_of_reminder" if is_beside else "across_strands", line)

    def _stop_all_at_early_ends(self) -> None:
        """A join would wait for ever for a branch that has ended. Only an end that was typed here leaves that open."""
        for key, line in self.plan.lines.items():
            strands = self.places[key].strands
            if line.kind == "end" and not line.variant and strands and strands[-1] in self.awaited_strands:
                self.plan.nodes[key] = self.plan.nodes[key].model_copy(update={"event_type": "terminate"})
                self.plan.notes[key] = "stops_all"
