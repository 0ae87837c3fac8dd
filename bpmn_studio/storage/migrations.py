"""The tables, as an ordered list of steps. The database's format is the number of steps that it has had.

A released step is never changed: add another, and raise `ARCHIVE_FORMAT` if what a backup holds changes with it.
"""

from collections.abc import Callable

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.storage.database import Session, storage_damaged

Migration = Callable[[Session, str], None]

# SQLite reads these type names too, but for the bytes.
_FIRST_TABLES = """
CREATE TABLE interviews (
    id TEXT PRIMARY KEY, owner_id TEXT NOT NULL, owner_name TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL,
    language TEXT NOT NULL, based_on TEXT, base_artifact_hash TEXT, archived INTEGER NOT NULL);
CREATE INDEX interviews_by_owner ON interviews (owner_id);
CREATE TABLE grants (
    interview_id TEXT NOT NULL, user_id TEXT NOT NULL, access TEXT NOT NULL, PRIMARY KEY (interview_id, user_id));
CREATE TABLE version_names (
    interview_id TEXT NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (interview_id, number));
CREATE TABLE blobs (
    interview_id TEXT NOT NULL, hash TEXT NOT NULL, data {bytes} NOT NULL, PRIMARY KEY (interview_id, hash));
CREATE TABLE pending (
    interview_id TEXT PRIMARY KEY, request_id TEXT NOT NULL, action TEXT NOT NULL,
    saved_at DOUBLE PRECISION NOT NULL, error TEXT);
CREATE TABLE documents (
    interview_id TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, blob_hash TEXT NOT NULL, state TEXT NOT NULL,
    progress DOUBLE PRECISION NOT NULL, cause TEXT, added_at DOUBLE PRECISION NOT NULL,
    updated_at DOUBLE PRECISION NOT NULL, PRIMARY KEY (interview_id, id));
CREATE TABLE passages (
    interview_id TEXT NOT NULL, document_id TEXT NOT NULL, number INTEGER NOT NULL, source TEXT NOT NULL,
    place TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (interview_id, document_id, number));
CREATE TABLE turns (
    interview_id TEXT NOT NULL, number INTEGER NOT NULL, checkpoint_id TEXT NOT NULL, request_id TEXT NOT NULL,
    record_hash TEXT NOT NULL, artifact_hash TEXT NOT NULL, finished_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (interview_id, number), UNIQUE (interview_id, request_id));
CREATE TABLE catalogue (
    interview_id TEXT PRIMARY KEY, updated_at DOUBLE PRECISION NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
    language TEXT NOT NULL, step_count INTEGER NOT NULL, details TEXT NOT NULL, turn_count INTEGER NOT NULL,
    artifact_hash TEXT, words TEXT NOT NULL);
CREATE TABLE recent_turns (user_id TEXT NOT NULL, begun_at DOUBLE PRECISION NOT NULL);
CREATE INDEX recent_turns_by_user ON recent_turns (user_id)
"""


def _first_tables(session: Session, bytes_type: str) -> None:
    for statement in _FIRST_TABLES.format(bytes=bytes_type).split(";"):
        session.run(statement)


MIGRATIONS: list[Migration] = [_first_tables]


def stored_format(session: Session, database: str) -> int:
    """Refuses a database that a newer release has written."""
    rows = session.rows("SELECT version FROM studio_format")
    if len(rows) != 1 or not isinstance(rows[0][0], int):
        raise storage_damaged(database)
    version: int = rows[0][0]
    if version > len(MIGRATIONS):
        raise StudioError(ErrorCode.NEWER_FORMAT, "storage.newer", database=database)
    return version


def migrate(session: Session, version: int, bytes_type: str) -> None:
    """Takes the database from `version`, 0 for an empty one, to this release's, in the caller's transaction."""
    if version == 0:
        session.run("CREATE TABLE studio_format (version INTEGER NOT NULL)")
        session.run("INSERT INTO studio_format VALUES (0)")
    for step in MIGRATIONS[version:]:
        step(session, bytes_type)
    session.run("UPDATE studio_format SET version = ?", len(MIGRATIONS))
