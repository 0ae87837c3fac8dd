"""Files from the browser, which come in pieces, and files for it."""

from base64 import b64encode

from pydantic import Base64Bytes

from bpmn_studio.analyst.llm.analyst import LlmAnalyst
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.exporters import exports
from bpmn_studio.interview.actions import ReadDocument
from bpmn_studio.studio import Access
from bpmn_studio.ui import jobs
from bpmn_studio.ui.visit import Json, Template, Visit

_UPLOADS_AT_ONCE = 4


def upload(visit: Visit, upload: str, offset: int, piece: Base64Bytes) -> None:
    received = visit.uploads.setdefault(upload, bytearray())
    if offset != len(received) or offset + len(piece) > limits.FILE_BYTES:
        del visit.uploads[upload]
        raise StudioError(ErrorCode.INTERRUPTED, "ui.files.lost")
    received += piece
    for abandoned in [*visit.uploads][:-_UPLOADS_AT_ONCE]:
        del visit.uploads[abandoned]


def attach(visit: Visit, interview: str, name: str, upload: str) -> ReadDocument:
    return visit.studio.attach(interview, name, visit.take_upload(upload))


def remove_document(visit: Visit, interview: str, document: str) -> None:
    visit.studio.remove_document(interview, document)


def transcribe(visit: Visit, upload: str, is_picture: bool) -> Json:
    """A picture or a recording as text, for the user to correct. Called again until there is a `text`."""
    analyst, language = visit.listener.analyst, visit.language
    if not isinstance(analyst, LlmAnalyst):
        visit.uploads.pop(upload, None)
        raise StudioError(ErrorCode.NOT_SUPPORTED, "ui.chat.needs_model")
    read = analyst.picture_to_text if is_picture else analyst.speech_to_text
    job = jobs.attend(visit.user.id, upload, lambda _: read(visit.take_upload(upload), language))
    return {"text": job.outcome.result()} if job.outcome.done() else {}


def download(visit: Visit, interview: str, file_format: str, approval: int | None) -> Json:
    own = visit.templates.get(interview)
    file = visit.studio.export(interview, file_format, approval=approval, docx_template=own.data if own else None)
    return _file(file.name, file.media_type, file.data)


def use_template(visit: Visit, interview: str, upload: str | None, name: str = "") -> None:
    """It is tried at once, so that a bad one is refused now, and not at every download."""
    studio, data = visit.studio, visit.take_upload(upload) if upload else None
    if studio.view(interview).access.allows(Access.EDIT):
        studio.use_template(interview, data, name)
    elif data is not None:
        studio.export(interview, "docx", docx_template=data)
        visit.templates[interview] = Template(name, data)
        return
    visit.templates.pop(interview, None)


def blank_template(visit: Visit, file_format: str) -> Json:
    data = exports.template(file_format, visit.language)
    return _file(exports.template_name(file_format, visit.language), exports.media_type(file_format), data)


def _file(name: str, media_type: str, data: bytes) -> Json:
    return {"name": name, "media_type": media_type, "data": b64encode(data).decode()}


CALLS = (upload, attach, remove_document, transcribe, download, use_template, blank_template)
