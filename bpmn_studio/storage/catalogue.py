"""The library: which interviews there are, whose they are, and a searchable summary of each."""

import json
import re
import time
import uuid
from dataclasses import dataclass, field
from datetime import datetime

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import storable
from bpmn_studio.language.folding import fold
from bpmn_studio.storage.access import Access, User
from bpmn_studio.storage.artifacts import read_parts
from bpmn_studio.storage.blobs import to_json, write_blobs
from bpmn_studio.storage.database import Database, Json, Row, Session, moment, unknown_interview

_SEARCH_WORDS = 20
_ENTRY = (
    "i.id, i.owner_id, i.owner_name, i.created_at, c.updated_at, i.archived, i.based_on, i.base_artifact_hash,"
    " c.name, c.status, c.language, c.step_count, c.details, c.turn_count, c.artifact_hash"
)
_JOINED = "interviews i JOIN catalogue c ON c.interview_id = i.id"


@dataclass(frozen=True)
class Summary:
    """What a turn leaves for the library to show and search."""

    name: str = ""
    status: str = ""
    language: Language = "en"
    step_count: int = 0
    search_text: str = ""
    details: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    id: str
    owner: User
    created_at: datetime
    updated_at: datetime
    archived: bool
    based_on: str | None
    base_artifact_hash: str | None
    name: str
    status: str
    language: Language
    step_count: int
    details: Json
    turn_count: int
    artifact_hash: str | None
    access: Access


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    total: int


def _entry(row: Row, access: Access) -> Entry:
    interview_id, owner_id, owner_name, created, updated, archived, based_on, base_hash = row[:8]
    name, status, language, step_count, details, turn_count, artifact_hash = row[8:15]
    return Entry(
        id=interview_id,
        owner=User(owner_id, owner_name),
        created_at=moment(created),
        updated_at=moment(updated),
        archived=bool(archived),
        based_on=based_on,
        base_artifact_hash=base_hash,
        name=name,
        status=status,
        language=language,
        step_count=step_count,
        details=json.loads(details),
        turn_count=turn_count,
        artifact_hash=artifact_hash,
        access=access,
    )


def _words(text: str) -> list[str]:
    return [*dict.fromkeys(fold(storable(text)).split())]


def write_summary(
    session: Session, interview_id: str, summary: Summary, at: float, turn_count: int, artifact_hash: str | None
) -> None:
    session.run("DELETE FROM catalogue WHERE interview_id = ?", interview_id)
    session.run(
        "INSERT INTO catalogue VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(interview_id, at, storable(summary.name), summary.status, summary.language, summary.step_count),
        *(to_json(summary.details), turn_count, artifact_hash),
        " ".join(_words(f"{summary.name} {summary.search_text}")),
    )


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        owner: User,
        language: Language,
        *,
        based_on: str | None = None,
        base_artifact_hash: str | None = None,
        copied_from: str | None = None,
    ) -> Entry:
        """A copy takes the version that it is based on with it, and so outlives its original.

        That version is read from `based_on`, or from the to-be that this is `copied_from`.
        """
        interview_id, now = uuid.uuid4().hex, time.time()
        with self._database.transaction() as session:
            session.run(
                "INSERT INTO interviews VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
                *(interview_id, owner.id, storable(owner.name), now, language, based_on, base_artifact_hash),
            )
            write_summary(session, interview_id, Summary(language=language), now, 0, None)
            if based_on and base_artifact_hash:
                parts = read_parts(session, self._database.name, copied_from or based_on, base_artifact_hash)
                write_blobs(session, interview_id, parts)
        return self.get(interview_id)

    def get(self, interview_id: str) -> Entry:
        with self._database.session() as session:
            rows = session.rows(f"SELECT {_ENTRY} FROM {_JOINED} WHERE i.id = ?", storable(interview_id))
        if not rows:
            raise unknown_interview()
        return _entry(rows[0], Access.OWN)

    def archive(self, interview_id: str, archived: bool = True) -> None:
        with self._database.transaction() as session:
            if not session.run("UPDATE interviews SET archived = ? WHERE id = ?", int(archived), interview_id):
                raise unknown_interview()

    def search(
        self,
        user: User,
        text: str = "",
        *,
        archived: bool | None = False,
        status: str | None = None,
        limit: int = 24,
        offset: int = 0,
    ) -> Page:
        """Those that have begun, that the user may see and that hold every word of `text`, the latest first."""
        source = (
            f"FROM {_JOINED} LEFT JOIN grants g ON g.interview_id = i.id AND g.user_id = ?"
            " WHERE (i.owner_id = ? OR g.access IS NOT NULL) AND c.turn_count > 0"
        )
        values: list[object] = [user.id, user.id]
        if archived is not None:
            source += " AND i.archived = ?"
            values.append(int(archived))
        if status is not None:
            source += " AND c.status = ?"
            values.append(storable(status))
        for word in _words(text)[:_SEARCH_WORDS]:
            source += " AND c.words LIKE ? ESCAPE '!'"
            values.append("%" + re.sub(r"[!%_]", r"!\g<0>", word[:200]) + "%")
        with self._database.snapshot() as session:
            total = session.rows(f"SELECT count(*) {source}", *values)[0][0]
            rows = session.rows(
                f"SELECT {_ENTRY}, g.access {source} ORDER BY c.updated_at DESC, i.id LIMIT ? OFFSET ?",
                *(*values, max(limit, 0), max(offset, 0)),
            )
        return Page([_entry(row, Access.OWN if row[1] == user.id else Access(row[-1])) for row in rows], total)
