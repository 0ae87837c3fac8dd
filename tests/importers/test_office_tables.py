"""Tables as offices keep them: the cases of `benchmarks/data/office`, and their twins in Spanish and other formats."""

import io
import tomllib
import zipfile

import docx
import pytest
from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.xml.constants import SHEET_MAIN_NS

from benchmarks.scorers.score_cases import judge
from bpmn_studio.bpmn.writer import write_bpmn
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.importers.reader import read_source
from tests.conftest import ROOT
from tests.importers.files import saved, zipped
from tests.importers.test_documents import word_with_tables
from tests.process.runs import assert_runs, node

OFFICE = ROOT / "benchmarks" / "data" / "office"
CASES = {case["id"]: case for case in tomllib.loads((OFFICE / "cases.toml").read_text("utf-8"))["case"]}
ROLES = {"revisar": "Almacén", "embalar": "Almacén", "enviar": "Chófer"}
TWINS = {
    "out of order": "N.º;Paso;Quién\n10;enviar;Chófer\n1;revisar;Almacén\n2;embalar;Almacén",
    "codes out of order": "Código;Paso;Quién\nP-1.10;enviar;Chófer\nP-1.2;revisar;Almacén\nP-1.9;embalar;Almacén",
    "sorted by role": "N.º;Paso;Quién;Siguiente\n3;enviar;Chófer;Fin\n1;revisar;Almacén;2\n2;embalar;Almacén;3",
    "sections": "N.º;Paso;Quién\n;Entrada;\n1;revisar;Almacén\n2;embalar;Almacén\n;Salida;\n3;enviar;Chófer\nTotal;3;",
    "sections that count anew": "N.º;Paso;Quién\nEtapa 1;;\n1;revisar;Almacén\n2;embalar;Almacén\nEtapa 2;;\n"
    "1;enviar;Chófer",
    "numbered sections": "N.º;Paso;Quién\n1;Entrada;\n1.1;revisar;Almacén\n1.2;embalar;Almacén\n2;Salida;\n"
    "2.1;enviar;Chófer",
    "unnumbered sections": "Paso;Quién\nENTRADA;\nrevisar;Almacén\nembalar;Almacén\nSALIDA;\nenviar;Chófer\n"
    "Total: 3 pasos;",
    "a column of sections": "Fase;Paso;Quién\nEntrada;revisar;Almacén\n;embalar;Almacén\nSalida;enviar;Chófer",
    "noted sections": "N.º;Paso;Quién;Notas\n;FASE 1;;ok\n1;revisar;Almacén;ok\n2;embalar;Almacén;\n;FASE 2;;ok\n"
    "3;enviar;Chófer;",
    "idem": "N.º;Paso;Quién\n1;revisar;Almacén\n2;embalar;Ídem\n3;enviar;Chófer",
    "ditto": "N.º;Paso;Quién\n1;revisar;Almacén\n2;embalar;-”-\n3;enviar;Chófer",
    "raci": "Actividad;Almacén;Chófer;Jefa\nrevisar;R/A;;I\nembalar;R;C;A\nenviar;I;r;A\n"
    "R = Responsable, A = Aprueba;;;",
    "raci turned": "Rol;revisar;embalar;enviar\nAlmacén;R;R;I\nChófer;;C;R\nJefa;A;A;A",
    "raci by name": "Tarea;Responsable;Aprobador;Consultado;Informado\nrevisar;Almacén;Jefa;;\n"
    "embalar;Almacén;Jefa;-;\nenviar;Chófer;;;Almacén",
}


def workbook(rows, change=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    change(book.active)
    book.save(output := io.BytesIO())
    return output.getvalue()


def rows_of(text):
    return [line.split(";") for line in text.split("\n")]


SAVERS = {
    "csv": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "xlsx": lambda text: workbook(rows_of(text)),
    "docx": lambda text: word_with_tables(rows_of(text)),
}


@pytest.mark.parametrize(
    "path",
    [p for p in sorted(OFFICE.iterdir()) if p.suffix in (".csv", ".xlsx", ".mmd") or "descripcion" in p.name],
    ids=lambda p: p.name,
)
def test_the_office_s_tables_and_flowchart_are_read_right(path, tmp_path):
    artifact = read_source(path.name, path.read_bytes(), "en").artifact
    (model := tmp_path / "a.bpmn").write_bytes(write_bpmn(lay_out(artifact)))
    assert judge(CASES[path.stem], model)[0] == ""


@pytest.mark.parametrize("extension", SAVERS)
@pytest.mark.parametrize("twin", TWINS)
def test_a_twin_gives_the_same_steps(twin, extension, tmp_path):
    artifact = read_source(f"a.{extension}", SAVERS[extension](TWINS[twin]), "es").artifact
    assert_runs(artifact, "revisar, embalar, enviar", tmp_path)
    assert {step: node(artifact, step).role for step in ROLES} == ROLES
    assert sum(n.type == "SubProcess" for n in artifact.nodes) == 2 * ("sections" in twin)


def test_the_other_letters_of_a_raci_matrix_are_kept():
    artifact = read_source("a.xlsx", (OFFICE / "en-raci.xlsx").read_bytes(), "en").artifact
    assert [note.text for note in node(artifact, "Ship order").notes] == ["Accountable: Manager", "Consulted: Clerk"]


def test_sections_that_the_flow_jumps_between_are_only_framed(tmp_path):
    text = "No.,Step,Next,Condition\n,Phase 1,,\n1,a,2,\n2,b,3,\n,Phase 2,,\n3,OK?,4; 2,Yes; No\n4,c,End,"
    artifact = read_source("a.csv", text.encode(), "en").artifact
    assert_runs(artifact, "a, b+, c", tmp_path)
    assert node(artifact, "Phase 1").member_ids == [node(artifact, step).id for step in "ab"]


def test_steps_that_only_sound_like_totals_or_phases_are_steps(tmp_path):
    artifact = read_source("a.csv", b"Step,Who\nStage the goods,\nTotal the invoices,\nPay,Ana", "en").artifact
    assert [n.label for n in artifact.nodes if n.type == "UserTask"] == ["Stage the goods", "Total the invoices", "Pay"]


def strike(sheet):
    sheet["B3"].font = Font(strike=True)


def hide(sheet):
    sheet.row_dimensions[3].hidden = True


@pytest.mark.parametrize(("change", "said"), [(strike, "struck out"), (hide, "hidden")])
def test_a_withdrawn_row_is_left_out_and_what_led_to_it_leads_on(change, said, tmp_path):
    source = read_source("a.xlsx", workbook(rows_of("No.;Step;Next\n1;a;2\n2;fax;4\n4;b;End"), change), "en")
    assert_runs(source.artifact, "a, b", tmp_path)
    assert source.oddities == [f"Row 3 (“fax”) is {said} and was left out."]


def test_words_that_are_struck_out_of_a_cell_are_left_out():
    """As Excel saves them, among the shared strings."""
    book = workbook(rows_of("Step;Who\nShip;x"))
    with zipfile.ZipFile(io.BytesIO(book)) as package:
        sheet, types = (package.read(path).decode() for path in ("xl/worksheets/sheet1.xml", "[Content_Types].xml"))
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    runs = "<r><rPr><strike/></rPr><t>Clerk</t></r><r><t> Driver</t></r>"
    parts = {
        "xl/worksheets/sheet1.xml": sheet.replace('t="inlineStr"><is><t>x</t></is>', 't="s"><v>0</v>'),
        "[Content_Types].xml": types.replace(
            "</Types>", f'<Override PartName="/xl/s.xml" ContentType="{kind}"/></Types>'
        ),
        "xl/s.xml": f'<sst xmlns="{SHEET_MAIN_NS}"><si>{runs}</si></sst>',
    }
    source = read_source("a.xlsx", zipped({path: xml.encode() for path, xml in parts.items()}, book), "en")
    assert node(source.artifact, "Ship").role == "Driver"
    assert source.oddities == ["Row 2: “Clerk” is struck out and was left out."]


@pytest.mark.parametrize("mark", ["strike", "double_strike"])
def test_a_row_that_is_struck_out_in_word_is_left_out_and_jumps_to_it_lead_on(mark, tmp_path):
    rows = "No.;Step;Description;Who\n1;a;If it is urgent, go to step 3.;Ana\n2;b;;Ana\n3;fax;;Ana\n4;c;;Ana"
    document = docx.Document(io.BytesIO(word_with_tables(rows_of(rows))))
    for cell in document.tables[0].rows[3].cells:
        for run in cell.paragraphs[0].runs:
            setattr(run.font, mark, True)
    source = read_source("a.docx", saved(document), "en")
    assert_runs(source.artifact, "a, b?, c", tmp_path)
    assert source.oddities == ["Row 4 (“fax”) is struck out and was left out."]


def test_a_full_stop_makes_no_second_role():
    artifact = read_source("a.csv", b"Step,Who\nPack,Clerk\nShip,Clerk.", "en").artifact
    assert [lane.name for lane in artifact.lanes] == ["Clerk"]
