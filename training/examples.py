"""Windows of labelled words, drawn afresh for every epoch."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.pieces import Window, cut, question_pieces
from bpmn_studio.analyst.embedded.tags import ANSWER_CODES, CODES, QUESTION_KINDS, SPAN_TAGS, TRAITS
from training.augment import Recombiner, Typist, Verbs
from training.connectives import Linker
from training.markup import Conversation
from training.pet import PET_TAGS, PetSentence
from training.words import Phrase, Word, phrases_of, spelt

IGNORED = -100
TARGETS = ("tag", "trait", "opens", "code", "closes", "answers", "pet")
_STRAY_QUESTION_ODDS = 0.3
_ELSE_QUESTION_ODDS = 0.12
_RUN_ON_ODDS = 0.06

Turn = tuple[str, list[list[Phrase]]]


@dataclass
class Example:
    """`labels` has a row for each word, with a column for each of TARGETS; `places` says where the word is."""

    window: Window = field(default_factory=Window)
    places: list[int] = field(default_factory=list)
    labels: list[tuple[int, ...]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


def is_held_out(conversation: Conversation, one_in: int = 16) -> bool:
    """The split is by trade. The everyday chats of one language mirror the other's, so all of those are taught."""
    return "everyday" not in conversation.file and zlib.crc32(conversation.trade.encode()) % one_in == 0


class Examples:
    def __init__(self, tokenizer: Tokenizer, conversations: list[Conversation], verbs: Verbs | None = None) -> None:
        self._tokenizer = tokenizer
        self._talks = [
            (
                talk.language,
                talk.trade,
                [(message.asked, [phrases_of(s) for s in message.sentences]) for message in talk.messages],
            )
            for talk in conversations
        ]
        self._recombiner = Recombiner(
            [
                (language, phrase)
                for language, _, messages in self._talks
                for _, sentences in messages
                for sentence in sentences
                for phrase in sentence
            ],
            verbs,
        )

    def draw(self, random: Random) -> Iterator[Example]:
        for language, trade, messages in self._talks:
            typist, linker = Typist.draw(random), Linker(language, trade, random)
            example, room = Example(), random.randint(90, 170)
            for index, (asked, sentences) in enumerate(_with_else_questions(messages, random)):
                kind = asked or _stray_question(index, sentences, random)
                question = question_pieces(self._tokenizer, kind)
                for number, sentence in enumerate(_run_on(sentences, random)):
                    varied = linker.reword([self._recombiner.vary(language, phrase, random) for phrase in sentence])
                    phrases = [typist.type(phrase, random) for phrase in varied]
                    pieces = cut(self._tokenizer, *spelt([word for phrase in phrases for word in phrase.words]))
                    if example.places and len(example.window.ids) + len(pieces.ids) > room:
                        yield example
                        example, room = Example(), random.randint(70, 170)
                    if number == 0 or not example.places:
                        example.window.begin_message(question)
                    example.places += example.window.add(pieces)
                    answers = _answers(asked, sentence[0]) if kind == "else" and number == 0 else IGNORED
                    for phrase in phrases:
                        example.labels += _labels(phrase, answers)
                        # A long aside should not outweigh a short clause.
                        example.weights += [(7 / len(phrase.words)) ** 0.7] * len(phrase.words)
            yield example


def pet_examples(tokenizer: Tokenizer, documents: list[list[PetSentence]], room: int = 80) -> Iterator[Example]:
    for document in documents:
        example = Example()
        for sentence in document:
            pieces = cut(tokenizer, *spelt([Word(text, text not in ",.;:)") for text in sentence.words]))
            if example.places and len(example.window.ids) + len(pieces.ids) > room:
                yield example
                example = Example()
            if not example.places:
                example.window.begin_message()
            example.places += example.window.add(pieces)
            example.labels += [(*[IGNORED] * (len(TARGETS) - 1), PET_TAGS.index(tag)) for tag in sentence.tags]
            example.weights += [1.0] * len(sentence.tags)
        yield example


def _stray_question(index: int, sentences: list[list[Phrase]], random: Random) -> str:
    """People go on talking past a question, so any later message may follow one."""
    if index == 0 or random.random() > _STRAY_QUESTION_ODDS or sentences[0][0].code in (*ANSWER_CODES, "unclear"):
        return ""
    return random.choice((*QUESTION_KINDS, "else", "else"))


def _with_else_questions(messages: list[Turn], random: Random) -> Iterator[Turn]:
    """Now and then "otherwise, X" becomes the answer "X" to the question of what happens otherwise."""
    for asked, sentences in messages:
        start = 0
        for index, (lead, *rest) in enumerate(sentences):
            if lead.code == "or" and not lead.has("action") and rest and random.random() < _ELSE_QUESTION_ODDS:
                if index > start:
                    yield asked, sentences[start:index]
                sentences = [*sentences[:index], rest, *sentences[index + 1 :]]
                asked, start = "else", index
        yield asked, sentences[start:]


def _answers(asked: str, lead: Phrase) -> int:
    """Only steps leave any doubt about whether they answer the question."""
    return int(bool(asked) and not lead.closes) if lead.code in ("step", "to", "x", "end", "goto", "if") else IGNORED


def _run_on(sentences: list[list[Phrase]], random: Random) -> list[list[Phrase]]:
    """Now and then, two sentences become one."""
    joined: list[list[Phrase]] = []
    for sentence in sentences:
        last = joined[-1][-1] if joined else None
        is_short = bool(joined) and sum(len(phrase.words) for phrase in (*joined[-1], *sentence)) < 60
        if last and is_short and last.words[-1] == Word(".", False) and random.random() < _RUN_ON_ODDS:
            joined[-1][-1] = Phrase(last.code, last.closes, (*last.words[:-1], Word(random.choice(",,;"), False)))
            lead, *rest = sentence[0].words
            lowered = Word(lead.text.lower() if lead.tag == "O" else lead.text, True, lead.tag, lead.trait)
            joined[-1] += [Phrase(sentence[0].code, sentence[0].closes, (lowered, *rest)), *sentence[1:]]
        else:
            joined.append(list(sentence))
    return joined


def _labels(phrase: Phrase, answers: int) -> list[tuple[int, ...]]:
    return [
        (
            SPAN_TAGS.index(word.tag),
            TRAITS.index(word.trait) if word.tag[2:] in ("doer", "action", "object") else IGNORED,
            int(index == 0),
            CODES.index(phrase.code),
            phrase.closes,
            answers,
            IGNORED,
        )
        for index, word in enumerate(phrase.words)
    ]
