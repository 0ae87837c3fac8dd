"""What a turn tells the page, `replay` and the trace while it runs."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

EventType = Literal[
    "message_saved",
    "step_begun",
    "artifact_changed",
    "question",
    "approval_requested",
    "approval_resolved",
    "usage",
    "error",
    "complete",
]


class Event(BaseModel):
    """Further fields depend on the type: an `error` has `code`, `message` and `retryable`."""

    model_config = ConfigDict(extra="allow", frozen=True)

    seq: int
    type: EventType
    turn: int

    @property
    def details(self) -> dict[str, Any]:
        return self.model_extra or {}


class Usage(BaseModel):
    """Tokens and requests spent on a language model."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    cached_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})
