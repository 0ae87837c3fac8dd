import pytest

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.storage import pruning
from bpmn_studio.storage.saver import checkpoint_address
from bpmn_studio.storage.store import open_store
from tests.storage.small_graph import refused


def break_a_turn(interview, text):
    interview.midway = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        interview.say(text, request_id="broken")
    interview.midway = lambda: None


def checkpoint_count(interview):
    return len([*interview.store.saver.list(checkpoint_address(interview.id))])


def test_finished_turns_are_there_after_reopening(settings, interview):
    last = interview.say("uno", "dos", "tres")
    with open_store(settings) as store:
        assert store.turns.head(interview.id) == last
        assert store.turns.pending(interview.id) is None
        assert store.turns.state(interview.id, 2)["said"] == ["uno", "dos"]
        assert store.artifacts.get(interview.id, last.artifact_hash).decision_log[-1] == {"quote": "tres"}
        entry = store.catalogue.get(interview.id)
    assert (entry.name, entry.turn_count, entry.details) == ("uno", 3, {"last": "tres"})


def test_turns_come_in_pages(store, interview):
    interview.say(*"abcde")
    assert [turn.number for turn in store.turns.page(interview.id, last=2)] == [4, 5]
    assert [turn.number for turn in store.turns.page(interview.id, last=2, before=4)] == [2, 3]
    assert store.turns.get(interview.id, 2).record == {"text": "b"}
    for number in (0, -1, 6, 10**30):
        with refused(ErrorCode.NOT_FOUND):
            store.turns.get(interview.id, number)
        with refused(ErrorCode.NOT_FOUND):
            store.turns.state(interview.id, number)


@pytest.mark.parametrize("before", [[], ["uno"]])
def test_a_broken_turn_is_offered_again_and_leaves_no_trace(store, interview, before):
    for text in before:
        interview.say(text)
    break_a_turn(interview, "perdido")
    store.turns.fail(interview.id, "broken", {"code": "internal"})
    store.turns.fail(interview.id, "another request", {"code": "timeout"})
    pending = store.turns.pending(interview.id)
    assert (pending.action, pending.error) == ({"text": "perdido"}, {"code": "internal"})
    assert interview.said() == before

    turn = interview.say("dos")
    assert store.turns.state(interview.id, turn.number)["said"] == [*before, "dos"]
    assert store.turns.pending(interview.id) is None
    traced = [state for n in range(1, turn.number + 1) for state in store.turns.checkpoints_of(interview.id, n)]
    assert checkpoint_count(interview) == len(traced)


def test_a_pending_message_can_be_discarded(store, interview):
    break_a_turn(interview, "perdido")
    store.turns.discard_pending(interview.id)
    assert store.turns.pending(interview.id) is None


def test_a_request_counts_once(store, interview):
    first = interview.say("uno", request_id="click")
    assert store.turns.for_request(interview.id, "click") == first
    assert store.turns.for_request(interview.id, "other") is None
    with refused(ErrorCode.STALE_VIEW):
        interview.say("uno", request_id="click")
    assert interview.said() == ["uno"]


def test_only_the_next_turn_under_the_lock_is_committed(store, interview):
    interview.say("uno")
    with store.lock(interview.id):
        overtaken = interview.run("tarde")
    with refused(ErrorCode.INTERRUPTED):
        store.turns.finish(interview.id, *overtaken)
    interview.say("dos")
    with store.lock(interview.id), refused(ErrorCode.STALE_VIEW):
        store.turns.finish(interview.id, *overtaken)
    assert interview.said() == ["uno", "dos"]


def test_a_turn_whose_checkpoint_is_missing_is_not_committed(store, interview):
    with store.lock(interview.id), refused(ErrorCode.INTERRUPTED):
        store.turns.finish(interview.id, "never written", interview.run("uno")[1])
    assert store.turns.head(interview.id) is None


def test_the_trace_names_the_node_behind_each_state(store, interview):
    interview.say("uno", "dos")
    states = [state for state in store.turns.checkpoints_of(interview.id, 2) if state.nodes]
    assert [state.nodes for state in states] == [("listen",), ("draw",), ("seal",)]
    assert [state.values["finished"]["number"] for state in states] == [1, 1, 2]


def test_old_turns_keep_their_last_checkpoint_only(store, interview, monkeypatch):
    monkeypatch.setattr(pruning, "TRACED_TURNS", 2)
    interview.say(*"abc")
    break_a_turn(interview, "perdido")
    interview.say(*"def")
    lengths = [len(store.turns.checkpoints_of(interview.id, number)) for number in range(1, 7)]
    assert lengths[:4] == [1, 1, 1, 1]
    assert min(lengths[4:]) > 3
    assert checkpoint_count(interview) == sum(lengths)
    for number in range(1, 7):
        state = store.turns.state(interview.id, number)
        assert (state["said"], state["untouched"]) == ([*"abcdef"[:number]], {"since": "the first turn"})


def test_versions_are_named_renamed_and_unnamed(store, interview):
    interview.say("uno", "dos")
    for number, name in [(1, "borrador"), (1, " como\nestá "), (2, "final"), (2, "")]:
        store.turns.name_version(interview.id, number, name)
    assert [(turn.number, turn.version_name) for turn in store.turns.named(interview.id)] == [(1, "como está")]
    with refused(ErrorCode.NOT_FOUND):
        store.turns.name_version(interview.id, 3, "futuro")


@pytest.mark.parametrize("text", ["a\x00b", "half \ud83d pair", "'); DROP TABLE turns; -- %s ? 🙂"])
def test_any_text_can_be_stored(store, interview, text):
    assert interview.say(text).number == 1
    assert interview.say("dos").number == 2
    assert store.catalogue.get(interview.id).name.split()[-1] == text.replace("\x00", " ").split()[-1]
