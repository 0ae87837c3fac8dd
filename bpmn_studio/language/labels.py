"""Names for steps, events and decisions, made from someone's own words."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised, one_line, shortened
from bpmn_studio.language.folding import bare, fold, words
from bpmn_studio.language.lemmas import lemma
from bpmn_studio.language.lexicon import any_of, code_for, word_class
from bpmn_studio.language.quantities import ungrouped
from bpmn_studio.language.verbs import infinitive, is_noun
from bpmn_studio.language.vocabulary import is_negated
from bpmn_studio.locales.catalogue import say

LONGEST_STEP = 7
_LONGEST_QUESTION = 10


class Decision(NamedTuple):
    """A gateway's question, the answer that leads into the branch that was told, and the other answer."""

    question: str
    answer: str
    otherwise: str


def tidy(text: str, most: int = 9) -> str:
    """A short, capitalised name with no loose ends."""
    text = re.sub(r"[\"“”«»]", "", one_line(text))
    kept = re.sub(r" ?\([^)]*(?:\)|$)" if len(text.split()) > most else r" ?\([^)]*$", "", text)
    parts = (kept or text).strip(" .,;:¿?¡!'").split()
    loose = (
        word_class("determiner", "conjunction", "preposition", "loose") if len(parts) > most else word_class("loose")
    )
    parts = parts[:most]
    while len(parts) > 1 and (parts[-1] in loose or not any(map(str.isalnum, parts[-1].strip("€$£%") or "0"))):
        parts.pop()
    return capitalised(" ".join(parts).rstrip(",;:("))


def without_determiners(text: str) -> str:
    parts = text.split()
    while len(parts) > 1 and fold(parts[0]) in word_class("determiner"):
        parts.pop(0)
    return " ".join(parts)


def is_pronoun(text: str) -> bool:
    return text != "IT" and set(words(text)) <= word_class("pronoun", "preposition", "article")


def step_label(action: str, thing: str, rests: Sequence[str], language: Language) -> str:
    """A verb and its object: "Firmar contrato"."""
    head, *particles = re.sub(r"^se +(?=\w)", "", action, flags=re.I).split()
    verb, rests = infinitive(head, language), [*rests]
    if len(thing.split()) >= LONGEST_STEP:
        whole, thing = thing, re.split(rf"(?<=\w\w\w)(?:,| {any_of('detail')}\b)", thing, maxsplit=1)[0]
        thing = re.sub(rf"^{any_of('whether')} ", "", thing) if thing != whole and len(thing.split()) < 4 else thing
    is_person = language == "es" and thing.lower().startswith(("a ", "al "))
    stays_noun = verb == head.lower() and ((is_noun(head, language) and not head.endswith("al")) or head.isupper())
    is_complement = re.match(rf"(?:{any_of('of')}|del) ", thing)
    if stays_noun and language == "en" and not is_complement:
        return tidy(" ".join([without_determiners(thing), head, *particles, *rests]), LONGEST_STEP)
    if not is_person and not (is_complement and (stays_noun or (particles and language == "es"))):
        thing = without_determiners(thing[is_complement.end() :] if is_complement else thing)
    if rests and rests[0].lower() in word_class("particle"):
        particles.append(rests.pop(0))
    parts = " ".join([head if stays_noun else verb, *particles, thing]).split()
    for rest in rests:
        shorter = [word for word in rest.split() if language == "es" or word.lower() not in word_class("article")]
        if len(parts) + len(shorter) <= LONGEST_STEP or len(parts) == 1:
            parts += shorter
    return tidy(" ".join(parts), LONGEST_STEP)


def event_label(said: str) -> str:
    """ "When an order arrives" is "Order arrives"."""
    return tidy(without_determiners(re.sub(rf"^{any_of('when')} +", "", one_line(said), flags=re.I)), 10)


def is_time(text: str) -> bool:
    return bool(re.search(any_of("calendar"), fold(text)))


def process_name(name: str, lead: str, language: Language) -> str:
    """ "How we hire people" is "Hire people". `lead` is what was said in front of the name."""
    if found := re.search(rf"\b{any_of('how_we')} (\w+) (.+)", f"{lead}{name}", re.I):
        return tidy(f"{infinitive(found[1], language)} {found[2]}", 10)
    return tidy(without_determiners(re.sub(rf"^{any_of('of')} ", "", name)), 10)


def condition_in(said: str, lead: str) -> str:
    """With any "without" or "up to" that stands just in front of it."""
    qualifier = re.search(rf"\b{any_of('qualifier')} +$", lead, re.I)
    return qualifier[0].lower() + said if qualifier and said else said


def question_from(text: str, language: Language) -> str:
    text = re.sub(rf"^{any_of('whether')} +(?=\w+ \w)", "", one_line(text), flags=re.I)
    return say("embedded.question", language, text=tidy(text, _LONGEST_QUESTION))


def decision_for(condition: str, language: Language, lead: str = "") -> Decision:
    """After "unless", the branch is for when the condition does not hold."""
    yes, no = say("base.yes", language), say("base.no", language)
    asked, is_no = code_for("questions", language).asked(one_line(condition).strip("¿? ") or condition, lead)
    is_no ^= bool(re.search(rf"\b{any_of('unless')}\b", lead, re.I))
    return Decision(question_from(asked, language), *((no, yes) if is_no else (yes, no)))


def way_label(condition: str) -> str:
    """ "It is red" is "Red"."""
    subject = r"^(?:(?:it|they|he|she|that)(?:['’]s|['’]re| is| are| was| were)|its|there(?:['’]s| is| are)) +"
    return tidy(without_determiners(re.sub(subject, "", one_line(condition), flags=re.I)), 8)


def plain_condition(condition: str) -> str:
    """Bare, and without its "if": the form in which two wordings of a condition are compared."""
    return re.sub(rf"^{any_of('if')} (?=\w)", "", bare(condition))


def are_opposites(one: str, other: str, language: Language) -> bool:
    """Whether two conditions are the "yes" and the "no" of one question."""
    numbers = [set(re.findall(r"\d+", ungrouped(text))) for text in (one, other)]
    if all(numbers):
        return numbers[0] == numbers[1]
    forms = {fold(lemma(word, language)) for word in re.findall(r"\w+", f"{one} {other}")}
    return is_negated(one) != is_negated(other) or not word_class("good").isdisjoint(forms)


def subject_of(event: str, language: Language) -> str:
    """What an event happens to: "invoice" in "an invoice arrives" and "llega una factura"."""
    parts = event.split()
    at = next((index for index, word in enumerate(parts[:-1]) if fold(word) in word_class("determiner")), None)
    if at is None or (language == "en" and at > 1):
        return ""
    is_compound = language == "en" and len(parts) > at + 3 and not parts[at + 2].endswith(("s", "ed", "are"))
    return " ".join(parts[at + 1 : at + 2 + is_compound]).strip(",.").lower()


def complement(following: str, language: Language) -> str:
    """The short phrase that tells a step from its namesakes: "for drinks", after "takes an order"."""
    phrase = re.split(rf"[,.;:()]| {any_of('detail', 'and', 'or', 'if')}\b", following, maxsplit=1)[0].strip()
    is_short = re.match(rf"{any_of('complement')} ", phrase) and 1 < len(phrase.split()) <= 4
    is_purpose = any(
        infinitive(word, language) == word and language == "es" for word in re.findall(r"\w+[aei]r\b", phrase)
    )
    return phrase if is_short and not is_purpose and not is_pronoun(phrase) else ""


def adjacent_object(following: str) -> str:
    """The words just after a verb, as far as the next little word: a title has no article to show its object."""
    plain = re.split(r"[^\w\s'/-]", following, maxsplit=1)[0].split()
    little = word_class("determiner", "pronoun", "preposition", "conjunction", "asking", "particle", "passive")
    return " ".join(
        list(takewhile(lambda word: fold(word) not in little and not word.endswith(("ly", "mente")), plain))[:3]
    )


def as_proposal(changes: Sequence[str], language: Language) -> str:
    """What the studio would say that it had done, as something to do: "Removed X" is "Remove X"."""
    heads = (change.partition(" ") for change in changes)
    return shortened(
        "; ".join(
            f"{capitalised(infinitive(a, language)) if re.search('(?:ed|[éí])$', a) else a} {c}" for a, _, c in heads
        ),
        200,
    )
