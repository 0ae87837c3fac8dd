"""The edits that a parse's corrections ask for. One that lacks what it needs is `Unreadable`."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from bpmn_studio.analyst.embedded.building.blocks import Blocks
from bpmn_studio.analyst.embedded.codes import CORRECTIONS
from bpmn_studio.analyst.embedded.parsing.mentions import flips_answers, named_by_place, told_again
from bpmn_studio.analyst.embedded.parsing.moves import ANCHORS
from bpmn_studio.analyst.embedded.parsing.state import Move
from bpmn_studio.analyst.embedded.units import Clause, Element
from bpmn_studio.language.folding import fold
from bpmn_studio.language.labels import question_from, tidy, way_label
from bpmn_studio.language.messages import new_name_in
from bpmn_studio.language.quantities import FIGURE, duration, figure_in, number_in
from bpmn_studio.language.roles import role_name
from bpmn_studio.language.stems import stems
from bpmn_studio.language.vocabulary import content_words
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import edits as e
from bpmn_studio.process.nodes import EventNode

_TAKES_SEVERAL = ("swap", "together", "apart", "merge", "group")


class Unreadable(Exception):
    """`about` holds the ids of the elements that the correction did name."""

    def __init__(self, *about: str) -> None:
        self.about = about


class Corrections:
    """`partner` gives the step that a clause names besides its link, as "the last two" does."""

    def __init__(self, blocks: Blocks, partner: Callable[[Move], int | None]) -> None:
        self._blocks, self._partner = blocks, partner
        self._scene, self._board, self._names = blocks.scene, blocks.board, blocks.names
        self._moves = [move for move in blocks.state.moves if move.code not in ("x", "keep", "notwho", "ref")]

    def edits(self) -> Iterator[e.Edit]:
        codes = {move.code for move in self._moves}
        for code, run in groupby(self._moves, lambda move: move.code):
            # A step is removed before the branch that holds it.
            moves = sorted(run, key=lambda move: code == "del" and move.link not in self._blocks.tree.holder)
            if code not in CORRECTIONS or (code == "swap" and len(moves) == 1 and "move" in codes):
                continue
            quote = self._scene.text.between(self._clause(min(moves)).first, self._clause(max(moves)).end)
            try:
                yield from [edit.model_copy(update={"quote": quote}) for edit in self._of_run(code, moves)]
            except Unreadable:
                if not (self._scene.is_telling and len(self._names.blocks) > (code != "same")):
                    raise
                self._blocks.unused.append(moves[0].unit)

    def _of_run(self, code: str, moves: list[Move]) -> Iterator[e.Edit]:
        following = self._neighbour(moves[-1], 1)
        if code in ("swap", "cond") and flips_answers(self._scene):
            return self._flip(self._element(moves[0].link).id)
        if code == "move" or (code == "swap" and following and following.code in ANCHORS):
            return self._move(moves if code == "move" else moves[-1:])
        if code in _TAKES_SEVERAL:
            return self._several(moves)
        # Of several clauses about one thing, one says what it is to be.
        telling = {move.link for move in moves if self._clause(move).one("doer" if code == "who" else "value")}
        said = [m for m in moves if m.link not in telling or self._clause(m).one("doer" if code == "who" else "value")]
        moves = moves[-1:] if code == "loop" else said if code in ("who", "rename", "cond", "time") else moves
        return (edit for move in moves for edit in getattr(self, f"_{code}")(move))

    def restatements(self) -> Iterator[e.Edit]:
        """A step told again with another doer. The interview asks before it lets that overrule what was said."""
        for move in self._blocks.state.moves:
            if move.code == "ref" and move.link == told_again(move.unit, self._scene):
                step, role = self._element(move.link), self._names.stated_role(move.unit)
                if role and role != step.role and self._clause(move).one("action"):
                    yield e.Reassign(target=step.id, role=role, quote=self._clause(move).text)

    def _clause(self, move: Move) -> Clause:
        return self._scene.clause(move.unit)

    def _element(self, unit: int) -> Element:
        if self._scene.is_known(unit):
            return self._scene.elements[unit]
        if unit not in self._names.blocks:
            raise Unreadable
        return Element(self._blocks.name_of(unit), "step", self._names.blocks[unit].label)

    def _neighbour(self, move: Move, step: int) -> Move | None:
        index = self._moves.index(move) + step
        return self._moves[index] if 0 <= index < len(self._moves) else None

    def _value(self, move: Move) -> str:
        """With none marked, a threshold or a deadline is the first figure that is not the old one."""
        clause, label = self._clause(move), self._element(move.link).label
        old = FIGURE.findall(label)
        figures = [found for found in re.finditer(rf"({FIGURE.pattern}) ?\w*", clause.text) if found[1] not in old]
        asides = [
            self._clause(m) for m in self._blocks.state.moves if m.code in ("x", "ans") and m.unit == move.unit + 1
        ]
        unmarked = new_name_in(clause.text) if move.code == "rename" else [found[0] for found in figures]
        own = [span.text for span in clause.all("value")] or unmarked
        if said := own or [span.text for aside in asides for span in aside.all("value")]:
            new = [text for text in said if fold(text) != fold(label) and not (old and FIGURE.findall(text) == old)]
            return max(reversed(new or said), key=lambda text: bool(move.code != "rename" and FIGURE.search(text)))
        raise Unreadable(self._element(move.link).id)

    def _del(self, move: Move) -> Iterator[e.Edit]:
        following = self._neighbour(move, 1)
        is_repeated = move != next(other for other in self._moves if (other.code, other.link) == ("del", move.link))
        # "It is always done, so drop the question", and "Ann no longer signs it, Joe does".
        is_step = move.link in self._blocks.tree.holder
        is_kept = any((m.code, m.link) == ("who", move.link) if is_step else m.code == "always" for m in self._moves)
        if not (is_repeated or is_kept) and (not following or following.code != "instead"):
            yield e.Remove(target=self._element(move.link).id)

    def _instead(self, move: Move) -> Iterator[e.Edit]:
        previous = self._neighbour(move, -1)
        old = self._element(previous.link if previous and previous.code == "del" else move.link)
        clause = self._clause(move)
        if not clause.one("action") and not clause.one("object"):
            raise Unreadable(old.id)
        verb, _, thing = old.label.partition(" ")
        said = f"{verb} {tidy(clause.words('object')).lower()}"
        label = self._names.label(move.unit, thing) if clause.one("action") else said
        yield e.Rename(target=old.id, label=label if " " in label or not thing else f"{label} {thing}")
        if (role := self._names.stated_role(move.unit)) and role != old.role:
            yield e.Reassign(target=old.id, role=role)

    def _who(self, move: Move) -> Iterator[e.Edit]:
        step = self._element(move.link)
        said = set(content_words(self._clause(move).text))
        named = [lane for lane in self._lanes() if lane != step.role and said.issuperset(content_words(lane))]
        role = self._names.stated_role(move.unit)
        role = self._names.role(self._clause(move).words("doer")) or role if role == step.role else role
        if not (role := named[0] if role in (None, step.role) and len(named) == 1 else role):
            raise Unreadable(step.id)
        yield e.Reassign(target=step.id, role=role)

    def _rename(self, move: Move) -> Iterator[e.Edit]:
        element, said = self._element(move.link), self._value(move)
        name = question_from(said, self._names.language) if element.kind == "decision" else tidy(said, 12)
        yield e.Rename(target=element.id, label=name)

    def _flip(self, key: str) -> Iterator[e.Edit]:
        flow = self._board.flow
        ways = flow.outs[flow.edges[key].source_id if key in flow.edges else key]
        for way, other in zip(ways, reversed(ways), strict=True):
            yield e.Rename(target=way.id, label=other.condition or "")

    def _auto(self, move: Move) -> Iterator[e.Edit]:
        yield e.Retype(target=self._element(move.link).id, kind="service")
        if role := self._names.stated_role(move.unit):
            yield e.Reassign(target=self._element(move.link).id, role=role)

    def _split(self, move: Move) -> Iterator[e.Edit]:
        if len(self._names.blocks) < 2:
            raise Unreadable(self._element(move.link).id)
        yield e.Remove(target=self._element(move.link).id)

    def _several(self, moves: list[Move]) -> Iterator[e.Edit]:
        units = [*dict.fromkeys(move.link for move in moves)]
        sentence = self._clause(moves[0]).sentence
        listed = [unit for unit in self._names.blocks if self._scene.clause(unit).sentence == sentence]
        if len(placed := [u for move in moves for u in named_by_place(move.unit, self._scene)]) > 1:
            units = placed
        elif len(moves) == 1 and len(listed) > 1:
            units = listed
        elif len(units) == 1 and (partner := self._partner(moves[0])) is not None:
            units = sorted([*units, partner])
        steps, code = [self._element(unit).id for unit in units], moves[0].code
        name = tidy(next((said for move in reversed(moves) if (said := self._clause(move).words("value"))), ""))
        if len(steps) < 2 or (code == "swap" and len(steps) > 2):
            raise Unreadable(*steps)
        if code == "swap":
            yield e.Swap(targets=steps)
        elif code == "together":
            yield e.MakeParallel(branches=[[step] for step in steps])
        elif code == "apart":
            yield e.MakeSequential(targets=steps)
        elif code == "merge":
            yield e.MergeSteps(targets=[self._element(unit).id for unit in sorted(units)], label=name)
        else:
            yield e.Group(targets=steps, label=name or say("embedded.phase", self._names.language))

    def _move(self, moves: list[Move]) -> Iterator[e.Edit]:
        """Steps with an anchor go there. Several with none are in their right order."""
        steps = [self._element(move.link).id for move in moves]
        following = [self._neighbour(moves[-1], step) for step in (1, 2)]
        nearby = following if following[0] and following[0].code in ANCHORS else [self._neighbour(moves[0], -1)]
        anchors = [move for move in nearby if move and move.code in ANCHORS]
        if anchors:
            yield e.Move(target=steps[0], **self._place(anchors))
            yield from (e.Move(target=later, after=earlier) for earlier, later in pairwise(steps))
        elif len(set(steps)) < 2:
            raise Unreadable(*steps)
        else:
            for earlier, later in pairwise(moves):
                yield from self._in_order(earlier.link, later.link)

    def _in_order(self, earlier: int, later: int) -> Iterator[e.Edit]:
        tree, steps = self._blocks.tree, [self._element(unit).id for unit in (earlier, later)]
        ways = [tree.holder.get(unit, 0) for unit in (earlier, later)]
        forks = {tree.ways[way].fork for way in ways}
        if ways[0] != ways[1] and len(forks) == 1 and tree.forks[forks.pop() or 0].kind == "parallel":
            yield e.MakeSequential(targets=steps)
        elif earlier in tree.holder and later in tree.holder and tree.after(later) == tree.before(earlier):
            yield e.Swap(targets=steps)
        elif earlier > later:
            yield e.Move(target=steps[0], before=steps[1])

    def _place(self, anchors: list[Move]) -> dict[str, str]:
        holder = self._blocks.tree.holder
        if len(anchors) > 1 and {anchor.code for anchor in anchors} == {"after", "before"}:
            is_one_way = len({holder.get(anchor.link) for anchor in anchors}) == 1
            anchors = [anchor for anchor in anchors if (anchor.code == "after") == is_one_way]
        code, link = anchors[0].code, anchors[0].link
        if code in ("first", "last"):
            return {"after": self._board.heads[0]} if code == "first" and 0 in self._board.heads else {}
        return {"branch_end" if code == "in" else code: self._element(link).id}

    def _cond(self, move: Move) -> Iterator[e.Edit]:
        element, said, flow = self._element(move.link), self._value(move), self._board.flow
        if element.kind == "timer":
            yield from self._time(move)
            return
        gateway = flow.edges[element.id].source_id if element.kind == "way" else element.id
        texts = {gateway: flow.nodes[gateway].label} | {edge.id: edge.condition or "" for edge in flow.outs[gateway]}
        old = FIGURE.search(texts[element.id]) or FIGURE.search(" ; ".join(texts.values()))
        if old and (new := figure_in(said)):
            for key, text in texts.items():
                if (changed := FIGURE.sub(lambda found: new if found[0] == old[0] else found[0], text)) != text:
                    yield e.Rename(target=key, label=changed)
        elif not re.search(r"[^\W\d]{4}", said):
            raise Unreadable(gateway)
        elif element.kind == "way" and fold(element.answer) not in ("yes", "si", "no"):
            yield e.Rename(target=element.id, label=way_label(said))
        elif decision := self._scene.condition(move.unit).decision(self._names.language):
            yield e.Rename(target=gateway, label=decision.question)

    def _time(self, move: Move) -> Iterator[e.Edit]:
        element, said, flow = self._element(move.link), self._value(move), self._board.flow
        timers = [flow.nodes.get(key) for key in (element.id, *flow.boundaries[element.id])]
        timer = next((node for node in timers if isinstance(node, EventNode) and node.event_type == "timer"), None)
        if timer and not duration(said) and (count := number_in(said)) and len(said.split()) == 1:
            said = FIGURE.sub(str(count), timer.label, count=1)
        if not timer or not (length := duration(said)):
            raise Unreadable(element.id)
        yield e.SetTimer(target=timer.id, label=tidy(said), timer=length)

    def _loop(self, move: Move) -> Iterator[e.Edit]:
        """The loop is the one whose last step the message names, or else the first from beyond the new target."""
        board, step, said = self._board, self._element(move.link), stems(self._scene.text.source)
        if not board.loops:
            raise Unreadable(step.id)
        ranks, nodes = {key: rank for rank, key in enumerate(board.way_of)}, board.flow.nodes
        fits = [
            (len(said & stems(nodes[edge.source_id].label)), ranks[edge.source_id] > ranks.get(step.id, 0), -index)
            for index, edge in enumerate(board.loops)
        ]
        yield e.Redirect(target=board.loops[fits.index(max(fits))].id, to=step.id)

    def _always(self, move: Move) -> Iterator[e.Edit]:
        yield e.MakeUnconditional(target=self._element(move.link).id)

    def _only(self, move: Move) -> Iterator[e.Edit]:
        tree, step = self._blocks.tree, self._element(move.link)
        fork = tree.forks.get(tree.ways[tree.holder[move.link]].fork or 0)
        is_guarded = fork and fork.unit is not None and FIGURE.search(self._element(fork.unit).label)
        if fork and fork.unit is not None and is_guarded and figure_in(self._value(move)):
            yield from self._cond(move._replace(link=fork.unit))
        elif decision := self._scene.condition(move.unit).decision(self._names.language):
            question, answer, otherwise = decision
            yield e.MakeConditional(target=step.id, label=question, condition=answer, otherwise=otherwise)
        else:
            raise Unreadable(step.id)

    def _lanes(self) -> list[str]:
        drawn = [element.label for element in self._scene.elements if element.kind == "lane"]
        return [*drawn, *(role for block in self._names.blocks.values() if (role := getattr(block, "role", None)))]

    def _role(self, move: Move) -> Iterator[e.Edit]:
        """The old name comes first in `same`, and is the value in `role`."""
        clause, lanes, aliases = self._clause(move), self._lanes(), self._names.memory.aliases
        said = [span.text for span in (*clause.all("value"), *clause.all("doer"))]
        roles = [self._names.role(text) or role_name(text) for text in said]
        named = [lane for lane in lanes if lane not in roles and stems(lane) <= stems(self._scene.text.source)]
        if len(roles := named + roles if len(named) == len(roles) == 1 else roles) < 2:
            raise Unreadable
        old, new = roles[0], roles[1] if roles[1] != roles[0] else role_name(said[-1])
        if old not in lanes and (move.code == "same" or new in lanes):
            old, new = new, old
        if move.code == "same" and new not in lanes:
            aliases[fold(new)] = old
        elif old not in lanes:
            raise Unreadable
        elif old != new:
            aliases.update({alias: new for alias, role in aliases.items() if role == old} | {fold(old): new})
            yield e.MergeLanes(target=old, into=new) if new in lanes else e.Rename(target=old, label=new)

    _same = _role

    def _me(self, _: Move) -> Iterator[e.Edit]:
        for speaker, role in self._names.memory.aliases.items():
            unnamed = say(f"embedded.speaker_{speaker}", self._names.language) if speaker in ("i", "we") else None
            if unnamed and unnamed in self._lanes():
                is_drawn = role in self._lanes()
                yield e.MergeLanes(target=unnamed, into=role) if is_drawn else e.Rename(target=unnamed, label=role)

    def _outside(self, move: Move) -> Iterator[e.Edit]:
        if (role := self._names.stated_role(move.unit)) in self._lanes():
            yield e.LaneToPool(target=role or "")
