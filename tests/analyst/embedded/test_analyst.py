"""With the model that is shipped."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.reading.chat import Chat
from bpmn_studio.analyst.embedded.analyst import EmbeddedAnalyst
from bpmn_studio.analyst.embedded.tagging.encoder import MODEL_FOLDER
from bpmn_studio.analyst.protocol import Request
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow, step_numbers
from bpmn_studio.studio import Studio
from tests.analyst.embedded.chats import assert_runs, roles

CHOICE = "The clerk opens the letter. If it is urgent, the manager answers it. Otherwise the intern files it."


def test_english_choice(tmp_path):
    chat = Chat(EmbeddedAnalyst()).say_all([CHOICE])
    assert roles(chat) == {"Open letter": "Clerk", "Answer letter": "Manager", "File letter": "Intern"}
    assert_runs(chat, "open, (answer | file)", tmp_path)


def test_spanish_clitics_and_a_correction():
    told = [
        "La abogada redacta el contrato y el director lo firma.",
        "El contrato no lo firma el director, sino la socia.",
    ]
    chat = Chat(EmbeddedAnalyst(), "es").say_all(told)
    assert roles(chat) == {"Redactar contrato": "Abogada", "Firmar contrato": "Socia"}


def test_new_work_in_a_story_is_no_correction_of_a_doer():
    told = ["El empleado rellena la solicitud", "El jefe firma la solicitud", "Recursos Humanos registra los días"]
    with Studio() as studio:
        interview = studio.create("es")
        for message in told:
            studio.say(interview, message)
        assert [*roles(studio.view(interview)).values()] == ["Empleado", "Jefe", "Recursos Humanos"]


def test_another_language_gets_a_notice_and_no_edits():
    reading = Chat(EmbeddedAnalyst()).say("Der Kunde schickt die Bestellung und dann wird sie geprüft.")
    assert (reading.intent, reading.edits) == ("other_language", [])


@pytest.mark.parametrize(
    "text", ["", "???", "\u200b\u200b a", "🙂 <b>&amp;</b> \x00\ud800 x", "x" * 3000, "a1-" * 600, "¿" * 300 + "que"]
)
def test_odd_text_is_read_without_fault(text):
    chat = Chat(EmbeddedAnalyst())
    chat.say(text)
    assert chat.artifact.is_valid


def test_memory_left_by_another_analyst_is_ignored():
    request = Request(CHOICE, "en", ProcessArtifact(language="en"), memory={"tip": 7, "told": "Task_1"})
    assert EmbeddedAnalyst().read(request).edits


def test_threads_get_the_same_reading():
    request = Request(CHOICE, "en", ProcessArtifact(language="en"))
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(EmbeddedAnalyst().read, [request] * 4)
    assert others == [first] * 3


def test_a_missing_model_is_a_clear_error(tmp_path):
    with pytest.raises(StudioError) as raised:
        EmbeddedAnalyst(tmp_path).read(Request(CHOICE, "en", ProcessArtifact()))
    assert raised.value.code == ErrorCode.MODEL_MISSING


def test_the_model_files_are_at_most_60_mb():
    assert sum(path.stat().st_size for path in MODEL_FOLDER.iterdir()) <= 60_000_000


def test_a_pasted_list_with_jumps_gives_the_process_of_its_file():
    listed = "1. Ann asks for leave.\n2. The boss reads it.\n3. If it is wrong, go back to step 1.\n4. HR books it."
    with Studio() as studio:
        pasted, attached = studio.create("en"), studio.create("en")
        studio.say(pasted, listed)
        studio.act(attached, studio.attach(attached, "leave.md", listed.encode()))
        one, other = (studio.artifact(interview) for interview in (pasted, attached))
    assert len(one.edges) > len(one.nodes) - 1
    assert (one.nodes, one.edges) == (other.nodes, other.edges)


@pytest.mark.parametrize("place", ['After "Report fraud"', "After step 1"])
def test_a_quoted_label_or_a_number_places_a_step_in_a_vendors_file(place, shared_data):
    with Studio() as studio:
        interview = studio.create("en")
        data = (shared_data / "miwg" / "vendors" / "camunda-C.9.0.bpmn").read_bytes()
        studio.act(interview, studio.attach(interview, "fraud.bpmn", data))
        numbers = step_numbers(before := studio.artifact(interview))
        anchor = next(
            n for n in before.nodes if (n.label == "Report fraud" if '"' in place else numbers.get(n.id) == 1)
        )
        studio.say(interview, f"{place}, the clerk calls the police")
        flow = Flow(studio.artifact(interview))
    assert [flow.nodes[edge.target_id].label for edge in flow.outs[anchor.id]] == ["Call police"]
