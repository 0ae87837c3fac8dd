"""Clauses that announce parallel work, or begin another strand of it."""

from dataclasses import replace

from bpmn_studio.analyst.embedded import (
    closing,
    cues,
    parallel,
    steps,
    ways,
)
from bpmn_studio.analyst.embedded.doubts import LEAST_OFFERED
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import number_in, word_set, words_of

_SEQUENCE_WORDS = word_set("and then next after that is are by the y e luego despues entonces se le a de el la")


def as_strand(story: Story, clause: Clause) -> Clause:
    """Once parallel work is announced, "on the paper side," heads a strand, and so may a sentence with a new doer."""
    if clause.code == "fork" and clause.confidence > 0.75 and not clause.one("action"):
        story.strands_announced = max(story.strands_announced, number_in(clause.text) or 2)
    if not story.strands_announced or not clause.odds or clause.closes:
        return clause
    way = next((way for way in story.branches.around(story.memory.tip) if way.kind == "parallel"), None)
    told = len(story.branches.ways(way.split)) if way else int(story.memory.fork_start is not None)
    if clause.code in ("if", "or") and not clause.one("action") and not cues.says(cues.CONDITION, clause):
        return replace(clause, code="par" if told else "x", spans=()) if told < story.strands_announced else clause
    if clause.code in ("if", "or") and not told:
        story.strands_announced, story.memory.is_fork_next = 0, False
    if clause.code == "step" and way and not story.behind:
        is_someone_else = story.doer_of(clause) not in (None, *map(story.role_of, story.branches.steps_in(way)))
        if is_someone_else and (told < story.strands_announced or clause.odds.get("par", 0) > 0.25):
            return replace(clause, code="par")
    return clause


def announce(story: Story, clause: Clause) -> None:
    is_second = story.memory.fork_start in story.sentence_steps and clause.one("action")
    if is_second and any(other.code == "par" for other in story.ahead) and not clause.one("doer"):
        steps.tell(story, clause)
        return
    if is_second or (not clause.one("action") and not story.ahead and len(story.sentence_steps) > 1):
        begin_another(story, clause)
        return
    story.memory.is_fork_next = _has_linking_words(clause)
    steps.tell(story, clause)


def begin_another(story: Story, clause: Clause) -> None:
    if clause.odds.get("or", 0) > LEAST_OFFERED and closing.awaits_other_way(story):
        ways.add_way(story, clause)
        return
    if not _has_linking_words(clause) and not parallel.is_expected(story):
        steps.tell(story, clause)
        return
    story.pending.is_parallel = not story.memory.is_fork_next
    steps.tell(story, clause)


def _has_linking_words(clause: Clause) -> bool:
    """A bare "and B does it" begins a parallel branch only where such work has been announced."""
    unmarked = clause.text
    for span in clause.spans:
        unmarked = unmarked.replace(span.text, " ", 1)
    words = [word for word in words_of(unmarked) if word not in _SEQUENCE_WORDS]
    return len(words) > 1 or any(len(word) > 3 for word in words)
