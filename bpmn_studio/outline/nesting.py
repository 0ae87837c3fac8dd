"""Which element of a scope is written under which."""

from collections import defaultdict

from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process.nodes import BoundaryEventNode


class Nesting:
    """Loops aside, each element belongs to the last one that every path to it passes: its dominator.

    One that a single flow reaches follows that flow. One at which paths meet follows the block of its dominator.
    """

    def __init__(self, skeleton: Skeleton, scope_id: str) -> None:
        shown = (k for k in skeleton.flow.order(scope_id) if k in skeleton.nodes and k not in skeleton.merges)
        unattached = (key for key in shown if not isinstance(skeleton.nodes[key], BoundaryEventNode))
        order = [key for host in unattached for key in (host, *skeleton.handlers(host))]
        self.rank = {key: index for index, key in enumerate(order)}
        self.sources: defaultdict[str, list[str]] = defaultdict(list)
        for key in order:
            for following in (*map(skeleton.target, skeleton.outs[key]), *skeleton.handlers(key)):
                self.sources[following].append(key)
        self.roots: list[str] = []
        self.unreached: set[str] = set()
        self.meetings: defaultdict[str, list[str]] = defaultdict(list)
        self._follows: dict[str, str] = {}
        self._dominator: dict[str, str | None] = {}
        for key in order:
            self._settle(key)
        # Sets of elements as bits, by rank: each with all that it dominates.
        self._held = {key: 1 << index for key, index in self.rank.items()}
        for key in reversed(order):
            if (dominator := self._dominator[key]) is not None:
                self._held[dominator] |= self._held[key]

    def _settle(self, key: str) -> None:
        earlier = [source for source in self.sources[key] if self.rank[source] < self.rank[key]]
        dominator = earlier[0] if earlier else None
        for source in earlier[1:]:
            dominator = self._common(dominator, source)
        self._dominator[key] = dominator
        if not earlier:
            self.unreached.add(key)
        if dominator is None:
            self.roots.append(key)
        elif len(earlier) == 1:
            self._follows[key] = dominator
        else:
            self.meetings[dominator].append(key)

    def _common(self, one: str | None, other: str | None) -> str | None:
        while one is not None and other is not None and one != other:
            if self.rank[one] < self.rank[other]:
                one, other = other, one
            one = self._dominator[one]
        return one if one == other else None

    def follows(self, key: str, source: str) -> bool:
        return self._follows.get(key) == source

    def size(self, key: str) -> int:
        return self._held[key].bit_count()

    def holds(self, key: str, other: str) -> bool:
        return bool(self._held[key] >> self.rank[other] & 1)
