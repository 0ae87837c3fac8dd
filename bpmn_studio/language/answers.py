"""A question and its short answer as one statement: "Who pays it?", "Treasury" is "Treasury pays it"."""

import re
from itertools import pairwise

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised
from bpmn_studio.language.folding import fold, words
from bpmn_studio.language.lexicon import any_of, word_class
from bpmn_studio.language.roles import speaker_in
from bpmn_studio.language.sentences import as_step
from bpmn_studio.language.verbs import is_verb_form

_LONGEST_NAME = 6
_OPENING = re.compile(rf"(?:[¿¡]?{any_of('opening')},? )*[¿¡]?", re.I)
_WHO = re.compile(rf"{any_of('asks_who')} (.+)", re.I)
_WHAT_IF = re.compile(rf"({any_of('asks_what_if')}) ([^,]+)(?:, .*)?", re.I)
_WHAT_THEY_DO = re.compile(any_of("asks_what_they_do"), re.I)
_AGREEMENT = re.compile(rf"{any_of('agrees')}(?:,? {any_of('agrees')})*", re.I)
_DOER = re.compile(rf"(?:{any_of('before_the_doer')} )?(.+?)(?: {any_of('after_the_doer')})?", re.I)


def is_agreement(sentence: str) -> bool:
    return bool(_AGREEMENT.fullmatch(sentence.strip(".!¡ ")))


def statement_of(question: str, answer: str, speaker: str, language: Language) -> str | None:
    """None where the answer stands by itself, or says nothing sure. `speaker` is who answers."""
    asked, said = (_OPENING.sub("", text, count=1).strip(".!? ") for text in (question, answer))
    if is_agreement(answer):
        statement = _affirmed(asked, speaker, language)
    elif not said or answer.endswith("?") or re.search(rf"\b{any_of('unsure')}$", said, re.I):
        return None
    elif who := _WHO.fullmatch(asked):
        statement = _with_doer(who[1], said, speaker, language)
    elif case := _WHAT_IF.fullmatch(asked):
        rest = re.sub(rf"^{any_of('in_that_case')},? ", "", said, flags=re.I)
        is_whole = re.search(rf"\b{any_of('in_case')} ", said, re.I)
        statement = said if is_whole else f"{case[1].split()[-1]} {case[2]}, {_in_mid_sentence(rest)}"
    elif task := _WHAT_THEY_DO.fullmatch(asked):
        doer, rest = task[task.lastindex or 0], re.sub(rf"^{any_of('he')} ", "", said, flags=re.I)
        statement = f"{_as_answered(doer, speaker)} {_in_mid_sentence(rest)}" if as_step(rest, (), language) else None
    else:
        return None
    return statement and f"{capitalised(statement)}."


def _in_mid_sentence(text: str) -> str:
    first = text.partition(" ")[0]
    return text if first == "I" or not first.istitle() else text[0].lower() + text[1:]


def _as_answered(doer: str, speaker: str) -> str:
    return speaker if fold(doer) == "you" else doer


def _with_doer(deed: str, said: str, speaker: str, language: Language) -> str | None:
    found = _DOER.fullmatch(said)
    parts = words(found[1]) if found else ()
    if not found or not 0 < len(parts) <= _LONGEST_NAME or word_class("negation").intersection(parts):
        return None
    if len(parts) == 1 and speaker_in(found[1]):
        return f"{speaker} {deed}"
    actions = {fold(word) for word in deed.split()[:2] if is_verb_form(word, language)}
    # A name has no object in it, and does not repeat the question's verb.
    has_object = any(
        word in word_class("determiner", "pronoun") and before not in word_class("preposition", "conjunction")
        for before, word in pairwise(parts)
    )
    is_told = parts[0] in word_class("i", "we") or actions.intersection(parts)
    return None if has_object or is_told else f"{found[1]} {deed}"


def _affirmed(asked: str, speaker: str, language: Language) -> str | None:
    asked = re.sub(rf", ¿?{any_of('tag')}$", "", asked, flags=re.I)
    auxiliary = re.match(rf"{any_of('asks_whether')} ", asked, re.I) if language == "en" else None
    parts = asked[auxiliary.end() if auxiliary else 0 :].split()
    if len(parts) < 3 or re.match(rf"{any_of('open_question')}\b", " ".join(parts), re.I):
        return None
    if auxiliary and fold(auxiliary[0]) == "does":
        first = 2 if fold(parts[0]) in word_class("determiner") else 1
        little = word_class("determiner", "pronoun", "preposition", "particle")
        verbs = (at for at in range(first, len(parts) - 1) if fold(parts[at + 1]) in little)
        if (at := next((at for at in verbs if is_verb_form(parts[at], language)), None)) is not None:
            parts[at] = re.sub(r"(?<=[^aeiou])ys$", "ies", re.sub(r"(?<=[sxho])s$", "es", f"{parts[at]}s"))
    return " ".join([_as_answered(parts[0], speaker), *parts[1:]])
