"""Makes the catalogue and the list of turns again from the checkpoints.

Grants, version names and the archived mark are not derived from anything, and are left as they are. An interview
whose own row is gone comes back with its owner.
"""

import json

from bpmn_studio.storage.blobs import read_blobs
from bpmn_studio.storage.catalogue import Summary, write_summary
from bpmn_studio.storage.database import Session, placeholders, storage_damaged
from bpmn_studio.storage.saver import checkpoint_address
from bpmn_studio.storage.store import Store
from bpmn_studio.storage.turns import ORIGIN, write_turn


def out_of_step(store: Store) -> list[str]:
    """The interviews that the library would not show, or would show as they are not."""
    with store.database.session() as session:
        rows = session.rows(
            "SELECT i.id FROM interviews i LEFT JOIN catalogue c ON c.interview_id = i.id WHERE c.turn_count IS NULL"
            " OR c.turn_count <> (SELECT count(*) FROM turns t WHERE t.interview_id = i.id)"
            " UNION SELECT thread_id FROM checkpoints WHERE NOT EXISTS (SELECT 1 FROM interviews WHERE id = thread_id)"
        )
    return sorted(key for (key,) in rows)


def stored_interviews(store: Store) -> list[str]:
    with store.database.session() as session:
        return [key for (key,) in session.rows("SELECT id FROM interviews UNION SELECT thread_id FROM checkpoints")]


def rebuild(store: Store, interview_id: str) -> None:
    with store.lock(interview_id, wait=30), store.database.transaction() as session:
        _rebuild(session, store.database.name, interview_id)


def _rebuild(session: Session, database: str, interview_id: str) -> None:
    finished = sorted(
        (
            (saved.checkpoint["id"], saved.checkpoint["channel_values"]["finished"])
            for saved in session.saver.list(checkpoint_address(interview_id))
            if "finished_turn" in saved.metadata
        ),
        key=lambda turn: turn[1]["number"],
    )
    listed = session.rows("SELECT coalesce(max(number), 0) FROM turns WHERE interview_id = ?", interview_id)[0][0]
    # Where it is the checkpoints that are missing, the list of turns is the better record.
    if [sealed["number"] for _, sealed in finished] != [*range(1, max(listed, len(finished)) + 1)]:
        raise storage_damaged(database)
    if not finished:
        rows = session.rows("SELECT language, created_at FROM interviews WHERE id = ?", interview_id)
        for language, created_at in rows:
            write_summary(session, interview_id, Summary(language=language), created_at, 0, None)
        if not rows:
            session.saver.delete_thread(interview_id)
        return
    last = finished[-1][1]
    session.run(
        f"INSERT INTO interviews (id, {', '.join(ORIGIN)}, archived) VALUES (?, {placeholders(ORIGIN)}, 0)"
        " ON CONFLICT (id) DO NOTHING",
        *(interview_id, *(last["origin"][column] for column in ORIGIN)),
    )
    session.run("DELETE FROM turns WHERE interview_id = ?", interview_id)
    for checkpoint_id, sealed in finished:
        write_turn(session, interview_id, checkpoint_id, sealed)
    summary = json.loads(read_blobs(session, database, interview_id, [last["summary"]])[last["summary"]])
    write_summary(session, interview_id, Summary(**summary), last["at"], last["number"], last["artifact"])
