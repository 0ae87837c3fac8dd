"""What the page shows on top of a diagram, and the approved export leaves out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from bpmn_studio.process.artifact import ProcessArtifact


@dataclass(frozen=True)
class Overlay:
    """Element ids. A finding's value is its severity: `error`, `warning` or `info`."""

    assumed: Collection[str] = frozenset()
    changed: Collection[str] = frozenset()
    removed: Collection[str] = frozenset()
    lit: Collection[str] = frozenset()
    findings: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, int] = field(default_factory=dict)

    def states(self, element_id: str) -> list[str]:
        groups = {"assumed": self.assumed, "changed": self.changed, "removed": self.removed, "lit": self.lit}
        return [state for state, ids in groups.items() if element_id in ids]


def assumed_ids(artifact: ProcessArtifact) -> frozenset[str]:
    kinds = (artifact.nodes, artifact.edges, artifact.message_flows, artifact.lanes, artifact.pools)
    return frozenset(element.id for elements in kinds for element in elements if element.origin == "assumed")
