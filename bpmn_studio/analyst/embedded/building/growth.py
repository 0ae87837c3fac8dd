"""The edits that add to the drawn process what a parse added to its tree."""

from collections.abc import Iterator
from itertools import groupby

from bpmn_studio.analyst.embedded.building.blocks import Blocks
from bpmn_studio.analyst.embedded.parsing.tree import HANDLERS, ROOT
from bpmn_studio.language.labels import are_opposites, way_label
from bpmn_studio.language.vocabulary import is_just, opens_with
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.update import refusal


def growth(blocks: Blocks) -> list[e.Edit]:
    edits = [edit for way in range(len(blocks.board.tree.ways)) for edit in _in_old_way(blocks, way)]
    edits += [edit for fork in blocks.board.tree.forks for edit in _new_ways(blocks, fork)]
    return [*edits, *blocks.handlers]


def _in_old_way(blocks: Blocks, way: int) -> Iterator[e.Edit]:
    tree, board = blocks.tree, blocks.board
    items, previous = tree.ways[way].items, board.heads.get(way)
    runs = [(is_new, [*run]) for is_new, run in groupby(items, lambda item: _is_wholly_new(blocks, item))]
    wrapped: list[int] = []
    for index, (is_new, run) in enumerate(runs):
        if is_new:
            made = blocks.of_items(run)
            if made := blocks.with_stop(made, way) if index == len(runs) - 1 else made:
                is_at_open_end = index == len(runs) - 1 and way == board.way_of.get(board.open_end or "", ROOT)
                yield e.Insert(blocks=made, after=None if is_at_open_end else previous, quote=made[0].quote)
            continue
        for item in run:
            if item < 0 and blocks.is_new(item):
                wrapped.append(item)
                item = _drawn_in(blocks, item)[-1]
            previous = blocks.name_of(item) if item >= 0 else board.tails[item]
    yield from (edit for fork in wrapped for edit in _beside_old_steps(blocks, fork))
    if previous and not (runs and runs[-1][0]):
        for stop in blocks.with_stop([], way):
            if isinstance(stop, f.GoTo):
                yield e.Redirect(target=previous, to=stop.target, quote=stop.quote)
            elif isinstance(stop, f.End) and board.open_end and board.way_of.get(board.open_end) == way:
                yield e.Confirm(quote=stop.quote)
                yield from [e.Rename(target=board.open_end, label=stop.label, quote=stop.quote)] * bool(stop.label)
            elif isinstance(stop, f.End):
                yield e.Redirect(target=previous, end_label=stop.label, quote=stop.quote)


def _is_wholly_new(blocks: Blocks, item: int) -> bool:
    return blocks.is_new(item) and all(map(blocks.is_new, blocks.tree.steps_in(item)))


def _drawn_in(blocks: Blocks, fork: int) -> list[int]:
    """A new fork can hold what was drawn before only as the first of its parallel ways."""
    drawn = [item for item in blocks.tree.ways[blocks.tree.forks[fork].ways[0]].items if not blocks.is_new(item)]
    if not drawn or blocks.tree.forks[fork].kind != "parallel":
        raise refusal("not_a_stretch")
    return drawn


def _beside_old_steps(blocks: Blocks, fork: int) -> Iterator[e.Edit]:
    """New work goes in after the old, and then the two are made parallel."""
    tree = blocks.tree
    old, *others = tree.forks[fork].ways
    strands = [[blocks.name_of(step) for step in tree.steps_in(*tree.ways[way].items)] for way in (old, *others)]
    drawn = _drawn_in(blocks, fork)
    made = blocks.of_items([item for way in (old, *others) for item in tree.ways[way].items if item not in drawn])
    if made:
        last = blocks.name_of(drawn[-1]) if drawn[-1] >= 0 else blocks.board.tails[drawn[-1]]
        yield e.Insert(blocks=made, after=last)
    if sum(map(bool, strands)) > 1:
        yield e.MakeParallel(branches=[*filter(None, strands)], quote=blocks.quote(tree.forks[fork].unit))


def _new_ways(blocks: Blocks, fork: int) -> Iterator[e.Edit]:
    board, (kind, _, ways) = blocks.board, blocks.tree.forks[fork]
    old_ways, gateway = board.tree.forks[fork].ways, board.tails[fork]
    spare = board.spares.get(fork)
    for way in ways[len(old_ways) :]:
        opener, made = blocks.tree.ways[way].unit, blocks.of_way(way)
        said, quote = blocks.scene.condition(opener).said, blocks.quote(opener)
        if kind in HANDLERS:
            yield from [e.Insert(blocks=made, after=board.flow.predecessors(board.heads[old_ways[0]])[0])] * bool(made)
        elif spare:
            yield from _in_spare(blocks, fork, spare, said)
            yield e.Insert(blocks=made, after=spare, quote=quote) if made else e.Confirm(targets=[spare], quote=quote)
            spare = None
        elif not said and (other := _otherwise(blocks, fork)) and kind == "choice":
            yield from [e.Insert(blocks=made, branch_end=other, quote=quote)] * bool(made)
        elif made or kind == "choice":
            decision = blocks.scene.condition(opener).decision(blocks.language)
            condition = way_label(said) if decision else say("embedded.else", blocks.language) * (kind == "choice")
            yield e.AddBranch(target=gateway, condition=condition or None, blocks=made, quote=quote)


def _in_spare(blocks: Blocks, fork: int, spare: str, said: str) -> Iterator[e.Edit]:
    """A second condition that is not just the first one's "no" is written beside that answer."""
    flow = blocks.board.flow
    question, answer = flow.nodes[blocks.board.tails[fork]].label, flow.edges[spare].condition
    if said and answer and not is_just(said, "no") and not are_opposites(question, said, blocks.language):
        yield e.Rename(target=spare, label=f"{answer}: {way_label(said).lower()}")


def _otherwise(blocks: Blocks, fork: int) -> str | None:
    """A decision that has its yes and its no has no room for another "otherwise"."""
    outs = blocks.board.flow.outs[blocks.board.tails[fork]]
    is_full = any(is_just(edge.condition, "yes") for edge in outs) or any(edge.is_default for edge in outs)
    others = (edge.id for edge in outs if edge.is_default or opens_with(edge.condition, "no"))
    return next(others, None) if is_full else None
