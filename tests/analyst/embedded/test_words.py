import numpy as np
import pytest

from bpmn_studio.analyst.embedded.decoder import best_spans
from bpmn_studio.analyst.embedded.labels import duration
from bpmn_studio.analyst.embedded.languages import language_of
from bpmn_studio.analyst.embedded.segments import LONGEST_SENTENCE, sentence_ranges, word_ranges
from bpmn_studio.analyst.embedded.tags import SPAN_TAGS
from bpmn_studio.analyst.embedded.verbs import infinitive
from bpmn_studio.analyst.embedded.wording import kinship

FORMS = {
    "es": "firma:firmar imprime:imprimir sirve:servir cuenta:contar pedimos:pedir revisarlo:revisar envia:enviar "
    "mandándoselo:mandar sellada:sellar aprobación:aprobar hecho:hacer crea:crear emplayan:emplayar póliza:póliza "
    "fríe:freír devolución:devolver conteo:contar",
    "en": "fixes:fix shelves:shelve filing:file cutting:cut paid:pay rings:ring verifies:verify approval:approve "
    "verification:verify re-measured:re-measure bleed:bleed assess:assess balances:balance submission:submit",
}


@pytest.mark.parametrize("language", FORMS)
def test_infinitives(language):
    wanted = dict(pair.split(":") for pair in FORMS[language].split())
    assert {form: infinitive(form, language) for form in wanted} == wanted


def test_a_typo_is_kin_but_another_word_is_not():
    assert kinship("proveedor", "provedor") > 0
    assert kinship("picker", "packer") == 0


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("We sign. They pay.", 2),
        ("It goes: 1. we sign 2. they pay", 1),
        ("The limit is 500. Above it Dr. Lee signs.", 2),
        ("lo firma... no, lo sella", 1),
        ("one\ntwo", 2),
        (" \n ", 0),
    ],
)
def test_sentences(text, count):
    assert len(sentence_ranges(text)) == count


def test_a_sentence_that_never_stops_is_cut_and_loses_no_word():
    text = "and then we sign it " * 200
    sizes = [len(word_ranges(text[start:end])) for start, end in sentence_ranges(text)]
    assert (sum(sizes), max(sizes)) == (1000, LONGEST_SENTENCE)


def test_a_span_never_starts_in_its_middle():
    scores = np.full((2, len(SPAN_TAGS)), -9, dtype=np.float32)
    scores[:, SPAN_TAGS.index("I-doer")] = 0
    scores[0, SPAN_TAGS.index("B-doer")] = -1
    assert best_spans(scores) == [("doer", 0, 2)]


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("two days", "P2D"),
        ("48h", "PT48H"),
        ("una semana", "P1W"),
        ("soon", None),
        ("once 3 days pass", "P3D"),
        ("un plazo de once días", "P11D"),
        ("a week", "P1W"),
    ],
)
def test_durations(text, iso):
    assert duration(text) == iso


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("el jefe firma el contrato y lo archiva", "es"),
        ("the boss signs the contract and files it", "en"),
        ("dsp el mvz checa la oc y la sube al erp", "es"),
        ("ok", "en"),
        ("Der Kunde schickt die Bestellung und dann wird sie geprüft", None),
        ("Le client envoie la commande puis le comptable prépare une facture", None),
        ("O cliente envia o pedido e depois ele é aprovado pelo gerente", None),
        ("客户提交订单然后经理批准", None),
    ],
)
def test_languages(text, language):
    assert language_of(text, "en") == language
