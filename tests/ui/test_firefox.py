"""The main jobs, in Firefox."""

import pytest

from bpmn_studio.bpmn.validation import schema_errors
from tests.ui import meeting
from tests.ui.firefox import FirefoxTab, firefox
from tests.ui.processes import orders, steps
from tests.ui.typist import stored

pytestmark = pytest.mark.browser
SHAPE = ".stage .bpmn-element[data-kind=UserTask]"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def browser(downloads):
    with firefox(downloads) as launched:
        yield launched


@pytest.fixture
def tab(browser, server):
    yield (opened := FirefoxTab(browser, server[0]))
    assert opened.mishaps() == []


def test_a_process_is_described_corrected_and_found_again(tab, studio):
    tab.open().type("The clerk checks the order. Then the warehouse ships the goods.\n").find(SHAPE, "Ship")
    tab.settle().type("Then accounting sends the invoice.\n").find(".stage .bpmn-element", "Send")
    assert [*steps(studio, tab.interview).values()] == ["Clerk", "Warehouse", "Accounting"]
    tab.settle().click(".toolbar button", "Undo").lacks(".stage .bpmn-element", "Send")
    assert tab.reload().find(SHAPE, "Ship").is_displayed()
    tab.click("nav a", "History").find(".timeline", "accounting sends")
    tab.click("nav a", "Library").click(".card").find(SHAPE, "Check")


def test_a_diagram_is_edited_by_hand_approved_and_downloaded(tab, studio, downloads):
    interview = orders(studio, "In Firefox")
    tab.open(interview).drag(tab.find(SHAPE, "Check"), tab.find(SHAPE, "Ship"), 0)
    tab.until(lambda: steps(studio, interview)["Check order"] == "Warehouse")
    tab.settle().click(".toolbar button", "Tidy up").type("<Escape>")
    tab.mouse().double_click(tab.find(SHAPE, "Check")).perform()
    tab.type("Read order\n").find(SHAPE, "Read")
    tab.settle().click(".review-bar button", "Approve").click("dialog [name=name]").type("<Control+a>Ana")
    tab.click("dialog .primary").click(".transcript button", "BPMN XML")
    assert studio.view(interview).approval.name == "Ana"
    saved = tab.until(lambda: b"".join(path.read_bytes() for path in downloads.glob("In Firefox*.bpmn")))
    assert b"Read order" in saved and schema_errors(saved) == []


def test_a_file_is_imported(tab, studio, tmp_path):
    (path := tmp_path / "orders.bpmn").write_bytes(studio.export(orders(studio), "bpmn").data)
    tab.open().attach(path)
    tab.find(SHAPE, "Decline")
    assert len(steps(studio, tab.interview)) == 4


def test_an_outline_is_typed_through_a_reload_and_rearranged(tab, studio):
    tab.open().click("button", "list of steps").type("<ArrowUp>" + meeting.BEFORE_THE_RELOAD)
    interview = tab.interview
    assert tab.reload().find(".outline textarea:focus").get_property("value") == "Send or"
    tab.type(meeting.AFTER_THE_RELOAD + "<Escape>").until(lambda: stored(studio, interview) == meeting.PROCESS)
    tab.settle().drag(
        tab.find(".line", "Close order").find_element("css selector", ".handle"), tab.find(".line", "Pay supplier"), -8
    )
    tab.type("<Shift+ArrowUp><Control+c><ArrowDown>\n<Control+v><Escape>")
    tab.until(
        lambda: (
            stored(studio, interview)[-4:-1]
            == ["Purchasing: Close order", "Accounting: Pay supplier", "Purchasing: Close order"]
        )
    )
