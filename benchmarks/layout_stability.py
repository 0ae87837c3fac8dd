"""How still the picture stays from turn to turn, beside laying it out afresh each time.

usage: python -m benchmarks.layout_stability

A pair of nodes that a turn did not touch keeps its order if the first is still left of, level with or right of
the second, and still above, level with or below it. Centres within a pixel are level.
"""

import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from pathlib import Path

from benchmarks.layout_samples import Sampler
from bpmn_studio.base.settings import load_settings
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import ActivityNode, BPMNNode
from bpmn_studio.studio import Studio

DATA = Path(__file__).parent / "data"


def untouched(before: ProcessArtifact, after: ProcessArtifact) -> list[str]:
    """The nodes that are the same in both, and have kept a flow in and a flow out if they had any."""
    old, new = Flow(before), Flow(after)

    def said(node: BPMNNode) -> BPMNNode:
        # Only an activity's lane is anyone's choice.
        return node.model_copy(
            update={"origin": "stated"} | ({} if isinstance(node, ActivityNode) else {"lane_id": None})
        )

    def has_moved(key: str) -> bool:
        sides = ((old.predecessors(key), new.predecessors(key)), (old.successors(key), new.successors(key)))
        return all(set(then).isdisjoint(now) for then, now in sides if then) and any(then for then, _ in sides)

    return [
        key
        for key, node in old.nodes.items()
        if key in new.nodes and said(node) == said(new.nodes[key]) and not has_moved(key)
    ]


def tally(before: ProcessArtifact, after: ProcessArtifact) -> Counter[str]:
    counts: Counter[str] = Counter()
    drawings = [artifact.diagrams[0].shapes if artifact.diagrams else {} for artifact in (before, after)]
    keys = [key for key in untouched(before, after) if all(key in shapes for shapes in drawings)]
    for pair in combinations(keys, 2):
        then, now = (_order(*(Rect.of(shapes[key]) for key in pair)) for shapes in drawings)
        counts["pairs"] += 1
        counts["kept"] += then == now
        counts["reversed"] += any(a * b < 0 for a, b in zip(then, now, strict=True))
    return counts


def _order(a: Rect, b: Rect) -> list[int]:
    return [(difference > 1) - (difference < -1) for difference in (a.cx - b.cx, a.cy - b.cy)]


def replayed(name: str) -> Iterator[list[ProcessArtifact]]:
    """Each chat's artifact after every message, with the embedded analyst."""
    cases = tomllib.loads((DATA / name).read_text("utf-8"))["case"]
    with (
        tempfile.TemporaryDirectory() as home,
        Studio(load_settings(home=home, provider="embedded", database_url=None)) as studio,
    ):
        for case in cases:
            interview, versions = studio.create("es" if case["id"].startswith("es") else "en"), []
            for message in case["messages"]:
                studio.say(interview, message)
                versions.append(studio.artifact(interview))
            yield versions


def edited_at_random(seed: int, turns: int = 10) -> list[ProcessArtifact]:
    sampler = Sampler(seed)
    versions = [lay_out(sampler.process(12))]
    for _ in range(turns):
        versions.append(lay_out(sampler.edited(versions[-1])))
    return versions


def report(name: str, histories: Iterable[list[ProcessArtifact]]) -> None:
    turns = [turn for versions in histories for turn in pairwise(versions) if turn[0].diagrams != turn[1].diagrams]
    afresh = [(lay_out(before, fresh=True), lay_out(after, fresh=True)) for before, after in turns]
    print(f"{name}: {len(turns)} turns that changed the picture")
    for label, changes in (("as drawn", turns), ("afresh", afresh)):
        total = sum((tally(*change) for change in changes), Counter[str]())
        shares = [total[what] / (total["pairs"] or 1) for what in ("kept", "reversed")]
        print(f"  {label}: {total['pairs']} pairs, {shares[0]:.1%} keep their order, {shares[1]:.1%} are reversed")


def main() -> None:
    for name in ("interviews.toml", "long-interviews.toml"):
        report(name, replayed(name))
    report("random edits of every kind", map(edited_at_random, range(20)))


if __name__ == "__main__":
    main()
