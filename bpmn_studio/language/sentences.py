"""A step's name and doer from a plain sentence, as a procedure's table has them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bpmn_studio.base.language import Language
from bpmn_studio.language.folding import fold, words
from bpmn_studio.language.labels import step_label, without_determiners
from bpmn_studio.language.lemmas import lemma
from bpmn_studio.language.lexicon import any_of, word_class
from bpmn_studio.language.verbs import infinitive, is_verb_form

_BEFORE_THE_VERB = re.compile(rf"(?:{any_of('must')} )*", re.I)
_PAST_THE_OBJECT = re.compile(rf"[,.;:(]| {any_of('and', 'if')} ", re.I)


class Step(NamedTuple):
    label: str
    role: str


def as_step(sentence: str, roles: Iterable[str], language: Language) -> Step | None:
    """None unless it opens with its verb, or with one of the roles and then its verb."""
    rest = without_determiners(sentence)
    named = (role for role in roles if role and words(rest)[: len(words(role))] == words(role))
    role = max(named, key=len, default="")
    rest = " ".join(rest.split()[len(role.split()) :]) if role else sentence
    parts = _BEFORE_THE_VERB.sub("", rest, count=1).split()
    if len(parts) > 1 and fold(parts[0]) in word_class("pronoun") and (role or _is_only_a_verb(parts[1], language)):
        parts.pop(0)
    if not parts or not _is_action(parts[0], language):
        return None
    if len(parts) > 2 and fold(parts[1]) in word_class("conjunction") and _is_action(parts[2], language):
        # Two verbs share the object: "Receives and checks the order".
        second = _label(parts[2:], language)
        return Step(f"{_label(parts[:1], language)} {parts[1]} {second[:1].lower()}{second[1:]}", role)
    return Step(_label(parts, language), role)


def _label(parts: list[str], language: Language) -> str:
    thing = _PAST_THE_OBJECT.split(" ".join(parts[1:]), maxsplit=1)[0]
    return step_label(parts[0].strip(".,;:"), thing, [], language)


def _is_action(word: str, language: Language) -> bool:
    little = word_class("determiner", "pronoun", "preposition", "passive", "asking", "conjunction")
    return fold(word) not in little and is_verb_form(word.strip(".,;:"), language)


def _is_only_a_verb(word: str, language: Language) -> bool:
    """ "La devuelve" opens with a pronoun, and "la secretaria" with an article."""
    return lemma(word, language) == infinitive(word, language) != word
