"""Compares a second source with the process, so that it never doubles the steps."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.compare import conflicts
from bpmn_studio.compare.merging import Merger
from bpmn_studio.compare.pairing import Pairing, pair_steps
from bpmn_studio.compare.revisions import Change, Revision, is_reworded
from bpmn_studio.compare.side import Side
from bpmn_studio.language.folding import bare
from bpmn_studio.language.glossary import word
from bpmn_studio.language.roles import is_same_role
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import ActivityNode, BoundaryEventNode
from bpmn_studio.process.parts import BPMNEdge

Status = Literal["same", "only_current", "only_incoming", "conflict"]
# Accepted rows are carried out in this order, so that each finds its neighbours in their places.
_TURNS = ("wording", "role", "order", "structure", "step", "holder", "condition", "field", "gone")
_FIELDS = {"purpose": "section", "scope": "section", "definitions": "section", "code": "field", "owner": "field"}


@dataclass(frozen=True)
class Row:
    """`key` stays the same while other rows are accepted. `current_id` is the element to point at in the diagram."""

    key: str
    status: Status
    label: str
    detail: str = ""
    current_quote: str | None = None
    incoming_quote: str | None = None
    current_id: str | None = None


def compare(
    current: ProcessArtifact, incoming: ProcessArtifact, language: Language, *, is_revision: bool = False
) -> list[Row]:
    """In the order of the source, with the steps that only the process has at the end.

    With `is_revision` the source is an edited copy of the process, so other words for the same thing differ too.
    """
    return [row for row, _, _ in _Comparison(current, incoming, language, is_revision).rows()]


def accepted_edits(
    current: ProcessArtifact, incoming: ProcessArtifact, keys: Collection[str], *, is_revision: bool = False
) -> list[e.Edit]:
    """One batch. A new step comes with the decision, branch or exception that it needs."""
    comparison = _Comparison(current, incoming, "en", is_revision)
    accepted = [(turn, act) for row, turn, act in comparison.rows() if row.key in keys and row.status != "same"]
    if not accepted:
        return []
    merger = Merger(comparison.pairing)
    for _, act in sorted(accepted, key=lambda pair: _TURNS.index(pair[0])):
        act(merger)
    return merger.edits


Act = Callable[[Merger], None]
Offer = tuple[Row, str, Act]


def _applying(edit: e.Edit) -> Act:
    return lambda merger: merger.attempt([[edit]])


class _Comparison:
    def __init__(
        self, current: ProcessArtifact, incoming: ProcessArtifact, language: Language, is_revision: bool
    ) -> None:
        self.ours, self.theirs, self.language = Side(current), Side(incoming), language
        self.steps, self.doubtful = pair_steps(self.ours, self.theirs, is_revision=is_revision)
        self.pairing = Pairing(self.ours, self.theirs, self.steps)
        self.misplaced = conflicts.misplaced(self.pairing)
        self.in_turn = conflicts.in_turn_only_there(self.pairing)
        is_reordered = bool(self.misplaced or self.in_turn)
        self.revision = Revision(self.pairing, is_reordered=is_reordered) if is_revision else None

    def rows(self) -> Iterator[Offer]:
        steps = set(self.theirs.steps)
        for key in self.theirs.rank:
            if key in self.steps:
                yield from self._of_shared_step(key)
            elif key in steps:
                turn = "holder" if self.theirs.members(key) else "step"
                yield self._row("step", "only_incoming", key, self._whereabouts(key)), turn, partial(_add, key)
            elif self.revision and self.revision.is_only_retold(key):
                continue
            elif self.theirs.is_split(key):
                yield from self._of_split(key)
            elif isinstance(self.theirs.nodes[key], BoundaryEventNode):
                yield from self._of_handler(key)
        yield from self._of_front_matter()
        yield from self._only_current()
        yield from map(self._revised, self.revision.of_the_whole() if self.revision else ())

    def _revised(self, change: Change) -> Offer:
        is_gone = change.aspect.endswith("_gone")
        status: Status = "only_current" if is_gone else "conflict" if "current" in change.values else "only_incoming"
        label = self.ours.nodes[change.ours].label if change.ours else self.ours.artifact.process_name
        values = {name: quoted(text, self.language) for name, text in change.values.items()}
        detail = self._say(f"revised.{change.aspect}", **values)
        row = Row(f"{change.aspect}:{change.key}", status, one_line(label), detail, current_id=change.ours or None)
        turn = "gone" if is_gone else "structure" if change.aspect == "leads" else "wording"
        return row, turn, partial(_revise, change)

    def _say(self, sentence: str, **values: object) -> str:
        return say(f"sources.compared.{sentence}", self.language, **values)

    def _name(self, side: Side, key: str) -> str:
        return quoted(shortened(side.nodes[key].label, 120), self.language)

    def _row(self, aspect: str, status: Status, key: str, detail: str, label: str = "") -> Row:
        ours = self.pairing.anchors.get(key)
        label = label or (self.ours.nodes[ours] if ours else self.theirs.nodes[key]).label
        quotes = self.ours.quotes.get(ours or ""), self.theirs.quotes.get(key)
        return Row(f"{aspect}:{key}", status, one_line(label), detail, *quotes, ours)

    def _of_shared_step(self, key: str) -> Iterator[Offer]:
        ours, quote, name = self.steps[key], self.theirs.quotes.get(key), self._name(self.theirs, key)
        offers: list[Offer] = []
        labels = self.ours.nodes[ours].label, self.theirs.nodes[key].label
        if is_reworded(*labels) if self.revision else key in self.doubtful:
            renaming = _applying(e.Rename(target=ours, label=self.theirs.nodes[key].label, quote=quote))
            offers.append((self._row("step", "conflict", key, self._say("wording", name=name)), "wording", renaming))
        our_role, role = self.ours.role(ours), self.theirs.role(key)
        is_other_role = role and not (our_role and is_same_role(our_role, role, self.ours.language, or_part=True))
        reassigning: Act = partial(_reassign, key)
        if self.revision:
            our_role, role = self.revision.role(key)
            is_other_role, reassigning = bool(role), _applying(e.Reassign(target=ours, role=role, quote=quote))
        if is_other_role and isinstance(self.ours.nodes[ours], ActivityNode):
            detail = self._say("role" if our_role else "role_unknown", current=our_role, incoming=role)
            offers.append((self._row("role", "conflict", key, detail), "role", reassigning))
        if other := self.misplaced.get(key) or self.in_turn.get(key):
            is_later = self.theirs.rank[key] > self.theirs.rank[other]
            sentence = "in_turn" if key not in self.misplaced else "later" if is_later else "earlier"
            detail = self._say(sentence, name=self._name(self.ours, self.steps[other]))
            offers.append((self._row("order", "conflict", key, detail), "order", partial(self._move, key)))
        offers += map(self._revised, self.revision.of_step(key) if self.revision else ())
        same = self._row("step", "same", key, self._say("reworded", name=name) if len({*map(bare, labels)}) > 1 else "")
        yield from offers or [(same, "step", lambda _: None)]

    def _move(self, key: str, merger: Merger) -> None:
        merger.move_step(key, conflicts.misplaced(merger.pairing))

    def _whereabouts(self, key: str) -> str:
        sentences = [self._say("done_by", role=role)] if (role := self.theirs.role(key)) else []
        earlier = self.theirs.earlier(key)
        if len(earlier) == 1 and (edge := next((x for x in self.theirs.ins[key] if x.condition), None)):
            sentences.append(self._say("under", case=self._case(self.theirs, edge)))
        elif before := sorted(self.theirs.last_before(key, set(self.theirs.steps)), key=self.theirs.rank.__getitem__):
            is_exception = len(earlier) == 1 and isinstance(self.theirs.nodes[earlier[0]], BoundaryEventNode)
            sentences.append(
                self._say("exception" if is_exception else "after", name=self._name(self.theirs, before[-1]))
            )
        return " ".join(sentences)

    def _case(self, side: Side, edge: BPMNEdge) -> str:
        question = side.nodes[edge.source_id].label if side.is_split(edge.source_id) else ""
        return quoted(f"{question} {edge.condition or ''}", self.language)

    def _cases(self, side: Side, split_id: str) -> str:
        steps = set(side.steps)
        landings = [(edge, side.landing(edge.target_id, steps)) for edge in side.outs[split_id]]
        cases = (f"{e.condition or '…'} → {self._name(side, to) if to else self._say('end')}" for e, to in landings)
        return one_line(f"{side.nodes[split_id].label} {'; '.join(cases)}")

    def _has_new_first_step(self, key: str) -> bool:
        """Then that step's row brings the structure with it."""
        first = self.theirs.landing(key, set(self.theirs.steps))
        return (
            bool(first)
            and first not in self.steps
            and first in self.theirs.straight_on(key)
            and len(self.theirs.earlier(key)) < 2
        )

    def _of_split(self, key: str) -> Iterator[Offer]:
        outs, kind = self.theirs.outs[key], self.theirs.kind(key)
        label = self.theirs.nodes[key].label or word(
            "kind", "parallel" if kind == "Parallel" else "decision", self.language
        )
        held = (
            [[k for k in self.theirs.own(edge) if k in self.steps] for edge in outs]
            if key not in self.pairing.splits
            else []
        )
        if key in self.pairing.splits and kind != "Parallel":
            yield from self._of_shared_decision(key, label)
        elif kind == "Parallel" and sum(map(bool, held)) > 1:
            names = listed((self._name(self.ours, self.steps[strand[0]]) for strand in held if strand), self.language)
            yield (
                self._row("split", "conflict", key, self._say("parallel", names=names), label),
                "structure",
                partial(_shape, key),
            )
        elif kind == "Exclusive" and self._only_parts_shared_steps(outs):
            detail = self._say("decision", incoming=self._cases(self.theirs, key))
            yield self._row("split", "conflict", key, detail, label), "structure", partial(_shape, key)

    def _only_parts_shared_steps(self, outs: list[BPMNEdge]) -> bool:
        landings = {self.theirs.landing(edge.target_id, self.steps) for edge in outs}
        return len(landings) > 1 and not any(self._has_new_first_step(edge.target_id) for edge in outs)

    def _of_shared_decision(self, key: str, label: str) -> Iterator[Offer]:
        if self.revision:
            yield from map(self._revised, self.revision.of_decision(key))
        elif conflicts.conditions_differ(self.pairing, key):
            cases = {
                "current": self._cases(self.ours, self.pairing.splits[key]),
                "incoming": self._cases(self.theirs, key),
            }
            row = self._row("condition", "conflict", key, self._say("condition", **cases), label)
            yield row, "condition", partial(_take_conditions, key)
        paired = self.pairing.branches(key)
        for edge in self.theirs.outs[key] if self.theirs.kind(key) != "Race" else ():
            if edge.id not in paired and edge.origin != "assumed" and not self._has_new_first_step(edge.target_id):
                detail = self._say("branch", incoming=self._cases(self.theirs, key))
                quote, name = self.theirs.quotes.get(edge.id), one_line(f"{label} {edge.condition or ''}")
                row = Row(f"branch:{edge.id}", "only_incoming", name, detail, None, quote, self.pairing.splits[key])
                yield row, "structure", partial(_shape, edge.id)

    def _of_handler(self, key: str) -> Iterator[Offer]:
        host, outs = self.theirs.predecessors(key), self.theirs.outs[key]
        is_bare = outs and not self._has_new_first_step(outs[0].target_id)
        if is_bare and host and host[0] in self.theirs.steps and not self.pairing.handler(key):
            detail = self._say("exception", name=self._name(self.theirs, host[0]))
            label = self.theirs.nodes[key].label or word("kind", "exception", self.language)
            yield self._row("exception", "only_incoming", key, detail, label), "holder", partial(_shape, key)

    def _of_front_matter(self) -> Iterator[Offer]:
        for field, group in _FIELDS.items():
            ours, theirs = (getattr(side.artifact.front_matter, field) for side in (self.ours, self.theirs))
            if self.revision and field == "purpose":
                ours = ours or self.ours.artifact.description or ""
            if theirs and bare(ours) != bare(theirs):
                status: Status = "conflict" if ours else "only_incoming"
                quotes = shortened(ours, 300) or None, shortened(theirs, 300)
                row = Row(f"field:{field}", status, word(group, field, self.language), self._say("field"), *quotes)
                yield row, "field", _applying(e.Describe(**{field: theirs}))

    def _only_current(self) -> Iterator[Offer]:
        paired = set(self.steps.values())
        # Removing a sub-process would remove the shared steps inside it.
        holders = {holder for key in paired for holder in self.ours.ancestors(key)}
        for key in (key for key in self.ours.steps if key not in paired and key not in holders):
            label, quote = one_line(self.ours.nodes[key].label), self.ours.quotes.get(key)
            yield (
                Row(f"gone:{key}", "only_current", label, self._say("gone"), quote, None, key),
                "gone",
                partial(_remove, key),
            )


def _add(key: str, merger: Merger) -> None:
    if key not in merger.pairing.steps:
        merger.add_step(key)


def _shape(key: str, merger: Merger) -> None:
    merger.add_structure(key)


def _reassign(key: str, merger: Merger) -> None:
    role = merger.role_for(key) or ""
    merger.attempt([[e.Reassign(target=merger.pairing.steps[key], role=role, quote=merger.theirs.quotes.get(key))]])


def _take_conditions(key: str, merger: Merger) -> None:
    if key in merger.pairing.splits:
        merger.take_conditions(key)


def _revise(change: Change, merger: Merger) -> None:
    """What it is about may have gone with a step that was removed."""
    target = getattr(change.edit, "target", None)
    if target is None or target in merger.ours.nodes or target in merger.ours.edges:
        merger.attempt([[change.edit]])


def _remove(key: str, merger: Merger) -> None:
    if key in merger.ours.nodes:
        merger.attempt([[e.Remove(target=key)]])
