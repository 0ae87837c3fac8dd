"""The people to whom an owner has opened an interview."""

import re

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import one_line, shortened, storable
from bpmn_studio.storage.access import Access, User
from bpmn_studio.storage.database import Database, keep_alive, unknown_interview

_EMAIL = re.compile(r"[^@\s,;<>]{1,64}@[^@\s,;<>]{1,255}")


def email_address(text: str) -> str:
    address = one_line(text).lower()
    if not _EMAIL.fullmatch(address):
        raise StudioError(ErrorCode.BAD_SETTING, "storage.bad_email", text=shortened(text, 80))
    return address


class Sharing:
    def __init__(self, database: Database) -> None:
        self._database = database

    def access(self, interview_id: str, user: User) -> Access | None:
        with self._database.session() as session:
            rows = session.rows(
                "SELECT i.owner_id, g.access FROM interviews i"
                " LEFT JOIN grants g ON g.interview_id = i.id AND g.user_id = ? WHERE i.id = ?",
                *(user.id, storable(interview_id)),
            )
        if not rows:
            return None
        owner_id, granted = rows[0]
        return Access.OWN if owner_id == user.id else Access(granted) if granted else None

    def require(self, interview_id: str, user: User, needed: Access) -> Access:
        """A stranger cannot tell an interview that exists from one that does not."""
        access = self.access(interview_id, user)
        if access is None:
            raise unknown_interview()
        if not access.allows(needed):
            raise StudioError(ErrorCode.FORBIDDEN, f"storage.needs_{needed}")
        return access

    def share(self, interview_id: str, email: str, access: Access | None) -> None:
        """Gives, changes or, with None, takes away."""
        if access == Access.OWN:
            raise StudioError(ErrorCode.FORBIDDEN, "storage.one_owner")
        address = email_address(email)
        with self._database.transaction() as session:
            keep_alive(session, interview_id)
            session.run("DELETE FROM grants WHERE interview_id = ? AND user_id = ?", interview_id, address)
            if access is not None:
                session.run("INSERT INTO grants VALUES (?, ?, ?)", interview_id, address, Access(access).value)

    def grants(self, interview_id: str) -> dict[str, Access]:
        with self._database.session() as session:
            rows = session.rows("SELECT user_id, access FROM grants WHERE interview_id = ?", interview_id)
        return {address: Access(access) for address, access in sorted(rows)}
