"""What a message is for, besides what it adds to the flow or corrects."""

from bpmn_studio.analyst.embedded.building.outcome import Outcome
from bpmn_studio.analyst.embedded.codes import CORRECTIONS, MISSING, NOTES, REQUESTS, STORY
from bpmn_studio.analyst.protocol import Intent, ProcessQuery, QueryKind, StudioRequest
from bpmn_studio.language.likeness import is_another_action
from bpmn_studio.language.messages import has_words, says_undo
from bpmn_studio.language.quantities import figure_in, number_in
from bpmn_studio.language.vocabulary import mentions
from bpmn_studio.process.edits import Confirm, Describe

_SURE_TO_TAKE_BACK = 0.6
TAKES_BACK: dict[str, Intent] = {"rewind": "go_back", "wrong": "misread", "undo": "undo", "redo": "redo"}
_COMMANDS: dict[str, Intent] = {
    **{"cancel": "cancel", "reject": "reject", "approve": "approve", "summary": "summary", "keep": "keep"},
    **{"qbpmn": "bpmn_question", "qstudio": "studio_question", "why": "why_ask", "dunno": "dont_know"},
    **{"skip": "skip", "notwho": "keep"},
}
_QUERIES: dict[str, QueryKind] = {
    **{"qwho": "who", "qafter": "after", "qbefore": "before", "qwhy": "why", "qrole": "role", "qif": "if"},
    **{"qhas": "has", "qwhen": "when", "qcount": "count", "qtime": "time", "qstart": "start", "qend": "end"},
    **{"qpar": "parallel", "qloop": "loop", "qshould": "should", "qother": "other"},
}
_LONG_ENOUGH_FOR_A_PROCESS = 30


def taking_back(outcome: Outcome) -> tuple[Intent, int] | None:
    """Undo and its like, and how many turns they reach. A correction that comes with one says what to take back."""
    parse, scene = outcome.parse, outcome.names.scores.scene
    is_corrected = any(move.code in CORRECTIONS for move in parse.state.moves)
    for move, odds in zip(parse.state.moves, parse.odds, strict=True):
        is_sure = odds.code > _SURE_TO_TAKE_BACK or (
            odds.code > 0.4 and (move.code == "rewind" or says_undo(scene.clause(move.unit).text))
        )
        if move.code in TAKES_BACK and is_sure and (move.code == "rewind" or not (is_corrected or outcome.edits)):
            return TAKES_BACK[move.code], number_in(scene.clause(move.unit).words("value")) or 1
    return None


def query_of(outcome: Outcome) -> ProcessQuery | None:
    names, scene = outcome.names, outcome.names.scores.scene
    move = next((move for move in outcome.parse.state.moves if move.code in _QUERIES), None)
    if move is None:
        return None
    clause = scene.clause(move.unit)
    role = names.stated_role(move.unit) if move.code in ("qrole", "qhas", "qcount") else None
    lanes = [element.id for element in scene.elements if element.kind == "lane" and element.label == role]
    step = scene.elements[move.link].label if scene.is_known(move.link) else ""
    is_other = move.code in ("qwho", "qhas") and is_another_action(clause.words("action"), step, names.language)
    limits = [unit for unit in scene.of_kind("decision") if figure_in(scene.elements[unit].label)]
    is_amount = move.code == "qif" and move.link < 0 and len(limits) == 1 and figure_in(clause.text)
    link = MISSING if is_other else limits[0] if is_amount else move.link
    return ProcessQuery(
        kind=_QUERIES[move.code],
        targets=[*([scene.elements[link].id] if scene.is_known(link) else []), *lanes],
        is_missing=link == MISSING or (move.code == "qrole" and bool(role) and not lanes),
        words=(role if move.code == "qrole" else clause.words("value") * (move.code == "qcount")) or clause.text,
    )


def request_of(outcome: Outcome) -> StudioRequest | None:
    kind = next((move.code[1:] for move in outcome.parse.state.moves if move.code in REQUESTS), None)
    said = outcome.names.scores.scene.text.source
    kind = kind and (
        "layout" if mentions(said, "requested.lanes") else None if mentions(said, "requested.summary") else kind
    )
    return StudioRequest.model_validate({"kind": kind, "words": said}) if kind else None


def intent_of(outcome: Outcome, *, is_answered: bool, has_steps: bool) -> Intent:
    codes = {move.code for move in outcome.parse.state.moves}
    only_ends = bool(outcome.edits) and isinstance(outcome.edits[0], Confirm) and not outcome.edits[0].targets
    moves = zip(outcome.parse.state.moves, outcome.parse.odds, strict=True)
    if any(move.code == "done" and odds.code > 0.6 for move, odds in moves) or (
        only_ends and not outcome.names.blocks and not is_answered
    ):
        return "finished"
    if outcome.edits or is_answered:
        return "answer" if is_answered else "describe" if codes.isdisjoint(CORRECTIONS) else "edit"
    is_named = any(isinstance(edit, Describe) for edit in outcome.details)
    if is_named and len(outcome.names.scores.scene.text.words) <= _LONG_ENOUGH_FOR_A_PROCESS:
        return "topic"
    if not codes.isdisjoint(_QUERIES):
        return "process_question"
    if command := next((intent for code, intent in _COMMANDS.items() if code in codes), None):
        return command
    if not codes.isdisjoint(REQUESTS):
        return "request" if request_of(outcome) else "summary"
    if not has_steps and len(outcome.names.scores.scene.text.words) > _LONG_ENOUGH_FOR_A_PROCESS:
        return "no_process"
    if has_steps and not codes.isdisjoint((*CORRECTIONS, "ref")) and codes.isdisjoint(NOTES):
        return "keep"
    if outcome.unused or not codes.isdisjoint((*STORY, *CORRECTIONS, "to", "depends", "both")):
        return "describe"
    said = outcome.names.scores.scene.text.source
    if codes <= {"unclear", "ans", *TAKES_BACK} or not has_words(said):
        return "unclear"
    return "off_topic" if codes == {"hi"} and (not has_steps or "?" in said) else "remark"
