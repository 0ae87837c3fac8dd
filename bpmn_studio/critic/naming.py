"""How elements are spoken of to someone who does not read BPMN."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.critic.routes import Routes, gateway_type
from bpmn_studio.language import vocabulary
from bpmn_studio.language.lexicon import entries
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.nodes import (
    AUTOMATIC_TASKS,
    ActivityNode,
    AnyGatewayNode,
    BoundaryEventNode,
    CallActivityNode,
    EndEventNode,
    EventBasedGatewayNode,
    EventNode,
    StartEventNode,
)
from bpmn_studio.process.parts import BPMNEdge

LONGEST_NAME = 80
LONGEST_LIST = 4


def in_mid_sentence(text: str) -> str:
    """With its first letter in lower case, unless it opens with an acronym or a name such as McLean."""
    first_word = text.split(" ", 1)[0]
    return text if any(letter.isupper() for letter in first_word[1:]) else text[:1].lower() + text[1:]


def is_otherwise(edge: BPMNEdge) -> bool:
    return vocabulary.is_just(edge.condition, "otherwise") if edge.condition else edge.is_default


def is_answer(condition: str) -> bool:
    return vocabulary.is_just(condition, "yes") or vocabulary.is_just(condition, "no")


class Names:
    def __init__(self, routes: Routes, language: Language, *, shortens: bool = True) -> None:
        self.routes, self.shortens = routes, shortens
        self.language: Language = language

    def say(self, key: str, **values: object) -> str:
        sentence = say(key, self.language, **values)
        for apart, together in entries("grammar", self.language).get("contractions", {}).items():
            sentence = re.sub(apart, together, sentence)
        return sentence

    def quote(self, text: str, *, whole: bool = False) -> str:
        return quoted(text if whole or not self.shortens else shortened(text, LONGEST_NAME), self.language)

    def join(self, phrases: Iterable[str], *, alternatives: bool = False) -> str:
        return listed(dict.fromkeys(phrases), self.language, alternatives=alternatives)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return step_numbers(self.routes.artifact)

    def of(self, node_id: str) -> str:
        """Its label in quotes, or else what it is and where."""
        node = self.routes.nodes[node_id]
        if isinstance(node, AnyGatewayNode):
            return self._of_gateway(node)
        if isinstance(node, StartEventNode | EndEventNode) and vocabulary.is_placeholder(node.label):
            return self.say("critic.name.start" if isinstance(node, StartEventNode) else "critic.name.end")
        if node.label.strip():
            return self.quote(node.label)
        if node_id in self.numbers:
            return self.say("critic.name.step", number=self.numbers[node_id])
        if isinstance(node, EventNode) and node.event_type in ("timer", "message", "error"):
            return self.say(f"critic.name.{node.event_type}")
        return self.say("critic.name.event" if isinstance(node, EventNode) else "critic.name.element")

    def _of_gateway(self, gateway: AnyGatewayNode) -> str:
        is_decision = gateway_type(gateway) != "Parallel" and not self.routes.is_join(gateway.id)
        if gateway.label.strip():
            return self.say("critic.name.decision", label=self.quote(gateway.label))
        earlier = self.before(gateway.id)
        if not earlier:
            return self.say("critic.name.element")
        return self.say(f"critic.name.{'decision' if is_decision else 'point'}_after", step=self.of(earlier[0]))

    def all_of(self, node_ids: Iterable[str], *, alternatives: bool = False) -> str:
        names = list(dict.fromkeys(map(self.of, node_ids)))
        if len(names) > LONGEST_LIST + 1:
            names[LONGEST_LIST:] = [self.say("critic.name.more", count=len(names) - LONGEST_LIST)]
        return self.join(names, alternatives=alternatives) or self.say("critic.name.element")

    def just_before(self, node_id: str) -> str:
        """Where the node is, as a phrase: "after “Pay”", or the case that leads straight to it."""
        ins = self.routes.ins[node_id]
        if len(ins) == 1 and ins[0].condition and self.routes.is_choice(ins[0].source_id):
            return self.when(ins[0].id)
        latest = sorted(self.before(node_id), key=lambda node: self.routes.rank.get(node, 0))
        return self.say("critic.when.after", steps=self.all_of(latest[-3:], alternatives=not self.follows_all(node_id)))

    def follows_all(self, node_id: str) -> bool:
        """Whether all the steps just before the node are done, and not only one of them."""
        routes, seen = self.routes, {node_id}
        while not routes.awaits(node_id) and len(routes.ins[node_id]) == 1:
            node_id = routes.ins[node_id][0].source_id
            if node_id in seen or not isinstance(routes.nodes[node_id], AnyGatewayNode):
                return False
            seen.add(node_id)
        return routes.awaits(node_id) and gateway_type(routes.nodes[node_id]) == "Parallel"

    def before(self, node_id: str) -> list[str]:
        """The nearest steps and events that lead to the node, those of its first run first."""
        found = self._past_gateways(self.routes.predecessors(node_id), self.routes.predecessors)
        return sorted(found, key=lambda other: self.routes.rank.get(other, 0) >= self.routes.rank.get(node_id, 0))

    def up_to(self, node_id: str) -> list[str]:
        """The node itself or, for a gateway, the steps and events that lead to it."""
        return self.before(node_id) if isinstance(self.routes.nodes[node_id], AnyGatewayNode) else [node_id]

    def onwards_from(self, node_id: str) -> list[str]:
        """The node itself or, for a gateway, the steps and events that it leads to."""
        return self._past_gateways([node_id], lambda gateway: [e.target_id for e in self.routes.outs[gateway]])

    def onwards(self, node_id: str) -> str:
        """What comes next from the node on, in words."""
        while isinstance(self.routes.nodes[node_id], AnyGatewayNode) and (merged := self._merged_into(node_id)):
            node_id = merged
        return self.all_of(self.onwards_from(node_id), alternatives=self.routes.is_choice(node_id))

    def _merged_into(self, gateway_id: str) -> str | None:
        outs = self.routes.outs[gateway_id]
        return outs[0].target_id if len(outs) == 1 and not self.routes.goes_back(outs[0]) else None

    def _past_gateways(self, origins: list[str], onwards: Callable[[str], list[str]]) -> list[str]:
        found, todo, seen = [], origins[::-1], set()
        while todo:
            node_id = todo.pop()
            if node_id not in seen:
                seen.add(node_id)
                if isinstance(self.routes.nodes[node_id], AnyGatewayNode):
                    todo += reversed(onwards(node_id))
                else:
                    found.append(node_id)
        return found

    def role(self, node_id: str) -> str | None:
        """Who was named for the step, for a sub-process around it, or for the step that calls its process."""
        for each in (node_id, *self.routes.ancestors(node_id)):
            node = self.routes.nodes[each]
            if isinstance(node, ActivityNode) and node.role and node.role.strip():
                return one_line(node.role)
        return self._callers.get(self.routes.nodes[node_id].process_id or self.routes.main_process)

    @cached_property
    def _callers(self) -> dict[str | None, str]:
        calls = (node for node in self.routes.nodes.values() if isinstance(node, CallActivityNode))
        return {call.called_element: one_line(call.role) for call in calls if call.role and call.role.strip()}

    def doer(self, node_id: str) -> str | None:
        is_automatic = isinstance(self.routes.nodes[node_id], AUTOMATIC_TASKS)
        return self.role(node_id) or (self.say("critic.name.system") if is_automatic else None)

    def when(self, way: str) -> str:
        """The case in which work takes a flow or a boundary event, as a clause: "if the amount is small"."""
        if way in self.routes.edges:
            return self._when_taken(self.routes.edges[way])
        event = self.routes.nodes.get(way)
        if isinstance(event, BoundaryEventNode):
            return self.say("critic.when.clause", clause=self.mishap(event))
        return self.say("critic.when.sometimes")

    def mishap(self, event: BoundaryEventNode) -> str:
        kind = event.event_type if event.event_type in ("timer", "error") else "event"
        clause = self.say(f"critic.when.{kind}", step=self.all_of({event.attached_to_ref} & self.routes.nodes.keys()))
        return f"{clause} ({self.quote(event.label)})" if event.label.strip() else clause

    def as_clause(self, condition: str) -> str | None:
        """A condition that is a sentence of its own needs no quotes."""
        if len(condition.split()) < 3 or "," in condition:
            return None
        if vocabulary.opens_with(condition, "conjunction"):
            return in_mid_sentence(condition)
        is_sentence = vocabulary.mentions(condition, "finite_verb")
        return self.say("critic.when.clause", clause=in_mid_sentence(condition)) if is_sentence else None

    def _when_taken(self, edge: BPMNEdge) -> str:
        source = self.routes.nodes[edge.source_id]
        condition = one_line(edge.condition or "")
        if isinstance(source, EventBasedGatewayNode):
            return self.say("critic.when.first", event=self.of(edge.target_id))
        if is_otherwise(edge):
            others = [self.quote(e.condition) for e in self.routes.outs[source.id] if e.condition and e is not edge]
            if len(others) == 1 and not is_answer(others[0]):
                return self.say("critic.when.other_than", condition=others[0])
            return self.say("critic.when.otherwise")
        if not condition:
            return self.say("critic.when.onwards", next=self.onwards(edge.target_id))
        if clause := self.as_clause(condition):
            return clause
        if isinstance(source, AnyGatewayNode) and source.label.strip().endswith("?"):
            return self.say("critic.when.answer", question=self.quote(source.label), answer=self.quote(condition))
        if is_answer(condition):
            asked = self.quote(source.label) if source.label.strip() else self.all_of(self.up_to(source.id)[:1])
            return self.say("critic.when.outcome", step=asked, answer=self.quote(condition))
        return self.say("critic.when.case", condition=self.quote(condition))
