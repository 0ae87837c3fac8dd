"""The one renderer: the page, the PNG and the reports all show this SVG."""

from collections.abc import Iterable

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.diagram import font, text
from bpmn_studio.diagram.geometry import Rect, around
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.diagram.notation import pen, shapes
from bpmn_studio.diagram.notation.drawing import Drawing
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.nodes import AnyGatewayNode, CallActivityNode, EventNode, GroupNode
from bpmn_studio.process.positions import Box, Diagram

MARGIN = 24
_TITLE_SIZE, _SUBTITLE_SIZE = 20, 16
_STEPS_DESCRIBED = 60
_THUMBNAIL = 320, 160


def render_svg(
    artifact: ProcessArtifact,
    diagram_id: str | None = None,
    *,
    overlay: Overlay | None = None,
    title: str | None = None,
    viewport: Box | None = None,
    language: Language | None = None,
    embed_font: bool = False,
) -> str:
    """One diagram, the first by default, in its own coordinates. `viewport` crops it."""
    artifact = _with_diagrams(artifact)
    language = language or language_of(artifact)
    diagram = _chosen(artifact, diagram_id)
    drawing = Drawing(Scene(artifact), diagram, overlay or Overlay(), language)
    content, area = drawing.markup(bands_on_top=True), Rect.of(viewport) if viewport else drawing.extent().grown(MARGIN)
    if title:
        heading, size = _heading(title, _TITLE_SIZE, area.width - 2 * MARGIN)
        content += pen.placed(heading, area.left + MARGIN, area.top - size.height)
        area = around([area, size.moved(area.left + MARGIN, area.top - size.height).grown(MARGIN / 2)])
    name = title or diagram.name or artifact.process_name
    return _document(content, area, name, _description(artifact, [diagram], language), language, embed_font)


def render_sheet(
    artifact: ProcessArtifact,
    *,
    title: str | None = None,
    draft: bool = False,
    language: Language | None = None,
    overlay: Overlay | None = None,
    embed_font: bool = True,
) -> str:
    """Every diagram, one under another, below the title: the process's name unless another is given."""
    artifact = _with_diagrams(artifact)
    language = language or language_of(artifact)
    scene, title = Scene(artifact), artifact.process_name if title is None else title
    diagrams = [diagram for diagram in artifact.diagrams if diagram.shapes]
    drawings = [Drawing(scene, diagram, overlay or Overlay(), language) for diagram in diagrams]
    extents = [drawing.extent() for drawing in drawings]
    width = max([360, *(extent.width for extent in extents)])
    parts, top = [], 0.0
    mark, mark_width = _draft_mark(language) if draft else ("", 0.0)
    if title.strip() or draft:
        heading, size = _heading(title, _TITLE_SIZE, width - mark_width)
        parts += [heading, pen.placed(mark, size.width + (16 if size.width else 0), 0)]
        top = max(size.height, 24) + MARGIN * 0.7
    for index, (diagram, drawing, extent) in enumerate(zip(diagrams, drawings, extents, strict=True)):
        if index:
            heading, size = _heading(_name_of(scene, diagram), _SUBTITLE_SIZE, width)
            parts.append(pen.placed(heading, 0, top + MARGIN / 2))
            top += size.height + MARGIN
        parts.append(pen.placed(drawing.markup(bands_on_top=False), round(-extent.left), round(top - extent.top)))
        top += extent.height + MARGIN
    area = Rect(-MARGIN, -MARGIN, round(width + MARGIN), round(max(top, MARGIN)))
    return _document("".join(parts), area, title, _description(artifact, diagrams, language), language, embed_font)


def render_thumbnail(artifact: ProcessArtifact) -> str:
    """The first diagram's outline, with no text, to fit 320 by 160 pixels."""
    artifact = _with_diagrams(artifact)
    scene, diagram = Scene(artifact), artifact.diagrams[0]
    area = around(map(Rect.of, diagram.shapes.values())).grown(MARGIN)
    scale = min(_THUMBNAIL[0] / area.width, _THUMBNAIL[1] / area.height, 0.5)
    line = round(1 / scale, 1)
    frames, solids = [], []
    for key, shape in sorted(diagram.shapes.items(), key=lambda item: -item[1].width * item[1].height):
        node, rect = scene.nodes.get(key), Rect.of(shape)
        look = shapes.look_of(node, shape, is_assumed=False)
        style = pen.paint(look.fill, look.edge, line)
        if isinstance(node, AnyGatewayNode):
            solids.append(pen.path(shapes.diamond(rect), style))
        elif node is None or shape.is_expanded:
            frames.append(pen.rectangle(rect, style))
        elif not isinstance(node, GroupNode):
            solids.append(pen.rectangle(rect, style, rect.width / 2 if isinstance(node, EventNode) else 10))
    routes = "".join(pen.polyline(route.points) for route in diagram.routes.values() if route.points)
    content = "".join([*frames, pen.path(routes, pen.paint(stroke="line", width=line)), *solids])
    return _document(content, area, artifact.process_name, "", language_of(artifact), embed_font=False, scale=scale)


def _with_diagrams(artifact: ProcessArtifact) -> ProcessArtifact:
    return artifact if artifact.diagrams else lay_out(artifact)


def _chosen(artifact: ProcessArtifact, diagram_id: str | None) -> Diagram:
    for diagram in artifact.diagrams:
        if diagram_id in (None, diagram.id):
            return diagram
    raise StudioError(ErrorCode.NOT_FOUND, "diagram.no_such_diagram", name=diagram_id)


def _name_of(scene: Scene, diagram: Diagram) -> str:
    if diagram.subject_id in scene.nodes:
        return scene.nodes[diagram.subject_id].label
    names = {process.id: process.name for process in scene.artifact.other_processes}
    callers = (
        n.label
        for n in scene.nodes.values()
        if isinstance(n, CallActivityNode) and n.called_element == diagram.subject_id
    )
    return names.get(diagram.subject_id or "") or diagram.name or next(callers, "")


def _heading(words: str, size: int, room: float) -> tuple[str, Rect]:
    """Bold text with its top left corner at the origin, and the box that it fills."""
    lines = text.wrap(shortened(words, 300), max(room, 200) / 1.08, size)
    height = len(lines) * text.LINE_HEIGHT * size / text.FONT_SIZE
    width = max((text.width(line, size, bold=True) for line in lines), default=0)
    return pen.lines_of_text(lines, 0, height / 2, size=size, anchor="start", bold=True, role="bpmn-title"), Rect(
        0, 0, width, height
    )


def _draft_mark(language: Language) -> tuple[str, float]:
    word = say("diagram.draft", language)
    box = Rect(0, 0, text.width(word, bold=True) + 20, 24)
    words = pen.lines_of_text([word], box.cx, box.cy, colour="error", bold=True, role="bpmn-draft")
    return pen.rectangle(box, pen.paint("paper", "error"), 4) + words, box.width + 16


def _description(artifact: ProcessArtifact, diagrams: Iterable[Diagram], language: Language) -> str:
    """The steps in the order in which one would tell them, for those who cannot see the picture."""
    shown = {key for diagram in diagrams for key in diagram.shapes}
    nodes, lanes = {node.id: node for node in artifact.nodes}, {lane.id: lane.name for lane in artifact.lanes}
    steps = []
    for node_id, count in step_numbers(artifact).items():
        if node_id in shown:
            role = lanes.get(nodes[node_id].lane_id or "")
            steps.append(one_line(f"{count}. {nodes[node_id].label}" + (f" ({role})" if role else "")))
    if not steps:
        return say("diagram.no_steps", language)
    listed = "; ".join(steps[:_STEPS_DESCRIBED]) + "…" * (len(steps) > _STEPS_DESCRIBED)
    return say("diagram.steps", language, count=len(steps), steps=listed)


def _document(
    content: str, area: Rect, name: str, description: str, language: Language, embed_font: bool, scale: float = 1
) -> str:
    view = " ".join(map(pen.number, (area.left, area.top, area.width, area.height)))
    name = one_line(name)
    title = say("diagram.titled", language, name=name) if name else say("diagram.untitled", language)
    style = f"<style>{font.font_face_css(font.beyond_latin(content))}</style>" if embed_font else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="bpmn-diagram" viewBox="{view}" '
        f'width="{pen.number(area.width * scale)}" height="{pen.number(area.height * scale)}" '
        f'role="img" lang="{language}" font-family="\'{font.FAMILY}\', sans-serif" font-size="{text.FONT_SIZE}" '
        f'stroke-linecap="round" stroke-linejoin="round">'
        f"<title>{pen.safe(title)}</title><desc>{pen.safe(description)}</desc>{style}"
        f"{pen.rectangle(area, pen.paint('paper', role='bpmn-background'))}{content}</svg>"
    )
