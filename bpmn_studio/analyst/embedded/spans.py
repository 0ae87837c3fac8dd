"""Mends marked spans that cannot be whole, such as an object that ends in "the"."""

import re
from dataclasses import replace

from bpmn_studio.analyst.embedded.tags import CORRECTION_CODES, Clause, Span
from bpmn_studio.analyst.embedded.wording import ARTICLES, CONJUNCTIONS, PREPOSITIONS, is_pronoun, word_set, words_of

_UNFINISHED = ARTICLES | PREPOSITIONS | CONJUNCTIONS | {"del", "al", "misma", "mismo", "our"}
_PARTICLES = word_set("in on by")
_ADVERBS = word_set("again too first next then instead afterwards later after also")
_HELPING_VERBS = word_set("has have gets get tried decide decides needs")
_NEXT_WORDS = re.compile(r"(?: +(?!(?:and|then|y|luego|to|for|para)\b)[^\s,;:.()]+){1,3}")


def mended(clause: Clause) -> Clause:
    spans: list[Span] = []
    for span in _without_false_objects(clause):
        last = spans[-1] if spans else None
        if last and last.kind == span.kind != "action" and last.end + 1 == span.start and _goes_on(last, span):
            spans[-1] = _stretched(clause, last, span.end)
        else:
            spans.append(span)
    ends = [*(span.start for span in spans[1:]), clause.end]
    finished = (_finished(clause, span, end) for span, end in zip(spans, ends, strict=False))
    return _with_modifier(replace(clause, spans=tuple(filter(None, finished))))


def _without_false_objects(clause: Clause) -> list[Span]:
    """In "they jet wash it", "jet" belongs to the verb."""
    spans, action = list(clause.spans), clause.one("action")
    objects = clause.all("object")
    if action is None:
        return spans
    spans = [span for span in spans if span not in objects or span.text.lower() not in _HELPING_VERBS]
    front = objects[0] if len(objects) > 1 and objects[-1].start > action.start else None
    is_bare_word = front in spans and front and front.end + 1 == action.start and " " not in front.text
    if front and is_bare_word and clause.one("doer") and not is_pronoun(front.text):
        spans.remove(front)
        spans[spans.index(action)] = replace(action, start=front.start, text=f"{front.text}-{action.text}")
    return spans


def _with_modifier(clause: Clause) -> Clause:
    """ "The damage check" names a step by its object too."""
    action = clause.one("action")
    if action is None or clause.one("object") or clause.code not in CORRECTION_CODES:
        return clause
    found = re.search(r"\b[Tt]he (\w+) $", clause.text_before(action))
    is_free = found and all(
        span.start >= action.start or span.end <= clause.start + found.start() for span in clause.spans
    )
    if not found or not is_free:
        return clause
    modifier = Span("object", clause.start + found.start(1), clause.start + found.end(1), found[1])
    return replace(clause, spans=tuple(sorted((*clause.spans, modifier), key=lambda span: span.start)))


def _goes_on(span: Span, following: Span) -> bool:
    words, next_words = words_of(span.text) or [""], words_of(following.text) or [""]
    if words[-1] in _UNFINISHED and not (span.kind == "object" and words[-1] in ("la", "las", "los")):
        return True
    return span.kind == "object" and not is_pronoun(span.text) and next_words[0] not in ARTICLES | {"nuestras", "sus"}


def _stretched(clause: Clause, span: Span, end: int) -> Span:
    return replace(span, end=end, text=clause.text[span.start - clause.start : end - clause.start])


def _finished(clause: Clause, span: Span, room: int) -> Span | None:
    words = words_of(span.text)
    left = clause.text[span.end - clause.start : room - clause.start].rstrip(" .,;")
    lacks_its_noun = (
        span.kind == "rest" and words[-2:-1] in (["the"], ["a"], ["an"]) and re.fullmatch(r" [a-z]+(?<!ly)", left)
    )
    if lacks_its_noun and left.strip() not in _ADVERBS:
        return _stretched(clause, span, span.end + len(left))
    is_clitic = span.kind == "object" and words in (["la"], ["las"], ["los"])
    if (
        span.kind in ("action", "pointer")
        or not words
        or words[-1] not in _UNFINISHED
        or is_clitic
        or span.text.lower() == "él"
    ):
        return span
    more = _NEXT_WORDS.match(clause.text[span.end - clause.start : room - clause.start].rstrip())
    if more and span.text[-1].isalpha() and (span.kind != "doer" or _UNFINISHED.issuperset(words)):
        return _stretched(clause, span, span.end + more.end())
    is_empty = _UNFINISHED.issuperset(words) and not _PARTICLES.issuperset(words) and words != ["el"]
    return None if is_empty else span
