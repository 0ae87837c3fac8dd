"""The elements that a clause names so exactly that code, and not the model, finds them."""

from bpmn_studio.analyst.embedded.parsing.state import State
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.language.folding import bare
from bpmn_studio.language.messages import holds, places_in, quoted_in, step_number_in
from bpmn_studio.language.stems import stems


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
        said = stems(scene.name(unit)) - stems("step paso")
        alike = [o for o in steps if said and scene.is_known(o) and said <= stems(scene.name(o))]
        return alike * (len(alike) > 1 and not clause.one("action"))  # "The invoice step", of several.
    told = [o for o in steps if not scene.is_known(o) and scene.text.blocks[scene.clause(o).block].number == number]
    drawn = [other for other in steps if scene.is_known(other) and str(scene.elements[other].number) == number]
    return drawn if not told else told if len(told) == 1 else []


def told_again(unit: int, scene: Scene) -> int | None:
    """The drawn step whose very verb and object a clause repeats."""
    clause = scene.clause(unit)
    said = stems(f"{clause.words('action')} {clause.words('object')} {clause.words('rest')}")
    same = (other for other in scene.of_kind("step") if stems(scene.elements[other].label) == said)
    return next(same, None) if len(said) > 1 and not holds(clause.text, "again") else None


def flips_answers(scene: Scene) -> bool:
    """Whether a short message speaks of a decision's "yes and no"."""
    return len(scene.clauses) < 5 and holds(scene.text.source, "yes_and_no")


def leanings(code: str, unit: int, state: State, scene: Scene, legal: list[int]) -> dict[int, int]:
    """A story that is still being told goes on where it stands (-1 for other links), unless it names a place (+1)."""
    tree, clause = state.tree, scene.clause(unit)
    is_anchor = code in ("after", "before") and not clause.one("action") and not clause.one("pointer")
    if not scene.is_telling or not (is_anchor or code in ("if", "par", "or")):
        return {}
    said, around = stems(clause.text) - stems(clause.words("action")), tree.forks_around(state.cursor.way)
    near = {u for f in around for u in (tree.forks[f].unit, *(tree.ways[way].unit for way in tree.forks[f].ways))}
    near |= {*tree.ways[state.cursor.way].items[-3:]} if code == "par" else set()
    near |= {link for link in legal if not scene.is_known(link)}
    words = slice(None if is_anchor or code == "or" else 1)
    names = {link: stems(" ".join(scene.name(link).split()[words])) for link in legal if link not in near}
    far = {link: -1 for link, name in names.items() if said.isdisjoint(name)}
    # "I forgot a case: if the check fails…"
    is_late = code == "if" and not state.run and (bool(state.moves) or ":" in scene.condition(unit).lead)
    named = [link for link, name in names.items() if is_late and name & stems(clause.words("value"))]
    return far | dict.fromkeys(named[-1:], 1)
