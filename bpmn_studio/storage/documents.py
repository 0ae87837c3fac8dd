"""Files attached to an interview, and the passages read from them."""

import json
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import one_line, storable
from bpmn_studio.explain.knowledge import Passage
from bpmn_studio.storage.blobs import hash_of, read_blobs, to_json, write_blobs
from bpmn_studio.storage.database import Database, Json, Session, keep_alive, moment

DocumentState = Literal["processing", "ready", "failed"]
# A document's blob goes when the document does, so it must never be shared with equal bytes of another kind.
_MARK = b"document\0"
# A client's Word template is kept like a document, under this id, but is not listed among them.
_TEMPLATE = "template"
_ONE = "interview_id = ? AND id = ?"


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    blob_hash: str
    state: DocumentState
    progress: float
    cause: Json | None
    added_at: datetime
    updated_at: datetime


def _settle(session: Session, interview_id: str, document_id: str, state: DocumentState, cause: Json | None) -> None:
    keep_alive(session, interview_id)
    changed = session.run(
        f"UPDATE documents SET state = ?, progress = 1, cause = ?, updated_at = ? WHERE {_ONE}",
        *(state, None if cause is None else to_json(cause), time.time(), interview_id, document_id),
    )
    if not changed:
        raise StudioError(ErrorCode.NOT_FOUND, "storage.unknown_document")
    session.run("DELETE FROM passages WHERE interview_id = ? AND document_id = ?", interview_id, document_id)


def _insert(
    session: Session, interview_id: str, document_id: str, name: str, data: bytes, state: DocumentState
) -> Document:
    now, data = time.time(), _MARK + data
    document = Document(document_id, one_line(name), hash_of(data), state, 0, None, moment(now), moment(now))
    write_blobs(session, interview_id, {document.blob_hash: data})
    session.run(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, 0, NULL, ?, ?)",
        *(interview_id, document.id, document.name, document.blob_hash, state, now, now),
    )
    return document


def _delete(session: Session, interview_id: str, document_id: str) -> None:
    keep_alive(session, interview_id)
    files: dict[str, str] = dict(
        session.rows("SELECT id, blob_hash FROM documents WHERE interview_id = ?", interview_id)
    )
    blob_hash = files.pop(document_id, None)
    session.run(f"DELETE FROM documents WHERE {_ONE}", interview_id, document_id)
    session.run("DELETE FROM passages WHERE interview_id = ? AND document_id = ?", interview_id, document_id)
    if blob_hash and blob_hash not in files.values():
        session.run("DELETE FROM blobs WHERE interview_id = ? AND hash = ?", interview_id, blob_hash)


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, interview_id: str, name: str, data: bytes) -> Document:
        with self._database.transaction() as session:
            return _insert(session, interview_id, uuid.uuid4().hex, name, data, "processing")

    def set_template(self, interview_id: str, name: str, data: bytes | None) -> None:
        with self._database.transaction() as session:
            _delete(session, interview_id, _TEMPLATE)
            if data is not None:
                _insert(session, interview_id, _TEMPLATE, name, data, "ready")
        self._database.scrub()

    def template(self, interview_id: str) -> Document | None:
        return next(iter(self._listed(interview_id, "=")), None)

    def content(self, interview_id: str, document: Document) -> bytes:
        with self._database.session() as session:
            stored = read_blobs(session, self._database.name, interview_id, [document.blob_hash])
        return stored[document.blob_hash].removeprefix(_MARK)

    def report_progress(self, interview_id: str, document_id: str, progress: float) -> None:
        with self._database.session() as session:
            session.run(
                f"UPDATE documents SET progress = ?, updated_at = ? WHERE {_ONE} AND state = 'processing'",
                *(min(max(progress, 0.0), 1.0), time.time(), interview_id, document_id),
            )

    def finish(self, interview_id: str, document_id: str, passages: Iterable[Passage]) -> None:
        rows = [
            (
                interview_id,
                document_id,
                number,
                storable(passage.source),
                storable(passage.place),
                storable(passage.text),
            )
            for number, passage in enumerate(passages)
        ]
        with self._database.transaction() as session:
            _settle(session, interview_id, document_id, "ready", None)
            session.run_many("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", rows)

    def fail(self, interview_id: str, document_id: str, cause: Json) -> None:
        with self._database.transaction() as session:
            _settle(session, interview_id, document_id, "failed", cause)

    def remove(self, interview_id: str, document_id: str) -> None:
        """The file and its passages. Words that the interview has quoted from it stay in their turns."""
        with self._database.transaction() as session:
            _delete(session, interview_id, storable(document_id))
        self._database.scrub()

    def all(self, interview_id: str) -> list[Document]:
        return self._listed(interview_id, "<>")

    def _listed(self, interview_id: str, to_template: Literal["=", "<>"]) -> list[Document]:
        with self._database.session() as session:
            rows = session.rows(
                "SELECT id, name, blob_hash, state, progress, cause, added_at, updated_at FROM documents"
                f" WHERE interview_id = ? AND id {to_template} ? ORDER BY added_at, id",
                *(interview_id, _TEMPLATE),
            )
        return [
            Document(key, name, blob, state, progress, cause and json.loads(cause), moment(added), moment(updated))
            for key, name, blob, state, progress, cause, added, updated in rows
        ]

    def passages(self, interview_id: str, document_id: str | None = None) -> list[Passage]:
        """Of every document, or of one."""
        only = [] if document_id is None else [storable(document_id)]
        with self._database.session() as session:
            rows = session.rows(
                "SELECT p.source, p.place, p.text FROM passages p"
                " JOIN documents d ON d.interview_id = p.interview_id AND d.id = p.document_id"
                f" WHERE p.interview_id = ?{' AND d.id = ?' if only else ''} ORDER BY d.added_at, d.id, p.number",
                *(interview_id, *only),
            )
        return [Passage(*row) for row in rows]
