from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from benchmarks.layout_samples import Sampler
from benchmarks.layout_stability import edited_at_random, tally
from bpmn_studio.diagram import text
from bpmn_studio.diagram.dot import to_dot
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.diagram.svg import render_sheet
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.artifact import ProcessArtifact
from tests.diagram.inspecting import counts, defects, drawn, edited, id_of, rect, route, steps
from tests.diagram.tangles import broken, tangle
from tests.process.strategies import processes


def choice(**branches):
    return f.Choice(label="Which?", branches=[f.Branch(condition=words, blocks=b) for words, b in branches.items()])


@pytest.mark.parametrize("seed", range(25))
def test_random_processes_have_no_defects(seed):
    sampler = Sampler(seed)
    assert defects(lay_out(sampler.edited(sampler.edited(sampler.process(30))))) == {}


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(processes())
def test_any_compiled_fragment_has_no_defects(artifact):
    assert defects(lay_out(artifact)) == {}


@pytest.mark.parametrize("seed", range(20))
def test_unstructured_and_disconnected_graphs_have_no_defects(seed):
    assert defects(lay_out(tangle(seed))) == {}


@pytest.mark.parametrize("seed", range(20))
def test_every_node_of_a_broken_artifact_is_drawn(seed):
    artifact = lay_out(broken(tangle(seed, 10), seed))
    picture = render_sheet(artifact, embed_font=False)
    assert [node.id for node in artifact.nodes if f'data-id="{node.id}"' not in picture] == []
    assert to_dot(artifact).startswith("digraph")


def test_an_artifact_with_only_the_specified_fields_is_drawn_whole():
    source = Path(__file__).parents[1] / "fixtures" / "spec-artifact.json"
    assert defects(lay_out(ProcessArtifact.model_validate_json(source.read_bytes()))) == {}


def test_an_empty_artifact_has_one_empty_diagram():
    assert [diagram.shapes for diagram in lay_out(ProcessArtifact()).diagrams] == [{}]


def test_the_same_input_gives_the_same_positions_and_a_second_layout_changes_nothing():
    first, second = (lay_out(Sampler(3).process(60)) for _ in range(2))
    assert first.model_dump_json() == second.model_dump_json()
    assert lay_out(first) == first


def test_tidying_up_changes_nothing_that_an_approval_covers():
    artifact = edited_at_random(1, turns=4)[-1]
    assert lay_out(artifact, fresh=True).content_hash() == artifact.content_hash()


def test_the_main_path_is_one_line_with_exceptions_below_and_loops_above():
    artifact = drawn(
        f.Repeat(body=steps("Draft"), label="Good?", again="Redo", done="Fine"),
        choice(No=[*steps("Refuse"), f.End(label="Refused")], Yes=steps("Ship")),
        *steps("Bill"),
        f.OnEvent(trigger="timer", label="3 days", blocks=steps("Chase")),
    )
    main = [rect(artifact, name) for name in ("Start", "Draft", "Good?", "Which?", "Ship", "Bill", "End")]
    assert all(a.cy == b.cy and a.right < b.left for a, b in pairwise(main))
    assert min(rect(artifact, name).top for name in ("Refuse", "Chase")) > rect(artifact, "Ship").bottom
    assert min(y for _, y in route(artifact, "Redo")) < rect(artifact, "Draft").top
    assert counts(artifact)["cross"] == 0


def test_branches_leave_a_gateway_from_distinct_corners():
    artifact = drawn(choice(Post=steps("Send"), Mail=steps("Write"), Phone=steps("Call")))
    assert len({route(artifact, words)[0] for words in ("Post", "Mail", "Phone")}) == 3


def test_empty_branches_do_not_hide_each_other():
    artifact = drawn(choice(Post=[], Mail=[], Phone=[], Fax=[], Other=steps("Ask")))
    assert len({tuple(route(artifact, words)) for words in ("Post", "Mail", "Phone", "Fax")}) == 4


def test_reminders_in_parallel_branches_cross_nothing():
    reminder = f.OnEvent(trigger="timer", label="2 days", interrupting=False, blocks=steps("Remind"))
    assert counts(drawn(f.Parallel(branches=[[*steps(name), reminder] for name in ("Fly", "Sleep")])))["cross"] == 0


def test_short_rework_is_drawn_on_the_way_back():
    artifact = drawn(f.Repeat(body=steps("Review"), label="Good?", rework=steps("Correct")))
    assert rect(artifact, "Correct").right < rect(artifact, "Good?").cx
    assert rect(artifact, "Correct").bottom < rect(artifact, "Review").top


def test_a_task_grows_to_fit_its_text():
    label = "Comprobar que la documentación aportada por el solicitante coincide con la del expediente original"
    box = rect(drawn(*steps(label)), label)
    lines = text.wrap(label, box.width - 10)
    assert " ".join(lines) == label
    assert len(lines) * text.LINE_HEIGHT < box.height - 20


def test_lanes_are_ordered_for_short_hand_overs_and_then_stay_so():
    roles = ["Clerk", "Auditor", "Manager", "Clerk", "Manager", "Clerk", "Manager"]
    artifact = drawn(*(f.Step(label=f"Step {n}", role=role) for n, role in enumerate(roles)))
    assert [lane.name for lane in artifact.lanes] == ["Clerk", "Manager", "Auditor"]
    more = [f.Step(label=f"More {n}", role=role) for n, role in enumerate(["Clerk", "Auditor"] * 4)]
    later = edited(artifact, e.Insert(blocks=more))
    assert sorted(["Auditor", "Clerk", "Manager"], key=lambda name: rect(later, name).top) == [
        "Clerk",
        "Manager",
        "Auditor",
    ]


def test_lanes_follow_an_order_that_was_asked_for():
    artifact = drawn(*steps("Ask", role="Clerk"), *steps("Sign", role="Manager"))
    later = lay_out(edited(artifact, e.ReorderLanes(order=["Manager", "Clerk"])), fresh=True)
    assert rect(later, "Manager").bottom == rect(later, "Clerk").top


def test_a_collapsed_sub_process_has_its_own_diagram_until_it_is_opened():
    artifact = drawn(f.Phase(label="Prepare", body=steps("Pick", "Pack")))
    phase = id_of(artifact, "Prepare")
    assert rect(artifact, "Prepare").encloses(rect(artifact, "Pack"))
    closed = edited(artifact, e.SetDetails(target=phase, is_expanded=False))
    assert [(d.subject_id, id_of(closed, "Pack") in d.shapes) for d in closed.diagrams] == [
        (None, False),
        (phase, True),
    ]
    assert edited(closed, e.SetDetails(target=phase, is_expanded=True)).diagrams == artifact.diagrams


def test_sub_processes_nest_to_the_limit():
    blocks = steps("Core")
    for depth in range(19):
        blocks = [f.Phase(label=f"Level {depth}", body=blocks)]
    artifact = drawn(*blocks)
    assert rect(artifact, "Level 18").encloses(rect(artifact, "Core"))
    assert defects(artifact) == {}


def test_messages_to_an_outside_party_are_straight():
    artifact = drawn(*steps("Quote", role="Sales"), *steps("Accept", role="Client"), *steps("Ship", role="Sales"))
    artifact = edited(artifact, e.LaneToPool(target="Client"))
    assert [len(artifact.diagrams[0].routes[message.id].points) for message in artifact.message_flows] == [2]
    assert not rect(artifact, "Client").overlaps(rect(artifact, "Orders"))


def test_data_lies_next_to_its_step():
    artifact = drawn(*steps("Ask"), f.Step(label="Bill", writes=["Invoice"]), *steps("File"))
    assert rect(artifact, "Bill").grown(50).overlaps(rect(artifact, "Invoice"))


def test_what_is_removed_leaves_no_shape_or_route():
    artifact = drawn(*steps("Ask", "Sign", "File"))
    later = edited(artifact, e.Remove(target=id_of(artifact, "Sign")))
    assert later.diagrams[0].shapes.keys() == {node.id for node in later.nodes}
    assert later.diagrams[0].routes.keys() == {edge.id for edge in later.edges}


def test_the_straight_branch_stays_straight_when_the_other_gains_a_step():
    artifact = drawn(choice(Post=steps("Print"), Mail=steps("Write")))
    later = edited(artifact, e.Insert(after=id_of(artifact, "Write"), blocks=steps("Attach")))
    assert rect(later, "Print").cy == rect(later, "Which?").cy < rect(later, "Write").cy


def test_untouched_nodes_keep_their_order_while_steps_are_added():
    pairs = kept = 0
    for seed in range(8):
        sampler = Sampler(seed)
        artifact = lay_out(sampler.process(15))
        for node in [node for node in artifact.nodes if node.type == "UserTask"][:4]:
            later = edited(artifact, e.Insert(after=node.id, blocks=steps("New", role=node.role)))
            counted, artifact = tally(artifact, later), later
            pairs, kept = pairs + counted["pairs"], kept + counted["kept"]
    assert kept / pairs >= 0.95


def test_a_group_frames_its_members():
    artifact = drawn(*steps("Ask", "Sign", "File"))
    group = {"id": "g", "type": "Group", "label": "Office", "member_ids": [id_of(artifact, "Sign")]}
    data = artifact.model_dump()
    later = lay_out(ProcessArtifact.model_validate(data | {"nodes": [*data["nodes"], group]}))
    frame = Rect.of(later.diagrams[0].shapes["g"])
    assert frame.encloses(rect(later, "Sign"))
    assert not frame.overlaps(rect(later, "Ask")) and not frame.overlaps(rect(later, "File"))
