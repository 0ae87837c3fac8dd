"""Backups: a zip file that holds each interview as it was at one moment, and restores into either database.

manifest.json          the format and the interviews' ids
ID/tables.json         the interview's rows
ID/checkpoints.jsonl   the last checkpoint of every finished turn
ID/blobs/HASH          compressed, as stored
"""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import storable
from bpmn_studio.storage.access import User
from bpmn_studio.storage.blobs import to_json, unpack
from bpmn_studio.storage.database import Json, Session, placeholders, storage_damaged, unknown_interview
from bpmn_studio.storage.saver import checkpoint_address
from bpmn_studio.storage.store import Store, erase

ARCHIVE_FORMAT = 1
_MANIFEST = "manifest.json"
# The first column of each is the interview's id.
_COLUMNS = {
    "interviews": "id owner_id owner_name created_at language based_on base_artifact_hash archived",
    "grants": "interview_id user_id access",
    "version_names": "interview_id number name",
    "pending": "interview_id request_id action saved_at error",
    "documents": "interview_id id name blob_hash state progress cause added_at updated_at",
    "passages": "interview_id document_id number source place text",
    "turns": "interview_id number checkpoint_id request_id record_hash artifact_hash finished_at",
    "catalogue": "interview_id updated_at name status language step_count details turn_count artifact_hash words",
}


@dataclass
class Outcome:
    """Interviews by id: those done, those left as they already were, and those that could not be done."""

    done: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    failed: dict[str, StudioError] = field(default_factory=dict)


@dataclass(frozen=True)
class _Interview:
    id: str
    tables: dict[str, list[Json]]
    checkpoints: list[Json]
    blobs: dict[str, bytes]

    def is_whole(self) -> bool:
        needed = {turn[column] for turn in self.tables["turns"] for column in ("record_hash", "artifact_hash")}
        needed |= {document["blob_hash"] for document in self.tables["documents"]}
        return (
            len(self.tables["interviews"]) == 1
            and [saved["checkpoint"]["id"] for saved in self.checkpoints]
            == [turn["checkpoint_id"] for turn in self.tables["turns"]]
            and needed <= self.blobs.keys()
            and all(unpack(blob_hash, packed) is not None for blob_hash, packed in self.blobs.items())
        )


def interview_ids(store: Store) -> list[str]:
    with store.database.session() as session:
        return [key for (key,) in session.rows("SELECT id FROM interviews ORDER BY created_at, id")]


def read_whole(store: Store, interview_id: str) -> _Interview:
    """All of an interview at one moment, checked against its hashes."""
    with store.database.snapshot() as session:
        tables = {}
        for table, names in _COLUMNS.items():
            columns = names.split()
            sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {columns[0]} = ? ORDER BY 2"
            tables[table] = [dict(zip(columns, row, strict=True)) for row in session.rows(sql, storable(interview_id))]
        if not tables["interviews"]:
            raise unknown_interview()
        try:
            saved = [
                session.saver.get_tuple(checkpoint_address(interview_id, turn["checkpoint_id"]))
                for turn in tables["turns"]
            ]
        except (zlib.error, ValueError) as error:
            raise storage_damaged(store.database.name) from error
        sql = "SELECT hash, data FROM blobs WHERE interview_id = ?"
        blobs: dict[str, bytes] = dict(session.rows(sql, interview_id))
    checkpoints = [{"checkpoint": one.checkpoint, "metadata": one.metadata} for one in saved if one]
    interview = _Interview(interview_id, tables, checkpoints, blobs)
    if not interview.is_whole():
        raise storage_damaged(store.database.name)
    return interview


@contextmanager
def _new_file(path: Path) -> Iterator[ZipFile]:
    """Appears under its name only once it is whole and on the disk. Only its owner can read it."""
    if path.exists():
        raise StudioError(ErrorCode.FILE_UNWRITABLE, "storage.backup_exists", file=path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                    yield archive
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise StudioError(
            ErrorCode.FILE_UNWRITABLE, "storage.backup_unwritable", file=path, reason=error.strerror
        ) from error


def write_backup(store: Store, path: Path, only: Sequence[str] = ()) -> Outcome:
    """Holds no lock: people can go on working. A damaged interview is reported, and the others are saved."""
    outcome = Outcome()
    with _new_file(path) as archive:
        for interview_id in dict.fromkeys(only) or interview_ids(store):
            try:
                interview = read_whole(store, interview_id)
            except StudioError as error:
                if error.code == ErrorCode.STORAGE_DAMAGED:
                    outcome.failed[interview_id] = error
                elif only or error.code != ErrorCode.NOT_FOUND:
                    raise
                continue
            archive.writestr(f"{interview_id}/tables.json", to_json(interview.tables))
            archive.writestr(f"{interview_id}/checkpoints.jsonl", "\n".join(map(to_json, interview.checkpoints)))
            for blob_hash, packed in interview.blobs.items():
                archive.writestr(f"{interview_id}/blobs/{blob_hash}", packed, ZIP_STORED)
            outcome.done.append(interview_id)
        archive.writestr(_MANIFEST, to_json({"bpmn_studio_backup": ARCHIVE_FORMAT, "interviews": outcome.done}))
    return outcome


def _damaged_backup(path: Path) -> StudioError:
    return StudioError(ErrorCode.FILE_DAMAGED, "storage.backup_damaged", file=path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise _damaged_backup(path) from error
    except OSError as error:
        raise StudioError(
            ErrorCode.FILE_UNREADABLE, "storage.backup_unreadable", file=path, reason=error.strerror
        ) from error


def _unzip(archive: ZipFile, path: Path, interview_id: str, blob_names: list[str]) -> _Interview:
    with _reading(path):
        stored = json.loads(archive.read(f"{interview_id}/tables.json"))
        interview = _Interview(
            interview_id,
            {
                table: [{column: row[column] for column in names.split()} for row in stored[table]]
                for table, names in _COLUMNS.items()
            },
            [json.loads(line) for line in archive.read(f"{interview_id}/checkpoints.jsonl").splitlines()],
            {name.rpartition("/")[2]: archive.read(name) for name in blob_names},
        )
        if interview.is_whole():
            return interview
    raise _damaged_backup(path)


def _given_to(interview: _Interview, owner: User) -> _Interview:
    """The owner travels in every turn too, where a rebuild would find the old one."""
    new = {"owner_id": owner.id, "owner_name": owner.name}
    for saved in interview.checkpoints:
        saved["checkpoint"]["channel_values"]["finished"]["origin"] |= new
    return replace(interview, tables=interview.tables | {"interviews": [interview.tables["interviews"][0] | new]})


def _insert(session: Session, interview: _Interview) -> None:
    for table, names in _COLUMNS.items():
        columns = names.split()
        session.run_many(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({placeholders(columns)})",
            [(interview.id, *(row[column] for column in columns[1:])) for row in interview.tables[table]],
        )
    session.run_many("INSERT INTO blobs VALUES (?, ?, ?)", [(interview.id, *blob) for blob in interview.blobs.items()])
    parent = checkpoint_address(interview.id)
    for saved in interview.checkpoints:
        checkpoint = saved["checkpoint"]
        parent = session.saver.put(parent, checkpoint, saved["metadata"], checkpoint["channel_versions"])


def _restore_one(store: Store, interview: _Interview, overwrite: bool) -> bool:
    with store.lock(interview.id, wait=30), store.database.transaction() as session:
        session.take_turns(interview.id)
        if not overwrite and session.rows("SELECT 1 FROM interviews WHERE id = ?", interview.id):
            return False
        erase(session, interview.id)
        _insert(session, interview)
    return True


def restore_backup(
    store: Store, path: Path, only: Sequence[str] = (), *, overwrite: bool = False, owner: User | None = None
) -> Outcome:
    """Each interview comes back whole or not at all. One that is already there is kept, unless told otherwise."""
    with _reading(path):
        archive = ZipFile(path)
    with archive:
        with _reading(path):
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["bpmn_studio_backup"] > ARCHIVE_FORMAT:
                raise StudioError(ErrorCode.NEWER_FORMAT, "storage.newer", database=path)
            blob_names: dict[str, list[str]] = {key: [] for key in manifest["interviews"]}
        for name in archive.namelist():
            interview_id, is_blob, blob_hash = name.partition("/blobs/")
            if is_blob and blob_hash and interview_id in blob_names:
                blob_names[interview_id].append(name)
        outcome = Outcome()
        for interview_id in dict.fromkeys(only) or blob_names:
            try:
                if interview_id not in blob_names:
                    raise StudioError(ErrorCode.NOT_FOUND, "storage.not_in_backup", file=path)
                interview = _unzip(archive, path, interview_id, blob_names[interview_id])
                restored = _restore_one(store, _given_to(interview, owner) if owner else interview, overwrite)
                (outcome.done if restored else outcome.kept).append(interview_id)
            except StudioError as error:
                if error.code in (ErrorCode.STORAGE_FULL, ErrorCode.STORAGE_UNAVAILABLE):
                    raise
                outcome.failed[interview_id] = error
    return outcome
