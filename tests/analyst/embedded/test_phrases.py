"""Set phrases settle a reading, though the marks here say otherwise."""

import pytest

from bpmn_studio.importers.pasting import procedure_in
from tests.analyst.embedded.chats import assert_runs, marked

START = "| [Ann] *opens* <the box>. "
FLOWS = {
    "|if If {it is wet}, [she] *dries* <it>. | Either way [Joe] *weighs* <it>.": "open, dry?, weigh",
    "|if Si {gotea}, [she] *dries* <it>. |or Sea grande o no, [Joe] *weighs* <it>.": "open, dry?, weigh",
    "| [Joe] *weighs* <it>, | but before that [Sam] *dries* <it>.": "open, dry, weigh",
    "| [Joe] *weighs* <it>, | [Sam] *dries* <it>, |both or both.": "open, (weigh | dry | weigh & dry)",
}


@pytest.mark.parametrize("message", FLOWS)
def test_flow(message, tmp_path):
    assert_runs(marked(START + message), FLOWS[message], tmp_path)


def test_a_forgotten_case_goes_where_its_condition_says(tmp_path):
    late = "|x I forgot a case. |if If {the check fails}, [she] *bins* <it> |end and stops."
    chat = marked(START + "| [She] *checks* <it>. | [Joe] *ships* <it>.", late)
    assert_runs(chat, "open, check, (bin | ship)", tmp_path)


def test_a_list_typed_in_one_line_is_a_list():
    assert procedure_in("Steps: 1) wash it 2) dry it 3) fold it").split("\n")[-3:] == [
        "1. wash it",
        "2. dry it",
        "3. fold it",
    ]
    assert "\n" not in procedure_in("See step 1. Then step 3. Then step 2. Done")


def test_one_step_in_a_long_text_is_no_process():
    rules = " ".join(f"|x Rule {number} applies to all members." for number in range(13))
    chat = marked(f"{rules} | [Members] *pay* <the fee>.")
    assert (chat.readings[0].intent, chat.artifact.nodes) == ("no_process", [])
