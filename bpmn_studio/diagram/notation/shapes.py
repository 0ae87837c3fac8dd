"""Events, activities, gateways, data, notes, groups, pools and lanes."""

from typing import NamedTuple

from bpmn_studio.diagram import sizes, text
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.notation import icons
from bpmn_studio.diagram.notation.pen import (
    circle,
    lines_of_text,
    number,
    own_colour,
    paint,
    path,
    placed,
    polyline,
    rectangle,
)
from bpmn_studio.diagram.theme import DARK, LIGHT
from bpmn_studio.process import nodes
from bpmn_studio.process.positions import Box, Shape

ASSUMED_DASH = "7 5"
_RADIUS = 10


class Look(NamedTuple):
    """A shape's colours. Text on a file's own fill has a fixed colour, since that fill is the same in every theme."""

    fill: str
    edge: str
    words: str = "ink"
    dash: str = ""

    @property
    def mark(self) -> str:
        """The colour of icons."""
        return self.edge if self.words == "ink" else self.words

    def outline(self, width: float = 1.5, dash: str = "") -> str:
        return paint(self.fill, self.edge, width, dash or self.dash, "bpmn-outline")


def look_of(node: nodes.BPMNNode | None, shape: Shape, is_assumed: bool) -> Look:
    look = Look("paper", "line" if node else "frame")
    if isinstance(node, nodes.ActivityNode):
        look = Look("sub-process" if shape.is_expanded else "task", "task-edge")
    elif isinstance(node, nodes.AnyGatewayNode):
        look = Look("gateway", "gateway-edge")
    elif isinstance(node, nodes.StartEventNode):
        look = Look("start", "start-edge")
    elif isinstance(node, nodes.EndEventNode):
        look = Look("end", "end-edge")
    fill, stroke = own_colour(shape.fill), own_colour(shape.stroke)
    # Black on white is most tools' way of saying that nobody chose a colour.
    if fill and fill.lower() != "#ffffff":
        red, green, blue = bytes.fromhex(fill[1:])
        words = (LIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > 110 else DARK)["ink"]
        look = Look(fill, stroke or LIGHT["ink"], words)
    elif stroke and stroke != "#000000":
        look = look._replace(edge=stroke)
    return look._replace(edge="assumed", dash=ASSUMED_DASH) if is_assumed else look


def draw_node(node: nodes.BPMNNode, shape: Shape, look: Look, *, has_content: bool, is_collection: bool) -> str:
    rect = Rect.of(shape)
    if isinstance(node, nodes.ActivityNode):
        return _activity(node, rect, look, bool(shape.is_expanded), has_content)
    if isinstance(node, nodes.AnnotationNode):
        return _note(node.label, rect, look)
    if isinstance(node, nodes.GroupNode):
        frame = rectangle(rect, paint("none", look.edge, 1.3, "9 4 1 4", "bpmn-outline"), _RADIUS)
        lines = text.wrap(node.label, max(rect.width - 16, 60))
        middle = rect.top + 4 + len(lines) * text.LINE_HEIGHT / 2
        return frame + (
            outer_label(node.label, shape.label)
            if shape.label
            else lines_of_text(lines, rect.left + 8, middle, anchor="start")
        )
    if isinstance(node, nodes.EventNode):
        body = _event(node, rect, look)
    elif isinstance(node, nodes.AnyGatewayNode):
        mark = placed(
            icons.gateway_mark(node, look.mark), rect.cx, rect.cy, min(rect.width, rect.height) / sizes.GATEWAY
        )
        body = path(diamond(rect), look.outline()) + mark
    elif isinstance(node, nodes.DataStoreReferenceNode):
        body = _store(rect, look)
    else:
        body = _sheet(node, rect, look, is_collection)
    return body + outer_label(node.label, label_box(node, shape))


def label_box(node: nodes.BPMNNode, shape: Shape) -> Box | None:
    """Where the label outside a shape is. One that the file gave no place goes under the shape."""
    if not sizes.has_outer_label(node):
        return None
    if shape.label and shape.label.width > 0:
        return shape.label
    width, height = text.label_size(node.label)
    return Box(
        x=shape.x + (shape.width - width) / 2, y=shape.y + shape.height + sizes.LABEL_GAP, width=width, height=height
    )


def outer_label(words: str, box: Box | None, colour: str = "ink") -> str:
    if not box:
        return ""
    limit = max(box.width - text.LABEL_SLACK, min(text.longest_word(words), 180))
    lines = text.wrap(words, limit)
    # Another tool's box was measured in another font.
    while len(lines) > max(round(box.height / 13), 1) and limit < max(box.width + 20, 90):
        limit += 6
        lines = text.wrap(words, limit)
    return lines_of_text(lines, box.x + box.width / 2, box.y + len(lines) * text.LINE_HEIGHT / 2, colour=colour)


def diamond(rect: Rect) -> str:
    return polyline(
        [(rect.cx, rect.top), (rect.right, rect.cy), (rect.cx, rect.bottom), (rect.left, rect.cy)], closed=True
    )


def _event(node: nodes.EventNode, rect: Rect, look: Look) -> str:
    radius = min(rect.width, rect.height) / 2
    interrupts = getattr(node, "cancel_activity", True) and getattr(node, "is_interrupting", True)
    dash = "" if interrupts else "4.5 3.2"
    if isinstance(node, nodes.EndEventNode):
        rings = circle(rect.cx, rect.cy, radius - 1, look.outline(3.6, "5 7" if look.dash else ""))
    elif isinstance(node, nodes.StartEventNode):
        rings = circle(rect.cx, rect.cy, radius, look.outline(1.6, dash))
    else:
        # A dashed ring would say that it does not interrupt, so an assumed one stays whole.
        rings = circle(rect.cx, rect.cy, radius, look._replace(dash="").outline(1.3, dash))
        rings += circle(rect.cx, rect.cy, radius - 3.2, paint("none", look.edge, 1.3, dash and "3.7 2.63"))
    thrown = isinstance(node, nodes.EndEventNode) or getattr(node, "is_throwing", False)
    mark = icons.trigger(node.event_type, look.mark, look.fill, thrown=thrown)
    return rings + placed(mark, rect.cx, rect.cy, 2 * radius / sizes.EVENT)


def _activity(node: nodes.ActivityNode, rect: Rect, look: Look, is_open: bool, has_content: bool) -> str:
    variant = node.variant if isinstance(node, nodes.SubProcessNode) else ""
    is_call = isinstance(node, nodes.CallActivityNode)
    parts = [rectangle(rect, look.outline(3.6 if is_call else 1.5, "1 3.5" if variant == "event" else ""), _RADIUS)]
    if variant == "transaction":
        parts.append(rectangle(rect.grown(-3.5), paint("none", look.edge, 1.2), _RADIUS - 3))
    icon = icons.task_icon(getattr(node, "type", ""), look.mark, look.fill)
    parts.append(placed(icon, rect.left + 13.5, rect.top + 12, 0.92))
    markers = icons.activity_markers(node, look.mark, is_collapsed=bool(variant or is_call) and not is_open)
    for index, marker in enumerate(markers):
        parts.append(placed(marker, rect.cx + 17 * index - 8.5 * (len(markers) - 1), rect.bottom - 10))
    room = rect.width - 2 * sizes.TASK_SIDE_MARGIN
    if is_open and has_content:
        lines = text.wrap(node.label, max(room - 8, 40))
        middle = rect.top + 7 + len(lines) * text.LINE_HEIGHT / 2
        parts.append(lines_of_text(lines, rect.left + 12, middle, anchor="start", colour=look.words))
        return "".join(parts)
    lines, size = text.balanced(node.label, room), float(text.FONT_SIZE)
    if len(lines) * text.LINE_HEIGHT > rect.height - 2 * sizes.TASK_END_MARGIN or text.longest_word(node.label) > room:
        lines, size = text.fitted(node.label, rect.width - 8, rect.height - (20 if icon or markers else 6))
    # Three lines or more would touch the icon, so they sit a little lower.
    spare = (rect.height - len(lines) * text.LINE_HEIGHT * size / text.FONT_SIZE) / 2
    drop = max(min(21 - spare, spare - (16 if markers else 3)), 0) if icon else 0
    parts.append(lines_of_text(lines, rect.cx, rect.cy + drop, size=size, colour=look.words))
    return "".join(parts)


def _note(words: str, rect: Rect, look: Look) -> str:
    bracket = polyline([(rect.left + 12, rect.top), rect[:2], (rect.left, rect.bottom), (rect.left + 12, rect.bottom)])
    lines, size = text.fitted(words, rect.width - sizes.NOTE_MARGIN - 2, rect.height)
    return (
        rectangle(rect, 'fill="none" pointer-events="all"')
        + path(bracket, paint("none", look.edge, 1.2, look.dash, "bpmn-outline"))
        + lines_of_text(lines, rect.left + sizes.NOTE_MARGIN, rect.cy, size=size, anchor="start")
    )


def _store(rect: Rect, look: Look) -> str:
    left, right, bulge = number(rect.left), number(rect.right), rect.height / 8
    arc = f"A{number(rect.width / 2)} {number(bulge)} 0 0"
    top, bottom = number(rect.top + bulge), number(rect.bottom - bulge)
    rims = "".join(
        f"M{left} {number(rect.top + bulge * step)}{arc} 0 {right} {number(rect.top + bulge * step)}"
        for step in (1, 1.7, 2.4)
    )
    drum = f"M{left} {top}{arc} 1 {right} {top}V{bottom}{arc} 1 {left} {bottom}Z"
    return path(drum, look.outline(1.3)) + path(rims, paint("none", look.edge, 1.1))


def _sheet(node: nodes.BPMNNode, rect: Rect, look: Look, is_collection: bool) -> str:
    left, top, right, bottom = rect
    fold = min(11, rect.width / 3)
    page = polyline(
        [(left, top), (right - fold, top), (right, top + fold), (right, bottom), (left, bottom)], closed=True
    )
    corner = polyline([(right - fold, top), (right - fold, top + fold), (right, top + fold)])
    parts = [path(page, look.outline(1.3)), path(corner, paint("none", look.edge, 1.1))]
    if isinstance(node, nodes.DataPortNode):
        arrow = path(
            "M-6 -2.5H0V-6L6.5 0L0 6V2.5H-6Z", paint(look.edge if node.direction == "output" else "none", look.edge, 1)
        )
        parts.append(placed(arrow, left + 11, top + 11))
    if is_collection:
        parts.append(placed(icons.instances_marker(look.edge), rect.cx, bottom - 9))
    return "".join(parts)


def draw_frame(shape: Shape, look: Look, *, is_pool: bool, is_multiple: bool = False) -> str:
    """A pool or a lane, without its name."""
    rect = Rect.of(shape)
    fill = look.fill if is_pool or look.fill != "paper" else "none"
    frame = rectangle(rect, paint(fill, look.edge, 1.4 if is_pool else 1, look.dash, "bpmn-outline"))
    return frame + (placed(icons.instances_marker("line"), rect.cx, rect.bottom - 10) if is_multiple else "")


def draw_black_box(name: str, shape: Shape, look: Look, *, is_multiple: bool) -> str:
    rect, look = Rect.of(shape), look._replace(fill="band") if look.fill == "paper" else look
    along, across = (rect.height, rect.width) if shape.is_vertical else (rect.width, rect.height)
    lines, size = text.fitted(name, along - 20, across)
    words = lines_of_text(lines, 0, 0, size=size, colour=look.words, bold=True)
    frame = draw_frame(shape, look, is_pool=True, is_multiple=is_multiple)
    return frame + placed(words, rect.cx, rect.cy, turn=-90 if shape.is_vertical else 0)


def draw_band(name: str, shape: Shape, look: Look, *, is_pool: bool) -> str:
    """The strip with a pool's or a lane's name."""
    rect = Rect.of(shape)
    band = (
        rect._replace(bottom=rect.top + sizes.NAME_BAND)
        if shape.is_vertical
        else rect._replace(right=rect.left + sizes.NAME_BAND)
    )
    room = (band.width if shape.is_vertical else band.height) - 8
    lines, size = text.fitted(" ".join(name.split()), room / (1.06 if is_pool else 1), sizes.NAME_BAND)
    if len(lines) > 3:
        lines = (*lines[:2], lines[2][:-1] + "…")
    words = lines_of_text(lines, 0, 0, size=size, colour=look.words, bold=is_pool)
    strip = rectangle(
        band, paint("band" if look.fill == "paper" else look.fill, look.edge, 1.4 if is_pool else 1, look.dash)
    )
    return strip + placed(words, band.cx, band.cy, turn=0 if shape.is_vertical else -90)
