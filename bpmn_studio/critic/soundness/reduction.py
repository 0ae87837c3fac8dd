"""Folds sequences, matching splits and joins, and loops into single places. No fold changes the verdict.

A well-nested process shrinks to one place, in linear time. What is left is where a fault can be.
"""

from collections import deque
from dataclasses import dataclass, field

from bpmn_studio.critic.soundness.net import Junction, Net, Place

_MATCHING = {("one", "one"), ("all", "all"), ("some", "some"), ("one", "some"), ("all", "some")}


@dataclass
class _Agenda:
    """The junctions to look at again, each queued once, and those that are folded away."""

    queue: deque[Junction]
    queued: set[Junction]
    gone: set[Junction] = field(default_factory=set)

    def add(self, *junctions: Junction | None) -> None:
        for junction in junctions:
            if junction and junction not in self.queued:
                self.queued.add(junction)
                self.queue.append(junction)


def reduce(net: Net) -> None:
    agenda = _Agenda(deque(net.junctions), {*net.junctions, net.sink})
    while agenda.queue:
        junction = agenda.queue.popleft()
        agenda.queued.remove(junction)
        if junction in agenda.gone:
            continue
        if len(junction.outs) > 1:
            _fold_branches(junction, net.sink, agenda)
            _fold_loops(junction, agenda)
        if junction.is_local and junction.split != "listed":
            _fold_end(junction, net.sink, agenda)
            _fold_sequence(junction, net.sink, agenda)
    net.junctions = [junction for junction in net.junctions if junction not in agenda.gone]


def _pass_through(place: Place, junction: Junction) -> None:
    place.trail.append(junction.id)
    if junction.is_step:
        place.steps.append(junction.id)


def _fold_end(junction: Junction, sink: Junction, agenda: _Agenda) -> None:
    if junction.outs or not junction.ins or (len(junction.ins) > 1 and (junction.is_step or junction.join != "one")):
        return
    for place in junction.ins:
        _pass_through(place, junction)
        place.target = sink
        agenda.add(place.source)
    agenda.gone.add(junction)


def _fold_sequence(junction: Junction, sink: Junction, agenda: _Agenda) -> None:
    if len(junction.ins) != 1 or len(junction.outs) != 1 or junction.ins == junction.outs:
        return
    kept, folded = junction.ins[0], junction.outs[0]
    if kept.source and kept.source.is_race:
        return
    _pass_through(kept, junction)
    kept.trail += folded.trail
    kept.steps += folded.steps
    kept.target = folded.target
    if kept.target is not sink:
        kept.target.ins[kept.target.ins.index(folded)] = kept
    agenda.gone.add(junction)
    agenda.add(kept.source, kept.target)


def _fold_branches(split: Junction, sink: Junction, agenda: _Agenda) -> None:
    if split.split == "listed" or split.is_race:
        return
    first_to: dict[Junction, Place] = {}
    folded: set[Place] = set()
    for place in split.outs:
        twin = first_to.setdefault(place.target, place)
        if twin is place or place.source is None:
            continue
        if place.target is sink or (split.split, place.target.join) in _MATCHING:
            twin.steps += place.steps
            if split.split == "all":
                twin.trail += place.trail
            if split.default in (twin, place):
                split.default = None
            folded.add(place)
    _drop(folded, split, agenda)


def _fold_loops(split: Junction, agenda: _Agenda) -> None:
    """Drops each way back to the split itself, or to a merge that leads only to the split."""
    if split.split != "one" or not split.is_local or (split.join != "one" and len(split.ins) > 1):
        return
    if len(split.ins) > 1:
        loops = {place for place in split.outs if place.target is split and not place.steps}
    else:
        merge = split.ins[0].source if split.ins else None
        if not merge or merge.join != "one" or not merge.is_local or len(merge.outs) > 1 or merge.split == "listed":
            return
        loops = {place for place in split.outs if place.target is merge}
    if len(loops) < len(split.outs):
        split.ins[0].steps += [step for place in split.outs if place in loops for step in place.steps]
        _drop(loops, split, agenda)


def _drop(places: set[Place], source: Junction, agenda: _Agenda) -> None:
    targets = dict.fromkeys(place.target for place in source.outs if place in places)
    source.outs = [place for place in source.outs if place not in places]
    for target in targets:
        target.ins = [place for place in target.ins if place not in places]
        agenda.add(target, source)
