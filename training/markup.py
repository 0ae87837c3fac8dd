"""Reads the corpus markup that MARKUP.md describes."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from bpmn_studio.analyst.embedded.segments import sentence_ranges, word_ranges
from bpmn_studio.analyst.embedded.tags import CODES, QUESTION_KINDS, UNMARKED_CODES, Clause, Sentence, Span

CORPUS = Path(__file__).parent / "corpus"

_HEAD = re.compile(r"(\+{0,2})([a-z]*)(?: |$)")
_MARK = re.compile(
    r"\*(?P<action>[^*]+)\*[@%$]?|<(?P<object>[^<>]+)>[+=]?|_(?P<rest>[^_]+)_"
    r"|\[(?P<doer>[^][]+)\][$!]?|\{(?P<value>[^{}]+)\}|~(?P<pointer>[^~]+)~"
)
_STRAY = re.compile(r"[*\[\]<{}_~]|(?<![-=])>")
_TRAITS = {
    ("doer", "$"): "system",
    ("doer", "!"): "outsider",
    ("action", "@"): "send",
    ("action", "%"): "receive",
    ("action", "$"): "automatic",
    ("object", "+"): "written",
    ("object", "="): "read",
}
_NEEDS = {
    "step": ("action",),
    "to": ("doer",),
    "who": ("doer",),
    "me": ("doer",),
    "same": ("doer",),
    "role": ("doer",),
    "topic": ("value",),
    "ans": ("value",),
}


class MarkupError(ValueError):
    pass


@dataclass(frozen=True)
class Message:
    sentences: tuple[Sentence, ...]
    asked: str = ""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


@dataclass
class Conversation:
    trade: str
    language: str
    is_document: bool = False
    file: str = ""
    messages: list[Message] = field(default_factory=list)


def parse_message(line: str, asked: str = "") -> Message:
    text = ""
    clauses = []
    for part in line.strip().split("|")[1:]:
        clause = _parse_clause(part, len(text))
        clauses.append(clause)
        text += clause.text + " "
    edges = {edge for word in word_ranges(text) for edge in word}
    for span in (span for clause in clauses for span in clause.spans):
        if span.start not in edges or span.end not in edges:
            raise MarkupError(f"mark whole words only: {span.text!r}")
    return Message(tuple(_sentence(text, start, end, clauses) for start, end in sentence_ranges(text)), asked)


def _parse_clause(part: str, offset: int) -> Clause:
    head = _HEAD.match(part)
    if not head or (code := head[2] or "step") not in CODES:
        raise MarkupError(f"unknown code (a plain step has a space after its bar): |{part[:30]}")
    body = " ".join(part[head.end() :].split())
    text, spans, done = "", [], 0
    for mark in _MARK.finditer(body):
        kind = str(mark.lastgroup)
        text += body[done : mark.start()]
        words = mark[kind].strip()
        start = offset + len(text)
        spans.append(Span(kind, start, start + len(words), words, _TRAITS.get((kind, mark[0][-1]), "")))
        text += words
        done = mark.end()
    text += body[done:]
    kinds = [span.kind for span in spans]
    if not text:
        raise MarkupError(f"a clause with no words: |{part}")
    if _STRAY.search(text):
        raise MarkupError(f"a mark is unclosed or inside another: |{part}")
    if kinds.count("action") > 1:
        raise MarkupError(f"two actions in one clause (add a bar, or use _rest_): |{part}")
    if kinds and code in UNMARKED_CODES:
        raise MarkupError(f"'{code}' takes no marks: |{part}")
    for kind in _NEEDS.get(code, ()):
        if kind not in kinds and not (code == "step" and head[1]):
            raise MarkupError(f"'{code}' needs a marked {kind} (words that are no step are |x): |{part}")
    return Clause(code, offset, offset + len(text), text, tuple(spans), len(head[1]))


def _sentence(text: str, start: int, end: int, clauses: list[Clause]) -> Sentence:
    """The clauses' parts within one sentence; a part that has none of its clause's marks is filler."""
    parts = []
    for clause in clauses:
        first, last = max(start, clause.start), min(end, clause.end)
        if first >= last:
            continue
        spans = tuple(
            replace(span, start=span.start - start, end=min(span.end, end) - start)
            for span in clause.spans
            if first <= span.start < last
        )
        is_filler = bool(clause.spans) and not spans
        code, closes = ("x", 0) if is_filler else (clause.code, clause.closes)
        parts.append(Clause(code, first - start, last - start, text[first:last], spans, closes))
    return Sentence(text[start:end], tuple(parts))


def parse_file(path: Path) -> tuple[list[Conversation], list[str]]:
    """A file's conversations, and its faults; a faulty line is left out."""
    conversations: list[Conversation] = []
    faults = []
    asked = ""
    for number, raw in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        line = raw.strip()
        try:
            if line.startswith("#"):
                trade, _, form = line[1:].partition(",")
                conversations.append(Conversation(trade.strip().lower(), path.name[:2], "document" in form, path.stem))
            elif line.startswith("?"):
                if (asked := line[1:].strip()) not in QUESTION_KINDS:
                    asked = ""
                    raise MarkupError(f"a question's kind is one of {', '.join(QUESTION_KINDS)}")
            elif line.startswith("|") and conversations:
                kind, asked = asked, ""
                conversations[-1].messages.append(parse_message(line, kind))
            elif line:
                raise MarkupError("a line starts with #, ? or |, and a file with '# trade'")
        except MarkupError as fault:
            faults.append(f"{path}:{number}: {fault}")
    return [conversation for conversation in conversations if conversation.messages], faults


def read_corpus(folder: Path = CORPUS) -> list[Conversation]:
    return [conversation for path in sorted(folder.glob("*.txt")) for conversation in parse_file(path)[0]]
