"""The outline, as an analyst uses it."""

import pytest
from playwright.sync_api import expect

from bpmn_studio.process import edits as e
from tests.bpmn.samples import document, imported
from tests.ui import meeting
from tests.ui.driver import TABLET, centre, serious_faults
from tests.ui.processes import long_run, node, orders, steps
from tests.ui.typist import Typist, stored

pytestmark = pytest.mark.browser

SKETCH = """
Clerk: Check invoice
Is it correct?
  No:  Clerk: Return invoice → end
  Yes: at the same time
         Manager: Approve invoice    after 3 days: Clerk: Send reminder
         Accounting: Book invoice
Treasury: Pay invoice
"""
INVOICE = """start
Clerk: Check invoice
Is it correct?
  No
    Clerk: Return invoice
    end
  Yes
parallel
  branch
    Manager: Approve invoice
      after 3 days
        Clerk: Send reminder
  branch
    Accounting: Book invoice
Treasury: Pay invoice
end""".splitlines()


def test_thirty_steps_by_keyboard_alone_with_a_reload_in_the_middle_of_a_line(tab, studio):
    tab.open().button("Type or paste a list of steps").press("Enter")
    expect(tab.find(".outline textarea:focus")).to_have_count(1)
    typist = Typist(tab).type("<ArrowUp>" + meeting.BEFORE_THE_RELOAD)
    interview, before = tab.interview, typist.rows()
    tab.reload()
    expect(tab.find(".outline textarea:focus")).to_have_value("Send or")
    assert typist.rows() == before
    typist.type(meeting.AFTER_THE_RELOAD + "<Escape>")
    expect(tab.find(".turn").last).to_contain_text("Added")
    typist.save()

    assert stored(studio, interview) == meeting.PROCESS
    view = studio.view(interview)
    assert view.sound and view.can_approve
    assert len(steps(studio, interview)) == 30 and {lane.name for lane in view.artifact.lanes} == {*meeting.ROLES}
    labels = [x.label for x in view.artifact.nodes if x.label != "End"] + [
        x.condition or "" for x in view.artifact.edges
    ]
    least = len("".join([*labels, *meeting.ROLES]))
    assert typist.keystrokes <= 1.3 * least, f"{typist.keystrokes} keystrokes for {least} characters"


def test_a_burst_is_drawn_as_it_goes_and_is_one_turn_and_one_undo(tab, studio):
    interview = long_run(studio, 2)
    before, turn = stored(studio, interview), studio.view(interview).turn
    tab.page.clock.install()
    typist = Typist(tab).open(interview).type("\nPack it\nWeigh it\n")
    expect(tab.shape("Weigh it")).to_be_visible()
    assert studio.view(interview).turn == turn
    tab.page.clock.fast_forward(5000)
    expect(tab.find(".turn").last).to_contain_text("Weigh it")
    assert studio.view(interview).turn == turn + 1
    typist.type("<Control+z>")
    expect(typist.line("Pack it")).to_have_count(0)
    assert stored(studio, interview) == before
    typist.type("<Control+y>")
    expect(typist.line("Pack it")).to_have_count(1)
    typist.type("<Control+z>\nSeal it").save()
    expect(typist.line("Pack it")).to_have_count(0)
    assert [*steps(studio, interview)][2:] == ["Seal it"]


def test_the_same_notes_typed_pasted_and_copied_are_the_same_process(new_tab, studio):
    typed = Typist(new_tab()).open()
    typed.type("Clerk: Check invoice\nIs it correct?\nNo: Return invoice -> end\nYes: at the same time\n")
    typed.type("Manager: Approve invoice\nafter 3 days: Clerk: Send reminder\n\n\nAccounting: Book invoice\n")
    typed.type("<Shift+Tab><Shift+Tab>Treasury: Pay invoice").save()
    assert stored(studio, typed.tab.interview) == INVOICE
    pasted = Typist(new_tab()).open().paste(SKETCH).save()
    assert stored(studio, pasted.tab.interview) == INVOICE
    pasted.go_to("Pay invoice").type("<Control+a><Control+a><Control+c>")
    copied = Typist(new_tab()).open().type("<Control+v>").save()
    assert stored(studio, copied.tab.interview) == INVOICE


def test_lists_and_cells_are_pasted_word_for_word(tab, studio):
    interview = studio.create("es")
    typist = Typist(tab).open(interview)
    typist.paste("1. recibir el pedido a las 10:30\r\n2) ¿Está bien?\r\nNo: volver al paso 1\r\nSí:\r\n• <b>Firmar</b>")
    typist.paste('N.º\tQuién\tActividad\tSistema\n1\tVentas\t"Llamar al\n""cliente"""\tCRM\n2\t\tAnotar: sí o no\t\n')
    typist.paste("Preparar la caja\tAlmacén\nCobrar el envío\tventas").save()
    assert stored(studio, interview)[1:-1] == [
        *("recibir el pedido a las 10:30", "¿Está bien?", "  No", "    to recibir el pedido a las 10:30", "  Sí"),
        *("<b>Firmar</b>", 'Ventas: Llamar al "cliente"', "Ventas: Anotar: sí o no"),
        *("Almacén: Preparar la caja", "Ventas: Cobrar el envío"),
    ]
    assert node(studio, interview, 'Llamar al "cliente"').description == "Sistema: CRM"


def test_lines_move_by_keys_and_by_dragging_and_stay_the_same_elements(tab, studio):
    interview = orders(studio)
    ids = {n.id for n in studio.artifact(interview).nodes}
    typist = Typist(tab).open(interview).go_to("Send invoice").type("<Alt+ArrowUp>").save()
    assert [*steps(studio, interview)] == ["Check order", "Decline order", "Send invoice", "Ship goods"]
    typist.go_to("Send invoice").type("\t").save()
    assert stored(studio, interview)[-4:] == ["  Yes", "Sales: Send invoice", "Warehouse: Ship goods", "end"]
    x, y = centre(typist.line("Decline order"))
    tab.drag(centre(typist.line("Ship goods").locator(".handle")), (x, y - 8))
    typist.go_to("Decline order").type("<Shift+Tab>").save()
    assert stored(studio, interview)[3:] == [
        *("  No", "    Warehouse: Ship goods", "    Declined", "  Yes", "Sales: Send invoice"),
        *("Sales: Decline order", "end"),
    ]
    assert {n.id for n in studio.artifact(interview).nodes} == ids


def test_a_deleted_block_comes_back_alone_with_one_undo(tab, studio):
    interview = orders(studio)
    typist = Typist(tab).open(interview).go_to("Check order").type("\nStamp it<ArrowDown><Shift+ArrowDown><Delete>")
    assert typist.save().rows()[1:4] == ["Sales: Check order", "Sales: Stamp it", "Warehouse: Ship goods"]
    assert "Decline order" not in steps(studio, interview)
    tab.press("Undo")
    expect(typist.line("Decline order")).to_have_count(1)
    assert {"Stamp it", "Decline order"} <= steps(studio, interview).keys()


def test_what_the_slash_offers(tab, studio):
    interview = studio.create("en")
    typist = Typist(tab).open(interview)
    typist.type("/dead\n")
    expect(tab.find(".line.is-current")).to_contain_text("straight after its step")
    typist.type("/ph\nIntake\nClerk: Open letter\n/rem\n2 days<Control+Enter>\nEscalate\n\n/fail\nTorn\nTape it\n\n\n")
    typist.type("/wait\nReply arrives\nafter 1 week: Chase\n<Shift+Tab>/auto\nPost it\nAgain?\nYes\n/go\nrep\n").save()
    assert stored(studio, interview)[1:] == [
        *("Intake", "  Clerk: Open letter", "    2 days", "      Clerk: Escalate", "    Torn", "      Clerk: Tape it"),
        *("decision", "  branch", "    Reply arrives", "  branch", "    after 1 week", "    Clerk: Chase"),
        *("Post it", "Again?", "  Yes", "    to decision", "  No", "end"),
    ]
    assert [node(studio, interview, label).timer for label in ("2 days", "after 1 week")] == ["P2D", "P1W"]
    assert node(studio, interview, "2 days").cancel_activity
    assert node(studio, interview, "Post it").type == "ServiceTask" and studio.view(interview).sound


def test_words_that_look_like_a_role_can_stay_words(tab, studio):
    interview = orders(studio)
    typist = Typist(tab).open(interview).go_to("Check order").type(": totals\nNote: \bcall first\nSale\nWhy?\b not")
    typist.type("<ArrowUp>s<Control+z><ArrowDown>!<Control+z><Control+y>")
    typist.line("Ship goods").get_by_role("button", name="Warehouse").click()
    tab.page.get_by_role("option", name="Sales").click()
    typist.save()
    found = steps(studio, interview)
    assert [*found][:4] == ["Check order: totals", "Note: call first", "Sale", "Why not!"]
    assert {*found.values()} == {"Sales"}


def test_a_refusal_is_shown_on_its_line_and_a_half_written_line_outlasts_the_tab(new_tab, studio):
    interview = long_run(studio, 2)
    typist = Typist(new_tab()).open(interview).go_to("Handle part 1").type("\nIs it heavy?<ArrowDown>\nWrap it\n")
    typist.type("go to 1\n").save()
    expect(typist.tab.find(".line.is-go_to [role=alert]")).to_contain_text("repeat for ever")
    assert stored(studio, interview)[3:] == ["Warehouse: Wrap it", "end"]
    typist.tab.page.close(run_before_unload=True)
    studio.edit(interview, e.Rename(target=node(studio, interview, "Wrap it").id, label="Wrap it well"))
    again = Typist(new_tab()).open(interview)
    expect(again.line("Is it heavy?")).to_contain_text("Drawn once it has an answer")
    assert again.rows()[2:5] == ["Is it heavy?", "Warehouse: Handle part 2", "Warehouse: Wrap it well"]


def test_a_move_that_is_refused_holds_the_lines_until_it_is_taken_back(tab, studio):
    interview = orders(studio)
    before = stored(studio, interview)
    typist = Typist(tab).open(interview).go_to("Declined").type("<Shift+Tab>")
    expect(tab.find(".line.is-refused")).to_contain_text("Nothing leads here")
    assert stored(studio, typist.save().tab.interview) == before
    tab.press("Take the change back")
    expect(tab.find(".line.is-refused, .held")).to_have_count(0)
    assert typist.rows()[5] == "    end Declined"


def test_a_first_role_in_someone_elses_drawing_is_asked_about(tab, studio):
    flows = '<startEvent id="s"/><task id="t" name="Sign"/><sequenceFlow id="f" sourceRef="s" targetRef="t"/>'
    interview = studio.create("en", imported(document(flows)))
    typist = Typist(tab).open(interview).type("<Home>Clerk: ")
    expect(tab.find(".held")).to_contain_text("Clerk")
    assert steps(studio, typist.save().tab.interview) == {"Sign": None}
    tab.find(".held .primary").click()
    typist.save()
    assert steps(studio, interview) == {"Sign": "Clerk"}


def test_an_outside_partys_step_becomes_our_wait_for_it_once(tab, studio):
    interview = orders(studio)
    studio.edit(interview, e.LaneToPool(target="Warehouse"))
    typist = Typist(tab).open(interview).type("\nWarehouse: Confirm").save()
    typist.go_to("Wait for Warehouse: Confirm").type("\nFile it").save()
    assert [*steps(studio, interview).items()][-2:] == [("Wait for Warehouse: Confirm", "Sales"), ("File it", "Sales")]


def test_typing_goes_on_while_someone_else_changes_the_process(tab, studio):
    interview = long_run(studio, 3)
    typist = Typist(tab).open(interview).type("\nPack")
    studio.edit(interview, e.Remove(target=node(studio, interview, "Handle part 3").id), e.SetStart(label="Order"))
    typist.type(" it\nLabel it")
    expect(typist.line("Handle part 3")).to_have_count(0)
    expect(tab.find(".outline textarea:focus")).to_have_value("Label it")
    typist.save()
    expect(tab.find(".turn").last).to_contain_text("Label it")
    assert [*steps(studio, interview)] == ["Handle part 1", "Handle part 2", "Pack it", "Label it"]
    assert stored(studio, interview)[0] == "Order"


def test_the_selection_is_shared_with_the_diagram(tab, studio):
    typist = Typist(tab).open(orders(studio)).go_to("Ship goods")
    expect(tab.find(".marks .selected")).to_have_count(1)
    expect(tab.find(".composer")).to_contain_text("Ship goods")
    typist.type("<Escape>")
    tab.select("Check order")
    expect(tab.find(".line.is-chosen")).to_contain_text("Check order")
    tab.page.get_by_label("Name", exact=True).fill("Read order")
    tab.page.keyboard.press("Enter")
    expect(typist.line("Read order")).to_have_count(1)


def test_a_long_outline_brings_each_step_into_view(tab, studio):
    typist = Typist(tab).open(long_run(studio, 70)).type("<Control+Home><ArrowDown>")
    expect(tab.shape("Handle part 1")).to_be_in_viewport()
    expect(tab.shape("Handle part 70")).to_be_hidden()
    typist.go_to("Handle part 70")
    expect(tab.shape("Handle part 70")).to_be_in_viewport()
    tab.page.get_by_role("tab", name="Diagram").click()
    expect(tab.shape("Handle part 1")).to_be_visible()


def test_axe_finds_nothing_serious(new_tab, studio):
    for options in ({}, {"color_scheme": "dark", "locale": "es-ES", "viewport": TABLET}):
        tab = new_tab(**options)
        typist = Typist(tab).open()
        found = {"empty": serious_faults(tab)}
        typist.paste(SKETCH + "end\nFile it").go_to("Check invoice").type("\n/")
        expect(tab.find(".line.is-refused")).to_have_count(1)
        expect(tab.page.get_by_role("listbox")).to_be_visible()
        found["suggesting"] = serious_faults(tab)
        typist.type("\b<ArrowDown><Shift+ArrowDown>")
        found["selecting"] = serious_faults(tab)
        assert found == {name: {} for name in found}
