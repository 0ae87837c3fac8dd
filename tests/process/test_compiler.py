import pytest

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.evidence import Source, decisions
from bpmn_studio.process.fragments import (
    Branch,
    Choice,
    End,
    ForEach,
    GoTo,
    OneOrMore,
    OnEvent,
    Parallel,
    Phase,
    Repeat,
    Step,
    Wait,
)
from bpmn_studio.process.nodes import Note
from tests.process.runs import assert_runs, id_of, node


def steps(names, role="Clerk"):
    return [Step(label=name, role=role, key=name) for name in names]


def choice(label="q?", **branches):
    return Choice(label=label, key=label, branches=[Branch(condition=c, blocks=b, key=c) for c, b in branches.items()])


def edited(blocks, *edits):
    """Edits name elements by the keys of the blocks, which are their labels and conditions."""
    return apply_edits(ProcessArtifact(language="en"), [e.Insert(blocks=blocks), *edits]).artifact


A, B, C, D, X = (steps(name) for name in "abcdx")
ABC = steps("abc")
FORK = [*A, choice(yes=B, no=C), *D]
REWORK = [Repeat(body=A, label="q?", key="q?", again="again", done="done", rework=B), *C]


@pytest.mark.parametrize(
    ("blocks", "flow"),
    [
        (FORK, "a, (b | c), d"),
        ([*A, choice(yes=B), *C], "a, b?, c"),
        ([*A, choice(yes=[*B, End()], no=[]), *C], "a, (b | c)"),
        ([choice(yes=[choice("r?", p=A, q=B)], no=C), *D], "(a | b | c), d"),
        ([Parallel(branches=[steps("ab"), C]), *D], "(a, b & c), d"),
        ([Parallel(branches=[[*A, End()], [*B, End()]])], "a & b"),
        ([OneOrMore(branches=[Branch(condition="p", blocks=A), Branch(condition="q", blocks=B)]), *C], "(a|b|a&b), c"),
        (REWORK, "a, (b, a)*, c"),
        ([*A, choice(yes=[*B, GoTo(target="a")], no=[]), *C], "a, (b, a)*, c"),
        ([choice(yes=[GoTo(target="b")], no=A), *B], "a?, b"),
        ([*A, OnEvent(trigger="timer", blocks=B), *C], "a, b?, c"),
        ([*A, OnEvent(trigger="error", blocks=[*B, End()]), *C], "a, (b | c)"),
        ([*A, OnEvent(trigger="timer", interrupting=False, blocks=B), *C], "a, (c | b & c)"),
        ([Wait(label="reply"), OnEvent(trigger="timer", blocks=[*A, End()]), *B], "a | b"),
        ([Wait(label="reply"), OnEvent(trigger="timer", interrupting=False, blocks=A), *B], "a*, b"),
        ([Repeat(body=[*A, OnEvent(trigger="timer", interrupting=False, blocks=B)])], "(a, (b, a)*)+"),
        ([ForEach(label="each", body=steps("ab")), Phase(label="phase", body=C)], "a, b, c"),
    ],
)
def test_a_fragment_allows_exactly_its_runs(blocks, flow, tmp_path):
    assert_runs(build(blocks), flow, tmp_path)


@pytest.mark.parametrize(
    ("blocks", "edit", "flow"),
    [
        (ABC, e.Insert(blocks=X), "a, b, c, x"),
        (ABC, e.Insert(blocks=X, after="a"), "a, x, b, c"),
        (ABC, e.Insert(blocks=X, before="a"), "x, a, b, c"),
        (FORK, e.Insert(blocks=X, after="q?"), "a, (b | c), x, d"),
        (FORK, e.Insert(blocks=X, after="yes"), "a, (x, b | c), d"),
        (FORK, e.Insert(blocks=X, branch_end="no"), "a, (b | c, x), d"),
        (FORK, e.Insert(blocks=[End()], after="b"), "a, (b | c, d)"),
        ([choice(yes=[choice("r?", p=A, q=B)], no=C)], e.Insert(blocks=X, after="r?"), "(a | b), x | c"),
        ([choice(yes=[choice("r?", p=A, q=B)], no=C)], e.Insert(blocks=X, branch_end="yes"), "(a | b), x | c"),
        ([choice(yes=[*A, End()], no=B)], e.Insert(blocks=X), "a | b, x"),
        (REWORK, e.Insert(blocks=X, before="a"), "x, a, (b, x, a)*, c"),
        (REWORK, e.Insert(blocks=X, after="q?"), "a, (b, a)*, x, c"),
        (ABC, e.Remove(target="b"), "a, c"),
        (FORK, e.Remove(target="b"), "a, c?, d"),
        (FORK, e.Remove(target="yes"), "a, c, d"),
        (FORK, e.Remove(target="q?"), "a, d"),
        (REWORK, e.Remove(target="q?"), "a, c"),
        ([*A, choice(yes=B), *C], e.Remove(target="b"), "a, c"),
        ([Parallel(branches=[A, B]), *C], e.Remove(target="a"), "b, c"),
        ([*A, OnEvent(trigger="timer", blocks=B), *C], e.Remove(target="a"), "c"),
        (ABC, e.Move(target="c", before="a"), "c, a, b"),
        (ABC, e.Move(target="a", after="b"), "b, a, c"),
        (ABC, e.Move(target="b", after="a"), "a, b, c"),
        (FORK, e.Move(target="d", after="yes"), "a, (d, b | c)"),
        (FORK, e.Move(target="q?", after="d"), "a, d, (b | c)"),
        (steps("abcd"), e.MakeParallel(branches=[["b"], ["c"]]), "a, (b & c), d"),
        (steps("abcd"), e.MakeParallel(branches=[["d"], ["a", "b"]]), "(a, b & d), c"),
        ([Parallel(branches=[A, B]), *C], e.MakeParallel(branches=[["b"], ["c"]]), "a & b & c"),
        (FORK, e.Group(targets=["b", "c"], label="phase"), "a, (b | c), d"),
        (FORK, e.AddBranch(target="q?", condition="odd", blocks=X), "a, (b | c | x), d"),
        (ABC, e.AddBranch(target="a", condition="bad", blocks=[*X, End()]), "a, (x | b, c)"),
        (ABC, e.AddBranch(target="a", condition="big", blocks=X), "a, x?, b, c"),
        (ABC, e.AddBranch(target="a", condition="big", blocks=X, rejoin="c"), "a, (x | b), c"),
        (ABC, e.AddBranch(target="b", condition="bad", blocks=X, rejoin="b"), "a, b, (x, b)*, c"),
        ([*A, choice(yes=B), *C], e.AddBranch(target="q?", blocks=X), "a, (b | x), c"),
        ([Parallel(branches=[A, B], key="p"), *C], e.AddBranch(target="p", blocks=X), "(a & b & x), c"),
        (ABC, e.AddHandler(target="a", handler=OnEvent(trigger="error", blocks=X), rejoin="c"), "a, (x | b), c"),
        (ABC, e.Connect(source="c", target="a", condition="again"), "(a, b, c)+"),
        ([choice(yes=[*A, End()], no=B), *C], e.Connect(source="a", target="c"), "(a | b), c"),
        (FORK, e.Redirect(target="b"), "a, (b | c, d)"),
        (FORK, e.Redirect(target="b", to="a"), "a, (b, a)*, c, d"),
        (FORK, e.Retype(target="q?", kind="parallel", with_partner=True), "a, (b & c), d"),
    ],
)
def test_an_edit_gives_exactly_the_runs_asked_for(blocks, edit, flow, tmp_path):
    artifact = edited(blocks, edit)
    assert artifact.is_valid
    assert_runs(artifact, flow, tmp_path)


@pytest.mark.parametrize(
    ("blocks", "edit", "reason"),
    [
        (ABC, e.Insert(blocks=X, after="nowhere"), "unknown"),
        (ABC, e.Insert(blocks=[End()], after="a"), "cut_off"),
        (ABC, e.Insert(blocks=[End(), *X]), "after_the_end"),
        (ABC, e.Insert(blocks=[GoTo(target="a")]), "endless_loop"),
        (ABC, e.Insert(blocks=[Step(label=" \n")]), "no_label"),
        ([Parallel(branches=[A, B]), *C], e.AddBranch(target="a", condition="x", rejoin="c"), "jump_across_strands"),
        ([Phase(label="p", body=A), *B], e.AddBranch(target="a", condition="x", rejoin="b"), "jump_across_border"),
        ([Phase(label="p", body=A), *B], e.MakeParallel(branches=[["a"], ["b"]]), "different_scopes"),
        ([*A, choice(yes=[End()], no=B), *C], e.Group(targets=["a", "c"], label="p"), "ends_inside"),
        (ABC, e.LaneToPool(target="Clerk"), "only_lane"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_reason(blocks, edit, reason):
    with pytest.raises(StudioError) as refused:
        edited(blocks, edit)
    assert refused.value.sentence == f"process.refused.{reason}"


def test_an_end_inside_parallel_work_stops_all_of_it():
    artifact = build([Parallel(branches=[[choice(yes=[End(label="Refused")], no=A)], B])])
    assert node(artifact, "Refused").event_type == "terminate"


@pytest.mark.parametrize(("language", "start", "end"), [("es", "Inicio", "Fin"), ("en", "Start", "End")])
def test_what_nobody_said_is_assumed_until_it_is_confirmed(language, start, end):
    artifact = build(A, language=language)
    assert [node(artifact, label).origin for label in (start, "a", end)] == ["assumed", "stated", "assumed"]
    confirmed = apply_edits(artifact, [e.Confirm(), e.SetStart(label="Order in", trigger="message")]).artifact
    assert {n.origin for n in confirmed.nodes} == {"stated"}


def test_each_element_is_logged_with_its_own_quote():
    blocks = [Step(label="a", quote="first a"), Step(label="b")]
    artifact = apply_edits(ProcessArtifact(), [e.Insert(blocks=blocks)], Source(turn=4, quote="all of it")).artifact
    told = {label: decisions(artifact, id_of(artifact, label))[0] for label in "ab"}
    assert (told["a"].quote, told["b"].quote, told["a"].turn) == ("first a", "all of it", 4)


def test_the_log_keeps_foreign_entries_and_first_evidence_but_does_not_grow_for_ever():
    artifact = build([Step(label="a", quote="the first words")]).model_copy()
    artifact = artifact.model_copy(update={"decision_log": [{"reason": "theirs"}, *artifact.decision_log]})
    step = id_of(artifact, "a")
    for number in range(150):
        artifact = apply_edits(artifact, [e.Rename(target=step, label=f"a{number}")]).artifact
    assert artifact.decision_log[0] == {"reason": "theirs"}
    assert decisions(artifact, step)[0].quote == "the first words"
    assert len(artifact.decision_log) < 70


def test_a_batch_gives_the_same_ids_as_its_edits_one_at_a_time():
    first = build(ABC)
    edits = [e.Insert(blocks=X, after=id_of(first, "a")), e.Remove(target=id_of(first, "b")), e.Insert(blocks=D)]
    singly = first
    for edit in edits:
        singly = apply_edits(singly, [edit]).artifact
    assert apply_edits(first, edits).artifact.content_hash() == singly.content_hash()


def lanes(artifact):
    names = {lane.id: lane.name for lane in artifact.lanes}
    return {n.label: names[n.lane_id] for n in artifact.nodes if n.type.endswith("Task")}


def test_roles_share_a_lane_however_they_are_spelt_and_every_lane_has_a_name():
    blocks = [*steps("a", "Almacén"), *steps("b", "almacen"), Step(label="c", kind="service"), Step(label="d")]
    assert lanes(build(blocks)) == {"a": "Almacén", "b": "Almacén", "c": "System", "d": "To be assigned"}


def test_lanes_are_renamed_merged_and_reordered():
    blocks = [*steps("a", "P"), *steps("b", "Q"), *steps("c", "R")]
    artifact = edited(
        blocks, e.MergeLanes(target="Q", into="P"), e.Rename(target="R", label="S"), e.ReorderLanes(order=["S", "P"])
    )
    assert lanes(artifact) == {"a": "P", "b": "P", "c": "S"}
    assert [lane.name for lane in artifact.lanes] == ["S", "P"]


def test_a_lane_becomes_an_outside_party_and_comes_back():
    before = build([Step(label="Send quote", role="Sales", kind="send"), *steps(["Sign"], "Customer"), *C])
    outside = apply_edits(before, [e.LaneToPool(target="Customer")]).artifact
    party = next(pool for pool in outside.pools if pool.process_id is None)
    waiting = node(outside, "Wait for Customer: Sign")
    assert (party.name, waiting.type, waiting.role) == ("Customer", "ReceiveTask", "Sales")
    assert {(m.source_id, m.target_id) for m in outside.message_flows} == {
        (party.id, waiting.id),
        (id_of(outside, "Send quote"), party.id),
    }
    later = apply_edits(outside, [e.Insert(blocks=steps(["Pay"], "customer"))]).artifact
    assert node(later, "Wait for Customer: Pay").type == "ReceiveTask"
    back = apply_edits(outside, [e.PoolToLane(target="Customer")]).artifact
    assert (lanes(back), back.message_flows) == (lanes(before), [])


def test_a_removed_step_takes_the_documents_that_only_it_used():
    blocks = [Step(label="a", key="a", writes=["invoice", "memo"]), Step(label="b", reads=["Invoice"])]
    artifact = edited(blocks, e.AttachNote(target="a", note=Note(text="slow")), e.Remove(target="a"))
    assert [data.label for data in artifact.data_objects] == ["Invoice"]
    assert len(artifact.data_associations) == 1


def test_the_limits_are_named():
    nested = A
    for _ in range(limits.SUB_PROCESS_DEPTH):
        nested = [Phase(label="p", body=nested)]
    assert build(nested).is_valid
    for blocks in ([Phase(label="p", body=nested)], [Step(label="s")] * limits.NODES):
        with pytest.raises(StudioError) as refused:
            build(blocks)
        assert refused.value.code == ErrorCode.LIMIT_EXCEEDED
