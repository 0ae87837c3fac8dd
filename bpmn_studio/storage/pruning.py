"""Which checkpoints go.

A finished turn's last checkpoint stays for ever. The checkpoints inside it stay for `TRACED_TURNS` turns. Those of
a turn that never finished go when the next one does.
"""

from bpmn_studio.storage.database import Session

TRACED_TURNS = 20


def _parents(session: Session, interview_id: str, after: str | None, up_to: str | None = None) -> dict[str, str | None]:
    """Checkpoint ids sort by time, so one turn's are a range. A clock that jumps can only leave some unpruned."""
    sql = (
        "SELECT checkpoint_id, parent_checkpoint_id FROM checkpoints"
        " WHERE thread_id = ? AND checkpoint_ns = '' AND checkpoint_id > ?"
    )
    if up_to is None:
        return dict(session.rows(sql, interview_id, after or ""))
    return dict(session.rows(f"{sql} AND checkpoint_id <= ?", interview_id, after or "", up_to))


def _ancestry(parents: dict[str, str | None], last: str) -> list[str]:
    chain = [last]
    while (parent := parents.get(chain[-1])) in parents:
        chain.append(parent)
    return chain[::-1]


def turn_ends(session: Session, interview_id: str, number: int) -> tuple[str | None, str | None]:
    """The last checkpoints of the turn before and of this one."""
    sql = "SELECT number, checkpoint_id FROM turns WHERE interview_id = ? AND number IN (?, ?)"
    ends: dict[int, str] = dict(session.rows(sql, interview_id, number - 1, number))
    return ends.get(number - 1), ends.get(number)


def turn_checkpoints(session: Session, interview_id: str, start: str | None, end: str) -> list[str]:
    """The ids of what is left of a turn's checkpoints, oldest first."""
    parents = _parents(session, interview_id, start, end)
    return _ancestry(parents, end)


def prune(session: Session, interview_id: str, number: int, start: str | None, end: str) -> None:
    """To be called as turn `number`, which went from checkpoint `start` to `end`, is committed."""
    _drop_dead_forks(session, interview_id, start, end)
    if number > TRACED_TURNS:
        _drop_inner_checkpoints(session, interview_id, number - TRACED_TURNS)


def _drop_dead_forks(session: Session, interview_id: str, start: str | None, end: str) -> None:
    parents = _parents(session, interview_id, start)
    alive = set(_ancestry(parents, end))
    dead = [key for key in parents.keys() - alive if parents[_ancestry(parents, key)[0]] == start]
    if dead:
        session.drop_checkpoints(interview_id, dead, [end, start or end])


def _drop_inner_checkpoints(session: Session, interview_id: str, number: int) -> None:
    start, end = turn_ends(session, interview_id, number)
    if end and (inner := turn_checkpoints(session, interview_id, start, end)[:-1]):
        session.drop_checkpoints(interview_id, inner, [end, start or end])
        session.run(
            "UPDATE checkpoints SET parent_checkpoint_id = ?"
            " WHERE thread_id = ? AND checkpoint_ns = '' AND checkpoint_id = ?",
            *(start, interview_id, end),
        )
