import json

import pytest

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.bpmn.writer import write_bpmn
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.interview import actions as a
from bpmn_studio.process.compiler import build
from bpmn_studio.process.evidence import decisions
from bpmn_studio.process.fragments import Step
from tests.interview.scripted import inserting
from tests.process.runs import node


def diagram(**roles):
    return write_bpmn(
        lay_out(build([Step(label=f"{verb} order", role=role) for verb, role in roles.items()], "Orders"))
    )


def attach(chat, name, data):
    return chat.act(chat.studio.attach(chat.id, name, data))


def test_a_diagram_becomes_the_process_and_is_continued_by_chat(chat):
    attach(chat, "C:\\old\\orders.bpmn", diagram(Pack="Depot", Ship="Depot"))
    chat.add("Bill order", after=chat.id_of("Ship order"))
    assert (chat.view.name, chat.steps) == ("Orders", ["Pack order", "Ship order", "Bill order"])
    assert [(document.name, document.state) for document in chat.view.documents] == [("orders.bpmn", "ready")]


def test_a_documents_steps_cite_it_and_its_passages_answer_questions(chat):
    chat.analyst.readings.append(Reading(intent="describe", edits=[inserting("Pack order")]))
    attach(chat, "procedure.txt", b"Sales packs the order in recycled cardboard boxes.")
    evidence = decisions(chat.view.artifact, chat.id_of("Pack order"))[0]
    assert (evidence.file, bool(evidence.place)) == ("procedure.txt", True)
    assert "Source: procedure.txt" in chat.say("Are the boxes recycled cardboard?", "process_question").reply


def test_a_bad_file_fails_by_name_and_changes_nothing(chat):
    chat.add("Pack order")
    record = attach(chat, "login.bpmn", b"<!DOCTYPE html><html><body>Sign in</body></html>")
    assert "login.bpmn" in record.failure.message
    assert (chat.steps, chat.view.documents[0].state) == (["Pack order"], "failed")


def test_a_second_source_is_accepted_row_by_row_and_doubles_nothing(chat):
    chat.add("Pack order", "Ship order", role="Depot")
    attach(chat, "new.bpmn", diagram(Pack="Depot", Weigh="Depot", Ship="Carrier"))
    rows = {row.status: row.key for row in chat.view.comparison}
    assert (set(rows), chat.steps) == ({"same", "only_incoming", "conflict"}, ["Pack order", "Ship order"])
    chat.act(a.Reconcile(accept=[rows["only_incoming"]]))
    chat.act(a.Reconcile(decline=[rows["conflict"]]))
    assert chat.steps == ["Pack order", "Weigh order", "Ship order"]
    assert (node(chat.view.artifact, "Ship order").role, chat.view.compared_with) == ("Depot", None)


def test_removing_an_attached_copy_of_the_approved_file_leaves_the_original(chat):
    chat.complete()
    chat.studio.approve(chat.id)
    approved = chat.studio.export(chat.id).data
    attach(chat, "approved.bpmn", approved)
    chat.studio.remove_document(chat.id, chat.view.documents[0].id)
    assert chat.studio.export(chat.id).data == approved


def test_steps_that_share_an_id_become_two_steps(chat):
    twins = [{"id": "a", "type": "UserTask", "label": label} for label in ("Pack", "Ship")]
    attach(chat, "twins.json", json.dumps({"process_id": "p", "process_name": "Twins", "nodes": twins}).encode())
    assert (chat.steps, chat.view.artifact.is_valid) == (["Pack", "Ship"], True)


def test_a_document_that_the_model_failed_on_can_be_read_again(chat):
    timeout = StudioError(ErrorCode.TIMEOUT, "base.stopped", retryable=True)
    chat.analyst.readings += [timeout, Reading(intent="describe", edits=[inserting("Pack order")])]
    with pytest.raises(StudioError):
        attach(chat, "procedure.txt", b"Sales packs the order.")
    assert chat.view.documents[0].state == "failed"
    chat.studio.retry(chat.id)
    assert (chat.steps, chat.view.documents[0].state) == (["Pack order"], "ready")


def test_the_process_document_comes_back_with_a_client_s_changes_as_its_differences(chat):
    chat.say("Sales packs and ships", edits=[inserting("Pack the goods", "Ship the goods")])
    sent = chat.studio.export(chat.id, "md").data
    chat.act(chat.studio.attach(chat.id, "same.md", sent))
    assert chat.view.comparison == []
    chat.act(chat.studio.attach(chat.id, "back.md", sent.replace(b"**Pack the goods", b"**Pack all the goods")))
    [row] = (row for row in chat.view.comparison if row.status != "same")
    chat.act(a.Reconcile(accept=[row.key]))
    assert chat.steps == ["Pack all the goods", "Ship the goods"]
