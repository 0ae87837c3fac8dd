"""Names that Windows, macOS and Linux all accept for a file."""

import re

from bpmn_studio.base.text import one_line
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_NAME_BYTES = 120


def file_stem(artifact: ProcessArtifact, dossier: Dossier) -> str:
    stem = one_line(_NOT_IN_FILE_NAMES.sub(" ", artifact.process_name))
    stem = stem.encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or say("reports.process", dossier.language)
    if _WINDOWS_DEVICE.match(stem):
        stem = f"_{stem}"
    if dossier.approval_number:
        return say("reports.approval_name", dossier.language, name=stem, number=dossier.approval_number)
    return say("reports.draft_name", dossier.language, name=stem) if dossier.is_draft else stem
