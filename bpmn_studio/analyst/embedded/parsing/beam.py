"""Finds the likeliest sequences of legal moves."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from bpmn_studio.analyst.embedded.codes import CODES, CORRECTIONS, MISSING, NOTHING, STORY, THAT
from bpmn_studio.analyst.embedded.parsing import mentions, moves, phrases, signs
from bpmn_studio.analyst.embedded.parsing.state import Move, State
from bpmn_studio.analyst.embedded.parsing.tree import Spot
from bpmn_studio.analyst.embedded.tagging.scores import Scores, Table, log_shares
from bpmn_studio.language.messages import ends_in_this, says_undo

_UNLIKELY, _score = -6.0, itemgetter(0)
_MOST_LINKS, _ONCE_AIMED = 4, (("undo", "del"), ("wrong", "del"), ("cancel", "del"), ("why", "qwhy"))
_TAKES_BACK = [CODES.index(code) for code in ("undo", "wrong", "rewind")]
_IN_A_DOCUMENT = (*STORY, "x", "ref", "to", "depends", "both", "topic", "me", "pain", "wish", "fact")


class Odds(NamedTuple):
    """How likely a move's code is on its own, and how likely the whole move is. `rivals` are the clause's others."""

    code: float
    move: float
    rivals: tuple[tuple[float, Move], ...] = ()


@dataclass(frozen=True)
class Parse:
    parser: "Parser"
    state: State
    score: float = 0.0
    odds: tuple[Odds, ...] = ()


class Parser:
    """`that` is the unit that "that one" means. A document only tells: it gives no orders and makes no corrections."""

    def __init__(self, scores: Scores, that: int | None, *, is_document: bool, is_selected: bool) -> None:
        self.scores, self._scene, self._that, self._is_selected = scores, scores.scene, that, is_selected
        self._is_allowed = np.array([not is_document or code in _IN_A_DOCUMENT for code in CODES])
        self._acts = self._is_allowed & np.isin(CODES, (*STORY, *CORRECTIONS))

    def parses(self, start: State, width: int, score: float = 0.0) -> list[Parse]:
        beam = [Parse(self, start, score)]
        for unit in range(self._scene.known, self._scene.known + len(self._scene.clauses)):
            options = [(parse, sorted(self._moves(parse.state, unit), reverse=True, key=_score)) for parse in beam]
            grown = [(parse.score + found[0], parse, found, rivals) for parse, rivals in options for found in rivals]
            best = nlargest(width, grown, key=_score)
            beam = [
                Parse(
                    self,
                    moves.apply(parse.state, move, self._scene),
                    score,
                    (*parse.odds, Odds(share, np.exp(own), tuple((np.exp(s), m) for s, m, _ in rivals if m != move))),
                )
                for score, parse, (own, move, share), rivals in best
                if score > best[0][0] + _UNLIKELY
            ]
        return beam

    def _moves(self, state: State, unit: int) -> Iterator[tuple[float, Move, float]]:
        """All the codes that change nothing count as one, or a doubtful step would beat each of them in turn."""
        row = unit - self._scene.known
        shown = np.array(signs.of_state(state, unit, self._scene), dtype=np.float32)
        codes = log_shares(self.scores.codes[row] + shown @ self.scores.by_state)
        settled, others = phrases.meant_code(unit, state, self._scene)
        for pair in (*_ONCE_AIMED * self._points(unit), *((other, settled) for other in others)):
            ruled_out, meant = map(CODES.index, pair)
            codes[meant], codes[ruled_out] = np.logaddexp(codes[meant], codes[ruled_out]), -np.inf
        idle = int(np.where(self._is_allowed & ~self._acts, codes, -np.inf).argmax())
        link = max(self.links(CODES[idle], unit, state), default=(0, NOTHING))[1]
        share = float(np.exp(codes[_TAKES_BACK if idle in _TAKES_BACK else [idle]]).sum())
        yield float(np.logaddexp.reduce(codes[~self._acts])), Move(unit, CODES[idle], link), share
        for index in np.flatnonzero(self._acts & (codes > _UNLIKELY)):
            code, share = CODES[index], float(np.exp(codes[index]))
            if code == "step" and self.scores.action(self._scene.clauses[row])[1] < 0.1 * (share < 0.8):
                continue
            if code == "step" and self._is_told_again(state, unit):
                yield float(codes[index]), Move(unit, "ref", mentions.told_again(unit, self._scene) or 0), share
                continue
            for by_link, link in nlargest(_MOST_LINKS, self.links(code, unit, state)):
                is_placed = moves.needs_spot(code, link, unit, self._scene)
                for by_spot, spot in self._spots(state, row) if is_placed else [(0.0, None)]:
                    yield float(codes[index] + by_link + by_spot), Move(unit, code, link, spot), share

    def _points(self, unit: int) -> bool:
        """With a step selected or named, "remove this" is no undo, and "why is this here?" is about the step."""
        is_this = self._is_selected and ends_in_this(self._scene.text.source)
        return bool(is_this or mentions.named_by_place(unit, self._scene)) and not says_undo(self._scene.text.source)

    def _is_told_again(self, state: State, unit: int) -> bool:
        """A step may be in two ways of a choice, but is not drawn twice in one line."""
        same = mentions.told_again(unit, self._scene)
        ways = [spot.way for spot in state.tree.outwards(state.cursor)]
        return same is not None and not state.is_pinned and state.tree.holder.get(same) in ways[:1]

    def links(self, code: str, unit: int, state: State) -> list[tuple[float, int]]:
        legal = moves.links(code, unit, state, self._scene)
        previous = state.moves[-1] if state.moves else Move(unit, "")
        if code == previous.code == "del" and not self._scene.clause(unit).spans:
            legal = [previous.link]  # "Take it out, we stopped that."
        is_this = code not in STORY and ends_in_this(self._scene.text.source)
        legal = [link for link in legal if is_this and link == self._that] or legal
        if len(legal) < 2:
            return [(0.0, link) for link in legal]
        row, offered = unit - self._scene.known, [*legal, THAT] if self._scene.known else legal
        shown: Table = np.array(signs.of_links(state, offered, self._scene), dtype=np.float32)
        scores = self.scores.links[row, offered] + shown @ self.scores.by_link[row]
        shares = dict(zip(offered, log_shares(scores), strict=True))
        if THAT in shares:
            told = state.last_step if (state.last_step or 0) >= self._scene.known else None
            meant = next((other for other in (told, self._that, MISSING, NOTHING) if other in legal), None)
            that = shares.pop(THAT)
            if meant is not None:
                shares[meant] = np.logaddexp(shares[meant], that)
        for link, leaning in mentions.leanings(code, unit, state, self._scene, legal).items():
            giver, taker = (link, NOTHING)[::-leaning]
            if code == "if":
                shares[taker] = np.logaddexp(shares[taker], shares[giver])
            shares[giver] += _UNLIKELY / 2
        if (named := mentions.named_outright(unit, legal, self._scene)) and (code in CORRECTIONS or not named[1:]):
            return [(-float(np.log(len(named))), link) for link in named]
        return [(float(share), link) for link, share in shares.items()]

    def _spots(self, state: State, row: int) -> list[tuple[float, Spot]]:
        spots = state.spots()
        first = int(len(spots) > 1 and phrases.is_for_all_ways(self._scene.known + row, state, self._scene))
        shown: Table = np.array([signs.of_spot(state, spot, rank) for rank, spot in enumerate(spots)], dtype=np.float32)
        scores = self.scores.spots[row, [signs.unit_of(state, spot) for spot in spots]]
        shares = log_shares((scores + shown @ self.scores.by_spot[row])[first:])
        return list(zip(shares.tolist(), spots[first:], strict=True))
