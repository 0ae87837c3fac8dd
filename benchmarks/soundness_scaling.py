"""How the time of a verdict, and of a whole review, grows with the process.

python -m benchmarks.soundness_scaling
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from benchmarks.gaps_processes import generated_processes
from bpmn_studio.critic.review import review
from bpmn_studio.critic.soundness.verdict import check_soundness
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import ActivityNode, BoundaryEventNode


def chained(count: int) -> ProcessArtifact:
    """That many of the gap benchmark's processes, each going on where the one before ends."""
    nodes, edges, last_flow = [], [], None
    for index, (_, part) in enumerate(islice(generated_processes(0), count)):
        flow = Flow(part)
        start, end = flow.order(part.process_id)[0], flow.open_end()
        dropped = {start if index else None, end if index < count - 1 else None}
        for node in part.nodes:
            fields = {"id": f"{index}.{node.id}", "lane_id": None, "default_flow": None}
            if isinstance(node, BoundaryEventNode):
                fields["attached_to_ref"] = f"{index}.{node.attached_to_ref}"
            nodes += [node.model_copy(update=fields)] if node.id not in dropped else []
        leaving = None
        for edge in part.edges:
            fields = {name: f"{index}.{getattr(edge, name)}" for name in ("id", "source_id", "target_id")}
            if edge.target_id in dropped:
                leaving = fields["source_id"]
            else:
                edges.append(
                    edge.model_copy(update=fields | ({"source_id": last_flow} if edge.source_id in dropped else {}))
                )
        last_flow = leaving
    return ProcessArtifact(nodes=nodes, edges=edges)


def least_milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) * 1000


def main() -> None:
    print(f"{'nodes':>6}{'steps':>7}{'findings':>10}{'sound':>7}{'verdict CPU ms':>16}{'review CPU ms':>15}")
    for count in (3, 12, 45, 95):
        artifact = chained(count)
        result, steps = review(artifact, "en"), sum(isinstance(node, ActivityNode) for node in artifact.nodes)
        verdict_time = least_milliseconds(partial(check_soundness, artifact))
        review_time = least_milliseconds(partial(review, artifact, "en"))
        sizes = f"{len(artifact.nodes):6}{steps:7}{len(result.findings):10}"
        print(f"{sizes}{result.sound!s:>7}{verdict_time:16.1f}{review_time:15.1f}")


if __name__ == "__main__":
    main()
