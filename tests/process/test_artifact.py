import json
from pathlib import Path

import pytest

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.diff import diff
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.fragments import Branch, Choice, End, Repeat, Step
from bpmn_studio.process.nodes import EndEventNode, GatewayNode, StartEventNode, UserTaskNode
from bpmn_studio.process.normal import normalised
from bpmn_studio.process.parts import BPMNEdge
from bpmn_studio.process.positions import Diagram
from bpmn_studio.process.update import ProcessUpdate, apply_update
from tests.process.runs import id_of

SPEC = json.loads((Path(__file__).parent.parent / "fixtures" / "spec-artifact.json").read_text("utf-8"))


def small(*extra_nodes, edges=(("s", "t"), ("t", "e"))):
    nodes = [StartEventNode(id="s"), UserTaskNode(id="t", label="Work"), EndEventNode(id="e"), *extra_nodes]
    return ProcessArtifact(nodes=nodes, edges=[BPMNEdge(source_id=a, target_id=b) for a, b in edges])


def test_json_with_only_the_specified_fields_loads_with_its_defaults():
    artifact = ProcessArtifact.model_validate(SPEC)
    assert (artifact.is_valid, artifact.nodes[0].label, artifact.decision_log) == (True, "Inicio", SPEC["decision_log"])
    assert len({edge.id for edge in artifact.edges}) == len(SPEC["edges"])
    assert ProcessArtifact.model_validate_json(artifact.model_dump_json()) == artifact


def test_the_normal_form_adds_what_the_specified_fields_imply():
    artifact = normalised(ProcessArtifact.model_validate(SPEC))
    assert {lane.name for lane in artifact.lanes} == {"Contabilidad", "Dirección", "Sistema", "Por asignar"}
    assert {link.target_ref for link in artifact.data_associations}.isdisjoint(d.id for d in artifact.data_objects)
    assert artifact.is_valid
    assert normalised(artifact) == artifact


@pytest.mark.parametrize(
    ("artifact", "culprit"),
    [
        (small(edges=[("s", "t"), ("t", "ghost")]), "ghost"),
        (small(UserTaskNode(id="t", label="Twin")), "t "),
        (small(GatewayNode(id="idle"), edges=[("s", "t"), ("t", "idle"), ("idle", "e")]), "idle"),
    ],
)
def test_a_broken_artifact_loads_and_says_why_whatever_it_claims(artifact, culprit):
    loaded = ProcessArtifact.model_validate(artifact.model_dump() | {"is_valid": True, "validation_errors": []})
    assert not loaded.is_valid
    assert [culprit in error for error in loaded.validation_errors] == [True]


def test_an_update_is_applied_whole_and_logged():
    update = ProcessUpdate(
        nodes_to_remove=["t"],
        new_nodes=[UserTaskNode(id="u", label="Other")],
        new_edges=[BPMNEdge(source_id="s", target_id="u"), BPMNEdge(source_id="u", target_id="e")],
    )
    artifact = apply_update(small(), update)
    assert [(edge.source_id, edge.target_id) for edge in artifact.edges] == [("s", "u"), ("u", "e")]
    assert {"t", "u"} <= set(artifact.decision_log[0]["elements"])


@pytest.mark.parametrize(
    "update",
    [
        ProcessUpdate(new_nodes=[UserTaskNode(id="u")], new_edges=[BPMNEdge(source_id="u", target_id="ghost")]),
        ProcessUpdate(new_nodes=[UserTaskNode(id="t")]),
        ProcessUpdate(nodes_to_remove=["ghost"]),
    ],
)
def test_an_update_that_would_break_the_process_is_refused(update):
    with pytest.raises(StudioError):
        apply_update(small(), update)


def test_a_broken_artifact_can_be_mended_by_edits():
    broken = small(edges=[("s", "t"), ("t", "ghost")])
    mended = apply_edits(broken, [e.Remove(target=broken.edges[1].id), e.Connect(source="t", target="e")]).artifact
    assert mended.is_valid


def test_the_approval_hash_ignores_positions_and_the_log_but_no_content():
    artifact = small()
    drawn = artifact.model_copy(update={"diagrams": [Diagram(id="d")], "decision_log": [{"note": 1}]})
    assert drawn.content_hash() == artifact.content_hash()
    for edit in (e.Rename(target="t", label="Rest"), e.Retype(target="t", kind="manual"), e.Describe(owner="Sales")):
        assert apply_edits(artifact, [edit]).artifact.content_hash() != artifact.content_hash()


def test_characters_that_cannot_be_stored_become_spaces():
    assert UserTaskNode(id="t", label="a\x00b\x1b<&>🙂").label == "a b <&>🙂"


def test_steps_are_numbered_a_branch_at_a_time():
    branches = [Branch(condition=c, blocks=[Step(label=f"{c}1"), Step(label=f"{c}2")]) for c in "pq"]
    artifact = build([Step(label="first"), Choice(branches=branches), Step(label="last")])
    names = {n.id: n.label for n in artifact.nodes}
    assert [names[key] for key in step_numbers(artifact)] == ["first", "p1", "p2", "q1", "q2", "last"]


def test_rework_is_numbered_before_what_follows_the_loop():
    artifact = build([Repeat(body=[Step(label="review")], rework=[Step(label="fix")]), Step(label="publish")])
    names = {n.id: n.label for n in artifact.nodes}
    assert [names[key] for key in step_numbers(artifact)] == ["review", "fix", "publish"]


def test_a_short_refusal_is_numbered_before_the_main_path():
    main = Branch(condition="yes", blocks=[Step(label="pack"), Step(label="ship")])
    artifact = build([Choice(branches=[main, Branch(condition="no", blocks=[Step(label="refuse"), End()])])])
    assert next(iter(step_numbers(artifact))) == id_of(artifact, "refuse")


def test_a_flow_out_of_an_end_can_be_removed():
    broken = small(edges=[("s", "t"), ("t", "e"), ("e", "t")])
    assert apply_edits(broken, [e.Remove(target=broken.edges[2].id)]).artifact.is_valid


def test_a_step_that_is_only_renumbered_has_not_moved():
    long, short = [Step(label=name) for name in "abc"], [Step(label="x"), Step(label="y"), End()]
    before = build([Choice(branches=[Branch(condition="p", blocks=long), Branch(condition="q", blocks=short)])])
    after = apply_edits(before, [e.Remove(target=id_of(before, name)) for name in "bc"]).artifact
    assert [difference.kind for difference in diff(before, after)] == ["removed", "removed"]


def test_differences_are_told_in_words():
    before = build([Step(label=name, role="Sales") for name in ("Take order", "Pack", "Ship", "Bill")])
    edits = [
        e.Move(target=id_of(before, "Bill"), after=id_of(before, "Take order")),
        e.Insert(blocks=[Step(label="Validate invoice", role="Accounting")]),
        e.Reassign(target=id_of(before, "Ship"), role="Carrier"),
        e.Rename(target=id_of(before, "Pack"), label="Wrap"),
        e.Remove(target=id_of(before, "Take order")),
    ]
    assert [d.describe("en") for d in diff(before, apply_edits(before, edits).artifact)] == [
        "Moved “Bill” to the beginning",
        "Renamed “Pack” to “Wrap”",
        "“Ship” is done by Carrier",
        "Added “Validate invoice” for Accounting",
        "Removed “Take order”",
    ]
