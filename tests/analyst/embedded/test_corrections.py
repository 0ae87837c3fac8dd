"""What the marks of a follow-up do to a drawn process."""

import pytest

from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import build
from bpmn_studio.process.nodes import BoundaryEventNode
from tests.analyst.embedded.chats import assert_runs, marked, roles, steps

DRAWN = "log, check, (fix, check)*, (sign, chase?)?, (pack & bill), ship"


def drawn():
    chat = marked()
    rework = f.Branch(condition="No", blocks=[f.Step(label="Fix order", role="Sales"), f.GoTo(target="check")])
    late = f.OnEvent(trigger="timer", label="2 days", timer="P2D", blocks=[f.Step(label="Chase manager", role="Sales")])
    signed = f.Branch(condition="Yes", blocks=[f.Step(label="Sign order", role="Manager"), late])
    chat.artifact = build(
        [
            f.Step(label="Log order", role="Sales"),
            f.Step(label="Check order", role="Sales", key="check"),
            f.Choice(label="Complete?", branches=[rework, f.Branch(condition="Yes")]),
            f.Choice(label="Over 1,000 euros?", branches=[signed, f.Branch(condition="No")]),
            f.Parallel(
                branches=[[f.Step(label="Pack goods", role="Stores")], [f.Step(label="Bill client", role="Finance")]]
            ),
            f.Step(label="Ship goods", role="Stores"),
            f.End(label="Shipped"),
        ]
    )
    return chat


FLOWS = {
    "|del>log We stopped *logging*.": DRAWN.removeprefix("log, "),
    "|del>days There is no deadline.": DRAWN.replace("(sign, chase?)?", "sign?"),
    "|del Remove ~step 8~.": DRAWN.removesuffix(", ship"),
    '|del Remove "Bill client".': DRAWN.replace("(pack & bill)", "pack"),
    "|move>bill *Bill* |last at the very end.": DRAWN.replace("(pack & bill), ship", "pack, ship, bill"),
    "|move>bill *Bill* |first before anything.": "bill, " + DRAWN.replace("(pack & bill)", "pack"),
    "|after>log Right after *logging* |move>bill we *bill*.": DRAWN.replace("(pack & bill)", "pack").replace(
        "log", "log, bill"
    ),
    "|move>bill First *bill*, |move>pack then *pack*.": DRAWN.replace("(pack & bill)", "bill, pack"),
    "|apart>pack *Packing* |apart>bill and *billing* are not at once.": DRAWN.replace("(pack & bill)", "pack, bill"),
    "|swap>log *Logging* |swap>ship and *shipping* are swapped.": f"ship, {DRAWN[5:-6]}, log",
    "|merge>ship Join ~the first two~ as {Vet}.": DRAWN.replace("log, check, (fix, check)*", "vet, (fix, vet)*"),
    "|del>days Drop the deadline |del>chase and the *chasing*.": DRAWN.replace("(sign, chase?)?", "sign?"),
    "|merge>pack *Packing* |merge>bill and *billing* are one: {Prepare}.": DRAWN.replace("(pack & bill)", "prepare"),
    "|split>ship *Shipping* is two: | *load* | and *drive*.": DRAWN.replace("ship", "load, drive"),
    "|loop>log It goes back to the *logging*.": DRAWN.replace("(fix, check)*", "(fix, log, check)*"),
    "|loop>fix After the *fix* |loop>log it goes to *logging*.": DRAWN.replace("(fix, check)*", "(fix, log, check)*"),
    "|del>log Drop ~the third box~.": DRAWN.replace("(fix, check)*", "check*"),
    "|in>complete.no If {incomplete}, |end it ends there.": f"log, check, (fix | {DRAWN[27:]})",
    "|in>complete.no If {incomplete} | we also *phone*.": DRAWN.replace("fix,", "fix, phone,"),
    "|always>sign Every order is *signed*.": DRAWN.replace("(sign, chase?)?", "sign, chase?"),
    "|always>sign All are *signed*, |del>euros so drop the question.": DRAWN.replace("(sign, chase?)?", "sign, chase?"),
    "|del>log We no longer *log*, |who>log [Stores] does.": DRAWN,
    "|only>ship We only *ship* {if asked}.": DRAWN + "?",
    "| *Weigh* <it> |before>ship before *shipping*.": DRAWN.replace("ship", "weigh, ship"),
    "|after>log Between *logging* |before>check and the *check* | we *scan* <it>.": DRAWN.replace("log", "log, scan"),
    "|last At the end we *call* <the client>.": DRAWN + ", call",
    "|if>log If {it is a duplicate} | we *bin* <it> |end and stop.": f"log, (bin | {DRAWN[5:]})",
    "|or>euros {Over 9,000} the [board] *votes*.": DRAWN.replace("(sign, chase?)?", "(sign, chase? | vote)?"),
    "|par>pack Meanwhile [Sales] *emails* <the client>.": DRAWN.replace("bill", "bill & email"),
    "|par>ship Meanwhile [Sales] *emails* <the client>.": DRAWN.replace("ship", "(ship & email)"),
    "|late>ship If not *shipped* in {a week} | we *refund* |end and stop.": DRAWN + ", refund?",
}


@pytest.mark.parametrize("message", FLOWS)
def test_flow(message, tmp_path):
    chat = drawn()
    chat.say(message)
    assert_runs(chat, FLOWS[message], tmp_path)


@pytest.mark.parametrize(("said", "label"), [("2000 euros", "Over 2000 euros?"), ("10k", "Over 10000 euros?")])
def test_a_new_threshold_changes_only_the_figure(said, label):
    chat = drawn()
    chat.say(f"|cond>euros The limit is {{{said}}}, not 1000.")
    assert {node.label for node in chat.artifact.nodes} ^ {node.label for node in drawn().artifact.nodes} == {
        label,
        "Over 1,000 euros?",
    }


@pytest.mark.parametrize("message", ["|time>days Make it {5 days}.", "|time>sign She has {5} to *sign*."])
def test_a_new_deadline_changes_the_timer(message):
    chat = drawn()
    chat.say(message)
    timer = next(node for node in chat.artifact.nodes if isinstance(node, BoundaryEventNode))
    assert (timer.label, timer.timer) == ("5 days", "P5D")


def test_yes_and_no_change_places():
    chat = drawn()
    chat.say("|swap>euros The yes and the no are flipped.")
    signing = steps(chat)["Sign order"].id
    assert [edge.condition for edge in chat.artifact.edges if edge.target_id == signing] == ["No"]


def test_two_changes_in_one_message():
    chat = drawn()
    chat.say("|rename>ship Call the last one {Deliver goods} |who>bill and [sales] does the *billing*.")
    assert (roles(chat)["Deliver goods"], roles(chat)["Bill client"]) == ("Stores", "Sales")


@pytest.mark.parametrize("name", [". |x {Deliver goods}", ". |rename>ship {Deliver goods}", " -> Deliver goods"])
def test_a_new_name_may_stand_apart(name):
    chat = drawn()
    chat.say(f"|rename>ship *Ship* sounds odd{name}")
    assert "Deliver goods" in steps(chat)


@pytest.mark.parametrize("old", ["{stores}", "stores"])
def test_all_of_a_role_goes_to_another(old):
    chat = drawn()
    chat.say(f"|role What {old} does is now [Logistics].")
    assert [label for label, role in roles(chat).items() if role == "Logistics"] == ["Pack goods", "Ship goods"]


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("|keep>log Don't remove ~step 1~.", "keep"),
        ("|notwho>bill [Stores] does not *bill*.", "keep"),
        ("|who>bill [Finance] does the *billing*.", "keep"),
        ("|qshould>log Should we remove ~step 1~?", "process_question"),
        ("|qstudio How do I undo?", "studio_question"),
        ("|rlayout Put it in swimlanes.", "request"),
        ("|hi Hang on, the phone.", "remark"),
        ("|wrong No, that is not what I meant.", "misread"),
        ("|del>none Drop the *stamping*.", "lost"),
        ("|rename>ship Rename the *shipping*.", "lost"),
    ],
)
def test_what_changes_nothing(message, intent):
    chat = drawn()
    reading = chat.say(message)
    assert (reading.intent, chat.artifact) == (intent, drawn().artifact)


@pytest.mark.parametrize("message", ["|del>log Don't remove the *logging*.", "|del>log No quites el *registro*."])
def test_a_negated_order_is_none_whatever_the_model_says(message):
    chat = drawn()
    chat.say(message)
    assert chat.artifact == drawn().artifact


def test_a_complaint_is_a_note_on_its_step():
    chat = drawn()
    assert chat.say("|pain>pack Packing is a nightmare.").intent == "remark"
    assert [note.text for note in steps(chat)["Pack goods"].notes] == ["Packing is a nightmare."]


def test_a_question_about_another_action_on_the_same_thing():
    assert drawn().say("|qwho>check Who *pays* <the order>?").query.is_missing


def test_a_question_about_a_step_that_is_not_there():
    query = drawn().say("|qwho>none Who *pays* <the bill>?").query
    assert (query.kind, query.targets, query.is_missing) == ("who", [], True)
