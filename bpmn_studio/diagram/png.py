"""The SVG as pixels."""

import math
import re
import unicodedata

import resvg_py

from bpmn_studio.base.language import Language
from bpmn_studio.diagram import font
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.diagram.svg import render_sheet
from bpmn_studio.process.artifact import ProcessArtifact

ZOOM = 2
MAX_SIDE = 16_000
MAX_PIXELS = 40_000_000
_SIZE = re.compile(r'<svg[^>]*? width="([\d.]+)" height="([\d.]+)"')


def render_png(
    artifact: ProcessArtifact,
    *,
    title: str | None = None,
    draft: bool = False,
    language: Language | None = None,
    overlay: Overlay | None = None,
) -> bytes:
    """Every diagram under the title, at twice the size unless that would pass the pixel limits."""
    return rasterise(
        render_sheet(artifact, title=title, draft=draft, language=language, overlay=overlay, embed_font=False)
    )


def rasterise(svg: str, zoom: float = ZOOM) -> bytes:
    """The machine's own fonts are looked at only for characters that ours lacks, so all else is the same anywhere."""
    if size := _SIZE.search(svg):
        width, height = (max(float(side), 1) for side in size.groups())
        zoom = min(zoom, MAX_SIDE / max(width, height), 0.999 * math.sqrt(MAX_PIXELS / (width * height)))
        if min(width, height) * zoom < 1:
            # So thin that it would come out less than a pixel across.
            svg = svg.replace(
                size[0],
                size[0].partition(" width=")[0] + f' width="{max(width, 1 / zoom)}" height="{max(height, 1 / zoom)}"',
                1,
            )
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=zoom,
        background="#ffffff",
        font_files=[str(font.font_file()), str(font.font_file(bold=True))],
        font_family=font.FAMILY,
        sans_serif_family=font.FAMILY,
        skip_system_fonts=not _lacking(svg),
        text_rendering="geometric_precision",
    )


def missing_characters(artifact: ProcessArtifact) -> str:
    """The characters in the picture that our font lacks. They show only on a machine that has a font with them."""
    words = [
        artifact.process_name,
        *(node.label for node in artifact.nodes),
        *(edge.condition or "" for edge in artifact.edges),
        *(message.label for message in artifact.message_flows),
        *(frame.name for frames in (artifact.lanes, artifact.pools) for frame in frames),
    ]
    return _lacking(" ".join(words))


def _lacking(words: str) -> str:
    unknown = set(unicodedata.normalize("NFC", words)) - font.advances().keys()
    return "".join(sorted(c for c in unknown if not c.isspace() and unicodedata.category(c) not in ("Cc", "Cf")))
