"""Whether a message answers the pending question. One that does not is read as a new message."""

from collections.abc import Callable

from bpmn_studio.analyst.embedded.building.naming import Names
from bpmn_studio.analyst.embedded.codes import ASIDES, NOTES, STORY
from bpmn_studio.analyst.embedded.parsing.state import Move, State
from bpmn_studio.language.folding import words
from bpmn_studio.language.labels import event_label, tidy
from bpmn_studio.language.likeness import meaning, overlap
from bpmn_studio.language.messages import option_named
from bpmn_studio.process.edits import Insert, SetStart
from bpmn_studio.process.questions import Answer, Question

_FRAGMENT_WORDS = 9
_MAY_ANSWER = (*STORY, *ASIDES, "ans", "topic", "me", "who", "unclear")


def kind_of(question: Question | None) -> str:
    """The kind of question, as the model knows it."""
    if question is None:
        return ""
    if question.expects in ("role", "option"):
        return "who" if question.expects == "role" else "yesno"
    if question.expects == "text":
        return "start" if any(isinstance(edit, SetStart) for edit in question.template) else "name"
    return "next" if question.template == [Insert(blocks=[])] else "else"


def answer_in(
    question: Question, state: State, names: Names, likeness: Callable[[str, str], float]
) -> tuple[Answer | None, bool]:
    """The option, role or text that the message gives, and whether that is all that it says."""
    scene = names.scores.scene
    said = [move for move in state.moves if move.code not in ("x", "hi", *NOTES)] or [*state.moves]
    text = scene.text.source.strip()
    is_fragment = len(words(text)) <= _FRAGMENT_WORDS and len(names.blocks) < 2 and "?" not in text
    is_fragment &= all(move.code in _MAY_ANSWER for move in said)
    if (option := _option(question, text, names, likeness if is_fragment else None)) is not None:
        return Answer(option=option), True
    lead = said[1] if said[0].code in ("yes", "no") and len(said) > 1 else said[0]
    if question.expects == "text" and (phrase := _text(question, lead, names, text * is_fragment)):
        return Answer(text=phrase), is_fragment or len(said) == 1
    is_who = question.expects == "role" or (question.expects == "steps" and is_fragment and lead.code == "to")
    if is_who and (role := _role(question, lead, names, text * is_fragment)):
        return Answer(text=role), is_fragment or lead is said[-1]
    meant = next((index for index, option in enumerate(question.choices) if option.means == said[0].code), None)
    goes_on = question.expects == "steps" and lead is not said[0] and lead.code not in ("done", "end")
    return (Answer(option=meant), len(said) == 1) if meant is not None and not goes_on else (None, False)


def _option(question: Question, text: str, names: Names, likeness: Callable[[str, str], float] | None) -> int | None:
    """The option that a short message repeats, gives the number of, or paraphrases."""
    if (named := option_named(text, question.options, may_count=question.expects == "option")) is not None:
        return named
    if question.expects != "option" or not question.options:
        return None
    if (
        likeness is None
        or text.strip(" .").isdecimal()
        or any(c.one("action") and c.one("doer") for c in names.scores.scene.clauses)
    ):
        return None
    ours = meaning(text, names.language)
    fits = [max(overlap(ours, meaning(o.label, names.language)), likeness(text, o.label)) for o in question.choices]
    best, *others = sorted(fits, reverse=True)
    return fits.index(best) if best >= 0.7 and best - max(others, default=0) > 0.15 else None


def _role(question: Question, lead: Move, names: Names, fragment: str) -> str | None:
    scene = names.scores.scene
    clause = scene.clause(lead.unit)
    is_about_it = scene.is_known(lead.link) and scene.elements[lead.link].id in question.about
    if lead.code in ("to", "me", "ans") or (
        lead.code in ("who", "ref", "auto") and (is_about_it or not clause.one("action"))
    ):
        bare = fragment if len(words(fragment)) < 5 and not clause.one("action") else ""
        return names.stated_role(lead.unit) or names.role(clause.words("value") or bare.strip(" ."))
    return None


def _text(question: Question, lead: Move, names: Names, fragment: str) -> str | None:
    """A trigger, a condition, an outcome or a name, in the user's whole phrase."""
    clause, is_start = names.scores.scene.clause(lead.unit), kind_of(question) == "start"
    value = clause.words("value")
    if lead.unit in names.blocks and (lead.code != "start" or not fragment):
        return None
    if fragment and (lead.code not in ("x", "unclear") or (len(words(fragment)) < 4 and lead.code == "x")):
        phrase = value if len(words(value)) >= len(words(fragment)) / 2 and not clause.one("action") else fragment
    elif value and lead.code in ("ans", "start" if is_start else "end"):
        phrase = value
    else:
        return None
    return event_label(phrase) if is_start else tidy(phrase, 12)
