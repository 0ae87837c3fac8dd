"""The process document comes back as the same process, and a client's edits as the differences."""

import copy
import io
import os
from functools import cache
from random import Random

import docx
import pytest

from bpmn_studio.base.language import LANGUAGES
from bpmn_studio.compare.matching import accepted_edits, compare
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.exporters.exports import export
from bpmn_studio.exporters.reports import markdown
from bpmn_studio.importers.reader import read_source
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.nodes import AUTOMATIC_TASKS
from tests.exporters.test_flowcharts import runs
from tests.importers.files import saved
from tests.process.runs import assert_runs, node
from tests.process.samples import purchasing
from tests.process.shapes import arrows
from tests.process.strategies import random_process

ROUNDS = int(os.environ.get("BPMN_TEST_FUZZ_ROUNDS", "15"))


@pytest.fixture(autouse=True)
def no_pictures_in_markdown(monkeypatch):
    monkeypatch.setattr(markdown, "rasterise", lambda svg, zoom: b"")


@cache
def document(extension, language="en"):
    return export(purchasing(language), extension, Dossier(language, is_draft=True))


def differences(artifact, source):
    rows = compare(artifact, source.artifact, "en", is_revision=source.is_revision)
    return [row for row in rows if row.status != "same"]


def accepted(artifact, source):
    keys = [row.key for row in differences(artifact, source)]
    return apply_edits(artifact, accepted_edits(artifact, source.artifact, keys, is_revision=True)).artifact


def with_names_of_their_own(artifact):
    nodes = [
        n.model_copy(update={"label": f"{n.label} {at}"}) if n.label and n.type not in ("StartEvent", "EndEvent") else n
        for at, n in enumerate(artifact.nodes)
    ]
    return artifact.model_copy(update={"nodes": nodes})


def doers(artifact):
    return {n.label: n.role or isinstance(n, AUTOMATIC_TASKS) for n in artifact.nodes if n.type.endswith("Task")}


@pytest.mark.parametrize(("extension", "language"), [("md", "es"), ("docx", "en"), ("pdf", "en"), ("pdf", "es")])
def test_a_document_comes_back_as_the_same_process(extension, language):
    artifact, source = purchasing(language), read_source(f"a.{extension}", document(extension, language), "en")
    assert (source.oddities, differences(artifact, source)) == ([], [])
    assert (arrows(source.artifact), doers(source.artifact)) == (arrows(artifact), doers(artifact))
    assert (source.artifact.process_name, source.artifact.front_matter) == (
        artifact.process_name,
        artifact.front_matter,
    )


@pytest.mark.parametrize("seed", sorted({*range(ROUNDS), 63}))
def test_a_random_process_comes_back_with_the_same_runs(seed, tmp_path):
    artifact, language = with_names_of_their_own(random_process(Random(seed))), LANGUAGES[seed % 2]
    artifact = artifact.model_copy(update={"language": language})
    source = read_source("a.md", export(artifact, "md", Dossier(language)), "en")
    assert (source.oddities, source.artifact.validation_errors, differences(artifact, source)) == ([], [], [])
    assert doers(source.artifact) == doers(artifact)
    labels = [
        {tuple(label for label, _ in run) for run in runs(each, tmp_path)} for each in (source.artifact, artifact)
    ]
    assert labels[0] == labels[1]


@pytest.mark.parametrize("extension", ["md", "docx", "pdf"])
def test_awkward_words_stay_as_they_are(extension):
    words = [
        'Say "no"; then “go”, or not',
        "Then go on to step 9",
        "Over 1,000 (net). Or: more",
        "a | b *c* e-mail " * 9,
    ]
    steps = [f.Step(label=text.strip(), role="R&D", description="Ask first", writes=[text]) for text in words]
    branches = [f.Branch(condition=step.label, blocks=[step]) for step in steps]
    branches.append(f.Branch(condition="The amount is over 1,000", blocks=[f.End(label=words[0])]))
    artifact = build([f.Choice(label=words[0], branches=branches)], "Odd")
    source = read_source(f"a.{extension}", export(artifact, extension, Dossier("en")), "en")
    assert (source.oddities, differences(artifact, source)) == ([], [])
    assert arrows(source.artifact) == arrows(artifact)


class Client:
    """Edits the Word file as someone would."""

    def __init__(self):
        self.file = docx.Document(io.BytesIO(document("docx")))
        tables = {table.rows[0].cells[0].text: table for table in self.file.tables}
        self.steps, self.decisions, self.exceptions = tables["No."], tables["Decision"], tables["Exception"]

    def row(self, label):
        return next(row for row in self.steps.rows if row.cells[2].text.startswith(label))

    def retype(self, old, new, table=None):
        for run in (table or self.steps)._tbl.iter("{*}t"):
            run.text = (run.text or "").replace(old, new)

    def set_role(self, label, role):
        self.row(label).cells[1].text = role

    def delete(self, label):
        self.steps._tbl.remove(self.row(label)._tr)

    def strike(self, label):
        for run in (run for paragraph in self.row(label).cells[2].paragraphs for run in paragraph.runs):
            run.font.strike = True

    def add(self, above, role, text):
        self.row(above)._tr.addnext(copy.deepcopy(self.row(above)._tr))
        new = next(row for row in reversed(self.steps.rows[:]) if row.cells[2].text.startswith(above))
        new.cells[0].text, new.cells[1].text, new.cells[2].text = "", role, text

    def write_under(self, label, text):
        self.row(label).cells[2].add_paragraph(text)

    def renumber(self):
        for number, row in enumerate((r for r in self.steps.rows[1:] if r.cells[0].text or r.cells[1].text), 1):
            row.cells[0].text = str(number)


EDITS = {
    "a few more words": (
        lambda c: c.retype("Reserve the funds", "Reserve the funds in euros"),
        ["Reserve the funds"],
        "Prepare the order > Reserve the funds in euros",
    ),
    "another name": (
        lambda c: c.retype("Rate the supplier", "Fill in scorecard"),
        ["Rate the supplier"],
        "Pay the supplier > Fill in scorecard",
    ),
    "a role that is nearly the same": (lambda c: c.set_role("Authorise", "Manager"), ["Authorise the payment"], ""),
    "a deleted row": (lambda c: c.delete("Reserve"), ["Reserve the funds"], "Prepare the order > Send the order"),
    "a struck row": (lambda c: c.strike("Reserve"), ["Reserve the funds"], "Prepare the order > Send the order"),
    "a deleted way back": (lambda c: c.delete("Add what"), ["Add what is missing"], ""),
    "a deleted end of a strand": (lambda c: c.delete("Get it signed"), ["Get it signed"], "Draft the contract > +join"),
    "a deleted step that decides": (
        lambda c: c.delete("Inspect"),
        ["Inspect the goods"],
        "Unload the goods > Any damage?",
    ),
    "a new row": (
        lambda c: c.add("Unload", "Guard", "Weigh the lorry"),
        ["Weigh the lorry"],
        "Weigh the lorry > Inspect the goods",
    ),
    "a new last row": (lambda c: c.add("Close", "Audit", "Sample files"), ["Sample files"], "Sample files > End"),
    "a new row before a join": (lambda c: c.add("Get it", "Legal", "Stamp it"), ["Stamp it"], "Stamp it > +join"),
    "a new row in a stage": (
        lambda c: c.add("Ask for", "Buyer", "Chase them"),
        ["Chase them"],
        "Chase them > Record the quote",
    ),
    "a new row, and new numbers": (
        lambda c: (c.add("Fill in", "Boss", "Countersign"), c.renumber()),
        ["Countersign"],
        "Countersign > Check the request",
    ),
    "a deleted row, and new numbers": (lambda c: (c.delete("Compare"), c.renumber()), ["Compare the quotes"], ""),
    "a new optional row": (
        lambda c: c.add("Schedule", "Director", "Countersign\nOnly if the amount is over 5,000."),
        ["Countersign"],
        "Is the amount over 5,000? -No> Pay the supplier",
    ),
    "another way back": (
        lambda c: c.retype("go back to step 2", "go back to step 1"),
        ["Add what is missing"],
        "Add what is missing > Fill in the request",
    ),
    "a question, among the steps": (
        lambda c: c.retype("New supplier?", "First order?"),
        ["New supplier?"],
        "Choose the supplier > First order?",
    ),
    "a question, among the decisions": (
        lambda c: c.retype("Any damage?", "Broken?", c.decisions),
        ["Any damage?"],
        "Broken? -Yes> Photograph the damage",
    ),
    "a deadline": (lambda c: c.retype("3 days", "5 days"), ["3 days"], "5 days > Send a reminder"),
    "a deadline, among the exceptions": (
        lambda c: c.retype("3 days", "1 day", c.exceptions),
        ["3 days"],
        "1 day > Send a reminder",
    ),
    "the name of an end": (lambda c: c.retype("Refused", "Denied"), ["Refused"], "Explain the refusal > Denied"),
    "a remark": (lambda c: c.write_under("Pay the", "On Fridays."), ["Pay the supplier"], ""),
    "a loop in their own words": (
        lambda c: c.write_under("Match", "If it is wrong, go back to step 29."),
        ["Match invoice and order", "Is it wrong?"],
        "Is it wrong? -Yes> Register the invoice",
    ),
}


@pytest.mark.parametrize("case", EDITS)
def test_a_client_s_edit_is_the_only_difference(case):
    (edit, labels, arrow), client, artifact = EDITS[case], Client(), purchasing()
    edit(client)
    source = read_source("a.docx", saved(client.file), "en", current=artifact)
    assert [row.label for row in differences(artifact, source)] == labels
    changed = accepted(artifact, source)
    assert differences(changed, source) == []
    assert not arrow or arrow in arrows(changed)


def test_an_edited_markdown_file_gives_its_changes():
    text = document("md").decode().replace("| 33 | Finance |", "| 33 | Treasury |").replace("| 2.1 |", "| 2.2 |")
    changed = accepted(purchasing(), read_source("a.md", text.encode(), "en"))
    assert (node(changed, "Pay the supplier").role, changed.front_matter.version) == ("Treasury", "2.2")


def test_a_document_of_the_first_release_did_not_say_what_follows_a_join(tmp_path):
    blocks = [f.Parallel(branches=[[f.Step(label="a")], [f.Step(label="b")]]), f.Step(label="c")]
    text = export(build(blocks, "Old"), "md", Dossier("en")).decode()
    older = text.replace(", and then go on to step 3", "")
    assert older != text
    assert_runs(read_source("a.md", older.encode(), "en").artifact, "(a & b), c", tmp_path)


def test_what_cannot_be_taken_as_a_change_is_said():
    client = Client()
    client.retype("No: step 3", "No: step 1", client.decisions)
    client.file.add_comment(client.row("Rate").cells[2].paragraphs[0].runs, "We never do this.")
    source = read_source("a.docx", saved(client.file), "en")
    assert differences(purchasing(), source) == []
    assert source.oddities == [
        "The document's tables disagree about “Is it complete?”: “No → 3” was taken, and not “No → 1”.",
        "A comment on “Rate the supplier”, which changes nothing by itself: We never do this.",
    ]


def test_a_document_in_the_other_language_differs_in_nothing():
    source = read_source("a.md", export(purchasing("en"), "md", Dossier("es")), "en")
    assert differences(purchasing("en"), source) == []
