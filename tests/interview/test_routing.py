"""A numbered procedure's jumps are laid by code, whatever the analyst makes of them."""

import re
from random import Random

import pytest

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.importers.reader import read_source
from bpmn_studio.interview.drafting import Drafter
from bpmn_studio.process.edits import Insert
from bpmn_studio.process.evidence import decisions
from bpmn_studio.process.fragments import Step
from tests.importers.files import as_docx, as_md, as_pdf, as_txt
from tests.process.runs import assert_runs, labels, node


class StepsInARow:
    """It sees a step in each "does x", and nothing else."""

    can_repair = False

    def read(self, request):
        found = re.finditer(r"\w+ (?:does|hace) (\w)\b", request.text)
        return Reading(intent="describe", edits=[Insert(blocks=[Step(label=m[1], quote=m[0]) for m in found])])


def drafted(data, name="a.md"):
    drafter = Drafter(StepsInARow(), "en")
    return drafter.draft(read_source(name, data, "en"), name), drafter.unused


def numbered(steps):
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps.split(" | "), 1)).encode()


@pytest.mark.parametrize(
    ("steps", "flow"),
    [
        ("Al does a. | If it is paid, go to step 4. | Al does b. | Al does c.", "a, b?, c"),
        (
            "Al does a. | If it is wrong, return to step 1. | If it is low, go to step 5. | Al does b. | Al does c.",
            "a+, b?, c",
        ),
        (
            "Al does a. If it is fine, go to step 4. | Otherwise Al does b. | Go back to step 1. | Al does c.",
            "a, (b, a)*, c",
        ),
        ("Al does a. | If it is signed, go to step 4. | If it is not signed, Al does b. | Al does c.", "a, b?, c"),
        (
            "Al does a. If it is late, Al does b and the process ends. | Al does c. If it fails, go to step 1.",
            "(a, c)*, a, (b | c)",
        ),
        (
            "Eva hace a. ¿Procede? Sí: sigue en el paso 3. No: paso 2. | Eva hace b. Fin del proceso. | Eva hace c.",
            "a, (b | c)",
        ),
        ("Eva hace a. | Eva hace b. | Volver al paso 2 si hay errores. | Eva hace c.", "a, b+, c"),
    ],
)
def test_step_numbers_are_jumps(steps, flow, tmp_path):
    artifact, unused = drafted(numbered(steps))
    assert_runs(artifact, flow, tmp_path)
    assert unused == []


@pytest.mark.parametrize(("name", "save"), [("a.txt", as_txt), ("a.md", as_md), ("a.docx", as_docx), ("a.pdf", as_pdf)])
def test_however_the_procedure_was_saved(name, save, tmp_path):
    steps = ["Eva hace a.", "Eva hace b.", "Si tiene errores, vuelve al paso 1.", "Eva hace c."]
    assert_runs(drafted(save([("step", step) for step in steps]), name)[0], "(a, b)+, c", tmp_path)


def test_a_decision_cites_its_own_step():
    artifact, _ = drafted(b"Step 1: Al does a.\nStep 2: If it is wrong, go back to step 1.\nStep 3: Al does b.")
    [entry, *_] = decisions(artifact, node(artifact, "Is it wrong?").id)
    assert (entry.quote, entry.place) == ("Step 2: If it is wrong, go back to step 1.", "paragraph 2")


@pytest.mark.parametrize("seed", range(25))
def test_jumps_at_random_lose_no_step_and_leave_nothing_behind(seed):
    dice = Random(seed)
    tails = ["", "", "If it is late, go to step {}.", "Go to step {}.", "End of process.", "If it is new, stop."]
    steps = [f"Al does {name}. {dice.choice(tails).format(dice.randint(1, 5))}" for name in "abcde"]
    artifact, _ = drafted(numbered(" | ".join(steps)))
    assert (labels(artifact), artifact.validation_errors) == (set("abcde"), [])


def test_a_table_of_sentences_that_only_an_analyst_can_name_jumps_too(tmp_path):
    rows = [
        "1 | Sales | By noon Al does a.",
        "2 | Sales | At once Al does b. If it fails, go to step 1.",
        "3 | Legal | Al does c.",
    ]
    table = "\n".join(f"| {row} |" for row in ("No. | Responsible | Description", "-- | -- | --", *rows)).encode()
    assert (
        read_source("a.md", table, "en").work_parts[0].text.splitlines()[1]
        == "2. At once Al does b (Responsible: Sales)."
    )
    assert_runs(drafted(table)[0], "(a, b)+, c", tmp_path)
