"""Choosing and testing an analyst, and signing out."""

import streamlit as st

from bpmn_studio.analyst.choice import embedded_analyst
from bpmn_studio.analyst.llm.analyst import LlmAnalyst
from bpmn_studio.analyst.llm.providers import PROVIDERS
from bpmn_studio.analyst.protocol import Analyst
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.settings import Provider
from bpmn_studio.locales.catalogue import say
from bpmn_studio.ui import jobs
from bpmn_studio.ui.analysts import Listener, read_sample, typed_listener
from bpmn_studio.ui.visit import Json, Visit

_CHOICES_KEPT = 1_000
_chosen: dict[tuple[str, str], Listener] = {}


def providers(visit: Visit) -> list[Json]:
    """No key is ever sent back to the browser."""
    listener = visit.listener
    typed = {"model": listener.model, "address": listener.address, "has_key": bool(listener.key)}
    hosted = [
        {"name": name, "title": spec.title, "default_model": spec.default_model, "default_address": spec.default_url}
        | (typed if name == listener.provider else {})
        for name, spec in PROVIDERS.items()
    ]
    return [{"name": "embedded", "title": say("ui.settings.embedded", visit.language)}, *hosted]


def use_analyst(visit: Visit, tab: str, provider: Provider, model: str = "", address: str = "", key: str = "") -> None:
    visit.listener = _chosen[visit.user.id, tab] = typed_listener(visit.listener, provider, model, address, key)
    for oldest in [*_chosen][:-_CHOICES_KEPT]:
        _chosen.pop(oldest, None)


def resume_analyst(visit: Visit, tab: str, provider: Provider, model: str = "", address: str = "") -> str | None:
    """After a reload or a restart, or in a new tab. Returns a notice if the choice needs a key that is not here."""
    try:
        kept = _chosen.get((visit.user.id, tab))
        visit.listener = kept or typed_listener(visit.listener, provider, model, address, "")
    except StudioError:
        visit.listener = Listener("embedded", embedded_analyst())
        return say("ui.settings.forgotten", visit.language)
    return None


def try_analyst(
    visit: Visit, request_id: str, provider: Provider, model: str = "", address: str = "", key: str = ""
) -> Json:
    """Called again until there is a `text`."""
    analyst, language = typed_listener(visit.listener, provider, model, address, key).analyst, visit.language
    job = jobs.attend(visit.user.id, request_id, lambda _: _try(analyst, language))
    return {"text": job.outcome.result()} if job.outcome.done() else {}


def _try(analyst: Analyst, language: Language) -> str:
    if isinstance(analyst, LlmAnalyst):
        return analyst.test_connection(language)
    read_sample(analyst, language)
    return say("ui.settings.embedded_works", language)


def find_ollama(visit: Visit, request_id: str, address: str, is_asked: bool) -> Json:
    """Called again until there is a `found`. Its `models` are None if no Ollama answers."""
    current = visit.listener
    model = current.model if current.provider == "ollama" else ""
    analyst = typed_listener(current, "ollama", model, address, "").analyst
    if not isinstance(analyst, LlmAnalyst) or not (is_asked or analyst.is_local):
        return {"found": None}
    job = jobs.attend(visit.user.id, request_id, lambda _: analyst.installed_models())
    if not job.outcome.done():
        return {}
    return {"found": {"host": analyst.destination, "model": analyst.model, "models": job.outcome.result()}}


def warm_analyst(visit: Visit, request_id: str) -> bool:
    """Whether it is still warming up."""
    analyst = visit.listener.analyst
    if not (isinstance(analyst, LlmAnalyst) and analyst.warms_up):
        return False
    return not jobs.attend(visit.user.id, request_id, lambda _: analyst.warm_up()).outcome.done()


def sign_out(visit: Visit) -> None:
    st.logout()


CALLS = (providers, use_analyst, resume_analyst, try_analyst, find_ollama, warm_analyst, sign_out)
