"""Large things that never change, stored once in each interview, compressed, under their hash."""

import hashlib
import json
import zlib
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any

from bpmn_studio.storage.database import Database, Session, keep_alive, placeholders, storage_damaged, unknown_interview

_HASHES_A_QUERY = 500


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def to_json(value: object) -> str:
    """ASCII only, so that any string at all can be stored."""
    return json.dumps(value, separators=(",", ":"))


def unpack(blob_hash: str, packed: bytes) -> bytes | None:
    """None if the stored bytes are not those that the hash promises."""
    try:
        data = zlib.decompress(packed)
    except zlib.error:
        return None
    return data if hash_of(data) == blob_hash else None


def _select(session: Session, column: str, interview_id: str, hashes: Collection[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    remaining = iter(hashes)
    while some := [*islice(remaining, _HASHES_A_QUERY)]:
        sql = f"SELECT hash, {column} FROM blobs WHERE interview_id = ? AND hash IN ({placeholders(some)})"
        found.update(session.rows(sql, interview_id, *some))
    return found


def write_blobs(session: Session, interview_id: str, blobs: Mapping[str, bytes]) -> None:
    keep_alive(session, interview_id)
    stored = _select(session, "1", interview_id, blobs)
    rows = [(interview_id, key, zlib.compress(data)) for key, data in blobs.items() if key not in stored]
    if rows:
        session.run_many("INSERT INTO blobs VALUES (?, ?, ?)", rows)


def read_blobs(session: Session, database: str, interview_id: str, hashes: Collection[str]) -> dict[str, bytes]:
    packed = _select(session, "data", interview_id, hashes)
    blobs = {key: data for key in packed if (data := unpack(key, packed[key])) is not None}
    if len(blobs) < len(set(hashes)):
        exists = session.rows("SELECT 1 FROM interviews WHERE id = ?", interview_id)
        raise storage_damaged(database) if exists else unknown_interview()
    return blobs


class Blobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put_bytes(self, interview_id: str, data: bytes) -> str:
        blob_hash = hash_of(data)
        with self._database.transaction() as session:
            write_blobs(session, interview_id, {blob_hash: data})
        return blob_hash

    def get_bytes(self, interview_id: str, blob_hash: str) -> bytes:
        with self._database.session() as session:
            return read_blobs(session, self._database.name, interview_id, [blob_hash])[blob_hash]

    def put_json(self, interview_id: str, value: object) -> str:
        return self.put_bytes(interview_id, to_json(value).encode())

    def get_json(self, interview_id: str, blob_hash: str) -> Any:
        return json.loads(self.get_bytes(interview_id, blob_hash))
