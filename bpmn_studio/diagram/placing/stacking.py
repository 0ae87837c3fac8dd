"""Phase 4: orders the tracks from top to bottom, so that few risers cross them."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.placing.parts import BELOW, Cell, Riser, Track

# Costs, in crossings.
_THROUGH_SHAPE = 1.5
_AGAINST_BOUNDARY = 3.0
_OPPOSED_ON_CORNER = 0.9
_SHARED_CORNER = 0.3
_AGAINST_HABIT = 0.22
_WRONG_SIDE = 0.04
_WORTH_A_CHANGE = 0.6
_ROUNDS = 3
_LARGEST_KNOT = 24
_PLACINGS_PER_TRACK = 4
_CLEARANCE = 6


def stack(tracks: list[Track], before: Mapping[str, Rect]) -> None:
    """Gives every track its rank. Where flows still cross, those tracks are taken out and put back in other orders."""
    stacker = _Stacker(tracks, before)
    stacker.insert([track for track in tracks if not track.is_spine], tracks)
    effort = _PLACINGS_PER_TRACK * max(len(tracks), 20)
    for knot in _knots(tracks):
        left, right = min(track.left for track in knot), max(track.right for track in knot)
        region = [track for track in tracks if track.left < right and left < track.right]
        loose = [track for track in region if not track.is_spine]
        if len(loose) > _LARGEST_KNOT or stacker.placings > effort:
            continue
        longest_first = sorted(loose, key=lambda track: (track.weight < 1, track.left - track.right))
        least, ranks = _cost(region), [track.rank for track in tracks]
        for order, flip in ((loose, -1), (longest_first, 1), (longest_first, -1)):
            if stacker.placings > effort:
                break
            stacker.insert(order, region, flip)
            if (cost := _cost(region)) < least - _WORTH_A_CHANGE:
                least, ranks = cost, [track.rank for track in tracks]
            if least < 1:
                break
        for track, rank in zip(tracks, ranks, strict=True):
            track.rank = rank


def _cost(tracks: list[Track]) -> float:
    tolls = sum(riser.weight * toll(other, riser.x) for _, riser, other in passings(tracks))
    return tolls + sum(_corner_cost(track, None, 0) for track in tracks)


def _knots(tracks: list[Track]) -> list[list[Track]]:
    """The movable tracks that are involved in crossings of flows, in groups that overlap."""
    tangled = {
        involved: None
        for track, riser, other in passings(tracks)
        if riser.weight * toll(other, riser.x) >= 1
        for involved in (track, riser.other, other)
        if involved and not involved.is_spine
    }
    knots: list[list[Track]] = []
    for track in sorted(tangled, key=lambda track: track.left):
        if knots and track.left < max(other.right for other in knots[-1]):
            knots[-1].append(track)
        else:
            knots.append([track])
    return knots


def passings(tracks: list[Track]) -> Iterator[tuple[Track, Riser, Track]]:
    """Each riser, from its own track, with each track that it crosses."""
    ordered = sorted(tracks, key=lambda track: track.rank or 0)
    ranks = [track.rank or 0 for track in ordered]
    for track, rank in zip(ordered, ranks, strict=True):
        for riser in track.risers:
            far = _far_rank(riser) or 0
            if far > rank or riser.other is None:
                for other in ordered[bisect_right(ranks, min(rank, far)) : bisect_left(ranks, max(rank, far))]:
                    if other.left < riser.x < other.right:
                        yield track, riser, other


def cell_at(track: Track, x: float) -> Cell | None:
    for cell in track.cells:
        if abs(cell.x - x) < cell.reach + _CLEARANCE:
            return cell
    return None


def toll(track: Track, x: float) -> float:
    """What it costs to pass a track at x."""
    return track.weight + (_THROUGH_SHAPE if cell_at(track, x) else 0)


def _far_rank(riser: Riser) -> float | None:
    other = riser.other
    return riser.far_rank if other is None else other.rank


def _corner_cost(track: Track, moved: Track | None, moved_rank: float) -> float:
    """For risers that leave one of the track's cells on the same side, or a boundary event on the wrong one."""
    rank = moved_rank if track is moved else track.rank
    cost = 0.0
    used: dict[tuple[Cell, bool], Riser] = {}
    for riser in track.contested:
        far = moved_rank if moved and riser.other is moved else _far_rank(riser)
        if far is None or rank is None:
            continue
        if riser.wanted_side and (far > rank) != (riser.wanted_side == BELOW):
            cost += _AGAINST_BOUNDARY
        if riser.cell and riser.cell.kind != "satellite":
            first = used.setdefault((riser.cell, far > rank), riser)
            if first is not riser:
                opposed = first.is_outgoing != riser.is_outgoing or first.weight != riser.weight
                share = _OPPOSED_ON_CORNER if opposed else _SHARED_CORNER if riser.is_outgoing else 0.02
                is_message = (first.other is None) != (riser.other is None)
                cost += share * (1 if riser.cell.kind != "activity" else 0.4 if is_message else 0.1)
    return cost


class _Stacker:
    def __init__(self, tracks: list[Track], before: Mapping[str, Rect]) -> None:
        self.placings = 0
        self._in_band: defaultdict[int, list[Track]] = defaultdict(list)
        for track in tracks:
            cells = [riser.cell for riser in track.risers]
            track.contested = [r for r in track.risers if r.wanted_side or (r.cell and cells.count(r.cell) > 1)]
            for band in range(track.first_band, track.last_band + 1):
                self._in_band[band].append(track)
        self._spine_rank = {band: band + 0.5 for band in self._in_band}
        self._former_y = {
            track: next((before[cell.id].cy for cell in track.cells if cell.id in before), None) for track in tracks
        }
        for band, members in self._in_band.items():
            self._choose_spine(band, [track for track in members if track.cells and track.weight == 1])

    def _choose_spine(self, band: int, candidates: list[Track]) -> None:
        """The band's stretches of the main path, which all get the same y."""
        spine: list[Track] = []
        for track in [t for t in candidates if any(cell.is_main for cell in t.cells)] or candidates[:1]:
            if not any(_overlap(track, other) for other in spine):
                spine.append(track)
                track.is_spine, track.rank = True, band + 0.5

    def insert(self, order: list[Track], region: list[Track], flip: int = 1) -> None:
        """Places the tracks one by one, then moves those in trouble. At `flip` -1 each first leans the other way."""
        for track in order:
            track.rank = None
        for track in order:
            self._place(track, flip)
        for round_number in range(_ROUNDS):
            troubled = {t for track, riser, other in passings(region) for t in (track, riser.other, other)}
            for track in region:
                if _corner_cost(track, None, 0) >= _SHARED_CORNER:
                    troubled.update((track, *(riser.other for riser in track.risers)))
            leaning = flip < 0 and not round_number
            if not [track for track in order if (leaning or track in troubled) and self._place(track)]:
                break

    def _place(self, track: Track, flip: int = 1) -> bool:
        """Moves the track to its cheapest place among those that it overlaps, and says whether it moved."""
        self.placings += 1
        bands = range(track.first_band, track.last_band + 1)
        left, right = track.left - _CLEARANCE, track.right + _CLEARANCE
        near = {
            other: other.rank
            for band in bands
            for other in self._in_band[band]
            if other.left < right and left < other.right
            if other.rank is not None and other is not track and int(other.rank) == band
        }
        fences = sorted({*near.values(), *bands, bands.stop, *(self._spine_rank[band] for band in bands)})
        slots = [(low + high) / 2 for low, high in pairwise(fences)]
        costs = self._costs(track, near, slots, flip)
        best = min(range(len(slots)), key=lambda slot: (round(costs[slot], 6), -track.side * slot))
        if track.rank is not None and costs[bisect_left(fences, track.rank) - 1] <= costs[best] + 1e-6:
            return False
        # Next to its neighbour on the spine's side: the tracks that come later go outside it.
        low, high = fences[best], fences[best + 1]
        track.rank = low + (high - low) * (0.499 if low % 1 >= 0.5 else 0.501)
        if high - low < 1e-6:
            self._spread(int(track.rank))
        return True

    def _costs(self, track: Track, near: dict[Track, float], slots: list[float], flip: int) -> list[float]:
        steps = [0.0] * (len(slots) + 1)

        def charge(low: float, high: float, cost: float) -> None:
            steps[bisect_left(slots, low)] += cost
            steps[bisect_left(slots, high)] -= cost

        own = [(riser, far) for riser in track.risers if (far := self._likely_rank(riser, track)) is not None]
        former = self._former_y[track]
        for other, rank in near.items():
            for riser, far in own:
                if riser.other is not other and other.left < riser.x < other.right and far != rank:
                    cost = riser.weight * toll(other, riser.x)
                    charge(*((-math.inf, rank) if far > rank else (rank, math.inf)), cost)
            if former is not None and (other_former := self._former_y[other]) not in (None, former):
                charge(*((-math.inf, rank) if former > (other_former or 0) else (rank, math.inf)), _AGAINST_HABIT)
            for riser in other.risers:
                if riser.other is track or not track.left < riser.x < track.right:
                    continue
                end = self._likely_rank(riser, track)
                # A riser between two of the neighbours is met from both of its ends.
                if end is not None and (riser.other not in near or end > rank):
                    charge(min(rank, end), max(rank, end), riser.weight * toll(track, riser.x))
        partners = [track, *dict.fromkeys(riser.other for riser in track.risers if riser.other)]
        turning_points = sorted(partner.rank for partner in partners[1:] if partner.rank is not None)
        corners: dict[int, float] = {}
        home = next((far for riser, far in own if riser.other and int(far) == track.first_band), None)
        costs = []
        for slot, cost in zip(slots, accumulate(steps), strict=False):
            zone = bisect_left(turning_points, slot)
            if zone not in corners:
                corners[zone] = sum(_corner_cost(partner, track, slot) for partner in partners if partner.contested)
            pivot = self._spine_rank[int(slot)] if home is None else home
            # A branch of a branch goes on outwards.
            side = track.side * flip if pivot == self._spine_rank[int(pivot)] else pivot - self._spine_rank[int(pivot)]
            costs.append(cost + corners[zone] + _WRONG_SIDE * ((slot - pivot) * side < 0))
        return costs

    def _likely_rank(self, riser: Riser, placing: Track) -> float | None:
        """Where a riser ends. For a track that has no place yet its band will do, if that is another one."""
        rank, other = _far_rank(riser), riser.other
        if rank is None and other and (other.last_band < placing.first_band or other.first_band > placing.last_band):
            return other.first_band + 0.5
        return rank

    def _spread(self, band: int) -> None:
        """Evens out the ranks before floating point runs out of numbers between them."""
        ranked = sorted(
            ((rank, track) for track in self._in_band[band] if (rank := track.rank) is not None and int(rank) == band),
            key=lambda pair: pair[0],
        )
        for start, half in (
            (band, [t for r, t in ranked if r % 1 < 0.5]),
            (band + 0.5, [t for r, t in ranked if r % 1 > 0.5]),
        ):
            for index, track in enumerate(half, 1):
                track.rank = start + index / (2 * len(half) + 2)


def _overlap(a: Track, b: Track) -> bool:
    return a.left < b.right + _CLEARANCE and b.left < a.right + _CLEARANCE
