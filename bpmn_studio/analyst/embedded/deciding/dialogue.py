"""From a message's scores to its reading."""

from dataclasses import replace
from zlib import crc32

from bpmn_studio.analyst.embedded.building.naming import Names
from bpmn_studio.analyst.embedded.building.outcome import Outcome, outcome_of
from bpmn_studio.analyst.embedded.codes import CORRECTIONS
from bpmn_studio.analyst.embedded.deciding import intents, weighing
from bpmn_studio.analyst.embedded.deciding.answers import answer_in, kind_of
from bpmn_studio.analyst.embedded.deciding.doubts import DOUBTFUL, Doubts, no_step
from bpmn_studio.analyst.embedded.memory import Memory
from bpmn_studio.analyst.embedded.parsing.beam import Parse, Parser
from bpmn_studio.analyst.embedded.parsing.board import Board
from bpmn_studio.analyst.embedded.parsing.state import Move
from bpmn_studio.analyst.embedded.tagging.scores import Model, Scores
from bpmn_studio.analyst.protocol import Reading, Request
from bpmn_studio.base.language import Language
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.edits import Insert, SetStart
from bpmn_studio.process.questions import Answer, Option, Question

_LONGEST_MESSAGE, _LONG_FOR_ONE_STEP = 12, 70
_WIDTH_FOR_A_MESSAGE, _WIDTH_FOR_A_TEXT = 32, 6


class Dialogue:
    """A message of more clauses than people type in a chat is a text: only its best parse is built."""

    def __init__(self, request: Request, board: Board, scores: Scores, model: Model, language: Language) -> None:
        self._request, self._board, self._scores, self._model = request, board, scores, model
        self._language: Language = language
        self._memory = Memory.restored(request.memory)
        self._is_text = request.is_document or len(scores.scene.clauses) > _LONGEST_MESSAGE
        self._question = None if self._is_text else request.question
        in_view = (*(self._question.about if self._question else ()), *reversed(request.focus))
        steps = (key for key in in_view if board.units.get(key) in board.tree.holder)
        that = next((board.units[key] for key in (*request.selection, *steps) if key in board.units), None)
        is_document = request.is_document or (self._is_text and len(scores.scene.text.blocks) > 1)
        cuts = [(0.0, scores), *scores.recuts * (not self._is_text)]
        manner = {"is_document": is_document, "is_selected": bool(request.selection)}
        self._parsers = [(odds, Parser(cut, that, **manner)) for odds, cut in cuts]

    def reading(self, margin: float) -> Reading:
        start = self._board.state(self._memory.tip)
        start = start.awaiting_answer() if self._scores.scene.asked == "else" else start
        width = _WIDTH_FOR_A_TEXT if self._is_text else _WIDTH_FOR_A_MESSAGE
        parses = [parse for odds, parser in self._parsers for parse in parser.parses(start, width, odds)]
        parses.sort(key=lambda parse: -parse.score)
        answer = None
        if self._question:
            names = self._names(parses[0])
            answer, is_all = answer_in(self._question, parses[0].state, names, self._model.likeness)
            if answer and is_all:
                names.memory.doer = answer.text if self._question.expects != "text" else names.memory.doer
                return Reading(intent="answer", answer=answer, memory=names.memory.model_dump(exclude_defaults=True))
        is_first = not self._board.has_steps
        before = self._board.artifact
        rivals = weighing.rivals_of(parses[:1] if self._is_text or is_first else parses, self._outcome, before)
        best = rivals[0].outcome
        if taking_back := intents.taking_back(best):
            return Reading(
                intent=taking_back[0], turns_back=taking_back[1], edits=best.edits, memory=self._request.memory
            )
        is_faint = (
            len(best.names.blocks) > 0 and sum(not b.assumed for b in best.names.blocks.values()) <= self._is_text
        )
        if is_first and is_faint and len(self._scores.scene.text.words) > _LONG_FOR_ONE_STEP:
            return Reading(
                intent="describe" if self._request.is_document else "no_process", memory=self._request.memory
            )
        is_telling = self._board.is_telling or (bool(self._memory.tip) and len(best.names.blocks) > 1)
        is_stuck = best.unreadable is not None
        is_unsure = rivals[0].changes_flow and not weighing.is_sure(rivals, margin, is_telling=is_telling)
        is_idle = not (rivals[0].changes_flow or answer or intents.query_of(best) or intents.request_of(best))
        if not (self._is_text or is_first) and (
            is_stuck or is_unsure or (is_idle and weighing.is_worth_asking(rivals))
        ):
            if offered := weighing.options(rivals, before, self._request.language):
                return Reading(intent="edit", questions=[self._offer(offered)], memory=self._request.memory)
            if is_stuck or is_unsure:
                return Reading(intent="lost", about=[*(best.unreadable or ())], memory=self._request.memory)
        others = weighing.options(rivals[1:], before, self._request.language) if best.edits else []
        return self._applying(best, answer).model_copy(update={"rivals": others, "confidence": min(1, rivals[0].share)})

    def _names(self, parse: Parse) -> Names:
        names = Names(parse.parser.scores, self._memory.model_copy(deep=True), self._language)
        names.name_all(parse.state)
        for move, odds in zip(parse.state.moves, parse.odds, strict=True):
            if move.unit in names.blocks and no_step(odds) > DOUBTFUL:
                names.blocks[move.unit] = names.blocks[move.unit].model_copy(update={"assumed": True})
        return names

    def _outcome(self, parse: Parse) -> Outcome:
        def partner(move: Move) -> int | None:
            state = replace(parse.state, moves=())
            others = [found for found in parse.parser.links(move.code, move.unit, state) if 0 <= found[1] != move.link]
            return max(others)[1] if others else None

        return outcome_of(parse, self._board, self._names(parse), self._question, partner)

    def _offer(self, options: list[Option]) -> Question:
        language = self._request.language
        return Question(
            key=f"offer:{crc32(self._request.text.encode(errors='replace'))}",
            question_text=say("embedded.which_reading", language, count=len(options)),
            question_type="selection",
            choices=[
                *(option.model_copy(update={"means": "yes" if len(options) == 1 else None}) for option in options),
                Option(label=say("embedded.none_of_them", language, count=len(options)), means="no"),
            ],
        )

    def _applying(self, outcome: Outcome, answer: Answer | None) -> Reading:
        scene, moves, edits = outcome.names.scores.scene, outcome.parse.state.moves, outcome.edits
        if answer and kind_of(self._question) == "start":
            edits = [edit for edit in edits if not isinstance(edit, SetStart)]
        answer = outcome.answer or answer
        is_next = kind_of(self._question) == "next" and not answer and len(outcome.names.blocks) == 1 == len(edits)
        is_settled = outcome.change is None or answer is not None
        questions = [] if is_settled or not outcome.edits else Doubts(outcome).questions()
        if is_next and isinstance(edits[0], Insert) and edits[0].after is None and edits[0].blocks[0].block == "step":
            answer, edits = Answer(blocks=edits[0].blocks), []
        is_correction = any(move.code in CORRECTIONS for move in moves)
        intent = intents.intent_of(outcome, is_answered=answer is not None, has_steps=self._board.has_steps)
        return Reading(
            intent="describe" if self._request.is_document else intent,
            edits=[*edits, *outcome.details],
            answer=answer,
            query=intents.query_of(outcome),
            request=intents.request_of(outcome),
            about=[scene.elements[move.link].id for move in moves if scene.is_known(move.link)][:1],
            questions=questions,
            unused=[scene.clause(unit).text for unit in sorted(set(outcome.unused))],
            thoughts=" ".join(f"[{move.code}] {scene.clause(move.unit).text}" for move in moves)[:2000],
            memory=self._remembered(outcome, is_correction=is_correction).model_dump(exclude_defaults=True),
        )

    def _remembered(self, outcome: Outcome, *, is_correction: bool) -> Memory:
        """The story goes on from its last step or branch. A detour or a correction leaves that where it was."""
        state, memory = outcome.parse.state, outcome.names.memory
        if outcome.change and not is_correction:
            way, keys = state.tree.ways[state.home], outcome.change.keys
            told = [keys.get(f"step {item}") for item in way.items[-1:]]
            tails = [keys.get(f"fork {item}") for item in way.items[-1:]]
            memory.tip = next(filter(None, [*told, *tails, keys.get(f"way {state.home}")]), memory.tip)
        return memory
