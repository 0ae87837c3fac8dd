"""Builds a fragment's blocks into the graph, with all of its splits, joins and ends."""

from dataclasses import dataclass, replace
from typing import Any, assert_never

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import capitalised, one_line
from bpmn_studio.language.folding import fold
from bpmn_studio.language.quantities import duration
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import fragments as f
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.closing import way_in
from bpmn_studio.process.editing.documents import attach_data
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.editing.places import Gap, flow_node, strands_at
from bpmn_studio.process.editing.roles import assign
from bpmn_studio.process.update import refusal

TASK_KINDS: dict[f.StepKind, type[n.ActivityNode]] = {
    "user": n.UserTaskNode,
    "service": n.ServiceTaskNode,
    "script": n.ScriptTaskNode,
    "send": n.SendTaskNode,
    "receive": n.ReceiveTaskNode,
    "manual": n.ManualTaskNode,
    "rule": n.BusinessRuleTaskNode,
    "call": n.CallActivityNode,
    "plain": n.TaskNode,
}
Loose = list[str]


@dataclass(frozen=True)
class Context:
    """`strands` are the concurrent branches that the blocks are in. An end in one that is awaited must stop all."""

    scope: str
    strands: frozenset[str] = frozenset()
    is_awaited: bool = False

    def strand(self, name: str, *, is_awaited: bool) -> "Context":
        return replace(self, strands=self.strands | {name}, is_awaited=is_awaited)


def context_at(draft: Draft, gap: Gap) -> Context:
    strands = strands_at(draft, gap[0])
    side_paths = [draft.reach([name]) for name in strands if name in draft.nodes]
    splits = [draft.edges[name].source_id for name in strands if name in draft.edges]
    is_awaited = any(all(split in path for path in side_paths) for split in splits)
    return Context(draft.scope_of(gap[0].source_id), strands, is_awaited)


def question_for(draft: Draft, conditions: list[str | None]) -> str:
    """A decision's label, where nobody gave one."""
    plain = {"", *(fold(say(key, draft.language)) for key in ("base.yes", "base.no", "process.otherwise"))}
    telling = [c for c in conditions if c and fold(c) not in plain]
    if len(telling) == 1:
        return draft.say("question", text=capitalised(one_line(telling[0]).strip("¿?")))
    return draft.say("which_case")


def opposite(draft: Draft, condition: str | None) -> str:
    yes, no = say("base.yes", draft.language), say("base.no", draft.language)
    return {fold(yes): no, fold(no): yes}.get(fold(condition), draft.say("otherwise"))


def _timer_of(block: f.Wait | f.OnEvent) -> str | None:
    return block.timer or (duration(block.label) if block.trigger == "timer" else None)


class Builder:
    """Takes loose flows and blocks, and returns the flows that are loose after them. `finish` comes last."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._jumps: list[tuple[Loose, str, Context]] = []
        self._contexts: dict[str, Context] = {}
        self._side_paths: list[str] = []

    def sequence(self, blocks: list[f.Block], loose: Loose, context: Context) -> Loose:
        host = self.draft.edges[loose[0]].source_id if len(loose) == 1 else None
        for block in blocks:
            if not loose:
                raise refusal("after_the_end")
            with self.draft.saying(block):
                if isinstance(block, f.OnEvent):
                    loose = loose + self.handler(block, host, context)
                else:
                    loose = self._block(block, loose, context)
                    host = self.draft.edges[loose[0]].source_id if len(loose) == 1 else None
        return loose

    def _block(self, block: f.Block, loose: Loose, context: Context) -> Loose:
        match block:
            case f.Step():
                return [self.draft.link(self._step(block, loose, context))]
            case f.Choice():
                return self._choice(block, loose, context)
            case f.Parallel() | f.OneOrMore():
                return self._concurrent(block, loose, context)
            case f.Repeat():
                return self._repeat(block, loose, context)
            case f.ForEach() | f.Phase():
                return [self.draft.link(self._sub_process(block, loose, context))]
            case f.Wait():
                fields = {"label": one_line(block.label), "event_type": block.trigger, "timer": _timer_of(block)}
                return [self.draft.link(self._add(n.IntermediateEventNode, "Event", block, loose, context, **fields))]
            case f.GoTo():
                self._jumps.append((loose, block.target, context))
            case f.End():
                result = "terminate" if block.terminate or context.is_awaited else "none"
                label = one_line(block.label) or self.draft.say("end")
                self._add(n.EndEventNode, "End", block, loose, context, label=label, event_type=result)
            case f.OnEvent():
                raise refusal("nothing_to_interrupt")
            case _:
                assert_never(block)
        return []

    def _add(self, kind: type[n.Node], prefix: str, block: f.Keyed, loose: Loose, at: Context, /, **fields: Any) -> str:
        if len(self.draft.nodes) >= limits.NODES:
            raise StudioError(
                ErrorCode.LIMIT_EXCEEDED, "base.too_many_nodes", limit=limits.NODES, count=limits.NODES + 1
            )
        node_id = self.draft.add(kind, prefix, at.scope, **fields).id
        if len(loose) > 1 and issubclass(kind, n.AnyGatewayNode):
            merge = self.draft.add_join(at.scope, "Exclusive")
            self.draft.attach(loose, merge)
            loose = [self.draft.link(merge)]
        self.draft.attach(loose, node_id)
        self.draft.name(block.key, node_id)
        self._contexts[node_id] = at
        return node_id

    def _step(self, step: f.Step, loose: Loose, context: Context) -> str:
        if not one_line(step.label):
            raise refusal("no_label")
        fields = {"label": one_line(step.label), "description": step.description, "notes": step.notes}
        node_id = self._add(TASK_KINDS[step.kind], "Task", step, loose, context, **fields)
        if step.role and one_line(step.role):
            assign(self.draft, node_id, step.role)
        for name in step.reads:
            attach_data(self.draft, node_id, name, "input")
        for name in step.writes:
            attach_data(self.draft, node_id, name, "output")
        return node_id

    def branch(self, gateway_id: str, branch: f.Branch) -> str:
        """A new loose flow out of a gateway."""
        gateway = self.draft.nodes[gateway_id]
        is_default = branch.is_default and isinstance(gateway, n.GatewayNode) and not gateway.default_flow
        with self.draft.saying(branch):
            condition = one_line(branch.condition or "") or None
            edge_id = self.draft.link(gateway_id, condition=condition, is_default=is_default, origin=self.draft.origin)
        self.draft.name(branch.key, edge_id)
        return edge_id

    def _choice(self, choice: f.Choice, loose: Loose, context: Context) -> Loose:
        branches = list(choice.branches)
        if not any(branch.blocks for branch in branches):
            raise refusal("empty_block")
        unnamed = [index for index, branch in enumerate(branches) if not one_line(branch.condition or "")]
        if len(branches) == 1:
            other = None if unnamed else opposite(self.draft, branches[0].condition)
            branches.append(f.Branch(condition=other, assumed=True))
        elif len(unnamed) == 1:
            other = opposite(self.draft, branches[unnamed[0] - 1].condition if len(branches) == 2 else None)
            branches[unnamed[0]] = branches[unnamed[0]].model_copy(update={"condition": other, "is_default": True})
        label = one_line(choice.label) or question_for(self.draft, [branch.condition for branch in branches])
        split = self._add(n.GatewayNode, "Gateway", choice, loose, context, label=label)
        exits: Loose = []
        for branch, first in [(branch, self.branch(split, branch)) for branch in branches]:
            with self.draft.saying(branch):
                exits += self.sequence(branch.blocks, [first], context)
        return exits

    def _concurrent(self, block: f.Parallel | f.OneOrMore, loose: Loose, context: Context) -> Loose:
        if isinstance(block, f.Parallel):
            branches, kind, label = [f.Branch(blocks=blocks) for blocks in block.branches if blocks], "Parallel", ""
        else:
            branches, kind, label = block.branches, "Inclusive", one_line(block.label) or self.draft.say("which_apply")
        if not any(branch.blocks for branch in branches):
            raise refusal("empty_block")
        if len(branches) == 1 and isinstance(block, f.OneOrMore):
            return self._choice(f.Choice(label=block.label, branches=branches, key=block.key), loose, context)
        if len(branches) == 1:
            return self.sequence(branches[0].blocks, loose, context)
        split = self._add(n.GatewayNode, "Gateway", block, loose, context, gateway_type=kind, label=label)
        join = self.draft.add_join(context.scope, kind)
        ends = [b.blocks[-1] for b in branches if b.blocks and isinstance(b.blocks[-1], f.End)]
        for branch in branches:
            self.strand(branch.blocks, self.branch(split, branch), join, context)
        exits = [self.draft.link(join)]
        return self.sequence([ends[0]], exits, context) if len(ends) == len(branches) else exits

    def strand(self, blocks: list[f.Block], first: str, join_id: str, context: Context) -> None:
        """One concurrent branch. An end at its tail only says that this branch has no more to do."""
        if blocks and isinstance(blocks[-1], f.End):
            blocks = blocks[:-1]
        exits = self.sequence(blocks, [first], context.strand(first, is_awaited=True))
        if not exits:
            raise refusal("strand_never_joins")
        self.draft.attach(exits, join_id)

    def _repeat(self, repeat: f.Repeat, loose: Loose, context: Context) -> Loose:
        if not repeat.body:
            raise refusal("empty_block")
        merge = self.draft.add_join(context.scope, "Exclusive")
        self.draft.attach(loose, merge)
        loose = self.sequence(repeat.body, [self.draft.link(merge)], context)
        if not loose:
            raise refusal("after_the_end")
        label = one_line(repeat.label) or self.draft.say("again")
        split = self._add(n.GatewayNode, "Gateway", repeat, loose, context, label=label)
        again = repeat.again or (opposite(self.draft, repeat.done) if repeat.done else None)
        again = again or say("base.yes", self.draft.language)
        done = self.branch(split, f.Branch(condition=repeat.done or opposite(self.draft, again)))
        self.draft.attach(self.sequence(repeat.rework, [self.branch(split, f.Branch(condition=again))], context), merge)
        return [done]

    def _sub_process(self, block: f.ForEach | f.Phase, loose: Loose, context: Context) -> str:
        loop = ("sequential" if block.sequential else "parallel") if isinstance(block, f.ForEach) else None
        if loop and len(block.body) == 1 and isinstance(step := block.body[0], f.Step):
            with self.draft.saying(step):
                node_id = self._step(step, loose, context)
            self.draft.change(node_id, loop_characteristics=loop, description=step.description or block.label or None)
            self.draft.name(block.key, node_id)
            return node_id
        if not one_line(block.label):
            raise refusal("no_label")
        fields = {"label": one_line(block.label), "loop_characteristics": loop, "is_expanded": bool(block.body)}
        node_id = self._add(n.SubProcessNode, "SubProcess", block, loose, context, **fields)
        if block.body:
            origin = self.draft.source.origin
            start = self.draft.add(n.StartEventNode, "Start", node_id, label=self.draft.say("start"), origin=origin)
            if exits := self.sequence(block.body, [self.draft.link(start.id)], Context(node_id)):
                self.draft.add_end(exits, node_id, origin=origin)
        return node_id

    def handler(self, block: f.OnEvent, host_id: str | None, context: Context) -> Loose:
        """Returns the flows that rejoin."""
        host = self.draft.nodes.get(host_id or "")
        label = one_line(block.label) or self.draft.say(f"on_{block.trigger}")
        fields = {"label": label, "event_type": block.trigger, "timer": _timer_of(block)}
        if isinstance(host, n.IntermediateEventNode) and not host.is_throwing and block.trigger != "error":
            gateway = self._race_for(host.id, context)
            event = self._add(n.IntermediateEventNode, "Event", block, [self.draft.link(gateway)], context, **fields)
            blocks = block.blocks
            if not block.interrupting:
                blocks = [*(b for b in blocks if not isinstance(b, f.End)), f.GoTo(target=gateway)]
            return self.sequence(blocks, [self.draft.link(event)], context)
        if not isinstance(host, n.ActivityNode):
            raise refusal("nothing_to_interrupt")
        interrupts = block.interrupting or block.trigger == "error"
        event = self._add(
            n.BoundaryEventNode,
            "Event",
            block,
            [],
            context,
            attached_to_ref=host.id,
            cancel_activity=interrupts,
            **fields,
        )
        if interrupts:
            return self.sequence(block.blocks, [self.draft.link(event)], context)
        self._side_paths.append(event)
        if exits := self.sequence(block.blocks, [self.draft.link(event)], context.strand(event, is_awaited=False)):
            self.draft.add_end(exits, context.scope, origin=self.draft.source.origin)
        return []

    def _race_for(self, wait_id: str, context: Context) -> str:
        """The event-based gateway in front of a wait."""
        ins = list(self.draft.ins[wait_id])
        if ins and isinstance(self.draft.nodes[ins[0].source_id], n.EventBasedGatewayNode):
            self._contexts[ins[0].source_id] = context
            return ins[0].source_id
        gateway = self._add(n.EventBasedGatewayNode, "Gateway", f.Keyed(), self.draft.loosen(ins), context)
        self.draft.link(gateway, wait_id)
        return gateway

    def jump(self, loose: Loose, target: str, context: Context) -> None:
        self._jumps.append((loose, target, context))

    def finish(self) -> None:
        for loose, name, context in self._jumps:
            target = landing(self.draft, name)
            known = self._contexts.get(target) or self._context_of(target)
            if known.scope != context.scope:
                raise self.draft.refuse("jump_across_border", target)
            if known.strands != context.strands:
                raise self.draft.refuse("jump_across_strands", target)
            self.draft.attach(loose, way_in(self.draft, target))
        for event in self._side_paths:
            repeat_if_looped(self.draft, event, self._side_paths)

    def _context_of(self, node_id: str) -> Context:
        ins = self.draft.ins[node_id]
        return context_at(self.draft, ins) if ins else Context(self.draft.scope_of(node_id))


def repeat_if_looped(draft: Draft, event_id: str, side_paths: list[str]) -> None:
    """In a loop, one reminder could overtake another. So there it interrupts, and returns to its step."""
    host = draft.predecessors(event_id)[0]
    if not draft.is_looped(host):
        return
    for key in sorted(draft.reach([event_id], avoiding=[key for key in side_paths if key != event_id])):
        end = draft.nodes[key]
        if isinstance(end, n.EndEventNode) and end.event_type != "terminate":
            loose = draft.loosen(list(draft.ins[key]))
            draft.attach(loose, way_in(draft, host))
    draft.change(event_id, cancel_activity=True)


def landing(draft: Draft, name: str) -> str:
    """The node at which a flow that is sent to `name` arrives."""
    target = flow_node(draft, name)
    node = draft.nodes[target]
    if isinstance(node, n.BoundaryEventNode | n.StartEventNode):
        if not draft.outs[target] or draft.outs[target][0].target_id not in draft.nodes:
            raise draft.refuse("not_a_step", target)
        return draft.outs[target][0].target_id
    before = [edge.source_id for edge in draft.ins[target]]
    return before[0] if before and isinstance(draft.nodes[before[0]], n.EventBasedGatewayNode) else target
