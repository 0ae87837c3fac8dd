"""Processes for tests in a few lines: whole ones from fragments, and faulty ones from chains of arrows."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from bpmn_studio.base.language import Language
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.edits import Confirm, SetStart
from bpmn_studio.process.fragments import Block, Branch, Choice, End, Step

_GATEWAYS = {"x": "Exclusive", "+": "Parallel", "o": "Inclusive"}


def step(label: str, role: str | None = "Clerk", **fields: Any) -> Step:
    return Step(label=label, role=role, **fields)


def choice(label: str, branches: dict[str, Sequence[Block]]) -> Choice:
    return Choice(label=label, branches=[Branch(condition=c, blocks=[*blocks]) for c, blocks in branches.items()])


def whole(*blocks: Block, language: Language = "en") -> ProcessArtifact:
    """With a trigger, and an outcome unless the blocks have their own."""
    artifact = build([*blocks] if isinstance(blocks[-1], End) else [*blocks, End(label="Done")], language=language)
    return apply_edits(artifact, [SetStart(label="Order arrives"), Confirm()]).artifact


def sketch(*chains: str, **parts: Any) -> ProcessArtifact:
    """Chains such as "start > x:Large? > [Yes] Sign > end". A node's text is its id.

    `x:`, `+:` and `o:` are gateways, named only if the rest is a question. `changes` gives nodes further fields.
    """
    nodes: dict[str, dict[str, Any]] = {}
    edges = []
    for chain in chains:
        links = [re.findall(r"^(?:\[(.*)\] )?(.*)$", link)[0] for link in chain.split(" > ")]
        nodes |= {name: _node(name) for _, name in links}
        for (_, source), (condition, target) in pairwise(links):
            edges.append({"id": f"{source}>{target}", "source_id": source, "target_id": target})
            edges[-1]["condition"] = condition or None
    for name, fields in parts.pop("changes", {}).items():
        nodes[name] = {**nodes.get(name, _node(name)), **fields}
    return ProcessArtifact.model_validate({"nodes": [*nodes.values()], "edges": edges, "language": "en", **parts})


def _node(name: str) -> dict[str, Any]:
    kind, _, label = name.partition(":")
    if kind in _GATEWAYS:
        return {"id": name, "type": "Gateway", "gateway_type": _GATEWAYS[kind], "label": label * label.endswith("?")}
    if name.startswith("start"):
        return {"id": name, "type": "StartEvent", "label": "Order arrives"}
    if name.startswith(("end", "stop")):
        result = "terminate" if name.startswith("stop") else "none"
        return {"id": name, "type": "EndEvent", "label": "Done", "event_type": result}
    return {"id": name, "type": "UserTask", "label": name, "role": "Clerk"}


def on(host: str, trigger: str = "timer", *, interrupting: bool = True) -> dict[str, Any]:
    """The fields that make a sketch's node a boundary event."""
    return {"type": "BoundaryEvent", "attached_to_ref": host, "event_type": trigger, "cancel_activity": interrupting}


def inside(parent: str, *names: str) -> dict[str, dict[str, Any]]:
    return {parent: {"type": "SubProcess"}} | {name: {"parent_id": parent} for name in names}


def two_parties(ours: str, theirs: Sequence[str], *messages: tuple[str, str], **changes: Any) -> ProcessArtifact:
    """Two pools, with a message flow for each pair."""
    their_nodes = {node.id for node in sketch(*theirs).nodes}
    moved = {name: {"process_id": "Theirs", "role": "Bank", **changes.pop(name, {})} for name in their_nodes}
    return sketch(
        *ours.split("; "),
        *theirs,
        changes=moved | changes,
        other_processes=[{"id": "Theirs"}],
        pools=[
            {"id": "Us", "name": "Clerk", "process_id": "Process_1", "origin": "imported"},
            {"id": "Them", "name": "Bank", "process_id": "Theirs", "origin": "imported"},
        ],
        message_flows=[{"id": f"{a}~{b}", "source_id": a, "target_id": b} for a, b in messages],
    )


def id_of(artifact: ProcessArtifact, label: str) -> str:
    return next(node.id for node in artifact.nodes if node.label == label)
