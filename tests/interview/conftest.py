import pytest

from bpmn_studio.studio import Studio
from tests.interview.scripted import Chat, ScriptedAnalyst


@pytest.fixture
def analyst():
    return ScriptedAnalyst()


@pytest.fixture
def studio(analyst):
    with Studio(analyst=analyst) as opened:
        yield opened


@pytest.fixture
def chat(studio, analyst):
    return Chat(studio, analyst)
