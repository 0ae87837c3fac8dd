"""Names for steps, decisions and branches, made from the user's own words."""

import re
from dataclasses import dataclass

from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.verbs import clitic_of, infinitive, is_noun
from bpmn_studio.analyst.embedded.wording import (
    CONJUNCTIONS,
    DETERMINERS,
    is_negated,
    is_pronoun,
    number_in,
    without_determiners,
    word_set,
    words_of,
)
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised, fold, one_line
from bpmn_studio.locales.catalogue import say

MOST_LABEL_WORDS = 7
_DANGLING = (
    DETERMINERS | CONJUNCTIONS | {"of", "to", "for", "in", "with", "de", "del", "al", "en", "con", "para", "que"}
)
_NEVER_LAST = word_set("the a an of to from and or el la los las un una de del al y o")
_PARTICLES = {"up", "down", "out", "off", "back", "in", "on", "over", "away"}
_ARTICLE_FORMS = {
    **dict.fromkeys(("el", "un", "al", "del", "este", "ese", "lo"), "lo"),
    **dict.fromkeys(("la", "una", "esta", "esa"), "la"),
    **dict.fromkeys(("los", "unos", "estos", "esos"), "los"),
    **dict.fromkeys(("las", "unas", "estas", "esas"), "las"),
}
_EMPTY_SUBJECT = re.compile(
    r"^(?:(?:it|they|he|she|that)(?:['’]s|['’]re| is| are| was| were)|theyre|its|there(?:['’]s| is| are)|the) +", re.I
)
_NEGATION = re.compile(
    r"^no +(?=\w)|(?<=\bis)n['’]?t|(?<=\bare)n['’]?t|(?<=\bhas)n['’]?t|(?<=\bhave)n['’]?t| not\b", re.I
)
_ENGLISH_CLAUSE = re.compile(
    r"(?P<subject>(?:\S+ ){0,3}?\S+) (?P<verb>is|are|was|were|do|does|did|has|have|can|ca|will|wo)"
    r"(?P<not>n['’]?t| ?not)? (?P<rest>.+)"
)
_ENDS_ENGLISH_NOUN = re.compile(r"\w+(?:s|ed),?|are|come|arrive|from|in|by|at|for|that|with")
_ENDS_SPANISH_NOUN = re.compile(r"por|al?|en|con|para|que|se|y|es|llega|entra")
_UNITS = (
    (r"minut|\bmins?\b", "PT{}M"),
    (r"\bhour|\bhoras?\b|\bhrs?\b|\dh\b", "PT{}H"),
    (r"\bdays?\b|\bdias?\b", "P{}D"),
    (r"\bweek|\bsemana", "P{}W"),
    (r"\bmonth|\bmes(?:es)?\b", "P{}M"),
    (r"\byear|\banos?\b", "P{}Y"),
)
_CALENDAR = re.compile(
    r"day\b|\b(?:every|each|cada|daily|weekly|monthly|morning|night|month|mes|manana|noche|semana|lunes|martes|"
    r"miercoles|jueves|viernes|sabado|domingo|dias?|diario)\b"
)


def tidy(text: str, most: int = 9) -> str:
    """A short, capitalised name with no loose ends."""
    words = one_line(text).strip(" .,;:¿?¡!\"'“”«»").split()
    loose = _DANGLING if len(words) > most else _NEVER_LAST
    words = words[:most]
    while len(words) > 1 and (words[-1] in loose or not any(map(str.isprintable, words[-1].strip("-=>(")))):
        words.pop()
    return capitalised(" ".join(words).rstrip(",;:("))


def pronoun_for(thing: str, language: Language) -> str:
    """The pronoun that a later clause would use for this noun phrase."""
    words = words_of(thing) or [""]
    if language == "en":
        head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
        return "them" if head.endswith("s") and not head.endswith(("ss", "us", "is")) else "it"
    if article := next((word for word in words[:2] if word in _ARTICLE_FORMS), None):
        return _ARTICLE_FORMS[article]
    noun = next(iter(words_of(without_determiners(thing))), "")
    is_feminine = noun.removesuffix("s").endswith(("a", "ion", "ad", "ud"))
    return ("la" if is_feminine else "lo") + "s" * noun.endswith("s")


def object_of(clause: Clause, language: Language, recent: list[str]) -> str:
    """What the clause acts on. A pronoun stands for the latest of the `recent` things that agrees with it."""
    said = [span.text for span in clause.all("object")]
    if named := [text for text in said if not is_pronoun(text)]:
        return (
            " ".join(named[:2])
            if len(named) > 1 and " ".join(named[:2]) in clause.text and len(named[0].split()) == 1
            else named[0]
        )
    pronoun = fold(said[0]) if said else clitic_of(clause.words("action")) if language == "es" else ""
    if not pronoun or pronoun in ("le", "les", "todo", "everything", "him", "her", "us", "me", "nos"):
        return ""
    wanted = {"they": "them", "those": "them", "these": "them"}.get(pronoun, pronoun)
    if wanted not in ("it", "them", "lo", "la", "los", "las"):
        return recent[-1] if recent else ""
    return next((thing for thing in reversed(recent[-3:]) if pronoun_for(thing, language) == wanted), "")


def step_label(clause: Clause, thing: str, language: Language) -> str:
    """A verb and its object: "Firmar contrato"."""
    head, *particles = clause.words("action").split()
    if fold(head) == "se" and particles:
        head, *particles = particles
    verb = infinitive(head, language)
    rests = [span.text for span in clause.all("rest")]
    is_person = language == "es" and thing.lower().startswith("a ")
    thing = thing if is_person else without_determiners(thing)
    stays_noun = verb == head.lower() and ((is_noun(head) and not head.endswith("al")) or head.isupper())
    if stays_noun and language == "en" and not thing.startswith("of "):
        return tidy(" ".join([thing, head, *particles, *rests]), MOST_LABEL_WORDS)
    if not stays_noun and not is_person:
        thing = without_determiners(re.sub(r"^(?:of|del?) ", "", thing))
    if rests and rests[0].lower() in _PARTICLES:
        particles.append(rests.pop(0))
    if thing[:1].isupper() and clause.text.startswith(thing) and thing[1:].islower():
        thing = thing.lower()
    words = " ".join([head if stays_noun else verb, *particles, thing]).split()
    for rest in rests:
        shorter = [word for word in rest.split() if word.lower() not in ("the", "a", "an") or language == "es"]
        if len(words) + len(shorter) <= MOST_LABEL_WORDS:
            words += shorter
    return tidy(" ".join(words), MOST_LABEL_WORDS)


@dataclass(frozen=True)
class Decision:
    """A gateway's question, the answer that leads into the branch that was told, and the other answer."""

    question: str
    answer: str
    otherwise: str


def question_from(text: str, language: Language) -> str:
    return say("embedded.question", language, text=condition_label(text))


def condition_label(text: str) -> str:
    text = one_line(text)
    return tidy(without_determiners(_EMPTY_SUBJECT.sub("", text)) if len(text.split()) > 1 else text, 8)


def phrase_label(text: str) -> str:
    """ "When an order arrives" as the name of an event."""
    return tidy(re.sub(r"^(?:when(?:ever)?|once|cuando|en cuanto|que) +", "", one_line(text), flags=re.I), 10)


def subject_of(event: str, language: Language) -> str:
    """What an event happens to: "an invoice" in "an invoice arrives" and "llega una factura"."""
    words = event.split()
    first = next((index for index, word in enumerate(words[:4]) if fold(word) in DETERMINERS), None)
    if first is None or (language == "en" and first > 1):
        return ""
    ends = _ENDS_SPANISH_NOUN if language == "es" else _ENDS_ENGLISH_NOUN
    last = next((index for index in range(first + 2, len(words)) if ends.fullmatch(words[index].lower())), len(words))
    return " ".join(words[first : min(last, first + 4)]).strip(" ,.")


def _as_english_question(condition: str) -> tuple[str, bool] | None:
    """The condition with its verb in front, and whether it was negated."""
    found = _ENGLISH_CLAUSE.fullmatch(one_line(condition))
    if found is None or (found["verb"] in ("do", "does", "did", "has", "have") and not found["not"]):
        return None
    verb = {"ca": "can", "wo": "will"}.get(found["verb"], found["verb"])
    return f"{verb} {found['subject']} {found['rest']}", bool(found["not"])


def decision_for(condition: str, language: Language) -> Decision:
    yes, no = say("base.yes", language), say("base.no", language)
    if not words_of(condition):
        return Decision(say("embedded.is_needed", language), yes, no)
    if language == "en" and (turned := _as_english_question(condition)) and not is_negated(turned[0]):
        question = say("embedded.question", language, text=tidy(turned[0], 9))
        if turned[1] or not re.search(r"\d", condition):
            return Decision(question, *((no, yes) if turned[1] else (yes, no)))
        return Decision(question, condition_label(condition), say("embedded.else", language))
    affirmed = re.sub(r"\bno +(?=\w)", "", condition, count=1) if language == "es" else _NEGATION.sub("", condition)
    if affirmed != condition and not is_negated(affirmed) and not re.search(r"\b(?:do|does|did)\b", affirmed):
        return Decision(question_from(affirmed, language), no, yes)
    if is_negated(condition) or re.search(r"\d", condition):
        return Decision(question_from(condition, language), condition_label(condition), say("embedded.else", language))
    return Decision(question_from(condition, language), yes, no)


def duration(text: str) -> str | None:
    """A length of time in ISO 8601, if the text gives one."""
    plain = fold(text)
    form = next((form for pattern, form in _UNITS if re.search(pattern, plain)), None)
    count = number_in(re.sub(r"(?<=\d)(?=[a-z])", " ", plain)) or (1 if re.match(r"an? \w+$", plain) else None)
    return form.format(count) if form and count else None


def is_time(text: str) -> bool:
    return bool(_CALENDAR.search(fold(text)))
