"""The graph that some lines describe."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bpmn_studio.outline.lines import Line
from bpmn_studio.process.nodes import BoundaryEventNode, BPMNNode


@dataclass(eq=False)
class Way:
    """A flow, with no merges yet. `id` and `condition` are a branch's, and `jump` is the line that sent it on.

    Into a gateway that waits, the ways of one `bundle` are alternatives, and enter as one.
    """

    source: str
    target: str = ""
    id: str | None = None
    condition: str | None = None
    is_assumed: bool = False
    bundle: str = ""
    jump: Line | None = None


@dataclass
class Plan:
    """`lines` are those that are elements, and `roots` the elements that nothing is meant to lead to.

    `notes` name, by line, what was assumed for it or is still missing.
    """

    nodes: dict[str, BPMNNode] = field(default_factory=dict)
    ways: list[Way] = field(default_factory=list)
    lines: dict[str, Line] = field(default_factory=dict)
    roots: set[str] = field(default_factory=set)
    notes: dict[str, str] = field(default_factory=dict)

    def reach(self, origins: Iterable[str], *, backwards: bool = False, avoiding: Iterable[str] = ()) -> set[str]:
        """The origins, and all that they lead to or that leads to them."""
        links = [(way.source, way.target) for way in self.ways]
        links += [(x.attached_to_ref, x.id) for x in self.nodes.values() if isinstance(x, BoundaryEventNode)]
        neighbours = defaultdict(list)
        for source, target in links:
            neighbours[target if backwards else source].append(source if backwards else target)
        barred, found = set(avoiding), set[str]()
        todo = list(origins)
        while todo:
            if (key := todo.pop()) not in found and key not in barred:
                found.add(key)
                todo += neighbours[key]
        return found
