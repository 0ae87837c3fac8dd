"""Tells a process back in plain language, as a numbered procedure."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised, one_line
from bpmn_studio.critic.naming import Names, is_otherwise
from bpmn_studio.critic.routes import Routes, gateway_type, is_aside
from bpmn_studio.language import vocabulary
from bpmn_studio.locales.catalogue import listed
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    EndEventNode,
    IntermediateEventNode,
    StartEventNode,
)
from bpmn_studio.process.parts import BPMNEdge

INDENT = "    "


def narrate(artifact: ProcessArtifact, language: Language) -> str:
    """A line for each step, decision and wait. Steps have the numbers that the diagram shows."""
    narrator = Narrator(Names(Routes(artifact), language))
    processes = narrator.routes.processes
    titles = {process.id: process.name for process in artifact.other_processes}
    titles |= {artifact.process_id: artifact.process_name}
    titles |= {pool.process_id: pool.name for pool in artifact.pools if pool.process_id and pool.name}
    parts = []
    for process in processes:
        heading = [f"{one_line(titles[process])}:"] if len(processes) > 1 and titles.get(process) else []
        parts.append("\n".join([*heading, *narrator.lines(process)]))
    return "\n\n".join(parts) if narrator.names.numbers else narrator.say("empty")


def step_sentences(artifact: ProcessArtifact, language: Language) -> dict[str, str]:
    """For each activity, in step order: when it is done, by whom, with what, and what follows."""
    narrator = Narrator(Names(Routes(artifact), language))
    return {step: narrator.step_in_full(step) for step in narrator.names.numbers}


class Narrator:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.routes = names.routes

    def say(self, key: str, **values: object) -> str:
        return self.names.say(f"critic_telling.{key}", **values)

    def lines(self, scope_id: str) -> Iterator[str]:
        told = [node for node in self.routes.order(scope_id) if self._has_line(node)]
        for node_id, following in zip(told, [*told[1:], None], strict=False):
            node = self.routes.nodes[node_id]
            if isinstance(node, ActivityNode):
                sentences = [self._step_in_brief(node), *self._details(node_id)]
            else:
                sentences = [self.event(node_id)] if not isinstance(node, AnyGatewayNode) else []
            onwards = self.routes.outs[node_id]
            if len(onwards) != 1 or self.past_merges(onwards[0].target_id) != following:
                sentences.append(self.what_follows(node_id))
            if isinstance(node, AnyGatewayNode) and self.routes.awaits(node_id):
                sentences.insert(0, self.say("all_done", steps=self.names.all_of(self.names.before(node_id))))
            if line := " ".join(capitalised(sentence) for sentence in sentences if sentence):
                yield line
            if node_id in self.routes.scopes():
                yield from (INDENT + line for line in self.lines(node_id))

    def _has_line(self, node_id: str) -> bool:
        node = self.routes.nodes[node_id]
        if isinstance(node, StartEventNode) and node.parent_id:
            return not vocabulary.is_placeholder(node.label)
        return not isinstance(node, EndEventNode | BoundaryEventNode) and not self._is_passage(node_id)

    def _is_passage(self, node_id: str) -> bool:
        """A merge or a link, about which there is nothing to say."""
        node = self.routes.nodes[node_id]
        is_link = isinstance(node, IntermediateEventNode) and node.event_type == "link"
        is_merge = isinstance(node, AnyGatewayNode) and not self.routes.awaits(node_id)
        return (is_link or is_merge) and len(self.routes.outs[node_id]) == 1

    def past_merges(self, node_id: str) -> str:
        seen = set()
        while self._is_passage(node_id) and node_id not in seen:
            seen.add(node_id)
            node_id = self.routes.outs[node_id][0].target_id
        return node_id

    def _step_in_brief(self, step: ActivityNode) -> str:
        label = one_line(step.label).rstrip(".") or self.say("unnamed")
        doer = self.names.doer(step.id) if step.id not in self.routes.scopes() else None
        text = f"{capitalised(doer)}: {label}" if doer else label
        return f"{self.names.numbers.get(step.id, '')}. {text}."

    def step(self, step_id: str) -> str:
        """Who does it, as a clause."""
        doer, step = self.names.doer(step_id), self.names.of(step_id)
        if step_id in self.routes.scopes():
            return self.say("phase", step=step)
        return self.say("does", doer=doer, step=step) if doer else self.say("is_done", step=step)

    def step_in_full(self, step_id: str) -> str:
        ways_in = [self._way_in(edge) for edge in self.routes.ins[step_id]]
        case = f"{self.names.when(ways_in[0])}, " if len(ways_in) == 1 and ways_in[0] else ""
        sentences = [f"{case}{self.step(step_id)}.", *self._details(step_id), self.what_follows(step_id)]
        if decision := self.decision_after(step_id):
            sentences[-1] = self.what_follows(decision)
        return " ".join(capitalised(sentence) for sentence in sentences if sentence)

    def decision_after(self, step_id: str) -> str | None:
        """The one that is told together with the step."""
        outs = self.routes.outs[step_id]
        key = self.past_merges(outs[0].target_id) if len(outs) == 1 else ""
        is_gateway = isinstance(self.routes.nodes.get(key), AnyGatewayNode)
        return key if is_gateway and self.routes.is_choice(key) and not self.routes.awaits(key) else None

    def _way_in(self, edge: BPMNEdge) -> str | None:
        if isinstance(self.routes.nodes[edge.source_id], BoundaryEventNode):
            return edge.source_id
        return edge.id if self.routes.is_choice(edge.source_id) and edge.condition else None

    def event(self, event_id: str) -> str:
        event = self.routes.nodes[event_id]
        name = self.names.of(event_id)
        if isinstance(event, StartEventNode):
            return self.say("starts" if vocabulary.is_placeholder(event.label) else "starts_with", event=name)
        is_reached = isinstance(event, IntermediateEventNode) and (event.is_throwing or event.event_type == "none")
        return self.say("milestone" if is_reached else "waits", event=name)

    def _details(self, step_id: str) -> Iterator[str]:
        step = self.routes.nodes[step_id]
        if isinstance(step, ActivityNode) and step.loop_characteristics not in (None, "none"):
            yield self.say(f"loop_{step.loop_characteristics}")
        if is_aside(step):
            yield self.say("aside")
        yield from self.belongings(step_id)
        for event_id in self.routes.boundaries[step_id]:
            event = self.routes.nodes[event_id]
            if self.routes.outs[event_id] and isinstance(event, BoundaryEventNode):
                onwards = self.names.join(self._go(edge) for edge in self.routes.outs[event_id])
                key = "case" if event.cancel_activity else "meanwhile"
                yield self.say(key, case=self.names.when(event_id), go=onwards) + "."

    def belongings(self, step_id: str) -> list[str]:
        return [self.say(kind, things=self.names.join(things)) for kind, things in self._belongings[step_id].items()]

    @cached_property
    def _belongings(self) -> defaultdict[str, dict[str, list[str]]]:
        """What each step uses and produces, and the outside parties that it writes to and hears from."""
        artifact = self.routes.artifact
        labels = {node.id: node.label for node in (*artifact.nodes, *artifact.data_objects)}
        parties = {pool.id: pool.name for pool in artifact.pools}
        links = [
            *((a.target_ref, "uses", labels.get(a.source_ref)) for a in artifact.data_associations),
            *((a.source_ref, "produces", labels.get(a.target_ref)) for a in artifact.data_associations),
            *((m.source_id, "writes_to", parties.get(m.target_id)) for m in artifact.message_flows),
            *((m.target_id, "hears_from", parties.get(m.source_id)) for m in artifact.message_flows),
        ]
        found: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        for step, kind, name in links:
            if name and name.strip():
                found[step].setdefault(kind, []).append(self.names.quote(name))
        return found

    def what_follows(self, node_id: str) -> str:
        """A sentence, or "" if nothing follows."""
        outs = self.routes.outs[node_id]
        if len(outs) < 2:
            return self.say("then", go=self._go(outs[0])) if outs else ""
        if not self.routes.is_choice(node_id):
            return self.say("side_by_side", steps=self.names.join(self._reference(e.target_id) for e in outs))
        cases = "; ".join(self._branch(edge) for edge in outs)
        node = self.routes.nodes[node_id]
        key = "one_or_more" if gateway_type(node) == "Inclusive" else "decision"
        if isinstance(node, AnyGatewayNode) and node.label.strip():
            return self.say(f"{key}_named", question=self.names.quote(node.label), cases=cases)
        return self.say(key, cases=cases)

    def _branch(self, edge: BPMNEdge) -> str:
        condition, go = one_line(edge.condition or ""), self._go(edge)
        if is_otherwise(edge):
            return self.say("otherwise", go=go)
        if clause := self.names.as_clause(condition):
            return self.say("case", case=clause, go=go)
        if condition:
            return self.say("condition", condition=self.names.quote(condition), go=go)
        return self.say("unexplained", go=go)

    def _go(self, edge: BPMNEdge) -> str:
        target, awaits = self.past_merges(edge.target_id), False
        for _ in self.routes.nodes:
            awaits |= self.routes.awaits(target)
            if not self._only_joins(target):
                break
            target = self.past_merges(self.routes.outs[target][0].target_id)
        node = self.routes.nodes[target]
        if isinstance(node, EndEventNode):
            go = self.ending(node)
        else:
            is_back = self.routes.rank.get(target, 0) <= self.routes.rank.get(edge.source_id, 0)
            go = self.say("go_back" if is_back else "go_on", place=self._reference(target))
        return self.say("await_others", go=go) if awaits else go

    def _only_joins(self, node_id: str) -> bool:
        """A join, or a parallel split that has no work on any of its paths."""
        if self.routes.awaits(node_id):
            return len(self.routes.outs[node_id]) == 1
        return self._is_fork(node_id) and not self._strands(node_id)

    def _is_fork(self, node_id: str) -> bool:
        is_gateway = isinstance(self.routes.nodes[node_id], AnyGatewayNode)
        return is_gateway and self.routes.is_split(node_id) and not self.routes.is_choice(node_id)

    def _strands(self, fork_id: str) -> list[str]:
        """What comes first on each path that has any work, past further forks."""
        found, todo, seen = [], [fork_id], set()
        while todo:
            if (key := todo.pop()) not in seen:
                seen.add(key)
                if self._is_fork(key):
                    todo += [self.past_merges(edge.target_id) for edge in reversed(self.routes.outs[key])]
                elif not self.routes.awaits(key):
                    found.append(key)
        return found

    def ending(self, end: EndEventNode) -> str:
        kind = "errand_ends" if end.id in self.routes.errands else "part_ends" if end.parent_id else "ends"
        clause = self.say("all_ends" if end.event_type == "terminate" else kind)
        return clause if vocabulary.is_placeholder(end.label) else f"{clause} ({self.names.quote(end.label)})"

    def _reference(self, node_id: str) -> str:
        node_id = self.past_merges(node_id)
        if node_id in self.names.numbers:
            return self.names.say("critic.name.step", number=self.names.numbers[node_id])
        if self._is_fork(node_id) and (strands := self._strands(node_id)):
            numbers = [str(self.names.numbers[key]) for key in strands if key in self.names.numbers]
            if len(numbers) == len(strands):
                return self.say("steps", count=len(numbers), numbers=self.names.join(numbers))
            return listed(map(self._reference, strands), self.names.language)
        return self.names.of(node_id)
