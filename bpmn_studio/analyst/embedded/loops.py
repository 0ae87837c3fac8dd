"""Going back, repeating, and what happens when a step is late or breaks down."""

import re
from dataclasses import replace

from bpmn_studio.analyst.embedded import closing, steps, ways
from bpmn_studio.analyst.embedded.decisions import decision_for
from bpmn_studio.analyst.embedded.labels import condition_label, duration, tidy
from bpmn_studio.analyst.embedded.mentions import LIKELY, POSSIBLE, SURE
from bpmn_studio.analyst.embedded.story import Opening, Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import key_words, overlap
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import AddHandler, Confirm, Redirect, Remove
from bpmn_studio.process.fragments import Branch, GoTo, OnEvent, Wait
from bpmn_studio.process.nodes import BoundaryEventNode, IntermediateEventNode

# "It is sent to Finance and back to IT" names two who receive it.
_HANDED_ON = re.compile(r"and (?:back )?to the [\w ]+\.$")


def go_to(story: Story, clause: Clause) -> None:
    if (
        story.pending.has_looped
        or (_HANDED_ON.match(clause.text) and story.request.is_document)
        or _only_carries_on(story, clause)
    ):
        return
    match = next(iter(story.matches(clause)), None)
    goes_on = any(other.code == "goto" and other.one("action") for other in story.ahead)
    is_known = match is not None and match.score >= (SURE if goes_on and clause.odds.get("step", 0) > 0.1 else LIKELY)
    has_reason = story.pending.openings or story.is_answering or closing.is_in_choice(story) or story.new_steps
    if not has_reason and not any(other.code in ("if", "until") for other in story.later) and clause.odds:
        story.leave_unused(clause)
        return
    is_rework_next = bool(story.ahead) and story.ahead[0].code == "step" and not steps.same_step(story, story.ahead[0])
    if (goes_on or (is_rework_next and not clause.one("action"))) and not is_known:
        steps.tell(story, clause)
        story.pending.owes_loop = not goes_on
    elif not is_known and not clause.one("action") and _next_names_the_target(story, clause):
        story.ahead[0] = replace(story.ahead[0], code="goto")
    elif clause.one("action") and (match is None or match.score < POSSIBLE) and closing.is_in_choice(story):
        steps.tell(story, clause)
        story.pending.owes_loop = clause.confidence > 0.6
    elif target := _target(story, clause):
        jump(story, target, is_sure=is_known or not clause.one("action"))
    else:
        steps.tell(story, clause)


def _next_names_the_target(story: Story, clause: Clause) -> bool:
    """ "It goes back to Ann, who checks it again", unless that next step is somebody else's."""
    if not story.ahead or story.ahead[0].code not in ("step", "ref"):
        return False
    role, step = story.doer_of(clause), steps.same_step(story, story.ahead[0])
    return role not in story.lanes or step is None or story.role_of(step) == role


def _only_carries_on(story: Story, clause: Clause) -> bool:
    """A jump that names no step goes back, unless its words say that it goes on."""
    onward, back = (say(f"embedded.{key}", story.language) for key in ("carrying_on", "going_back"))
    return not clause.spans and story.finder.likeness(clause.text, onward) > story.finder.likeness(clause.text, back)


def _target(story: Story, clause: Clause) -> str | None:
    branches, tip = story.branches, story.memory.tip
    if clause.one("pointer") and (pointed := story.pointed(clause)):
        return pointed[0]
    earlier = [step for step in branches.steps if branches.leads_to(step, tip) and not _is_in_this_branch(story, step)]
    matches = story.matches(clause)
    near = max(matches, key=lambda match: match.score + 0.15 * (match.id in earlier), default=None)
    if near and near.score >= LIKELY:
        return near.id
    role = story.doer_of(clause)
    theirs = [step for step in earlier if role and story.role_of(step) == role]
    if theirs:
        return theirs[-1]
    if near and near.score >= POSSIBLE and near.id in earlier:
        return near.id
    words = key_words(clause.text, story.language)
    if earlier and overlap(key_words(say("embedded.beginning", story.language), story.language), words) > 0:
        return earlier[0]
    return earlier[-1] if earlier else None


def _is_in_this_branch(story: Story, step: str) -> bool:
    way = None if story.pending.openings else closing.closable(story)
    return way is not None and way.kind != "parallel" and way in story.branches.around(step)


def jump(story: Story, target: str, *, is_sure: bool = True) -> None:
    pending, memory = story.pending, story.memory
    pending.owes_loop = False
    assumed = pending.is_doubted or not is_sure
    around = story.branches.around(memory.tip)
    # One strand of parallel work cannot be entered alone, or its join would wait for ever.
    forks = [way.split for way in story.branches.around(target) if way.kind == "parallel" and way not in around]
    target, assumed = (forks[0], True) if forks else (target, assumed)
    if not pending.openings and not story.is_answering:
        is_in_choice = bool(around) and around[-1].kind != "parallel"
        edit = Redirect(target=memory.tip or "", to=target, assumed=assumed)
        if is_in_choice and (around[-1].kind == "reminder" or story.apply(edit) is not None):
            closing.go_on_elsewhere(story, around)
            pending.has_looped = True
            return
        if pending.is_doubted and not any(clause.code == "until" for clause in story.ahead):
            story.unused.append(story.quote)
            return
        until = next((clause.words("value") for clause in story.ahead if clause.code == "until"), "")
        _open_repeat(story, until)
    if story.put(GoTo(target=target, quote=story.quote, assumed=assumed)) is None:
        story.unused.append(story.quote)
    elif memory.last_choice and story.branches.has(memory.last_choice):
        closing.go_on_elsewhere(story, tuple(story.branches.ways(memory.last_choice)[:1]))
    pending.has_looped = True


def _open_repeat(story: Story, until: str) -> None:
    decision = decision_for(until, story.language)
    label, again, done = decision.question, decision.otherwise, decision.answer
    if not until:
        label, again, done = say("embedded.again", story.language), done, again
    story.pending.openings.append(Opening(label, until, [Branch(condition=again, quote=story.quote)], done, False))


def repeat_until(story: Story, clause: Clause) -> None:
    pending, memory = story.pending, story.memory
    if clause.closes and not pending.has_looped and story.ahead:
        # "Until both are ready, nobody serves" joins, and repeats nothing.
        closing.close(story)
        return
    is_waiting = memory.vacant is not None and memory.vacant == memory.tip
    if not pending.has_looped and not is_waiting:
        if clause.one("action") and not steps.same_step(story, clause):
            steps.tell(story, clause)
        way = closing.closable(story)
        is_rework = pending.openings or (
            way
            and way.kind != "parallel"
            and not clause.one("action")
            and (
                pending.owes_loop or any(story.branches.is_unstated(other) for other in story.branches.ways(way.split))
            )
        )
        told = story.sentence_steps[-2:] or memory.last_sentence
        same_doer = [
            step for step in told if story.branches.has(step) and story.role_of(step) == story.role_of(told[-1])
        ]
        target = _target(story, clause) if is_rework or clause.one("action") else next(iter(same_doer), None)
        if target is None or not (is_rework or story.new_steps or clause.one("action")):
            return
        if not is_rework:
            _open_repeat(story, clause.words("value"))
        jump(story, target)
    if memory.vacant in story.branches.flow.edges and memory.vacant and clause.one("value"):
        story.apply(Confirm(targets=[memory.vacant]))


def settle_rework(story: Story) -> None:
    """ "It goes back to the author, who fixes it": once fixed, it is checked again."""
    if story.pending.owes_loop and (target := _target(story, Clause("goto", 0, 0, ""))):
        jump(story, target, is_sure=False)
    story.pending.owes_loop = False


def wait(story: Story, clause: Clause) -> None:
    awaited = clause.words("value") or clause.words("object")
    if not key_words(awaited, story.language) or clause.confidence < 0.6:
        steps.tell(story, clause)
        return
    is_delay = clause.code == "delay"
    kinds = [span.kind for span in clause.spans if span.kind in ("action", "value")]
    if is_delay and kinds == ["action", "value"]:
        steps.tell(story, clause)
    timer = duration(awaited) if is_delay else None
    label = condition_label(awaited.removeprefix("del ").removeprefix("al ").removeprefix("a "))
    new = story.put(Wait(label=label, trigger="timer" if is_delay else "message", timer=timer, quote=story.quote))
    events = [key for key in new or () if isinstance(story.branches.flow.nodes.get(key), IntermediateEventNode)]
    story.memory.tip = next(iter(events), story.memory.tip)
    if kinds == ["value", "action"]:
        steps.tell(story, clause)


def handle(story: Story, clause: Clause) -> None:
    """A deadline, a reminder or a failure."""
    memory = story.memory
    if story.edits and isinstance(story.branches.flow.nodes.get(memory.tip or ""), BoundaryEventNode):
        return
    story.pending.openings.clear()
    host, rejoin = _host(story, clause)
    if host is None:
        ways.begin(story, replace(clause, spans=tuple(clause.all("value"))))
        return
    said = clause.words("value")
    handler = OnEvent(
        trigger="error" if clause.code == "fail" else "timer",
        label=tidy(said, 6),
        timer=None if clause.code == "fail" else duration(said),
        interrupting=clause.code != "remind",
        quote=story.quote,
        assumed=story.pending.is_doubted,
    )
    is_elsewhere = host not in (memory.tip, story.branches.step_before(memory.tip)) and not rejoin
    new = story.apply(AddHandler(target=host, handler=handler, rejoin=rejoin)) or []
    nodes = story.branches.flow.nodes
    event = next((key for key in new if isinstance(nodes.get(key), BoundaryEventNode | IntermediateEventNode)), None)
    if event is None:
        story.leave_unused(clause)
        return
    if clause.code == "remind" or is_elsewhere:
        story.digress(event, for_one_sentence=clause.code == "remind")
    memory.tip, memory.vacant = event, None
    if clause.code != "remind":
        memory.last_choice = next((way.split for way in reversed(story.branches.around(event))), None)
    story.pending.has_looped = False


def _host(story: Story, clause: Clause) -> tuple[str | None, str | None]:
    """The step or wait that the handler is for, and where it rejoins if the normal path was told first."""
    branches, memory = story.branches, story.memory
    best = next(iter(story.matches(clause)), None)
    named = best.id if best and best.score >= LIKELY else None
    if clause.one("pointer") and (pointed := story.pointed(clause)):
        named = pointed[0]
    is_waiting = isinstance(branches.flow.nodes.get(memory.tip or ""), IntermediateEventNode)
    if is_waiting and clause.code != "fail" and not (best and best.score >= SURE):
        return memory.tip, None
    way = closing.closable(story)
    free = [other for other in branches.ways(way.split) if branches.is_unstated(other)] if way else []
    if (
        way
        and free
        and clause.code != "remind"
        and way not in branches.around(named)
        and (named or clause.code == "late")
    ):
        # "If it comes in time, A. If it is late, B": the choice that was drawn is really this deadline.
        host = branches.step_before(way.split)
        if host and named in (None, host) and set(branches.steps_in(way)) <= set(story.new_steps):
            following = branches.flow.outs[branches.join_after(way) or ""][0].target_id
            story.apply(Remove(target=free[0].id))
            return host, following
    if named is None and (role := story.doer_of(clause)):
        named = next((step for step in reversed(memory.told) if story.role_of(step) == role), None)
    if named is None and best and best.score >= POSSIBLE + 0.1:
        named = best.id
    return named or branches.step_before(memory.tip), None
