"""Orders lanes and pools from top to bottom, so that hand-overs and messages are short."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import permutations

from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.process.parts import Lane

_MOST_TRIED_IN_FULL = 5
_MOST_ORDERED = 30


def ordered_lanes(scene: Scene) -> list[Lane]:
    """The artifact's lanes. Those that were just added at the end go where they fit best; the first stays on top."""
    lanes = [*scene.artifact.lanes]
    drawn = {key: shape for diagram in scene.artifact.diagrams for key, shape in diagram.shapes.items()}
    traffic: Counter[tuple[str, str]] = Counter()
    for link in scene.links.values():
        if link.kind == "SequenceFlow":
            traffic[scene.nodes[link.source].lane_id or "", scene.nodes[link.target].lane_id or ""] += 1
    for siblings in scene.lanes_in.values():
        settled = [*siblings]
        while len(settled) > 1 and settled[-1] not in drawn and scene.lanes[settled[-1]].origin != "imported":
            settled.pop()
        is_pinned = any(drawn[key].pinned for key in siblings if key in drawn)
        if is_pinned or len(settled) == len(siblings) or len(siblings) > _MOST_ORDERED:
            continue
        order = _cheapest(settled, siblings[len(settled) :], lambda order: _distance(order, traffic), first=1)
        places = [index for index, lane in enumerate(lanes) if lane.id in siblings and scene.lanes[lane.id] is lane]
        for index, lane_id in zip(places, order, strict=False):
            lanes[index] = scene.lanes[lane_id]
    return lanes


def ordered_participants(scene: Scene, participants: list[str], before: Mapping[str, Rect]) -> list[str]:
    """Those that were drawn before keep their order."""
    if not 1 < len(participants) <= _MOST_ORDERED:
        return participants
    messages = [
        [(scene.participant_of(end), _depth_in_pool(scene, end)) for end in (link.source, link.target)]
        for link in scene.links.values()
        if link.kind == "MessageFlow"
    ]
    # In lanes: a message that passes through a pool crosses whatever is in it.
    height = {p: 2 * len(scene.leaf_lanes(p) or [p]) if scene.members.get(p) else 1 for p in participants}

    def cost(order: list[str]) -> float:
        tops, total = {}, 0.0
        for participant in order:
            tops[participant], total = total, total + height[participant]
        ends = ([tops[p] + share * height[p] for p, share in ends if p in tops] for ends in messages)
        outside_below = sum(index for index, p in enumerate(order) if not scene.members.get(p))
        return sum(abs(ys[0] - ys[-1]) for ys in ends if ys) + 0.01 * outside_below

    tops = {p: before[frame].top for p in participants if (frame := scene.frame_of(p) or "") in before}
    return _cheapest(sorted(tops, key=tops.__getitem__), [p for p in participants if p not in tops], cost, first=0)


def _depth_in_pool(scene: Scene, element_id: str) -> float:
    """How far down its pool an element is, from 0 to 1."""
    if element_id not in scene.nodes:
        return 0.5
    *outer, process_id = element_id, *scene.ancestors(element_id)
    leaves, lane_id = scene.leaf_lanes(process_id), scene.nodes[outer[-1]].lane_id
    return (leaves.index(lane_id) + 0.5) / len(leaves) if lane_id in leaves else 0.5


def _distance(order: list[str], traffic: Counter[tuple[str, str]]) -> float:
    place = {lane_id: index for index, lane_id in enumerate(order)}
    return sum(count * abs(place[a] - place[b]) for (a, b), count in traffic.items() if a in place and b in place)


def _cheapest(settled: list[str], new: list[str], cost: Callable[[list[str]], float], first: int) -> list[str]:
    """`new` among `settled`, at position `first` or later. Of equally good orders, the one as given wins."""
    if len(settled) == first and len(new) <= _MOST_TRIED_IN_FULL:
        return min(([*settled, *rest] for rest in permutations(new)), key=cost)
    order = settled
    for item in new:
        order = min(([*order[:at], item, *order[at:]] for at in range(len(order), first - 1, -1)), key=cost)
    return order
