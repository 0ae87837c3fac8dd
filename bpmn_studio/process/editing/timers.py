"""Keeps a timer's words and its time in step."""

import re

from bpmn_studio.base.text import one_line
from bpmn_studio.language.quantities import duration, with_duration
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.naming import timer_in_words
from bpmn_studio.process.update import refusal

_ISO_PART = r"(?:P(?=T?\d)(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?|\d{4}-\d\d-\d\d(?:T[\d:.Z+-]+)?)"
_ISO_TIMER = re.compile(rf"(?:R\d*/)?{_ISO_PART}(?:/{_ISO_PART})?")
_REPEATS = re.compile(r"R\d*/")


def follow_label(draft: Draft, key: str, old_label: str) -> None:
    node = draft.nodes[key]
    if not isinstance(node, n.EventNode) or node.event_type != "timer":
        return
    # The words of a start ("on day 5 of the month") are seldom a length of time, unless they were one before.
    is_a_date = isinstance(node, n.StartEventNode) and not node.timer
    if (length := duration(node.label)) and (length != duration(old_label) or not node.timer) and not is_a_date:
        draft.change(key, timer=_repeating_like(node, length))


def set_timer(draft: Draft, edit: e.SetTimer) -> None:
    named = draft.node(edit.target).id
    events = [draft.nodes[key] for key in draft.boundaries[named] or [named]]
    timers = [event for event in events if isinstance(event, n.EventNode) and event.event_type == "timer"]
    if len(timers) != 1:
        raise draft.refuse("not_a_timer", named)
    node, label, given = timers[0], one_line(edit.label), one_line(edit.timer or "")
    if not label and not given:
        raise refusal("no_label")
    if label and given and not _ISO_TIMER.fullmatch(given):
        raise refusal("not_a_duration", name=given)
    timer = _time_in(given, node) if given else duration(label)
    if timer and not label:
        words = timer_in_words(_REPEATS.sub("", timer), draft.language)
        label = with_duration(node.label, words) if node.label.strip() else words
    draft.restate(node.id, label=label, timer=timer)


def _time_in(text: str, node: n.EventNode) -> str:
    if _ISO_TIMER.fullmatch(text):
        return text
    if not (length := duration(text)):
        raise refusal("not_a_length", name=text)
    return _repeating_like(node, length)


def _repeating_like(node: n.EventNode, length: str) -> str:
    repeats = _REPEATS.match(node.timer or "")
    return f"{repeats[0] if repeats else ''}{length}"
