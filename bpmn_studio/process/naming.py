"""What an element is called in a reply or a refusal: its label, or else what it is and where. Never its id."""

import re
from dataclasses import dataclass

from bpmn_studio.base.language import Language
from bpmn_studio.language.folding import fold
from bpmn_studio.language.quantities import ISO_DURATION
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process import nodes as n
from bpmn_studio.process.flow import Flow

_UNITS = {"PY": "year", "PM": "month", "PW": "week", "PD": "day", "TH": "hour", "TM": "minute", "TS": "second"}
_KINDS = {
    n.SubProcessNode: "phase",
    n.ActivityNode: "step",
    n.StartEventNode: "start",
    n.EndEventNode: "end",
    n.BoundaryEventNode: "exception",
    n.EventNode: "event",
    n.AnnotationNode: "annotation",
    n.GroupNode: "frame",
    n.Node: "document",
}


@dataclass(frozen=True)
class Nameless:
    """`after` is the label of the nearest thing that leads to it."""

    kind: str
    after: str = ""


Name = str | Nameless


def name_of(flow: Flow, node_id: str, *, with_place: bool = True) -> Name:
    node = flow.nodes[node_id]
    if has_own_name(node):
        return node.label
    return Nameless(_kind_of(flow, node), _label_before(flow, node_id) if with_place else "")


def has_own_name(node: n.Node) -> bool:
    is_terminal = isinstance(node, n.StartEventNode | n.EndEventNode)
    return fold(node.label) not in (("", "start", "inicio", "end", "fin") if is_terminal else ("",))


def is_wait(node: n.Node) -> bool:
    return isinstance(node, n.IntermediateEventNode) and not node.is_throwing and node.event_type != "link"


def spoken(name: Name, language: Language) -> str:
    if isinstance(name, str):
        return quoted(name, language)
    what = say(f"process.nameless.{name.kind}", language)
    return say("process.nameless.after", language, what=what, step=quoted(name.after, language)) if name.after else what


def timer_in_words(timer: str, language: Language) -> str:
    """An ISO 8601 duration as people say it. Dates and cycles stay as they are."""
    if not ISO_DURATION.fullmatch(timer):
        return timer
    parts = [
        say(f"process.time.{_UNITS[half + unit]}{'' if number == '1' else 's'}", language, number=number)
        for half, text in zip("PT", timer.split("T"), strict=False)
        for number, unit in re.findall(r"(\d+)([A-Z])", text)
    ]
    return listed(parts, language)


def _kind_of(flow: Flow, node: n.Node) -> str:
    if isinstance(node, n.AnyGatewayNode):
        is_fork = getattr(node, "gateway_type", None) == "Parallel"
        return "join" if not flow.is_split(node.id) else "fork" if is_fork else "decision"
    return "wait" if is_wait(node) else next(kind for cls, kind in _KINDS.items() if isinstance(node, cls))


def _label_before(flow: Flow, node_id: str) -> str:
    seen = {node_id}
    while earlier := [key for key in flow.predecessors(node_id) if key not in seen]:
        seen.add(node_id := earlier[0])
        if has_own_name(flow.nodes[node_id]):
            return flow.nodes[node_id].label
    return ""
