"""Lines in a few words, and what a process means whatever its merges."""

from collections import Counter

from bpmn_studio.outline.lines import Line
from bpmn_studio.outline.revising import revise
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.nodes import FLOW_NODES

EMPTY = ProcessArtifact(language="en")
_WORDS = {
    "end": {"kind": "end"},
    "together": {"kind": "parallel"},
    "and": {"kind": "branch"},
    "reminder": {"kind": "handler", "variant": "timer", "text": "3 days"},
    "deadline": {"kind": "handler", "variant": "timer", "text": "5 days", "interrupts": True},
}


def typed(text):
    """Two spaces a level. A line's id is its words, and its number as well if it is not a step or a question."""
    rows = [row for row in text.splitlines() if row.strip()]
    margin = min(len(row) - len(row.lstrip()) for row in rows)
    lines = []
    for number, row in enumerate(rows):
        words, depth = row.strip(), (len(row) - len(row.lstrip()) - margin) // 2
        if words in _WORDS:
            fields = {"id": f"{words}{number}", **_WORDS[words]}
        elif words.startswith("-> "):
            fields = {"id": f"jump{number}", "kind": "go_to", "target": words[3:]}
        elif words.endswith(":"):
            fields = {"id": f"{words[:-1]}{number}", "kind": "branch", "text": words[:-1]}
        elif words.endswith("?"):
            fields = {"id": words[:-1], "kind": "decision", "text": words}
        elif words.startswith("# "):
            fields = {"id": words[2:], "kind": "phase", "text": words[2:]}
        else:
            role, _, label = words.rpartition(": ")
            fields = {"id": label, "kind": "step", "text": label, "role": role or None}
        lines.append(Line(depth=depth, is_new=True, **fields))
    return lines


def written(lines, artifact=EMPTY):
    revision = revise(artifact, typed(lines) if isinstance(lines, str) else lines)
    assert not revision.refusals, revision.refusals
    return apply_edits(artifact, revision.edits, Source(origin="edited")).artifact


def shown(lines):
    return [f"{'  ' * line.depth}{line.text or line.target or line.kind}" for line in lines]


def meaning(artifact):
    """Each element with what it is and where, and each flow with where it leads once it is past any merges."""
    flow = Flow(artifact)
    merges = {
        key
        for key in flow.nodes
        if flow.is_join(key) and len(flow.outs[key]) == 1 and not flow.outs[key][0].condition
        if getattr(flow.nodes[key], "gateway_type", "") == "Exclusive"
    }

    def arrival(key, passed=()):
        return arrival(flow.outs[key][0].target_id, (*passed, key)) if key in merges and key not in passed else key

    traits = ("type", "gateway_type", "event_type", "attached_to_ref", "cancel_activity", "is_throwing", "parent_id")
    nodes = {
        key: [getattr(node, trait, None) for trait in traits]
        for key, node in flow.nodes.items()
        if isinstance(node, FLOW_NODES) and key not in merges
    }
    flows = Counter(
        (edge.source_id, " ".join((edge.condition or "").split()), arrival(edge.target_id))
        for edge in flow.edges.values()
        if edge.source_id not in merges
    )
    return nodes, flows
