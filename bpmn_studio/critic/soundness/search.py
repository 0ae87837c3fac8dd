"""Searches a net's states for a fault, following one order of the moves whose order cannot matter."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bpmn_studio.critic.soundness.game import Game, Move, Ready, bits
from bpmn_studio.critic.soundness.net import Junction, Net, Place

BUDGET = 400_000
"""Moves made, plus places looked at in order to choose them."""

FaultKind = Literal["deadlock", "double_work", "endless", "dead_step"]


class OverBudgetError(Exception):
    pass


@dataclass(frozen=True)
class Counterexample:
    """`moves` lead from the outset to the fault, where `tokens` lie. `steps` can never run."""

    kind: FaultKind
    moves: list[Move] = field(default_factory=list)
    tokens: list[Place] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)


class Search:
    def __init__(self, net: Net, budget: int = BUDGET) -> None:
        self.net = net
        self.game = Game(net)
        self.budget = budget
        self.graph: dict[int, list[tuple[Move, int]]] = {}
        self.partly_expanded: set[int] = set()

    def find_fault(self) -> Counterexample | None:
        """None if the net is sound. Raises `OverBudgetError`."""
        found = self._explore(self.game.first, self._chosen(self.game.first))
        while not found and (stuck := self._stuck_states()):
            # A move that was put off may be the one that cancels the stuck work.
            put_off = [state for state in stuck if state in self.partly_expanded] if self.game.can_cancel else []
            if not put_off:
                return self._at("endless", stuck[-1])
            for state in put_off:
                self.partly_expanded.remove(state)
                found = found or self._explore(state, self.game.ready(state))
        return found or self._dead_steps()

    def _explore(self, origin: int, ready: list[Ready]) -> Counterexample | None:
        stack = [(origin, self._open(origin, ready))]
        while stack:
            state, moves = stack[-1]
            move = next(moves, None)
            if move is None:
                if not self.graph[state] and not self.game.is_finished(state):
                    return self._at("deadlock", state)
                stack.pop()
                continue
            self._spend(1 + len(move.given))
            rest = state & ~move.taken
            if doubled := [place for place in move.given if place.bit & rest]:
                return Counterexample("double_work", [*self._moves_to(state), move], doubled)
            after = rest | bits(move.given)
            self.graph[state].append((move, after))
            if after not in self.graph:
                stack.append((after, self._open(after, self._chosen(after))))
        return None

    def _open(self, state: int, ready: list[Ready]) -> Iterator[Move]:
        self.graph[state] = []
        return (move for each in ready for move in self.game.moves(state, each))

    def _spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OverBudgetError

    def _chosen(self, state: int) -> list[Ready]:
        """One junction if nothing that the others can do has a bearing on it, and else all of them."""
        ready = self.game.ready(state)
        self._spend(state.bit_count() // 4)
        if len(ready) > 1:
            if bail_out := next((each for each in ready if each.taken & self.game.bail_outs), None):
                return [bail_out]
            for each in ready:
                if self._is_independent(each, state):
                    self.partly_expanded.add(state)
                    return [each]
        return ready

    def _is_independent(self, ready: Ready, state: int) -> bool:
        """Holds its tokens still, and follows all the others to every place that they might reach."""
        junction, held = ready
        if junction.completes:
            if state & self.game.inside[junction.completes]:
                return False
        elif not junction.is_local:
            return False
        watched = held
        if junction.join == "some":
            for place in junction.ins:
                watched |= self.game.upstream(place)
        reached = state & ~held
        if reached & watched:
            return False
        todo = list(self.game.marked(reached))
        self._spend(len(todo) // 4)
        missing: dict[Junction, int] = {}
        passed: set[Junction] = set()
        while todo:
            place = todo.pop()
            other = place.target
            if other.join == "all":
                missing[other] = missing.get(other, len(other.ins)) - 1
                if missing[other]:
                    continue
            elif other.join == "some" and any(held & self.game.upstream(way_in) for way_in in other.ins):
                # The join waits for the held token, unless that token may come in by this very flow.
                if held & self.game.upstream(place):
                    return False
                continue
            if other in passed:
                continue
            passed.add(other)
            self._spend(len(other.outs))
            for out in (*other.outs, *other.sends):
                if out.bit & watched:
                    return False
                if not out.bit & reached:
                    reached |= out.bit
                    todo.append(out)
        return True

    def _stuck_states(self) -> list[int]:
        """Those that cannot finish, in the order in which they were found."""
        before = defaultdict(list)
        for state, moves in self.graph.items():
            for _, after in moves:
                before[after].append(state)
        self._spend(len(self.graph) // 4)
        todo = [state for state in self.graph if self.game.is_finished(state)]
        can_finish = set(todo)
        while todo:
            fresh = set(before[todo.pop()]) - can_finish
            can_finish |= fresh
            todo += fresh
        return [state for state in self.graph if state not in can_finish]

    def _dead_steps(self) -> Counterexample | None:
        ever_marked = 0
        for state in self.graph:
            ever_marked |= state
        fired = {move.junction for moves in self.graph.values() for move, _ in moves}
        dead = [junction.id for junction in self.net.junctions if junction.is_step and junction not in fired]
        dead += [step for place in self.game.places if not place.bit & ever_marked for step in place.steps]
        return Counterexample("dead_step", steps=dead) if dead else None

    def _at(self, kind: FaultKind, state: int) -> Counterexample:
        return Counterexample(kind, self._moves_to(state), list(self.game.marked(state)))

    def _moves_to(self, goal: int) -> list[Move]:
        """The shortest way among the moves seen."""
        came_by: dict[int, tuple[Move, int] | None] = {self.game.first: None}
        queue = deque([self.game.first])
        while goal not in came_by:
            state = queue.popleft()
            for move, after in self.graph[state]:
                if after not in came_by:
                    came_by[after] = (move, state)
                    queue.append(after)
        moves = []
        while last := came_by[goal]:
            moves.append(last[0])
            goal = last[1]
        return moves[::-1]
