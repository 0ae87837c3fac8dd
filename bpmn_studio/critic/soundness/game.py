"""How tokens move in a net. A state is an integer with a bit for each place that holds one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from bpmn_studio.critic.soundness.net import Junction, Net, Place


class Ready(NamedTuple):
    """A junction that can fire, and the tokens that it would take."""

    junction: Junction
    taken: int


class Move(NamedTuple):
    junction: Junction
    taken: int
    given: list[Place]


def bits(places: Iterable[Place]) -> int:
    mask = 0
    for place in places:
        mask |= place.bit
    return mask


class Game:
    def __init__(self, net: Net) -> None:
        self.places = net.places()
        self.inside: defaultdict[str, int] = defaultdict(int)
        for index, place in enumerate(self.places):
            place.bit = 1 << index
            for scope in place.scopes:
                self.inside[scope] |= place.bit
        self.first = bits(net.first)
        self.can_cancel = any(junction.terminates or junction.escapes for junction in net.junctions)
        self._spent = bits(e.spent for junction in net.junctions for e in junction.escapes if e.spent)
        self._work = bits(place for place in self.places if place.scopes)
        self._upstream: dict[Place, int] = {}

    @cached_property
    def bail_outs(self) -> int:
        """The flows by which a plain choice leads to a terminate end, which need never be kept waiting.

        Whatever could happen meanwhile can also happen after one of the choice's other ways, unless a message
        or an inclusive join can tell the difference.
        """
        if any(not place.scopes for place in self.places):
            return 0
        watched = 0
        for place in self.places:
            watched |= self.upstream(place) if place.target.join == "some" else 0
        return bits(
            place
            for place in self.places
            if place.target.terminates
            and (choice := place.source)
            and choice.split == "one"
            and not bits(choice.outs) & watched
            and not all(way.target.terminates for way in choice.outs)
        )

    def marked(self, state: int) -> Iterator[Place]:
        state &= ~self._spent
        while state:
            lowest = state & -state
            yield self.places[lowest.bit_length() - 1]
            state ^= lowest

    def is_finished(self, state: int) -> bool:
        """Messages that nobody read may be left over."""
        return not state & self._work

    def ready(self, state: int) -> list[Ready]:
        found: list[Ready] = []
        joins: set[Junction] = set()
        for place in self.marked(state):
            junction = place.target
            if not place.scopes:
                found += [Ready(junction, place.bit)] if junction.opened_by_message else []
            elif junction.hears:
                found += [Ready(junction, place.bit | heard.bit) for heard in junction.hears if heard.bit & state]
                found += [Ready(junction, place.bit)] if junction.interruptions else []
            elif junction.join == "one":
                candidate = Ready(junction, place.bit)
                if junction.is_local or next(self.moves(state, candidate), None):
                    found.append(candidate)
            elif junction not in joins:
                joins.add(junction)
                if self._can_join(junction, state):
                    found.append(Ready(junction, bits(junction.ins) & state))
        return found

    def _can_join(self, join: Junction, state: int) -> bool:
        if join.join == "all":
            return all(place.bit & state for place in join.ins)
        # BPMN's inclusive join waits for each token that can reach an empty flow in, and no full one.
        to_empty = to_full = 0
        for place in join.ins:
            if place.bit & state:
                to_full |= self.upstream(place)
            else:
                to_empty |= self.upstream(place)
        return not state & to_empty & ~to_full

    def upstream(self, way_in: Place) -> int:
        """The places that lead to a join's way in without passing the join."""
        if way_in not in self._upstream:
            mask, todo, seen = way_in.bit, [way_in], {way_in.target}
            while todo:
                source = todo.pop().source
                if source and source not in seen:
                    seen.add(source)
                    mask |= bits(source.ins)
                    todo += source.ins
            self._upstream[way_in] = mask
        return self._upstream[way_in]

    def moves(self, state: int, ready: Ready) -> Iterator[Move]:
        junction, taken = ready
        if junction.hears and not taken & bits(junction.hears):
            yield from (Move(junction, taken, way) for way in junction.interruptions)
            return
        if junction.terminates:
            taken |= state & self.inside[junction.terminates]
        if junction.completes:
            running = state & self.inside[junction.completes]
            left_behind = running | state & bits(e.spent for e in junction.escapes if e.spent)
            for escape in junction.escapes:
                if escape.spent is None:
                    yield Move(junction, taken | left_behind, escape.outs)
                elif not state & escape.spent.bit:
                    yield Move(junction, 0, [*escape.outs, escape.spent])
            if running:
                return
            taken |= left_behind
        for way in _ways_out(junction, state):
            yield Move(junction, taken, way + junction.sends)


def _ways_out(junction: Junction, state: int) -> Iterator[list[Place]]:
    """Lazily, and small ones first: an inclusive split has very many, and a fault shows in the first few."""
    outs = junction.outs
    if junction.split == "listed":
        yield from junction.ways
    elif junction.split == "all" or len(outs) < 2:
        yield outs
    elif junction.split == "one":
        for place in outs:
            if not (junction.is_race and place.target.hears) or state & bits(place.target.hears):
                yield [place]
    else:
        if junction.default:
            yield [junction.default]
        others = [place for place in outs if place is not junction.default]
        for size in range(1, len(others) + 1):
            yield from map(list, combinations(others, size))
