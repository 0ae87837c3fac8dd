"""One turn at a time in an interview, across threads, processes and hosts."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.storage.database import Database, Hold, Session


class TurnLocks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._changed = threading.Condition()
        # None while a thread of this process is waiting for another process to let go.
        self._holds: dict[str, Hold | None] = {}

    @contextmanager
    def hold(self, key: str, wait: float) -> Iterator[None]:
        busy = StudioError(ErrorCode.BUSY, "storage.busy", retryable=True)
        deadline = time.monotonic() + wait
        with self._changed:
            if not self._changed.wait_for(lambda: key not in self._holds, wait):
                raise busy
            self._holds[key] = None
        try:
            hold = self._holds[key] = self._database.acquire(key, max(0, deadline - time.monotonic()))
            if hold is None:
                raise busy
            try:
                yield
            finally:
                hold.release()
        finally:
            with self._changed:
                del self._holds[key]
                self._changed.notify_all()

    def is_held(self, key: str) -> bool:
        return key in self._holds or self._database.is_held(key)

    def transaction(self, key: str) -> AbstractContextManager[Session]:
        """A transaction that commits only while this process holds the lock."""
        hold = self._holds.get(key)
        if hold is None:
            raise StudioError(ErrorCode.INTERRUPTED, "storage.interrupted", retryable=True)
        return hold.transaction()
