"""Looking at the process, and editing it by hand."""

import re

import pytest
from playwright.sync_api import expect

from bpmn_studio.process import edits as e
from bpmn_studio.process.fragments import Step
from tests.ui.driver import centre
from tests.ui.processes import long_run, node, orders, steps

pytestmark = pytest.mark.browser


def lanes(studio, interview):
    return [lane.name for lane in studio.artifact(interview).lanes]


def select_lane(tab, name):
    tab.page.keyboard.press("Escape")
    tab.press_fit()
    tab.page.mouse.click(*centre(tab.find(".bpmn-band", has_text=name)))
    expect(tab.find(".inspector h2")).to_have_text("Lane")
    return tab


def test_the_view_pans_zooms_stays_put_and_follows_changes(tab, studio):
    interview = tab.open(long_run(studio, 30)).interview
    first, last = (tab.shape(f"Handle part {number}").locator(".bpmn-outline") for number in (1, 30))
    tab.press("Fit the whole diagram")
    expect(first).to_be_in_viewport()
    small = first.bounding_box()["width"]
    for _ in range(7):
        tab.press("Zoom in")
    assert first.bounding_box()["width"] == pytest.approx(small * 1.25**7, rel=0.1)
    expect(last).not_to_be_in_viewport()
    expect(tab.find(".lane-names span:visible")).to_have_text(["Sales", "Warehouse", "Finance"])

    x, y = centre(first)
    tab.drag((900, 110), (820, 130))
    assert centre(first) == pytest.approx((x - 80, y + 20), abs=1)
    studio.edit(interview, e.Describe(name="Renamed"))
    expect(tab.find("h1")).to_have_text("Renamed")
    assert centre(first) == pytest.approx((x - 80, y + 20), abs=1)
    studio.edit(interview, e.Insert(blocks=[Step(label="File the papers", role="Sales")]))
    expect(tab.shape("File the papers")).to_be_in_viewport(ratio=0.9)

    tab.press("Full screen")
    assert tab.find(".viewport").bounding_box()["x"] == 0
    tab.press("Full screen")
    expect(tab.find(".workbench")).not_to_have_class(re.compile("full"))


def test_marks_numbers_scenarios_and_the_other_tabs(tab, studio):
    interview = orders(studio, complete=False)
    tab.open(interview)
    expect(tab.shape("Check order")).to_have_class(re.compile("is-changed"))
    expect(tab.find(".stage [data-kind=StartEvent]")).to_have_class(re.compile("is-assumed"))
    expect(tab.find(".stage .is-lit").first).to_have_attribute(
        "data-id", re.compile("|".join(studio.view(interview).question.about))
    )
    expect(tab.shape("Send invoice").locator("[class*=bpmn-finding]").first).to_be_attached()
    number = [*steps(studio, interview)].index("Ship goods") + 1
    tab.press(re.compile(r"\d+ more"))
    expect(tab.find(".changes")).to_contain_text(f"“Ship goods” for Warehouse (step {number})")
    expect(tab.shape("Ship goods")).to_contain_text(str(number))

    tab.press("Scenarios")
    expect(tab.find(".scenario option")).to_have_count(2)
    tab.press("Next step")
    expect(tab.find(".scenario p")).to_contain_text("1. Check order")
    tab.press("Next step").press("Next step")
    taken = tab.find(".scenario p").inner_text()
    tab.find(".scenario select").select_option(index=1)
    tab.press("Next step").press("Next step").press("Next step")
    both = taken + tab.find(".scenario p").inner_text()
    assert "Ship goods" in both and "Decline order" in both
    expect(tab.find(".marks .walking")).to_have_count(1)

    tab.page.get_by_role("tab", name="Graph").click()
    expect(tab.find(".graph .sheet .node", has_text="Ship goods")).to_be_attached()
    tab.page.keyboard.press("ArrowRight")
    expect(tab.find(".line.is-step").nth(number - 1)).to_contain_text(f"{number}WarehouseShip goods")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.find(".stage pre")).to_contain_text('name="Ship goods"')


def test_the_inspector_shows_evidence_and_changes_a_step(tab, studio):
    interview = orders(studio, complete=False)
    tab.open(interview).select("Send invoice")
    expect(tab.find(".inspector .finding").first).to_contain_text("Nobody is responsible")
    tab.select("Check order")
    expect(tab.find(".evidence")).to_contain_text("turn 2")
    for label, value in [("Name", "Verify order"), ("Who does it", "Clerk"), ("Description", "Line by line")]:
        tab.find(".inspector").get_by_label(label, exact=True).fill(value)
        tab.page.keyboard.press("Tab")
    tab.find(".inspector select").select_option("manual")
    tab.press("Add a note").fill_in(text="Takes too long", kind="Problem")
    changed = node(studio, interview, "Verify order")
    assert (changed.role, changed.type, changed.description) == ("Clerk", "ManualTask", "Line by line")
    assert [(note.kind, note.text) for note in changed.notes] == [("problem", "Takes too long")]

    tab.select("In stock?").find(".inspector").get_by_label(". Ship goods").fill("All of it")
    tab.page.keyboard.press("Enter")
    expect(tab.shape("All of it")).to_be_attached()


def test_the_flow_grows_and_shrinks_by_hand(tab, studio):
    interview = orders(studio)
    tab.open(interview).select("Check order")
    tab.press("Insert before").fill_in(label="Log order")
    tab.press("Insert after").fill_in(label="Price order", role="Finance")
    assert [*steps(studio, interview).items()][:3] == [
        ("Log order", "Sales"),
        ("Check order", "Sales"),
        ("Price order", "Finance"),
    ]
    tab.press("Add a deadline").fill_in(count="3", label="Chase clerk", then="Keep waiting: it is only a reminder")
    timer = node(studio, interview, "3 days")
    assert (timer.timer, timer.cancel_activity) == ("P3D", False)
    tab.press("Add a branch").fill_in(
        question="Fraud?", condition="Suspect", label="Block account", then="The process ends"
    )
    assert node(studio, interview, "Fraud?").type == "Gateway"

    number = [*steps(studio, interview)].index("Decline order") + 1
    ends = sum(n.type == "EndEvent" for n in studio.artifact(interview).nodes)
    tab.select("Block account").press("Connect").fill_in(target=f"{number}. Decline order")
    assert sum(n.type == "EndEvent" for n in studio.artifact(interview).nodes) == ends - 1
    tab.select("Price order").press("Delete")
    assert "Price order" not in steps(studio, interview)
    expect(tab.find(".inspector")).to_have_count(0)


def test_double_click_drag_and_undo(tab, studio):
    interview = orders(studio)
    tab.open(interview).shape("Send invoice").dblclick()
    tab.page.keyboard.type("Bill customer\n")
    expect(tab.shape("Bill customer")).to_be_attached()
    tab.page.keyboard.press("Escape")
    tab.press_fit()
    start, target = centre(tab.shape("Check order")), centre(tab.shape("Ship goods"))
    tab.drag(start, (start[0], target[1]))
    assert steps(studio, tab.settle().interview)["Check order"] == "Warehouse"
    assert studio.artifact(interview).diagrams[0].shapes[node(studio, interview, "Check order").id].pinned

    tab.page.keyboard.press("Control+z")
    assert steps(studio, tab.settle().interview)["Check order"] == "Sales"
    assert "Send invoice" in steps(studio, tab.press("Undo").interview)
    assert "Bill customer" in steps(studio, tab.press("Redo").interview)
    tab.page.keyboard.press("Control+y")
    assert steps(studio, tab.settle().interview)["Check order"] == "Warehouse"


def test_steps_group_into_a_phase_that_closes_and_opens(tab, studio):
    interview = orders(studio)
    tab.open(interview).select("Send invoice", "Ship goods").press("Group into a phase").fill_in(label="Fulfil")
    assert node(studio, interview, "Ship goods").parent_id == node(studio, interview, "Fulfil").id
    tab.page.get_by_role("tab", name="Steps").click()
    tab.find(".line.is-phase .growing").click()
    tab.page.get_by_role("tab", name="Diagram").click()
    tab.press("Collapse")
    expect(tab.find(".stage .bpmn-element", has_text="Ship goods")).to_have_count(0)
    expect(tab.press("Look inside").shape("Ship goods")).to_be_visible()
    tab.page.get_by_label("Diagram shown").select_option(label="Main diagram")
    expect(tab.shape("Check order")).to_be_attached()
    expect(tab.press("Expand").shape("Ship goods")).to_be_attached()


def test_lanes(tab, studio):
    interview = orders(studio)
    studio.edit(
        interview,
        e.Insert(after=node(studio, interview, "Send invoice").id, blocks=[Step(label="Pay", role="Customer")]),
    )
    select_lane(tab.open(interview), "Warehouse").page.get_by_label("Name", exact=True).fill("Stores")
    tab.page.keyboard.press("Enter")
    assert lanes(studio, tab.settle().press("Move up").interview) == ["Stores", "Sales", "Customer"]
    tab.press("Merge").fill_in(into="Sales")
    assert steps(studio, interview)["Ship goods"] == "Sales"
    select_lane(tab, "Customer").press("Make an outside party")
    assert [pool.name for pool in studio.artifact(interview).pools if pool.process_id is None] == ["Customer"]


def test_the_keyboard_reaches_the_diagram_and_the_selection_is_this(tab, studio):
    interview = orders(studio)
    keyboard = tab.open(interview).page.keyboard
    for _ in range(30):
        keyboard.press("Tab")
        if tab.find(".viewport:focus").count():
            break
    for key in ("ArrowRight", "ArrowRight", "F2"):
        keyboard.press(key)
    keyboard.type("Read order\n")
    assert "Read order" in steps(studio, tab.settle().interview)
    left = tab.shape("Read order").bounding_box()["x"]
    keyboard.press("Control+ArrowRight")
    assert tab.settle().shape("Read order").bounding_box()["x"] > left
    expect(tab.find(".subject")).to_have_text("About: 1. Read order")
    keyboard.type("Remove this step\n")
    tab.settle()
    assert {*steps(studio, interview)} == {"Ship goods", "Send invoice", "Decline order"}
