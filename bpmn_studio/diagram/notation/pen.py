"""The few SVG elements that everything is drawn with."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from bpmn_studio.base.text import storable
from bpmn_studio.diagram.geometry import Rect
from bpmn_studio.diagram.text import FONT_SIZE, LINE_HEIGHT
from bpmn_studio.diagram.theme import LIGHT

_HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def safe(text: str) -> str:
    return escape(storable(text))


def own_colour(colour: str | None) -> str | None:
    """A file's colour, if that is all it is."""
    return colour if colour and _HEX_COLOUR.fullmatch(colour) else None


@lru_cache(maxsize=1024)
def paint(fill: str = "none", stroke: str = "none", width: float = 1.5, dash: str = "", role: str = "") -> str:
    """Attributes for colours that are the theme's names, `none`, or a file's own."""
    colours = (("fill", fill), ("stroke", stroke))
    classes = " ".join([*(f"{part}-{colour}" for part, colour in colours if colour in LIGHT), *role.split()])
    attributes = [f'class="{classes}"'] * bool(classes) + [f'fill="{LIGHT.get(fill, fill)}"']
    if stroke != "none":
        attributes.append(f'stroke="{LIGHT.get(stroke, stroke)}" stroke-width="{width:g}"')
    if dash:
        attributes.append(f'stroke-dasharray="{dash}"')
    return " ".join(attributes)


def rectangle(rect: Rect, style: str, radius: float = 0) -> str:
    size = f'width="{number(max(rect.width, 0))}" height="{number(max(rect.height, 0))}"'
    rounded = f' rx="{number(radius)}"' if radius else ""
    return f'<rect x="{number(rect.left)}" y="{number(rect.top)}" {size}{rounded} {style}/>'


def circle(x: float, y: float, radius: float, style: str) -> str:
    return f'<circle cx="{number(x)}" cy="{number(y)}" r="{number(max(radius, 0))}" {style}/>'


def path(data: str, style: str) -> str:
    return f'<path d="{data}" {style}/>'


def polyline(points: Sequence[tuple[float, float]], closed: bool = False) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points) + "Z" * closed


def placed(content: str, x: float, y: float, scale: float = 1, turn: float = 0) -> str:
    """Content that was drawn about the origin, moved to its place."""
    scaled = f" scale({scale:.3g})" if scale != 1 else ""
    turned = f" rotate({number(turn)})" if turn else ""
    return f'<g transform="translate({number(x)} {number(y)}){scaled}{turned}">{content}</g>' if content else ""


def lines_of_text(
    lines: Sequence[str],
    x: float,
    middle: float,
    *,
    size: float = FONT_SIZE,
    anchor: str = "middle",
    colour: str = "ink",
    bold: bool = False,
    role: str = "bpmn-label",
) -> str:
    """The lines, centred on the height `middle`."""
    if not lines:
        return ""
    pitch = LINE_HEIGHT * size / FONT_SIZE
    baseline = middle - pitch * (len(lines) - 1) / 2 + 0.33 * size
    # The space keeps words apart for searches and screen readers. Renderers drop it at a line's end.
    spaced = [f"{line} " for line in lines[:-1]] + [lines[-1]]
    spans = "".join(
        f'<tspan x="{number(x)}" y="{number(baseline + pitch * index)}">{safe(line)}</tspan>'
        for index, line in enumerate(spaced)
    )
    options = (f' font-size="{size:g}"' if size != FONT_SIZE else "") + ' font-weight="700"' * bold
    return f'<text text-anchor="{anchor}"{options} {paint(colour, role=role)}>{spans}</text>'
