"""Edits of who does what: roles, lanes and outside parties."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bpmn_studio.base.text import one_line
from bpmn_studio.language.folding import fold
from bpmn_studio.process import edits as e
from bpmn_studio.process import nodes as n
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.lanes import with_lanes
from bpmn_studio.process.parts import Lane, MessageFlow, Pool
from bpmn_studio.process.update import refusal


def _lanes_beside(draft: Draft, node: n.Node) -> list[Lane]:
    process = node.process_id or draft.main_process
    return [
        lane
        for lane in draft.lanes.values()
        if lane.sub_process_id == node.parent_id and (lane.process_id or draft.main_process) == process
    ]


def _activities(draft: Draft) -> list[n.ActivityNode]:
    return [node for node in draft.nodes.values() if isinstance(node, n.ActivityNode)]


def assign(draft: Draft, node_id: str, role: str) -> None:
    """Gives a node to a role, named by its name or its lane's id, and spelt as it already is in the process."""
    node = draft.nodes[node_id]
    lanes = _lanes_beside(draft, node)
    lane = next((x for x in lanes if x.id == role), None)
    name = draft.lanes[role].name if role in draft.lanes else one_line(role)
    lane = lane or next((x for x in reversed(lanes) if fold(x.name) == fold(name)), None)
    if not isinstance(node, n.ActivityNode):
        if lane is None:
            raise draft.refuse("not_a_step", node_id)
        draft.change(node_id, lane_id=lane.id)
        return
    if lane and lane.origin == "assumed":
        draft.change(node_id, role=None, lane_id=lane.id)
        return
    spellings = (
        other.role for other in draft.nodes.values() if isinstance(other, n.ActivityNode) and other is not node
    )
    name = lane.name if lane else next((r for r in spellings if r and fold(r) == fold(name)), name)
    if lane is None and node.origin == "imported" and name:
        place = {"process_id": node.process_id, "sub_process_id": node.parent_id}
        lane = Lane(id=draft.new_id("Lane"), name=name, origin=draft.source.origin, **place)
        draft.lanes[lane.id] = lane
    draft.change(node_id, role=name or None, lane_id=lane.id if lane else node.lane_id)
    if lane:
        for event in draft.boundaries[node_id]:
            draft.change(event, lane_id=lane.id)


def give_lanes(draft: Draft, node_ids: list[str]) -> None:
    """For nodes that are new to their scope. Nothing else gives an imported one a lane."""
    imported = [draft.nodes[key] for key in node_ids if draft.nodes[key].origin == "imported"]
    for node in imported:
        if isinstance(node, n.ActivityNode) and node.role and (node.parent_id or _lanes_beside(draft, node)):
            assign(draft, node.id, node.role)
    for node in imported:
        lanes = [lane.id for lane in _lanes_beside(draft, node) if lane.origin == "imported"]
        if lanes and isinstance(node, n.FLOW_NODES) and draft.nodes[node.id].lane_id is None:
            order = draft.order(draft.scope_of(node.id))
            earlier = (draft.nodes[key].lane_id for key in reversed(order[: order.index(node.id)]))
            draft.change(node.id, lane_id=next(filter(None, earlier), lanes[-1]))


def reassign(draft: Draft, edit: e.Reassign) -> None:
    node = draft.node(edit.target)
    if not one_line(edit.role):
        raise refusal("no_label")
    assign(draft, node.id, edit.role)
    draft.restate(node.id)
    # A file gives the steps of a sub-process its role, and they have no lanes in which to keep it.
    if isinstance(node, n.SubProcessNode) and node.origin == "imported":
        for step in _activities(draft):
            if node.id in draft.ancestors(step.id) and step.role == node.role and step.lane_id is None:
                draft.change(step.id, role=draft.activity(node.id).role)


def find_lane(draft: Draft, name: str) -> Lane | None:
    """By id or name. Roles that came earlier in the batch get their lanes first."""
    settled = with_lanes(draft.result())
    draft.lanes = {lane.id: lane for lane in settled.lanes}
    draft.pools = {pool.id: pool for pool in settled.pools}
    draft.nodes = {node.id: node for node in settled.nodes}
    by_name = (lane for lane in draft.lanes.values() if fold(lane.name) == fold(name))
    return draft.lanes.get(name) or min(by_name, key=lambda lane: lane.sub_process_id is not None, default=None)


def _lane(draft: Draft, name: str) -> Lane:
    if (lane := find_lane(draft, name)) is None:
        raise draft.unknown(name)
    return lane


def _steps_of(draft: Draft, lane: Lane) -> list[n.ActivityNode]:
    """Those in the lane, and those of the same role inside sub-processes."""

    def is_theirs(node: n.ActivityNode) -> bool:
        if node.lane_id == lane.id or not node.parent_id:
            return node.lane_id == lane.id
        around = (draft.lanes.get(draft.nodes[key].lane_id or "") for key in (node.id, *draft.ancestors(node.id)))
        name = node.role or next((each.name for each in around if each), None)
        return bool(name) and fold(name) == fold(lane.name)

    return [node for node in _activities(draft) if is_theirs(node) and (node.role or not draft.members(node.id))]


def rename_lane(draft: Draft, lane: Lane, name: str) -> None:
    siblings = (
        x for x in draft.lanes.values() if (x.process_id, x.sub_process_id) == (lane.process_id, lane.sub_process_id)
    )
    if twin := next((x for x in siblings if x.id != lane.id and fold(x.name) == fold(name)), None):
        _merge(draft, lane, twin)
        return
    for step in _steps_of(draft, lane):
        draft.change(step.id, role=name)
    origin = draft.source.origin if lane.origin == "assumed" else lane.origin
    draft.lanes[lane.id] = lane.model_copy(update={"name": name, "origin": origin})
    draft.record(lane.id)


def merge_lanes(draft: Draft, edit: e.MergeLanes) -> None:
    lane, into = _lane(draft, edit.target), _lane(draft, edit.into)
    if lane.id == into.id or lane.process_id != into.process_id or into.parent_id == lane.id:
        raise refusal("lanes_apart")
    if into.origin == "assumed" and (steps := _steps_of(draft, lane)) and not any(step.role for step in steps):
        raise refusal("lane_in_use", name=lane.name)
    _merge(draft, lane, into)


def _merge(draft: Draft, lane: Lane, into: Lane) -> None:
    for step in _steps_of(draft, lane):
        assign(draft, step.id, into.id)
        draft.record(step.id)
    _drop_lane(draft, lane, into.id if into.sub_process_id == lane.sub_process_id else None)
    draft.record(into.id)


def _drop_lane(draft: Draft, lane: Lane, heir: str | None) -> None:
    for node in [node for node in draft.nodes.values() if node.lane_id == lane.id]:
        draft.change(node.id, lane_id=heir)
    draft.lanes = {
        key: other.model_copy(update={"parent_id": lane.parent_id}) if other.parent_id == lane.id else other
        for key, other in draft.lanes.items()
        if key != lane.id
    }
    draft.delete_links(lane.id)


def remove_lane(draft: Draft, lane: Lane) -> None:
    if any(step.lane_id == lane.id for step in _activities(draft)):
        raise refusal("lane_in_use", name=lane.name)
    _drop_lane(draft, lane, None)
    draft.record(lane.id)


def reorder_lanes(draft: Draft, edit: e.ReorderLanes) -> None:
    wanted = [*dict.fromkeys(_lane(draft, name).id for name in edit.order)]
    replacements = iter(wanted)
    order = [next(replacements) if key in wanted else key for key in draft.lanes]
    draft.lanes = {key: draft.lanes[key] for key in order}
    for key in wanted:
        draft.record(key)


def retyped(node: n.Node, kind: type[n.ActivityNode], **fields: Any) -> n.ActivityNode:
    shared = {name: value for name, value in node if name != "type" and name in kind.model_fields}
    return kind(**shared | fields)


def lane_to_pool(draft: Draft, edit: e.LaneToPool) -> None:
    lane = _lane(draft, edit.target)
    steps = _steps_of(draft, lane)
    if len(steps) == len(_activities(draft)):
        raise refusal("only_lane", name=lane.name)
    pool = Pool(id=draft.new_id("Pool"), name=lane.name, origin=draft.source.origin)
    draft.pools[pool.id] = pool
    draft.record(pool.id)
    _drop_lane(draft, lane, None)
    for step in steps:
        draft.change(step.id, role=lane.name)
    stand_in_for_outsiders(draft, [step.id for step in steps])


def stand_in_for_outsiders(draft: Draft, node_ids: list[str]) -> None:
    """A step that an outside party does becomes our waiting for it, or our sending to them."""
    insiders = {"", *(fold(pool.name) for pool in draft.pools.values() if pool.process_id)}
    black_boxes = (pool for pool in draft.pools.values() if pool.process_id is None and not pool.is_hidden)
    parties = {fold(pool.name): pool for pool in black_boxes if fold(pool.name) not in insiders}
    if not parties:
        return
    steps = [node for key in node_ids if isinstance(node := draft.nodes.get(key), n.ActivityNode)]
    theirs = {step.id: parties[fold(step.role)] for step in steps if fold(step.role) in parties}
    for step_id, pool in theirs.items():
        step = draft.nodes[step_id]
        draft.change(step_id, role=None, lane_id=None)
        if isinstance(step, n.SubProcessNode) and draft.members(step_id):
            continue
        if any(_stands_in(draft, step, x) for x in draft.messages.values() if step_id in (x.source_id, x.target_id)):
            assign(draft, step_id, _nearest_role(draft, step_id, set(theirs)) or "")
            continue
        we_send = isinstance(step, n.ReceiveTaskNode)
        label = draft.say("send_to" if we_send else "wait_for", party=pool.name, step=step.label)
        draft.put(retyped(draft.nodes[step_id], n.SendTaskNode if we_send else n.ReceiveTaskNode, label=label))
        if role := _nearest_role(draft, step_id, set(theirs)):
            assign(draft, step_id, role)
        add_message(draft, *((step_id, pool.id) if we_send else (pool.id, step_id)), step.label)
        for before in draft.predecessors(step_id):
            is_silent = all(message.source_id != before for message in draft.messages.values())
            if isinstance(draft.nodes[before], n.SendTaskNode) and before not in theirs and is_silent:
                add_message(draft, before, pool.id, "")
        draft.record(step_id)


def _stands_in(draft: Draft, step: n.Node, message: MessageFlow) -> bool:
    """Whatever it calls the party, which stored processes may have renamed since."""
    words = draft.say("wait_for" if step.id == message.target_id else "send_to", party="\0", step=message.label)
    opening, _, close = words.partition("\0")
    return isinstance(step, n.ActivityNode) and step.label.startswith(opening) and step.label.endswith(close)


@contextmanager
def keep_stand_ins_in_step(draft: Draft) -> Iterator[None]:
    """A stand-in's label says its party and its message. Whichever is renamed meanwhile, the others follow."""
    stand_ins = [
        (draft.nodes[ours], message, party)
        for message in draft.messages.values()
        for ours, party in ((message.source_id, message.target_id), (message.target_id, message.source_id))
        if party in draft.pools and ours in draft.nodes and _stands_in(draft, draft.nodes[ours], message)
    ]
    yield
    for step, message, party in stand_ins:
        sentence, label = "wait_for" if step.id == message.target_id else "send_to", draft.nodes[step.id].label
        opening = draft.say(sentence, party=draft.pools[party].name, step="")
        if label == step.label and (subject := draft.messages[message.id].label):
            draft.change(step.id, label=opening + subject)
        elif label != step.label and label.startswith(opening):
            draft.messages[message.id] = message.model_copy(update={"label": label.removeprefix(opening)})


def _nearest_role(draft: Draft, node_id: str, excluded: set[str]) -> str | None:
    order = draft.order(draft.scope_of(node_id))
    here = order.index(node_id)
    for key in (*reversed(order[:here]), *order[here + 1 :]):
        if key not in excluded and isinstance(node := draft.nodes[key], n.ActivityNode) and node.role:
            return node.role
    return None


def add_message(draft: Draft, source_id: str, target_id: str, label: str) -> None:
    origin = draft.source.origin
    message = MessageFlow(
        id=draft.new_id("Message"), source_id=source_id, target_id=target_id, label=label, origin=origin
    )
    draft.messages[message.id] = message
    draft.record(message.id)


def find_pool(draft: Draft, name: str) -> Pool | None:
    return draft.pools.get(name) or next((p for p in draft.pools.values() if fold(p.name) == fold(name)), None)


def pool_to_lane(draft: Draft, edit: e.PoolToLane) -> None:
    """Our stand-ins become the party's steps again. Any other message becomes a step of theirs beside ours."""
    if (pool := find_pool(draft, edit.target)) is None:
        raise draft.unknown(edit.target)
    if pool.process_id is not None:
        raise refusal("pool_has_process", name=pool.name)
    for message in [m for m in draft.messages.values() if pool.id in (m.source_id, m.target_id)]:
        they_send = message.source_id == pool.id
        ours = draft.nodes.get(message.target_id if they_send else message.source_id)
        if ours is None:
            continue
        if _stands_in(draft, ours, message):
            draft.put(retyped(ours, n.UserTaskNode if they_send else n.ReceiveTaskNode, label=message.label))
            assign(draft, ours.id, pool.name)
            draft.record(ours.id)
        elif message.label or message.origin == "imported":
            _add_step_beside(draft, ours, pool.name, message.label or ours.label, they_send=they_send)
    del draft.pools[pool.id]
    draft.delete_links(pool.id)
    draft.record(pool.id)


def _add_step_beside(draft: Draft, ours: n.Node, party: str, subject: str, *, they_send: bool) -> None:
    ins, outs = list(draft.ins[ours.id]), list(draft.outs[ours.id])
    can_precede = ins and not isinstance(draft.nodes[ins[0].source_id], n.EventBasedGatewayNode)
    gap = ins if can_precede and (they_send or len(outs) != 1) else outs[:1]
    if not gap:
        return
    kind, label = (n.SendTaskNode, "they_send") if they_send else (n.ReceiveTaskNode, "they_receive")
    step = draft.add(kind, "Task", draft.scope_of(ours.id), label=draft.say(label, subject=subject), role=party)
    draft.link(step.id, gap[0].target_id)
    draft.attach(draft.loosen(gap), step.id)
