"""The benchmark's chats, with replies written by a large model that saw only the studio's requests."""

import json

import jsonschema

from benchmarks.llm_chats import fault_of, load_cases, run_chat, scratch_studio
from benchmarks.llm_recordings import RecordedAnalyst, load_recordings
from bpmn_studio.analyst.llm.language import SCHEMA


def test_every_recorded_reply_is_one_that_the_schema_allows():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    replies = [reply for chat in load_recordings().values() for turn in chat.values() for reply in turn["replies"]]
    assert len(replies) >= len(load_cases())
    assert [reply for reply in replies if not validator.is_valid(json.loads(reply))] == []


def test_the_recorded_replies_get_the_chats_right(home, tmp_path):
    recordings, faults = load_recordings(), {}
    with scratch_studio(home) as studio:
        for case in load_cases():
            outcome = run_chat(studio, RecordedAnalyst(recordings[case["id"]]), case["messages"])
            faults[case["id"]] = [*outcome.failures, *filter(None, [fault_of(studio, case, outcome, tmp_path)])]
    assert {chat: found for chat, found in faults.items() if found} == {}
