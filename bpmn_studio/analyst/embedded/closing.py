"""Which branches are still open, and how they close: by joining, by ending, or by going back."""

from dataclasses import replace

from bpmn_studio.analyst.embedded import cues, parallel, steps, things
from bpmn_studio.analyst.embedded.branches import Way
from bpmn_studio.analyst.embedded.labels import condition_label, tidy
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import is_negated, words_of
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import Redirect, Rename, Retype
from bpmn_studio.process.fragments import End
from bpmn_studio.process.nodes import ActivityNode, EventBasedGatewayNode, GatewayNode

_LONGEST_WAY = 5


def open_splits(story: Story) -> list[str]:
    """The choices that a further way may belong to, innermost first."""
    around = [way.split for way in reversed(story.branches.around(story.memory.tip)) if way.kind != "parallel"]
    last = story.memory.last_choice
    if last and last not in around and any(way.split == last for way in story.branches.around(story.last_step)):
        return [last, *around]
    return around


def free_way(story: Story, split: str) -> Way | None:
    """The way out that nobody has told yet."""
    ways = story.branches.ways(split) if story.branches.has(split) else []
    return next((w for w in ways if story.branches.is_unstated(w) or w.id == story.memory.vacant), None)


def awaits_other_way(story: Story) -> bool:
    return any(free_way(story, split) or is_handled(story, split) for split in open_splits(story)[:1])


def is_handled(story: Story, split: str) -> bool:
    return isinstance(story.node(split), ActivityNode | EventBasedGatewayNode)


def is_inclusive(story: Story, split: str) -> bool:
    node = story.node(split)
    is_drawn_so = isinstance(node, GatewayNode) and node.gateway_type == "Inclusive"
    return is_drawn_so or (
        story.memory.is_inclusive_next and split == story.memory.last_choice and bool(story.new_steps)
    )


def settle_inclusive(story: Story) -> None:
    """ "Or both" may come before or after the ways that it speaks of."""
    memory, split = story.memory, story.memory.last_choice
    if not memory.is_inclusive_next or not split or split not in open_splits(story) or free_way(story, split):
        return
    ways = story.branches.ways(split)
    if all(story.branches.join_after(way) for way in ways) and not is_handled(story, split):
        label = say("embedded.which_apply", story.language)
        plain = [say(key, story.language) for key in ("base.yes", "base.no", "embedded.else")]
        names = [
            Rename(target=way.id, label=story.node(step).label)
            for way in ways
            for step in story.branches.steps_in(way)[:1]
            if story.branches.flow.edges[way.id].condition in plain
        ]
        story.apply(
            Retype(target=split, kind="inclusive", with_partner=True), Rename(target=split, label=label), *names
        )
        memory.is_inclusive_next = False


def closable(story: Story) -> Way | None:
    """The innermost open branch that meets others again."""
    around = story.branches.around(story.memory.tip)
    return next((way for way in reversed(around) if story.branches.join_after(way)), None)


def is_in_choice(story: Story) -> bool:
    return bool(story.pending.openings) or ((way := closable(story)) is not None and way.kind != "parallel")


def close(story: Story) -> None:
    memory, pending = story.memory, story.pending
    settle_inclusive(story)
    pending.openings.clear()
    story.has_closed = story.has_joined = True
    if memory.vacant and memory.vacant == memory.tip:
        memory.vacant = None
        return
    parallel.settle_fork(story)
    way = closable(story)
    if pending.each_steps and (way is None or not _opened_in_each(story, way) or not story.behind):
        parallel.close_each(story)
    elif way:
        memory.tip = story.branches.join_after(way)
        things.forget_those_of(story, story.branches.ways(way.split))
        memory.fork_start, story.strands_announced = None, story.strands_announced * (way.kind != "parallel")


def _opened_in_each(story: Story, way: Way) -> bool:
    return way not in story.pending.each_around


def end(story: Story, clause: Clause) -> None:
    if _is_subject(clause) and (value := clause.one("value")) and (action := clause.one("action")):
        clause = replace(clause, spans=(replace(value, text=f"{value.text} {action.text}"),))
    if clause.one("action") and not is_negated(clause.text):
        steps.tell(story, clause)
    if (
        story.ahead
        and story.ahead[0].code == "step"
        and words_of(story.ahead[0].text)[:1] in (["and"], ["y"])
        and story.request.is_document
    ):
        story.ahead.append(replace(clause, spans=tuple(clause.all("value")), closes=0))
        return
    if ending := next((other for other in story.ahead[:2] if other.code == "end" and other.one("action")), None):
        story.ahead[story.ahead.index(ending)] = replace(ending, spans=(*ending.spans, *clause.all("value")))
        return
    if story.behind and story.behind[-1].code == "end" and not clause.one("action"):
        return
    if _may_rejoin(story, clause):
        return
    label = tidy(condition_label(clause.words("value")), 7)
    if story.pending.openings or story.is_answering:
        is_done = story.put(End(label=label, quote=story.quote)) is not None
        ways = (
            story.branches.ways(story.memory.last_choice)
            if is_done and story.branches.has(story.memory.last_choice) and story.memory.last_choice
            else ()
        )
        go_on_elsewhere(story, tuple(ways[:1]))
        return
    settle_inclusive(story)
    parallel.close_each(story)
    while (way := closable(story)) and (way.kind == "parallel" or is_inclusive(story, way.split)):
        story.memory.tip = story.branches.join_after(way)
    tip, around = story.memory.tip, story.branches.around(story.memory.tip)
    if tip and story.apply(Redirect(target=tip, end_label=label, assumed=story.pending.is_doubted)) is not None:
        story.has_ended = not around or not go_on_elsewhere(story, around)


def _is_subject(clause: Clause) -> bool:
    """In "it ends once the customer pays", the outcome is the whole phrase."""
    value, action = clause.one("value"), clause.one("action")
    return bool(value and action and value.end + 1 == action.start)


def _may_rejoin(story: Story, clause: Clause) -> bool:
    """ "And that's all" may end the process, or only the telling of a short branch. What comes next will show."""
    memory, way = story.memory, closable(story)
    is_vague = bool(clause.odds) and not clause.spans and not cues.says(cues.FINISH, clause)
    if (
        not is_vague
        or way is None
        or way.kind != "choice"
        or memory.tip not in story.sentence_steps
        or story.pending.resume
    ):
        return False
    settle_ending(story, at_once=True)
    others = [other for other in story.branches.ways(way.split) if other != way and story.branches.join_after(other)]
    free = next((other for other in others if story.branches.is_unstated(other)), None)
    memory.may_rejoin, memory.last_choice = memory.tip, way.split
    if free:
        memory.tip = free.id
    elif len(others) == 1:
        memory.tip = story.branches.tail(others[0].id)
    return True


def settle_ending(story: Story, *, at_once: bool = False) -> None:
    """A branch that may have ended has done so, once the story has gone far on without a join."""
    memory, branches = story.memory, story.branches
    splits = [way.split for way in branches.around(memory.may_rejoin)[-1:]]
    way = next((way for way in branches.around(memory.tip) if way.split in splits), None)
    if way is None:
        memory.may_rejoin = None
    elif memory.may_rejoin and (at_once or len(branches.steps_in(way)) > _LONGEST_WAY):
        story.apply(Redirect(target=memory.may_rejoin))
        memory.may_rejoin = None


def go_on_elsewhere(story: Story, around: tuple[Way, ...]) -> bool:
    """Once a path has ended or gone back, the story goes on in the nearest branch that is still alive."""
    branches, memory = story.branches, story.memory
    for left in reversed(around):
        ways = branches.ways(left.split) if branches.has(left.split) else []
        live = [
            (way, edge)
            for way in ways
            if (edge := branches.exit_of(way, even_if_ended=way.id == _unstated(story, ways)))
        ]
        free = next((way for way, _ in live if branches.is_unstated(way)), None)
        if free:
            memory.tip = memory.vacant = free.id
        elif live and left.kind == "handler":
            memory.tip = memory.vacant = branches.tail(left.split) if len(live) == 1 else left.split
        elif live:
            memory.tip = branches.join_after(live[0][0]) or branches.place_on(live[-1][1])
        if live:
            memory.last_choice = left.split
            story.hand_back_to(branches.step_before(memory.tip))
            return True
    return False


def _unstated(story: Story, ways: list[Way]) -> str | None:
    return next((way.id for way in ways if story.branches.is_unstated(way)), None)
