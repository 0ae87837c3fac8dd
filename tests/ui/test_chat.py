"""The chat, and what must never lose or double a turn."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.postgres_server import free_port
from bpmn_studio.process import edits as e
from bpmn_studio.process.fragments import Note, Step
from tests.analyst.llm.lines import SAID, reply
from tests.analyst.llm.server import Says
from tests.analyst.llm.wire_formats import KEY, Response
from tests.ui.driver import TABLET, serving
from tests.ui.processes import long_run, node, orders, steps

pytestmark = pytest.mark.browser

ONE_MORE = reply("task File order | Sales")
NASTY = '<img src="//x.invalid/a" onerror=alert(1)> ![i](//x.invalid/b) **b** </svg><script>alert(2)</script> & "q" 🙂'
NOTICE_SOUND = """() => {
    const { start } = MediaRecorder.prototype;
    MediaRecorder.prototype.start = function () {
        this.addEventListener("dataavailable", ({ data }) => (window.heard ||= data.size > 100));
        start.call(this, 50);
    };
}"""


def said(studio, interview):
    return [turn.said for turn in studio.turns(interview) if turn.action == "say"]


def in_the_middle_of_a_turn(tab, studio, provider):
    interview = orders(studio)
    provider.script = [ONE_MORE]
    provider.choose_in(tab.open(interview))
    provider.gate.clear()
    tab.go("Interview").send(SAID)
    expect(tab.find(".under-way .said")).to_contain_text(SAID)
    expect(tab.find(".working")).to_contain_text("Reading…")
    assert provider.asked.wait(90)
    return interview


def test_clicks_and_a_reload_in_the_middle_of_a_turn(tab, studio, provider):
    interview = in_the_middle_of_a_turn(tab, studio, provider)
    tab.page.get_by_role("tab", name="Steps").click()
    expect(tab.find(".line.is-step")).to_have_count(4)
    tab.find("nav").get_by_text("Library").click()
    expect(tab.find(".card").first).to_be_visible()
    tab.find("nav").get_by_text("Interview").click()
    tab.page.wait_for_url(f"{tab.url}/?interview={interview}")
    tab.page.reload()
    expect(tab.find(".under-way .said")).to_have_count(1)
    provider.gate.set()
    expect(tab.shape("File order")).to_be_attached()
    expect(tab.settle().find(".said")).to_have_count(1)
    assert said(studio, interview) == [SAID] and len(provider.received) == 1


def test_stop_keeps_the_message_for_a_retry(tab, studio, provider):
    interview = in_the_middle_of_a_turn(tab, studio, provider)
    tab.press("Stop")
    expect(tab.find(".next .said")).to_contain_text(SAID)
    assert said(studio, interview) == []
    provider.gate.set()
    tab.press("Retry")
    assert said(studio, interview) == [SAID] and "File order" in steps(studio, interview)


def test_after_a_providers_fault_the_embedded_analyst_takes_over(tab, studio, provider):
    provider.choose_in(tab.open(), key="sk-not-the-right-key")
    tab.go("Interview").say("The clerk files the order.")
    expect(tab.find(".fault")).to_contain_text("key")
    expect(tab.find(".destination")).to_contain_text("your text goes to 127.0.0.1")
    tab.button("Use the embedded analyst").click()
    expect(tab.shape("File order")).to_be_visible()
    expect(tab.find(".destination")).to_contain_text("stays on this computer")
    assert steps(studio, tab.interview) == {"File order": "Clerk"}


def test_a_click_does_not_drop_a_message_that_waits_for_its_retry(tab, studio, provider):
    in_the_middle_of_a_turn(tab, studio, provider)
    tab.press("Stop").press("Tidy up")
    expect(tab.find("#message")).to_have_value(SAID)


def test_a_picture_and_dictation_come_back_as_text_to_correct(new_tab, studio, provider):
    tab, picture, stored = new_tab(permissions=["microphone"]), BytesIO(), studio.interviews().total
    Image.new("RGB", (40, 20), "white").save(picture, "PNG")
    provider.script = [Says("Sales checks it."), Response(200, {"text": "Finance pays it."})]
    provider.choose_in(tab.open())
    tab.go("Interview").attach("whiteboard.png", picture.getvalue())
    expect(tab.find("#message")).to_have_value("Sales checks it.")
    tab.page.evaluate(NOTICE_SOUND)
    tab.press("Dictate").page.wait_for_function("window.heard")
    tab.press("Stop dictating")
    expect(tab.find("#message")).to_have_value("Sales checks it.\nFinance pays it.")
    assert studio.interviews().total == stored and provider.received[0].headers["authorization"].endswith(KEY)


def test_a_double_click_on_an_option_counts_once(tab, studio):
    interview = orders(studio, complete=False)
    before = studio.view(interview).turn
    tab.open(interview).find(".question .option").first.dblclick(delay=80)
    tab.settle()
    assert studio.view(interview).turn == before + 1
    expect(tab.find("#message")).to_be_focused()


def test_messages_typed_in_a_rush_all_arrive_in_order(tab, studio):
    messages = ["The clerk opens the post.", "Then the manager signs the letter.", "Then the courier delivers it."]
    tab.open()
    for message in messages:
        tab.send(message)
    tab.find("#message").fill("half a sentence")
    assert said(studio, tab.settle().interview) == messages
    expect(tab.reload().find("#message")).to_have_value("half a sentence")


def test_two_tabs_on_one_interview(new_tab, studio):
    interview = orders(studio)
    first, second = new_tab().open(interview), new_tab().open(interview)
    hide = "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true})"
    second.page.evaluate(hide, True)
    first.say("Then Finance collects the payment.")
    second.say("Then Sales files the order.")
    expect(second.find(".toast")).to_contain_text("has moved on")
    expect(second.find("#message")).to_have_value("Then Sales files the order.")
    expect(second.find(".said")).to_have_count(1)
    second.find("#message").press("Enter")
    expect(first.find(".turn .said")).to_have_count(2)
    assert said(studio, interview) == ["Then Finance collects the payment.", "Then Sales files the order."]


@pytest.mark.parametrize(("page", "interview"), [("", "0" * 32), ("history", "%3Cb%3E%00'"), ("trace", "x")])
def test_an_unknown_interview(tab, studio, page, interview):
    stored = studio.interviews().total
    expect(tab.open(interview, page).find("main h2")).to_have_text("This interview cannot be opened")
    tab.page.get_by_role("link", name="New interview").click()
    expect(tab.find(".welcome")).to_be_visible()
    assert studio.interviews().total == stored


def test_html_and_markdown_stay_text_everywhere(tab, studio):
    interview = studio.create("en")
    step = Step(label=NASTY, role=f"Role {NASTY}", quote=NASTY, notes=[Note(text=NASTY)])
    studio.edit(interview, e.Describe(name=NASTY), e.Insert(blocks=[step]))
    studio.name_version(interview, 2, NASTY)
    markup = "img[src^='//'], img[onerror], #studio :is(script, b, em), image"
    tab.open(interview).say(f"{NASTY}?")
    expect(tab.find("h1")).to_have_text(NASTY)
    expect(tab.find(".said")).to_contain_text(NASTY)
    tab.find(".stage [data-kind=UserTask]").first.click()
    expect(tab.page.get_by_label("Name", exact=True)).to_have_value(NASTY)
    for name, shown in [("Steps", ".outline"), ("Graph", ".graph .sheet"), ("XML", ".stage pre")]:
        tab.page.get_by_role("tab", name=name).click()
        expect(tab.find(shown)).to_contain_text("img")
        expect(tab.find(markup)).to_have_count(0)
    for name in ("History", "Library"):
        expect(tab.go(name).find("#studio main")).to_contain_text(NASTY)
        expect(tab.find(markup)).to_have_count(0)


def test_each_reply_has_its_own_undo(tab, studio):
    interview = orders(studio)
    for label, role in [("Check order", "Clerk"), ("Ship goods", "Courier")]:
        studio.edit(interview, e.Reassign(target=node(studio, interview, label).id, role=role))
    tab.open(interview)
    expect(tab.find("[data-turn='3'] .changes")).to_contain_text("Clerk")
    roles = steps(studio, tab.press("Undo this", "[data-turn='3']").interview)
    assert (roles["Check order"], roles["Ship goods"]) == ("Sales", "Courier")


def test_the_transcript_keeps_its_scroll_and_the_panes_fit(tab, studio):
    interview = long_run(studio, 3)
    for count in range(45):
        studio.edit(interview, e.Describe(name=f"Name {count}"))
    transcript = tab.open(interview).find(".transcript")
    expect(tab.find(".question")).to_be_in_viewport()
    expect(tab.press("Show earlier turns").find(".turn")).to_have_count(47)
    transcript.evaluate("node => new Promise(done => { node.addEventListener('scroll', done); node.scrollTop = 300; })")
    studio.edit(interview, e.Describe(name="Named elsewhere"))
    expect(tab.find("h1")).to_have_text("Named elsewhere")
    assert transcript.evaluate("node => node.scrollTop") == 300
    tab.say("Then Finance files the receipt.")
    expect(tab.find(".said")).to_be_in_viewport()
    expect(tab.find("#message")).to_be_focused()

    chat, process = tab.find(".chat").bounding_box(), tab.find(".process").bounding_box()
    assert chat["x"] + chat["width"] <= process["x"] and chat["y"] == process["y"]
    for size in (tab.page.viewport_size, TABLET):
        tab.page.set_viewport_size(size)
        for part in (".composer", ".review-bar", ".viewport", ".top-bar .tools"):
            expect(tab.find(part)).to_be_in_viewport(ratio=0.99)
    chat, process = tab.find(".chat").bounding_box(), tab.find(".process").bounding_box()
    assert process["y"] + process["height"] <= chat["y"] + 1 and chat["width"] == TABLET["width"]


def test_a_restart_of_the_server_keeps_the_interview_the_message_and_the_chosen_analyst(new_tab, tmp_path, provider):
    port, provider.script = free_port(), [ONE_MORE]
    hosted = {"BPMN_STUDIO_PROVIDER": "openai", "OPENAI_BASE_URL": f"{provider.url}/v1"}
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f'OPENAI_API_KEY = "{KEY}"', "utf-8")
    with serving(tmp_path, port, **hosted) as (url, studio):
        interview = orders(studio)
        tab = new_tab(url).open(interview, "settings")
        expect(tab.press("Test the connection").find("form .verdict")).to_be_visible()
        tab.find("[name=provider]").select_option("embedded")
        tab.press("Use this analyst").go("Interview").find("#message").fill("Then Finance collects the payment.")
    tab.page.keyboard.press("Enter")
    expect(tab.find(".stalled")).to_be_visible()
    with serving(tmp_path, port, **hosted) as (_, studio):
        expect(tab.find(".turn .said")).to_have_count(1)
        assert tab.page.url == f"{url}/?interview={interview}" and len(provider.received) == 1
        assert said(studio, interview) == ["Then Finance collects the payment."]
