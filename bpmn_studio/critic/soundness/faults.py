"""Reads a counterexample back in terms of the diagram: where it goes wrong, and which choice led there."""

from __future__ import annotations

from dataclasses import dataclass

from bpmn_studio.critic.routes import Routes
from bpmn_studio.critic.soundness.game import Move
from bpmn_studio.critic.soundness.net import Junction, Net, Place
from bpmn_studio.critic.soundness.search import Counterexample, FaultKind
from bpmn_studio.process.nodes import Value


class Fault(Value):
    """`at` is the node that waits, merges, loops or never runs, and `path` a run that gets there.

    `fork` is the split to blame, and `taken` the flows or boundary events by which the run left it.
    `flows` are those on which a deadlock waits in vain, or those by which work arrives twice.
    """

    kind: FaultKind
    at: str
    path: list[str] = []
    fork: str | None = None
    taken: list[str] = []
    flows: list[str] = []
    is_about_message: bool = False
    is_about_errand: bool = False


@dataclass(frozen=True)
class _Token:
    """A token on `place`, made by the move with that index out of the token `parent`."""

    place: Place
    move: int
    parent: _Token | None


def diagnose(found: Counterexample, net: Net, routes: Routes) -> Fault:
    if found.kind == "dead_step":
        first = min(found.steps, key=routes.rank.__getitem__)
        return Fault(kind="dead_step", at=first, path=[first])
    ids = [each for place in net.first for each in place.trail]
    for move in found.moves:
        ids += [move.junction.id, *(each for place in move.given for each in place.trail)]
    path = [each for each in ids if each in routes.nodes or each in routes.edges]
    if found.kind == "double_work":
        return _double_work(found, path, routes)
    waiting = [place.target for place in found.tokens if place.scopes and place.target.id]
    # A sub-process only waits for what is stuck inside it.
    waiting.sort(key=lambda junction: (bool(junction.completes), routes.rank[junction.id]))
    if found.kind == "endless":
        moving = [junction for junction in waiting if junction.join == "one"]
        return Fault(kind="endless", at=(moving or waiting)[0].id if waiting else path[-1], path=path)
    return _deadlock(found, waiting, path)


def _deadlock(found: Counterexample, waiting: list[Junction], path: list[str]) -> Fault:
    tokens = set(found.tokens)

    def awaited(junction: Junction) -> list[Place]:
        if junction.is_race:
            return [heard for place in junction.outs for heard in place.target.hears]
        return junction.hears or [place for place in junction.ins if place not in tokens]

    def is_cause(junction: Junction) -> bool:
        """Whether it waits for something other than work that is itself stuck."""
        return not _leading_to(awaited(junction), junction) & tokens

    stuck = next((j for j in waiting if not j.completes and is_cause(j)), waiting[0])
    missing = awaited(stuck)
    needed = _leading_to(missing, stuck)
    wrong_turns = [
        move
        for move in found.moves
        if move.junction.id and needed.intersection(move.junction.outs) and not needed.intersection(move.given)
    ]
    turn = wrong_turns[-1] if wrong_turns else None
    return Fault(
        kind="deadlock",
        at=stuck.id,
        path=[*path, stuck.id],
        fork=turn.junction.id if turn else None,
        taken=_first_ids(turn.given) if turn else [],
        flows=[place.trail[-1] for place in missing if place.trail],
        is_about_message=bool(stuck.hears or stuck.is_race),
    )


def _leading_to(places: list[Place], avoided: Junction) -> set[Place]:
    found, todo, seen = set(places), list(places), {avoided}
    while todo:
        source = todo.pop().source
        if source and source not in seen:
            seen.add(source)
            found.update(source.ins, source.hears)
            todo += [*source.ins, *source.hears]
    return found


def _double_work(found: Counterexample, path: list[str], routes: Routes) -> Fault:
    """Follows the two tokens back, to where their ways met and then to where they parted."""
    doubled = found.tokens[0]
    flow = next((routes.edges[each] for each in doubled.trail if each in routes.edges), None)
    first, second = _two_tokens(found.moves, doubled)
    merge = found.moves[second.move].junction
    while first.parent and second.parent and first.place is second.place:
        merge = found.moves[second.move].junction
        first, second = first.parent, second.parent
    if flow and flow.source_id in routes.errands and merge.id not in routes.errands:
        return Fault(kind="double_work", at=flow.target_id, path=path, is_about_errand=True)
    made_first = {token.move: token for token in _lineage(first)}
    parted = next((token for token in _lineage(second) if token.move in made_first and token.move >= 0), None)
    return Fault(
        kind="double_work",
        at=merge.id or doubled.target.id,
        path=path,
        fork=(found.moves[parted.move].junction.id or None) if parted else None,
        taken=_first_ids([made_first[parted.move].place, parted.place]) if parted else [],
        flows=[token.place.trail[-1] for token in (first, second) if token.place.trail],
        is_about_message=not doubled.scopes,
    )


def _two_tokens(moves: list[Move], doubled: Place) -> tuple[_Token, _Token]:
    lying: dict[Place, _Token] = {}
    older = None
    for index, move in enumerate(moves):
        taken = [place for place in (*move.junction.ins, *move.junction.hears) if place.bit & move.taken]
        parent = lying.get(taken[0], _Token(taken[0], -1, None)) if taken else None
        older = lying.get(doubled)
        lying.update({place: _Token(place, index, parent) for place in move.given})
    return older or lying[doubled], lying[doubled]


def _lineage(token: _Token | None) -> list[_Token]:
    found = []
    while token:
        found.append(token)
        token = token.parent
    return found


def _first_ids(places: list[Place]) -> list[str]:
    return list(dict.fromkeys(place.trail[0] for place in places if place.trail and place.scopes))
