import threading
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.analyst.llm.server import Provider
from tests.analyst.llm.wire_formats import KEY, OpenAi
from tests.ui.driver import Tab, chromium, profile, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app")) as started:
        yield started


@pytest.fixture
def studio(server):
    return server[1]


# Not for the session: while Playwright runs, no other test in this process can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def usual_profile(browser):
    """Shared, so that Streamlit's scripts are fetched and compiled once."""
    return profile(browser)


@pytest.fixture
def new_tab(browser, usual_profile, server):
    """Every test also shows that no script failed or popped up, and that nothing was asked of another host."""
    tabs = []

    def opened(url=server[0], **options):
        tabs.append(Tab(profile(browser, **options) if options else usual_profile, url))
        return tabs[-1]

    yield opened
    for tab in tabs:
        # The chosen analyst outlasts its tab, and the profile is shared.
        with suppress(Error):
            tab.page.evaluate(
                "Object.keys(localStorage).filter(k => k.includes('.analyst')).map(k => localStorage.removeItem(k))"
            )
        tab.page.close()
    assert [mishap for tab in tabs for mishap in tab.mishaps] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


class SlowProvider(Provider):
    """Holds its replies while `gate` is shut, so that a test can act in the middle of a turn."""

    def __init__(self):
        super().__init__(OpenAi())
        self.gate, self.asked = threading.Event(), threading.Event()
        self.gate.set()

    def answer(self, request):
        self.asked.set()
        self.gate.wait()
        return super().answer(request)

    def choose_in(self, tab, key=KEY):
        tab.go("Settings")
        tab.find("[name=provider]").select_option("openai")
        tab.find("[name=key]").fill(key)
        tab.find("[name=address]").fill(f"{self.url}/v1")
        tab.press("Use this analyst")
        expect(tab.find(".where")).to_contain_text(f"your text goes to 127.0.0.1:{self.server_port}")


@pytest.fixture
def provider():
    with SlowProvider() as started:
        yield started
        started.gate.set()
