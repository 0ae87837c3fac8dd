"""A flowchart in the chat is read by code, with no analyst, and so is a BPMN file."""

import pytest

from bpmn_studio.bpmn.validation import schema_errors
from bpmn_studio.interview.actions import Approve, Choose, Say
from tests.cli.test_faults import FAULTS
from tests.importers.flowcharts.drawings import FLOW, MERMAID, two_processes
from tests.process.runs import labels
from tests.process.shapes import arrows


@pytest.mark.parametrize("message", [MERMAID, f"This is how we do it:\n```mermaid\n{MERMAID}```"])
def test_pasted_mermaid_becomes_the_process(studio, message):
    interview = studio.create("en")
    assert studio.act(interview, Say(text=message)).failure is None
    assert set(arrows(studio.artifact(interview))) == FLOW
    assert "pasted" not in studio.artifact(interview).process_name.lower()


def test_a_slip_in_pasted_mermaid_is_named_by_its_line(studio):
    turn = studio.act(studio.create("en"), Say(text="graph TD\nA --> B\nB --> C[open"))
    assert "line 3" in turn.failure.message


@pytest.mark.parametrize("name", ["mirrored-decision", "loose-arrow"])
def test_a_file_with_a_harmless_or_mended_fault_is_approved_as_valid_bpmn(studio, name):
    interview = studio.create("en")
    studio.act(interview, studio.attach(interview, f"{name}.bpmn", (FAULTS / f"{name}.bpmn").read_bytes()))
    if name == "loose-arrow":
        question = studio.view(interview).question
        assert question.options == ["Join it to “Repair device”", "Drop the arrow"]
        studio.act(interview, Choose(question_key=question.key, option=0))
    studio.act(interview, Approve(name="Ana"))
    assert studio.view(interview).phase == "completed"
    assert schema_errors(studio.export(interview).data) == []


@pytest.mark.parametrize(
    ("option", "steps"),
    [
        (0, {"Check", "Count", "Compare", "Pay", "Return", "Hire", "Train"}),
        (1, {"Check", "Count", "Compare", "Pay", "Return"}),
        (2, {"Hire", "Train"}),
    ],
)
def test_the_processes_on_a_drawing_s_pages_are_offered_to_choose_from(studio, option, steps):
    interview = studio.create("en")
    studio.act(interview, studio.attach(interview, "all.drawio", two_processes()))
    question = studio.view(interview).question
    assert question.options == ["All of them", "Pages 1, 2: Invoices", "Page 3: Hiring"]
    studio.act(interview, Choose(question_key=question.key, option=option))
    assert labels(studio.artifact(interview)) == steps


def test_a_page_that_is_chosen_beside_a_process_is_only_compared_with_it(studio):
    interview = studio.create("en")
    studio.act(interview, Say(text=MERMAID))
    before = studio.artifact(interview)
    studio.act(interview, studio.attach(interview, "all.drawio", two_processes()))
    studio.act(interview, Choose(question_key=studio.view(interview).question.key, option=2))
    assert studio.artifact(interview) == before
    assert {row.label for row in studio.view(interview).comparison if row.status == "only_incoming"} == {
        "Hire",
        "Train",
    }
