"""Random edits of the kinds that the inspector makes. Every new name is unique, so a reply can be searched for it."""

from itertools import count

from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process import nodes as n
from bpmn_studio.process.flow import Flow

ROLES = ["Sales", "Accounting", "Almacén", "Legal"]
LENGTHS = {"3 days": "P3D", "10 days": "P10D", "1.5 hours": "PT1H30M", "half an hour": "PT30M", "2 weeks": "P2W"}
STEP_KINDS = ["user", "manual", "service", "script", "rule", "send", "receive", "call", "plain"]


def with_unique_names(artifact):
    names = (f"Name {i}x" for i in count())
    keeps = (n.StartEventNode, n.EndEventNode, *n.DATA_SHAPES)
    nodes = [
        x if not x.label or isinstance(x, keeps) else x.model_copy(update={"label": next(names)})
        for x in artifact.nodes
    ]
    return artifact.model_copy(update={"nodes": nodes})


def hand_edits(random, artifact):
    """One action's edits."""
    flow = Flow(artifact)

    def one(keys):
        return random.choice([*keys] or [random.choice([*flow.nodes])])

    def nodes(*kinds):
        return [node.id for node in artifact.nodes if isinstance(node, kinds)]

    def name():
        return f"Name {random.randrange(1000, 10**6)}x"

    def ids(*lists):
        return [element.id for elements in lists for element in elements]

    step, other, node = one(nodes(n.ActivityNode)), one(nodes(n.ActivityNode)), one(nodes(*n.FLOW_NODES))
    parties = [pool for pool in artifact.pools if pool.process_id is None and not pool.is_hidden]
    shown = [key for key in flow.nodes if key not in nodes(n.DataObjectNode)]
    anything = one([*shown, *flow.edges, *ids(artifact.message_flows, parties)])
    timer = one(
        key for key in nodes(n.BoundaryEventNode, n.IntermediateEventNode) if flow.nodes[key].event_type == "timer"
    )
    lane, side, length = one(ids(artifact.lanes)), random.choice(["after", "before"]), random.choice([*LENGTHS])
    holders = {x.id: (x.parent_id, x.sub_process_id, x.process_id) for x in artifact.lanes}
    peer = one(key for key in holders if holders[key] == holders.get(lane))
    new = [f.Step(label=name(), role=random.choice([*ROLES, None]))]
    ending = random.choice([[], [f.End()], [f.GoTo(target=other)]])
    deadline = f.OnEvent(trigger="timer", label=length, interrupting=random.random() < 0.5, blocks=new)
    split = one(filter(flow.is_split, flow.nodes))
    return random.choice(
        [
            [e.Insert(blocks=new, **{side: node})],
            [e.Move(target=step, **{side: node})],
            [e.Move(target=step, **{side: other})],
            [e.Remove(target=anything)],
            [e.Remove(target=key) for key in (split, *flow.successors(split), step)],
            [e.AddBranch(target=node, label=name(), condition=name(), blocks=new + ending)],
            [e.AddHandler(target=step, handler=deadline)],
            [e.Connect(source=node, target=one([other, *ids(parties)]))],
            [e.Redirect(target=one(flow.edges), to=random.choice([None, other]))],
            [e.MakeParallel(branches=[[step], [other]])],
            [e.Group(targets=[step, other], label=name())],
            [e.Ungroup(target=one(nodes(n.SubProcessNode)))],
            [e.Rename(target=anything, label=name())],
            [e.Rename(target=one(ids(artifact.lanes, parties, parties)), label=name())],
            [e.Rename(target=timer, label=f"{name()}: {length}")],
            [e.SetTimer(target=timer, timer=length)],
            [e.Reassign(target=step, role=random.choice(ROLES))],
            [e.Reassign(target=step, role=lane if artifact.lanes else ROLES[0])],
            [e.Retype(target=step, kind=random.choice(STEP_KINDS))],
            [
                e.Retype(
                    target=one(nodes(n.GatewayNode)),
                    kind=random.choice(["exclusive", "parallel", "inclusive"]),
                    with_partner=True,
                )
            ],
            [e.SetDetails(target=node, description=name())],
            [e.SetDetails(target=node, notes=random.choice([[], [n.Note(text=name())]]))],
            [e.SetDetails(target=one(nodes(n.SubProcessNode)), is_expanded=random.random() < 0.5)],
            [
                e.AttachData(
                    target=step, name=random.choice(["Invoice", name()]), direction=random.choice(["input", "output"])
                )
            ],
            [e.Confirm(targets=[one(x.id for x in (*artifact.nodes, *artifact.edges) if x.origin == "assumed")])],
            [e.MergeLanes(target=lane, into=peer)],
            [e.ReorderLanes(order=[peer, lane])],
            [e.LaneToPool(target=lane)],
            [e.PoolToLane(target=one(ids(parties)))],
        ]
    )
