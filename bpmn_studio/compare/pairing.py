"""Which steps, splits and branches of a second source are those of the process."""

from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cached_property

from bpmn_studio.compare.side import END, Side
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.likeness import Likeness, meaning, overlap, step_likeness
from bpmn_studio.language.roles import is_same_role
from bpmn_studio.process.nodes import ActivityNode, BoundaryEventNode
from bpmn_studio.process.parts import BPMNEdge

# Incoming ids to current ones.
Pairs = dict[str, str]


def _best_first(candidates: Iterable[tuple[float, str, str]], pairs: Pairs) -> Pairs:
    taken, found = set(pairs.values()), {}
    for _, theirs, ours in sorted(candidates, key=lambda candidate: -candidate[0]):
        if theirs not in pairs and theirs not in found and ours not in taken:
            found[theirs] = ours
            taken.add(ours)
    return found


class _StepPairing:
    def __init__(self, ours: Side, theirs: Side) -> None:
        self.ours, self.theirs = ours, theirs
        self.pairs: Pairs = {}

    def pair_copies(self) -> None:
        """The runs of steps that have the same words in the same order."""
        ours, theirs = ([bare(side.nodes[key].label) for key in side.steps] for side in (self.ours, self.theirs))
        for first, their_first, length in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
            self.pairs |= zip(self.theirs.steps[their_first:], self.ours.steps[first : first + length], strict=False)

    def with_renamed(self) -> Pairs:
        """A step with the same doer between the same two steps has been given another name."""
        taken = set(self.pairs.values())
        ours, theirs = (
            [k for k in self.ours.steps if k not in taken],
            [k for k in self.theirs.steps if k not in self.pairs],
        )
        alike = {
            (their_key, key): Likeness.FAINT
            for their_key in theirs
            for key in ours
            if isinstance(self.ours.nodes[key], ActivityNode) == isinstance(self.theirs.nodes[their_key], ActivityNode)
        }
        return self.pairs | _best_first(self._candidates(alike, Likeness.FAINT, 2), self.pairs)

    def pair_up(self) -> tuple[Pairs, set[str]]:
        sides = (self.ours, self.theirs)
        counts = [Counter(side.meaning(key) for key in side.steps) for side in sides]
        by_meaning = {self.ours.meaning(key): key for key in self.ours.steps}
        for key in self.theirs.steps:
            if key not in self.pairs and all(count[self.theirs.meaning(key)] == 1 for count in counts):
                self.pairs[key] = by_meaning[self.theirs.meaning(key)]
        taken = set(self.pairs.values())
        alike = {
            (theirs, ours): found
            for theirs in self.theirs.steps
            if theirs not in self.pairs
            for ours in self.ours.steps
            if ours not in taken and (found := self._likeness(ours, theirs))
        }
        doubtful: set[str] = set()
        for least, neighbours in ((Likeness.CLOSE, 0), (Likeness.OPEN, 1), (Likeness.FAINT, 2)):
            new = _best_first(self._candidates(alike, least, neighbours), self.pairs)
            doubtful |= {theirs for theirs, ours in new.items() if alike[theirs, ours] == Likeness.FAINT}
            self.pairs |= new
        return self.pairs, doubtful

    def _likeness(self, ours: str, theirs: str) -> Likeness:
        labels = self.ours.nodes[ours].label, self.theirs.nodes[theirs].label
        return step_likeness(*labels, self.ours.language, self.theirs.language)

    def _candidates(
        self, alike: dict[tuple[str, str], Likeness], least: Likeness, neighbours: int
    ) -> list[tuple[float, str, str]]:
        """The less two labels say, the more the steps around them must agree."""
        taken = {ours: ours for ours in self.pairs.values()}
        wanted = [
            pair
            for pair, found in alike.items()
            if found >= least and pair[0] not in self.pairs and pair[1] not in taken
        ]
        our_places = {key: _place(self.ours, key, taken) for key in {pair[1] for pair in wanted}}
        their_places = {key: _place(self.theirs, key, self.pairs) for key in {pair[0] for pair in wanted}}
        candidates = []
        for theirs, ours in wanted:
            agreeing = sum(bool(a & b) for a, b in zip(our_places[ours], their_places[theirs], strict=True))
            roles = self.ours.role(ours), self.theirs.role(theirs)
            is_same_doer = not all(roles) or is_same_role(*roles, self.ours.language, or_part=True)
            if agreeing >= neighbours and (is_same_doer or alike[theirs, ours] > Likeness.FAINT):
                apart = abs(
                    self.ours.rank[ours] / len(self.ours.rank) - self.theirs.rank[theirs] / len(self.theirs.rank)
                )
                candidates.append((2 * alike[theirs, ours] + is_same_doer + agreeing / 2 - apart / 4, theirs, ours))
        return candidates


def _place(side: Side, key: str, anchors: Pairs) -> tuple[set[str], set[str]]:
    """The paired steps just before and just after, by their current ids."""
    before = {anchors[other] for other in side.last_before(key, anchors)} or {END}
    after = {anchors.get(side.landing(edge.target_id, anchors), END) for edge in side.outs[key]} or {END}
    return before, after


def pair_steps(ours: Side, theirs: Side, *, is_revision: bool = False) -> tuple[Pairs, set[str]]:
    """Also gives the incoming steps that were paired more by their place than by their words."""
    pairing = _StepPairing(ours, theirs)
    if is_revision:
        pairing.pair_copies()
    pairs, doubtful = pairing.pair_up()
    return pairing.with_renamed() if is_revision else pairs, doubtful


class Pairing:
    """What follows from the pairs of steps."""

    def __init__(self, ours: Side, theirs: Side, steps: Pairs) -> None:
        self.ours, self.theirs = ours, theirs
        self.steps = {theirs_id: ours_id for theirs_id, ours_id in steps.items() if ours_id in ours.nodes}
        self._our_steps = {key: key for key in self.steps.values()}

    @cached_property
    def anchors(self) -> Pairs:
        return self.steps | self.splits

    @cached_property
    def splits(self) -> Pairs:
        ours = {key: _place(self.ours, key, self._our_steps) for key in self.ours.splits}
        candidates = []
        for theirs_id in self.theirs.splits:
            before, heads = _place(self.theirs, theirs_id, self.steps)
            is_parallel = self.theirs.kind(theirs_id) == "Parallel"
            for ours_id, (our_before, our_heads) in ours.items():
                follows_alike, common = bool(before & our_before), len(heads & our_heads)
                if is_parallel != (self.ours.kind(ours_id) == "Parallel") or not (follows_alike or common):
                    continue
                words = overlap(self.ours.meaning(ours_id), self.theirs.meaning(theirs_id))
                if is_parallel:
                    is_it = bool(
                        self._inside(self.theirs, theirs_id, self.steps)
                        & self._inside(self.ours, ours_id, self._our_steps)
                    )
                else:
                    is_it = (common > 1 and (follows_alike or heads == our_heads)) or (
                        words > 0.5 and (follows_alike or words == 1)
                    )
                if is_it:
                    candidates.append((2 * words + follows_alike + common + (heads == our_heads), theirs_id, ours_id))
        return _best_first(candidates, {})

    @staticmethod
    def _inside(side: Side, split_id: str, steps: Pairs) -> set[str]:
        return {steps[key] for edge in side.outs[split_id] for key in side.own(edge) if key in steps}

    def branches(self, split_id: str) -> Pairs:
        """The flows out of a paired split: by the steps that only they hold, where they lead, and their words."""
        candidates, kind = [], self.theirs.kind(split_id)
        their_outs, our_outs = self.theirs.outs[split_id], self.ours.outs[self.splits[split_id]]
        their_heads = [self.steps.get(self.theirs.landing(edge.target_id, self.steps), END) for edge in their_outs]
        our_held = {edge.id: set(self.ours.own(edge)) for edge in our_outs}
        for theirs, head in zip(their_outs, their_heads, strict=True):
            held = {self.steps[key] for key in self.theirs.own(theirs) if key in self.steps}
            for ours in our_outs:
                leads_alike = self.ours.landing(ours.target_id, self._our_steps) == head
                holds_alike, words = bool(held & our_held[ours.id]), self._condition_likeness(ours, theirs)
                is_sole_way = leads_alike and their_heads.count(head) == 1 and len(their_outs) <= len(our_outs)
                if holds_alike or (kind != "Parallel" and (words > 0.5 or is_sole_way)):
                    candidates.append((4 * holds_alike + 2 * leads_alike + words, theirs.id, ours.id))
        return _best_first(candidates, {})

    def _condition_likeness(self, ours: BPMNEdge, theirs: BPMNEdge) -> float:
        texts = ours.condition or "", theirs.condition or ""
        answers = [meaning_of(text, "answer") for text in texts]
        if bare(texts[0]) == bare(texts[1]) or any(answers):
            return float(bare(texts[0]) == bare(texts[1]) or answers[0] == answers[1])
        our_words, their_words = meaning(texts[0], self.ours.language), meaning(texts[1], self.theirs.language)
        return (
            0.9
            * len(our_words.everything & their_words.everything)
            / max(1, len(our_words.everything | their_words.everything))
        )

    def handler(self, event_id: str) -> str | None:
        """The boundary event of the same kind on the paired step."""
        event = self.theirs.nodes[event_id]
        assert isinstance(event, BoundaryEventNode)
        for key in self.ours.boundaries[self.steps.get(event.attached_to_ref, END)]:
            other = self.ours.nodes[key]
            if isinstance(other, BoundaryEventNode) and (other.event_type, other.cancel_activity) == (
                event.event_type,
                event.cancel_activity,
            ):
                return key
        return None
