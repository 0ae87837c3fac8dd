"""The checkpointer that the graph is compiled with."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from bpmn_studio.base.text import storable
from bpmn_studio.storage.database import Database, storage_damaged

_COMPRESSED = "+zlib"
_WORTH_COMPRESSING = 200


class CompressingSerializer:
    """LangGraph's serializer, compressed, and never importing a class that the stored data names."""

    def __init__(self) -> None:
        self._plain = JsonPlusSerializer(allowed_msgpack_modules=None)

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = self._plain.dumps_typed(obj)
        return (kind + _COMPRESSED, zlib.compress(data, 1)) if len(data) > _WORTH_COMPRESSING else (kind, data)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, content = data
        if kind.endswith(_COMPRESSED):
            kind, content = kind.removesuffix(_COMPRESSED), zlib.decompress(content)
        return self._plain.loads_typed((kind, content))


SERIALIZER = CompressingSerializer()


class PooledSaver(BaseCheckpointSaver[str]):
    """Runs LangGraph's saver on a checked connection for each call, and reports failures as `StudioError`s.

    Used directly, those savers hold one lock for all threads. Checkpoints are not flushed one by one: the commit
    that finishes the turn flushes them all.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(serde=SERIALIZER)
        self._database = database
        self._last_written: dict[str, str] = {}
        with database.session() as session:
            self._next_version = session.saver.get_next_version

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self._database.session() as session:
            try:
                return session.saver.get_tuple(config)
            except zlib.error as error:
                raise storage_damaged(self._database.name) from error

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        with self._database.session() as session:
            try:
                return iter([*session.saver.list(config, filter=filter, before=before, limit=limit)])
            except zlib.error as error:
                raise storage_damaged(self._database.name) from error

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # PostgreSQL keeps a channel that is a bare string as JSONB, which has no room for a NUL.
        values = {k: storable(v) if type(v) is str else v for k, v in checkpoint["channel_values"].items()}
        with self._database.session() as session:
            saved = session.saver.put(config, {**checkpoint, "channel_values": values}, metadata, new_versions)
        self._last_written[config["configurable"]["thread_id"]] = checkpoint["id"]
        return saved

    def take_last_written(self, thread_id: str) -> str:
        """Not asked of the database, whose "latest" depends on the clocks of all the hosts."""
        return self._last_written.pop(thread_id)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Not stored. They serve to resume a step half done, and a broken turn is run again from its start."""

    def delete_thread(self, thread_id: str) -> None:
        with self._database.transaction() as session:
            session.saver.delete_thread(thread_id)

    def get_next_version(self, current: str | None, channel: None) -> str:
        return self._next_version(current, channel)


def checkpoint_address(thread_id: str, checkpoint_id: str | None = None) -> RunnableConfig:
    address = {"thread_id": thread_id, "checkpoint_ns": ""}
    return {"configurable": address | ({"checkpoint_id": checkpoint_id} if checkpoint_id else {})}
