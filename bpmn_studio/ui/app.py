"""Puts the studio on a Streamlit page.

The browser draws everything (`web/`), and asks for what it needs through `calls/`. The calls arrive in a fragment,
so that nothing else runs or is sent again during an interview.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st

from bpmn_studio.base.language import LANGUAGES
from bpmn_studio.diagram.theme import DARK_CSS
from bpmn_studio.locales.catalogue import say, sentences
from bpmn_studio.ui.identity import require_user
from bpmn_studio.ui.visit import OTHER_PAGES, PageName, Visit
from bpmn_studio.ui.wire import answer

_WEB = files("bpmn_studio.ui") / "web"
_SOCKET = "studio-socket"


def navigate(entry_script: str) -> None:
    folder = Path(entry_script).parent / "pages"
    pages = {"interview": st.Page(lambda: show("interview"), title="BPMN Studio", url_path="interview", default=True)}
    pages |= {name: st.Page(folder / f"{name}.py", title="BPMN Studio") for name in OTHER_PAGES}
    st.session_state["pages"] = pages
    st.navigation([*pages.values()], position="hidden").run()


def show(page: PageName) -> None:
    st.set_page_config(page_icon=_source("icon.svg"), layout="wide")
    user = require_user()
    if "visit" not in st.session_state or st.session_state["visit"].user != user:
        st.session_state["visit"] = Visit(user)
    st.components.v2.component("studio", js=_source("loader.js"))(key="studio", data=_application())
    _exchange(st.session_state["visit"], page)


@st.fragment
def _exchange(visit: Visit, page: PageName) -> None:
    visit.page, visit.interview = page, st.query_params.get("interview") or None
    replies = answer(visit, st.session_state.pop("calls", None))
    _follow(visit, page)
    route = {"page": page, "interview": visit.interview}
    news = {"replies": replies, "route": route, "created": visit.created, "about": visit.about()}
    st.components.v2.component(_SOCKET, js=_source("socket.js"))(key=_SOCKET, data=news, on_calls_change=_take_calls)
    if visit.graph:
        st.container(key=visit.graph.key).graphviz_chart(visit.graph.dot)


def _take_calls() -> None:
    st.session_state["calls"] = st.session_state[_SOCKET].get("calls")


def _follow(visit: Visit, page: PageName) -> None:
    """The address names the interview, so a reload or a restart of the server comes back to it."""
    query = {"interview": visit.interview} if visit.interview else {}
    if visit.page != page:
        visit.graph = None
        # After a cold start, a page can run without the entry script.
        script = "streamlit_app.py" if visit.page == "interview" else f"pages/{visit.page}.py"
        st.switch_page(st.session_state.get("pages", {}).get(visit.page, script), query_params=query)
    if visit.interview != (st.query_params.get("interview") or None):
        st.query_params.from_dict(query)


@cache
def _source(name: str) -> str:
    return (_WEB / name).read_text("utf-8")


@cache
def _application() -> dict[str, Any]:
    names = sorted(entry.name for entry in _WEB.iterdir())
    return {
        "modules": {name: _source(name) for name in names if name.endswith(".js")},
        "styles": "".join(_source(name) for name in names if name.endswith(".css")) + DARK_CSS,
        "sentences": {key.removeprefix("ui."): text for key, text in sentences("ui").items()}
        | {f"welcome.{language}": say("interview.welcome", language) for language in LANGUAGES},
    }
