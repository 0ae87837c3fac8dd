"""What typed lines build, what they leave alone, and what is refused."""

import pytest

from bpmn_studio.critic.soundness.verdict import check_soundness
from bpmn_studio.interview.actions import Undo
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.outline.lines import Line
from bpmn_studio.outline.revising import revise
from bpmn_studio.outline.telling import outline_of
from bpmn_studio.process import edits as e
from bpmn_studio.process.evidence import decisions
from bpmn_studio.process.flow import Flow
from bpmn_studio.studio import Studio
from tests.outline.samples import EMPTY, shown, typed, written
from tests.ui.processes import orders

INVOICE = """
    Clerk: Check
    Correct?
      No:
        Clerk: Return
        end
      Yes:
        together
          and
            Manager: Approve
              reminder
                Clerk: Remind
          and
            Accounting: Book
    Treasury: Pay
"""


def node(artifact, key):
    return Flow(artifact).nodes[key]


def changed(lines, key, **fields):
    return [line.model_copy(update=fields) if key in (line.id, line.text) else line for line in lines]


def test_notes_become_a_sound_process_with_the_ids_of_their_lines():
    artifact = written(INVOICE)
    assert check_soundness(artifact).sound
    assert {lane.name for lane in artifact.lanes} == {"Clerk", "Manager", "Accounting", "Treasury"}
    reminder = node(artifact, "reminder9")
    assert (reminder.attached_to_ref, reminder.timer, reminder.cancel_activity) == ("Approve", "P3D", False)
    assert [line.is_assumed for line in outline_of(artifact) if line.kind in ("start", "end")] == [True, False, True]
    assert revise(artifact, typed(INVOICE)).edits == []


def test_the_story_goes_on_after_a_decision_whose_other_answers_end_or_turn_back():
    artifact = written("Check\nFine?\n  Yes:\n    Pay\n    File\n  No:\n    Mend\n    -> Check")
    told = ["start", "Check", "Fine?", "  No", "    Mend", "    Check", "  Yes", "Pay", "File", "end"]
    assert shown(outline_of(artifact)) == told


def test_paths_that_cross_are_told_with_jumps():
    artifact = written("A?\n  Yes:\n    B?\n      Yes:\n        -> Y\n      No:\n  No:\n    Y\n    -> Z\nX\nZ")
    told = ["A?", "  Yes", "    B?", "      No", "        X", "        Z", "      Yes", "  No", "Y", "Z"]
    assert shown(outline_of(artifact))[1:-1] == told


def test_a_long_chain_of_decisions_does_not_indent_without_limit():
    chain = "".join(f"Q{i}?\n  No:\n    -> Last\n  Yes:\nStep{i}\n" for i in range(200))
    artifact = written(f"{chain}Last")
    lines = outline_of(artifact)
    assert max(line.depth for line in lines) < 20 and revise(artifact, lines).edits == []


def test_words_and_roles_change_by_the_usual_edits():
    artifact = written(INVOICE)
    lines = changed(changed(outline_of(artifact), "Pay", text="Pay late", role="Bank"), "3 days", text="2 weeks")
    edits = revise(artifact, changed(lines, "No", text="Never")).edits
    assert sorted(edit.op for edit in edits) == ["reassign", "rename", "rename", "rename"]
    assert node(written(lines, artifact), "reminder9").timer == "P2W"


def test_a_step_that_moves_into_a_phase_keeps_its_id_evidence_and_deadline():
    with Studio() as studio:
        artifact = studio.artifact(orders(studio))
    lines = outline_of(artifact)
    check = lines[1].model_copy(update={"depth": 1})
    phase = Line(id="Intake", kind="phase", text="Intake", is_new=True)
    late = Line(id="Late", kind="handler", depth=2, text="1 day", variant="timer", interrupts=True, is_new=True)
    after = written([lines[0], phase, check, late, *lines[2:]], artifact)
    assert node(after, check.id).parent_id == node(after, "Late").parent_id == "Intake"
    assert decisions(after, check.id)[0].quote == "Sales looks it over"
    assert node(after, "Intake").is_expanded and check_soundness(after).sound
    assert written(lines, after).nodes == artifact.nodes


def test_a_step_typed_after_a_decision_keeps_its_merge():
    artifact = written("Big?\n  Yes:\n    Sign\n  No:\n    Stamp\nPay")
    after = written("Big?\n  Yes:\n    Sign\n  No:\n    Stamp\nCount\nPay", artifact)
    assert {n.id for n in after.nodes} - {n.id for n in artifact.nodes} == {"Count"}
    assert {n.id for n in artifact.nodes} <= {n.id for n in after.nodes}


@pytest.mark.parametrize(
    ("text", "line", "note"),
    [
        ("Check\nFine?", "Fine", "no_answers"),
        ("Fine?\n  Yes:\n    Pay", "Fine", "otherwise"),
        ("together\n  and\n    Pay", "together0", "one_branch"),
        ("together\n  and\n    Fine?\n      No:\n        end\n      Yes:\n  and\n    Pay", "end4", "stops_all"),
        ("Ask\n  reminder\n    Chase\nFine?\n  No:\n    -> Ask\n  Yes:", "reminder1", "repeats"),
    ],
)
def test_what_is_missing_or_assumed_is_noted_and_the_process_is_sound(text, line, note):
    assert revise(EMPTY, typed(text)).notes == {line: note}
    artifact = written(text)
    assert check_soundness(artifact).sound and revise(artifact, typed(text)).edits == []


def test_an_emptied_line_keeps_its_element_and_a_blank_one_makes_none():
    artifact = written("Check\nPay")
    lines = [*changed(outline_of(artifact), "Pay", text="")]
    lines.insert(1, Line(id="Blank", kind="step", is_new=True))
    revision = revise(artifact, lines)
    assert (revision.edits, revision.notes) == ([], {"Pay": "keeps_name"})


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("Check\n-> Check", "jump1", "endless_loop"),
        ("Check\nend\nPay", "Pay", "never_reached"),
        ("Check\nFine?\n  No:\n    -> Nothing\n  Yes:", "jump3", "nowhere"),
        ("Check\n# Work\n  Fine?\n    No:\n      -> Check\n    Yes:", "jump4", "across_border"),
        ("Check\ntogether\n  and\n    Pay\n  and\n    File\n    -> Check", "jump6", "across_strands"),
        ("Check\n  reminder\n    -> Pay\nPay", "jump2", "out_of_reminder"),
        ("Check\n  Pay", "Pay", "misplaced"),
        ("Check\n1st", "1st", "unreadable"),
    ],
)
def test_a_new_line_that_is_refused_is_left_out_and_the_others_take_effect(text, line, reason):
    revision = revise(EMPTY, typed(text))
    assert {key: error.sentence for key, error in revision.refusals.items()} == {line: f"outline.refused.{reason}"}
    assert explain(revision.refusals[line], "es") != explain(revision.refusals[line], "en")
    added = {newcomer.node.id for newcomer in revision.edits[0].added}
    assert revision.left_out == [line] and "Check" in added and line not in added


def test_no_saved_step_is_lost_to_a_line_that_is_refused():
    artifact = written("Check\nPay")
    start, check, pay, end = outline_of(artifact)
    early = revise(artifact, [start, check, Line(id="Early", kind="end", is_new=True), pay, end])
    assert (early.edits, [*early.refusals]) == ([], ["Early"])
    unnamed = Line(id="Phase", kind="phase", is_new=True)
    held = revise(artifact, [start, check, unnamed, pay.model_copy(update={"depth": 1}), end])
    assert (held.edits, [*held.refusals]) == (None, ["Phase"])


def test_an_earlier_burst_can_be_undone_alone():
    def type_before_the_end(*labels):
        lines = outline_of(artifact := studio.artifact(interview))
        return studio.edit(interview, *revise(artifact, [*lines[:-1], *typed("\n".join(labels)), lines[-1]]).edits)

    with Studio() as studio:
        interview = studio.create("en", written("Check"))
        wrong = type_before_the_end("Copy", "Stamp")
        type_before_the_end("Pay")
        studio.edit(interview, e.Rename(target="Pay", label="Pay now"))
        studio.act(interview, Undo(turn=wrong.number))
        assert shown(outline_of(studio.artifact(interview))) == ["start", "Check", "Pay now", "end"]
