"""Puts "after X" and "before X" in front of the step that they place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bpmn_studio.analyst.embedded.tags import CORRECTION_CODES, TELLING_CODES, Clause
from bpmn_studio.analyst.embedded.wording import CONJUNCTIONS, words_of

_BEFORE_THAT = re.compile(r"\b(?:before that|antes de (?:eso|esto|ello))\b", re.IGNORECASE)
_EARLIER = re.compile(r"\b(?:antes(?! (?:del?|que)\b)|previamente|primero|first|beforehand)\b(?!.*:)", re.IGNORECASE)
_PREPOSITION = re.compile(
    r"\b(?:antes (?:del?|que)|sin|previ[oa]|before|prior|ahead|until|between|entre)\b", re.IGNORECASE
)
_THE_STEP_THAT = re.compile(r"\b(?:step|task|one|bit|part|paso|tarea|parte)\|(?:that|which|where|que|donde|en)\b")
_MAIN = ("step", "par", "fork", "if", "or", "each", "first")
_ANCHORS = ("after", "before")


def anchors_first(clauses: Sequence[Clause]) -> list[Clause]:
    """ "Files it after stamping it" is read as "after stamping it, files it"."""
    clauses = [part for clause in _with_relatives(clauses) for part in _apart(clause)]
    ordered: list[Clause] = []
    for index, clause in enumerate(clauses):
        main = next((i for i in reversed(range(len(ordered))) if ordered[i].code not in _ANCHORS), None)
        if clause.code in _ANCHORS and main is not None and _trails(ordered[main], clause, clauses[index + 1 :]):
            closes = max(clause.closes, ordered[main].closes)
            odds = max(clause.closing_odds, ordered[main].closing_odds)
            has_anchor = main > 0 and ordered[main - 1].code in _ANCHORS
            if ordered[main].code in ("if", "or", "each"):
                opener = replace(ordered[main], spans=tuple(ordered[main].all("value")))
                ordered[main : main + 1] = [opener, replace(ordered[main], code="step", odds={})]
                main, has_anchor = main + 1, True
            ordered[main] = replace(ordered[main], closes=0, closing_odds=0.0)
            ordered.insert(
                main, replace(clause, closes=0 if has_anchor else closes, closing_odds=0.0 if has_anchor else odds)
            )
        else:
            ordered.append(clause)
    return ordered


def _with_relatives(clauses: Sequence[Clause]) -> list[Clause]:
    """In "remove the step that packs it", the relative clause names the step, and tells no new one."""
    joined: list[Clause] = []
    for clause in clauses:
        last = joined[-1] if joined else None
        if last and last.code in CORRECTION_CODES and _THE_STEP_THAT.search(f"{last.text[-8:]}|{clause.text}"):
            spans = tuple(span for span in (*last.spans, *clause.spans) if span.kind != "pointer")
            text = last.text.ljust(clause.start - last.start) + clause.text
            joined[-1] = replace(last, end=clause.end, text=text, spans=spans)
        else:
            joined.append(clause)
    return joined


def _apart(clause: Clause) -> list[Clause]:
    """In "before that it is pressed", pressing is the new step and not the anchor."""
    is_adverb = _BEFORE_THAT.search(clause.text) or (
        _EARLIER.search(clause.text) and not _PREPOSITION.search(clause.text)
    )
    if clause.code == "before" and clause.one("action") and is_adverb:
        return [replace(clause, spans=()), replace(clause, code="step", odds={}, closes=0)]
    return [clause]


def _trails(main: Clause, anchor: Clause, rest: Sequence[Clause]) -> bool:
    leads_the_rest = bool(rest) and (rest[0].text == anchor.text or _BEFORE_THAT.search(anchor.text))
    if main.code not in _MAIN or not main.one("action") or leads_the_rest:
        return False
    following = next(
        (
            clause
            for clause in rest
            if clause.code in (*TELLING_CODES, *CORRECTION_CODES) and clause.code not in _ANCHORS
        ),
        None,
    )
    if following is None:
        return True
    if words_of(anchor.text)[:1] and words_of(anchor.text)[0] in CONJUNCTIONS:
        return False
    goes_on = bool(CONJUNCTIONS.intersection(words_of(following.text)[:1])) or following.code in ("or", "end")
    return goes_on or (main.text[-1] not in ",;:" and anchor.text[-1] in ",;.")
