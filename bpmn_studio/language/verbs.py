"""The dictionary form of a word that names an action."""

from functools import lru_cache

from bpmn_studio.base.language import Language
from bpmn_studio.language.lexicon import code_for, word_class


@lru_cache(maxsize=8192)
def infinitive(word: str, language: Language) -> str:
    """A word that is no known verb, and does not look like one, comes back as it was."""
    head, hyphen, last = word.lower().rpartition("-")
    if last in word_class("particle"):
        head, hyphen, last = "", "", word.lower()
    return head + hyphen + str(code_for("verbs", language).infinitive(last))


def is_noun(word: str, language: Language) -> bool:
    return bool(code_for("verbs", language).is_noun(word))


def is_verb_form(word: str, language: Language) -> bool:
    """Whether it can be read as a verb. Many nouns can."""
    return bool(code_for("verbs", language).is_infinitive(infinitive(word, language)))
