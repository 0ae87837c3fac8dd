"""Whether a message answers the pending question. One that does not is read as a new message."""

from collections.abc import Sequence
from dataclasses import replace

from bpmn_studio.analyst.embedded import corrections
from bpmn_studio.analyst.embedded.labels import phrase_label, tidy, trigger_of
from bpmn_studio.analyst.embedded.steps import lead_in, stated_doer
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import (
    COMMAND_CODES,
    CORRECTION_CODES,
    NOTE_CODES,
    QUESTION_CODES,
    VERDICT_CODES,
    Clause,
    Sentence,
)
from bpmn_studio.analyst.embedded.things import note_subject
from bpmn_studio.analyst.embedded.verbs import is_known
from bpmn_studio.analyst.embedded.wording import key_words, overlap, words_of
from bpmn_studio.process.edits import Insert, SetStart
from bpmn_studio.process.questions import Answer, Question

_FRAGMENT_WORDS = 9
_STEP_ANSWERS = ("step", "to", "end", "goto", "wait", "delay")
_ROLE_ANSWERS = ("to", "who", "me", "ans", "ref", "step", "auto")
_NO_ANSWERS = {*COMMAND_CODES, *QUESTION_CODES, *VERDICT_CODES, *CORRECTION_CODES, "yes", "no", "hi"} - {"topic", "me"}


def kind_of(question: Question | None) -> str:
    """The kind of question, as the tagger knows it."""
    if question is None:
        return ""
    if question.expects in ("role", "option"):
        return "who" if question.expects == "role" else "yesno"
    if question.expects == "text":
        return "start" if any(isinstance(edit, SetStart) for edit in question.template) else "name"
    return "next" if question.template == [Insert(blocks=[])] else "else"


def take_answer(story: Story, question: Question, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Takes the answer, if there is one, off the front of the message. Returns the rest."""
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    said = [clause for clause in clauses if clause.code not in ("x", "hi", *NOTE_CODES)] or clauses
    if not said:
        return sentences
    story.quote = text = " ".join(sentence.text for sentence in sentences)
    if (option := _option_named(story, question, text, clauses)) is not None:
        story.give_answer(Answer(option=option))
        return []
    lead = said[1] if said[0].code in ("yes", "no") and len(said) > 1 else said[0]
    fragment = text if _is_fragment(story, text, clauses) else ""
    if question.expects == "text" and (answer := _text(story, question, lead, fragment)):
        story.give_answer(answer)
        return [] if fragment else _without(sentences, lead)
    if question.expects == "role" and (role := _role(story, question, lead, fragment)):
        story.give_answer(Answer(text=role))
        return [] if fragment else _without(sentences, lead)
    if question.expects == "steps" and fragment and not lead.one("action") and (role := stated_doer(story, lead)):
        story.answer, story.memory.next_doer = Answer(text=role), role
        return []
    if kind_of(question) == "else" and lead.code in _STEP_ANSWERS and not lead.closes and len(sentences) < 3:
        sentence = next(sentence for sentence in sentences if any(clause is lead for clause in sentence.clauses))
        story.is_answering = sentence.answering > (0.8 if lead_in(lead) else 0.3)
    meant = next((index for index, option in enumerate(question.choices) if option.means == said[0].code), None)
    goes_on = kind_of(question) == "next" and lead is not said[0] and lead.code not in ("done", "end")
    if meant is not None and not story.is_answering and not goes_on:
        story.give_answer(Answer(option=meant))
    return sentences


def count_as_answer(story: Story, open_end: str | None) -> None:
    """A lone step at the open end is the answer to "and after that?"."""
    first = next(iter(story.edits), None)
    if kind_of(story.request.question) == "next" and not story.answer and isinstance(first, Insert):
        is_at_the_end = first.before is None and first.after == open_end
        if is_at_the_end and len(story.new_steps) == 1 and first.blocks[0].block == "step":
            story.answer = Answer(blocks=first.blocks)
            story.edits.pop(0)


def _without(sentences: Sequence[Sentence], clause: Clause) -> list[Sentence]:
    return [replace(s, clauses=tuple(other for other in s.clauses if other is not clause)) for s in sentences]


def _is_fragment(story: Story, text: str, clauses: list[Clause]) -> bool:
    """A few real words that give no order and ask nothing."""
    words = words_of(text)
    is_gibberish = any(c.code == "unclear" for c in clauses) and not any(is_known(w, story.language) for w in words)
    is_other = any(clause.code in _NO_ANSWERS for clause in clauses)
    actions = sum(bool(clause.one("action")) for clause in clauses)
    return len(words) <= _FRAGMENT_WORDS and actions < 2 and not is_gibberish and not is_other and "?" not in text


def _option_named(story: Story, question: Question, text: str, clauses: list[Clause]) -> int | None:
    """The option that a short message repeats, gives the number of, or paraphrases."""
    labels = [words_of(option.label) for option in question.choices]
    words = words_of(text)
    if words in labels:
        return labels.index(words)
    if question.expects != "option" or not labels:
        return None
    if len(words) == 1 and words[0].isdecimal():
        numbered = [index for index, label in enumerate(labels) if label[:1] == words]
        in_order = [index for index in range(len(labels)) if str(index + 1) == words[0]]
        return next(iter(numbered or in_order), None)
    if not _is_fragment(story, text, clauses) or any(c.one("action") and c.one("doer") for c in clauses):
        return None
    said = key_words(text, story.language)
    fits = [
        max(overlap(said, key_words(option.label, story.language)), story.finder.likeness(text, option.label))
        for option in question.choices
    ]
    best, *others = sorted(fits, reverse=True)
    return fits.index(best) if best >= 0.6 and best - max(others, default=0) > 0.15 else None


def _role(story: Story, question: Question, lead: Clause, fragment: str) -> str | None:
    if lead.one("doer") and lead.code in _ROLE_ANSWERS:
        is_narrative = lead.code in ("to", "step", "me") and not fragment and bool(lead_in(lead))
        is_about_it = not story.names_a_step(lead) or _names_one_of(story, lead, question.about)
        return stated_doer(story, lead) if is_about_it and not is_narrative else None
    if fragment and not lead.one("action") and lead.code not in NOTE_CODES and len(words_of(fragment)) < 5:
        return story.cast.role(lead.words("value") or fragment.strip(" ."), story.lanes)
    return None


def _names_one_of(story: Story, clause: Clause, steps: list[str]) -> bool:
    found, is_sure = corrections.candidates(story, replace(clause, code="who"))
    return is_sure and found[0] in steps


def _text(story: Story, question: Question, lead: Clause, fragment: str) -> Answer | None:
    """A trigger, a condition, an outcome or a name, in the user's whole phrase."""
    is_start = kind_of(question) == "start"
    value = trigger_of(lead) if is_start else lead.words("value")
    is_whole_step = bool(lead.one("action")) and lead.code != "ans" and (lead.code != "start" or len(lead_in(lead)) > 1)
    if is_whole_step:
        return None
    if fragment and (lead.code != "x" or len(words_of(fragment)) < 6):
        is_all_of_it = len(words_of(value)) >= len(words_of(fragment)) / 2 and not lead.one("action")
        phrase = value if is_all_of_it else fragment
    elif value and lead.code in ("ans", "start" if is_start else "end"):
        phrase = value
    else:
        return None
    if is_start:
        note_subject(story, phrase)
    return Answer(text=phrase_label(phrase) if is_start else tidy(phrase, 12))
