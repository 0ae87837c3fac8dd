"""Every file that the studio hands over, as a pure function of the artifact and its dossier."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.formats.artifact_json import write_json
from bpmn_studio.formats.bpmn.writer import write_bpmn
from bpmn_studio.formats.dossier import Dossier
from bpmn_studio.formats.tables.rows import step_rows as step_rows
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_NAME_BYTES = 120


class _Format(NamedTuple):
    media_type: str
    write: Callable[[ProcessArtifact, Dossier], bytes]


def export(artifact: ProcessArtifact, file_format: str, dossier: Dossier) -> bytes:
    from bpmn_studio.diagram.layout import lay_out

    return _format(file_format).write(lay_out(artifact), dossier)


def media_type(file_format: str) -> str:
    return _format(file_format).media_type


def file_name(artifact: ProcessArtifact, file_format: str, dossier: Dossier) -> str:
    """The process's name, in a form that Windows, macOS and Linux all accept."""
    _format(file_format)
    stem = one_line(_NOT_IN_FILE_NAMES.sub(" ", artifact.process_name))
    stem = stem.encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or say("reports.process", dossier.language)
    if _WINDOWS_DEVICE.match(stem):
        stem = f"_{stem}"
    return f"{say('reports.draft_name', dossier.language, name=stem) if dossier.is_draft else stem}.{file_format}"


def _format(name: str) -> _Format:
    if name not in _FORMATS:
        raise StudioError(
            ErrorCode.UNKNOWN_FORMAT, "reports.unknown_format", name=shortened(name, 40), formats=", ".join(FORMATS)
        )
    return _FORMATS[name]


def _png(artifact: ProcessArtifact, dossier: Dossier) -> bytes:
    from bpmn_studio.diagram.png import render_png

    return render_png(artifact, draft=dossier.is_draft, language=dossier.language)


def _svg(artifact: ProcessArtifact, dossier: Dossier) -> bytes:
    from bpmn_studio.diagram.svg import render_sheet

    return render_sheet(artifact, draft=dossier.is_draft).encode()


def _dot(artifact: ProcessArtifact, dossier: Dossier) -> bytes:
    from bpmn_studio.diagram.dot import to_dot

    notice = f"// {say('bpmn.draft', dossier.language)}\n" if dossier.is_draft else ""
    return (notice + to_dot(artifact)).encode()


_FORMATS = {
    "bpmn": _Format("application/xml", lambda artifact, dossier: write_bpmn(artifact, draft=dossier.is_draft)),
    "png": _Format("image/png", _png),
    "svg": _Format("image/svg+xml", _svg),
    "json": _Format("application/json", lambda artifact, _: write_json(artifact)),
    "dot": _Format("text/vnd.graphviz", _dot),
}
FORMATS = tuple(_FORMATS)
