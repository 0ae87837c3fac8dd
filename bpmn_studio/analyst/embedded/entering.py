"""Going into another way of a choice that is already drawn, and naming it."""

from bpmn_studio.analyst.embedded import closing, things
from bpmn_studio.analyst.embedded.branches import Way
from bpmn_studio.analyst.embedded.decisions import (
    are_opposites,
    decision_for,
)
from bpmn_studio.analyst.embedded.labels import condition_label
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.wording import (
    is_negated,
    key_words,
    verb_key,
    word_set,
    words_of,
)
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import AddBranch, Edit, Move, Redirect, Rename
from bpmn_studio.process.nodes import EventBasedGatewayNode

FEW = 2
_REWORKING = word_set("correct fix revise amend rework redo resubmit corregir subsanar rehacer modificar reenviar")


def told_since(story: Story, split: str) -> list[str]:
    """The steps between a choice's join and the place at which the story stands."""
    branches, ways = story.branches, story.branches.ways(split)
    join = branches.join_after(ways[0]) if ways else None
    return [s for s in branches.steps if join and branches.leads_to(join, s) and branches.leads_to(s, story.memory.tip)]


def reopen(story: Story, *, is_certain: bool = False) -> None:
    """An "otherwise" shows that the steps since a lone "if" were still part of its branch."""
    split, branches = story.memory.last_choice, story.branches
    if not split or not (is_certain or (closing.free_way(story, split) and not closing.awaits_other_way(story))):
        return
    since = told_since(story, split)
    is_plain = all(branches.around(step) == branches.around(split) for step in since)
    if 0 < len(since) <= FEW and is_plain and set(since) <= set(story.new_steps):
        last_told = [way for way in branches.ways(split) if not branches.is_unstated(way)][-1:]
        if story.apply(*(Move(target=step, branch_end=way.id) for way in last_told for step in since)) is not None:
            story.memory.tip = since[-1]


def condition_on(story: Story, way: Way) -> str:
    """As it was told, where the branch's label is only "No"."""
    return story.memory.conditions.get(way.id) or label_on(story, way)


def label_on(story: Story, way: Way) -> str:
    edge = story.branches.flow.edges.get(way.id)
    return (edge.condition or "") if edge else ""


def enter_way(story: Story, split: str, condition: str, is_empty: bool) -> None:
    memory, branches = story.memory, story.branches
    ways = branches.ways(split)
    memory.last_choice = split
    if closing.is_handled(story, split):
        is_race = isinstance(story.node(split), EventBasedGatewayNode)
        memory.tip = branches.flow.outs[split][0].target_id if is_race else split
        memory.last_choice = None
        return
    if told := way_told_as(story, split, condition):
        memory.tip = branches.tail(told.id)
        return
    things.forget_those_of(story, ways)
    first_steps = [step for way in ways for step in branches.steps_in(way)[:1]]
    story.hand_back_to(next((step for step in first_steps if step in memory.told), None))
    free = closing.free_way(story, split)
    label, renames = _labels(story, split, condition, free, is_empty)
    if free:
        if story.request.is_document and not is_empty:
            _check_again_after_rework(story, split)
        memory.conditions[free.id] = condition
        story.apply(*renames, Rename(target=free.id, label=label))
        memory.tip, memory.vacant = free.id, None
        return
    live = [edge for way in ways if (edge := branches.exit_of(way))]
    rejoin = live[0].target_id if len(live) == 1 else None
    new = story.apply(*renames, AddBranch(target=split, condition=label, rejoin=rejoin)) or []
    memory.tip = next((edge.id for edge in story.branches.flow.outs[split] if edge.id in new), memory.tip)


def _check_again_after_rework(story: Story, split: str) -> None:
    """ "If it is wrong, she corrects it. Otherwise it is paid": once corrected, it is not simply dropped."""
    branches, last = story.branches, story.memory.tip
    checked = branches.step_before(split)
    is_in_first_way = last in branches.steps and branches.around(last)[-1:] == tuple(branches.ways(split)[:1])
    if checked and last and is_in_first_way and verb_key(story.node(last).label, story.language) in _REWORKING:
        story.apply(Redirect(target=last, to=checked, assumed=True))


def way_told_as(story: Story, split: str, condition: str) -> Way | None:
    """The branch that already has this very condition."""

    def essence(text: str) -> tuple[bool, set[str]]:
        return is_negated(text), {word for word in words_of(condition_label(text)) if len(word) > 2 or word.isdecimal()}

    ways = story.branches.ways(split)
    told = [(ways[0], story.memory.conditions.get(split, "")), *((way, condition_on(story, way)) for way in ways)]
    same = (way for way, text in told if essence(text) == essence(condition) and story.branches.steps_in(way))
    return next(same, None) if essence(condition)[1] else None


def _labels(story: Story, split: str, condition: str, free: Way | None, is_empty: bool) -> tuple[str, list[Edit]]:
    """The new way's label. "Yes" and "No" give way to the conditions themselves once those say more."""
    language, ways = story.language, story.branches.ways(split)
    first = story.memory.conditions.get(split, "")
    yes, no = (say(key, language) for key in ("base.yes", "base.no"))
    told = condition_label(condition)
    is_yes_or_no = label_on(story, ways[0]) in (yes, no)
    if free and (not condition or is_yes_or_no):
        answer = label_on(story, free)
        if not key_words(condition, language):
            return answer, []
        if first and not key_words(first, language):
            # "If there is some...; if there is no stock": the second says what the question is about.
            return answer, [Rename(target=split, label=decision_for(condition, language).question)]
        is_plain = is_empty or are_opposites(condition, first, language)
        return answer if is_plain else f"{answer}: {told[0].lower() + told[1:] if told[1:].islower() else told}", []
    renames: list[Edit] = []
    if is_yes_or_no:
        renames.append(Rename(target=split, label=say("embedded.which", language)))
        for way in ways:
            said = first if way is ways[0] else story.memory.conditions.get(way.id)
            if not first:
                said = next((story.node(step).label for step in story.branches.steps_in(way)), said)
            renames.append(Rename(target=way.id, label=condition_label(said or "") or say("embedded.else", language)))
    return told or say("embedded.else", language), renames
