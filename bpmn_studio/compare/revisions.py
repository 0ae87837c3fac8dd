"""What was changed in an edited copy of the process. There every word counts, and not only the sense."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.compare.pairing import Pairing
from bpmn_studio.compare.side import Side
from bpmn_studio.critic.naming import is_otherwise
from bpmn_studio.language.folding import bare, fold
from bpmn_studio.language.labels import plain_condition
from bpmn_studio.language.vocabulary import is_placeholder
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.lanes import responsible
from bpmn_studio.process.parts import BPMNEdge

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Change:
    """`aspect` names its sentence, and `values` fill that in. `ours` is the element that it is about."""

    aspect: str
    key: str
    ours: str
    edit: e.Edit
    values: dict[str, str] = field(default_factory=dict)


def is_reworded(one: str, other: str) -> bool:
    """A page breaks lines where it likes."""
    return "".join(one.split()) != "".join(other.split())


class Revision:
    """`is_reordered`: steps have moved, which by itself changes what leads where."""

    def __init__(self, pairing: Pairing, *, is_reordered: bool) -> None:
        self.pairing, self.ours, self.theirs = pairing, pairing.ours, pairing.theirs
        self.is_reordered = is_reordered
        self._our_anchors = {key: key for key in pairing.anchors.values()}

    def role(self, key: str) -> tuple[str, str]:
        """Ours and theirs, if they differ."""
        sides = (self.ours, self.pairing.steps[key]), (self.theirs, key)
        ours, theirs = (one_line(responsible(side, at, self.ours.language) or "") for side, at in sides)
        return (ours, theirs) if theirs and is_reworded(fold(ours), fold(theirs)) else ("", "")

    def is_only_retold(self, key: str) -> bool:
        """The document does not tell the kinds of exception apart, nor a gateway from a step with several ways out."""
        before = self.theirs.predecessors(key)
        if len(before) != 1 or (ours := self.pairing.steps.get(before[0])) is None:
            return False
        if isinstance(self.theirs.nodes[key], n.BoundaryEventNode):
            return len(self.ours.boundaries[ours]) >= len(self.theirs.boundaries[before[0]])
        return key not in self.pairing.splits and 1 < len(self.ours.outs[ours]) == len(self.theirs.outs[key])

    def of_step(self, key: str) -> Iterator[Change]:
        ours_id = self.pairing.steps[key]
        ours, theirs = self.ours.nodes[ours_id], self.theirs.nodes[key]
        if isinstance(ours, n.ActivityNode):
            if is_reworded(bare(ours.description or ""), bare(theirs.description or "")):
                edit = e.SetDetails(target=ours_id, description=theirs.description or "")
                yield _reworded("description", key, ours_id, edit, ours.description or "", theirs.description or "")
            yield from self._of_notes(key)
            yield from self._of_documents(key)
            yield from self._of_handlers(key)
        if len(self.ours.outs[ours_id]) == len(self.theirs.outs[key]) == 1:
            yield from self._of_way(self.ours.outs[ours_id][0], self.theirs.outs[key][0], ours_id)

    def of_decision(self, key: str) -> Iterator[Change]:
        ours_id, branches = self.pairing.splits[key], self.pairing.branches(key)
        if isinstance(self.ours.nodes[ours_id], n.AnyGatewayNode):
            yield from self._of_name(key, ours_id)
        for theirs, ours in ((self.theirs.edges[a], self.ours.edges[b]) for a, b in branches.items()):
            was, now = ours.condition or "", theirs.condition or ""
            is_same = is_otherwise(ours) and is_otherwise(theirs)
            if now and not is_same and is_reworded(plain_condition(was), plain_condition(now)):
                yield _reworded("text", theirs.id, ours_id, e.Rename(target=ours.id, label=now), was, now)
            yield from self._of_way(ours, theirs, ours_id)
        for edge in self.ours.outs[ours_id] if len(self.ours.outs[ours_id]) > len(self.theirs.outs[key]) else ():
            if edge.id not in branches.values() and not self._our_anchors.keys() & self.ours.own(edge):
                values = {"current": edge.condition or "…"}
                yield Change("branch_gone", edge.id, ours_id, e.Remove(target=edge.id), values)

    def of_the_whole(self) -> Iterator[Change]:
        ours, theirs = self.ours.artifact, self.theirs.artifact
        for aspect, was, now in (
            ("name", shortened(ours.process_name, _LONGEST_QUOTE), theirs.process_name),
            ("version", ours.front_matter.version, theirs.front_matter.version),
        ):
            if now and is_reworded(was, now):
                yield _reworded(aspect, aspect, "", e.Describe(**{aspect: now}), was, now)
        starts = [
            [key for key, node in side.nodes.items() if isinstance(node, n.StartEventNode) and not node.parent_id]
            for side in (self.ours, self.theirs)
        ]
        if len(starts[0]) == len(starts[1]) == 1:
            yield from self._of_name(starts[1][0], starts[0][0])
        told = {bare(self.theirs.nodes[key].label) for key in self.theirs.splits}
        for key in (key for key in self.ours.splits if key not in self._our_anchors):
            if self.ours.kind(key) == "Exclusive" and (label := bare(self.ours.nodes[key].label)) and label not in told:
                yield Change("decision_gone", key, key, e.MakeUnconditional(target=key))

    def _of_name(self, key: str, ours_id: str) -> Iterator[Change]:
        was, now = self.ours.nodes[ours_id].label, self.theirs.nodes[key].label
        if not is_placeholder(now) and is_reworded(was, now):
            yield _reworded("text", key, ours_id, e.Rename(target=ours_id, label=now), was, now)

    def _of_notes(self, key: str) -> Iterator[Change]:
        """The document lists annotations among the notes."""
        ours_id = self.pairing.steps[key]
        drawn = {bare(node.label) for node in self.ours.nodes.values() if isinstance(node, n.AnnotationNode)}
        notes = [note for note in self.theirs.nodes[key].notes if bare(note.text) not in drawn]
        was, now = (" ".join(sorted(note.text for note in each)) for each in (self.ours.nodes[ours_id].notes, notes))
        if is_reworded(bare(was), bare(now)):
            yield _reworded("notes", key, ours_id, e.SetDetails(target=ours_id, notes=notes), was, now)

    def _of_documents(self, key: str) -> Iterator[Change]:
        ours_id = self.pairing.steps[key]
        known = {(direction, bare(name)) for direction, name in _documents(self.ours, ours_id)}
        for direction, name in _documents(self.theirs, key):
            if (direction, bare(name)) not in known:
                edit = e.AttachData.model_validate({"target": ours_id, "name": name, "direction": direction})
                yield Change(f"document_{direction}", f"{key}:{bare(name)}", ours_id, edit, {"incoming": name})

    def _of_handlers(self, key: str) -> Iterator[Change]:
        ours, theirs = (
            [event for event in side.boundaries[at] if side.outs[event]]
            for side, at in ((self.ours, self.pairing.steps[key]), (self.theirs, key))
        )
        if len(ours) == len(theirs):
            for our_event, event in zip(ours, theirs, strict=True):
                yield from self._of_name(event, our_event)
                yield from self._of_way(self.ours.outs[our_event][0], self.theirs.outs[event][0], our_event)
        elif not theirs:
            yield from (Change("exception_gone", event, event, e.Remove(target=event)) for event in ours)

    def _of_way(self, ours: BPMNEdge, theirs: BPMNEdge, about: str) -> Iterator[Change]:
        was = _arrival(self.ours, ours, self._our_anchors, passes_steps=False)
        now = _arrival(self.theirs, theirs, self.pairing.anchors, passes_steps=True)
        if was is None or now is None or self.is_reordered:
            return
        ends = isinstance(self.ours.nodes[was], n.EndEventNode), isinstance(self.theirs.nodes[now], n.EndEventNode)
        if all(ends):
            yield from self._of_name(now, was)
        elif was != (to := self.pairing.anchors.get(now)):
            label = self.theirs.nodes[now].label
            edit = e.Redirect(target=ours.id, to=to, end_label="" if to or is_placeholder(label) else label)
            names = (one_line(f"{ours.condition or ''} → {text}") for text in (self.ours.nodes[was].label, label))
            yield _reworded("leads", theirs.id, about, edit, *names)


def _reworded(aspect: str, key: str, ours: str, edit: e.Edit, was: str, now: str) -> Change:
    values = {"current": shortened(was, _LONGEST_QUOTE) or "—", "incoming": shortened(now, _LONGEST_QUOTE) or "—"}
    return Change(aspect, key, ours, edit, values)


def _documents(side: Side, key: str) -> list[tuple[str, str]]:
    names = {node.id: node.label for node in (*side.artifact.nodes, *side.artifact.data_objects)}
    return [
        (link.association_type, names.get(link.source_ref if link.target_ref == key else link.target_ref, ""))
        for link in side.artifact.data_associations
        if key in (link.source_ref, link.target_ref)
    ]


def _arrival(side: Side, edge: BPMNEdge, anchors: dict[str, str], *, passes_steps: bool) -> str | None:
    """The shared element or the end that a flow leads to. None if that is a guess, or depends on another change."""
    for _ in side.nodes:
        key = edge.target_id
        if (edge.origin == "assumed" and passes_steps) or (side.is_split(key) and side.kind(key) == "Parallel"):
            return None
        if key in anchors or isinstance(side.nodes[key], n.EndEventNode):
            return key
        if len(side.outs[key]) != 1 or not (passes_steps or isinstance(side.nodes[key], n.AnyGatewayNode)):
            return None
        edge = side.outs[key][0]
    return None
