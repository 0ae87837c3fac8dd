"""Differences in what arrows say, in messages, and in the documents that steps use."""

from collections.abc import Iterator

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.differences.difference import Difference
from bpmn_studio.process.differences.frames import called
from bpmn_studio.process.evidence import EditsBetween
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.naming import Name, name_of
from bpmn_studio.process.nodes import AnyGatewayNode
from bpmn_studio.process.parts import BPMNEdge, DataAssociation, MessageFlow


def of_arrows(old: Flow, new: Flow, key: str) -> Iterator[Difference]:
    """Those out of one node. The conditions that come and go with a gateway's kind are told with that."""
    if key not in old.nodes or old.outs[key] == new.outs[key]:
        return
    is_split, source = new.is_split(key), {"name": [name_of(new, key)]}
    if is_split and is_fork(old, key) != is_fork(new, key):
        return
    for edge in new.outs[key]:
        was = old.edges.get(edge.id)
        words: dict[str, list[Name]] = {**source, "condition": [edge.condition or ""]}
        if was is None:
            if edge.condition and is_split:
                yield Difference("added", edge.id, "branch", words)
            elif is_split and (following := first_after(new, edge)) in old.nodes:
                yield Difference("added", edge.id, "branch_to", source | {"step": [name_of(new, following)]})
        elif (was.condition or "") != (edge.condition or ""):
            yield _reworded(was, edge, source, "condition" if is_split else "arrow")
        elif was.origin == "assumed" and edge.origin != "assumed" and was.target_id == edge.target_id:
            yield Difference("changed", edge.id, "branch_confirmed" if edge.condition else "arrow_confirmed", words)
    for edge in old.outs[key]:
        if edge.id not in new.edges and edge.condition and old.is_split(key):
            yield Difference("removed", edge.id, "branch_removed", source | {"condition": [edge.condition]})


def cut_arrows(old: Flow, new: Flow, edits: EditsBetween) -> Iterator[Difference]:
    """Those with no words that were removed for their own sake, and not along with a step."""
    for edge in [old.edges[key] for key in sorted(edits.by("remove") & old.edges.keys())]:
        if not edge.condition and (edge.id not in new.edges or new.edges[edge.id].target_id != edge.target_id):
            following = name_of(old, first_after(old, edge), with_place=False)
            yield Difference(
                "removed", edge.id, "arrow_removed", {"name": [name_of(old, edge.source_id)], "step": [following]}
            )


def first_after(flow: Flow, edge: BPMNEdge) -> str:
    """Where a flow leads, past the gateways that have no name."""
    key, seen = edge.target_id, {edge.source_id}
    while isinstance(flow.nodes[key], AnyGatewayNode) and not flow.nodes[key].label and key not in seen:
        seen.add(key)
        key = next(iter(flow.successors(key)), key)
    return key


def is_fork(flow: Flow, key: str) -> bool:
    return getattr(flow.nodes[key], "gateway_type", None) == "Parallel"


def _reworded(was: BPMNEdge, now: BPMNEdge, source: dict[str, list[Name]], sentence: str) -> Difference:
    if not now.condition:
        return Difference("changed", now.id, "arrow_blank", source | {"condition": [was.condition or ""]})
    words: dict[str, list[Name]] = {**source, "condition": [now.condition]}
    if now.expression and now.expression != now.condition:
        return Difference("changed", now.id, "condition_alone", {**words, "expression": [now.expression]})
    return Difference("changed", now.id, sentence, words)


def of_messages(before: ProcessArtifact, after: ProcessArtifact, old: Flow, new: Flow) -> Iterator[Difference]:
    """A message that comes or goes with its step is not told apart."""
    was, now = ({message.id: message for message in each.message_flows} for each in (before, after))
    if was == now:
        return
    names: dict[str, Name] = {pool.id: called(pool) for pool in (*before.pools, *after.pools)}
    names |= {key: name_of(new, key) for key in new.nodes if key in old.nodes}

    def ends(message: MessageFlow) -> dict[str, list[Name]]:
        is_kept = message.source_id in names and message.target_id in names
        return {"source": [names[message.source_id]], "target": [names[message.target_id]]} if is_kept else {}

    for key, message in (was | now).items():
        if not (between := ends(message)):
            continue
        if key not in now:
            yield Difference("removed", key, "message_removed", between)
        elif key not in was or (was[key].source_id, was[key].target_id) != (message.source_id, message.target_id):
            yield Difference("added", key, "message", between)
        elif was[key].label != message.label:
            sentence = "message_renamed" if message.label else "message_blank"
            yield Difference("changed", key, sentence, between | {"name": [message.label or was[key].label]})


def of_documents(before: ProcessArtifact, after: ProcessArtifact, old: Flow, new: Flow) -> Iterator[Difference]:
    """Between steps and documents that are in both versions."""
    was, now = ({_use(link) for link in each.data_associations if not link.is_hidden} for each in (before, after))
    for step, data, direction in sorted(was ^ now):
        if all(key in old.nodes and key in new.nodes for key in (step, data)):
            sentence = direction if (step, data, direction) in now else f"no_{direction}"
            yield Difference("changed", step, sentence, {"name": [name_of(new, step)], "data": [name_of(new, data)]})


def _use(link: DataAssociation) -> tuple[str, str, str]:
    is_input = link.association_type == "input"
    step, data = (link.target_ref, link.source_ref) if is_input else (link.source_ref, link.target_ref)
    return step, data, link.association_type
