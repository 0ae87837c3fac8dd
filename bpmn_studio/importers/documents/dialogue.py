"""Leaves of a conversation what it says about the work: no talk of the meeting itself, and whole statements."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from bpmn_studio.base.language import Language
from bpmn_studio.importers.blocks import Block, Paragraph
from bpmn_studio.language.answers import is_agreement, statement_of
from bpmn_studio.language.detection import detect_language
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.language.roles import speaker_of

_FEWEST_TURNS = 3
_LONGEST_SENTENCE = 300
_STOP = re.compile(r"(?<=[.!?])(?<!\b[DMS]r\.)(?<!\b[DS]ra\.) (?=[¿¡A-ZÁÉÍÓÚÑ])")
_MEETING_TALK = re.compile(any_of("meeting_talk"), re.I)
_BETWEEN_US = re.compile(rf"\b{any_of('between_us')}\b", re.I)


@dataclass
class _Turn:
    speaker: str
    sentences: list[str]


def as_statements(blocks: list[Block]) -> list[Block]:
    """Anything but a conversation, in which people ask each other things, comes back as it was."""
    turns = {at: turn for at, block in enumerate(blocks) if (turn := _turn(block))}
    questions = Counter(t.speaker for t in turns.values() for sentence in t.sentences if sentence.endswith("?"))
    speakers = Counter(turn.speaker for turn in turns.values())
    if not questions or not 1 < len(speakers) < len(turns) or len(turns) < max(_FEWEST_TURNS, len(blocks) / 2):
        return blocks
    language = detect_language(" ".join(s for turn in turns.values() for s in turn.sentences)[:20_000]) or "en"
    interviewer = _interviewer(questions, [*turns.values()])
    for at, turn in turns.items():
        reply = turns.get(at + 1)
        _settle(turn, reply if reply and reply.speaker != turn.speaker else None, interviewer, language)
    kept: list[Block] = []
    for at, block in enumerate(blocks):
        if at not in turns or not isinstance(block, Paragraph):
            kept.append(block)
        elif turns[at].sentences:
            kept.append(replace(block, text=f"{turns[at].speaker}: {' '.join(turns[at].sentences)}"))
    return kept or blocks


def _turn(block: Block) -> _Turn | None:
    if not isinstance(block, Paragraph) or block.level is not None or not (speaker := speaker_of(block.text)):
        return None
    return _Turn(speaker, _STOP.split(block.text[len(speaker) + 2 :]))


def _interviewer(questions: Counter[str], turns: list[_Turn]) -> str:
    """Who asks most of the questions, and in at least half of their turns. There may be nobody."""
    speaker, count = questions.most_common(1)[0]
    own = [turn for turn in turns if turn.speaker == speaker]
    asking = sum(any(sentence.endswith("?") for sentence in turn.sentences) for turn in own)
    return speaker if 3 * count > 2 * questions.total() and 2 * asking >= len(own) else ""


def _settle(turn: _Turn, reply: _Turn | None, interviewer: str, language: Language) -> None:
    """Moves the turn's last question into the reply, and drops what is only about the meeting."""
    last = turn.sentences[-1]
    if reply and max(len(last), len(reply.sentences[0])) < _LONGEST_SENTENCE and not _MEETING_TALK.search(last):
        is_put = last.endswith("?") or (turn.speaker == interviewer and is_agreement(reply.sentences[0]))
        if is_put and (statement := statement_of(last, reply.sentences[0], reply.speaker, language)):
            reply.sentences[0] = statement
            turn.sentences.pop()
    turn.sentences = [
        sentence
        for sentence in turn.sentences
        if not (len(sentence.split()) < 14 and _MEETING_TALK.search(sentence))
        and not (turn.speaker == interviewer and not sentence.endswith("?") and _BETWEEN_US.search(sentence))
    ]
