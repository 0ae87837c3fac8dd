"""Procedures that tell their decisions in words, and tables and struck text beside written steps."""

import docx
import pytest

from bpmn_studio.importers.documents.side_tables import detail_edits
from bpmn_studio.importers.reader import read_source
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import apply_edits, build
from tests.importers.files import saved, step_text
from tests.importers.test_documents import pdf_with_table, word_with_tables
from tests.importers.test_office_tables import workbook
from tests.process.runs import assert_runs, node
from tests.process.shapes import arrows

SAVERS = {
    "tsv": lambda rows: "\n".join("\t".join(row) for row in rows).encode(),
    "md": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["--"] * 4, *rows[1:])).encode(),
    "xlsx": workbook,
    "docx": word_with_tables,
    "pdf": pdf_with_table,
}
HEADERS = {"en": ["No.", "Description", "Activity", "Responsible"], "es": ["No.", "Descripción", "Actividad", "Rol"]}
TOLD = [
    ("en", "Is it signed? Yes: go to step 4. No: continue.", "a, b, c?, d"),
    ("en", "Reads it. If it is wrong, go back to step 1.", "(a, b)+, c, d"),
    ("en", "If it is over 1,000, skip to step 4; otherwise the process ends.", "a, b, d?"),
    ("en", "Go to step 4 unless it is new.", "a, b, c?, d"),
    ("en", "Approved: go to step 3. Rejected: return to step 1.", "(a, b)+, c, d"),
    ("en", "If it is late, escalate and the process ends.", "a, b, (escalate | (c, d))"),
    ("en", "Sands and finishes it. See annex 3.", "a, b, c, d"),
    ("es", "¿Procede? SI: pasa a la actividad No. 3 / NO: Fin", "a, b, (c, d)?"),
    ("es", "La revisa y, si falta algo, la devuelve y vuelve al paso 1.", "a, b, (devolver, a, b)*, c, d"),
    ("es", "En caso de que sea urgente, continúa con el numeral 4.", "a, b, c?, d"),
    ("es", "Si cumple, sigue; de lo contrario, termina el procedimiento.", "a, b, (c, d)?"),
]


def table(language, description):
    return [
        HEADERS[language],
        *([str(n), description * (step == "b"), step, "Ana"] for n, step in enumerate("abcd", 1)),
    ]


@pytest.mark.parametrize(
    ("language", "description", "flow", "extension"),
    [*((*told, "tsv") for told in TOLD), *((*TOLD[at], extension) for at in (0, 8) for extension in [*SAVERS][1:])],
)
def test_decisions_jumps_and_ends_in_a_description_are_read(language, description, flow, extension, tmp_path):
    artifact = read_source(f"a.{extension}", SAVERS[extension](table(language, description)), "en").artifact
    assert_runs(artifact, flow, tmp_path)


def test_a_jump_to_no_step_is_reported(tmp_path):
    source = read_source("a.tsv", SAVERS["tsv"](table("en", "Go to step 9.")), "en")
    assert_runs(source.artifact, "a, b, c, d", tmp_path)
    assert source.oddities == ["Row 3 leads to step 9, which is not there, so it goes on to the row below."]


@pytest.mark.parametrize("extension", ["tsv", "xlsx", "docx"])
def test_steps_that_are_only_described_get_short_names(extension):
    rows = [
        ["No.", "Responsible", "Description"],
        ["1", "Clerk", "The clerk receives the claim and records it in the register."],
        ["2", "Adjuster", "Checks the cover. If it is not covered, the clerk informs the customer. End of process."],
        ["3", "", "If the amount is small, go to step 5."],
        ["4", "Manager", "Reviews and signs the estimate."],
        ["5", "Finance", "Pays the claim."],
    ]
    artifact = read_source(f"a.{extension}", SAVERS[extension](rows), "en").artifact
    assert arrows(artifact) == {
        "Start > Receive claim",
        "Receive claim > Check cover",
        "Check cover > Is it covered?",
        "Is it covered? -No> Inform customer",
        "Inform customer > End",
        "Is it covered? -Yes> Is the amount small?",
        "Is the amount small? -Yes> Pay claim",
        "Is the amount small? -No> Review and sign estimate",
        "Review and sign estimate > Pay claim",
        "Pay claim > End",
    }
    assert node(artifact, "Inform customer").role == "Clerk"
    assert node(artifact, "Receive claim").description == rows[1][2]


@pytest.mark.parametrize("marker", ["{}. ", "- ", ""])
def test_a_side_table_adds_details_to_the_written_steps(marker):
    steps = [f"{marker.format(n)}The clerk does job {n}." for n in range(1, 4)]
    rows = "|Activity|Responsible|Deadline|\n|--|--|--|\n|Invoice approval|Chief|2 days|\n|Dance|Chief|1 day|"
    document = read_source("a.md", ("\n\n".join([*steps, rows])).encode(), "en")
    assert document.parts[0].text.splitlines() == steps
    artifact = build([f.Step(label="Scan the invoice"), f.Step(label="Approve the invoice")], "Invoices")
    edits, unplaced = detail_edits(artifact, document.details)
    step = node(apply_edits(artifact, edits).artifact, "Approve the invoice")
    assert (step.role, [(note.kind, note.text) for note in step.notes]) == ("Chief", [("duration", "Deadline: 2 days")])
    assert unplaced == ["Dance"]


def test_a_written_step_that_is_struck_out_is_left_out_and_jumps_to_it_lead_on():
    document = docx.Document()
    for text in (
        "If it is paid, go to step 3.",
        "Sales calls the| old| buyer.",
        "|Sales |||faxes it.",
        "Ana ships it.",
    ):
        paragraph = document.add_paragraph(style="List Number")
        for at, words in enumerate(text.split("|")):
            paragraph.add_run(words).font.strike = at % 2 == 1 or "fax" in text
    left = ["1. If it is paid, go to step 4.", "2. Sales calls the buyer.", "4. Ana ships it."]
    assert step_text("a.docx", saved(document)).splitlines() == left
    assert read_source("a.docx", saved(document), "en").oddities == [
        "“old” (paragraph 2) is struck out or hidden, and was left out.",
        "“Sales faxes it.” (paragraph 3) is struck out or hidden, and was left out.",
    ]
