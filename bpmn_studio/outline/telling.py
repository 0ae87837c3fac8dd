"""Writes a process as lines. What does not nest is told with jumps."""

from collections import deque

from bpmn_studio.base.text import one_line
from bpmn_studio.outline.elements import is_plain, line_of
from bpmn_studio.outline.lines import Line
from bpmn_studio.outline.nesting import Nesting
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.parts import BPMNEdge

# Past this depth the longest branch of a split is written after it, whatever jumps that takes.
_CRAMPED = 10


def outline_of(artifact: ProcessArtifact) -> list[Line]:
    skeleton, lines = Skeleton(artifact), list[Line]()
    processes = [key for key in skeleton.processes if skeleton.flow.members(key)]
    names = {artifact.process_id: artifact.process_name} | {other.id: other.name for other in artifact.other_processes}
    names |= {pool.process_id: pool.name for pool in artifact.pools if pool.process_id and pool.name}
    has_pools = any(key != artifact.process_id for key in processes)
    for key in processes:
        if has_pools:
            lines.append(Line(id=key, kind="pool", text=one_line(names[key])))
        lines += _Teller(skeleton, key).tell(int(has_pools))
    return lines


class _Teller:
    """Tells one scope. `after` is the element that is reached by running off the last line.

    Each method returns the flows that do run off it.
    """

    def __init__(self, skeleton: Skeleton, scope_id: str) -> None:
        self.skeleton = skeleton
        self.nesting = Nesting(skeleton, scope_id)
        self.lines: list[Line] = []
        self.unwritten_joins: set[str] = set()

    def tell(self, depth: int) -> list[Line]:
        self._run(deque(self.nesting.roots), None, depth)
        return self.lines

    def _run(self, todo: deque[str], after: str | None, depth: int) -> list[BPMNEdge]:
        falling: list[BPMNEdge] = []
        while todo:
            key = todo.popleft()
            line = line_of(self.skeleton, key, depth)
            if key in self.nesting.unreached and line.kind != "start":
                self._gap(f"gap before {key}", depth)
            index = len(self.lines)
            if key not in self.unwritten_joins:
                self.lines.append(line)
            if line.kind == "phase":
                self._phase(index)
            falling = self._onwards(key, index, todo, after, depth, depth + 1)
        return falling

    def _gap(self, name: str, depth: int) -> None:
        if not self.lines or (self.lines[-1].kind, self.lines[-1].depth) != ("gap", depth):
            self.lines.append(Line(id=name, kind="gap", depth=depth))

    def _amend(self, index: int, **fields: object) -> None:
        self.lines[index] = self.lines[index].model_copy(update=fields)

    def _phase(self, index: int) -> None:
        phase = self.lines[index]
        body = _Teller(self.skeleton, phase.id).tell(phase.depth + 1)
        has_work = len(body) > 2 and body[1].depth == body[0].depth and body[1].kind not in ("gap", "start")
        if has_work and body[0].kind == "start" and self._says_nothing(body[0]):
            self._amend(index, opened_by=body.pop(0).id)
        self.lines += body
        self._leave_end_unwritten(index)

    def _says_nothing(self, line: Line) -> bool:
        return is_plain(self.skeleton.nodes[line.id]) and line.variant == "none" and not line.is_assumed

    def _leave_end_unwritten(self, index: int) -> None:
        """A phase, or a path beside a step, that runs off its last line ends there."""
        owner, body = self.lines[index], self.lines[index + 1 :]
        if len(body) < 2 or (body[-1].kind, body[-1].depth) != ("end", owner.depth + 1):
            return
        end, sources = body[-1], self.nesting.sources[body[-1].id]
        is_reached = body[-2].kind != "gap" or body[-2].depth > end.depth
        is_only_from_here = {*sources} <= {owner.id, *(line.id for line in body)}
        if is_reached and is_only_from_here and self._says_nothing(end) and all(x.target != end.id for x in body):
            self._amend(index, closed_by=self.lines.pop().id)

    def _onwards(
        self, key: str, index: int, todo: deque[str], after: str | None, depth: int, inner: int
    ) -> list[BPMNEdge]:
        """What hangs on an element is written at `inner`. What follows it joins `todo`, to be written at `depth`."""
        skeleton, outs = self.skeleton, self.skeleton.outs[key]
        own = [target for target in map(skeleton.target, outs) if self.nesting.follows(target, key)]
        has_branches = skeleton.has_branches(key)
        carried = self._main_branch(key, own, todo[0] if todo else after, depth) if has_branches else own
        todo.extendleft(reversed([*carried, *self.nesting.meetings[key]]))
        following = todo[0] if todo else after
        rejoined = following if has_branches else skeleton.target(outs[0]) if outs else None
        falling = [edge for event in skeleton.handlers(key) for edge in self._handler(event, rejoined, inner)]
        if has_branches:
            under = [target for target in own if target not in carried]
            ways = sorted(outs, key=lambda edge: self._branch_rank(edge, under, following))
            strands = [self._branch(edge, under, following, inner) for edge in ways]
            self._close(index, [strand for strand in strands if strand], todo[0] if todo else None)
            return [*falling, *(edge for strand in strands for edge in strand)]
        if outs:
            return [*falling, *outs] if self._leads_on(outs[0], following, depth) else []
        if not isinstance(skeleton.nodes[key], n.EndEventNode):
            self._gap(f"gap after {key}", depth)
        return []

    def _main_branch(self, key: str, own: list[str], following: str | None, depth: int) -> list[str]:
        """Where the other answers end or turn back, the story goes on after the decision, and not under it."""
        nesting = self.nesting
        if own and depth > _CRAMPED:
            return [max(own, key=nesting.size)]
        if not own or nesting.meetings[key] or line_of(self.skeleton, key, 0).variant in ("parallel", "inclusive"):
            return []
        main = max(own, key=lambda target: (self._ends_openly(target), nesting.size(target), nesting.rank[target]))
        sources = nesting.sources[following] if following else []
        return [] if any(nesting.holds(key, each) and not nesting.holds(main, each) for each in sources) else [main]

    def _ends_openly(self, key: str) -> bool:
        ends = (self.skeleton.nodes[each] for each in self.nesting.rank if not self.skeleton.outs[each])
        return any(end.origin == "assumed" and self.nesting.holds(key, end.id) for end in ends)

    def _branch_rank(self, edge: BPMNEdge, under: list[str], following: str | None) -> tuple[bool, int]:
        target = self.skeleton.target(edge)
        return target == following, self.nesting.rank[target] if target in under else -1

    def _branch(self, edge: BPMNEdge, under: list[str], after: str | None, depth: int) -> list[BPMNEdge]:
        text, is_assumed = one_line(edge.condition or ""), edge.origin == "assumed"
        self.lines.append(Line(id=edge.id, kind="branch", depth=depth, text=text, is_assumed=is_assumed))
        if (target := self.skeleton.target(edge)) in under:
            return self._run(deque([target]), after, depth + 1)
        return [edge] if self._leads_on(edge, after, depth + 1) else []

    def _leads_on(self, edge: BPMNEdge, following: str | None, depth: int) -> bool:
        """Whether the flow leads to what is written next. If not, a jump is written."""
        entry = self.skeleton.entry(edge)
        if entry.target_id != following:
            jump = Line(id=f"jump {edge.id}", kind="go_to", depth=depth, target=entry.target_id, entry=entry.id)
            self.lines.append(jump)
        return entry.target_id == following

    def _handler(self, key: str, rejoined: str | None, depth: int) -> list[BPMNEdge]:
        index, todo = len(self.lines), deque[str]()
        self.lines.append(line := line_of(self.skeleton, key, depth))
        after = rejoined if line.interrupts else None
        falling = self._onwards(key, index, todo, after, depth + 1, depth + 1)
        if todo:
            falling = self._run(todo, after, depth + 1)
        if not line.interrupts:
            self._leave_end_unwritten(index)
        return falling

    def _close(self, index: int, strands: list[list[BPMNEdge]], following: str | None) -> None:
        """Concurrent branches that run off their last lines wait for each other, unless the split says otherwise."""
        split, skeleton = self.lines[index], self.skeleton
        if split.variant not in ("parallel", "inclusive") or len(strands) < 2:
            return
        entries = [{skeleton.entry(edge).id for edge in strand} for strand in strands]
        if following and (join := line_of(skeleton, following, 0)).kind == "join" and join.variant == split.variant:
            has_one_each = len(set().union(*entries)) == sum(map(len, entries)) == len(strands)
            is_theirs = len(self.nesting.sources[following]) == sum(map(len, strands))
            if has_one_each and is_theirs and not skeleton.has_branches(following) and skeleton.outs[following]:
                self.unwritten_joins.add(following)
                self._amend(index, closed_by=following)
                return
        self._amend(index, is_unjoined=True)
