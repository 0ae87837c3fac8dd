import pytest

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.interview import actions as a
from bpmn_studio.process import edits as e
from bpmn_studio.process.fragments import Branch, Choice, Step
from bpmn_studio.studio import Access, Studio, User
from tests.interview.scripted import inserting

PACKING = Reading(intent="describe", edits=[inserting("Pack")])
NONSENSE = Reading(intent="edit", edits=[e.Remove(target="ghost")])


def code_of(call, *arguments, **options):
    with pytest.raises(StudioError) as raised:
        call(*arguments, **options)
    return raised.value.code


@pytest.mark.parametrize("fault", [StudioError(ErrorCode.TIMEOUT, "base.stopped", retryable=True), KeyError("bug")])
def test_a_failed_turn_changes_nothing_and_keeps_the_message(chat, fault):
    before = chat.view
    chat.analyst.readings += [fault, PACKING]
    with pytest.raises(StudioError):
        chat.studio.say(chat.id, "Sales packs")
    view = chat.view
    assert (view.turn, view.artifact, view.is_busy) == (before.turn, before.artifact, False)
    assert (view.unfinished.action.text, view.unfinished.failure.retryable) == ("Sales packs", True)
    chat.act(a.Listen(on=True))
    chat.studio.say(chat.id, " ")
    chat.studio.retry(chat.id)
    assert (chat.steps, chat.view.unfinished) == (["Pack"], None)


def test_a_turn_stopped_after_the_update_leaves_no_half_turn(chat):
    chat.analyst.readings.append(PACKING)
    begun = []
    options = {
        "on_event": lambda event: begun.append(event.details.get("step")),
        "should_stop": lambda: "critic" in begun,
    }
    assert code_of(chat.studio.act, chat.id, a.Say(text="Sales packs"), **options) == ErrorCode.STOPPED
    assert chat.steps == []
    chat.add("Ship")
    assert chat.steps == ["Ship"]


def test_a_refused_edit_changes_nothing_and_keeps_the_message(chat):
    record = chat.say("pack, and drop the ghost", edits=[inserting("Pack"), *NONSENSE.edits])
    assert (record.failure.code, chat.steps) == ("edit_refused", [])
    assert chat.view.unfinished.action.text == "pack, and drop the ghost"


def test_a_refused_edit_by_hand_leaves_no_turn(chat):
    assert code_of(chat.studio.edit, chat.id, *NONSENSE.edits) == ErrorCode.EDIT_REFUSED
    assert (chat.view.turn, chat.view.unfinished) == (1, None)


def test_a_model_gets_the_exact_error_back_three_times_at_most(chat):
    chat.analyst.can_repair = True
    chat.analyst.readings += [NONSENSE] * 4
    record = chat.studio.say(chat.id, "drop the ghost")
    assert [len(request.rejected) for request in chat.analyst.requests] == [0, 1, 2, 3]
    assert "ghost" in chat.analyst.requests[-1].rejected[0][1]
    assert record.failure.code == "edit_refused"


def test_a_model_may_not_make_a_sound_process_unsound(chat):
    chat.analyst.can_repair = True
    branches = [Branch(condition=name, blocks=[Step(label=name, role="Sales")]) for name in ("Big", "Small")]
    chat.say("it depends", edits=[e.Insert(blocks=[Choice(label="Size?", branches=branches)])])
    join = next(node.id for node in chat.view.artifact.nodes if node.type == "Gateway" and not node.label)
    chat.analyst.readings += [Reading(intent="edit", edits=[e.Retype(target=join, kind="parallel")]), PACKING]
    chat.studio.say(chat.id, "then pack")
    assert (chat.view.sound, chat.steps[-1]) == (True, "Pack")


def test_a_repeated_submission_counts_once_and_a_stale_one_is_refused(chat):
    chat.analyst.readings.append(PACKING)
    records = [chat.studio.act(chat.id, a.Say(text="Sales packs"), request_id="once", seen_turn=1) for _ in range(2)]
    assert (records[0], chat.steps) == (records[1], ["Pack"])
    assert code_of(chat.studio.act, chat.id, a.Undo(), seen_turn=1) == ErrorCode.STALE_VIEW
    assert code_of(chat.act, a.Choose(question_key="another", option=0)) == ErrorCode.STALE_VIEW


def test_an_empty_message_gets_a_reply_and_asks_no_analyst(chat):
    assert "empty" in chat.studio.say(chat.id, " \n\x00").reply
    assert chat.analyst.requests == []


def test_an_over_long_message_names_the_limit_and_is_offered_as_a_document(chat):
    record = chat.studio.say(chat.id, "The clerk packs the order. " * 400)
    assert str(limits.MESSAGE_CHARACTERS) in record.failure.message
    assert chat.analyst.requests == []
    chat.analyst.readings += [PACKING] + [Reading(intent="describe")] * 400
    chat.choose("Read it as a document")
    assert (chat.steps, [document.state for document in chat.view.documents]) == (["Pack"], ["ready"])


def test_another_studio_opens_the_same_interview(chat):
    chat.add("Pack")
    with Studio() as restarted:
        view = restarted.view(chat.id)
        assert (view.artifact, view.question) == (chat.view.artifact, chat.view.question)
        assert [record.said for record in restarted.turns(chat.id)] == ["", "Pack"]


def test_every_call_checks_access(chat):
    chat.complete()
    guest = chat.studio.as_user(User("guest@example.org", "Guest"))
    reading = [
        guest.view,
        guest.turns,
        guest.artifact,
        guest.export,
        guest.as_is,
        guest.named_versions,
        guest.duplicate,
    ]
    reading.append(lambda key: guest.trace(key, 1))
    editing = [
        guest.discard_unfinished,
        lambda key: guest.act(key, a.Listen(on=True)),
        lambda key: guest.attach(key, "a.txt", b"x"),
        lambda key: guest.name_version(key, 1, "First"),
    ]
    owning = [
        guest.shared_with,
        guest.archive,
        guest.delete,
        lambda key: guest.share(key, "a@example.org", Access.VIEW),
    ]
    levels = [
        (Access.VIEW, reading),
        (Access.EDIT, editing),
        (Access.APPROVE, [lambda key: guest.approve(key, "Someone else")]),
        (None, owning),
    ]
    refusal = ErrorCode.NOT_FOUND
    for access, calls in levels:
        assert {code_of(call, chat.id) for call in calls} == {refusal}
        if access:
            chat.studio.share(chat.id, "guest@example.org", access)
            refusal = ErrorCode.FORBIDDEN
            for call in calls:
                call(chat.id)
    assert (chat.view.approval.user_id, chat.view.approval.name) == ("guest@example.org", "Guest")
