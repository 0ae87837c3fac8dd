"""Puts each entry in its sub-process, and makes one of the gateways that several rows tell of."""

from collections.abc import Hashable

from bpmn_studio.base import limits
from bpmn_studio.importers.refusals import check_size
from bpmn_studio.importers.reports.wiring import Wiring
from bpmn_studio.importers.tables.cells import GATEWAY_KINDS, Marked
from bpmn_studio.importers.tables.entries import Entry, Way


def nested(wiring: Wiring, name: str) -> list[Entry]:
    """In the order of the rows."""
    _set_parents(wiring, name)
    while _unite_twins(wiring):
        pass
    entries = [entry for entry in wiring.everything() if entry.kind != _GONE]
    return [*entries, *_gatherers(entries)]


_GONE = "gone"


def _set_parents(wiring: Wiring, name: str) -> None:
    """A sub-process holds what its first row leads to. The outer flow comes first, and no way leaves its scope."""
    handlers: dict[Entry | None, list[Entry]] = {}
    for handler in wiring.handlers:
        handlers.setdefault(handler.host, []).append(handler)
    settled: set[Entry] = set()
    holder: Entry | None = None
    for at, first in enumerate(wiring.entries):
        if first in settled:
            holder = first.parent
            continue
        opens = at > 0 and wiring.rows[at - 1].told.has_steps
        holder = wiring.entries[at - 1] if opens else None if first.kind == "start" else holder
        check_size(name, "depth", _depth(holder), limits.SUB_PROCESS_DEPTH)
        first.parent, todo = holder, [first]
        settled.add(first)
        while todo:
            entry = todo.pop()
            for other in (*handlers.get(entry, ()), *(way.target for way in entry.ways)):
                if other and other not in settled:
                    other.parent = holder
                    settled.add(other)
                    todo.append(other)
            for way in (way for way in entry.ways if way.target and way.target.parent is not holder):
                way.target, way.is_doubtful = None, True


def _depth(entry: Entry | None) -> int:
    return 1 + _depth(entry.parent) if entry else 0


def _identity(entry: Entry | None) -> Hashable:
    return (entry["label"], *entry.marked.marks) if entry and entry.kind == "end" else entry


def _unite_twins(wiring: Wiring) -> bool:
    entries = [entry for entry in wiring.everything() if entry.kind != _GONE]
    firsts: dict[Hashable, Entry] = {}
    twins = {}
    for entry in (entry for entry in entries if entry.kind in GATEWAY_KINDS or entry.kind == "race"):
        ways = ((way.condition and way.condition.text, _identity(way.target)) for way in entry.ways)
        if (first := firsts.setdefault((entry.parent, entry.kind, entry["label"], *ways), entry)) is not entry:
            twins[entry] = first
            entry.kind, entry.ways = _GONE, []
    for way in (way for entry in entries for way in entry.ways if way.target in twins):
        way.target = way.target and twins[way.target]
    return bool(twins)


def _gatherers(entries: list[Entry]) -> list[Entry]:
    """One in front of each place that paths wait for each other to reach."""
    found: dict[Hashable, Entry] = {}
    for entry in [*entries]:
        for way in (way for way in entry.ways if getattr(way, "awaits", False)):
            if (key := (entry.parent, _identity(way.target))) not in found:
                found[key] = Entry({}, entry.place, "", "merge", Marked(""), parent=entry.parent, only_gathers=True)
                found[key].ways = [Way(way.target)]
            elif way.target and way.target.kind == "end" and way.target is not found[key].ways[0].target:
                entries[:] = [other for other in entries if other is not way.target]
            way.target = found[key]
    return [*found.values()]
