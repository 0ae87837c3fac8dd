"""Finds the edits that make a process say what some lines do."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.text import one_line
from bpmn_studio.outline.checking import check
from bpmn_studio.outline.elements import is_plain
from bpmn_studio.outline.lines import Item, Line, LinesRefused, nested
from bpmn_studio.outline.plan import Plan
from bpmn_studio.outline.reading import plan_of
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.outline.wiring import Wiring
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.rewiring import Alteration, Arrow, Newcomer, Rewire

_READINGS = 20


@dataclass
class Revision:
    """`refusals` and `notes` are by line. New lines that are refused are left out, and the others take effect.

    If a refused line is in the process already, nothing takes effect: `edits` is None.
    """

    edits: list[e.Edit] | None = None
    refusals: dict[str, StudioError] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)


def revise(artifact: ProcessArtifact, lines: list[Line]) -> Revision:
    skeleton, revision = Skeleton(artifact), Revision()
    for _ in range(_READINGS):
        try:
            plan = plan_of(lines, skeleton)
            check(plan, lines, skeleton)
            revision.edits, revision.notes = _edits_for(plan, skeleton), plan.notes
            break
        except LinesRefused as refusal:
            refused = {line.id for line in refusal.lines}
            revision.refusals |= dict.fromkeys(refused, refusal)
            dropped = {line.id: line for line in _with_contents(nested(lines), refused)}
            if not dropped or any(not line.is_new or key in skeleton.nodes for key, line in dropped.items()):
                break
            revision.left_out += dropped
            lines = [line for line in lines if line.id not in dropped]
    return revision


def _with_contents(items: list[Item], ids: set[str]) -> Iterator[Line]:
    for item in items:
        yield from item.lines() if item.line.id in ids else _with_contents(item.children, ids)


def _edits_for(plan: Plan, skeleton: Skeleton) -> list[e.Edit]:
    wiring = Wiring(plan, skeleton)
    nodes = plan.nodes | wiring.merges
    main, edits = skeleton.artifact.process_id, list[e.Edit]()
    arrows = []
    for key, edge in wiring.edges.items():
        old = skeleton.edges.get(key)
        if old and old.source_id == edge.source_id and old.condition != edge.condition:
            edits.append(e.Rename(target=key, label=edge.condition or ""))
        if not old or (old.source_id, old.target_id) != (edge.source_id, edge.target_id):
            ends = {"source": edge.source_id, "target": edge.target_id, "before": old.target_id if old else None}
            arrows.append(Arrow(id=key, condition=edge.condition, assumed=edge.origin == "assumed", **ends))
    rewire = Rewire(
        added=[_newcomer(node, main) for key, node in nodes.items() if key not in skeleton.nodes],
        altered=[x for key in nodes if key in skeleton.nodes and (x := _alteration(nodes[key], plan, skeleton))],
        arrows=arrows,
        removed=[key for key in (*skeleton.edges, *skeleton.nodes) if key not in wiring.edges and key not in nodes],
    )
    reworded = (edit for key in plan.lines if key in skeleton.nodes for edit in _rewording(nodes[key], skeleton))
    return [*([rewire] if rewire != Rewire() else []), *edits, *reworded]


def _newcomer(node: n.BPMNNode, main: str) -> Newcomer:
    host = node.attached_to_ref if isinstance(node, n.BoundaryEventNode) else None
    inside = node.parent_id or node.process_id or main
    return Newcomer(node=node, inside=inside, source=host, assumed=node.origin == "assumed")


def _alteration(node: n.BPMNNode, plan: Plan, skeleton: Skeleton) -> Alteration | None:
    old, line, fields = skeleton.nodes[node.id], plan.lines.get(node.id), dict[str, object]()
    if (scope := node.parent_id or node.process_id or skeleton.artifact.process_id) != skeleton.flow.scope_of(old.id):
        fields["inside"] = scope
    if isinstance(node, n.BoundaryEventNode) and isinstance(old, n.BoundaryEventNode):
        if node.attached_to_ref != old.attached_to_ref:
            fields["source"] = node.attached_to_ref
        if node.cancel_activity != old.cancel_activity:
            fields["interrupts"] = node.cancel_activity
    elif isinstance(node, n.EndEventNode) and isinstance(old, n.EndEventNode):
        if line and not line.variant and node.event_type != old.event_type:
            fields["terminates"] = node.event_type == "terminate"
    elif isinstance(node, n.ActivityNode) and not node.role and one_line(getattr(old, "role", None) or ""):
        fields["loses_role"] = True
    return Alteration.model_validate({"target": node.id, **fields}) if fields else None


def _rewording(node: n.BPMNNode, skeleton: Skeleton) -> Iterator[e.Edit]:
    """An emptied line is being typed again, so its element keeps its name meanwhile."""
    old = skeleton.nodes[node.id]
    is_confirmed = old.origin == "assumed" and node.origin != "assumed" and is_plain(old) and is_plain(node)
    if is_confirmed and node.label != old.label:
        yield e.Rename(target=node.id, label=node.label)
    elif is_confirmed:
        yield e.Confirm(targets=[node.id])
    elif node.label and node.label != one_line(old.label) and not (is_plain(node) and is_plain(old)):
        yield e.Rename(target=node.id, label=node.label)
    if isinstance(node, n.ActivityNode) and node.role and node.role != one_line(getattr(old, "role", None) or ""):
        yield e.Reassign(target=node.id, role=node.role)
