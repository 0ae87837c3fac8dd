"""What the analyst carries from one message to the next. Any id in it may since have gone from the process."""

from typing import Any

from pydantic import BaseModel, ValidationError

RECENT = 8


class Memory(BaseModel):
    tip: str | None = None
    """The node or flow after which the story goes on."""
    told: list[str] = []
    """The latest steps, in the order in which they were told."""
    named: str | None = None
    """The step that "it" stands for."""
    doers: list[str] = []
    things: list[str] = []
    addressee: str = ""
    """Whoever was last written to."""
    aliases: dict[str, str] = {}
    """Other names of roles, folded; "i" and "we" are among them once they are known."""
    systems: list[str] = []
    outsiders: list[str] = []
    last_sentence: list[str] = []
    """The steps of the last sentence that had any."""
    next_doer: str | None = None
    last_choice: str | None = None
    conditions: dict[str, str] = {}
    """The words in which each decision's first branch was told, by gateway, and its second, by flow."""
    vacant: str | None = None
    """The empty branch at which the story stands because the other one ended or went back."""
    is_past_a_join: bool = False
    """The last way has been told in full, so that the next step is for all the ways."""
    may_rejoin: str | None = None
    """The last step of a branch that was left with "and that's all", which may or may not end the process."""
    depends_on: str = ""
    is_inclusive_next: bool = False
    is_fork_next: bool = False
    fork_start: str | None = None

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Memory":
        """Memory that another analyst or another release left is no worse than none."""
        try:
            return cls.model_validate(stored)
        except ValidationError:
            return cls()


def remember(recent: list[str], item: str) -> None:
    recent[:] = [*(other for other in recent if other != item), item][-RECENT:]
