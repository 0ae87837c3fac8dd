"""Picks the analyst that the settings ask for."""

from bpmn_studio.analyst.embedded.analyst import EmbeddedAnalyst
from bpmn_studio.analyst.protocol import Analyst
from bpmn_studio.base.settings import Settings


def choose_analyst(settings: Settings) -> Analyst:
    return EmbeddedAnalyst()
