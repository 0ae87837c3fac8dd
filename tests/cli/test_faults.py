"""BPMN files of kinds that have broken other tools, and flowcharts, through the command line."""

import json
from pathlib import Path

import pytest

from bpmn_studio.bpmn.reader import read_bpmn
from bpmn_studio.bpmn.validation import schema_errors
from bpmn_studio.bpmn.writer import write_bpmn
from bpmn_studio.critic.review import review
from bpmn_studio.process.compiler import apply_edits
from tests.bpmn.samples import document
from tests.cli.test_commands import run, tasks, write
from tests.conftest import ROOT
from tests.importers.flowcharts import drawings
from tests.process.runs import node

FAULTS = ROOT / "tests" / "fixtures" / "faults"


def checked(name):
    result = run("check", "--json", FAULTS / f"{name}.bpmn")
    return result.exit_code, json.loads(result.stdout)


def rules(report):
    return {finding["rule"]: finding["severity"] for finding in report["findings"]}


def opened(path):
    return read_bpmn(Path(path).read_bytes(), "a.bpmn").artifact


def test_an_error_from_an_event_sub_process_is_checked():
    status, report = checked("nested-error-handler")
    assert (status, report["sound"]) == (0, True)


def test_a_deadlock_that_needs_two_parties_to_disagree_is_only_asked_about():
    status, report = checked("mirrored-decision")
    assert (status, report["sound"], rules(report)["mirrored_decision"]) == (0, None, "worth_asking")
    assert review(opened(FAULTS / "mirrored-decision.bpmn"), "en").is_sufficient


def test_a_disagreement_does_not_hide_a_real_deadlock():
    xml = (FAULTS / "mirrored-decision.bpmn").read_bytes()
    wait = b'<receiveTask id="w"/><sequenceFlow id="w_d" sourceRef="w" targetRef="d"/><task id="d"'
    xml = xml.replace(b'sourceRef="g2" targetRef="d"', b'sourceRef="g2" targetRef="w"').replace(b'<task id="d"', wait)
    xml = xml.replace(b"</collaboration>", b'<messageFlow id="late" sourceRef="z" targetRef="w"/></collaboration>')
    assert "deadlock" in {finding.rule for finding in review(read_bpmn(xml, "a").artifact, "en").must_fix}


def test_assignees_are_responsible():
    artifact = opened(FAULTS / "assignees.bpmn")
    assert [node(artifact, step).role for step in ("Approve refund", "Pay refund")] == ["accounting", "treasurer"]
    assert checked("assignees")[0] == 0


@pytest.mark.parametrize(
    ("attributes", "content", "role"),
    [
        ('e:assignee="ana" e:candidateGroups="sales,legal"', "", "sales, legal"),
        ('e:assignee="${approver}"', "", "approver"),
        ('e:assignee="${ldap.find(x)}"', "", None),
        (
            "",
            """<extensionElements><e:assignmentDefinition candidateGroups='=["sales"]'/></extensionElements>""",
            "sales",
        ),
        (
            "",
            "<potentialOwner><resourceAssignmentExpression><formalExpression>group(legal)</formalExpression>"
            "</resourceAssignmentExpression></potentialOwner>",
            "legal",
        ),
    ],
)
def test_each_engine_s_assignment_gives_the_role_and_is_written_back_alone(attributes, content, role):
    xml = document(f'<userTask id="t" xmlns:e="urn:engine" {attributes}>{content}</userTask>')
    artifact = read_bpmn(xml, "a").artifact
    assert artifact.nodes[0].role == role
    assert b"performer" not in write_bpmn(artifact) and b"role=" not in write_bpmn(artifact)


def test_piled_shapes_are_laid_out_with_a_note():
    result = run("convert", FAULTS / "piled.bpmn", "--out", "out")
    shapes = opened("out/piled.bpmn").diagrams[0].shapes
    assert "on top of each other" in result.stderr
    assert all(shapes[a].x + shapes[a].width < shapes[b].x for a, b in ("sa", "ab", "be"))


def test_an_empty_file_is_said_to_be_empty():
    status, report = checked("empty")
    assert (status, report["sound"], report["error"]["code"]) == (1, None, "file_empty")
    assert "is empty" in run("convert", FAULTS / "empty.bpmn", "--out", "out").stderr


@pytest.mark.parametrize("missing", ['sourceRef="a"/>', 'targetRef="b"/>', 'sourceRef="a" targetRef="gone"/>'])
def test_a_loose_arrow_can_be_joined_or_dropped(missing):
    xml = (FAULTS / "loose-arrow.bpmn").read_text("utf-8").replace('sourceRef="a"/>', missing)
    artifact = read_bpmn(xml.encode(), "a").artifact
    join, drop = review(artifact, "en").findings[0].question.choices
    joined, dropped = (apply_edits(artifact, option.edits).artifact for option in (join, drop))
    assert (review(joined, "en").sound, review(joined, "en").must_fix) == (True, [])
    assert (schema_errors(write_bpmn(joined)), schema_errors(write_bpmn(dropped))) == ([], [])


def test_a_relayout_is_valid_and_says_what_it_left_out():
    result = run("convert", *FAULTS.glob("*.bpmn"), "--out", "out", "--relayout")
    assert [schema_errors(path.read_bytes()) for path in Path("out").iterdir()] == [[]] * 6
    assert "invalid: a_b" in result.stderr


def test_every_command_takes_a_flowchart():
    path = write("a.vsdx", drawings.invoice_in_visio())
    for command in ("draft", "convert"):
        assert run(command, path, "--out", command).exit_code == 0
        assert tasks(f"{command}/a.bpmn") == ["check", "pay", "return"]
    assert json.loads(run("check", "--json", path).stdout)["sound"] is True


def test_one_page_of_a_drawing_can_be_asked_for():
    path = write("a.drawio", drawings.two_processes())
    assert run("convert", path, "--out", "out", "--page", "3").exit_code == 0
    assert tasks("out/a.bpmn") == ["hire", "train"]
    refused = run("check", path, "--page", "4")
    assert (refused.exit_code, "pages 1 to 3" in refused.stderr) == (1, True)
