"""What one parse would do to the process."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from bpmn_studio.analyst.embedded.building.blocks import Blocks
from bpmn_studio.analyst.embedded.building.corrections import Corrections, Unreadable
from bpmn_studio.analyst.embedded.building.growth import growth
from bpmn_studio.analyst.embedded.building.naming import Names
from bpmn_studio.analyst.embedded.codes import NOTES
from bpmn_studio.analyst.embedded.parsing.beam import Parse
from bpmn_studio.analyst.embedded.parsing.board import Board
from bpmn_studio.analyst.embedded.parsing.state import Move
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.language.labels import event_label, is_time, process_name, tidy
from bpmn_studio.language.messages import may_be_a_name
from bpmn_studio.language.quantities import duration
from bpmn_studio.language.vocabulary import content_words
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import Change, apply_edits
from bpmn_studio.process.nodes import Note, NoteKind
from bpmn_studio.process.questions import Answer, Question

_NOTE_KINDS: dict[str, NoteKind] = {"pain": "problem", "wish": "idea", "fact": "volume"}
_MOST_JUMPS_TRIED = 6
_MAY_BE_A_NAME = ("topic", "x", "hi", "ans", "unclear", "to", "step", "start", "fact", "rother")


@dataclass
class Outcome:
    """`edits` change the flow, and `details` do not. `answer` holds steps that answer the pending question.

    `change` is the result, or None if there is none to be had. `unreadable` then holds the ids that were named.
    """

    parse: Parse
    names: Names
    edits: list[e.Edit] = field(default_factory=list)
    details: list[e.Edit] = field(default_factory=list)
    answer: Answer | None = None
    unused: list[int] = field(default_factory=list)
    change: Change | None = None
    unreadable: tuple[str, ...] | None = None


def outcome_of(
    parse: Parse, board: Board, names: Names, question: Question | None, partner: Callable[[Move], int | None]
) -> Outcome:
    """A jump or an end that the compiler refuses is left out, and reported, rather than lose the whole story."""
    state = parse.state
    ways = [way for way, (*_, stop) in enumerate(state.tree.ways) if stop and stop.unit >= names.scores.scene.known]
    jumps = [way for way in ways if (stop := state.tree.ways[way].stop) and stop.target is not None]
    tries = [[], *([way] for way in jumps[:_MOST_JUMPS_TRIED]), jumps, ways] if len(names.blocks) > 2 else [[]]
    if name := _bare_name(Blocks(board, state, names)):
        details: list[e.Edit] = [e.Describe(name=name, quote=name)]
        return Outcome(parse, names, details=details, change=apply_edits(board.artifact, details))
    for unstopped in tries:
        blocks = Blocks(board, state, names, unstopped)
        try:
            answer = _answer(blocks)
            corrections = Corrections(blocks, partner)
            edits = [*_start(blocks), *growth(blocks), *corrections.edits(), *corrections.restatements()]
            answering = (question.edits_for(answer) or []) if question and answer else []
            details = [*_details(blocks)]
            change = apply_edits(board.artifact, batch) if (batch := [*answering, *edits, *details]) else None
        except Unreadable as lack:
            return Outcome(parse, names, unreadable=tuple(key for key in lack.about if key in board.units))
        except StudioError as error:
            if error.code == ErrorCode.LIMIT_EXCEEDED:
                raise
        else:
            return Outcome(parse, names, edits, details, answer, blocks.unused, change)
    named = (blocks.name_of(move.link) for move in state.moves if blocks.scene.is_known(move.link))
    return Outcome(parse, names, unused=[*names.blocks], unreadable=tuple(named))


def _answer(blocks: Blocks) -> Answer | None:
    """A condition at the head of an answer only repeats the question."""
    made = blocks.of_way(blocks.state.answer) if blocks.state.answer is not None else []
    if len(made) == 1 and isinstance(made[0], f.Choice) and len(made[0].branches) == 1:
        made = made[0].branches[0].blocks
    return Answer(blocks=made) if made else None


def _start(blocks: Blocks) -> Iterator[e.Edit]:
    """Only the first trigger of a message counts, and none replaces one that was stated, unless it is said alone."""
    scene, board = blocks.scene, blocks.board
    clause = next((scene.clause(move.unit) for move in blocks.state.moves if move.code == "start"), None)
    start = board.flow.nodes.get(board.heads.get(0, ""))
    if clause is None or (start and start.origin != "assumed" and blocks.names.blocks):
        return
    is_received = any(span.trait == "receive" for span in clause.spans)
    said = clause.words("value") or clause.words("object") * is_received
    trigger: Literal["none", "message", "timer"] = "timer" if is_time(said) else "message" if is_received else "none"
    if said and trigger != "timer" and (len(content_words(said)) == 1 or not clause.one("value")):
        said = say("embedded.arrival", blocks.language, thing=said)
    if said or clause.one("action"):
        yield e.SetStart(label=event_label(said), trigger=trigger, quote=clause.text)


def _details(blocks: Blocks) -> Iterator[e.Edit]:
    scene, told = blocks.scene, None
    is_named = bool(blocks.board.artifact.process_name and blocks.names.blocks)
    for move in blocks.state.moves:
        clause = scene.clause(move.unit)
        told = move.unit if move.unit in blocks.names.blocks else told
        if move.code == "topic" and not is_named and (said := clause.words("value")):
            is_named = True
            yield e.Describe(
                name=process_name(said, scene.condition(move.unit).lead, blocks.language), quote=clause.text
            )
        elif move.code in NOTES and (step := _spoken_of(blocks, move, told)):
            kind = "duration" if move.code == "fact" and duration(clause.text) else _NOTE_KINDS[move.code]
            yield e.AttachNote(target=step, note=Note(text=clause.text.strip(" ,;:"), kind=kind), quote=clause.text)


def _bare_name(blocks: Blocks) -> str | None:
    """A first message of a few words, in which nobody does anything, is the process's name, whole."""
    scene, code = blocks.scene, blocks.state.moves[0].code
    is_first = not (blocks.board.has_steps or blocks.board.artifact.process_name) and scene.asked in ("", "name")
    is_told = code in ("step", "start") and (scene.clauses[0].one("doer") or len(scene.text.words) > 4)
    is_name = is_first and len(scene.clauses) == 1 and code in _MAY_BE_A_NAME and not is_told
    return tidy(scene.text.source) if is_name and may_be_a_name(scene.text.source) else None


def _spoken_of(blocks: Blocks, move: Move, told: int | None) -> str | None:
    """A remark that names no step is about the one just told, or else about the whole, and goes on the start."""
    if move.link in blocks.tree.holder and move.link >= 0:
        return blocks.name_of(move.link)
    at_hand = told if told is not None else blocks.state.last_step if blocks.scene.is_telling else None
    return blocks.name_of(at_hand) if at_hand is not None else blocks.board.heads.get(0)
