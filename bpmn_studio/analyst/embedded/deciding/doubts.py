"""Questions about the parts of a story that were drawn without being sure, each with its rival readings."""

from collections.abc import Iterator
from typing import NamedTuple

from bpmn_studio.analyst.embedded.building.outcome import Outcome
from bpmn_studio.analyst.embedded.codes import CORRECTIONS, STORY
from bpmn_studio.analyst.embedded.parsing.beam import Odds
from bpmn_studio.analyst.embedded.parsing.state import Move
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process import edits as e
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.fragments import Step
from bpmn_studio.process.questions import Option, Question

DOUBTFUL = 0.2
_MOST_QUESTIONS = 5


class Doubt(NamedTuple):
    """`risk` is how likely it is that what was drawn is wrong."""

    risk: float
    question: Question


def no_step(odds: Odds) -> float:
    """How likely it is that a clause which was drawn is no step."""
    return sum(share for share, move in odds.rivals if move.code not in (*STORY, *CORRECTIONS))


class Doubts:
    def __init__(self, outcome: Outcome) -> None:
        assert outcome.change is not None
        self._outcome, self._change, self._names = outcome, outcome.change, outcome.names
        self._tree, self._scene = outcome.parse.state.tree, outcome.names.scores.scene
        self._labels = {node.id: node.label for node in outcome.change.artifact.nodes}

    def questions(self) -> list[Question]:
        """The gravest first, and only those whose every option can be done."""
        parse, doubts, told = self._outcome.parse, [*self._of_doers()], None
        for move, odds in zip(parse.state.moves, parse.odds, strict=True):
            if step := self._id(move.unit):
                doubts += self._of_step(move, odds, step, told)
                told = step
            elif move.code not in STORY:
                doubts += self._of_aside(move, odds, told)
        grave = sorted((doubt for doubt in doubts if doubt.risk > DOUBTFUL), key=lambda doubt: -doubt.risk)
        return [question for _, question in grave[: _MOST_QUESTIONS + 2] if self._can_do(question)][:_MOST_QUESTIONS]

    def _can_do(self, question: Question) -> bool:
        try:
            for option in question.choices:
                apply_edits(self._change.artifact, option.edits)
        except StudioError:
            return False
        return True

    def _id(self, unit: int) -> str | None:
        key = self._scene.elements[unit].id if self._scene.is_known(unit) else self._change.keys.get(f"step {unit}")
        return key if key in self._labels else None  # The same message may have removed it.

    def _say(self, key: str, **names: str) -> str:
        language = self._names.language
        return say(f"embedded.{key}", language, **{gap: quoted(name, language) for gap, name in names.items()})

    def _ask(self, key: str, unit: int, text: str, about: list[str], *choices: Option) -> Question:
        return Question(
            key=f"doubt:{key}:{'+'.join(about)}:{unit}",
            question_text=text,
            question_type="selection",
            context_reason=self._say("reason", quote=shortened(self._scene.clause(unit).text, 160)),
            about=about,
            choices=[*choices],
        )

    def _yes_or_no(self, yes: list[e.Edit], no: list[e.Edit]) -> list[Option]:
        said = {means: say(f"base.{means}", self._names.language) for means in ("yes", "no")}
        return [Option(label=said["yes"], edits=yes, means="yes"), Option(label=said["no"], edits=no, means="no")]

    def _of_step(self, move: Move, odds: Odds, step: str, told: str | None) -> Iterator[Doubt]:
        label = self._labels[step]
        if (risk := no_step(odds)) > DOUBTFUL:
            choices = self._yes_or_no([e.Confirm(targets=[step])], [e.Remove(target=step)])
            yield Doubt(risk, self._ask("step", move.unit, self._say("is_step", step=label), [step], *choices))
            return
        share, rival = next(((s, m) for s, m in odds.rivals if m.code in ("step", "par")), (0.0, None))
        if rival is None or move.code != "step" or told is None:
            return
        if rival.code == "par" and (other := self._id(rival.link) or told):
            text = self._say("is_parallel", step=label, other=self._labels[other])
            at_once = Option(label=self._say("at_once"), edits=[e.MakeParallel(branches=[[other], [step]])])
            yield Doubt(
                share, self._ask("beside", move.unit, text, [step], Option(label=self._say("in_turn")), at_once)
            )
        elif move.spot and rival.spot and move.spot.way != rival.spot.way:
            yield from (Doubt(share, question) for question in self._of_spot(move, rival, step, told))

    def _of_spot(self, move: Move, rival: Move, step: str, told: str) -> Iterator[Question]:
        """Whether the step is for all the ways of a fork, or for the last one alone."""
        assert move.spot and rival.spot
        tree = self._tree
        is_inside = len(tree.forks_around(move.spot.way)) > len(tree.forks_around(rival.spot.way))
        inner = move.spot.way if is_inside else rival.spot.way
        fork = tree.ways[inner].fork
        if not fork or not (gateway := self._change.keys.get(f"fork {fork}")):
            return
        kind = "parallel" if tree.forks[fork].kind == "parallel" else "choice"
        rest = tree.ways[inner].items[tree.before(move.unit).at :] if tree.holder[move.unit] == inner else ()
        moved = [*filter(None, (self._change.keys.get(f"{'step' if i >= 0 else 'fork'} {i}") for i in rest))]
        for_all: list[e.Edit] = [e.Move(target=key, after=gateway) for key in reversed(moved)]
        only = Option(label=self._say("only_after", other=self._labels[told]), means="no")
        choices = [
            Option(label=self._say(f"for_all_{kind}"), edits=for_all, means="yes"),
            only if is_inside else only.model_copy(update={"edits": [e.Move(target=step, after=told)]}),
        ]
        yield self._ask("join", move.unit, self._say(f"is_for_all_{kind}", step=self._labels[step]), [step], *choices)

    def _of_aside(self, move: Move, odds: Odds, told: str | None) -> Iterator[Doubt]:
        risk = sum(share for share, rival in odds.rivals if rival.code == "step")
        starts = [node.id for node in self._change.artifact.nodes if node.type == "StartEvent"]
        if risk > DOUBTFUL and (after := told or next(iter(starts), None)):
            step = self._names.step(move.unit).model_copy(update={"key": None})
            choices = self._yes_or_no([e.Insert(blocks=[step], after=after)], [])
            yield Doubt(risk, self._ask("aside", move.unit, self._say("is_step", step=step.label), [], *choices))

    def _of_doers(self) -> Iterator[Doubt]:
        """Steps whose doer was guessed between the same two roles are asked about together."""
        groups: dict[tuple[str, str], list[tuple[int, float]]] = {}
        for unit, shares in self._names.doers.items():
            block = self._names.blocks.get(unit)
            if isinstance(block, Step) and block.role and not block.assumed and self._id(unit):
                rival = next((role for role, _ in shares.most_common() if role and role != block.role), None)
                if rival and shares[rival] > DOUBTFUL:
                    groups.setdefault((block.role, rival), []).append((unit, shares[rival]))
        for (role, rival), found in groups.items():
            steps = [key for unit, _ in found if (key := self._id(unit))]
            language = self._names.language
            names = listed((quoted(self._labels[key], language) for key in steps), language)
            choices = [
                Option(label=role),
                Option(label=rival, edits=[e.Reassign(target=key, role=rival) for key in steps]),
            ]
            question = self._ask(
                "doer", found[0][0], say("embedded.is_same_doer", language, steps=names, role=role), steps, *choices
            )
            template = [e.Reassign(target=key, role="") for key in steps]
            yield Doubt(
                sum(risk for _, risk in found), question.model_copy(update={"expects": "role", "template": template})
            )
