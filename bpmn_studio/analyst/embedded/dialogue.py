"""What a tagged message is for: its intent, its answer to the pending question, and its edits."""

from collections.abc import Sequence
from typing import Literal

from bpmn_studio.analyst.embedded import corrections
from bpmn_studio.analyst.embedded.assembler import assemble
from bpmn_studio.analyst.embedded.labels import tidy
from bpmn_studio.analyst.embedded.mentions import Likeness
from bpmn_studio.analyst.embedded.roles import role_name
from bpmn_studio.analyst.embedded.steps import lead_in, stated_doer
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import BRANCH_CODES, CORRECTION_CODES, ORDER_CODES, Clause, Sentence
from bpmn_studio.analyst.embedded.wording import key_words, number_in, overlap, words_of
from bpmn_studio.analyst.protocol import Intent, ProcessQuery, Reading, Request
from bpmn_studio.base.language import Language
from bpmn_studio.process.edits import AttachNote, Describe, Insert, SetStart
from bpmn_studio.process.questions import Answer, Question

MOST_QUESTIONS = 2
_COMMANDS: dict[str, Intent] = {
    "cancel": "cancel",
    "rewind": "go_back",
    "undo": "undo",
    "redo": "redo",
    "reject": "reject",
    "approve": "approve",
    "summary": "summary",
    "qbpmn": "bpmn_question",
    "why": "why_ask",
    "dunno": "dont_know",
    "skip": "skip",
    "done": "finished",
}
_QUERIES: dict[str, Literal["who", "after", "before", "why", "role", "other"]] = {
    "qwho": "who",
    "qafter": "after",
    "qbefore": "before",
    "qwhy": "why",
    "qrole": "role",
    "qother": "other",
}
_CONTENT = (*ORDER_CODES, *BRANCH_CODES, *CORRECTION_CODES)
_STEP_ANSWERS = ("step", "to", "end", "goto", "wait", "delay")
_FRAGMENT_WORDS = 7


def kind_of(question: Question | None) -> str:
    """The kind of question, as the tagger knows it."""
    if question is None:
        return ""
    if question.expects in ("role", "option"):
        return "who" if question.expects == "role" else "yesno"
    if question.expects == "text":
        return "start" if any(isinstance(edit, SetStart) for edit in question.template) else "name"
    return "next" if _asks_for_next(question) else "else"


def interpret(request: Request, sentences: Sequence[Sentence], likeness: Likeness, language: Language) -> Reading:
    story = Story(request, likeness, language)
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    if request.question and not request.is_document:
        sentences = _take_answer(story, request.question, sentences)
    codes = set() if request.is_document else {clause.code for clause in clauses}
    command = next((intent for code, intent in _COMMANDS.items() if code in codes), None)
    open_end = story.branches.tail(None)
    assemble(story, sentences)
    _count_as_answer(story, open_end)
    has_changes = story.answer or any(not isinstance(edit, AttachNote | Describe) for edit in story.edits)
    if command in ("undo", "redo", "go_back") and not _is_overruled(story, clauses):
        left = [clause.text for clause in clauses if clause.code in _CONTENT and story.names_a_step(clause)]
        return Reading(
            intent=command, turns_back=_turns_back(clauses), unused=left if has_changes else [], memory=request.memory
        )
    query = None if request.is_document else _query(story, clauses)
    asked = [doubt.question for doubt in sorted(story.doubts, key=lambda doubt: doubt.confidence)]
    asked = [question for question in asked if all(map(story.branches.has, question.about))]
    asked = [
        question for question in asked[: MOST_QUESTIONS * 2] if all(story.allows(o.edits) for o in question.choices)
    ]
    return Reading(
        intent=_intent(story, command, query, codes, bool(has_changes)),
        edits=story.edits,
        answer=story.answer,
        query=query,
        questions=asked[:MOST_QUESTIONS],
        unused=list(dict.fromkeys(filter(None, story.unused))),
        thoughts=" ".join(f"[{'+' * clause.closes}{clause.code}] {clause.text}" for clause in clauses)[:2000],
        confidence=min((clause.confidence for clause in clauses), default=1.0),
        memory=story.memory.model_dump(exclude_defaults=True),
    )


def _is_overruled(story: Story, clauses: list[Clause]) -> bool:
    """In "scrap that, the manager signs it", the correction that follows says what to undo."""
    doubted = all(clause.confidence < 0.9 for clause in clauses if clause.code in ("undo", "redo"))
    return bool(story.edits) and (doubted or any(c.code in ("who", "instead", "rename", "move") for c in clauses))


def _intent(
    story: Story, command: Intent | None, query: ProcessQuery | None, codes: set[str], has_changes: bool
) -> Intent:
    if command == "finished" or (story.has_ended and not story.new_steps and not story.answer):
        return "finished"
    if has_changes or story.request.is_document:
        return "answer" if story.answer else "edit" if story.is_correction else "describe"
    if query:
        return "process_question"
    if command and command not in ("undo", "redo", "go_back"):
        return command
    if "topic" in codes and story.edits:
        return "topic"
    if story.is_correction and story.doubts:
        return "edit"
    if (
        story.edits
        or story.doubts
        or (codes & {"x", "me", "same", "ref", "to", "fork", "depends", "or", "both"} and not story.unused)
    ):
        return "describe"
    return "off_topic" if codes & {"hi", "pain", "wish", "fact"} and not story.unused else "unclear"


def _turns_back(clauses: list[Clause]) -> int:
    counts = (number_in(clause.words("value")) for clause in clauses if clause.code in ("rewind", "undo"))
    return next((count for count in counts if count), 1)


def _query(story: Story, clauses: list[Clause]) -> ProcessQuery | None:
    clause = next((clause for clause in clauses if clause.code in _QUERIES), None)
    if clause is None:
        return None
    if clause.code == "qrole":
        role = story.doer_of(clause)
        return ProcessQuery(kind="role", targets=[lane.id for lane in story.artifact.lanes if lane.name == role])
    if clause.code == "qother" and not clause.spans:
        return ProcessQuery(kind="other")
    found, is_sure = corrections.candidates(story, clause)
    if not is_sure:
        found = [match.id for match in story.matches(clause) if match.score >= 0.5]
    story.memory.named = found[0] if found else story.memory.named
    return ProcessQuery(kind=_QUERIES[clause.code], targets=found)


def _take_answer(story: Story, question: Question, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Takes the answer to the pending question off the front of a message, if it has one. Returns the rest."""
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    said = [clause for clause in clauses if clause.code not in ("x", "hi", "pain", "wish", "fact")] or clauses
    if not said:
        return sentences
    text = " ".join(sentence.text for sentence in sentences)
    story.quote = text
    if (option := _option_named(story, question, text, clauses)) is not None:
        story.give_answer(Answer(option=option))
        return []
    lead = said[0]
    if lead.code in ("yes", "no") and len(said) > 1:
        lead = said[1]
    is_fragment = len(words_of(text)) <= _FRAGMENT_WORDS and len(clauses) == 1
    answer = _short_answer(story, question, lead, is_fragment)
    if answer:
        story.give_answer(answer)
        return [Sentence(s.text, tuple(c for c in s.clauses if c is not lead)) for s in sentences]
    if question.expects == "steps" and lead.code in _STEP_ANSWERS and not lead.closes and not _asks_for_next(question):
        sentence = next(sentence for sentence in sentences if any(clause is lead for clause in sentence.clauses))
        story.is_answering = len(sentences) < 3 and sentence.answering > (0.7 if lead_in(lead) else 0.25)
    if question.expects == "steps" and len(said) == 1 and lead.code == "to" and (role := stated_doer(story, lead)):
        story.answer = Answer(text=role) if is_fragment else None
    meant = next((i for i, option in enumerate(question.choices) if option.means == said[0].code), None)
    if (
        meant is not None
        and not story.is_answering
        and (lead is said[0] or said[0].code == "yes" or not question.choices[meant].follow_up)
    ):
        story.give_answer(Answer(option=meant))
    return sentences


def _asks_for_next(question: Question) -> bool:
    """ "And after that?" has no place of its own: the story just goes on."""
    return question.template == [Insert(blocks=[])]


def _count_as_answer(story: Story, open_end: str | None) -> None:
    """A lone step at the open end is the answer to "and after that?"."""
    question, first = story.request.question, next(iter(story.edits), None)
    if question and _asks_for_next(question) and not story.answer and isinstance(first, Insert):
        is_at_the_end = first.before is None and first.after == open_end
        if is_at_the_end and len(story.new_steps) == 1 and first.blocks[0].block == "step":
            story.answer = Answer(blocks=first.blocks)
            story.edits.pop(0)


def _option_named(story: Story, question: Question, text: str, clauses: list[Clause]) -> int | None:
    """The option that a short message repeats, gives the number of, or paraphrases."""
    labels = [words_of(option.label) for option in question.choices]
    words = words_of(text)
    if words in labels:
        return labels.index(words)
    if len(words) == 1 and words[0].isdecimal() and question.expects == "option":
        numbered = [index for index, label in enumerate(labels) if label[:1] == words]
        return next(iter(numbered), int(words[0]) - 1 if words[0] in map(str, range(1, len(labels) + 1)) else None)
    is_other = any(
        c.code in (*_COMMANDS, *_QUERIES, *CORRECTION_CODES, "yes", "no") and c.confidence > 0.7 for c in clauses
    )
    is_whole_step = any(c.one("action") and c.one("doer") for c in clauses)
    if question.expects != "option" or len(words) > _FRAGMENT_WORDS or is_other or is_whole_step or not labels:
        return None
    said = key_words(text, story.language)
    fits = [
        max(overlap(said, key_words(option.label, story.language)), story.finder.likeness(text, option.label))
        for option in question.choices
    ]
    best, *others = sorted(fits, reverse=True)
    return fits.index(best) if best >= 0.6 and best - max(others, default=0) > 0.15 else None


def _short_answer(story: Story, question: Question, lead: Clause, is_fragment: bool) -> Answer | None:
    is_shapeless = (
        is_fragment and lead.code in ("x", "unclear", "ans", "to", "topic", "ref") and lead.odds.get("unclear", 0) < 0.8
    )
    if question.expects == "role":
        is_about_it = not lead.one("action") or corrections.candidates(story, lead)[0][:1] == question.about[:1]
        if lead.one("doer") and lead.code in ("to", "who", "me", "ans", "ref", "step", "auto") and is_about_it:
            is_narrative = (
                lead.code in ("to", "step") and not is_fragment and bool(lead_in(lead)) and len(story.request.text) > 60
            )
            return Answer(text=role) if not is_narrative and (role := stated_doer(story, lead)) else None
        if is_shapeless and lead.code != "x":
            return Answer(text=story.cast.role(lead.words("value") or lead.text, story.lanes) or role_name(lead.text))
    if question.expects == "text":
        is_start = kind_of(question) == "start"
        if lead.one("value") and lead.code in ("ans", "start" if is_start else "end", "topic" if is_fragment else ""):
            return Answer(text=tidy(lead.words("value"), 12))
        if is_shapeless or (
            is_fragment
            and lead.code in ("if", "or", "fact", "late", "delay", "wait", "start" if not lead.one("action") else "")
        ):
            return Answer(text=tidy(lead.words("value") or lead.text, 12))
        if is_start and lead.code in ("start", "step", "after") and lead.one("action") and not story.branches.steps:
            begins = min(span.start for span in lead.spans)
            story.give_answer(Answer(text=tidy(lead.text[begins - lead.start :], 9)))
    return None
