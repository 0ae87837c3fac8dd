"""The elements that a clause names so exactly that code, and not the model, finds them."""

import re

from bpmn_studio.analyst.embedded.codes import CORRECTIONS
from bpmn_studio.analyst.embedded.parsing.state import State
from bpmn_studio.analyst.embedded.tagging.stems import stems
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.language.folding import bare, fold
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.language.messages import opens_with, places_in, quoted_in, step_number_in

_A_STORY = 8


def named_by_place(unit: int, scene: Scene) -> list[int]:
    return scene.of_kind("step")[places_in(scene.clause(unit).text)]


def named_outright(unit: int, legal: list[int], scene: Scene) -> list[int]:
    """The step that a clause names by its number, its place, or its whole name in quotation marks."""
    clause, steps = scene.clause(unit), [other for other in legal if other >= 0]
    quoted = quoted_in(clause.text) - {bare(clause.words("value"))}
    if named := [o for o in steps if quoted and scene.is_known(o) and bare(scene.elements[o].label) in quoted]:
        return named[:1] * (len(named) == 1)
    if placed := [other for other in named_by_place(unit, scene) if other in steps]:
        return placed[:1]
    if not (number := step_number_in(clause.text)):
        return []
    told = [o for o in steps if not scene.is_known(o) and scene.text.blocks[scene.clause(o).block].number == number]
    drawn = [other for other in steps if scene.is_known(other) and str(scene.elements[other].number) == number]
    return drawn if not told else told if len(told) == 1 else []


def told_again(unit: int, scene: Scene) -> int | None:
    """The drawn step whose very verb and object a clause repeats."""
    clause = scene.clause(unit)
    said = stems(f"{clause.words('action')} {clause.words('object')} {clause.words('rest')}")
    is_repeat = re.search(rf"\b{any_of('again')}\b", fold(clause.text))
    same = (other for other in scene.of_kind("step") if stems(scene.elements[other].label) == said)
    return next(same, None) if len(said) > 1 and not is_repeat else None


def flips_answers(scene: Scene) -> bool:
    """Whether a short message speaks of a decision's "yes and no"."""
    return len(scene.clauses) < 5 and bool(re.search(any_of("yes_and_no"), fold(scene.text.source)))


def out_of_reach(code: str, unit: int, state: State, scene: Scene, legal: list[int]) -> list[int]:
    """A story that is still being told goes on where it stands, unless it names an earlier place."""
    tree, clause = state.tree, scene.clause(unit)
    is_anchor = code in ("after", "before") and not clause.one("action") and not clause.one("pointer")
    if not scene.is_telling or not (is_anchor or code in ("if", "par", "or")):
        return []
    said = stems(clause.text) - stems(clause.words("action"))
    near = {tree.ways[way].unit for fork in tree.forks_around(state.cursor.way) for way in tree.forks[fork].ways}
    near |= {tree.forks[fork].unit for fork in tree.forks_around(state.cursor.way)}
    near |= {*tree.ways[state.cursor.way].items[-3:]} if code == "par" else set()
    drawn = ((link, scene.elements[link].label) for link in legal if scene.is_known(link) and link not in near)
    is_whole = is_anchor or code == "or"
    return [link for link, label in drawn if said.isdisjoint(stems(label if is_whole else label.split(" ")[0]))]


def overruled(unit: int, state: State, scene: Scene) -> list[tuple[str, str]]:
    """The codes that a clause's words rule out, each with the one that is meant instead."""
    clause, rest = scene.clause(unit), scene.clauses[unit - scene.known + 1 :]
    is_refused = (
        state.moves and state.moves[-1].code == "keep" and not clause.one("doer") and opens_with(clause.text, "and")
    )
    if is_refused or opens_with(clause.text, "negated_order"):
        return [(code, "keep") for code in (*CORRECTIONS, "step")]
    if scene.known and len(scene.clauses) < _A_STORY and opens_with(clause.text, "after"):
        is_place = named_outright(unit, scene.of_kind("step"), scene) and not clause.one("value")
        return [(code, "after") for code in ("ref", "if", "first", "last")[: 4 if is_place else not scene.is_telling]]
    if opens_with(clause.text, "meanwhile"):
        return [("step", "par")] * (state.last_step is not None)
    if rest and rest[0].sentence == clause.sentence and opens_with(rest[0].text, "while"):
        return [("par", "fork")]
    verb, doer = stems(clause.words("action")), clause.words("doer")
    drawn = (stems(scene.elements[step].label) for step in scene.of_kind("step"))
    is_plain = len(scene.clauses) == 1 and all((verb, doer, clause.words("object"))) and clause.text.startswith(doer)
    return [("who", "step")] * (scene.is_telling and is_plain and all(map(verb.isdisjoint, drawn)))
