import json
import logging

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.logs import JsonLines, log_event, log_failure

SECRET = "the director signs in secret"


def lines(caplog):
    return [json.loads(JsonLines().format(record)) for record in caplog.records]


def test_events_are_json_with_their_fields(caplog):
    with caplog.at_level(logging.INFO):
        log_event("turn_finished", interview="0af3", turn=3, seconds=0.25)
    (line,) = lines(caplog)
    assert line.pop("time").endswith("+00:00")
    assert line == {"level": "info", "event": "turn_finished", "interview": "0af3", "turn": 3, "seconds": 0.25}


def test_no_text_reaches_the_log_by_any_road(caplog):
    try:
        raise StudioError(ErrorCode.EDIT_REFUSED, "base.quoted", text=SECRET) from ValueError(SECRET)
    except StudioError as error:
        log_failure("turn_failed", error, slip=SECRET)
        logging.getLogger("library").warning("could not read %s", SECRET, exc_info=True)
    ours, theirs = lines(caplog)
    assert "director" not in json.dumps([ours, theirs])
    assert (ours["code"], ours["cause"], theirs["logger"]) == ("edit_refused", "ValueError", "library")
    assert ours["frames"][0].startswith("storage/test_logs.py:")
