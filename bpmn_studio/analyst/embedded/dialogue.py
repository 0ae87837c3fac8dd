"""What a tagged message is for: its intent, its answer to the pending question, and its edits."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal

from bpmn_studio.analyst.embedded import corrections
from bpmn_studio.analyst.embedded.answers import count_as_answer, take_answer
from bpmn_studio.analyst.embedded.assembler import assemble
from bpmn_studio.analyst.embedded.mentions import Likeness
from bpmn_studio.analyst.embedded.plausibility import reconsidered
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import BRANCH_CODES, CORRECTION_CODES, ORDER_CODES, Clause, Sentence
from bpmn_studio.analyst.embedded.wording import number_in
from bpmn_studio.analyst.protocol import Intent, ProcessQuery, Reading, Request
from bpmn_studio.base.language import Language
from bpmn_studio.process.edits import AttachNote, Describe
from bpmn_studio.process.questions import Question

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


def interpret(request: Request, sentences: Sequence[Sentence], likeness: Likeness, language: Language) -> Reading:
    story = Story(request, likeness, language)
    sentences = reconsidered(sentences, has_steps=bool(story.branches.steps), is_document=request.is_document)
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    if request.question and not request.is_document:
        sentences = take_answer(story, request.question, sentences)
    codes = set() if request.is_document else {clause.code for clause in clauses}
    command = next((intent for code, intent in _COMMANDS.items() if code in codes), None)
    open_end = story.branches.tail(None)
    assemble(story, sentences)
    count_as_answer(story, open_end)
    has_changes = story.answer or any(not isinstance(edit, AttachNote | Describe) for edit in story.edits)
    if command in ("undo", "redo", "go_back") and not _is_overruled(story, clauses):
        left = [clause.text for clause in clauses if clause.code in _CONTENT and story.names_a_step(clause)]
        return Reading(
            intent=command, turns_back=_turns_back(clauses), unused=left if has_changes else [], memory=request.memory
        )
    query = None if request.is_document else _query(story, clauses)
    return Reading(
        intent=_intent(story, command, query, codes, bool(has_changes)),
        edits=story.edits,
        answer=story.answer,
        query=query,
        questions=[] if request.is_document else _questions(story),
        unused=list(dict.fromkeys(filter(None, story.unused))),
        thoughts=" ".join(f"[{'+' * clause.closes}{clause.code}] {clause.text}" for clause in clauses)[:2000],
        confidence=min((clause.confidence for clause in clauses), default=1.0),
        memory=story.memory.model_dump(exclude_defaults=True),
    )


def _questions(story: Story) -> list[Question]:
    """The gravest doubts, of those whose options still apply to the process as the message leaves it."""
    asked = (doubt.question for doubt in sorted(story.doubts, key=lambda doubt: doubt.confidence))
    alive = (question for question in asked if all(map(story.branches.has, question.about)))
    return list(islice((q for q in alive if all(story.allows(option.edits) for option in q.choices)), MOST_QUESTIONS))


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
