"""An edit changes what it names, and no more."""

import pytest

from bpmn_studio.base.errors import StudioError
from bpmn_studio.bpmn.reader import read_bpmn
from bpmn_studio.bpmn.validation import schema_errors
from bpmn_studio.bpmn.writer import write_bpmn
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.explain.changes import tell_changes
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.diff import diff
from bpmn_studio.process.fragments import Branch, Choice, End, ForEach, OnEvent, Parallel, Phase, Repeat, Step, Wait
from bpmn_studio.process.nodes import Note
from tests.process.runs import assert_runs, id_of, labels, node


def step(label, role="Clerk", **more):
    return Step(label=label, role=role, **more)


def choice(yes, no):
    branches = [Branch(condition="Yes", blocks=yes), Branch(condition="No", blocks=no, is_default=True)]
    return Choice(label="Big?", branches=branches)


def edited(artifact, *edits):
    return apply_edits(artifact, edits).artifact


def told(before, after, language="en"):
    return tell_changes(before, after, diff(before, after), language)


def refusal(artifact, *edits):
    with pytest.raises(StudioError) as refused:
        apply_edits(artifact, edits)
    return explain(refused.value, "en")


def as_imported(artifact):
    return read_bpmn(write_bpmn(lay_out(artifact)), "theirs.bpmn").artifact


def lane_of(artifact, label):
    return next(lane.name for lane in artifact.lanes if lane.id == node(artifact, label).lane_id)


def with_deadline(label):
    return build([step("a"), OnEvent(trigger="timer", label=label, timer="P3D", blocks=[step("b")])])


INVOICES = build([step("Register"), choice([step("Authorise", "Director")], []), step("Pay", "Treasury")])
LOOP = build([step("a"), Repeat(body=[step("b")], label="Again?", rework=[step("c", "Buyer")]), step("d")])


@pytest.mark.parametrize(
    ("label", "timer"),
    [
        ("10 days", "P10D"),
        ("1.5 days", "P1DT12H"),
        ("1 day and 6 hours", "P1DT6H"),
        ("2 h 30 min", "PT2H30M"),
        ("half an hour", "PT30M"),
        ("two and a half hours", "PT2H30M"),
        ("una hora y media", "PT1H30M"),
        ("media hora", "PT30M"),
        ("a day and a half", "P1DT12H"),
        ("1,000 hours", "PT1000H"),
        ("30 seconds", "PT30S"),
        ("Second reminder after 5 days", "P5D"),
    ],
)
def test_a_deadlines_time_follows_its_name(label, timer):
    before = with_deadline("3 days")
    assert f">{timer}<".encode() in write_bpmn(edited(before, e.Rename(target=id_of(before, "3 days"), label=label)))


@pytest.mark.parametrize(
    ("old", "given", "label", "timer"),
    [
        ("3 days", "10 days", "10 days", "P10D"),
        ("No reply in three days!", "PT4H", "No reply in 4 hours!", "PT4H"),
        ("3 working days", "10 días", "10 working days", "P10D"),
        ("Too late", "1 week", "Too late", "P1W"),
    ],
)
def test_a_deadlines_name_follows_its_time(old, given, label, timer):
    before = with_deadline(old)
    assert node(edited(before, e.SetTimer(target=id_of(before, old), timer=given)), label).timer == timer


def test_words_that_give_no_time_leave_it_as_it_was_and_say_so():
    before = with_deadline("3 days")
    after = edited(before, e.Rename(target=id_of(before, "3 days"), label="Soon"))
    assert told(before, after)[1] == "The timer “Soon” is still set to 3 days"
    assert "not a length of time" in refusal(before, e.SetTimer(target=id_of(before, "3 days"), timer="soon"))


def test_a_decision_that_is_made_parallel_and_back_is_as_it_was():
    gateway = id_of(INVOICES, "Big?")
    parallel = edited(INVOICES, e.Retype(target=gateway, kind="parallel", with_partner=True))
    assert b"Big?" not in write_bpmn(parallel) and not any(edge.condition for edge in parallel.edges)
    assert told(INVOICES, parallel) == [
        "At “Big?”, all branches now run at once",
        "Set “Big?”, “Yes” and “No” aside: they come back if it is a decision again",
    ]
    stored = ProcessArtifact.model_validate_json(parallel.model_dump_json())
    back = edited(stored, e.Retype(target=gateway, kind="exclusive", with_partner=True))
    assert back.content_hash() == INVOICES.content_hash()
    assert told(parallel, back) == ["At “Big?”, exactly one branch is now taken", "Its branches read “Yes” and “No”"]


def test_an_outside_party_that_is_renamed_comes_back_as_its_steps():
    outside = edited(INVOICES, e.LaneToPool(target="Treasury"), e.Rename(target="Treasury", label="Bank"))
    assert labels(outside) == {"Register", "Authorise", "Wait for Bank: Pay"}
    outside = edited(outside, e.Rename(target=outside.message_flows[0].id, label="Settle"))
    outside = edited(outside, e.Rename(target=id_of(outside, "Wait for Bank: Settle"), label="Wait for Bank: Transfer"))
    back = edited(outside, e.PoolToLane(target="Bank"))
    assert labels(back) == {"Register", "Authorise", "Transfer"} and lane_of(back, "Transfer") == "Bank"


@pytest.mark.parametrize(("moved", "place"), [("a", {"after": "b"}), ("b", {"before": "a"}), ("b", {"after": "c"})])
def test_the_step_that_was_moved_is_the_one_reported(moved, place):
    before = build([step("a"), step("b"), step("c")])
    after = edited(before, e.Move(target=id_of(before, moved), **{k: id_of(before, v) for k, v in place.items()}))
    for old, new in ((before, after), (after, before)):
        assert [(d.sentence[:5], d.element_id) for d in diff(old, new)] == [("moved", id_of(before, moved))]


def test_what_has_no_name_is_told_by_its_kind():
    process = build([step("a"), Wait(label=""), step("b")])
    assert told(ProcessArtifact(), process)[1] == "Added an unnamed wait"
    assert told(process, build([step("a")]), "es")[0] == "Quité una espera sin nombre tras «a»"


def test_a_renamed_document_is_no_longer_the_old_one():
    before = build([step("a", writes=["Order"]), step("b", reads=["Order"])])
    first = next(each.id for each in before.nodes if each.label == "Order")
    after = edited(before, e.Rename(target=first, label="Quote"))
    assert {data.id: data.label for data in after.data_objects}[node(after, "Quote").data_object_ref] == "Quote"


def test_a_decision_is_removed_together_with_its_steps_in_any_order():
    targets = [id_of(INVOICES, "Big?"), id_of(INVOICES, "Authorise")]
    for order in (targets, targets[::-1]):
        assert labels(edited(INVOICES, *(e.Remove(target=key) for key in order))) == {"Register", "Pay"}


def test_no_refusal_shows_an_id():
    gateway, authorise = id_of(INVOICES, "Big?"), id_of(INVOICES, "Authorise")
    join = next(edge.target_id for edge in INVOICES.edges if edge.source_id == authorise)
    assert refusal(INVOICES, e.Remove(target=gateway), e.Rename(target=authorise, label="x")).endswith("“Authorise”.")
    assert refusal(INVOICES, e.Reassign(target=join, role="Nobody")).startswith("The meeting point after “Big?”")


def test_a_loop_is_grouped_whole(tmp_path):
    after = edited(LOOP, e.Group(targets=[id_of(LOOP, "b"), id_of(LOOP, "c")], label="p"))
    assert {node(after, label).parent_id for label in ("b", "c", "Again?")} == {id_of(after, "p")}
    assert told(LOOP, after)[0] == "Grouped “b” and “c” into the sub-process “p”"
    assert_runs(after, "a, b, (c, b)*, d", tmp_path)


def test_an_end_that_stands_in_the_way_of_grouping_is_named():
    before = build([step("a"), choice([step("b")], [End(label="Refused")]), step("c")])
    assert "“Refused”" in refusal(before, e.Group(targets=[id_of(before, "a"), id_of(before, "c")], label="p"))


def test_imported_steps_stay_in_the_lanes_of_their_roles_in_a_phase_and_out_of_it():
    before = as_imported(build([step("a"), step("b", "Buyer"), Wait(label="w"), step("c"), step("d", "Buyer")]))
    grouped = edited(before, e.Group(targets=[id_of(before, "b"), id_of(before, "c")], label="p"))
    assert [lane_of(grouped, label) for label in "pbc"] == ["Buyer", "Buyer", "Clerk"]
    assert schema_errors(write_bpmn(lay_out(grouped))) == []
    back = edited(grouped, e.Ungroup(target=id_of(grouped, "p")))
    assert [lane_of(back, label) for label in "abwcd"] == ["Clerk", "Buyer", "Buyer", "Clerk", "Buyer"]
    assert back.lanes == before.lanes


@pytest.mark.parametrize(
    ("body", "flow"),
    [
        ([step("b"), step("c", "Buyer")], "a, b, c, d"),
        ([choice([step("b"), End(label="Early")], [step("c")])], "a, (b | c), d"),
        ([Parallel(branches=[[step("b")], [step("c")]])], "a, (b & c), d"),
        ([Repeat(body=[step("b")], rework=[step("c")])], "a, b, (c, b)*, d"),
    ],
)
def test_ungrouping_keeps_the_flow_and_what_was_noted(body, flow, tmp_path):
    before = build([step("a"), Phase(label="p", body=body), step("d")])
    before = edited(before, e.AttachNote(target=id_of(before, "p"), note=Note(text="Slow")))
    after = edited(before, e.Ungroup(target=id_of(before, "p")))
    assert_runs(after, flow, tmp_path)
    assert [note.text for each in after.nodes for note in each.notes] == ["Slow"]
    assert "Ungrouped “p”, and kept “b” and “c”" in told(before, after)


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ([ForEach(label="p", body=[step("a"), step("b")])], "is repeated"),
        ([Phase(label="p", body=[step("a")]), OnEvent(trigger="error", blocks=[step("b")])], "a deadline or a failure"),
        ([Phase(label="p", body=[step("a"), End(terminate=True)]), step("b")], "starts or ends"),
        ([Phase(label="p")], "no steps"),
    ],
)
def test_a_sub_process_that_is_more_than_a_frame_is_not_ungrouped(blocks, reason):
    before = build(blocks)
    assert reason in refusal(before, e.Ungroup(target=id_of(before, "p")))
