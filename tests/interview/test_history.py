import pytest

from bpmn_studio.base.errors import StudioError
from bpmn_studio.interview import actions as a
from bpmn_studio.process import edits as e
from bpmn_studio.process.evidence import decisions
from tests.process.runs import node


def test_undo_and_redo_walk_the_changes_and_skip_small_talk(chat):
    chat.add("Pack")
    chat.add("Ship")
    chat.say("nice weather", "off_topic")
    assert chat.say("undo that", "undo").changes == ["Removed “Ship”"]
    chat.act(a.Undo())
    assert (chat.steps, chat.view.can_undo) == ([], False)
    assert chat.act(a.Undo()).lines == ["There is nothing to undo."]
    chat.say("redo", "redo")
    assert chat.steps == ["Pack"]
    chat.add("Bill")
    assert (chat.steps, chat.view.can_redo) == (["Pack", "Bill"], False)


def test_an_earlier_turn_is_undone_alone(chat):
    chat.add("Pack")
    wrong = chat.add("Weigh")
    chat.add("Label", after=chat.id_of("Weigh"))
    label = chat.id_of("Label")
    chat.say("rename", "edit", edits=[e.Rename(target=chat.id_of("Weigh"), label="Measure")])
    chat.say("reassign", "edit", edits=[e.Reassign(target=label, role="Depot")])
    record = chat.act(a.Undo(turn=wrong.number))
    assert chat.steps == ["Pack", "Label"]
    assert (chat.id_of("Label"), node(chat.view.artifact, "Label").role) == (label, "Depot")
    assert "“rename”" in record.closing[0]
    chat.act(a.Undo())
    assert chat.steps == ["Pack", "Measure", "Label"]


def test_later_turns_keep_their_targets_when_the_first_is_undone(chat):
    first = chat.add("Pack")
    chat.add("Weigh", "Ship")
    chat.say("rename", "edit", edits=[e.Rename(target=chat.id_of("Ship"), label="Send")])
    chat.act(a.Undo(turn=first.number))
    assert chat.steps == ["Weigh", "Send"]


def test_going_back_shows_what_would_be_dropped_and_offers_to_keep_the_rest(chat):
    for label in ("Pack", "Weigh", "Ship"):
        chat.add(label)
    record = chat.say("what I said two questions ago was wrong", "go_back", turns_back=2)
    assert "Added “Weigh”" in record.reply
    assert chat.steps == ["Pack", "Weigh", "Ship"]
    chat.choose("Drop it, and keep the rest")
    assert chat.steps == ["Pack", "Ship"]


def test_restoring_loses_nothing_later(chat):
    early = chat.add("Pack")
    late = chat.add("Ship")
    chat.act(a.Restore(turn=early.number))
    assert chat.steps == ["Pack"]
    chat.act(a.Restore(turn=late.number))
    assert chat.steps == ["Pack", "Ship"]


def test_dragging_into_another_lane_reassigns_by_hand(chat):
    chat.add("Pack", "Weigh")
    chat.add("Ship", role="Depot")
    shapes = chat.view.artifact.diagrams[0].shapes
    weigh = chat.id_of("Weigh")
    chat.act(a.Drag(element_id=weigh, x=shapes[weigh].x, y=shapes[chat.id_of("Ship")].y))
    assert node(chat.view.artifact, "Weigh").role == "Depot"
    assert chat.view.artifact.diagrams[0].shapes[weigh].pinned
    assert decisions(chat.view.artifact, weigh)[-1].origin == "edited"
    chat.act(a.TidyUp())
    assert not chat.view.artifact.diagrams[0].shapes[weigh].pinned


def test_a_to_be_has_the_same_ids_and_its_own_approval(chat):
    chat.complete()
    chat.studio.approve(chat.id)
    copy = chat.studio.view(chat.studio.duplicate(chat.id, to_be=True))
    assert [n.id for n in copy.artifact.nodes] == [n.id for n in chat.view.artifact.nodes]
    assert (copy.based_on, copy.approval, copy.can_approve) == (chat.id, None, True)
    assert chat.studio.as_is(copy.id) == chat.view.artifact


def test_two_earlier_turns_are_undone_one_after_the_other(chat):
    turns = {label: chat.add(label).number for label in ("Pack", "Weigh", "Label", "Ship")}
    chat.act(a.Undo(turn=turns["Weigh"]))
    chat.add("Bill")
    assert chat.act(a.Undo(turn=turns["Label"])).closing == []
    assert chat.steps == ["Pack", "Ship", "Bill"]
    with pytest.raises(StudioError, match="already_undone"):
        chat.act(a.Undo(turn=turns["Weigh"]))


def test_a_turn_from_before_a_restore_is_not_undone_alone(chat):
    first, second = chat.add("Pack"), chat.add("Ship")
    chat.add("Bill")
    chat.act(a.Restore(turn=second.number))
    with pytest.raises(StudioError, match="replaced_since"):
        chat.act(a.Undo(turn=first.number))


def test_a_step_added_after_an_undo_is_asked_about_afresh(chat):
    chat.add("Pack")
    chat.add("Weigh")
    chat.act(a.Undo())
    assert "after “Label”" in chat.add("Label").question.question_text


def test_undo_keeps_the_pending_question_and_reopens_one_whose_answer_it_takes_back(chat):
    chat.add("Pack")
    ending = chat.view.question
    trigger = chat.choose("That is the end").question
    chat.studio.edit(chat.id, e.Rename(target=chat.id_of("Pack"), label="Wrap"))
    chat.act(a.Undo())
    assert chat.view.question.question_text == trigger.question_text
    undone = chat.act(a.Undo())
    assert (undone.changes, undone.question.question_text) == (["“End” is only assumed now"], ending.question_text)
    assert chat.choose("That is the end").question == trigger
