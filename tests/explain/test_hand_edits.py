"""After any run of hand edits, each reply names exactly what changed, and no label disagrees with its data."""

import os
import re
from random import Random

import pytest

from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.text import one_line
from bpmn_studio.bpmn.reader import read_bpmn
from bpmn_studio.explain.changes import tell_changes
from bpmn_studio.language.folding import fold
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.process import nodes as n
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.diff import diff
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.normal import normalised
from tests.explain.hand_edits import LENGTHS, hand_edits, with_unique_names
from tests.process.strategies import random_process

RUNS = int(os.environ.get("BPMN_TEST_RUNS", "60"))
EDITS_A_RUN = 15
# Lanes follow from roles, and the others are told through the element that they point at.
UNTOLD_FIELDS = {"lane_id", "default_flow", "data_object_ref", "member_ids", "process_id"}
VAGUE = re.compile("“”|«»|some details|algunos detalles|how the steps connect|cómo se conectan")


def facts(artifact):
    """What a reader of the diagram and its inspector can see of each element."""
    nodes = {x.id: x.model_dump(exclude=UNTOLD_FIELDS) for x in artifact.nodes if not isinstance(x, n.DataObjectNode)}
    arrows = {x.id: {"label": x.condition or "", "origin": x.origin} for x in artifact.edges}
    messages = {x.id: {"label": x.label, "ends": (x.source_id, x.target_id)} for x in artifact.message_flows}
    return nodes | arrows | messages | {x.id: {"label": x.name} for x in (*artifact.lanes, *artifact.pools)}


def loops(artifact):
    """The number of independent cycles."""
    flow = Flow(artifact)
    links = [(key, other) for key in flow.nodes for other in flow.successors(key)]
    looped = [source for source, target in links if source in flow.reach([target])]
    rings = {frozenset(flow.reach([key]) & flow.reach([key], backwards=True)) for key in looped}
    return len(looped) - len(set(looped)) + len(rings)


def assert_says_all(before, after, reply):
    was, now = facts(before), facts(after)

    def is_named(*texts):
        return any(one_line(text) in reply for text in texts)

    renamed_roles = {was[x.id]["label"] for x in after.lanes if x.id in was and was[x.id] != now[x.id]}
    for key in {x.id for x in (*before.nodes, *after.nodes)} & {*was, *now}:
        old, new = was.get(key, {}), now.get(key, {})
        changed = {name for name in {*old, *new} if old.get(name) != new.get(name)}
        changed -= {"role"} if old.get("role") in renamed_roles else set()
        labels = [each["label"] for each in (old, new) if each.get("label") not in (None, "", "Start", "End")]
        # A decision goes into a phase with the steps around it.
        if labels and changed - ({"parent_id"} if "role" not in new else set()):
            assert is_named(*labels), (key, changed)
        if old and new and "label" in changed and new["label"]:
            assert is_named(new["label"]), key
        if "role" in changed and new.get("role"):
            assert is_named(new["role"]), key
    for edge in before.edges:
        if edge.id in now and now[edge.id]["label"] != was[edge.id]["label"]:
            assert is_named(now[edge.id]["label"] or edge.condition), edge
    old_roles, new_roles = ({fold(x.name) for x in each.lanes if x.origin != "assumed"} for each in (before, after))
    assert [name for name in (old_roles ^ new_roles) - {"system"} if name not in fold(reply)] == []


def assert_says_no_more(before, after, edits, differences):
    was, now, old, new = facts(before), facts(after), Flow(before), Flow(after)
    for difference in differences:
        key = difference.element_id
        if difference.sentence.startswith("moved"):
            is_named = edits[0].op == "move" and key == edits[0].target
            assert is_named or edits[0].op == "make_parallel" or old.scope_of(key) != new.scope_of(key), difference
        elif difference.sentence in ("rearranged", "arrow_removed"):
            assert old.edges != new.edges
        elif difference.sentence.endswith(("input", "output")):
            assert before.data_associations != after.data_associations
        elif difference.sentence == "lanes_reordered":
            assert edits[0].op == "reorder_lanes"
        else:
            assert was.get(key) != now.get(key), difference


def disagreements(artifact):
    flow, lanes = Flow(artifact), {lane.id: lane.name for lane in artifact.lanes}
    data = {each.id: each.label for each in artifact.data_objects}
    for node in artifact.nodes:
        lengths = [iso for words, iso in LENGTHS.items() if node.label.endswith(words)]
        if getattr(node, "event_type", "") == "timer" and lengths and not node.timer.endswith(lengths[0]):
            yield "timer", node.id
        if getattr(node, "gateway_type", "") == "Parallel" and node.former_choice:
            yield from (("condition", edge.id) for edge in flow.outs[node.id] if edge.is_default or edge.expression)
        if isinstance(node, n.ActivityNode) and node.role:
            around = (lanes.get(flow.nodes[key].lane_id) for key in (node.id, *flow.ancestors(node.id)))
            lane = next((name for name in around if name is not None), node.role)
            if lane and fold(lane) != fold(node.role):
                yield "lane", node.id
        if node.origin != "imported" and data.get(getattr(node, "data_object_ref", None), node.label) != node.label:
            yield "document", node.id
    parties = {pool.id: pool.name for pool in artifact.pools}
    for message in artifact.message_flows:
        step = flow.nodes.get(message.target_id)
        is_stand_in = step and step.label.startswith("Wait for ") and step.label.endswith(f": {message.label}")
        if is_stand_in and step.label != f"Wait for {parties[message.source_id]}: {message.label}":
            yield "party", step.id


def edit_at_random(artifact, random):
    for turn in range(EDITS_A_RUN):
        edits = hand_edits(random, artifact)
        try:
            after = apply_edits(artifact, edits, Source(origin="edited", turn=turn)).artifact
        except StudioError as error:
            assert not [key for key in element_ids(artifact) if "_" in key and key in explain(error, "en")], edits
            continue
        differences = diff(artifact, after)
        english, spanish = ("\n".join(tell_changes(artifact, after, differences, each)) for each in ("en", "es"))
        print(edits, english, sep="\n")
        assert bool(english) == bool(spanish) == (artifact.content_hash() != after.content_hash())
        assert not VAGUE.search(english + spanish)
        assert "New loop" not in english or loops(after) > loops(artifact) or edits[0].op in ("redirect", "move")
        assert_says_all(artifact, after, english)
        assert_says_no_more(artifact, after, edits, differences)
        assert {*disagreements(after)} <= {*disagreements(artifact)}
        artifact = after


@pytest.mark.parametrize("seed", range(RUNS))
def test_on_a_process_that_was_told(seed):
    random = Random(seed)
    edit_at_random(with_unique_names(random_process(random)), random)


@pytest.mark.parametrize("seed", range(RUNS // 3))
def test_on_a_vendors_file(seed, shared_data):
    random = Random(seed)
    path = random.choice(sorted((shared_data / "miwg" / "vendors").glob("*.bpmn")))
    print(path.name)
    artifact = read_bpmn(path.read_bytes(), path.name).artifact
    edit_at_random(with_unique_names(normalised(artifact.model_copy(update={"language": "en"}))), random)
