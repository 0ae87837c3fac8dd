"""Marked sentences as labelled words, which is what is augmented and learnt from."""

from dataclasses import dataclass, replace

from bpmn_studio.analyst.embedded.segments import Range, word_ranges
from bpmn_studio.analyst.embedded.tags import Clause, Sentence

_LINKS = {"y", "e", "o", "u", "pero", "and", "or", "but", "then"}
_HEADED_BY_VALUE = ("if", "or", "each", "start", "depends")


@dataclass(frozen=True)
class Word:
    text: str
    is_spaced: bool = True
    tag: str = "O"
    trait: str = ""


@dataclass(frozen=True)
class Phrase:
    """A clause as words."""

    code: str
    closes: int
    words: tuple[Word, ...]

    def has(self, kind: str) -> bool:
        return any(word.tag == f"B-{kind}" for word in self.words)


def phrases_of(sentence: Sentence) -> list[Phrase]:
    """Where the markup allows two ways of writing the same thing, one is chosen."""
    ranges = word_ranges(sentence.text)
    phrases: list[Phrase] = []
    for clause in sentence.clauses:
        words = tuple(_word(sentence.text, clause, at) for at in ranges if clause.start <= at[0] < clause.end)
        for phrase in _split(Phrase(clause.code, clause.closes, words)) if words else ():
            _append(phrases, phrase)
    return phrases


def spelt(words: list[Word]) -> tuple[str, list[Range]]:
    text, ranges = "", []
    for word in words:
        text += " " * (word.is_spaced and bool(text))
        ranges.append((len(text), len(text) + len(word.text)))
        text += word.text
    return text, ranges


def _word(text: str, clause: Clause, at: Range) -> Word:
    word = Word(text[at[0] : at[1]], at[0] == 0 or text[at[0] - 1] == " ")
    for span in clause.spans:
        if span.start <= at[0] < span.end:
            return replace(word, tag=f"{'B' if at[0] == span.start else 'I'}-{span.kind}", trait=span.trait)
    return word


def _split(phrase: Phrase) -> list[Phrase]:
    """A condition in front of its step is a clause of its own."""
    words = phrase.words
    kinds = [word.tag[2:] for word in words if word.tag[0] == "B"]
    if phrase.code not in _HEADED_BY_VALUE or "action" not in kinds or kinds[0] != "value":
        return [phrase]
    other = next(index for index, word in enumerate(words) if word.tag[2:] not in ("", "value"))
    cut = max(index for index in range(other) if words[index].tag != "O") + 1
    cut = next((index + 1 for index in range(cut, other) if words[index].text in (",", ":", "->", "?")), cut)
    return [replace(phrase, words=words[:cut]), Phrase("step", 0, words[cut:])]


def _append(phrases: list[Phrase], phrase: Phrase) -> None:
    last = phrases[-1] if phrases else None
    if last and last.code == "step" and not last.has("action") and not last.has("value"):
        phrases[-1] = Phrase(phrase.code, max(last.closes, phrase.closes), last.words + phrase.words)
    elif last and last.code == phrase.code == "x" and not phrase.closes:
        phrases[-1] = replace(last, words=last.words + phrase.words)
    elif last and len(last.words) > 1 and last.words[-1].tag == "O" and last.words[-1].text in _LINKS:
        phrases[-1:] = [replace(last, words=last.words[:-1]), replace(phrase, words=last.words[-1:] + phrase.words)]
    else:
        phrases.append(phrase)
