"""Copies, restored versions, the library's search, and what the documents say of them."""

from io import BytesIO

import pytest
from docx import Document

from bpmn_studio.base.errors import StudioError
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.diagram.png import render_png
from bpmn_studio.explain.answers import evidence_for
from bpmn_studio.interview import actions as a
from bpmn_studio.process import edits as e
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.fragments import Step
from bpmn_studio.studio import Studio
from tests.process.runs import labels


def document(studio, interview, **options):
    return studio.export(interview, "md", **options).data.decode()


def test_a_to_be_is_made_from_the_version_chosen_and_its_copy_keeps_the_as_is(studio, chat):
    chat.complete()
    chat.add("Bill")
    to_be = studio.duplicate(chat.id, to_be=True, turn=2)
    studio.delete(chat.id)
    copy = studio.duplicate(to_be)
    studio.delete(to_be)
    assert labels(studio.artifact(copy)) == labels(studio.as_is(copy)) == {"Pack", "Ship"}
    assert "still the same as the current one" in document(studio, copy)


def test_a_copy_cites_the_turns_of_its_original_as_such(studio, chat):
    chat.complete()
    studio.edit(chat.id, e.Describe(name="Orders"))
    copy = studio.duplicate(studio.duplicate(chat.id, to_be=True))
    text = document(studio, copy)
    assert "Interview on “Orders”, turn 2" in text and "Interview, turn" not in text
    assert evidence_for(studio.artifact(copy), chat.id_of("Pack"), "en")[0].endswith("(turn 2 of “Orders”).")


def test_restoring_keeps_the_name_unless_that_would_lose_an_approval(studio, chat):
    chat.complete()
    studio.edit(chat.id, e.Describe(name="Orders"))
    chat.add("Bill")
    approved = studio.approve(chat.id).number
    studio.edit(chat.id, e.Describe(name="Sales"))
    assert chat.act(a.Restore(turn=3)).changes == ["Removed “Bill”"] and chat.view.name == "Sales"
    chat.act(a.Restore(turn=approved))
    assert chat.view.name == "Orders" and chat.view.approval


def test_a_process_is_found_by_its_code(studio, chat):
    studio.edit(chat.id, e.Describe(name="Orders", code="PR-COM-07"))
    assert [entry.id for entry in studio.interviews("pr-com-07").entries] == [chat.id]


def test_a_word_template_stays_with_its_interview_and_its_copies(studio, chat):
    def header(studio, interview):
        return Document(BytesIO(studio.export(interview, "docx").data)).sections[0].header.paragraphs[0].text

    chat.complete()
    template, saved = Document(), BytesIO()
    template.sections[0].header.paragraphs[0].text = "Acme"
    template.save(saved)
    studio.use_template(chat.id, saved.getvalue(), "acme.docx")
    with pytest.raises(StudioError):
        studio.use_template(chat.id, b"not a document", "bad.docx")
    copy = studio.duplicate(chat.id)
    assert (chat.view.template_name, chat.view.documents) == ("acme.docx", [])
    studio.use_template(chat.id, None)
    with Studio() as later:
        assert header(later, copy) == "Acme" != header(later, chat.id)


def test_each_approved_version_has_a_name_of_its_own_and_its_own_open_points(studio, chat):
    chat.complete()
    studio.edit(chat.id, e.Describe(name="Orders"))
    studio.approve(chat.id)
    assert studio.export(chat.id).name == "Orders.bpmn"
    chat.add("Check stock", before=chat.id_of("Pack"))
    studio.approve(chat.id)
    names = [studio.export(chat.id, approval=index).name for index in (0, 1, None)]
    assert names == ["Orders (approval 1).bpmn", "Orders (approval 2).bpmn", "Orders (approval 2).bpmn"]
    assert "can only pass" in document(studio, chat.id) and "Check stock" not in document(studio, chat.id, approval=0)


def test_an_approved_document_leaves_out_what_was_never_filled_in(studio, chat):
    chat.complete()
    assert "To be defined" in document(studio, chat.id)
    studio.approve(chat.id)
    text = document(studio, chat.id)
    assert "To be defined" not in text and "Purpose" not in text and "**Code**" not in text


def test_a_tables_row_is_quoted_as_words(studio, chat):
    chat.act(studio.attach(chat.id, "steps.csv", b"No.,Step,Who\n1,Check order,Clerk\n2,Ship order,Driver\n"))
    assert "“Check order · Clerk”" in document(studio, chat.id)


def test_a_doubted_step_that_the_source_states_is_not_called_a_guess(studio, chat):
    chat.complete()
    chat.say("Sales files it", edits=[e.Insert(blocks=[Step(label="File it", role="Sales", assumed=True)])])
    text = document(studio, chat.id)
    assert "guess" not in text and "The source says “Sales files it”" in text


def test_the_document_lists_the_open_points_that_the_review_counts(studio, chat):
    chat.add("Check order", "Pack", role=None)
    for _ in range(3):
        chat.act(a.PassOn())
        view = chat.view
        listed = document(studio, chat.id).partition("### Open points")[2].partition("##")[0].strip().splitlines()
        assert [line.removeprefix("- ") for line in listed] == [point.text for point in view.outstanding]
        assert sum(point.group == "passed_over" for point in view.outstanding) == len(view.open_points) > 0
        assert len(view.open_points) < len(view.outstanding) <= len(view.findings)


def test_the_pictures_have_the_steps_numbers(studio, chat):
    chat.complete()
    studio.approve(chat.id)
    artifact, picture = chat.view.artifact, studio.export(chat.id, "png").data
    assert picture == render_png(artifact, overlay=Overlay(numbers=step_numbers(artifact))) != render_png(artifact)


def test_an_offer_of_approval_accounts_for_every_open_point(chat):
    automatic = [Step(label=label, kind="service") for label in ("Send invoice", "Charge card")]
    edits = [e.Describe(name="Billing"), e.SetStart(label="Month ends"), e.Insert(blocks=automatic), e.Confirm()]
    closing = chat.say("All of it", edits=edits).closing
    assert f"lists {len(chat.view.outstanding)} open points" in closing[-1] and "optional question" in closing[0]
