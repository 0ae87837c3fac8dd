"""Turns a plan's ways into flows and merges, keeping every one of the process's own that still serves."""

from collections import Counter, defaultdict

from bpmn_studio.base.text import one_line
from bpmn_studio.outline.lines import LinesRefused
from bpmn_studio.outline.plan import Plan, Way
from bpmn_studio.outline.skeleton import Skeleton
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import derived_id
from bpmn_studio.process.nodes import BPMNNode, GatewayNode
from bpmn_studio.process.parts import BPMNEdge

Port = tuple[str, str]
"""An element, and which of its entries. Only a gateway that waits has more than one."""


class Wiring:
    """`edges` and `merges` are all that the plan needs. Raises `LinesRefused`."""

    def __init__(self, plan: Plan, skeleton: Skeleton) -> None:
        self.plan, self.skeleton = plan, skeleton
        self.edges: dict[str, BPMNEdge] = {}
        self.merges: dict[str, BPMNNode] = {}
        self._named = {way.id for way in plan.ways}
        self._taken = {*element_ids(skeleton.artifact), *plan.nodes, *filter(None, self._named)}
        self._ports: dict[str, Port] = {}
        flows = [(way, self._flow_for(way)) for way in plan.ways]
        entries = {
            (way.target, way.bundle): skeleton.entry(edge).id for way, edge in flows if self._arrives(edge, way.target)
        }
        for way, edge in flows:
            self.edges[edge.id] = edge
            self._ports[edge.id] = way.target, self._entry(way, edge, entries)
        self._keep_merges()
        self._connect()

    def _flow_for(self, way: Way) -> BPMNEdge:
        """The flow as it is now, if there is one, and so perhaps with another target."""
        unnamed = (x for x in self.skeleton.outs[way.source] if x.id not in self._named and not x.condition)
        old = self.skeleton.edges.get(way.id) if way.id else next(unnamed, None)
        if old and old.source_id == way.source:
            is_same = one_line(old.condition or "") == (way.condition or "")
            return old if is_same else old.model_copy(update={"condition": way.condition})
        key = way.id or derived_id("Flow", self._taken, way.source)
        origin = "assumed" if way.is_assumed else "edited"
        return BPMNEdge(id=key, source_id=way.source, target_id="", condition=way.condition, origin=origin)

    def _arrives(self, edge: BPMNEdge, target: str) -> bool:
        return bool(edge.target_id) and self.skeleton.target(edge) == target

    def _entry(self, way: Way, edge: BPMNEdge, entries: dict[Port, str]) -> str:
        line = self.plan.lines.get(way.target)
        if line is None:
            return way.bundle if isinstance(self.plan.nodes[way.target], GatewayNode) else ""
        if not line.awaits:
            return ""
        if way.target not in self.skeleton.nodes:
            return edge.id
        if self._arrives(edge, way.target):
            return self.skeleton.entry(edge).id
        return entries.get((way.target, way.bundle)) or (way.jump and way.jump.entry) or way.bundle

    def _keep_merges(self) -> None:
        """A merge goes on leading where it did, if any flow into it should. Otherwise it follows most of them."""
        skeleton, todo = self.skeleton, self.skeleton.merges - self.plan.nodes.keys()
        while todo:
            for key in sorted(key for key in todo if todo.isdisjoint(x.source_id for x in skeleton.ins[key])):
                todo.remove(key)
                out = skeleton.outs[key][0]
                feeding = [x.id for x in skeleton.ins[key] if x.id in self.edges and self.edges[x.id].target_id == key]
                wanted = Counter(self._ports[edge_id] for edge_id in feeding)
                port = max(wanted, key=lambda x: (x[0] == skeleton.target(out), wanted[x]), default=None)
                if port and out.id not in self.edges:
                    self.merges[key] = skeleton.nodes[key].model_copy(update=self._place_of(port[0]))
                    self.edges[out.id], self._ports[out.id], self._ports[key] = out, port, port

    def _place_of(self, key: str) -> dict[str, str | None]:
        node = self.plan.nodes[key]
        return {"parent_id": node.parent_id, "process_id": node.process_id}

    def _connect(self) -> None:
        direct: defaultdict[Port, list[str]] = defaultdict(list)
        loose: defaultdict[Port, list[str]] = defaultdict(list)
        for key, edge in self.edges.items():
            port = self._ports[key]
            if edge.target_id == port[0]:
                direct[port].append(key)
            elif edge.target_id not in self.merges or self._ports[edge.target_id] != port:
                loose[port].append(key)
        for port in dict.fromkeys([*direct, *loose]):
            self._enter(port, direct[port], loose[port])
        for key in [*self.merges]:
            self._bypass_if_idle(key)
        arriving = Counter(edge.target_id for edge in self.edges.values())
        for key, line in self.plan.lines.items():
            if line.kind == "join" and arriving[key] < 2 <= len(self.skeleton.ins[key]):
                raise LinesRefused("idle_join", line)

    def _enter(self, port: Port, direct: list[str], loose: list[str]) -> None:
        """Several flows into an element go through a merge, unless they came straight in before."""
        target, entry = port
        is_join = target in self.plan.lines and self.plan.lines[target].kind == "join"
        takes_many = not entry and (is_join or len(self.skeleton.ins[target]) > 1)
        if len(direct) + len(loose) == 1 or takes_many or not (loose or entry):
            self._point(loose, target)
            return
        merged = [key for key in (*direct, *loose) if self.edges[key].source_id in self.merges]
        if merged:
            merge, out = self.edges[merged[0]].source_id, merged[0]
        else:
            merge, out = (derived_id(prefix, self._taken, "into", *port) for prefix in ("Gateway", "Flow"))
            self.merges[merge] = GatewayNode(id=merge, origin="edited").model_copy(update=self._place_of(target))
            self.edges[out] = BPMNEdge(id=out, source_id=merge, target_id=target, origin="edited")
        self._point([*direct, *loose], merge)
        self._point([out], target)

    def _point(self, edge_ids: list[str], target: str) -> None:
        for key in edge_ids:
            self.edges[key] = self.edges[key].model_copy(update={"target_id": target})

    def _bypass_if_idle(self, merge: str) -> None:
        ins = [key for key, edge in self.edges.items() if edge.target_id == merge]
        if len(ins) < 2:
            out = next(edge for edge in self.edges.values() if edge.source_id == merge)
            self._point(ins, out.target_id)
            del self.edges[out.id], self.merges[merge]
