"""Damaged copies of good files are read or refused, and nothing else. BPMN_TEST_FUZZ_ROUNDS makes the run longer."""

import io
import os
import random
import re
import zipfile

import pytest
from pypdf import PdfWriter

from bpmn_studio.base.errors import StudioError
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.exporters.exports import export, template
from bpmn_studio.importers.reader import Model, read_source
from bpmn_studio.locales.catalogue import explain
from tests.importers import files
from tests.importers.test_documents import SRT, VTT, pdf_with_table, word_with_tables
from tests.process.samples import purchasing

ROUNDS = int(os.environ.get("BPMN_TEST_FUZZ_ROUNDS", "15"))
ROWS = [line.split(",") for line in template("csv", "en").decode("utf-8-sig").splitlines()]
SPLINTERS = [
    *(
        text.encode()
        for text in ("", " ", "\n", "\n\n", '"', "(", "|", ";", ",", ":", "-", "- ", "#", "1. ", "²", "¿?")
    ),
    *(b"0", b"-1", b"9" * 30, b"\x00", b"\xff", b"End", b"Start", b"Decision", b"Purpose", b"Yes", b"-->"),
]


def _unpacked_pdf(data):
    writer = PdfWriter(clone_from=io.BytesIO(data))
    for page in writer.pages:
        page.replace_contents(page.get_contents())
    writer.write(output := io.BytesIO())
    return output.getvalue()


def _small_docx(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return files.zipped({path: package.read(path) for path in ("word/document.xml", "word/numbering.xml")})


SEEDS = {
    "a.txt": lambda: files.as_txt(width=60),
    "a.md": lambda: files.as_md() + b"\n\n| No. | Step | Who |\n|--|--|--|\n| 1 | Pay | Ana |",
    "a.vtt": VTT.encode,
    "a.srt": SRT.encode,
    "small.csv": lambda: template("csv", "es"),
    "large.csv": lambda: export(purchasing(), "csv", Dossier("en")),
    "guards.csv": lambda: (
        b"No,Step,Next,Condition,Previous\n1,OK?,,\n2,Pay,,Yes\n3,File,,No\n4,Tell,1,Late\n5,Sign,,,2\n"
    ),
    "a.xlsx": lambda: template("xlsx", "en"),
    "a.docx": lambda: _small_docx(files.as_docx()),
    "table.docx": lambda: _small_docx(word_with_tables([["Code", "1"]], ROWS)),
    "own.md": lambda: export(purchasing(), "md", Dossier("en")).partition(b"## 11.")[0],
    "told.csv": lambda: (
        b"No,Step,Description,Who\n1,Check,OK? Yes: go to step 3. No: end,Ana\n2,Pay,If late go to step 1,Leo\n"
        b"3,If new go to step 2,,\n4,File,End of process,Ana"
    ),
    "talk.txt": lambda: b"Ana: Who pays it?\n\nLeo: Treasury.\n\nAna: What if it fails?\n\nLeo: Then I call.",
    "a.pdf": lambda: _unpacked_pdf(files.as_pdf(size=(120, 130))),
    "table.pdf": lambda: _unpacked_pdf(pdf_with_table([row[:4] for row in ROWS])),
}


def damaged(data, dice):
    if data.startswith(b"PK") and dice.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            path = dice.choice(
                [p for p in package.namelist() if re.search("document|numbering|sheet1|Strings|book", p)]
            )
            return files.zipped({path: damaged(package.read(path), dice)}, data)
    # Values and words, rather than markup, so that most copies get past the parser.
    is_xml = data.startswith(b"<")
    pattern = rb'(?<==")[^"]*|(?<=>)[^<]+' if is_xml else rb"[\d.]+(?= )" if data.startswith(b"%PDF") else rb"[^,\n]+|,"
    for _ in range(dice.choice([1, 2, 4, 12])):
        spans = [found.span() for found in re.finditer(pattern if dice.random() < 0.8 else rb"\S{1,9}|\n", data)] or [
            (0, 0)
        ]
        (start, end), other = dice.choice(spans), slice(*dice.choice(spans))
        data = data[:start] + dice.choice([data[other], data[other], dice.choice(SPLINTERS)]) + data[end:]
    return data[: dice.randrange(len(data) + 1)] if dice.random() < 0.05 else data


def check(name, data):
    try:
        source = read_source(name, data, "es")
    except StudioError as error:
        assert name in explain(error, "es")
    else:
        if isinstance(source, Model):
            assert source.artifact.validation_errors == []
        else:
            assert all(part.text.strip() for part in (*source.parts, *source.passages))


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_is_read_or_refused(name):
    seed, dice = SEEDS[name](), random.Random(name)
    for _ in range(ROUNDS):
        check(name, damaged(seed, dice))
