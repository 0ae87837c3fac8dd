"""What the model is told of a state, when it scores a code, a link or a spot."""

from bpmn_studio.analyst.embedded.codes import NOTHING, THAT
from bpmn_studio.analyst.embedded.parsing.state import State
from bpmn_studio.analyst.embedded.parsing.tree import HANDLERS, ROOT, Spot
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.language.stems import has_negation, stems

_LAST_CODES = ("if", "or", "in", "end", "goto", "fork", "while", "depends", "late", "move", "del", "swap", "together")
OF_STATE, OF_LINK, OF_SPOT = 25 + len(_LAST_CODES), 10, 15
_MOST_STEPS_RECALLED, _MOST_WAYS_RECALLED = 30, 8


def of_state(state: State, unit: int, scene: Scene) -> list[bool]:
    tree = state.tree
    way = tree.ways[state.cursor.way]
    around = [tree.forks[fork] for fork in tree.forks_around(state.cursor.way)]
    choices = [fork for fork in around if fork.kind not in ("parallel", "each")]
    last = next((move.code for move in reversed(state.moves) if move.code not in ("x", "ref", "to")), "")
    return [
        not tree.holder,
        state.last_step is None,
        state.is_pinned,
        state.run_sentence == scene.clause(unit).sentence,
        bool(around) and not way.items and not way.stop,
        bool(way.stop),
        bool(choices) and len(choices[0].ways) == 1,
        bool(choices) and len(choices[0].ways) > 1 and not tree.is_only_way_on(state.cursor.way),
        any(len(fork.ways) == 1 for fork in choices[1:]),
        bool(around) and around[0].kind == "parallel" and len(around[0].ways) == 1,
        bool(around) and around[0].kind in HANDLERS,
        not tree.goes_on(ROOT),
        any(move.code == "start" for move in state.moves),
        *(last == code for code in _LAST_CODES),
        *_of_echoes(state, unit, scene, choices[0].ways if choices else ()),
    ]


def _of_echoes(state: State, unit: int, scene: Scene, open_ways: tuple[int, ...]) -> list[bool]:
    """How the clause echoes what this parse has drawn: a step said again, or a condition's sibling."""
    clause, tree = scene.clause(unit), state.tree
    said = stems(clause.text)
    steps = [stems(scene.name(item)) for item in [*tree.holder][-_MOST_STEPS_RECALLED:] if item >= 0]
    echo = max((len(said & name) / len(name) for name in steps if name), default=0)
    told = (
        scene.clause(state.last_step)
        if (state.last_step or 0) >= scene.known and state.last_step in tree.holder
        else None
    )
    is_in_block = told is not None and told.block == clause.block
    openers = {i: way.unit for i, way in [*enumerate(tree.ways)][-_MOST_WAYS_RECALLED:] if way.unit is not None}
    alike = {index: opener for index, opener in openers.items() if not said.isdisjoint(stems(scene.name(opener)))}
    siblings = [scene.name(opener) for index, opener in alike.items() if index in open_ways]
    leads = [scene.clause(o).text.split()[0].lower() for i, o in openers.items() if i in open_ways and o >= scene.known]
    return [
        state.last_step == unit - 1 >= scene.known,
        is_in_block,
        not is_in_block and bool(scene.text.blocks[clause.block].marker),
        *(echo == 0, echo >= 0.5, echo == 1),
        echo == 0 and not is_in_block,
        bool(siblings),
        any(has_negation(name) != has_negation(clause.text) for name in siblings),
        any(len(said & stems(name)) > 1 for name in siblings),
        len(alike) > len(siblings),
        clause.text.split()[0].lower() in leads,
    ]


def of_links(state: State, units: list[int], scene: Scene) -> list[list[bool]]:
    tree = state.tree
    around = tree.forks_around(state.cursor.way)
    opened = {fork.unit: index for index, fork in tree.forks.items()} | {way.unit: way.fork for way in tree.ways}
    chain = {spot.way for spot in tree.outwards(state.cursor)}
    named = {move.link for move in state.moves[-2:]}
    rows = []
    for unit in units:
        fork, way = opened.get(unit), tree.holder.get(unit) if unit >= 0 else None
        rows.append(
            [
                unit == state.last_step,
                unit >= 0 and unit in named,
                way is not None,
                way in chain and not scene.is_known(unit),
                way is not None and not scene.is_known(unit) and tree.ways[way].items[0] == unit,
                way is not None and not scene.is_known(unit) and tree.ways[way].items[-1] == unit,
                fork is not None,
                fork in around,
                around[:1] == [fork],
                fork is not None and len(tree.forks[fork].ways) == 1,
            ]
        )
    return rows


def of_spot(state: State, spot: Spot, rank: int) -> list[bool]:
    tree = state.tree
    way = tree.ways[spot.way]
    fork = tree.forks.get(way.fork or 0)
    left = tree.forks.get(way.items[spot.at - 1]) if spot.at and spot != state.cursor else None
    return [
        rank == 0,
        rank == 1,
        spot == state.cursor,
        fork is None or tree.is_only_way_on(spot.way),
        fork is not None and not way.items,
        fork is not None and len(way.items) == 1,
        fork is not None and fork.kind == "choice" and len(fork.ways) == 1,
        fork is not None and fork.kind == "choice" and len(fork.ways) > 1,
        fork is not None and fork.kind == "parallel" and len(fork.ways) == 1,
        fork is not None and fork.kind == "parallel" and len(fork.ways) > 1,
        fork is not None and fork.kind == "each",
        fork is not None and fork.kind in HANDLERS,
        spot != tree.end_of(spot.way),
        left is not None and len(left.ways) == 1,
        left is not None and left.kind == "parallel",
    ]


def unit_of(state: State, spot: Spot) -> int:
    """The unit whose words stand for a spot: the one that opened its way."""
    way = state.tree.ways[spot.way]
    if way.fork is None:
        return NOTHING if spot.way == ROOT else THAT
    return way.unit if way.unit is not None else next(state.tree.steps_in(*way.items), NOTHING)
