"""Whether a clause is still inside the open branches, or for all of them again."""

from bpmn_studio.analyst.embedded import closing, cues
from bpmn_studio.analyst.embedded.doubts import LEAST_OFFERED
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import TELLING_CODES, Clause

_CLOSING_ODDS = {"choice": 0.4, "handler": 0.4, "normal": 0.4, "parallel": 0.3}
_EXPLICIT = 0.8


def levels_closed(story: Story, clause: Clause) -> int:
    """How many branchings to leave. The tagger sees only nearby words, so the state of the story has a say."""
    if story.memory.is_past_a_join and clause.code in TELLING_CODES:
        story.memory.is_past_a_join = False
        if clause.code not in ("or", "goto", "until"):
            return max(1, clause.closes)
    if clause.code in ("or", "par", "both", "goto", "until", "ref") or (story.pending.openings and not clause.closes):
        return 0
    if story.has_closed and not story.sentence_steps:
        return 0
    if cues.says(cues.FORMER_OR_LATTER, clause):
        return 0
    is_rework = story.sentence_steps and any(other.code == "goto" for other in story.ahead)
    if is_rework and clause.code == "step" and clause.odds:
        return 0
    way = closing.closable(story)
    may_have_ended = way and any(other.split == way.split for other in story.branches.around(story.memory.may_rejoin))
    if may_have_ended and clause.odds and clause.closing_odds < _EXPLICIT:
        return 0
    if levels := _levels_of_finished_parallel(story, clause):
        return levels
    if clause.closes or clause.code not in TELLING_CODES:
        is_just_opened = (
            story.behind
            and story.behind[-1].code in ("if", "or", "late", "fail", "each")
            and not story.behind[-1].one("action")
        )
        return (
            0
            if is_just_opened and clause.closing_odds < 0.9 and clause.odds and story.behind[-1].code != "or"
            else clause.closes
        )
    if story.behind and story.behind[-1].code in ("if", "or", "late", "fail", "each", "to", "after"):
        return 0
    if story.pending.each_steps and not story.behind:
        return int(clause.closing_odds > 0.2)
    if way and not story.behind and closing.is_inclusive(story, way.split):
        return int(clause.closing_odds > LEAST_OFFERED)
    return int(way is not None and clause.closing_odds > _CLOSING_ODDS.get(way.kind, 1))


def note_finished_way(story: Story) -> None:
    """At the end of a sentence that told a choice's last way in full."""
    following = next((clause.code for clause in story.further if clause.code in TELLING_CODES), "")
    way = closing.closable(story) if story.is_way_over and following not in ("or", "both") else None
    story.memory.is_past_a_join |= way is not None and way.split == story.memory.last_choice
    story.is_way_over = False


def _levels_of_finished_parallel(story: Story, clause: Clause) -> int:
    """A new sentence about someone else most often follows all of the parallel work, and not one branch of it."""
    ways = [way for way in story.branches.around(story.memory.tip) if story.branches.join_after(way)]
    depth = next((index for index, way in enumerate(reversed(ways)) if way.kind == "parallel"), None)
    if depth is None or story.behind or clause.code not in ("step", "end") or not clause.odds:
        return 0
    is_someone_else = story.doer_of(clause) not in map(story.role_of, story.branches.steps_in(ways[-1 - depth]))
    is_likely = story.request.is_document or (depth == 0 and (clause.closing_odds > LEAST_OFFERED or not story.edits))
    return depth + 1 if is_someone_else and is_likely else 0
