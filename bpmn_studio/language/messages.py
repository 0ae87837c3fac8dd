"""What a short message is, where its words alone settle that."""

import re

from bpmn_studio.base.language import LANGUAGES
from bpmn_studio.language.folding import bare, fold, words
from bpmn_studio.language.lemmas import is_known
from bpmn_studio.language.lexicon import any_of, entries, word_class
from bpmn_studio.language.quantities import ordinal, rank_of

LONGEST_NAME = 7
_PLACES = {
    **{"first_two": slice(2), "last_two": slice(-2, None), "last_but_one": slice(-2, -1)},
    **{"first_one": slice(1), "last_one": slice(-1, None)},
}


def command_in(message: str) -> str | None:
    """The intent of a message such as "undo", which is a command and nothing else."""
    commands = (entry for language in LANGUAGES for entry in entries("grammar", language)["commands"].items())
    is_asked = "?" in message
    return next((intent for intent, pattern in commands if not is_asked and re.fullmatch(pattern, bare(message))), None)


def has_words(message: str) -> bool:
    """Whether any of it is in the dictionary, or is a number."""
    return any(word.isdecimal() or is_known(word) for word in re.findall(r"\w+", message.lower()))


def may_be_a_name(message: str) -> bool:
    """A few words that are no greeting, no question and no sentence about someone."""
    said = words(message)
    if not 0 < len(said) <= LONGEST_NAME or "?" in message or not has_words(message):
        return False
    is_pronoun = said[0] in word_class("pronoun") - word_class("article")
    return word_class("chatter", "lead_in", "passive").isdisjoint(said) and not is_pronoun


def ends_in_this(clause: str) -> bool:
    """As "remove this one" does."""
    return bool(re.search(rf"\b{any_of('this_one')}$", bare(clause))) and len(words(clause)) < 6


def says_undo(message: str) -> bool:
    return bool(re.search(rf"\b{any_of('undo')}", bare(message)))


def opens_with(clause: str, pattern: str) -> bool:
    """`pattern` is the name of one in `grammar.toml`."""
    return bool(re.match(rf"{any_of(pattern)}\b", bare(clause)))


def holds(words: str, pattern: str) -> bool:
    return bool(re.search(rf"\b{any_of(pattern)}\b", bare(words)))


def places_in(clause: str) -> slice:
    """Which steps of all are named by "the last step", "the first two" or "the third box"."""
    said = fold(clause)
    if found := next((part for place, part in _PLACES.items() if re.search(rf"\b{any_of(place)}\b", said)), None):
        return found
    ranks = [rank for word in re.findall(rf"\b(\w+) {any_of('box')}\b", said) if (rank := ordinal(word))]
    return slice(ranks[0] - 1, ranks[0]) if len(ranks) == 1 else slice(0)


def step_number_in(clause: str) -> str | None:
    """The one step that is named as "step 3" or "paso tres". "Step 3:" only opens an item."""
    found = re.findall(rf"\b{any_of('step', 'activity')}s? (?:n[o°º.]* ?|#)?(\d+(?:\.\d+)?|[a-z]+)\b", fold(clause))
    numbers = [
        word if word[0].isdecimal() else str(rank_of(word)) for word in found if word[0].isdecimal() or rank_of(word)
    ]
    return numbers[0] if len(numbers) == 1 and not re.match(r"\w+ [\d.]+[:.]", clause) else None


def quoted_in(clause: str) -> set[str]:
    return {bare(name) for name in re.findall(r"[\"“«]([^\"”»]+)[\"”»]", clause)}


def new_name_in(clause: str) -> list[str]:
    """What follows the arrow or the colon in "second box: Draft menus", if there is one."""
    return re.findall(r"(?:->|=>|→|[=:]) *(\w.*)", clause)[:1]


def option_named(message: str, options: list[str], *, may_count: bool) -> int | None:
    """The option whose very words it is or, with `may_count`, whose number."""
    labels, said = [words(option) for option in options], words(message)
    if said in labels:
        return labels.index(said)
    if not (may_count and len(said) == 1 and said[0].isdecimal()):
        return None
    numbered = [index for index, label in enumerate(labels) if label[:1] == said]
    return next(iter(numbered or [index for index in range(len(labels)) if str(index + 1) == said[0]]), None)
