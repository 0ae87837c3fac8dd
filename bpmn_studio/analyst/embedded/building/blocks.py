"""Turns the new items of a tree into fragments."""

from collections.abc import Collection, Sequence

from bpmn_studio.analyst.embedded.building.naming import Names
from bpmn_studio.analyst.embedded.codes import STORY
from bpmn_studio.analyst.embedded.parsing.board import Board
from bpmn_studio.analyst.embedded.parsing.state import State
from bpmn_studio.analyst.embedded.parsing.tree import HANDLERS, Spot
from bpmn_studio.language.choices import worded
from bpmn_studio.language.labels import event_label, tidy, without_determiners
from bpmn_studio.language.quantities import duration, duration_words
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import fragments as f
from bpmn_studio.process.edits import AddHandler
from bpmn_studio.process.update import refusal


class Blocks:
    """The stops of the ways in `unstopped` are left out. `handlers` and `unused` fill up as blocks are made."""

    def __init__(self, board: Board, state: State, names: Names, unstopped: Collection[int] = ()) -> None:
        self.board, self.state, self.names, self.unstopped = board, state, names, {*unstopped}
        self.tree, self.scene, self.language = state.tree, names.scores.scene, names.language
        self.handlers: list[AddHandler] = []
        self.unused: list[int] = []

    def is_new(self, item: int) -> bool:
        return item not in self.board.tree.holder

    def name_of(self, unit: int) -> str:
        return self.scene.elements[unit].id if self.scene.is_known(unit) else f"step {unit}"

    def of_way(self, way: int) -> list[f.Block]:
        return self.with_stop(self.of_items(self.tree.ways[way].items), way)

    def of_items(self, items: Sequence[int]) -> list[f.Block]:
        blocks: list[f.Block] = []
        for item in items:
            if not self.is_new(item):
                raise refusal("not_a_stretch")
            after = self.tree.after(item)
            if not self.tree.is_reached(after) and after != self.tree.end_of(after.way) and item < 0:
                self._let_through(item)
            blocks += self._fork(item) if item < 0 else [self.names.blocks[item]]
        return blocks

    def _let_through(self, fork: int) -> None:
        """Something was put after a choice all of whose ways stop, so its last way goes on after all."""
        way = self.tree.forks[fork].ways[-1]
        self.unstopped.add(way)
        if not self.tree.is_reached(self.tree.end_of(way)):
            self._let_through(self.tree.ways[way].items[-1])

    def with_stop(self, blocks: list[f.Block], way: int) -> list[f.Block]:
        stop, old = self.tree.ways[way].stop, self.board.tree.ways[way : way + 1]
        if not stop or [other.stop for other in old] == [stop] or (blocks and not _goes_on(blocks)):
            return blocks
        clause = self.scene.clause(stop.unit)
        target = self._landing(stop.target, way) if stop.target is not None else None
        if way in self.unstopped or (stop.target is not None and target is None):
            self.unused += [stop.unit] * (stop.target is not None)
            return blocks
        if target is None:
            return [*blocks, f.End(label=event_label(clause.words("value")), quote=clause.text)]
        is_next = target == self.following(self.tree.end_of(way))
        return blocks if is_next else [*blocks, f.GoTo(target=target, quote=clause.text)]

    def _landing(self, target: int, way: int) -> str | None:
        """A jump into parallel work starts all of it again. None can leave it."""
        tree = self.tree
        if target not in tree.holder and not self.scene.is_known(target):
            target = min((item for item in tree.holder if item > target), default=-1)
        if target not in tree.holder:
            return self.name_of(target) if self.scene.is_known(target) else None
        ours, theirs = self._strands(way), self._strands(tree.holder[target])
        if not set(ours) <= set(theirs):
            return None
        entered = [tree.ways[strand].fork for strand in theirs if strand not in ours]
        return self._entry(entered[-1]) if entered and entered[-1] else self.name_of(target)

    def _strands(self, way: int) -> list[int]:
        ways = [(spot.way, self.tree.ways[spot.way].fork) for spot in self.tree.outwards(Spot(way, 0))]
        return [inner for inner, fork in ways if fork and self._is_concurrent(fork)]

    def _is_concurrent(self, fork: int) -> bool:
        busy = [way for way in self.tree.forks[fork].ways if self.tree.ways[way].items]
        return self.tree.forks[fork].kind == "parallel" and len(busy) > 1

    def _entry(self, item: int) -> str | None:
        if item >= 0:
            return self.name_of(item)
        if not self.is_new(item):
            return self.board.tails[item]
        first = next(self.tree.steps_in(item), None)
        has_gateway = self._is_concurrent(item) or (self.tree.forks[item].kind == "choice" and first is not None)
        return f"fork {item}" if has_gateway else None if first is None else self.name_of(first)

    def following(self, spot: Spot) -> str | None:
        """What a flow that stands at the spot comes to next."""
        for way, at in self.tree.outwards(spot):
            if entry := next(filter(None, map(self._entry, self.tree.ways[way].items[at:])), None):
                return entry
            is_stopped = self.tree.ways[way].stop and way != spot.way
            if is_stopped or way in self._strands(way):
                break
        return None

    def _fork(self, fork: int) -> list[f.Block]:
        kind, unit, ways = self.tree.forks[fork]
        if kind in HANDLERS:
            return self._handler(fork)
        if kind == "choice":
            return self._choice(fork)
        strands = [self.of_way(way) if kind == "each" else self.of_items(self.tree.ways[way].items) for way in ways]
        if self._is_concurrent(fork):
            return [f.Parallel(branches=[*filter(None, strands)], key=f"fork {fork}", quote=self.quote(unit))]
        body = [block for strand in strands for block in strand]
        inside = set(self.tree.steps_in(fork))
        stops = [(index, way.stop) for index, way in enumerate(self.tree.ways) if way.stop]
        is_crossed = any((stop.target in inside) != (fork in self.tree.forks_around(way)) for way, stop in stops)
        if kind == "parallel" or not body or is_crossed or any(self._has_handler(step) for step in inside):
            return body
        item = self.scene.clause(unit or 0).words("value") or say("embedded.item", self.language)
        label = tidy(say("embedded.for_each", self.language, item=without_determiners(item)))
        return [f.ForEach(label=label, body=body, quote=self.quote(unit))]

    def _has_handler(self, step: int) -> bool:
        return self.tree.after(step).at > self.tree.before(step).at + 1

    def quote(self, unit: int | None) -> str | None:
        return None if unit is None or self.scene.is_known(unit) else self.scene.clause(unit).text

    def _choice(self, fork: int) -> list[f.Block]:
        _, unit, ways = self.tree.forks[fork]
        openers = [self.tree.ways[way].unit for way in ways]
        contents = [self.of_way(way) for way in ways]
        if not any(contents):
            self.unused += [opener for opener in openers if opener is not None and self.scene.condition(opener).said]
            return []
        first = next((block.label for block in contents[0] if isinstance(block, f.Step)), "")
        conditions = [*map(self.scene.condition, openers)]
        question, answers = worded(conditions, self.language, self._said_of(fork, "depends")[1], first)
        if len(ways) == 1 and [move.code for move in self.state.moves if move.unit == unit] in (["goto"], ["until"]):
            question, answers = self._repeating(unit or 0)
        branches = [
            f.Branch(condition=answer, blocks=blocks, quote=self.quote(opener), key=f"way {way}")
            for way, opener, answer, blocks in zip(ways, openers, answers, contents, strict=True)
        ]
        is_inclusive = self._said_of(fork, "both")[0] and len(ways) > 1 and all(map(_goes_on, contents))
        if is_inclusive:
            for index, opener in enumerate(openers):
                named = tidy(self.scene.condition(opener).said) or getattr([*contents[index], None][0], "label", None)
                branches[index] = branches[index].model_copy(update={"condition": named})
            return [f.OneOrMore(branches=branches, key=f"fork {fork}", quote=self.quote(unit))]
        return [f.Choice(label=question, branches=branches, key=f"fork {fork}", quote=self.quote(unit))]

    def _repeating(self, unit: int) -> tuple[str, list[str | None]]:
        until = next((m.unit for m in self.state.moves if m.code == "until" and 0 <= m.unit - unit < 4), None)
        decision = self.scene.condition(until).decision(self.language)
        if decision:
            return decision.question, [decision.otherwise]
        return say("embedded.again", self.language), [say("base.yes", self.language)]

    def _said_of(self, fork: int, code: str) -> tuple[bool, str]:
        """Whether an aside with this code stands just before the choice, or within or just after it. And its value."""
        told = [move for move in self.state.moves if move.code in (*STORY, code)]
        openers = {self.tree.ways[way].unit for way in self.tree.forks[fork].ways}
        for index, move in enumerate(told):
            after = [other for other in told[index + 1 : index + 3] if other.code != "step"][:1]
            before = [other for other in told[:index] if other.code in ("if", "or")][-1:] * (code == "both")
            nearest = after if after and after[0].code in ("if", "or") else before
            if move.code == code and nearest and nearest[0].unit in openers:
                return True, self.scene.clause(move.unit).words("value")
        return False, ""

    def _handler(self, fork: int) -> list[f.Block]:
        """Its own way becomes an edit. The normal way, if it was told, stands in line."""
        kind, unit, (own, *normal) = self.tree.forks[fork]
        way, at = self.tree.before(fork)
        host = next((item for item in reversed(self.tree.ways[way].items[:at]) if item >= 0), None)
        place = len(self.handlers)
        blocks, usual = self.of_way(own), [block for other in normal for block in self.of_way(other)]
        clause = self.scene.clause(unit or 0)
        if host is None or not blocks:
            self.unused.append(unit or 0)
            return usual
        rejoin = self.following(self.tree.after(fork)) if usual and kind != "remind" and _goes_on(blocks) else None
        if usual and kind != "remind" and _goes_on(blocks) and not rejoin:
            blocks.append(f.End(assumed=True))
        said = clause.words("value") or duration_words(f"{clause.text} {self.quote(host)}")
        handler = f.OnEvent(
            trigger="error" if kind == "fail" else "timer",
            label=tidy(said),
            timer=None if kind == "fail" else duration(said) or duration(clause.text),
            interrupting=kind != "remind",
            blocks=[block for block in blocks if kind != "remind" or not isinstance(block, f.GoTo)] or blocks,
            quote=clause.text,
        )
        self.handlers.insert(place, AddHandler(target=self.name_of(host), handler=handler, rejoin=rejoin))
        return usual


def _goes_on(blocks: list[f.Block]) -> bool:
    last = blocks[-1] if blocks else None
    if isinstance(last, f.Choice) and len(last.branches) > 1:
        return any(_goes_on(branch.blocks) for branch in last.branches)
    return not isinstance(last, f.End | f.GoTo)
