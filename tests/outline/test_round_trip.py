"""Any process goes to the outline and back unchanged, and a change to its lines changes only what it says."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.soundness_graphs import random_bpmn
from bpmn_studio.critic.soundness.verdict import check_soundness
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.outline.lines import Line, nested
from bpmn_studio.outline.revising import revise
from bpmn_studio.outline.telling import outline_of
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.nodes import ActivityNode
from bpmn_studio.process.normal import with_unique_ids
from tests.bpmn.samples import imported
from tests.bpmn.test_round_trip import ODD_FILES
from tests.outline.samples import meaning, written
from tests.process.strategies import processes

tangled = st.integers(0, 2**32).map(lambda seed: imported(random_bpmn(seed, with_events=True, can_fail=True)))


def assert_comes_back(artifact):
    """The lines ask for no edit. And they hold it all: read into an empty process, they build the same one."""
    lines = outline_of(artifact)
    revision = revise(artifact, lines)
    assert (revision.edits, revision.refusals) == ([], {})
    bare = ProcessArtifact(process_id=artifact.process_id, other_processes=artifact.other_processes, language="en")
    if artifact.is_valid:
        rebuilt = written(lines, bare)
        assert meaning(rebuilt) == meaning(artifact)
        assert worded(rebuilt) == worded(artifact)


def worded(artifact):
    steps = (node for node in artifact.nodes if isinstance(node, ActivityNode))
    return {step.id: (step.label.split(), (step.role or "").lower().split()) for step in steps}


@settings(max_examples=150)
@given(processes(3))
def test_a_process_that_was_told_comes_back(artifact):
    assert_comes_back(artifact)


@settings(max_examples=150)
@given(tangled)
def test_a_process_that_does_not_nest_comes_back(artifact):
    assert_comes_back(artifact)


@pytest.mark.parametrize("name", ODD_FILES)
def test_an_odd_file_comes_back(name):
    assert_comes_back(with_unique_ids(imported(ODD_FILES[name])))


@pytest.fixture(scope="module")
def references(shared_data):
    return [imported(path.read_bytes()) for path in sorted((shared_data / "miwg" / "reference").glob("*.bpmn"))]


def test_the_miwg_references_come_back(references):
    assert len(references) == 21
    for artifact in references:
        assert_comes_back(artifact)


def with_a_step(lines, random):
    """A new step in front of a line that a step can stand in front of. Also returns that line."""
    places = [i for i, line in enumerate(lines) if line.kind in ("step", "decision", "parallel", "end", "go_to")]
    at = random.choice(places)
    step = Line(id="Typed", kind="step", depth=lines[at].depth, text="Typed", is_new=True)
    return [*lines[:at], step, *lines[at:]]


@settings(max_examples=100)
@given(processes(), st.randoms(use_true_random=False))
def test_a_step_typed_anywhere_keeps_a_process_sound_and_deleting_it_gives_the_process_back(artifact, random):
    lines = outline_of(artifact)
    revision = revise(artifact, with_a_step(lines, random))
    assert revision.refusals == {}
    longer = apply_edits(artifact, revision.edits).artifact
    assert check_soundness(longer).sound is not False
    assert meaning(written(lines, longer)) == meaning(artifact)


def test_a_step_typed_into_a_miwg_reference_leaves_all_else_as_it_was(references):
    random = Random(0)
    for artifact in references:
        revision = revise(artifact, with_a_step(outline_of(artifact), random))
        after = lay_out(apply_edits(artifact, revision.edits).artifact)
        kept = {node.id: node for node in after.nodes}
        assert "Typed" in kept and all(kept[node.id] == node for node in artifact.nodes)
        assert {edge.id for edge in artifact.edges} <= {edge.id for edge in after.edges}
        assert (after.leftovers, after.message_flows) == (artifact.leftovers, artifact.message_flows)


def shuffled(lines, random):
    """A block is deleted, or moved in front of another line."""
    items, todo = [], nested(lines)
    while todo:
        items.append(item := todo.pop())
        todo += item.children
    moved = random.choice([item for item in items if item.line.kind not in ("start", "pool")]).lines()
    rest = [line for line in lines if line not in moved]
    peers = {"branch": ["branch"], "handler": ["handler"]}.get(moved[0].kind, ["step", "decision", "end", "go_to"])
    places = [index for index, line in enumerate(rest) if line.kind in peers]
    if not places or random.random() < 0.3:
        return rest
    at = random.choice(places)
    shift = rest[at].depth - moved[0].depth
    return [*rest[:at], *(line.model_copy(update={"depth": line.depth + shift}) for line in moved), *rest[at:]]


@settings(max_examples=300)
@given(st.one_of(processes(), tangled), st.randoms(use_true_random=False))
def test_any_change_to_the_lines_is_refused_on_a_line_or_gives_the_process_that_they_describe(artifact, random):
    lines = shuffled(outline_of(artifact), random)
    revision = revise(artifact, lines)
    if revision.edits is None:
        assert revision.refusals and revision.refusals.keys() <= {line.id for line in lines}
        return
    after = apply_edits(artifact, revision.edits, Source(origin="edited")).artifact
    assert set(after.validation_errors) <= set(artifact.validation_errors)
    assert revise(after, lines).edits == []
    assert worded(after).keys() == {line.id for line in lines if line.kind in ("step", "phase")}
    assert_comes_back(after)
