"""Builds the artifact from a step table's entries."""

from collections import Counter
from typing import Any

from bpmn_studio.base import limits
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line, shortened
from bpmn_studio.importers.refusals import check_size
from bpmn_studio.importers.tables.cells import GATEWAY_KINDS, TASK_KINDS, Marked, read_list, read_marked
from bpmn_studio.importers.tables.entries import Entry, Reading, Way
from bpmn_studio.importers.tables.joining import Joiner, Link
from bpmn_studio.importers.tables.ways import Index
from bpmn_studio.language.folding import fold
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import Source, log_entry
from bpmn_studio.process.parts import BPMNEdge, DataAssociation, MessageFlow, OtherProcess, Pool

_EVENT_KINDS: dict[str, type[n.EventNode]] = {
    "start": n.StartEventNode,
    "end": n.EndEventNode,
    "wait": n.IntermediateEventNode,
    "milestone": n.IntermediateEventNode,
    "exception": n.BoundaryEventNode,
}
_TRIGGERS = n.Trigger.__args__  # type: ignore[attr-defined]
_LONGEST_LABEL = 120


class Builder:
    def __init__(self, entries: list[Entry], index: Index, reading: Reading, language: Language) -> None:
        self.entries, self.index, self.reading, self.language = entries, index, reading, language
        self.count = 0
        self.nodes: dict[str, Any] = {}
        self.links: list[Link] = []
        self.log: list[dict[str, Any]] = []
        self.data_objects: dict[tuple[str | None, str], n.DataObjectNode] = {}
        self.data_links: list[DataAssociation] = []
        self.messages: list[MessageFlow] = []
        self.roles: dict[str, str] = {}
        self.pools: dict[str, Pool] = {}
        self.main = ProcessArtifact().process_id
        for name in (one_line(entry["pool"]) for entry in entries if entry["pool"] and not entry.parent):
            if fold(name) not in self.pools:
                process_id = self._new_id("OtherProcess") if self.pools else self.main
                self.pools[fold(name)] = Pool(id=self._new_id("Pool"), name=name, process_id=process_id)
        self.ids = {entry: self._new_id(self._prefix(entry.kind)) for entry in entries}

    def artifact(self, groups: dict[str, list[Entry]]) -> ProcessArtifact:
        """`groups` are framed under their names, with no bearing on the flow."""
        for entry in self.entries:
            self._add_node(entry)
        for entry in self.entries:
            self._add_ways(entry)
            self._add_data(entry)
            self._add_messages(entry)
        self._add_starts()
        self._add_joins()
        self._drop_idle_gateways()
        for name, entries in groups.items():
            if members := [self.ids[entry] for entry in entries if self.ids[entry] in self.nodes]:
                self._beside(members[0], n.GroupNode, "Group", label=name, member_ids=members)
        edges = [self._edge(link) for link in self.links]
        others = [p.process_id for p in self.pools.values() if p.process_id not in (None, self.main)]
        return ProcessArtifact(
            language=self.language,
            nodes=list(self.nodes.values()),
            edges=edges,
            data_objects=list(self.data_objects.values()),
            data_associations=self.data_links,
            pools=list(self.pools.values()),
            other_processes=[OtherProcess(id=key) for key in others if key],
            message_flows=self.messages,
            decision_log=self.log,
            next_id=self.count + 1,
        )

    def _new_id(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}_{self.count}"

    @staticmethod
    def _prefix(kind: str) -> str:
        named = {"start": "Start", "end": "End", "sub_process": "SubProcess"}
        return named.get(kind) or ("Task" if kind in TASK_KINDS else "Event" if kind in _EVENT_KINDS else "Gateway")

    def _cite(self, entry: Entry, element_id: str) -> None:
        place = entry.place.in_words(self.reading.language)
        self.log.append(
            log_entry("import", [element_id], Source(quote=entry.quote, file=self.reading.name, place=place))
        )

    def _add_node(self, entry: Entry) -> None:
        outermost = entry.host or entry
        while outermost.parent:
            outermost = outermost.parent
        pool = self.pools.get(fold(outermost["pool"]))
        label = one_line(entry["label"]) or (entry.question if entry.kind == "decision" else "")
        is_prose = len(label) > _LONGEST_LABEL and "type" not in entry.cells
        common = {
            "id": self.ids[entry],
            "label": shortened(label.partition(". ")[0], _LONGEST_LABEL) if is_prose else label,
            "description": entry["description"] or (entry["label"] if is_prose else None),
            "origin": "assumed" if "assumed" in entry.marked.marks else "stated",
            "notes": _notes(entry),
            "parent_id": self.ids[entry.parent] if entry.parent else None,
            "process_id": pool.process_id if pool and pool.process_id != self.main else None,
        }
        kind, fields = self._particulars(entry)
        self.nodes[self.ids[entry]] = kind(**common, **fields)
        self._cite(entry, self.ids[entry])

    def _particulars(self, entry: Entry) -> tuple[type[n.Node], dict[str, Any]]:
        marks = entry.marked.marks
        if entry.kind in TASK_KINDS:
            return TASK_KINDS[entry.kind], self._of_activity(entry)
        if entry.kind == "race":
            return n.EventBasedGatewayNode, {}
        if entry.kind in GATEWAY_KINDS:
            return n.GatewayNode, {"gateway_type": GATEWAY_KINDS[entry.kind]}
        usual = {"exception": "error", "wait": "message"}.get(entry.kind, "none")
        trigger = next((mark for mark in marks if mark in _TRIGGERS), "timer" if entry.marked.timer else usual)
        fields: dict[str, Any] = {"event_type": trigger, "timer": entry.marked.timer}
        if entry.host:
            fields |= {"attached_to_ref": self.ids[entry.host], "cancel_activity": "alongside" not in marks}
        if entry.kind in ("wait", "milestone"):
            fields |= {
                "is_throwing": entry.kind == "milestone",
                "link_name": entry["label"] if trigger == "link" else None,
            }
        return _EVENT_KINDS[entry.kind], fields

    def _of_activity(self, entry: Entry) -> dict[str, Any]:
        marks, who = entry.marked.marks, one_line(entry["who"])
        is_the_system = issubclass(TASK_KINDS[entry.kind], n.AUTOMATIC_TASKS) and meaning_of(who, "way") == "system"
        fields = {
            "role": self.roles.setdefault(fold(who).rstrip("."), who) if who and not is_the_system else None,
            "loop_characteristics": next((m.removeprefix("loop_") for m in marks if m.startswith("loop_")), None),
            "is_for_compensation": "compensation" in marks,
        }
        if entry.kind != "sub_process":
            return fields
        return fields | {
            "is_expanded": "collapsed" not in marks and any(other.parent is entry for other in self.entries),
            "variant": next((mark for mark in marks if mark in ("event", "transaction", "ad_hoc")), "embedded"),
        }

    def _beside(self, neighbour_id: str, kind: type[n.Node], prefix: str, **fields: Any) -> str:
        check_size(self.reading.name, "steps", len(self.nodes) + 1, limits.NODES)
        neighbour = self.nodes[neighbour_id]
        node = kind(id=self._new_id(prefix), parent_id=neighbour.parent_id, process_id=neighbour.process_id, **fields)
        self.nodes[node.id] = node
        return node.id

    def _add_ways(self, entry: Entry) -> None:
        source = self.ids[entry]
        if len(entry.ways) > 1 and not isinstance(self.nodes[source], n.AnyGatewayNode):
            fields = {"gateway_type": GATEWAY_KINDS[entry.fork or "decision"], "label": entry.question}
            origin = "assumed" if entry.is_fork_assumed else "stated"
            source = self._beside(source, n.GatewayNode, "Gateway", origin=origin, **fields)
            self.links.append(Link(self.ids[entry], source))
            self._cite(entry, source)
        for way in entry.ways:
            if way.target or not _stands_apart(self.nodes[source]):
                condition = way.condition or (Marked("", ["assumed"]) if way.is_doubtful else None)
                self.links.append(Link(source, self._target(entry, way), condition))

    def _target(self, entry: Entry, way: Way) -> str:
        if way.target and way.target.kind == "start":
            # Nothing may flow into a start, so going back to it is going back to the first step.
            way = next(
                (first for first in way.target.ways if not first.target or first.target.kind != "start"), Way(None)
            )
        if way.target:
            return self.ids[way.target]
        origin = "stated" if way.is_stated_end or entry.parent else "assumed"
        return self._beside(
            self.ids[entry], n.EndEventNode, "End", label=say("process.end", self.language), origin=origin
        )

    def _add_starts(self) -> None:
        firsts: dict[object, Entry] = {}
        for entry in self.entries:
            if entry.kind != "exception" and not _stands_apart(self.nodes[self.ids[entry]]):
                firsts.setdefault(entry.scope, entry)
        started = {entry.scope for entry in self.entries if entry.kind == "start"}
        for first in (first for scope, first in firsts.items() if scope not in started):
            if not (first.parent and "ad_hoc" in first.parent.marked.marks):
                fields = {
                    "label": say("process.start", self.language),
                    "origin": "stated" if first.parent else "assumed",
                }
                self.links.insert(
                    0, Link(self._beside(self.ids[first], n.StartEventNode, "Start", **fields), self.ids[first])
                )

    def _add_joins(self) -> None:
        gateways = {key: node.gateway_type for key, node in self.nodes.items() if isinstance(node, n.GatewayNode)}
        outs = Counter(link.source for link in self.links)
        joins = {key for key in gateways if outs[key] < 2}
        joins |= {key for entry, key in self.ids.items() if entry.kind in ("join", "join_some")}
        joins -= {key for entry, key in self.ids.items() if entry.only_gathers}
        Joiner(
            self.links,
            hosts={self.ids[entry]: self.ids[entry.host] for entry in self.entries if entry.host},
            concurrent={key: kind for key, kind in gateways.items() if kind != "Exclusive" and outs[key] > 1},
            waiting=joins,
            new_gateway=lambda beside, kind: self._beside(beside, n.GatewayNode, "Gateway", gateway_type=kind),
        ).join_all(list(self.nodes))

    def _drop_idle_gateways(self) -> None:
        ins, outs = Counter(link.target for link in self.links), Counter(link.source for link in self.links)
        for key in [
            k for k, node in self.nodes.items() if isinstance(node, n.AnyGatewayNode) and max(ins[k], outs[k]) < 2
        ]:
            onward = next((link.target for link in self.links if link.source == key), key)
            self.links[:] = [link for link in self.links if link.source != key]
            for link in (link for link in self.links if link.target == key):
                link.target = onward
            del self.nodes[key]
            self.data_links = [d for d in self.data_links if key not in (d.source_ref, d.target_ref)]

    def _edge(self, link: Link) -> BPMNEdge:
        condition, source = link.condition or Marked(""), self.nodes[link.source]
        edge = BPMNEdge(
            id=self._new_id("Flow"),
            source_id=link.source,
            target_id=link.target,
            condition=condition.text or None,
            is_default="default" in condition.marks and isinstance(source, n.GatewayNode) and not source.default_flow,
            origin="assumed" if "assumed" in condition.marks else "stated",
        )
        if edge.is_default:
            self.nodes[source.id] = source.model_copy(update={"default_flow": edge.id})
        return edge

    def _add_data(self, entry: Entry) -> None:
        step, shapes = self.nodes[self.ids[entry]], dict[str, str]()
        for column in ("reads", "writes") if not isinstance(step, n.AnyGatewayNode) else ():
            for item in map(read_marked, read_list(entry[column])):
                if fold(item.text) not in shapes:
                    shapes[fold(item.text)] = self._data_shape(step, item)
                shape = shapes[fold(item.text)]
                fields = {"source_ref": shape, "target_ref": step.id, "association_type": "input"}
                if column == "writes":
                    fields = {"source_ref": step.id, "target_ref": shape, "association_type": "output"}
                check_size(self.reading.name, "ways", len(self.data_links), 5 * limits.NODES)
                self.data_links.append(DataAssociation.model_validate({"id": self._new_id("DataLink"), **fields}))

    def _data_shape(self, step: n.Node, item: Marked) -> str:
        if "store" in item.marks:
            return self._beside(step.id, n.DataStoreReferenceNode, "Store", label=item.text)
        if (key := (step.process_id, fold(item.text))) not in self.data_objects:
            self.data_objects[key] = n.DataObjectNode(id=self._new_id("DataObject"), label=item.text, process_id=key[0])
        fields = {"label": item.text, "data_object_ref": self.data_objects[key].id}
        return self._beside(step.id, n.DataObjectReferenceNode, "Data", **fields)

    def _add_messages(self, entry: Entry) -> None:
        for column in ("sends_to", "receives_from") if entry.kind in TASK_KINDS | _EVENT_KINDS else ():
            for name, _, label in (item.partition(": ") for item in read_list(entry[column])):
                other = self.index.by_number(name)
                if other is None and fold(name) not in self.pools:
                    self.pools[fold(name)] = Pool(id=self._new_id("Pool"), name=name)
                if other and other.kind not in TASK_KINDS | _EVENT_KINDS:
                    raise self.reading.doubt("way_across", entry, name)
                ends = (self.ids[entry], self.ids[other] if other else self.pools[fold(name)].id)
                source, target = ends if column == "sends_to" else ends[::-1]
                check_size(self.reading.name, "ways", len(self.messages), limits.NODES)
                self.messages.append(
                    MessageFlow(id=self._new_id("Message"), source_id=source, target_id=target, label=label)
                )


def _stands_apart(node: n.Node) -> bool:
    """Legal BPMN that no sequence flow leaves."""
    return (
        getattr(node, "is_for_compensation", False)
        or getattr(node, "variant", "") == "event"
        or (isinstance(node, n.BoundaryEventNode) and node.event_type == "compensation")
        or (isinstance(node, n.IntermediateEventNode) and node.is_throwing and node.event_type == "link")
    )


def _notes(entry: Entry) -> list[n.Note]:
    notes = [{"text": one_line(entry["duration"]), "kind": "duration"}] if entry["duration"] else []
    for line in filter(None, f"{entry['notes']}\n{entry['parts']}".split("\n")):
        label, _, text = line.partition(": ")
        kind = meaning_of(label, "note") if text else None
        notes.append({"text": text, "kind": kind} if kind else {"text": line})
    return [n.Note.model_validate(note) for note in notes]
