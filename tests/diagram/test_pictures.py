import io
import re
from typing import get_args

import pytest
from lxml import etree
from PIL import Image

from bpmn_studio.base.errors import StudioError
from bpmn_studio.diagram import png, text
from bpmn_studio.diagram.dot import to_dot
from bpmn_studio.diagram.overlay import Overlay, assumed_ids
from bpmn_studio.diagram.svg import render_sheet, render_svg, render_thumbnail
from bpmn_studio.diagram.theme import DARK, LIGHT
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import Trigger
from bpmn_studio.process.positions import Box
from tests.diagram.inspecting import drawn, edited, id_of, rect, steps

AWKWARD = '<b>"Tom" & \\N</b> **é**'


@pytest.fixture(scope="module")
def artifact():
    return drawn(f.Step(label="Añadir pedido", role="Almacén", writes=["Albarán"]), *steps(AWKWARD, role="Almacén"))


def groups(svg):
    return {group.get("data-id"): group for group in etree.fromstring(svg).iterfind(".//{*}g[@data-id]")}


def words(element):
    return [" ".join("".join(found.itertext()).split()) for found in element.iter("{*}text")]


def pixels(data):
    return Image.open(io.BytesIO(data)).convert("L")


def test_every_element_is_a_group_with_its_kind(artifact):
    found, diagram = groups(render_svg(artifact)), artifact.diagrams[0]
    assert found.keys() == diagram.shapes.keys() | diagram.routes.keys()
    kinds = {
        "Pool",
        "Lane",
        "StartEvent",
        "EndEvent",
        "UserTask",
        "DataObjectReference",
        "SequenceFlow",
        "DataAssociation",
    }
    assert {group.get("data-kind") for group in found.values()} == kinds


def test_labels_stay_text(artifact):
    assert words(groups(render_svg(artifact))[id_of(artifact, AWKWARD)]) == [AWKWARD]
    assert "&lt;b&gt;" in to_dot(artifact) and "\\\\N" in to_dot(artifact)


def test_the_text_alternative_tells_the_steps(artifact):
    root = etree.fromstring(render_svg(artifact, language="es"))
    assert root.findtext("{*}title") == "Diagrama BPMN: Orders"
    assert root.findtext("{*}desc").startswith("2 pasos: 1. Añadir pedido (Almacén); 2. ")


def test_every_kind_of_node_has_a_notation_of_its_own():
    tasks = [
        "Task",
        "UserTask",
        "ManualTask",
        "ServiceTask",
        "ScriptTask",
        "BusinessRuleTask",
        "SendTask",
        "ReceiveTask",
    ]
    others = ["CallActivity", "EventBasedGateway", "ComplexGateway", "DataObjectReference", "DataStoreReference"]
    variants = [
        *({"type": kind} for kind in (*tasks, *others, "TextAnnotation", "Group", "DataPort")),
        *(
            {"type": kind, "event_type": t}
            for kind in ("StartEvent", "IntermediateEvent", "EndEvent")
            for t in get_args(Trigger)
        ),
        *({"type": "Gateway", "gateway_type": kind} for kind in ("Exclusive", "Parallel", "Inclusive")),
        *({"type": "Task", "loop_characteristics": loop} for loop in ("standard", "parallel", "sequential")),
        *(
            {"type": "SubProcess", "variant": v, "is_expanded": False}
            for v in ("embedded", "event", "transaction", "ad_hoc")
        ),
        {"type": "Task", "is_for_compensation": True},
        {"type": "StartEvent", "event_type": "timer", "is_interrupting": False},
        {"type": "IntermediateEvent", "event_type": "message", "is_throwing": True},
        {"type": "EventBasedGateway", "instantiate": True},
        {"type": "DataPort", "direction": "output"},
        {"type": "DataPort", "is_collection": True},
    ]
    forms = set()
    for variant in variants:
        svg = render_svg(ProcessArtifact(nodes=[variant | {"id": "n", "label": "", "origin": "imported"}]))
        markup = etree.tostring(groups(svg)["n"], encoding="unicode").partition("</title>")[2]
        # Colour alone does not count.
        forms.add(re.sub(r' class="[^"]*"| stroke="[^"]*"', "", markup))
    assert len(forms) == len(variants)


@pytest.mark.parametrize("state", ["assumed", "changed", "removed", "lit"])
def test_a_state_shows_in_form_and_in_words_only_when_asked(artifact, state):
    key = id_of(artifact, "Añadir pedido")
    plain, marked = (groups(render_svg(artifact, overlay=o))[key] for o in (None, Overlay(**{state: {key}})))
    assert f"is-{state}" in marked.get("class") and "is-" not in plain.get("class")
    assert len(marked) > len(plain)
    assert len(marked.findtext("{*}title")) > len(plain.findtext("{*}title"))


def test_numbers_and_findings_are_badges(artifact):
    key = id_of(artifact, "Añadir pedido")
    group = groups(render_svg(artifact, overlay=Overlay(numbers={key: 12}, findings={key: "error"})))[key]
    assert words(group) == ["Añadir pedido", "12"]
    assert group.find("{*}g[@class='bpmn-badge bpmn-finding is-error']") is not None


def test_an_export_does_not_mark_what_is_assumed(artifact):
    assert id_of(artifact, "End") in assumed_ids(artifact)
    assert "assumed" not in render_sheet(artifact, embed_font=False)


def test_a_viewport_crops(artifact):
    root = etree.fromstring(render_svg(artifact, viewport=Box(x=10, y=20, width=300, height=200)))
    assert root.get("viewBox") == "10 20 300 200"


def test_an_unknown_diagram_is_refused(artifact):
    with pytest.raises(StudioError):
        render_svg(artifact, "nowhere")


def test_a_sheet_has_its_title_every_diagram_and_its_own_font():
    artifact = drawn(f.Phase(label="Prepare", body=steps("Pack")))
    artifact = edited(artifact, e.SetDetails(target=id_of(artifact, "Prepare"), is_expanded=False))
    sheet = render_sheet(artifact, draft=True)
    assert {"Orders", "DRAFT", "Prepare", "Pack"} <= set(words(etree.fromstring(sheet)))
    assert "url(data:font/woff;base64," in sheet
    assert "DRAFT" not in words(etree.fromstring(render_sheet(artifact)))


def test_a_thumbnail_is_small_and_has_no_text(artifact):
    root = etree.fromstring(render_thumbnail(artifact))
    assert float(root.get("width")) <= 320 and float(root.get("height")) <= 160
    assert words(root) == []


def test_the_dark_theme_has_every_colour():
    assert DARK.keys() == LIGHT.keys()


def test_the_png_is_twice_the_size_and_always_the_same(artifact):
    root, data = etree.fromstring(render_sheet(artifact, embed_font=False)), png.render_png(artifact)
    assert pixels(data).size == (2 * int(root.get("width")), 2 * int(root.get("height")))
    assert data == png.render_png(artifact)


def test_text_is_drawn_as_wide_as_it_is_measured():
    label = "Año según él"
    artifact = drawn(f.Step(label=label, kind="plain"))
    image = pixels(png.rasterise(render_svg(artifact, viewport=rect(artifact, label).grown(-8).box())))
    left, _, right, _ = image.point(lambda value: 255 * (value < 150)).getbbox()
    assert (right - left) / 2 == pytest.approx(text.width(label), abs=2.5)


@pytest.mark.parametrize("size", [(90_000, 400), (9_000, 9_000), (900_000, 10)])
def test_a_huge_picture_is_scaled_to_the_limits(size, monkeypatch):
    monkeypatch.setattr(png, "MAX_PIXELS", 2_000_000)
    width, height = pixels(
        png.rasterise('<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}"/>'.format(*size))
    ).size
    assert max(width, height) <= png.MAX_SIDE and width * height <= png.MAX_PIXELS


def test_characters_that_the_font_lacks_are_reported(artifact):
    assert png.missing_characters(artifact) == ""
    foreign = drawn(*steps("注文 ñ 🙂"))
    assert png.missing_characters(foreign) == "文注🙂"
    assert png.render_png(foreign).startswith(b"\x89PNG")


def test_dot_has_every_step_and_flow():
    artifact = drawn(*steps("Ask", role="Clerk"), f.Phase(label="Prepare", body=steps("Pack", role="Clerk")))
    source = to_dot(artifact)
    assert "Ask\\n[Clerk]" in source and "subgraph cluster_" in source
    # One more line leads from the sub-process to its start.
    assert source.count("->") == len(artifact.edges) + 1


@pytest.mark.parametrize(
    ("label", "lines"),
    [
        ("Revisar la solicitud de compra", ("Revisar la", "solicitud de", "compra")),
        ("one\n two  words", ("one", "two words")),
        ("entrada/salida-total", ("entrada/", "salida-total")),
        ("mmmmmmmmmm", ("mmmmmm", "mmmm")),
        ("注文を確認する", ("注文を確", "認する")),
        ("n\u0303u", ("ñu",)),
        (" \n", ()),
    ],
)
def test_wrapping(label, lines):
    assert text.wrap(label, 70) == lines
