"""From the encoder's scores for each word to clauses and spans."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bpmn_studio.analyst.embedded.segments import Range
from bpmn_studio.analyst.embedded.tags import (
    CODES,
    MOST_CLOSED,
    SPAN_TAGS,
    TRAITS,
    UNMARKED_CODES,
    Clause,
    Sentence,
    Span,
)

Scores = NDArray[np.float32]
WordSpan = tuple[str, int, int]

HEADS = {
    "tag": len(SPAN_TAGS),
    "trait": len(TRAITS),
    "opens": 2,
    "code": len(CODES),
    "closes": MOST_CLOSED + 1,
    "answers": 2,
    "code_cue": len(CODES),
    "closes_cue": MOST_CLOSED + 1,
}
HEAD_COLUMNS = {
    name: slice(end - size, end) for (name, size), end in zip(HEADS.items(), accumulate(HEADS.values()), strict=True)
}

_NO_OPENING = -1.5
_ARTICLES = {
    "doer": ("the", "a", "an", "el", "la", "los", "las", "un", "una"),
    "object": ("the", "a", "an", "el", "un"),
}
_KEPT_CODES = 4
_CODE_WEIGHT = 0.3
_LEAST_RECOVERED = 0.04
_LEAST_DOER = 0.1
_TRAITS_OF = {"doer": ("system", "outsider"), "action": ("send", "receive", "automatic"), "object": ("written", "read")}
_NEEDED_SPAN = {"step": "action", "to": "doer", "who": "doer", "me": "doer", "topic": "value", "ans": "value"}


def log_softmax(scores: Scores) -> Scores:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Scores = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def best_spans(scores: Scores, tags: Sequence[str] = SPAN_TAGS) -> list[WordSpan]:
    """The likeliest tags in which every I- continues a span of its kind (Viterbi), as (kind, first, past last)."""
    barred = np.array([[-1e4 * (b[0] == "I" and a[2:] != b[2:]) for b in tags] for a in tags], dtype=np.float32)
    best = scores[0] + barred[0]
    trail = []
    for row in scores[1:]:
        options = best[:, None] + barred
        trail.append(options.argmax(axis=0))
        best = options.max(axis=0) + row
    path = [int(best.argmax())]
    for back in reversed(trail):
        path.append(int(back[path[-1]]))
    spans: list[WordSpan] = []
    for index, tag in enumerate(tags[step] for step in reversed(path)):
        if tag[0] == "B":
            spans.append((tag[2:], index, index + 1))
        elif tag[0] == "I":
            spans[-1] = (tag[2:], spans[-1][1], index + 1)
    return spans


def decode(text: str, words: Sequence[Range], scores: Scores, temperature: float = 1.0) -> Sentence:
    heads = {name: log_softmax(scores[:, columns]) for name, columns in HEAD_COLUMNS.items()}
    spans = _mended(best_spans(heads["tag"]), heads)
    spans = _past_articles(spans, [text[start:end].lower() for start, end in words])
    clauses = []
    for first, last in _clause_ranges(heads, spans):
        inside = [span for span in spans if first <= span[1] < last]
        codes = _of_clause(scores[first:last], "code") / temperature
        likeliest = np.argsort(-codes)[:_KEPT_CODES]
        odds = np.exp(log_softmax(codes[likeliest]))
        ranked = {CODES[index]: float(share) for index, share in zip(likeliest, odds, strict=True)}
        code = next(iter(ranked))
        if (needed := _NEEDED_SPAN.get(code)) and all(kind != needed for kind, _, _ in inside):
            inside = _with_recovered(needed, inside, heads["tag"], first, last)
        if code == "step" and all(kind != "doer" for kind, _, _ in inside):
            recovered = _with_recovered("doer", inside, heads["tag"], first, last, _LEAST_DOER)
            inside = recovered if set(inside) <= set(recovered) else inside
        closing = np.exp(log_softmax(_of_clause(scores[first:last], "closes") / temperature))
        closes = int(closing[1:].argmax()) + 1 if closing[0] < 0.5 else 0
        marked = tuple(_span(text, words, span, heads["trait"]) for span in inside)
        start, end = words[first][0], words[last - 1][1]
        kept = () if code in UNMARKED_CODES and ranked[code] > 0.98 else marked
        sureness = float(1 - closing[0]), _marking_odds(heads["tag"][first:last])
        clauses.append(Clause(code, start, end, text[start:end], kept, closes, ranked, *sureness))
    answering = np.exp(log_softmax(heads["answers"].mean(axis=0)))[1]
    return Sentence(text, tuple(clauses), float(answering))


def _marking_odds(tags: Scores) -> float:
    """1 if every word is clearly an action, a doer or neither; 0 if some word is as likely to be one as not."""
    kinds = ([SPAN_TAGS.index(f"{edge}-{kind}") for edge in "BI"] for kind in ("action", "doer"))
    return float(min(np.abs(2 * np.exp(tags[:, columns]).sum(axis=1) - 1).min() for columns in kinds))


def _mended(spans: list[WordSpan], heads: dict[str, Scores]) -> list[WordSpan]:
    """Where no clause begins, two halves of a name are one, and of two actions the less likely is not one."""
    opening = heads["opens"][:, 1] - heads["opens"][:, 0]
    as_action = heads["tag"][:, SPAN_TAGS.index("B-action")]
    mended: list[WordSpan] = []
    for kind, first, last in spans:
        same = next((i for i in reversed(range(len(mended))) if mended[i][0] == kind), None)
        if same is None or opening[mended[same][2] : first + 1].max() > _NO_OPENING:
            mended.append((kind, first, last))
        elif kind in ("doer", "value") and mended[same][2] == first:
            mended[same] = (kind, mended[same][1], last)
        elif kind != "action":
            mended.append((kind, first, last))
        elif as_action[first] > as_action[mended[same][1]]:
            mended[same] = ("object", *mended[same][1:])
            mended.append((kind, first, last))
        else:
            mended.append(("object", first, last))
    return mended


def _past_articles(spans: list[WordSpan], words: list[str]) -> list[WordSpan]:
    """A bare article is no name: it takes in the free word that follows."""
    starts = {first for _, first, _ in spans} | {len(words)}
    return [
        (kind, first, last + (last == first + 1 and last not in starts and words[first] in _ARTICLES.get(kind, ())))
        for kind, first, last in spans
    ]


def _of_clause(scores: Scores, head: str) -> Scores:
    """All of a clause's words have a say, and one word, such as "otherwise", may outweigh the rest."""
    total: Scores = scores[:, HEAD_COLUMNS[head]].mean(axis=0) + scores[:, HEAD_COLUMNS[f"{head}_cue"]].max(axis=0)
    return total


def _clause_ranges(heads: dict[str, Scores], spans: list[WordSpan]) -> list[Range]:
    """The best cut into clauses that splits no span, with one code and at most one action in each."""
    count = len(heads["code"])
    opening = heads["opens"][:, 1] - heads["opens"][:, 0]
    actions = np.zeros(count + 1)
    for kind, first, last in spans:
        opening[first + 1 : last] = -1e4
        actions[first + 1 :] += kind == "action"
    totals = np.vstack([np.zeros(len(CODES)), heads["code"].cumsum(axis=0)])
    best = np.zeros(count + 1)
    cuts = [0]
    for last in range(1, count + 1):
        options = best[:last] + opening[:last] + _CODE_WEIGHT * (totals[last] - totals[:last]).max(axis=1)
        options -= 1e3 * (actions[last] - actions[:last] > 1)
        cuts.append(int(options.argmax()))
        best[last] = options.max()
    ranges = []
    while count:
        ranges.append((cuts[count], count))
        count = cuts[count]
    return ranges[::-1]


def _with_recovered(
    kind: str, spans: list[WordSpan], tags: Scores, first: int, last: int, least: float = _LEAST_RECOVERED
) -> list[WordSpan]:
    """Adds the likeliest span of a kind that the clause's code calls for, unless there is hardly a sign of one."""
    begins, goes_on = (np.exp(tags[:, SPAN_TAGS.index(f"{edge}-{kind}")]) for edge in "BI")
    start = first + int(begins[first:last].argmax())
    if begins[start] < least:
        return spans
    end = start + 1
    while end < last and goes_on[end] > 0.3:
        end += 1
    trimmed = [(k, a, min(b, start)) if a < start else (k, max(a, end), b) for k, a, b in spans]
    return sorted([*(span for span in trimmed if span[1] < span[2]), (kind, start, end)], key=lambda span: span[1])


def _span(text: str, words: Sequence[Range], span: WordSpan, traits: Scores) -> Span:
    kind, first, last = span
    scores = traits[first:last].mean(axis=0)
    trait = max(("", *_TRAITS_OF.get(kind, ())), key=lambda name: scores[TRAITS.index(name)])
    start, end = words[first][0], words[last - 1][1]
    return Span(kind, start, end, text[start:end], trait)
