"""What signed-in people see on a shared server."""

import pytest
from playwright.sync_api import expect

from benchmarks.postgres_server import free_port
from bpmn_studio.studio import User
from tests.team.identity_provider import identity_provider
from tests.team.servers import set_up_sign_in
from tests.ui.driver import serving
from tests.ui.processes import orders

pytestmark = pytest.mark.browser


def sign_in(tab, email, interview):
    tab.page.goto(f"{tab.url}/?interview={interview}")
    tab.page.get_by_role("button", name="Sign in").click()
    tab.page.get_by_label("E-mail").fill(email)
    tab.page.get_by_role("button", name="Continue").click()
    return tab.settle()


def test_an_owner_shares_and_each_level_gets_only_its_own_controls(new_tab, tmp_path):
    port = free_port()
    with identity_provider() as issuer:
        set_up_sign_in(tmp_path, f"http://127.0.0.1:{port}", issuer)
        with serving(tmp_path, port) as (url, studio):
            interview = orders(studio.as_user(User("ana@example.com", "Ana")))
            ana = sign_in(new_tab(url, locale="en-US"), "ana@example.com", interview).press("Share")
            ana.find("dialog [name=email]").fill("ben@example.com")
            expect(ana.press("Add").find(".person")).to_contain_text("ben@example.com")

            ben = sign_in(new_tab(url, locale="en-US"), "ben@example.com", interview).select("Check order")
            expect(ben.find(".read-only")).to_be_visible()
            expect(ben.find(".inspector input").first).to_be_disabled()
            for name in ("Approve", "Share", "Undo", "Delete"):
                expect(ben.button(name)).to_have_count(0)
            assert b"Check order" in ben.download(lambda: ben.menu("Download", ".bpmn"))[1]

            ana.find(".person select").select_option("edit")
            expect(ben.find("#message")).to_be_visible()
            expect(ben.button("Approve")).to_have_count(0)
            ana.find(".person select").select_option("approve")
            ben.press("Approve").fill_in(comment="Fine by me")
            approval = studio.as_user(User("ana@example.com", "Ana")).view(interview).approval
            assert (approval.name, approval.user_id) == ("Ben", "ben@example.com")
            ben.go("Settings").find("[name=provider]").select_option("openai")
            expect(ben.find("form")).to_contain_text("only the operator")
            expect(ben.find("[name=address]")).to_have_count(0)

            ana.press("Stop sharing with ben@example.com")
            expect(ben.go("Interview").find("main h2")).to_have_text("This interview cannot be opened")
            ana.press("Close", "dialog").button("More").click()
            ana.page.get_by_role("menuitem", name="Sign out").click()
            expect(ana.page.get_by_role("button", name="Sign in")).to_be_visible()
