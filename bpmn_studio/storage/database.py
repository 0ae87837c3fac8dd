"""What the rest of the package needs from SQLite or PostgreSQL. SQL is written once, with `?` for values."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any, Protocol

from langgraph.checkpoint.base import BaseCheckpointSaver

from bpmn_studio.base.errors import ErrorCode, StudioError

Json = dict[str, Any]
Row = tuple[Any, ...]


class Session(Protocol):
    """One connection, for the length of a `with` block."""

    @property
    def saver(self) -> BaseCheckpointSaver[str]:
        """LangGraph's own saver on this connection, so that it takes part in the transaction."""

    def rows(self, sql: str, *values: object) -> list[Row]: ...

    def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def take_turns(self, key: str) -> None:
        """Waits for other transactions that named the same key."""

    def mark_finished(self, thread_id: str, checkpoint_id: str, number: int) -> bool:
        """Writes the turn's number into the checkpoint's metadata. False if there is no such checkpoint."""

    def drop_checkpoints(self, thread_id: str, doomed: Collection[str], neighbours: Collection[str]) -> None:
        """`neighbours` are the checkpoints that stay and may share values with the doomed ones."""


class Hold(Protocol):
    """A lock that this process has taken."""

    def transaction(self) -> AbstractContextManager[Session]:
        """A durable transaction that can commit only while the lock is held."""

    def release(self) -> None: ...


class Database(Protocol):
    name: str
    """For messages: the file, or the server and database with no password."""

    def session(self) -> AbstractContextManager[Session]:
        """Each statement stands alone."""

    def transaction(self, *, durable: bool = True) -> AbstractContextManager[Session]:
        """All or nothing. One that is not durable reaches the disk, at the latest, with the next one that is."""

    def snapshot(self) -> AbstractContextManager[Session]:
        """Reads that all see the same moment, and hold no writer up."""

    def acquire(self, key: str, wait: float) -> Hold | None: ...

    def is_held(self, key: str) -> bool: ...

    def scrub(self) -> None:
        """Clears what deleted rows leave behind, as far as the database allows."""

    def check(self) -> None:
        """Raises STORAGE_DAMAGED if the database's own structures are broken."""

    def size(self) -> int:
        """Bytes on disk."""

    def close(self) -> None: ...


def placeholders(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def unknown_interview() -> StudioError:
    return StudioError(ErrorCode.NOT_FOUND, "storage.unknown_interview")


def keep_alive(session: Session, interview_id: str) -> None:
    """Holds off the interview's deletion until this transaction ends, so that no row is left without it."""
    session.take_turns(interview_id)
    if not session.rows("SELECT 1 FROM interviews WHERE id = ?", interview_id):
        raise unknown_interview()


def storage_full(database: str) -> StudioError:
    return StudioError(ErrorCode.STORAGE_FULL, "storage.full", retryable=True, database=database)


def storage_unavailable(database: str, reason: object) -> StudioError:
    first_line = str(reason).strip().partition("\n")[0]
    return StudioError(
        ErrorCode.STORAGE_UNAVAILABLE, "storage.unavailable", retryable=True, database=database, reason=first_line
    )


def storage_damaged(database: str) -> StudioError:
    return StudioError(ErrorCode.STORAGE_DAMAGED, "storage.damaged", database=database)
