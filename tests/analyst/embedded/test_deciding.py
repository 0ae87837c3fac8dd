"""What is done when the scores are not sure."""

from math import log

import pytest

from bpmn_studio.analyst.embedded.codes import CODES
from bpmn_studio.process.compiler import apply_edits
from tests.analyst.embedded.chats import assert_runs, marked, steps

TWO = "| [Ann] *signs* <the lease> | and [Bob] *signs* <the cheque>. | [Cy] *posts* <the letter>."


def torn(chat, table, row, column, share):
    """Gives another column this share of a row that was certain."""

    def adjust(scores):
        found = getattr(scores, table)
        at = column(scores) if callable(column) else column
        found[row, at] = found[row].max() + log(share / (1 - share))

    chat.analyst.adjust = adjust
    return chat


def cheque(scores):
    return [element.label for element in scores.scene.elements].index("Sign cheque")


def test_an_unsure_correction_changes_nothing_and_offers_its_readings():
    chat = torn(marked(TWO), "links", 0, cheque, 0.4)
    reading = chat.say("|del>lease Remove the *signing*.")
    assert reading.edits == []
    *readings, neither = reading.questions[0].choices
    assert [[edit.target for edit in option.edits] for option in readings] == [
        [steps(chat)["Sign lease"].id],
        [steps(chat)["Sign cheque"].id],
    ]
    assert ["Sign lease" in readings[0].label, neither.edits] == [True, []]


@pytest.mark.parametrize(
    ("message", "is_applied"), [("|who>lease [Cy] *signs*.", True), ("|del>lease No *signing*.", False)]
)
def test_a_removal_needs_more_certainty(message, is_applied):
    assert bool(torn(marked(TWO), "links", 0, cheque, 0.22).say(message).edits) == is_applied


def test_a_sure_correction_keeps_the_next_reading():
    chat = torn(marked(TWO), "links", 0, cheque, 0.1)
    reading = chat.say("|who>lease [Cy] *signs*.")
    assert [option.edits[0].target for option in reading.rivals] == [steps(chat)["Sign cheque"].id]


def test_an_unsure_undo_is_not_done():
    assert torn(marked(TWO), "codes", 0, CODES.index("rimprove"), 0.4).say("|undo Improve this").intent != "undo"


def test_a_doubtful_step_is_drawn_dashed_and_asked_about():
    chat = torn(marked(), "codes", 1, CODES.index("x"), 0.4)
    question = chat.say(TWO).questions[0]
    assert {label: node.origin for label, node in steps(chat).items()}["Sign cheque"] == "assumed"
    chat.artifact = apply_edits(chat.artifact, question.choices[1].edits).artifact
    assert list(steps(chat)) == ["Sign lease", "Post letter"]


def test_a_clause_that_may_be_a_step_is_offered_in_its_place(tmp_path):
    chat = torn(marked(), "codes", 1, CODES.index("step"), 0.4)
    question = chat.say("| [Ann] *cuts* <the card>. |x [Bob] *folds* <the card>. | [Cy] *posts* <it>.").questions[0]
    assert_runs(chat, "cut, post", tmp_path)
    chat.artifact = apply_edits(chat.artifact, question.choices[0].edits).artifact
    assert_runs(chat, "cut, fold, post", tmp_path)


def test_a_condition_that_leads_to_nothing_is_reported():
    assert marked().say("| [Ann] *cuts* <the card>. |if If {it is wet}, well.").unused == ["If it is wet, well."]


def test_a_text_with_no_step_is_said_to_be_no_process():
    assert marked().say("|x " + "We value honesty and we keep our word, always. " * 5).intent == "no_process"


def test_offers_to_add_a_step_say_where():
    chat = torn(marked(TWO + " |end That is the end."), "links", 0, cheque, 0.45)
    *readings, _ = chat.say("|after>lease After the *signing* | [the clerk] *scans* <it>.").questions[0].choices
    assert ["“Sign lease”" in readings[0].label, "“Sign cheque”" in readings[1].label] == [True, True]


def test_no_doubt_is_raised_about_a_step_that_the_same_message_removed():
    def beside_the_cheque(scores):
        scores.codes[0, CODES.index("par")] = scores.codes[0].max() - 1
        scores.codes[1, CODES.index("par")] = scores.codes[1].max() - 1
        scores.links[1, cheque(scores)] = 60

    chat = marked(TWO)
    chat.analyst.adjust = beside_the_cheque
    reading = chat.say("| [the clerk] *scans* <it> | and *files* <it>. |del>cheque Drop <the cheque>.")
    assert "Sign cheque" not in steps(chat)
    assert not any("Sign cheque" in question.question_text for question in reading.questions)
