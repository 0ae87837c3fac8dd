"""Whether two names are those of one role."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import DamerauLevenshtein

from bpmn_studio.base.language import Language
from bpmn_studio.language import vocabulary
from bpmn_studio.language.folding import bare, fold, words
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.labels import tidy, without_determiners
from bpmn_studio.language.lemmas import is_known
from bpmn_studio.language.lexicon import any_of, word_class
from bpmn_studio.language.likeness import meaning, overlap
from bpmn_studio.language.verbs import infinitive

_OF = f"^{any_of('of')} "


def is_same_role(first: str, second: str, language: Language, *, or_part: bool = False) -> bool:
    """But for a plural, a slip, initials or "department". With `or_part`, "the manager" is "the sales manager" too."""
    if or_part and (bare(first) == bare(second) or overlap(meaning(first, language), meaning(second, language)) == 1):
        return True
    one, other = (vocabulary.content_words(vocabulary.without(role, "unit")) for role in (first, second))
    if not one or not other:
        return False
    if sorted(one) == sorted(other) or _stands_for(first, other) or _stands_for(second, one):
        return True
    differing = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    if len(one) != len(other) or len(differing) != 1:
        return False
    # One letter tells Employer from Employee, and Level 1 from Level 2: a slip is inside a long word.
    word, twin = differing[0]
    is_long = word.isalpha() and twin.isalpha() and min(len(word), len(twin)) > 5
    is_long = is_long and not (is_known(word) and is_known(twin))
    return is_long and word[0] == twin[0] and word[-1] == twin[-1] and DamerauLevenshtein.distance(word, twin) == 1


def role_name(said: str) -> str:
    """ "Someone from the sales team" is "Sales team"."""
    name = tidy(without_determiners(re.sub(rf"^{any_of('member_of')} +", "", said.strip(), flags=re.I)), 6)
    return " ".join(word.upper() if fold(word) in word_class("initials") else word for word in name.split())


def known_role(name: str, known: Sequence[str], language: Language) -> str | None:
    """The first of the known roles that this is, or else the first that it is short for: "the desk", "Hire desk"."""
    same = (other for other in known if fold(other) == fold(name) or is_same_role(name, other, language))
    return next(same, None) or next((other for other in known if _is_short_for(name, other, language)), None)


def _is_short_for(name: str, other: str, language: Language) -> bool:
    ours, theirs = (vocabulary.content_words(vocabulary.without(role, "unit")) for role in (name, other))
    if len(ours) == len(theirs) == 1:
        short, long = sorted((*ours, *theirs), key=len)
        return (3 <= len(short) <= min(5, len(long) - 3) and long.startswith(short)) or long == f"{short}ist"
    if not ours or len(ours) >= len(theirs) or word_class("deputy").intersection(words(other)):
        return False
    is_head_first = language == "es" or bool(re.search(f" {any_of('of')} ", other))
    return ours == (theirs[: len(ours)] if is_head_first else theirs[-len(ours) :])


def _stands_for(initials: str, name: tuple[str, ...]) -> bool:
    """HR for Human Resources, and RR. HH. for Recursos Humanos."""
    letters = re.sub(_OF, "", vocabulary.without(initials, "unit")).replace(" ", "")
    return len(name) > 1 and letters in ("".join(w[0] for w in name), "".join(w[0] * 2 for w in name))


def speaker_in(said: str) -> str | None:
    """ "i" or "we", if the words are the speaker's for themselves."""
    own = words(said) if len(words(said)) < 4 else ()
    return next((key for key in ("i", "we") if word_class(key).intersection((*own[:1], *own[-1:]))), None)


def speaker_of(paragraph: str) -> str:
    """Who speaks, in a paragraph that opens as "Ana Ruiz: "."""
    found = re.match(r"([^\W\d][^:.!?]{0,40}): ", paragraph)
    return found[1] if found and len(found[1].split()) <= 4 else ""


def is_first_person(verb: str, language: Language) -> bool:
    """Whether a verb needs no "I" in front of it to be the speaker's: "reviso", "pedimos"."""
    is_verb = infinitive(verb, language) != verb.lower()
    return is_verb and bool(re.search(rf"{any_of('first_person_ending')}$", verb.lower())) and language == "es"


def column_role(paragraph: str) -> str:
    """Who a table's row names, in a paragraph that ends as "(Responsible: Sales)"."""
    found = re.search(r"\(([^():]{1,40}): ([^()]{1,80})\)\.?$", paragraph)
    return found[2] if found and meaning_of(found[1], "column") in ("who", "area") else ""
