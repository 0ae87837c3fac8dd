"""The process as the browser needs it: our SVG, and what lies where in it."""

import hashlib

from bpmn_studio.base.language import Language
from bpmn_studio.diagram.overlay import Overlay, assumed_ids
from bpmn_studio.diagram.svg import render_svg
from bpmn_studio.interview.records import InterviewView
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.editing.builder import TASK_KINDS
from bpmn_studio.process.flow import Flow, step_numbers
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.naming import timer_in_words
from bpmn_studio.process.positions import Diagram
from bpmn_studio.ui.visit import Json

_STEP_KINDS: dict[type, str] = {node_class: kind for kind, node_class in TASK_KINDS.items()}
_FAMILIES = {n.ActivityNode: "step", n.AnyGatewayNode: "gateway", n.EventNode: "event", n.Node: "other"}


def drawing(view: InterviewView, language: Language, diagram_id: str | None, known_key: str | None) -> Json | None:
    """None if the browser has this drawing already."""
    artifact = view.artifact
    diagrams = artifact.diagrams if artifact.nodes else []
    diagram = next((d for d in diagrams if d.id == diagram_id), diagrams[0] if diagrams else None)
    lit, badges = view.question.about if view.question else [], _badges(view)
    looks = (view.id, view.artifact_hash, diagram and diagram.id, view.changed_ids, lit, badges, language)
    key = hashlib.sha256(repr(looks).encode()).hexdigest()
    if key == known_key:
        return None
    flow, numbers = Flow(artifact), step_numbers(artifact)
    overlay = Overlay(assumed_ids(artifact), set(view.changed_ids), lit=set(lit), findings=badges, numbers=numbers)
    elements = elements_of(artifact, diagram) if diagram else {}
    told = [node_id for scope in flow.scopes() for node_id in flow.order(scope)]
    return {
        "key": key,
        "hash": view.artifact_hash,
        "diagram": diagram and diagram.id,
        "diagrams": [{"id": d.id, "name": _name_of(d, i, flow, language)} for i, d in enumerate(diagrams)],
        "svg": diagram and render_svg(artifact, diagram.id, overlay=overlay, language=language),
        "elements": elements,
        "order": [element_id for element_id in dict.fromkeys([*told, *elements]) if element_id in elements],
        "step_count": len(numbers),
        "front_matter": {"name": artifact.process_name, **artifact.front_matter.model_dump()},
    }


def _badges(view: InterviewView) -> dict[str, str]:
    """On the first element of each finding. What must be fixed wins."""
    findings = sorted(view.findings, key=lambda finding: finding.severity == "must_fix")
    return {f.elements[0]: "error" if f.severity == "must_fix" else "warning" for f in findings if f.elements}


def _name_of(diagram: Diagram, index: int, flow: Flow, language: Language) -> str:
    subject = flow.nodes.get(diagram.subject_id or "")
    if index == 0:
        return say("ui.diagram.main", language)
    return (subject and subject.label) or diagram.name or say("ui.diagram.numbered", language, number=index + 1)


def elements_of(artifact: ProcessArtifact, diagram: Diagram) -> dict[str, Json]:
    flow, numbers = Flow(artifact), step_numbers(artifact)
    insides = {d.subject_id: d.id for d in artifact.diagrams}
    found: list[Json] = [
        _node(node, flow, language_of(artifact)) | {"number": numbers.get(node.id), "inside": insides.get(node.id)}
        for node in artifact.nodes
        if not isinstance(node, n.DataObjectNode)
    ]
    found += [
        _element(edge.id, "SequenceFlow", "flow", edge.condition, edge.origin)
        | {"source": edge.source_id, "target": edge.target_id}
        for edge in flow.edges.values()
    ]
    found += [_element(m.id, "MessageFlow", "flow", m.label, m.origin) for m in artifact.message_flows]
    found += [
        _element(pool.id, "Pool", "pool", pool.name, pool.origin) | {"is_outside": pool.process_id is None}
        for pool in artifact.pools
        if not pool.is_hidden
    ]
    found += [
        _element(lane.id, "Lane", "lane", lane.name, lane.origin)
        | {"parent": lane.parent_id or lane.sub_process_id or lane.process_id}
        | {"scope": lane.sub_process_id or lane.process_id or artifact.process_id}
        for lane in artifact.lanes
    ]
    return {element["id"]: element | _place(element["id"], diagram, artifact.diagrams) for element in found}


def _element(element_id: str, kind: str, family: str, label: str | None, origin: str) -> Json:
    return {"id": element_id, "kind": kind, "family": family, "label": label or "", "origin": origin}


def _node(node: n.BPMNNode, flow: Flow, language: Language) -> Json:
    family = next(name for node_class, name in _FAMILIES.items() if isinstance(node, node_class))
    element = _element(node.id, node.type, family, node.label, node.origin)
    element |= {"description": node.description, "notes": node.notes, "scope": flow.scope_of(node.id)}
    if isinstance(node, n.EventNode) and node.event_type == "timer":
        element["timer"] = timer_in_words(node.timer or "", language)
    if isinstance(node, n.SubProcessNode):
        element["has_steps"] = bool(flow.members(node.id))
    if isinstance(node, n.ActivityNode):
        element |= {"role": node.role, "variant": _STEP_KINDS.get(type(node))}
    if isinstance(node, n.GatewayNode):
        element["variant"] = node.gateway_type.lower()
    if flow.is_split(node.id):
        element |= {"is_split": True, "outs": [edge.id for edge in flow.outs[node.id]]}
    return element


def _place(element_id: str, diagram: Diagram, diagrams: list[Diagram]) -> Json:
    """Its position here, or else the diagram that shows it."""
    if shape := diagram.shapes.get(element_id):
        box = {"x": shape.x, "y": shape.y, "width": shape.width, "height": shape.height}
        return {
            "box": box,
            "label_box": shape.label,
            "is_vertical": shape.is_vertical,
            "is_expanded": shape.is_expanded,
        }
    if (route := diagram.routes.get(element_id)) and route.points:
        return {"points": route.points, "label_box": route.label}
    return {"diagram": next((d.id for d in diagrams if element_id in d.shapes or element_id in d.routes), None)}
