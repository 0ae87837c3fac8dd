"""Work that goes on at the same time, and work that is done for each item."""

from itertools import pairwise

from bpmn_studio.analyst.embedded.labels import tidy
from bpmn_studio.analyst.embedded.story import Story
from bpmn_studio.analyst.embedded.tags import Clause
from bpmn_studio.analyst.embedded.wording import without_determiners
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import AddBranch, Group, MakeParallel, SetDetails
from bpmn_studio.process.fragments import Step


def is_expected(story: Story) -> bool:
    """Whether parallel work has been announced, or is being told in this sentence or the one before."""
    memory, around = story.memory, story.branches.around(story.memory.tip)
    is_open = any(way.kind == "parallel" for way in around)
    return bool(memory.is_fork_next or memory.fork_start or story.pending.is_parallel or is_open)


def add_beside(story: Story, step: Step) -> list[str] | None:
    """Starts another branch of the parallel work at hand, or one beside what was told last."""
    pending, memory = story.pending, story.memory
    beside, pending.beside, pending.is_parallel = pending.beside, [], False
    memory.is_fork_next = False
    place = beside[0] if beside else memory.tip
    way = next((way for way in reversed(story.branches.around(place)) if way.kind == "parallel"), None)
    is_new_fork = memory.fork_start and way in story.branches.around(memory.fork_start)
    if way and not is_new_fork and not pending.openings:
        return story.apply(AddBranch(target=way.split, blocks=[step]))
    run = _run(story, beside)
    # "Meanwhile", after several steps, does not say how far back it reaches.
    is_guess = not beside and not memory.fork_start and len(story.sentence_steps or memory.last_sentence) > 1
    memory.fork_start = None
    if run and beside and run[-1] != story.branches.step_before(memory.tip):
        story.digress(run[-1])
    elif run:
        _leave_branches_opened_in(story, run)
    if run:
        around = story.branches.around
        run = [*(way.split for way in around(run[0]) if way not in around(memory.tip)), *run]
    new = story.put(step)
    added = [key for key in new or () if key in story.branches.steps]
    splits = [key for key in new or () if key in story.branches.rank and story.branches.flow.is_split(key)]
    for first in (run, run[-1:]) if run and added else ():
        if story.apply(MakeParallel(branches=[first, [*splits, *added]], assumed=step.assumed or is_guess)) is not None:
            break
    return new


def move_beside(story: Story, step: str) -> bool:
    """A known step is said to run beside another."""
    pending = story.pending
    others = [other for other in pending.beside or story.sentence_steps[-1:] if other != step]
    if not others or story.apply(MakeParallel(branches=[others, [step]])) is None:
        return False
    pending.beside, pending.is_parallel, story.is_correction = [], False, True
    story.memory.tip = story.branches.tail(None)
    return True


def _run(story: Story, named: list[str]) -> list[str]:
    """The steps that the new branch runs beside: those since the fork, or the last doer's latest run."""
    branches, memory = story.branches, story.memory
    last = branches.step_before(memory.tip)
    if last is None:
        return []
    if memory.fork_start and branches.leads_to(memory.fork_start, last):
        return _between(story, memory.fork_start, last)
    if named:
        run = sorted(named, key=branches.rank.__getitem__)
        rest = _between(story, run[-1], last)
        is_one_run = bool(rest) and all(story.role_of(step) == story.role_of(run[-1]) for step in rest)
        return _between(story, run[0], last) if is_one_run and set(rest) <= set(memory.last_sentence) else run
    told = story.sentence_steps or memory.last_sentence
    run = [last]
    while (
        (ins := branches.flow.ins[run[0]])
        and (earlier := branches.step_before(ins[0].id)) in told
        and earlier not in run
    ):
        if (
            story.role_of(earlier) != story.role_of(last)
            or earlier is None
            or (story.role_of(last) is None and not story.request.is_document)
        ):
            break
        run.insert(0, earlier)
    return run


def _between(story: Story, first: str, last: str) -> list[str]:
    branches = story.branches
    scope = branches.flow.scope_of(first)
    ranks = range(branches.rank[first], branches.rank[last] + 1)
    return [step for step in branches.steps if branches.rank[step] in ranks and branches.flow.scope_of(step) == scope]


def _leave_branches_opened_in(story: Story, run: list[str]) -> None:
    branches = story.branches
    if inner := branches.around(story.memory.tip)[len(branches.around(run[0])) :]:
        story.memory.tip = branches.join_after(inner[0]) or story.memory.tip


def settle_fork(story: Story) -> None:
    """Parallel work was announced, but no clause began a second branch: each doer, or else each step, is one."""
    memory = story.memory
    last = story.branches.step_before(memory.tip)
    if not memory.fork_start or last is None or not story.branches.leads_to(memory.fork_start, last):
        return
    steps = _between(story, memory.fork_start, last)
    is_one_list = set(steps) <= set(memory.last_sentence) | set(story.sentence_steps)
    if (
        len(steps) > 1
        and (is_one_list or len(set(map(story.role_of, steps))) > 1)
        and make_parallel(story, steps, assumed=True)
    ):
        memory.fork_start = None


def are_apart(story: Story, steps: list[str]) -> bool:
    """Several doers, of whom none takes over what another has just handled."""
    handovers = [
        pair for pair in pairwise(filter(story.branches.has, steps)) if len({story.role_of(step) for step in pair}) > 1
    ]
    objects = [[story.node(step).label.split()[1:] for step in pair] for pair in handovers]
    return bool(handovers) and not any(one and one == other for one, other in objects)


def make_parallel(story: Story, steps: list[str], *, assumed: bool = False) -> bool:
    by_doer: dict[str | None, list[str]] = {}
    for step in steps:
        by_doer.setdefault(story.role_of(step), []).append(step)
    runs = list(by_doer.values()) if len(by_doer) > 1 else [[step] for step in steps]
    return story.apply(MakeParallel(branches=runs, assumed=assumed)) is not None


def open_each(story: Story, clause: Clause) -> None:
    if story.pending.each and not story.pending.each_steps and not clause.one("value"):
        return
    close_each(story)
    story.pending.each, story.pending.each_around = clause, story.branches.around(story.memory.tip)
    if not clause.one("action") and not story.ahead and story.sentence_steps:
        story.pending.each_steps = story.sentence_steps[-1:]


def close_each(story: Story) -> bool:
    pending = story.pending
    clause, steps = pending.each, [step for step in pending.each_steps if story.branches.has(step)]
    pending.each, pending.each_steps = None, []
    if clause is None or not steps:
        return False
    item = without_determiners(clause.words("value")) or say("embedded.item", story.language)
    label = tidy(say("embedded.for_each", story.language, item=item))
    new = story.apply(Group(targets=steps, label=label, for_each="sequential")) if len(steps) > 1 else None
    if new is None:
        story.apply(*(SetDetails(target=step, for_each="sequential", description=label) for step in steps))
    else:
        story.memory.tip = story.node(steps[0]).parent_id
    return True
