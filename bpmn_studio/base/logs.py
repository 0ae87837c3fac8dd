"""Logs: a JSON object a line, holding ids, codes and numbers, and never a word of an interview."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

from bpmn_studio.base.errors import StudioError

Field = str | int | float | bool | None

_LOGGER = logging.getLogger("bpmn_studio")
_LOGGER.addHandler(logging.NullHandler())
_IDENTIFIER = re.compile(r"[\w.:/@+-]{0,80}", re.ASCII)


def log_event(event: str, /, **fields: Field) -> None:
    _LOGGER.info(event, extra={"fields": _withholding_text(fields)})


def log_failure(event: str, error: BaseException, /, **fields: Field) -> None:
    _LOGGER.error(event, extra={"fields": _withholding_text(fields) | _describe(error)})


def _withholding_text(fields: dict[str, Field]) -> dict[str, object]:
    return {k: "(withheld)" if isinstance(v, str) and not _IDENTIFIER.fullmatch(v) else v for k, v in fields.items()}


def _describe(error: BaseException) -> dict[str, object]:
    """Where it happened and what kind it was. An exception's message often quotes its input."""
    frames = traceback.extract_tb(error.__traceback__)
    described: dict[str, object] = {
        "error": type(error).__name__,
        "frames": [f"{'/'.join(PurePath(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames],
    }
    if isinstance(error, StudioError):
        described["code"] = error.code
    if error.__cause__ is not None:
        described["cause"] = type(error.__cause__).__name__
    return described


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _LOGGER.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            # A library's message may hold what it was working on, so only its place in the code is kept.
            line |= {"event": "library_message", "logger": record.name, "at": f"{record.module}:{record.lineno}"}
        if record.exc_info and record.exc_info[1]:
            line |= _describe(record.exc_info[1])
        return json.dumps(line)


def configure_logging() -> None:
    """Sends our events, and the libraries' warnings, to stderr. Calling it again changes nothing."""
    root = logging.getLogger()
    if not any(isinstance(handler.formatter, JsonLines) for handler in root.handlers):
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(JsonLines())
        root.addHandler(handler)
    _LOGGER.setLevel(logging.INFO)
    # Streamlit gives its loggers handlers of their own; this is the one that reports a page's exceptions.
    for page_handler in logging.getLogger("streamlit.error_util").handlers:
        page_handler.setFormatter(JsonLines())
