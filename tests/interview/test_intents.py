"""Every intent, in both languages, through `Studio` with the embedded analyst."""

import pytest

from bpmn_studio.interview.actions import Say
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.nodes import ActivityNode
from bpmn_studio.studio import Studio

TOLD = {
    "en": [
        "The clerk registers the invoice.",
        "Then the manager signs the invoice.",
        "After that the treasurer pays the invoice.",
    ],
    "es": [
        "El administrativo registra la factura.",
        "Luego el gerente firma la factura.",
        "Después el tesorero paga la factura.",
    ],
}
STEPS = {
    "en": ["Register invoice", "Sign invoice", "Pay invoice"],
    "es": ["Registrar factura", "Firmar factura", "Pagar factura"],
}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BPMN_STUDIO_HOME", str(tmp_path_factory.mktemp("intents")))
        with Studio() as opened:
            yield opened


class Interview:
    def __init__(self, studio, language):
        self.studio, self.language, self.id = studio, language, studio.create(language)
        self.told = STEPS[language]
        for message in TOLD[language]:
            studio.say(self.id, message)

    def say(self, *, en, es, selection=()):
        return self.studio.act(self.id, Say(text=en if self.language == "en" else es, selection=[*selection]))

    def pick(self, *, en, es):
        return en if self.language == "en" else es

    @property
    def view(self):
        return self.studio.view(self.id)

    @property
    def nodes(self):
        artifact = self.view.artifact
        found = {node.id: node for node in artifact.nodes if isinstance(node, ActivityNode)}
        return [found[key] for key in step_numbers(artifact)]

    @property
    def steps(self):
        return [node.label for node in self.nodes]


@pytest.fixture(params=["en", "es"])
def chat(request, studio):
    return Interview(studio, request.param)


def test_describe(chat):
    assert chat.steps == chat.told
    assert chat.view.language == chat.language


def test_edit(chat):
    record = chat.say(en="Remove the step about signing the invoice.", es="Quita el paso de firmar la factura.")
    assert (record.intent, chat.steps) == ("modify_structure", [chat.told[0], chat.told[2]])


@pytest.mark.parametrize(
    ("words", "gone"),
    [
        ({"en": "Remove step 1", "es": "Quita el paso 1"}, 0),
        ({"en": "Delete the last one", "es": "Borra el último"}, 2),
        ({"en": "Remove that step", "es": "Elimina ese paso"}, 2),
    ],
)
def test_a_reference_resolves_from_context(chat, words, gone):
    chat.say(**words)
    assert chat.steps == [label for index, label in enumerate(chat.told) if index != gone]


def test_this_is_the_selection(chat):
    chat.say(en="Remove this", es="Quita esto", selection=[chat.nodes[1].id])
    assert chat.steps == [chat.told[0], chat.told[2]]


def test_an_ambiguous_reference_gets_a_choice(chat):
    record = chat.say(en="Remove the invoice step", es="Quita el paso de la factura")
    assert chat.steps == chat.told
    assert sum(any(label in option for label in chat.told) for option in record.question.options) > 1


def test_answer(chat):
    chat.say(en="No, that's all", es="No, eso es todo")
    assert next(criterion for criterion in chat.view.criteria if criterion.name == "end").is_met
    chat.say(en="an invoice arrives", es="llega una factura")
    assert (chat.view.can_approve, chat.steps) == (True, chat.told)


@pytest.mark.parametrize("words", [{"en": "skip", "es": "sáltate esa"}, {"en": "I don't know", "es": "no lo sé"}])
def test_pass_on(chat, words):
    question = chat.view.question
    chat.say(**words)
    assert chat.view.open_points == [question]


def test_why_ask(chat):
    assert chat.say(en="Why do you ask?", es="¿Por qué lo preguntas?").lines == [chat.view.question.context_reason]


def test_undo_and_redo(chat):
    assert (chat.say(en="Undo that", es="Deshaz eso").intent, chat.steps) == ("undo", chat.told[:2])
    assert (chat.say(en="Redo it", es="Rehazlo").intent, chat.steps) == ("redo", chat.told)


def test_go_back(chat):
    record = chat.say(en="What I said two questions ago was wrong", es="Lo que dije hace dos preguntas estaba mal")
    assert (record.intent, chat.told[1] in record.reply, chat.steps) == ("go_back", True, chat.told)
    chat.studio.choose(chat.id, 0)
    assert chat.steps == [chat.told[0], chat.told[2]]


def test_summary(chat):
    record = chat.say(en="Give me a summary", es="Hazme un resumen")
    assert all(label in record.reply for label in chat.told)


def test_questions_about_the_process(chat):
    assert chat.pick(en="Manager", es="Gerente") in chat.say(en="Who signs?", es="¿Quién firma?").reply
    assert chat.told[2] in chat.say(en="What comes after signing?", es="¿Qué viene después de firmar?").reply
    why = chat.say(en="Why is this here?", es="¿Por qué está esto aquí?", selection=[chat.nodes[1].id])
    assert chat.pick(en="the manager signs the invoice", es="el gerente firma la factura") in why.reply


def test_a_question_about_bpmn_cites_the_guide_or_says_that_it_does_not_know(chat):
    record = chat.say(en="What is a parallel gateway?", es="¿Qué es una compuerta paralela?")
    assert chat.pick(en="Source: BPMN guide", es="Fuente: Guía de BPMN") in record.reply
    assert chat.studio.trace(chat.id, record.number)[-1].values["knowledge_context"]
    unknown = chat.say(en="What is a zorblat?", es="¿Qué es un zorblat?")
    assert chat.pick(en="Source", es="Fuente") not in unknown.reply


def test_approve(chat):
    record = chat.say(en="I approve the diagram", es="Apruebo el diagrama")
    assert (record.intent, chat.view.approval) == ("approve_artifact", None)
    assert chat.pick(en="cannot be approved yet", es="Todavía no se puede aprobar") in record.reply


@pytest.mark.parametrize(
    ("words", "intent"),
    [
        ({"en": "I don't approve this, it's wrong", "es": "No lo apruebo, está mal"}, "reject_artifact"),
        ({"en": "Cancel the interview", "es": "Cancela la entrevista"}, "cancel"),
        ({"en": "What's the weather like today?", "es": "¿Qué tiempo hace hoy?"}, "off_topic"),
        ({"en": "asdf qwer zxcv", "es": "asdf qwer zxcv"}, "unclear"),
    ],
)
def test_what_changes_nothing_gets_a_reply(chat, words, intent):
    before = chat.view.artifact
    record = chat.say(**words)
    assert (record.intent, chat.view.artifact) == (intent, before)
    assert record.lines
