import pytest

from bpmn_studio.importers.reader import read_source
from bpmn_studio.importers.results import Document

TURNS = ["Ana: Who opens the post?", "Leo Park: I open it.", "Ana: And then?", "Leo Park: We meet at 9:30 sharp."]
SAVED = {
    "Teams": "Post-20261201_100312-Meeting Recording\n\nDecember 1, 2026, 10:03AM\n\nAna started transcription\n\n"
    "Ana   0:03\n\nWho opens the post?\n\nLeo Park   0:20\n\nI open it.\n\nAna   1:01\n\nAnd then?\n\n"
    "Leo Park   1:02:05\n\nWe meet at 9:30 sharp.\n\nAna stopped transcription",
    "Zoom": "[Ana] 10:03:00\nWho opens the post?\n\n[Leo Park] 10:03:20\nI open it.\n\n[Ana] 10:04:01\nAnd then?\n\n"
    "[Leo Park] 10:05:00\nWe meet at 9:30 sharp.",
    "Meet": "Post - Transcript\n\nAttendees\n\nAna, Leo Park\n\n00:00:00\n\n"
    + "\n\n".join(TURNS)
    + "\n\nTranscription ended after 00:05:00",
}


def text_of(markdown):
    document = read_source("notes.txt", markdown.encode(), "en")
    assert isinstance(document, Document)
    return "\n".join(part.text for part in document.parts)


@pytest.mark.parametrize("program", SAVED)
def test_a_transcript_is_its_turns(program):
    assert text_of(SAVED[program]).splitlines() == TURNS


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("And who files the contract?", "That would be Legal.", "Legal files the contract."),
        ("So who signs it?", "I do.", "Leo signs it."),
        ("And what if it is late?", "Then I call the buyer.", "If it is late, I call the buyer."),
        ("What happens if it is late?", "If it is late, I call.", "If it is late, I call."),
        ("Does the sales manager check the price?", "Yes.", "The sales manager checks the price."),
        ("So Finance pays it, right?", "Exactly.", "Finance pays it."),
        ("What does the clerk do next?", "She files it.", "The clerk files it."),
        ("¿Y quién compra el material?", "El jefe de compras.", "El jefe de compras compra el material."),
        ("¿Quién la firma?", "Eso lo hace el gerente.", "El gerente la firma."),
        ("¿Y si no hay fondos?", "Pues se devuelve al área.", "Si no hay fondos, se devuelve al área."),
        ("¿Y qué hace el jefe?", "La revisa y la firma.", "El jefe la revisa y la firma."),
        ("Entonces, ¿el jefe aprueba la orden?", "Sí, claro.", "El jefe aprueba la orden."),
        ("Who pays it?", "Treasury sends the money.", None),
        ("Who signs it?", "It depends.", None),
        ("Does the manager sign it?", "No.", None),
        ("¿Quién la firma?", "La firma el gerente.", None),
        ("¿Quién la firma?", "No sé.", None),
    ],
)
def test_a_question_and_its_short_answer_are_one_statement(question, answer, statement):
    first = "Leo: El pedido llega por correo a la oficina." if "¿" in question else "Leo: The order comes by post."
    told = [f"Leo: {statement}"] if statement else [f"Ana: {question}", f"Leo: {answer}"]
    assert text_of(f"{first}\n\nAna: {question}\n\nLeo: {answer}").splitlines() == [first, *told]


def test_talk_of_the_meeting_goes_and_what_the_interviewee_will_do_stays():
    turns = [
        "Ana: Can you hear me? I am going to share my screen.",
        "Leo: Loud and clear.",
        "Ana: How does it begin? I will send you the notes later.",
        "Leo: I will send you a quote.",
    ]
    assert text_of("\n\n".join(turns)).splitlines() == ["Ana: How does it begin?", turns[-1]]


def test_a_long_turn_does_not_swallow_the_next():
    turns = [
        "Leo: The clerk opens the post and stamps every letter, more or less",
        "Ana Gil: Who files it?",
        "Leo: Legal.",
    ]
    assert text_of("\n".join(turns)).splitlines() == [turns[0], "Leo: Legal files it."]
