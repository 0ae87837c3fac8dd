"""What a set phrase settles, whatever the model says."""

from bpmn_studio.analyst.embedded.codes import CORRECTIONS
from bpmn_studio.analyst.embedded.parsing.mentions import named_outright
from bpmn_studio.analyst.embedded.parsing.state import State
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.language.messages import holds, opens_with


def is_for_all_ways(unit: int, state: State, scene: Scene) -> bool:
    """Whether it is the first item of a sentence that says "either way"."""
    clause = scene.clause(unit)
    said = scene.text.between(scene.text.sentences[clause.sentence].start, clause.end)
    return holds(clause.text if state.run_sentence == clause.sentence else said, "regardless")


def meant_code(unit: int, state: State, scene: Scene) -> tuple[str, tuple[str, ...]]:
    """The code that the words mean, and those that they rule out in its favour."""
    clause, last = scene.clause(unit), state.moves[-1].code if state.moves else ""
    rest = " ".join(c.text for c in scene.clauses[unit - scene.known + 1 :][:4] if c.sentence == clause.sentence)
    acts, is_first = bool(clause.one("action")), state.run_sentence != clause.sentence
    is_still_refused = last == "keep" and opens_with(clause.text, "and") and not clause.one("doer")
    if is_still_refused or opens_with(clause.text, "negated_order"):
        return "keep", (*CORRECTIONS, "step")
    if scene.known and opens_with(clause.text, "after"):
        is_place = len(named_outright(unit, scene.of_kind("step"), scene)) == 1 and not clause.one("value")
        return "after", ("ref", "if", "first", "last") if is_place else ("ref",) * (not scene.is_telling)
    if acts and state.last_step is not None and opens_with(clause.text, "earlier"):
        return "after", ("step", "before") * (not is_first)
    if acts and clause.one("doer") and holds(rest, "or_both") and not (is_first and last == "if"):
        return ("if", ("step", "each", "fork")) if is_first else ("or", ("step", "if", "par"))
    if opens_with(clause.text, "meanwhile"):
        return "par", ("step",) * (state.last_step is not None)
    if opens_with(rest, "while"):
        return "fork", ("par",)
    return "step", ("or",) * (acts and holds(clause.text, "regardless"))
