"""The turns of an interview. Readers see finished turns only, and one transaction is what finishes a turn."""

import json
import time
from dataclasses import asdict, dataclass
from datetime import datetime

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import one_line, storable
from bpmn_studio.storage.blobs import hash_of, read_blobs, to_json, write_blobs
from bpmn_studio.storage.catalogue import Summary, write_summary
from bpmn_studio.storage.database import Database, Json, Session, keep_alive, moment, storage_damaged
from bpmn_studio.storage.locks import TurnLocks
from bpmn_studio.storage.pruning import prune, turn_checkpoints, turn_ends
from bpmn_studio.storage.saver import PooledSaver, checkpoint_address

# What of the interview's own row travels in every turn, so that a rebuilt interview still has its owner.
ORIGIN = ("owner_id", "owner_name", "created_at", "language", "based_on", "base_artifact_hash")
_LAST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Turn:
    number: int
    checkpoint_id: str
    request_id: str
    record: Json
    artifact_hash: str
    finished_at: datetime
    version_name: str | None = None


@dataclass(frozen=True)
class Pending:
    """A message that was saved and has not become a finished turn."""

    request_id: str
    action: Json
    saved_at: datetime
    error: Json | None


@dataclass(frozen=True)
class InnerState:
    """The state inside a turn, just after `nodes` ran."""

    checkpoint_id: str
    at: datetime
    nodes: tuple[str, ...]
    values: Json


def write_turn(session: Session, interview_id: str, checkpoint_id: str, sealed: Json) -> None:
    session.run(
        "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(interview_id, sealed["number"], checkpoint_id, sealed["request_id"]),
        *(sealed["record"], sealed["artifact"], sealed["at"]),
    )


def _unknown_turn(number: int) -> StudioError:
    return StudioError(ErrorCode.NOT_FOUND, "storage.unknown_turn", number=number)


def _state(checkpoint: Checkpoint) -> Json:
    return {k: v for k, v in checkpoint["channel_values"].items() if not k.startswith(("branch:", "__"))}


class Turns:
    def __init__(self, database: Database, locks: TurnLocks, saver: PooledSaver) -> None:
        self._database = database
        self._locks = locks
        self._saver = saver

    def begin(self, interview_id: str, action: Json, request_id: str) -> None:
        """Saves the message, in place of any that was left unfinished. The caller holds the lock."""
        with self._locks.transaction(interview_id) as session:
            keep_alive(session, interview_id)
            session.run("DELETE FROM pending WHERE interview_id = ?", interview_id)
            session.run(
                "INSERT INTO pending VALUES (?, ?, ?, ?, NULL)",
                *(interview_id, storable(request_id), to_json(action), time.time()),
            )
            if not session.rows("SELECT 1 FROM turns WHERE interview_id = ? LIMIT 1", interview_id):
                self._clear_first_attempt(session, interview_id)

    def _clear_first_attempt(self, session: Session, interview_id: str) -> None:
        """With no checkpoint to name, LangGraph would go on from whatever a dead first turn left."""
        left = [*session.saver.list(checkpoint_address(interview_id))]
        if any("finished_turn" in saved.metadata for saved in left):
            raise storage_damaged(self._database.name)
        if left:
            session.saver.delete_thread(interview_id)

    def pending(self, interview_id: str) -> Pending | None:
        with self._database.session() as session:
            sql = "SELECT request_id, action, saved_at, error FROM pending WHERE interview_id = ?"
            rows = session.rows(sql, interview_id)
        if not rows:
            return None
        request_id, action, saved_at, error = rows[0]
        return Pending(request_id, json.loads(action), moment(saved_at), json.loads(error) if error else None)

    def fail(self, interview_id: str, request_id: str, error: Json) -> None:
        with self._database.transaction() as session:
            sql = "UPDATE pending SET error = ? WHERE interview_id = ? AND request_id = ?"
            session.run(sql, to_json(error), interview_id, storable(request_id))

    def discard_pending(self, interview_id: str) -> None:
        with self._database.transaction() as session:
            session.run("DELETE FROM pending WHERE interview_id = ?", interview_id)

    @staticmethod
    def resume_from(interview_id: str, head: Turn | None) -> RunnableConfig:
        return checkpoint_address(interview_id, head.checkpoint_id if head else None)

    def last_checkpoint_id(self, interview_id: str) -> str:
        """The checkpoint that this process wrote last for the interview: the end of the run that has just returned."""
        return self._saver.take_last_written(interview_id)

    def seal(
        self, interview_id: str, *, number: int, request_id: str, record: Json, artifact_hash: str, summary: Summary
    ) -> Json:
        """The value for the `finished` channel, from which the turn's row and the catalogue's can be made again."""
        record_data, summary_data = to_json(record).encode(), to_json(asdict(summary)).encode()
        with self._database.transaction(durable=False) as session:
            write_blobs(session, interview_id, {hash_of(data): data for data in (record_data, summary_data)})
            (origin,) = session.rows(f"SELECT {', '.join(ORIGIN)} FROM interviews WHERE id = ?", interview_id)
        return {
            "number": number,
            "request_id": storable(request_id),
            "record": hash_of(record_data),
            "summary": hash_of(summary_data),
            "artifact": artifact_hash,
            "at": time.time(),
            "origin": dict(zip(ORIGIN, origin, strict=True)),
        }

    def finish(self, interview_id: str, checkpoint_id: str, sealed: Json) -> Turn:
        """The commit: the turn, the catalogue and the pending message change together or not at all."""
        number, artifact_hash, at = sealed["number"], sealed["artifact"], sealed["at"]
        with self._locks.transaction(interview_id) as session:
            sql = "SELECT number, checkpoint_id FROM turns WHERE interview_id = ? ORDER BY number DESC LIMIT 1"
            last, start = (session.rows(sql, interview_id) or [(0, None)])[0]
            sql = "SELECT 1 FROM turns WHERE interview_id = ? AND request_id = ?"
            if number != last + 1 or session.rows(sql, interview_id, sealed["request_id"]):
                raise StudioError(ErrorCode.STALE_VIEW, "storage.stale")
            if checkpoint_id == start or not session.mark_finished(interview_id, checkpoint_id, number):
                raise StudioError(ErrorCode.INTERRUPTED, "storage.interrupted", retryable=True)
            blobs = read_blobs(session, self._database.name, interview_id, [sealed["record"], sealed["summary"]])
            write_turn(session, interview_id, checkpoint_id, sealed)
            summary = Summary(**json.loads(blobs[sealed["summary"]]))
            write_summary(session, interview_id, summary, at, number, artifact_hash)
            sql = "DELETE FROM pending WHERE interview_id = ? AND request_id = ?"
            session.run(sql, interview_id, sealed["request_id"])
            prune(session, interview_id, number, start, checkpoint_id)
        record = json.loads(blobs[sealed["record"]])
        return Turn(number, checkpoint_id, sealed["request_id"], record, artifact_hash, moment(at))

    def _select(self, interview_id: str, condition: str, *values: object, last: int = _LAST_NUMBER) -> list[Turn]:
        with self._database.session() as session:
            rows = session.rows(
                "SELECT t.number, t.checkpoint_id, t.request_id, t.record_hash, t.artifact_hash, t.finished_at, v.name"
                " FROM turns t LEFT JOIN version_names v ON v.interview_id = t.interview_id AND v.number = t.number"
                f" WHERE t.interview_id = ? AND {condition} ORDER BY t.number DESC LIMIT ?",
                *(interview_id, *values, last),
            )
            records = read_blobs(session, self._database.name, interview_id, [row[3] for row in rows])
        return [
            Turn(number, checkpoint_id, request_id, json.loads(records[record]), artifact_hash, moment(at), name)
            for number, checkpoint_id, request_id, record, artifact_hash, at, name in reversed(rows)
        ]

    def page(self, interview_id: str, last: int = 50, before: int | None = None) -> list[Turn]:
        """The last turns before a number, oldest first."""
        bound = _LAST_NUMBER if before is None else min(max(before, 0), _LAST_NUMBER)
        return self._select(interview_id, "t.number < ?", bound, last=min(max(last, 0), _LAST_NUMBER))

    def head(self, interview_id: str) -> Turn | None:
        return next(iter(self.page(interview_id, last=1)), None)

    def get(self, interview_id: str, number: int) -> Turn:
        found = self._select(interview_id, "t.number = ?", number) if 0 < number < _LAST_NUMBER else []
        if not found:
            raise _unknown_turn(number)
        return found[0]

    def for_request(self, interview_id: str, request_id: str) -> Turn | None:
        return next(iter(self._select(interview_id, "t.request_id = ?", storable(request_id))), None)

    def named(self, interview_id: str) -> list[Turn]:
        return self._select(interview_id, "v.name IS NOT NULL")

    def name_version(self, interview_id: str, number: int, name: str) -> None:
        """An empty name removes the one that was there."""
        self.get(interview_id, number)
        with self._database.transaction() as session:
            keep_alive(session, interview_id)
            session.run("DELETE FROM version_names WHERE interview_id = ? AND number = ?", interview_id, number)
            if one_line(name):
                session.run("INSERT INTO version_names VALUES (?, ?, ?)", interview_id, number, one_line(name))

    def _ends(self, session: Session, interview_id: str, number: int) -> tuple[str | None, str]:
        start, end = turn_ends(session, interview_id, number) if 0 < number < _LAST_NUMBER else (None, None)
        if end is None:
            raise _unknown_turn(number)
        return start, end

    def state(self, interview_id: str, number: int) -> Json:
        """The graph's state as the turn left it."""
        with self._database.session() as session:
            _, end = self._ends(session, interview_id, number)
        saved = self._saver.get_tuple(checkpoint_address(interview_id, end))
        if saved is None:
            raise storage_damaged(self._database.name)
        return _state(saved.checkpoint)

    def checkpoints_of(self, interview_id: str, number: int) -> list[InnerState]:
        """Oldest first. An old turn has only its last one."""
        with self._database.session() as session:
            ids = turn_checkpoints(session, interview_id, *self._ends(session, interview_id, number))
        states: list[InnerState] = []
        seen = None
        for checkpoint_id in ids:
            if checkpoint := self._saver.get(checkpoint_address(interview_id, checkpoint_id)):
                now_seen = checkpoint["versions_seen"]
                ran = [n for n in now_seen if seen is not None and now_seen[n] != seen.get(n) and n[:2] != "__"]
                at = datetime.fromisoformat(checkpoint["ts"])
                states.append(InnerState(checkpoint_id, at, tuple(ran), _state(checkpoint)))
                seen = now_seen
        return states
