"""What the server keeps for one browser tab. None of it is a copy of an interview."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

import streamlit as st

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.settings import load_settings
from bpmn_studio.base.tracing import tracing_host
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.storage.access import User
from bpmn_studio.ui.analysts import Listener, configured_listener
from bpmn_studio.ui.identity import is_shared_server, signed_in

if TYPE_CHECKING:
    from bpmn_studio.studio import Studio

Json = dict[str, Any]


class Graph(NamedTuple):
    key: str
    dot: str


class Template(NamedTuple):
    name: str
    data: bytes


@st.cache_resource(show_spinner=False)
def _shared_studio() -> Studio:
    from bpmn_studio.studio import Studio

    return Studio(load_settings(tracing=_traced_to() is not None))


@cache
def _traced_to() -> str | None:
    """Settled once, so that what the page says is what the studio does."""
    with suppress(StudioError):
        if load_settings().tracing:
            return tracing_host()
    return None


@dataclass
class Visit:
    user: User
    language: Language = "en"
    id: str = field(default_factory=lambda: uuid4().hex)
    replies: dict[str, Json] = field(default_factory=dict)
    uploads: dict[str, bytearray] = field(default_factory=dict)
    templates: dict[str, Template] = field(default_factory=dict)
    """By interview: the Word templates of someone who may only view it, and so cannot store one."""
    graph: Graph | None = None

    @cached_property
    def listener(self) -> Listener:
        return configured_listener()

    @property
    def studio(self) -> Studio:
        return _shared_studio().as_user(self.user, self.listener.analyst)

    def take_upload(self, name: str) -> bytes:
        if name not in self.uploads:
            raise StudioError(ErrorCode.INTERRUPTED, "ui.files.lost")
        return bytes(self.uploads.pop(name))

    def refusal(self, error: StudioError) -> Json:
        return {"code": error.code.value, "message": explain(error, self.language)}

    def about(self) -> Json:
        return {
            "user_name": self.user.name,
            "is_signed_in": signed_in(),
            "is_shared": is_shared_server(),
            "file_bytes": limits.FILE_BYTES,
            "traced_to": _traced_to(),
            "analyst": self.listener.described(),
        }
