"""The list of interviews, and what can be done to one as a whole."""

from contextlib import suppress
from typing import Annotated

import streamlit as st
from pydantic import Field

from bpmn_studio.base.errors import StudioError
from bpmn_studio.diagram.svg import render_thumbnail
from bpmn_studio.locales.catalogue import say
from bpmn_studio.storage.catalogue import Entry
from bpmn_studio.studio import Access, Studio
from bpmn_studio.ui.visit import Json, Visit


def library(
    visit: Visit,
    search: str,
    archived: bool,
    status: str,
    offset: Annotated[int, Field(ge=0)],
    limit: Annotated[int, Field(gt=0, le=100)],
) -> Json:
    page = visit.studio.interviews(search, archived=archived, status=status or None, limit=limit, offset=offset)
    if offset and not page.entries:
        return library(visit, search, archived, status, 0, limit)
    other = (
        visit.studio.interviews(search, archived=not archived, status=status or None, limit=0)
        if search.strip()
        else None
    )
    cards = [_card(visit, entry) for entry in page.entries]
    return {"entries": cards, "total": page.total, "offset": offset, "elsewhere": other.total if other else 0}


def _card(visit: Visit, entry: Entry) -> Json:
    thumbnail = None
    # One damaged interview must not hide the others.
    with suppress(StudioError):
        thumbnail = _thumbnail(entry.artifact_hash, visit.studio, entry.id) if entry.step_count else None
    kept = ("id", "status", "step_count", "updated_at", "access", "archived", "based_on")
    return {name: getattr(entry, name) for name in kept} | {
        "name": entry.name or say("process.untitled", visit.language),
        "first_step": "" if entry.name else entry.details.get("first_step"),
        "owner": entry.owner.name,
        "thumbnail": thumbnail,
    }


@st.cache_data(max_entries=500, show_spinner=False)
def _thumbnail(artifact_hash: str | None, _studio: Studio, interview: str) -> str:
    return render_thumbnail(_studio.artifact(interview))


def duplicate(visit: Visit, interview: str, to_be: bool = False, turn: int | None = None) -> str:
    return visit.studio.duplicate(interview, to_be=to_be, turn=turn)


def archive(visit: Visit, interview: str, archived: bool) -> None:
    visit.studio.archive(interview, archived)


def delete(visit: Visit, interview: str) -> None:
    visit.studio.delete(interview)


def share(visit: Visit, interview: str, email: str, access: Access | None) -> None:
    visit.studio.share(interview, email, access)


def shared_with(visit: Visit, interview: str) -> dict[str, Access]:
    return visit.studio.shared_with(interview)


CALLS = (library, duplicate, archive, delete, share, shared_with)
