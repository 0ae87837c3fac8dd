"""Three people, each in a browser of their own, on one server with sign-in."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.postgres_server import free_port
from bpmn_studio.base.settings import load_settings
from bpmn_studio.process.compiler import build
from bpmn_studio.process.fragments import Step
from bpmn_studio.studio import Studio, User
from tests.team.identity_provider import identity_provider
from tests.team.servers import launcher, running, set_up_sign_in

pytestmark = pytest.mark.browser

PATIENCE = 90_000
SECRET = "Zanzibar"
REFUSAL = "This interview cannot be opened"


class Person:
    """Keeps all that the server sends over the socket, whether or not the page shows it."""

    def __init__(self, browser, url):
        self.url = url
        self.received = b""
        self.page = browser.new_context(locale="en", ignore_https_errors=True).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._keep))

    def _keep(self, frame):
        self.received += frame if isinstance(frame, bytes) else frame.encode()

    def open(self, path):
        self.page.goto(self.url + path)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=PATIENCE)

    def sign_in(self, email):
        self.click("Sign in")
        self.page.get_by_label("E-mail").fill(email)
        self.click("Continue")

    def was_sent_the_secret(self):
        return SECRET.encode() in self.received


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


def test_nobody_reaches_an_interview_until_it_is_shared(browser, tmp_path):
    with Studio(load_settings(home=tmp_path / "data"), user=User("ana@example.com", "Ana")) as studio:
        process = build([Step(label=f"Buy {SECRET} cloves", role="Buyer")], name=f"Project {SECRET}")
        query = f"?interview={studio.create('en', process)}"
    its_pages = [f"/{page}{query}" for page in ("history", "trace", "")]
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with identity_provider() as issuer:
        set_up_sign_in(tmp_path, url, issuer)
        with running(launcher(port), port, tmp_path) as log:
            ben, ana = Person(browser, url), Person(browser, url)

            # The first of these is the server's first request, when a page can run without the entry script.
            for path in (f"/library{query}", f"/settings{query}", *its_pages):
                ben.open(path)
                ben.sees("Sign in to see your interviews")
            ben.sign_in("ben@example.com")
            ben.sees(REFUSAL)
            assert ben.page.url == f"{url}/{query}"
            for path in its_pages[:2]:
                ben.open(path)
                ben.sees(REFUSAL)
            ben.open(f"/settings{query}")
            ben.sees("Language")
            ben.open(f"/library{query}")
            ben.sees("No interviews yet")
            assert not ben.was_sent_the_secret()

            ana.open(f"/{query}")
            ana.sign_in("Ana@Example.com")
            ana.click("Share")
            ana.page.get_by_label("E-mail address").fill("ben@example.com")
            ana.page.get_by_label("May").select_option("view")
            ana.click("Add")
            ana.sees("ben@example.com")

            ben.open("/library")
            ben.sees(f"Project {SECRET}")
            ben.open(f"/{query}")
            ben.sees(f"Project {SECRET}")
            assert ben.was_sent_the_secret()
            expect(ben.page.get_by_role("button", name="Share", exact=True)).to_have_count(0)
            expect(ben.page.locator("#message:enabled:visible")).to_have_count(0)

            ana.click("Stop sharing with ben@example.com")
            expect(ana.page.get_by_text("ben@example.com")).to_have_count(0, timeout=PATIENCE)
            ben.open(f"/{query}")
            ben.sees(REFUSAL)
    assert SECRET not in log.read_text("utf-8")
