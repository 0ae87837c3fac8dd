"""Compares the tagger with the corpus's own marks."""

from collections import Counter
from collections.abc import Iterator

from bpmn_studio.analyst.embedded.tagger import Tagger
from bpmn_studio.analyst.embedded.tags import SPAN_KINDS, UNMARKED_CODES, Clause, Sentence, Span
from training.markup import Conversation
from training.words import phrases_of, spelt


def canonical(sentence: Sentence) -> Sentence:
    """The sentence as a perfect tagger would give it."""
    phrases = phrases_of(sentence)
    text, ranges = spelt([word for phrase in phrases for word in phrase.words])
    places = iter(ranges)
    clauses = []
    for phrase in phrases:
        words = list(zip(phrase.words, places, strict=False))
        spans: list[Span] = []
        for word, (start, end) in words:
            if word.tag != "O":
                first = spans.pop().start if word.tag[0] == "I" else start
                spans.append(Span(word.tag[2:], first, end, text[first:end], word.trait))
        start, end = words[0][1][0], words[-1][1][1]
        clauses.append(Clause(phrase.code, start, end, text[start:end], tuple(spans), phrase.closes))
    return Sentence(text, tuple(clauses))


def paired_sentences(tagger: Tagger, talks: list[Conversation]) -> Iterator[tuple[Sentence, Sentence]]:
    for talk in talks:
        texts = [message.text for message in talk.messages]
        for index, message in enumerate(talk.messages):
            lines = "\n".join(sentence.text for sentence in message.sentences)
            found = tagger.tag(lines, texts[:index], message.asked)
            if len(found) == len(message.sentences):
                yield from zip(map(canonical, message.sentences), found, strict=True)


def _counterpart(gold: Clause, found: Sentence) -> Clause | None:
    head = gold.one("action") or gold.one("value") or gold
    middle = (head.start + head.end) // 2
    return next((clause for clause in found.clauses if clause.start <= middle <= clause.end), None)


def paired_clauses(tagger: Tagger, talks: list[Conversation]) -> Iterator[tuple[Clause, Clause | None]]:
    for gold, found in paired_sentences(tagger, talks):
        for clause in gold.clauses:
            yield clause, _counterpart(clause, found)


def tagging_report(tagger: Tagger, talks: list[Conversation]) -> str:
    """F1 of exact spans by kind, F1 of clause codes, and how often a code is right at each level of confidence."""
    gold_count: Counter[str] = Counter()
    found_count: Counter[str] = Counter()
    right: Counter[str] = Counter()
    levels: Counter[tuple[float, bool]] = Counter()
    for gold, found in paired_sentences(tagger, talks):
        wanted, given = (
            {(s.kind, s.start, s.end) for c in sentence.clauses if c.code not in UNMARKED_CODES for s in c.spans}
            for sentence in (gold, found)
        )
        for counter, spans in ((gold_count, wanted), (found_count, given), (right, wanted & given)):
            counter.update(kind for kind, _, _ in spans)
        for clause in gold.clauses:
            other = _counterpart(clause, found) or Clause("x", 0, 0, "")
            gold_count.update([clause.code, *"+" * bool(clause.closes)])
            found_count.update([other.code, *"+" * bool(other.closes)])
            right.update([clause.code] * (clause.code == other.code) + ["+"] * bool(clause.closes and other.closes))
            levels[max(x for x in (0, 0.5, 0.7, 0.9) if other.confidence >= x), clause.code == other.code] += 1

    def f1(name: str) -> str:
        return f"{name}={2 * right[name] / (gold_count[name] + found_count[name] or 1):.2f}({gold_count[name]})"

    def share(level: float) -> str:
        count = levels[level, True] + levels[level, False]
        return f">={level}: {levels[level, True] / (count or 1):.2f}({count})"

    accuracy = sum(count for (_, is_right), count in levels.items() if is_right) / (levels.total() or 1)
    codes = [name for name, count in gold_count.most_common() if name not in SPAN_KINDS and count >= 4]
    return "\n".join(
        [
            "span F1: " + " ".join(map(f1, SPAN_KINDS)),
            f"clause codes right: {accuracy:.3f} of {levels.total()}",
            "code F1: " + " ".join(map(f1, codes)),
            "right by confidence: " + "  ".join(map(share, (0, 0.5, 0.7, 0.9))),
        ]
    )
