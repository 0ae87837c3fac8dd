"""The files of an interview: drafts of the process as it stands, or an approved version."""

from dataclasses import dataclass

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.exporters.dossier import Dossier, Utterance
from bpmn_studio.exporters.exports import export, file_name, media_type
from bpmn_studio.interview.outstanding import outstanding
from bpmn_studio.interview.views import latest, record_of, snapshot_at
from bpmn_studio.storage.store import Store


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    data: bytes
    is_draft: bool


def download(
    store: Store, interview_id: str, file_format: str, *, approval: int | None, template: bytes | None, mark: bool
) -> Download:
    head, now = latest(store, interview_id)
    approvals = now.approvals
    if approval is not None and not -len(approvals) <= approval < len(approvals):
        raise StudioError(ErrorCode.NOT_FOUND, "interview.no_such_approval")
    approved = now.approved if approval is None else approvals[approval]
    # While an approval stands, only positions can have changed, and the files follow them.
    artifact_hash = approved.artifact if approved and approval is not None else head.artifact_hash
    artifact = now.load_artifact(artifact_hash)
    base = store.catalogue.get(interview_id).base_artifact_hash
    then = (
        now
        if approved is None or approved == now.approved
        else snapshot_at(store, interview_id, approved.approval.turn)
    )
    dossier = Dossier(
        language=now.language,
        is_draft=mark and approved is None,
        approval=approved.approval if approved else None,
        open_points=[point.text for point in outstanding(then)],
        dismissed=frozenset(then.agenda.dismissed),
        transcript=_transcript(store, interview_id, head.number) if file_format == "zip" else [],
        as_is=now.load_artifact(base) if base else None,
        docx_template=template if template is not None else _own_template(store, interview_id, file_format),
        approval_number=approvals.index(approved) + 1 if approved and len(approvals) > 1 else None,
    )
    if approved and approved.artifact == artifact_hash and file_format in approved.files:
        data = store.blobs.get_bytes(interview_id, approved.files[file_format])
    else:
        data = export(artifact, file_format, dossier)
    return Download(file_name(artifact, file_format, dossier), media_type(file_format), data, approved is None)


def _own_template(store: Store, interview_id: str, file_format: str) -> bytes | None:
    stored = store.documents.template(interview_id) if file_format in ("docx", "zip") else None
    return store.documents.content(interview_id, stored) if stored else None


def _transcript(store: Store, interview_id: str, turns: int) -> list[Utterance]:
    records = map(record_of, store.turns.page(interview_id, last=turns))
    spoken = (Utterance(is_user, text, r.at) for r in records for is_user, text in ((True, r.said), (False, r.reply)))
    return [utterance for utterance in spoken if utterance.text]
