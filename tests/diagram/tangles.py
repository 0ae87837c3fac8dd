"""Seeded graphs that no compiler would make: unstructured, disconnected, and on request broken."""

from random import Random

from bpmn_studio.process.artifact import ProcessArtifact

STEPS = ["UserTask", "Task", "ServiceTask", "Gateway", "Gateway", "IntermediateEvent", "SubProcess", "CallActivity"]
OTHERS = ["StartEvent", "EndEvent", "DataStoreReference", "TextAnnotation"]
LABELS = ["", "Go", "Check the delivery note", "Una etiqueta bastante larga para que ocupe varias líneas de texto"]


def tangle(seed, size=14):
    """Two pools and an outside party, with flows at random within each scope."""
    random = Random(seed)
    nodes = []
    for index in range(size):
        holders = [node for node in nodes if node["type"] == "SubProcess"]
        holder = random.choice(holders) if holders and random.random() < 0.3 else {}
        hosts = [node for node in nodes if node["type"].endswith("Task") or node["type"] == "SubProcess"]
        node = {"id": f"n{index}", "type": random.choice(STEPS * 2 + OTHERS), "label": random.choice(LABELS)}
        process_id = holder["process_id"] if holder else random.choice([None, None, "other"])
        lane_id = None if holder or process_id else random.choice(["upper", "inner1", "inner2"])
        node |= {"origin": "imported", "parent_id": holder.get("id"), "process_id": process_id, "lane_id": lane_id}
        if hosts and random.random() < 0.12:
            host = random.choice(hosts)
            node = host | {"id": node["id"], "label": node["label"], "type": "BoundaryEvent"}
            node["attached_to_ref"] = host["id"]
        nodes.append(node | {"is_expanded": random.random() < 0.7})
    steps = [node for node in nodes if node["type"] not in OTHERS[2:]]
    targets = [node for node in steps if node["type"] not in ("BoundaryEvent", "StartEvent")]
    edges, messages, ties = [], [], []
    for node in steps:
        fellows = [t for t in targets if (t["parent_id"], t["process_id"]) == (node["parent_id"], node["process_id"])]
        for _ in range(random.choice([0, 1, 1, 1, 2, 3]) if fellows and node["type"] != "EndEvent" else 0):
            ends = {"source_id": node["id"], "target_id": random.choice(fellows)["id"]}
            edges.append(ends | {"condition": random.choice(["", "", *LABELS])})
        if node["type"].endswith("Task") and random.random() < 0.3:
            abroad = [t["id"] for t in targets if t["process_id"] != node["process_id"] and not t["parent_id"]]
            ends = {"source_id": node["id"], "target_id": random.choice([*abroad, "client"])}
            messages.append(ends | {"id": f"m{len(messages)}", "label": random.choice(LABELS)})
    for node in nodes:
        if node["type"] in OTHERS[2:] and steps:
            ties.append({"id": f"a{len(ties)}", "source_id": random.choice(steps)["id"], "target_id": node["id"]})
    lanes = {"upper": None, "lower": None, "inner1": "lower", "inner2": "lower"}
    pools = {"ours": "Process_1", "theirs": "other", "client": None}
    return ProcessArtifact(
        nodes=nodes,
        edges=edges,
        message_flows=messages,
        associations=ties,
        other_processes=[{"id": "other"}],
        lanes=[{"id": key, "name": key, "parent_id": parent, "origin": "imported"} for key, parent in lanes.items()],
        pools=[{"id": key, "name": key, "process_id": owner, "origin": "imported"} for key, owner in pools.items()],
    )


def broken(artifact, seed):
    """With some ids and references swapped for others, or for nothing that exists."""
    random = Random(seed)
    data = artifact.model_dump()
    parts = [
        part for name in ("nodes", "edges", "message_flows", "associations", "lanes", "pools") for part in data[name]
    ]
    ids = [part["id"] for part in parts] + ["nowhere", "Process_1", "other"]
    for part in random.choices(parts, k=8):
        names = [name for name in part if name == "id" or name.endswith(("_id", "_ref"))]
        part[random.choice(names)] = random.choice(ids)
    return ProcessArtifact.model_validate(data)
