"""Who is asking, and how much they may do."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class User:
    """A signed-in person's id is their e-mail address, which is what interviews are shared with."""

    id: str
    name: str

    def __post_init__(self) -> None:
        if "@" in self.id:
            object.__setattr__(self, "id", self.id.strip().lower())


LOCAL_USER = User("local", "")


class Access(StrEnum):
    """Each includes those before it."""

    VIEW = "view"
    EDIT = "edit"
    APPROVE = "approve"
    OWN = "own"

    def allows(self, needed: "Access") -> bool:
        ladder = [*Access]
        return ladder.index(self) >= ladder.index(needed)
