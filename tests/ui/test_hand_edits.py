"""Editing by hand on the page: the inspector, selections, the keyboard and the view."""

import pytest
from playwright.sync_api import expect

from bpmn_studio.process import edits as e
from bpmn_studio.process.compiler import build
from bpmn_studio.process.fragments import OnEvent
from tests.process.test_hand_edits import INVOICES, as_imported, step
from tests.ui.driver import centre
from tests.ui.processes import long_run, node, orders, steps
from tests.ui.test_diagram import select_lane

pytestmark = pytest.mark.browser
IS_UNCOVERED = """() => {
    const [mark, panel] = ['.selected', '.inspector'].map(q => document.querySelector(q).getBoundingClientRect());
    return mark.right < panel.left + 5 || mark.bottom < panel.top + 5;
}"""


def field(tab, name):
    return tab.find(".inspector").get_by_label(name, exact=True)


def enter(tab, name, text):
    field(tab, name).fill(text)
    tab.page.keyboard.press("Enter")
    return tab.settle()


def test_a_deadlines_two_fields_stay_in_step(tab, studio):
    interview = studio.create(
        "en", build([step("Sign"), OnEvent(trigger="timer", label="Over 3 days", blocks=[step("Chase")])])
    )
    tab.open(interview).select("Over 3 days")
    expect(field(enter(tab, "Name", "Over 10 days"), "Time")).to_have_value("10 days")
    expect(field(enter(tab, "Time", "2 weeks"), "Name")).to_have_value("Over 2 weeks")
    expect(enter(tab, "Time", "soon").find(".toast.error")).to_contain_text("not a length of time")
    expect(field(tab, "Time")).to_have_value("2 weeks")
    assert node(studio, interview, "Over 2 weeks").timer == "P2W"


def test_lanes_and_wider_phases_are_asked_about_first(tab, studio):
    interview = studio.create("en", as_imported(build([step(name, None) for name in ("Open", "Read", "Sign")])))
    tab.open(interview).select("Open")
    expect(enter(tab, "Who does it", "Clerk").find("dialog")).to_contain_text("has no lanes")
    expect(field(tab.press("Cancel"), "Who does it")).to_have_value("")
    assert studio.view(interview).turn == 1 and tab.find(".toast").count() == 0
    enter(tab, "Who does it", "Clerk").fill_in()
    assert steps(studio, interview)["Open"] == "Clerk"

    tab.select("Open", "Sign").press("Group into a phase").find("dialog [name=label]").fill("Mail")
    expect(tab.press("Save").find("dialog")).to_contain_text("would also take in “Read”")
    tab.fill_in()
    assert node(studio, interview, "Read").parent_id == node(studio, interview, "Mail").id
    tab.page.keyboard.press("Escape")
    tab.find(".viewport").focus()
    for _ in range(2):
        tab.page.keyboard.press("ArrowRight")
    assert [*steps(studio, tab.press("Ungroup").interview)] == ["Open", "Read", "Sign"]


def test_a_selection_is_dragged_and_deleted_whole_and_the_keyboard_stays(tab, studio):
    interview = studio.create("en", INVOICES)
    tab.open(interview).select("Register", "Authorise")
    before = [centre(tab.shape(label)) for label in ("Register", "Authorise")]
    tab.drag(before[0], (before[0][0] + 18, before[0][1]))
    expect(tab.find(".transcript")).to_contain_text("“Register” and “Authorise” will stay where you put them")
    x, y = centre(tab.settle().shape("Register"))
    tab.drag((x, y), (x, tab.find(".viewport").bounding_box()["y"] + 5))
    expect(tab.find(".toast.error")).to_contain_text("outside its pool")
    tab.press("Close", ".toast")

    tab.select("Authorise", "Big?").press("Delete")
    assert [*steps(studio, interview)] == ["Register", "Pay"]
    expect(tab.find(".viewport")).to_be_focused()
    tab.page.keyboard.press("ArrowRight")
    expect(field(tab, "Name")).to_have_value("Pay")
    select_lane(tab, "Treasury").press("Merge").fill_in(into="Clerk")
    expect(tab.find(".viewport")).to_be_focused()


def test_ctrl_and_an_arrow_cross_a_lane_and_do_nothing_at_the_edge(tab, studio):
    interview = orders(studio)
    tab.open(interview).select("Check order")

    def press(key, times):
        for _ in range(times):
            tab.page.keyboard.press(f"Control+{key}")
            tab.settle()
        return studio.view(interview).turn

    assert press("ArrowUp", 3) == press("ArrowUp", 2)
    for _ in range(20):
        press("ArrowDown", 1)
        if steps(studio, interview)["Check order"] == "Warehouse":
            return
    pytest.fail("It never left its lane")


def test_the_zoom_outlasts_an_edit_and_floating_lane_names_select(tab, studio):
    interview = long_run(studio, 14)
    first = tab.open(interview).shape("Handle part 3").locator(".bpmn-outline")
    tab.press_fit()
    width = first.bounding_box()["width"]
    studio.edit(interview, e.Rename(target=node(studio, interview, "Handle part 2").id, label="Look"))
    expect(tab.shape("Look")).to_be_attached()
    assert first.bounding_box()["width"] == pytest.approx(width, abs=0.5)
    for _ in range(4):
        tab.press("Zoom in")
    tab.page.mouse.click(*centre(tab.find(".lane-names span:visible", has_text="Warehouse")))
    expect(field(tab, "Name")).to_have_value("Warehouse")


@pytest.mark.parametrize(
    "size", [{"width": 1366, "height": 768}, {"width": 480, "height": 900}], ids=["wide", "narrow"]
)
def test_the_inspector_never_hides_the_selected_step(tab, studio, size):
    tab.page.set_viewport_size(size)
    tab.open(studio.create("en", INVOICES)).shape("Pay").locator(".bpmn-outline").click(force=True)
    tab.page.wait_for_function(IS_UNCOVERED)
    enter(tab, "Name", "Settle").shape("Settle")
    tab.page.wait_for_function(IS_UNCOVERED)
    tab.find(".viewport").press("0")
    tab.page.wait_for_function(IS_UNCOVERED)


def test_two_versions_share_a_zoom_and_a_to_be_starts_from_the_one_chosen(tab, studio):
    interview = orders(studio)
    studio.edit(interview, e.Insert(blocks=[step(f"More {i}") for i in range(8)]))

    def widths():
        shapes = tab.find(".version .bpmn-element", has_text="Check order").locator(".bpmn-outline")
        expect(shapes).to_have_count(2)
        return [shape.bounding_box()["width"] for shape in shapes.all()]

    older, newer = tab.open(interview, "history") and widths()
    assert older == pytest.approx(newer, abs=0.5)
    assert tab.press("Zoom in") and widths() == pytest.approx([older * 1.25] * 2, abs=1)

    tab.find(".timeline li button").nth(1).click()
    tab.press("Restore").fill_in()
    expect(tab.go("History").find(".timeline .summary").first).to_contain_text("as it was after turn 2")
    tab.find(".timeline li button").nth(1).click()
    expect(tab.press("Create to-be").find("h1")).to_have_text("Orders (to-be)")
    assert "More 7" in steps(studio, tab.interview)


def test_a_search_points_to_its_archived_matches(tab, studio):
    studio.archive(orders(studio, "Quokka permits"))
    tab.open(page="library").page.get_by_role("searchbox").fill("quokka")
    expect(tab.press("Show 1 archived match").find(".card h2")).to_have_text(["Quokka permits"])


def test_the_chosen_analyst_outlasts_its_tab_and_its_key_does_not(new_tab, provider):
    first = new_tab().open(page="settings")
    first.find("[name=provider]").select_option("ollama")
    first.find("[name=address]").fill(provider.url)
    first.press("Use this analyst")
    expect(new_tab().open(page="settings").find(".where")).to_contain_text(f"127.0.0.1:{provider.server_port}")
    provider.choose_in(first)
    later = new_tab().open(page="settings")
    expect(later.find("[name=address]")).to_have_value(f"{provider.url}/v1")
    expect(later.find("[name=key]")).not_to_have_attribute("placeholder", "A key is in use")
