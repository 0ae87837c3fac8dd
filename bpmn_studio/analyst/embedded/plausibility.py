"""Weighs the tagger's likeliest codes for a clause against its spans, its neighbours and the process so far."""

from collections.abc import Sequence
from dataclasses import replace

from bpmn_studio.analyst.embedded.labels import duration, is_time
from bpmn_studio.analyst.embedded.tags import (
    ANSWER_CODES,
    COMMAND_CODES,
    CORRECTION_CODES,
    IDLE_CODES,
    NOTE_CODES,
    QUESTION_CODES,
    VERDICT_CODES,
    Clause,
    Sentence,
)
from bpmn_studio.analyst.embedded.wording import DETERMINERS, is_pronoun, word_set, words_of
from bpmn_studio.base.text import fold

ASIDES = (*IDLE_CODES, *NOTE_CODES)
_NOT_IN_DOCUMENTS = {*CORRECTION_CODES, *ANSWER_CODES, *QUESTION_CODES, *COMMAND_CODES, *VERDICT_CODES} - {
    *("same", "me", "who", "instead", "topic")
}
_NEED_STEPS = ("del", "rename", "move", "swap", "together", "group", "auto", "who", "instead", "goto", "until", "ref")
_STATES = word_set("is are was were be have has had es son era somos hay tiene tienen tenemos esta estan")
_OPENERS = ("if", "or", "late", "fail", "remind", "each")
# A wrong branch, loop or correction spoils more than a wrong step does, and so needs more than the best odds.
_CAUTION = {
    **dict.fromkeys(("goto", "until", "par", "fork", "first", "last", "while", "wait", "delay", "remind", "end"), 0.7),
    **dict.fromkeys(("swap", "group", "role", "outside", "instead", "move", "cancel", "reject"), 0.6),
}


def reconsidered(sentences: Sequence[Sentence], *, has_steps: bool, is_document: bool) -> list[Sentence]:
    result = []
    for sentence in sentences:
        clauses: list[Clause] = []
        for index, clause in enumerate(sentence.clauses):
            clause = replace(
                clause,
                spans=tuple(
                    s for s in clause.spans if not DETERMINERS.issuperset(words_of(s.text)) or s.kind != "value"
                ),
            )
            odds = {
                code: share * _fit(code, clause, clauses, sentence.clauses[index + 1 :])
                for code, share in clause.odds.items()
                if (has_steps or code not in _NEED_STEPS) and not (is_document and code in _NOT_IN_DOCUMENTS)
            }
            if clause.odds:
                clause = _recoded(clause, odds or {"x": 1.0})
            elif is_document and clause.code in _NOT_IN_DOCUMENTS:
                clause = replace(clause, code="x")
            has_steps = has_steps or (bool(clause.one("action")) and clause.code not in ASIDES)
            clauses.append(clause)
        result.append(replace(sentence, clauses=tuple(clauses)))
    return result


def _fit(code: str, clause: Clause, before: Sequence[Clause], after: Sequence[Clause]) -> float:
    action, value = clause.one("action"), clause.words("value")
    names = [span for span in clause.spans if span.kind in ("doer", "object")]
    is_in_opened_branch = bool(before) and before[-1].code in _OPENERS and not before[-1].one("action")
    fit = _CAUTION.get(code, 1.0)
    match code:
        case "step" if not action:
            return 0.6 if clause.closes else 0.2
        case "step" if action and fold(action.text) in _STATES:
            return 0.05
        case "step" if not names and not before:
            return 0.6
        case "if" if not value:
            has_other_way = any(other.code in ("or", "both") for other in after)
            return (1 if has_other_way else 0.2 if is_in_opened_branch else 0.35) if action else 0.15
        case "fork" | "par" if not before and action and any(other.code == "par" for other in after):
            return 2 if code == "fork" else 0.3
        case "or" | "par" if is_in_opened_branch and not value and action:
            return 0.3
        case "if" | "or" if value and not is_pronoun(value):
            return 1.5
        case "late" | "remind" if duration(clause.text):
            return 1.5
        case "par" if value:
            return 0.2
        case "goto" if after and after[0].code == "end":
            return 0.15
        case "late" | "remind" | "delay" if not (duration(clause.text) or is_time(clause.text)):
            return fit * (0.6 if value and code == "late" else 0.3)
        case "wait" | "each" | "topic" | "rename" if not value and not action:
            return fit * 0.4
        case "who" | "to" | "me" | "same" | "role" | "outside" if not clause.one("doer"):
            return fit * 0.3
        case "after" | "before" if not action and not clause.one("pointer"):
            return 1.2 if value else 0.7
        case _ if code in ASIDES and action and clause.one("doer") and not all(is_pronoun(n.text) for n in names):
            return 0.7
    return fit


def _recoded(clause: Clause, weights: dict[str, float]) -> Clause:
    """The kinds of aside count together: they differ only in the note that they leave."""
    total = sum(weights.values())
    odds = {code: weight / total for code, weight in sorted(weights.items(), key=lambda item: -item[1])}
    code = next(iter(odds))
    asides = [code for code in odds if code in ASIDES]
    if code not in ASIDES and sum(odds[aside] for aside in asides) > odds[code]:
        code = asides[0]
    return replace(clause, code=code, odds=odds)
