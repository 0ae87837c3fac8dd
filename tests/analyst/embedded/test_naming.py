"""What steps, gateways and branches are called."""

import pytest

from bpmn_studio.language.labels import decision_for
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.nodes import GatewayNode
from tests.analyst.embedded.chats import marked, roles, steps

START = "| [Ann] *opens* <the file>. "


def decision(chat):
    (gateway,) = (node for node in chat.artifact.nodes if isinstance(node, GatewayNode) and node.label)
    labels = {node.id: node.label for node in chat.artifact.nodes}
    ways = (edge for edge in chat.artifact.edges if edge.source_id == gateway.id)
    return gateway.label, {edge.condition: labels[edge.target_id].partition(" ")[0] for edge in ways}


@pytest.mark.parametrize(
    ("condition", "question", "answer"),
    [
        ("the form isn't complete", "Is the form complete?", "No"),
        ("the amount is over 5,000 euros", "Is the amount over 5,000 euros?", "Yes"),
        ("there's damage", "Is there damage?", "Yes"),
        ("there is no stock", "Is there any stock?", "No"),
        ("it fails", "Does it fail?", "Yes"),
        ("the customer accepts the offer", "Does the customer accept the offer?", "Yes"),
        ("we don't recognise them", "Do we recognise them?", "No"),
        ("I'm not happy", "Am I happy?", "No"),
        ("the test results differ", "The test results differ?", "Yes"),
        ("no receipt", "Receipt?", "No"),
    ],
)
def test_english_questions(condition, question, answer):
    found = decision_for(condition, "en")
    assert (found.question, found.answer) == (question, answer)


@pytest.mark.parametrize(
    ("condition", "question", "answer"),
    [
        ("el importe supera 5.000 euros", "¿El importe supera 5.000 euros?", "Sí"),
        ("no hay plaza", "¿Hay plaza?", "No"),
        ("sin recibo", "¿Con recibo?", "No"),
        ("es caro y no lo acepta", "¿Es caro y no lo acepta?", "Sí"),
    ],
)
def test_spanish_questions(condition, question, answer):
    found = decision_for(condition, "es")
    assert (found.question, found.answer) == (question, answer)


@pytest.mark.parametrize(
    ("told", "question", "ways"),
    [
        ("|if If {it is torn}, *glue*; |or if {it is fine}, *post*.", "Is it torn?", {"Yes": "Glue", "No": "Post"}),
        ("|if If {it is over 50}, *ask*; |or for {50 or less}, *pay*.", "Is it over 50?", {"Yes": "Ask", "No": "Pay"}),
        ("|if If {it is red}, *sell*; |or if {it is blue}, *dye*.", "Is it red?", {"Yes": "Sell", "No: blue": "Dye"}),
        ("|if Unless {it is wet}, *post*. |or When {it is wet}, *dry*.", "Is it wet?", {"No": "Post", "Yes": "Dry"}),
        ("|if Without {a stamp}, *return*; |or otherwise *post*.", "With a stamp?", {"No": "Return", "Yes": "Post"}),
        ("|if Sometimes [Bob] *calls* <the owner>.", "Call owner?", {"Yes": "Call", "No": ""}),
        (
            "|if If {it is red}, *sell*; |or if {it is blue}, *dye*; |or if {it is torn}, *glue*.",
            "Which case?",
            {"Red": "Sell", "Blue": "Dye", "Torn": "Glue"},
        ),
    ],
)
def test_branches_answer_their_gateway(told, question, ways):
    assert decision(marked(START + told)) == (question, ways)


def test_a_passive_with_no_subject_keeps_the_last_thing():
    chat = marked("| [The clerk] *prints* <a ticket>, | which is *sent* <=ticket> _to the customer_.")
    assert list(steps(chat)) == ["Print ticket", "Send ticket to customer"]


def test_a_long_object_is_cut_where_its_detail_begins():
    chat = marked("| [Compras] *avisa* <al encargado de que ya ha llegado lo suyo>.", language="es")
    assert list(steps(chat)) == ["Avisar al encargado"]


def test_a_short_complement_tells_namesakes_apart():
    chat = marked("| [He] *takes* <an order> for drinks | and *takes* <an order> for food, with a smile.")
    assert list(steps(chat)) == ["Take order for drinks", "Take order for food"]


def test_a_row_gives_its_steps_the_role_in_its_column():
    chat = marked("1. | *Picking*: |ref>picking the goods are picked (Responsible: Stores).")
    assert roles(chat) == {"Pick": "Stores"}


def test_a_verb_that_ends_like_a_noun_stays_a_verb():
    chat = marked("| [They] *question* <the witness> | and [Ann] *balances* <the books>.")
    assert list(steps(chat)) == ["Question witness", "Balance books"]


def test_a_clipped_name_finds_its_lane():
    chat = marked("| [The laboratory] *tests*. | [The receptionist] *calls*. | [Lab] *files*. | [Reception] *bills*.")
    assert list(roles(chat).values()) == ["Laboratory", "Receptionist"] * 2


def test_an_untensed_anchor_shares_the_doer_of_its_sentence():
    assert roles(marked("|after After [=student] *paying* <the fee>, | [the student] *enrols*.")) == {
        "Pay fee": "Student",
        "Enrol": "Student",
    }


@pytest.mark.parametrize(
    ("told", "language", "name"),
    [
        ("|topic I want to map how we hire {people}.", "en", "Hire people"),
        ("|hi Vacaciones", "es", "Vacaciones"),
        ("|topic Alta de {proveedores}", "es", "Alta de proveedores"),
        ("| *Pago* <de facturas>", "es", "Pago de facturas"),
        ("|hi Hola, buenas", "es", ""),
        ("|topic Let's do {the payroll run}.", "en", "Payroll run"),
        ("|topic Te cuento cómo {contratamos personal}.", "es", "Contratar personal"),
    ],
)
def test_the_name_of_the_process(told, language, name):
    assert marked(told, language=language).artifact.process_name == name


def test_the_trigger_is_not_drawn_again_as_a_task():
    chat = marked("|start It starts when [Ann] *receives*% <a claim>. | [Ann] *logs* <it=claim>.")
    assert (chat.artifact.nodes[0].label, list(steps(chat))) == ("Claim arrives", ["Log claim"])


def test_a_noun_that_ends_like_we_do_names_no_doer():
    assert roles(marked("| <Los reclamos> se *archivan*.", language="es")) == {"Archivar reclamos": None}


def test_a_holiday_request_is_no_timer():
    start = marked("|start It starts when {a holiday request arrives}. | [Ann] *logs* <it>.").artifact.nodes[0]
    assert (start.label, start.event_type) == ("Holiday request arrives", "none")


def test_the_story_goes_on_after_an_outside_party():
    chat = marked(
        "| [Ann] *packs* <the box> | and [the courier] *collects* <it>.",
        "|outside [The courier]! is another firm.",
        "| [The courier] *delivers* <it>. | [Ann] *files* <the slip>.",
    )
    labels = {node.id: node.label for node in chat.artifact.nodes}
    assert [labels[key].split()[0] for key in step_numbers(chat.artifact)] == ["Pack", "Wait", "Wait", "File"]


@pytest.mark.parametrize(
    ("told", "question"),
    [
        ("Salvo que {esté dañado}", "¿Está dañado?"),
        ("En caso de que {falten papeles}", "¿Faltan papeles?"),
        ("Cuando {el importe supere el límite}", "¿El importe supera el límite?"),
        ("Como {haya llegado tarde}", "¿Ha llegado tarde?"),
        ("Cuando {sale mal}", "¿Sale mal?"),
        ("Cuando {una de ellas falla}", "¿Una de ellas falla?"),
        ("Con {corte grave}", "¿Corte grave?"),
    ],
)
def test_a_spanish_question_is_in_the_indicative(told, question):
    assert decision(marked(f"| *Abre* <la caja>. |if {told}, *llama* <al jefe>.", language="es"))[0] == question


def test_the_object_is_the_one_beside_the_action():
    assert [*steps(marked("| <Captions>: <the subtitles> are *generated*."))] == ["Generate subtitles"]


@pytest.mark.parametrize("slip", ["wait, no,", "sorry,", "or rather"])
def test_a_doer_mended_in_mid_sentence(slip):
    assert roles(marked(f"| [The intern], {slip} [the editor] *signs* <the proof>.")) == {"Sign proof": "Editor"}


def test_the_first_person_is_whoever_speaks():
    turns = "| Compras: [Almacén] *cuenta* <las cajas>.\n| Compras: Luego *pido* <las cotizaciones>."
    assert roles(marked(turns, language="es")) == {"Contar cajas": "Almacén", "Pedir cotizaciones": "Compras"}
