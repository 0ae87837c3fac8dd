import pytest

from bpmn_studio.analyst.llm import budget
from tests.analyst.llm.server import Provider
from tests.analyst.llm.wire_formats import FORMATS, OpenAi


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(budget, "BACKOFF_SECONDS", (0, 0))


@pytest.fixture(params=FORMATS, ids=lambda wire_format: type(wire_format).__name__)
def provider(request):
    with Provider(request.param) as server:
        yield server


@pytest.fixture
def openai():
    with Provider(OpenAi()) as server:
        yield server
