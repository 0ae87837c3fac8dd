"""The process as a plain graph, in Graphviz's DOT language."""

from graphviz import Digraph, escape

from bpmn_studio.base.limits import SUB_PROCESS_DEPTH
from bpmn_studio.base.text import one_line
from bpmn_studio.diagram import text
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.diagram.theme import LIGHT
from bpmn_studio.process import nodes
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.normal import normalised

_GATEWAY_SIGNS = {"Exclusive": "×", "Parallel": "+", "Inclusive": "○", "EventBasedGateway": "◎", "ComplexGateway": "*"}
_LINES = {
    "SequenceFlow": {},
    "MessageFlow": {"style": "dashed", "arrowhead": "empty"},
    "DataAssociation": {"style": "dotted", "arrowhead": "vee"},
    "Association": {"style": "dotted", "arrowhead": "none"},
}


def to_dot(artifact: ProcessArtifact) -> str:
    """Sub-processes are clusters, and each step names its role. Assumed elements are dashed."""
    scene = Scene(normalised(artifact))
    # DOT gives colons and some words a meaning, so the artifact's ids are not used as names.
    names = {key: f"n{index}" for index, key in enumerate([*scene.nodes, *scene.pools])}
    lettering = {"fontname": "Helvetica", "fontsize": "11", "fontcolor": LIGHT["ink"], "color": LIGHT["line"]}
    graph = Digraph(
        graph_attr={
            **lettering,
            "rankdir": "LR",
            "bgcolor": LIGHT["paper"],
            "label": _label(artifact.process_name, 600),
            "labelloc": "t",
        },
        node_attr=lettering,
        edge_attr=lettering,
    )
    for process_id in scene.processes:
        _add_members(graph, scene, process_id, names)
    for pool in scene.pools.values():
        if scene.links_at.get(pool.id):
            graph.node(names[pool.id], _label(pool.name), shape="box", style="filled", fillcolor=LIGHT["band"])
    for event_id, host_id in scene.host.items():
        graph.edge(names[host_id], names[event_id], style="dashed", arrowhead="none")
    for link in scene.links.values():
        if link.source in names and link.target in names:
            graph.edge(names[link.source], names[link.target], _label(link.label) or None, **_LINES[link.kind])
    return str(graph.source)


def _add_members(graph: Digraph, scene: Scene, scope_id: str, names: dict[str, str]) -> None:
    todo = [*scene.members.get(scope_id, ())]
    for node_id in todo:
        node = scene.nodes[node_id]
        if isinstance(node, nodes.GroupNode):
            continue
        graph.node(names[node_id], **_attributes(scene, node))
        if len(scene.ancestors(node_id)) > SUB_PROCESS_DEPTH:
            todo += scene.members.get(node_id, ())
        elif members := scene.members.get(node_id):
            with graph.subgraph(name=f"cluster_{names[node_id]}") as cluster:
                cluster.attr(label=_label(node.label, 300), style="rounded", color=LIGHT["task-edge"])
                _add_members(cluster, scene, node_id, names)
            for start in (key for key in members if isinstance(scene.nodes[key], nodes.StartEventNode)):
                graph.edge(names[node_id], names[start], style="dotted", arrowhead="none")


def _attributes(scene: Scene, node: nodes.BPMNNode) -> dict[str, str]:
    label, style, shape, fill, width = node.label, ["filled"], "note", "paper", "1"
    if isinstance(node, nodes.ActivityNode):
        lane = scene.lanes.get(node.lane_id or "")
        role = one_line(node.role or (lane.name if lane else ""))
        label, style, shape, fill = f"{label}\n[{role}]" if role else label, ["filled", "rounded"], "box", "task"
    elif isinstance(node, nodes.AnyGatewayNode):
        sign = _GATEWAY_SIGNS[node.gateway_type if isinstance(node, nodes.GatewayNode) else node.type]
        label, shape, fill = f"{sign}\n{label}", "diamond", "gateway"
    elif isinstance(node, nodes.EventNode):
        shape, fill = "ellipse", {"StartEvent": "start", "EndEvent": "end"}.get(node.type, "paper")
        width = "3" if fill == "end" else "1"
    elif isinstance(node, nodes.DataStoreReferenceNode):
        shape = "cylinder"
    style += ["dashed"] * (node.origin == "assumed")
    return {
        "label": _label(label),
        "shape": shape,
        "style": ",".join(style),
        "fillcolor": LIGHT[fill],
        "penwidth": width,
    }


def _label(words: str, limit: float = 150) -> str:
    """Backslashes, entities and angle brackets stay text."""
    lines = (
        str(escape(line)).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        for line in text.wrap(words, limit)
    )
    return "\\n".join(lines)
