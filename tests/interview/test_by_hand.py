"""Edits and drags as turns: what is asked first, what is refused, and what is told."""

import pytest

from bpmn_studio.base.errors import StudioError
from bpmn_studio.diagram.geometry import Rect, around
from bpmn_studio.interview import actions as a
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.process import edits as e
from bpmn_studio.process.compiler import build
from bpmn_studio.process.fragments import Parallel, Phase
from tests.process.runs import id_of, node
from tests.process.test_hand_edits import INVOICES, as_imported, step


def rect(studio, interview, label):
    artifact = studio.artifact(interview)
    return Rect.of(artifact.diagrams[0].shapes[id_of(artifact, label)])


def drag(studio, interview, label, dx, dy, along=""):
    box, artifact = rect(studio, interview, label), studio.artifact(interview)
    others = [id_of(artifact, other) for other in along]
    return studio.act(
        interview, a.Drag(element_id=id_of(artifact, label), x=box.left + dx, y=box.top + dy, along=others)
    )


def refused(studio, interview, work):
    turn = studio.view(interview).turn
    with pytest.raises(StudioError) as refusal:
        work()
    assert (studio.view(interview).turn, studio.view(interview).unfinished) == (turn, None)
    return refusal.value


def opened(studio, shared_data, name):
    interview = studio.create("en")
    data = (shared_data / "miwg" / "vendors" / f"{name}.bpmn").read_bytes()
    return interview, studio.act(interview, studio.attach(interview, f"{name}.bpmn", data))


def test_the_first_role_in_a_drawing_with_no_lanes_is_asked_about_and_then_told(studio):
    theirs = as_imported(build([step("a", None), step("b", None)]))
    interview, edits = studio.create("en", theirs), [e.Reassign(target=id_of(theirs, "a"), role="Clerk")]
    error = refused(studio, interview, lambda: studio.act(interview, a.EditByHand(edits=edits, asks_first=True)))
    assert error.code == "needs_consent" and "“Clerk” and “To be assigned”" in explain(error, "en")
    assert "Drew a pool with the lanes" in studio.edit(interview, *edits).changes[-1]
    studio.act(interview, a.EditByHand(edits=[e.Reassign(target=id_of(theirs, "b"), role="Buyer")], asks_first=True))


def test_a_phase_that_would_take_in_other_steps_is_asked_about(studio):
    process = build([Parallel(branches=[[step("a")], [step("b"), step("c")]]), step("d")])
    interview = studio.create("en", process)

    def group(names):
        edits = [e.Group(targets=[id_of(process, name) for name in names], label="p")]
        return studio.act(interview, a.EditByHand(edits=edits, asks_first=True))

    assert explain(refused(studio, interview, lambda: group("ab")), "en").endswith("would also take in “c”.")
    assert group("abc").changes == ["Grouped “a”, “b” and “c” into the sub-process “p”"]


def test_a_vendors_steps_are_drawn_in_their_own_lanes_in_a_phase(studio, shared_data):
    interview, _ = opened(studio, shared_data, "camunda-C.7.0")
    steps = [x for x in studio.artifact(interview).nodes if x.label.split()[1:] == ["advertisement"]]
    studio.edit(interview, e.Group(targets=[x.id for x in steps], label="Drafting"))
    artifact = studio.artifact(interview)
    shapes = {key: Rect.of(shape) for key, shape in artifact.diagrams[0].shapes.items()}
    for each in steps:
        lanes = [lane for lane in artifact.lanes if shapes[lane.id].encloses(shapes[each.id])]
        assert min(lanes, key=lambda lane: shapes[lane.id].width).name == each.role
    assert len({each.role for each in steps}) == 2


def test_an_import_names_nothing_with_empty_quotes(studio, shared_data):
    for name in ("camunda-C.9.0", "camunda-C.3.0", "camunda-A.3.0"):
        assert "“”" not in opened(studio, shared_data, name)[1].reply


def test_a_collapsed_phase_gives_its_room_back(studio):
    body = [step("b"), Parallel(branches=[[step("c")], [step("d")]]), step("e")]
    theirs = as_imported(build([step("a"), Phase(label="p", body=body), step("f")]))
    interview = studio.create("en", theirs)
    whole = around(map(Rect.of, theirs.diagrams[0].shapes.values()))
    studio.edit(interview, e.SetDetails(target=id_of(theirs, "p"), is_expanded=False))
    first, phase, last = (rect(studio, interview, label) for label in "apf")
    assert 20 < last.left - phase.right < 100 and first.cy == phase.cy == last.cy
    assert around(map(Rect.of, studio.artifact(interview).diagrams[0].shapes.values())).height < whole.height - 100


def test_a_selection_is_dragged_as_one(studio):
    interview = studio.create("en", build([step("a"), step("b"), step("c", "Buyer"), step("d")]))
    before = {label: rect(studio, interview, label) for label in "abcd"}
    turn = drag(studio, interview, "a", 0, before["c"].top - before["a"].top, along="b")
    assert turn.changes[:2] == ["“a” is done by Buyer", "“b” is done by Buyer"]
    before = {label: rect(studio, interview, label) for label in "cd"}
    assert drag(studio, interview, "c", 30, 0, along="d").lines == ["“c” and “d” will stay where you put them."]
    assert [rect(studio, interview, label).left - before[label].left for label in "cd"] == [30, 30]


def test_a_drop_outside_the_pool_or_on_the_spot_is_no_turn(studio):
    interview = studio.create("en", INVOICES)
    for dx, dy, reason in [(0, 900, "outside"), (3000, 0, "outside"), (0, -400, "outside"), (0, 0, "no_room")]:
        error = refused(studio, interview, lambda dx=dx, dy=dy: drag(studio, interview, "Register", dx, dy))
        assert error.sentence == f"diagram.{reason}"


def test_a_decision_dragged_to_another_lane_is_told(studio):
    interview = studio.create("en", INVOICES)
    down = rect(studio, interview, "Authorise").cy - rect(studio, interview, "Big?").cy
    assert drag(studio, interview, "Big?", 0, down).changes == ["“Big?” is now in the lane “Director”"]
    assert node(studio.artifact(interview), "Authorise").role == "Director"
