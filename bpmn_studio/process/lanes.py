"""Lanes follow from roles: every role gets a lane, and every flow node a place in one."""

import hashlib
from collections import Counter

from bpmn_studio.base.language import Language
from bpmn_studio.language.folding import fold
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.nodes import AUTOMATIC_TASKS, ActivityNode, BoundaryEventNode, BPMNNode, SubProcessNode
from bpmn_studio.process.parts import Lane, Pool


def language_of(artifact: ProcessArtifact) -> Language:
    """Where the artifact does not say, the specification's default labels give it away."""
    return artifact.language or ("es" if any(n.label in ("Inicio", "Fin") for n in artifact.nodes) else "en")


def responsible(flow: Flow, node_id: str, language: Language) -> str | None:
    """Who does an activity: its own role, the system if it is automatic, or the role of a sub-process around it."""
    for index, key in enumerate((node_id, *flow.ancestors(node_id))):
        node = flow.nodes[key]
        if isinstance(node, ActivityNode) and node.role and node.role.strip():
            return node.role
        if index == 0 and isinstance(node, AUTOMATIC_TASKS):
            return say("process.system", language)
    return None


def derived_id(prefix: str, taken: set[str], *seed: str) -> str:
    """An id that is the same whenever it is made for the same thing. It is added to `taken`."""
    made = f"{prefix}_{hashlib.sha256('|'.join(seed).encode()).hexdigest()[:7]}"
    while made in taken:
        made += "x"
    taken.add(made)
    return made


def with_lanes(artifact: ProcessArtifact) -> ProcessArtifact:
    """Idempotent. Imported lanes, and the imported nodes in and beside them, are left as they are."""
    plan = _LanePlan(artifact)
    for scope_id in plan.flow.scopes():
        plan.divide(scope_id)
    lanes = plan.lanes_in_use()
    nodes = [
        node.model_copy(update={"lane_id": plan.lane_of[node.id]})
        if plan.lane_of.get(node.id, node.lane_id) != node.lane_id
        else node
        for node in artifact.nodes
    ]
    alive = {lane.id for lane in lanes}
    dropped = {lane.id for lane in artifact.lanes} - alive
    nodes = [node.model_copy(update={"lane_id": None}) if node.lane_id in dropped else node for node in nodes]
    return artifact.model_copy(update={"nodes": nodes, "lanes": lanes, "pools": plan.pools(lanes)})


class _LanePlan:
    def __init__(self, artifact: ProcessArtifact) -> None:
        self.artifact = artifact
        self.flow = Flow(artifact)
        self.language = language_of(artifact)
        self.lanes = {lane.id: lane for lane in artifact.lanes}
        self.taken = set(element_ids(artifact))
        self.pinned = {key for d in artifact.diagrams for key, shape in d.shapes.items() if shape.pinned}
        self.lane_of: dict[str, str | None] = {}

    def scope_of(self, lane: Lane) -> str:
        return lane.sub_process_id or lane.process_id or self.artifact.process_id

    def divide(self, scope_id: str) -> None:
        lanes = [lane for lane in self.lanes.values() if self.scope_of(lane) == scope_id]
        members = self.flow.members(scope_id)
        has_imported_lanes = any(lane.origin == "imported" for lane in lanes)
        if not has_imported_lanes and not self._needs_lanes(scope_id, members, lanes):
            own = {lane.id for lane in lanes}
            self.lane_of.update({node.id: None for node in members if node.lane_id in own})
            return
        order = [self.flow.nodes[key] for key in self.flow.order(scope_id)]
        own = {lane.id for lane in lanes}
        free: list[BPMNNode] = []
        for node in order:
            if has_imported_lanes and node.origin == "imported":
                self.lane_of[node.id] = node.lane_id
            elif isinstance(node, ActivityNode):
                self.lane_of[node.id] = self._lane_for(node, scope_id, lanes)
            elif node.id in self.pinned and node.lane_id in own and not isinstance(node, BoundaryEventNode):
                self.lane_of[node.id] = node.lane_id
            else:
                free.append(node)
        self._place_beside_neighbours(free, self._leaves(lanes))

    def _needs_lanes(self, scope_id: str, members: list[BPMNNode], lanes: list[Lane]) -> bool:
        activities = [node for node in members if isinstance(node, ActivityNode)]
        own = {lane.id for lane in lanes}
        holder = self.flow.nodes.get(scope_id)
        is_all_ours = holder is not None and (holder.origin != "imported" or bool(lanes))
        ours = [node for node in activities if is_all_ours or node.origin != "imported" or node.lane_id in own]
        roles = {fold(self._role(node)) for node in ours} - {""}
        if holder:
            stays_put = holder.origin == "imported" and (holder.parent_id or holder.lane_id)
            return bool(
                roles - {fold(responsible(self.flow, scope_id, self.language) if stays_put else self._role(holder))}
            )
        pools = [pool for pool in self.artifact.pools if pool.process_id == scope_id and pool.origin == "imported"]
        performers = {fold(node.role) for node in activities if node.origin == "imported" and not lanes}
        return bool(roles - performers - {fold(pool.name) for pool in pools})

    def _role(self, node: BPMNNode, around: tuple[str, ...] = ()) -> str | None:
        """A sub-process with no role of its own goes where its first step would."""
        if isinstance(node, SubProcessNode) and not node.role and node.id not in around:
            inside = (self.flow.nodes[key] for key in self.flow.order(node.id))
            roles = (self._role(step, (*around, node.id)) for step in inside if isinstance(step, ActivityNode))
            if role := next(filter(None, roles), None):
                return role
        return responsible(self.flow, node.id, self.language)

    @staticmethod
    def _leaves(lanes: list[Lane]) -> list[Lane]:
        parents = {lane.parent_id for lane in lanes}
        return [lane for lane in lanes if lane.id not in parents]

    def _lane_for(self, node: BPMNNode, scope_id: str, lanes: list[Lane]) -> str:
        role = self._role(node)
        name = role or say("process.unassigned", self.language)
        current = next((lane for lane in lanes if lane.id == node.lane_id), None)
        if current and (fold(current.name) == fold(name) or (current.origin == "imported" and not current.name)):
            return current.id
        candidates = (*self._leaves(lanes), *lanes)
        for name_of in (lambda lane: lane.name, self._inherited_name):
            if named := next((lane for lane in candidates if fold(name_of(lane)) == fold(name)), None):
                return self._innermost(named, lanes).id
        lane = Lane(
            id=derived_id("Lane", self.taken, scope_id, fold(name)),
            name=name,
            process_id=node.process_id,
            sub_process_id=node.parent_id,
            origin="stated" if role else "assumed",
        )
        lanes.append(lane)
        self.lanes[lane.id] = lane
        return lane.id

    def _inherited_name(self, lane: Lane) -> str:
        """A lane with no name, such as the one that Signavio gives every pool, goes by that of what is around it."""
        for _ in self.lanes:
            if lane.name or lane.parent_id not in self.lanes:
                break
            lane = self.lanes[lane.parent_id]
        pools = (pool.name for pool in self.artifact.pools if pool.process_id == self.scope_of(lane))
        return lane.name or next(pools, "")

    @staticmethod
    def _innermost(lane: Lane, lanes: list[Lane]) -> Lane:
        return next((inner for inner in lanes if inner.parent_id == lane.id and not inner.name), lane)

    def _place_beside_neighbours(self, nodes: list[BPMNNode], lanes: list[Lane]) -> None:
        """A new join goes with the step that it feeds, and anything else with what came before it."""
        for node in nodes:
            arriving = [self.lane_of.get(key) for key in self.flow.predecessors(node.id)]
            if self.flow.is_join(node.id) and all(arriving) and node.lane_id in arriving:
                self.lane_of[node.id] = node.lane_id
                continue
            after = [key for key in self.flow.successors(node.id) if isinstance(self.flow.nodes[key], ActivityNode)]
            feeds_a_step = self.flow.is_join(node.id) and len(self.flow.outs[node.id]) == 1 and after
            self._follow(node.id, after if feeds_a_step else self.flow.predecessors(node.id))
        for node in reversed(nodes):
            if node.id not in self.lane_of:
                self._follow(node.id, self.flow.successors(node.id))
        for node in nodes:
            self.lane_of.setdefault(node.id, lanes[0].id if lanes else None)

    def _follow(self, node_id: str, neighbours: list[str]) -> None:
        if votes := Counter(lane for key in neighbours if (lane := self.lane_of.get(key))):
            self.lane_of[node_id] = votes.most_common(1)[0][0]

    def lanes_in_use(self) -> list[Lane]:
        used = set(self.lane_of.values()) | {lane.parent_id for lane in self.lanes.values()}
        return [lane for lane in self.lanes.values() if lane.origin == "imported" or lane.id in used]

    def pools(self, lanes: list[Lane]) -> list[Pool]:
        """The main process is in a pool once it has lanes of ours, or exchanges messages with an outside party."""
        main, pools = self.artifact.process_id, self.artifact.pools
        has_lanes = any(lane.origin != "imported" and self.scope_of(lane) == main for lane in lanes)
        has_partners = any(pool.origin != "imported" and pool.process_id is None for pool in pools)
        all_ours = all(lane.origin != "imported" for lane in lanes)
        if any(pool.process_id == main for pool in pools) or not (has_partners or (has_lanes and all_ours)):
            return pools
        name = self.artifact.process_name or say("process.pool", self.language)
        return [*pools, Pool(id=derived_id("Pool", self.taken, main), name=name, process_id=main)]
