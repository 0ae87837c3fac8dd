"""The one font of every picture."""

import base64
import io
from functools import cache
from importlib.resources import files
from pathlib import Path

from fontTools.ttLib import TTFont

FAMILY = "Source Sans Pro"
# Latin with its accents, typographic punctuation and the euro sign.
_LATIN = "".join(map(chr, [*range(0x20, 0x180), *range(0x2010, 0x2027), 0x20AC]))


def font_file(bold: bool = False) -> Path:
    return Path(str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{'Bold' if bold else 'Regular'}.ttf"))


@cache
def advances(bold: bool = False) -> dict[str, float]:
    """The width of each character that the font has, as a share of the font's size."""
    with TTFont(font_file(bold), lazy=True) as font:
        metrics, em = font["hmtx"].metrics, font["head"].unitsPerEm
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


@cache
def font_face_css(characters: str = "") -> str:
    """`@font-face` rules that carry the font's Latin characters, and any others given, within themselves."""
    return "".join(
        f'@font-face{{font-family:"{FAMILY}";font-weight:{700 if bold else 400};'
        f'src:url(data:font/woff;base64,{_subset(bold, characters)}) format("woff")}}'
        for bold in (False, True)
    )


def beyond_latin(text: str) -> str:
    """The characters that the font has, but that `font_face_css` must be asked for."""
    return "".join(sorted(set(text).difference(_LATIN) & advances().keys()))


@cache
def _subset(bold: bool, characters: str) -> str:
    from fontTools import subset  # Slow to import, and layout never needs it.

    subsetter = subset.Subsetter(
        subset.Options(layout_features=[], hinting=False, drop_tables=["DSIG", "GPOS", "GSUB"])
    )
    subsetter.populate(text=_LATIN + characters)
    output = io.BytesIO()
    with TTFont(font_file(bold), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(output)
    return base64.b64encode(output.getvalue()).decode("ascii")
