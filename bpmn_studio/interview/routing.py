"""Lays a numbered procedure's jumps over the steps that an analyst has read from it, in a row."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.importers.results import Item
from bpmn_studio.language.directions import END, ONWARDS, Case, decision_in
from bpmn_studio.language.folding import bare
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.evidence import Source, decisions
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.lanes import language_of
from bpmn_studio.process.nodes import ActivityNode, EndEventNode, StartEventNode

_MARKER = "·"


@dataclass(eq=False)
class _Stretch:
    """The work of an item, or of one of its cases. `first` is the element at which it begins."""

    item: Item
    words: str
    case: Case | None = None
    first: str | None = None


@dataclass
class Router:
    """Each jump starts from a marker, a step that is there only until all are laid, since no edit leaves a branch idle.

    `unused` collects the items whose jumps could not be laid.
    """

    artifact: ProcessArtifact
    items: list[Item]
    source: Source
    unused: list[str] = field(default_factory=list)

    def routed(self) -> ProcessArtifact:
        in_a_row = self.artifact
        stretches = [stretch for item in self.items for stretch in _stretches(item)]
        self._find_firsts(stretches)
        markers: list[tuple[str, _Stretch, Case]] = []
        following = None
        for stretch in reversed(stretches):
            markers += self._mark(stretch, following)
            following = stretch.first or following
        waiting: list[tuple[e.Edit, Item]] = []
        for key, stretch, case in markers:
            goes = stretch.item.directions.goes if case.goes in ("", ONWARDS) else case.goes
            to = _landing(stretch, case, goes, stretches)
            if not self._needs_no_jump(key, to, goes == END):
                waiting.append((e.Redirect(target=key, to=to), stretch.item))
        # A jump may not cut steps off, so it waits for the one that leads to them.
        while len(refused := [pair for pair in waiting if self._apply(*pair) is None]) < len(waiting):
            waiting = refused
        self.unused += dict.fromkeys(item.text for _, item in waiting)
        if any(self._apply(e.Remove(target=key), stretch.item) is None for key, stretch, _ in markers):
            self.unused += (item.text for item in self.items if item.directions.jumps and item.text not in self.unused)
            return in_a_row
        return self.artifact

    def _apply(self, edit: e.Edit, item: Item) -> dict[str, str] | None:
        source = self.source.model_copy(update={"quote": shortened(item.text, 300)})
        try:
            change = apply_edits(self.artifact, [edit], source)
        except StudioError as error:
            if error.code != ErrorCode.EDIT_REFUSED:
                raise
            return None
        self.artifact = change.artifact
        return change.keys

    def _find_firsts(self, stretches: list[_Stretch]) -> None:
        """By the words that each element quotes, which come in the order of the text."""
        flow, at = Flow(self.artifact), 0
        quotes = {key: bare(d.quote) for d in reversed(decisions(self.artifact)) if d.quote for key in d.elements}
        texts = [bare(stretch.words) for stretch in stretches]
        for key in flow.order(flow.main_process):
            is_passage = isinstance(flow.nodes[key], StartEventNode | EndEventNode) or flow.is_join(key)
            found = [i for i in range(at, len(texts)) if not is_passage and key in quotes and quotes[key] in texts[i]]
            # The same words may come again in a later step.
            at = next((index for index in found if not stretches[index].first), at)
            if at in found and not stretches[at].first:
                stretches[at].first = key

    def _mark(self, stretch: _Stretch, following: str | None) -> list[tuple[str, _Stretch, Case]]:
        """Puts a decision, or one marker, behind the stretch."""
        directions = stretch.item.directions
        block: f.Block
        if directions.cases and not stretch.case:
            question, ways = decision_in(directions, "", language_of(self.artifact))
            cases = [way.case for way in ways]
            branches = [
                f.Branch(
                    condition=way.condition, assumed=way.is_assumed, blocks=[f.Step(label=_MARKER, key=f"way {at}")]
                )
                for at, way in enumerate(ways)
            ]
            block = f.Choice(label=question, branches=branches, key="first")
        elif stretch.case or directions.goes:
            cases, block = [Case(goes=stretch.case.goes if stretch.case else "")], f.Step(label=_MARKER, key="way 0")
        else:
            return []
        if (keys := self._apply(e.Insert(blocks=[block], before=following), stretch.item)) is None:
            self.unused.append(stretch.item.text)
            return []
        stretch.first = stretch.first or keys.get("first") or keys["way 0"]
        return [(keys[f"way {at}"], stretch, case) for at, case in enumerate(cases)]

    def _needs_no_jump(self, marker: str, to: str | None, is_stated_end: bool) -> bool:
        """Running out of steps is no stated end."""
        flow = Flow(self.artifact)
        if to is None and not is_stated_end:
            ahead = (flow.nodes[key] for key in flow.reach([marker]))
            return all(node.label == _MARKER for node in ahead if isinstance(node, ActivityNode))
        return flow.outs[marker][0].target_id == to


def _stretches(item: Item) -> Iterator[_Stretch]:
    yield _Stretch(item, item.work)
    yield from (_Stretch(item, case.work, case) for case in item.directions.cases if case.work)


def _landing(stretch: _Stretch, case: Case, goes: str, stretches: list[_Stretch]) -> str | None:
    """None is an end."""
    if case.work:
        return next(other.first for other in stretches if other.case is case)
    if goes == END:
        return None
    own = max(at for at, other in enumerate(stretches) if other.item is stretch.item)
    start = next((at for at, other in enumerate(stretches) if goes and other.item.number == goes), own + 1)
    return next((other.first for other in stretches[start:] if other.first), None)
