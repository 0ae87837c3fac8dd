"""Tells what a turn changed: each difference with its place, and the loops and connections that are new."""

from collections.abc import Iterator, Sequence

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised
from bpmn_studio.critic.naming import Names
from bpmn_studio.critic.routes import Routes
from bpmn_studio.explain.narration import Narrator
from bpmn_studio.explain.queries.forks import returns_of, way_into
from bpmn_studio.explain.queries.query import Query
from bpmn_studio.explain.queries.shape import parallel_blocks, tell_return
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.diff import Difference
from bpmn_studio.process.differences.moves import MOVING_EDITS
from bpmn_studio.process.evidence import edits_between
from bpmn_studio.process.nodes import AnyGatewayNode, StartEventNode
from bpmn_studio.process.parts import BPMNEdge

_STEPS = ("step", "step_for", "phase")
_DECISIONS = ("decision", "unnamed_decision")
_PLACED = (*_STEPS, *_DECISIONS, "wait", "event", "parallel")
_MOVES = ("moved", "moved_first")
_CONNECTIONS_TOLD = 3


def tell_changes(
    before: ProcessArtifact, after: ProcessArtifact, differences: Sequence[Difference], language: Language
) -> list[str]:
    if not differences:
        return []
    old, new = (Narrator(Names(Routes(artifact), language)) for artifact in (before, after))
    lines: list[str] = []
    previous, edits = None, edits_between(before, after)
    for difference in _worth_telling(old, new, differences, edits.by(*MOVING_EDITS)):
        key, sentence = difference.element_id, difference.sentence
        line = difference.describe(language)
        if sentence in _STEPS and key in new.names.numbers:
            line = new.say("change.numbered", change=line, number=new.names.numbers[key])
        # In a run of new steps, the list itself says what follows what.
        if sentence in _PLACED and key in new.routes.rank and new.routes.predecessors(key) != [previous]:
            line = ", ".join([line, *_place(new, key)])
        elif sentence in _MOVES:
            line = new.say("change.moved", step=new.names.of(key), place=", ".join(_place(new, key)))
        previous = key if sentence in _STEPS else None if sentence in _PLACED else previous
        # A document is drawn once beside each step that uses it.
        if sentence != "data" or line not in lines:
            lines.append(line)
        if sentence in _DECISIONS:
            lines += _now_conditional(old, new, key)
    if not any(difference.sentence == "regated" for difference in differences):
        lines += _no_longer_parallel(old, new)
    loops = _new_loops(old, new, is_rerouted=edits.may_include("redirect", *MOVING_EDITS))
    is_connection_told = loops or any(difference.sentence == "branch_to" for difference in differences)
    if lines and not is_connection_told and (connected := edits.by("connect", "redirect")):
        lines += _new_connections(old, new, connected)
    return [*lines, *loops] or _new_connections(old, new) or [differences[0].describe(language)]


def _worth_telling(
    old: Narrator, new: Narrator, differences: Sequence[Difference], asked: set[str]
) -> Iterator[Difference]:
    """A step that only has another number, or that a new split is already said to run, has not been moved."""
    splits = (difference.element_id for difference in differences if difference.sentence == "parallel")
    side_by_side = {step for split in splits for step in new.names.onwards_from(split)}
    for difference in differences:
        key = difference.element_id
        if difference.sentence in _MOVES:
            was, now = ((set(n.names.before(key)), _branch(n, key), n.routes.scope_of(key)) for n in (old, new))
            if (was != now or key in asked) and key not in side_by_side:
                yield difference
        elif difference.sentence != "rearranged":
            yield difference


def _now_conditional(old: Narrator, new: Narrator, decision: str) -> list[str]:
    """The steps that were there before, and that a new decision can now skip."""
    routes = new.routes
    firsts = (edge.target_id for edge in routes.outs[decision] if len(routes.ins[edge.target_id]) == 1)
    steps = [step for step in firsts if step in old.names.numbers] if routes.join_of(decision) else []
    return [new.say("change.now_in", step=new.names.of(step), place=", ".join(_branch(new, step))) for step in steps]


def _no_longer_parallel(old: Narrator, new: Narrator) -> list[str]:
    was = parallel_blocks(Query(old, [], [], []))
    now = parallel_blocks(Query(new, [], [], [])) if was else []
    still = {step for block in now for path in block for step in path}
    lines = []
    for block in was:
        steps = [step for step in new.names.numbers if any(step in path for path in block)]
        is_kept = all(not set(steps).isdisjoint(path) for path in block)
        if is_kept and still.isdisjoint(steps):
            lines.append(new.say("change.in_sequence", steps=new.names.all_of(steps)))
    return lines


def _place(narrator: Narrator, node_id: str) -> list[str]:
    routes, names = narrator.routes, narrator.names
    earlier = [node for node in names.before(node_id) if routes.rank.get(node, 0) < routes.rank[node_id]]
    sources, branch = routes.predecessors(node_id), _branch(narrator, node_id)
    if not sources:
        return [narrator.say("change.loose")]
    if branch and (routes.is_choice(sources[0]) or not routes.ins[sources[0]]):
        return branch
    if all(isinstance(routes.nodes[node], StartEventNode) for node in earlier):
        phases = routes.ancestors(node_id)
        return [narrator.say("change.first_in", phase=names.of(phases[0])) if phases else narrator.say("change.first")]
    if len(sources) == 1 and routes.is_join(sources[0]) and not routes.awaits(sources[0]):
        choices = [node for node in routes.rank if routes.is_choice(node) and routes.rank[node] < routes.rank[node_id]]
        splits = [split for split, join in routes.joins_of(choices).items() if join == sources[0]]
        if splits:
            return [narrator.say("change.after_join", decision=_decision(narrator, splits[0]))]
    is_either = not names.follows_all(node_id)
    return [names.say("critic.when.after", steps=names.all_of(earlier, alternatives=is_either)), *branch]


def _branch(narrator: Narrator, node_id: str) -> list[str]:
    routes, names = narrator.routes, narrator.names
    ins = routes.ins[node_id]
    way = way_into(routes, ins[0]) if len(ins) == 1 else None
    if way is None:
        return []
    edge = routes.edges.get(way)
    if edge is None or not edge.condition:
        return [names.when(way)]
    decision = _decision(narrator, edge.source_id)
    return [narrator.say("change.in_branch", condition=names.quote(edge.condition), decision=decision)]


def _decision(narrator: Narrator, gateway_id: str) -> str:
    return Query(narrator, [], [], []).question_at(gateway_id)


def _new_loops(old: Narrator, new: Narrator, *, is_rerouted: bool) -> list[str]:
    def identity(narrator: Narrator, edge: BPMNEdge) -> tuple[str, str]:
        """Steps come and go inside a loop, and it is still the one from that fork to that merge."""
        way = way_into(narrator.routes, edge) or edge.source_id
        return narrator.routes.edges[way].source_id if way in narrator.routes.edges else way, edge.target_id

    returns = returns_of(new.routes)
    earlier = returns_of(old.routes) if returns else []
    if len(returns) <= len(earlier) and not is_rerouted:
        return []
    known, flows = {identity(old, edge) for edge in earlier}, {(edge.id, edge.target_id) for edge in earlier}
    fresh = (edge for edge in returns if identity(new, edge) not in known and (edge.id, edge.target_id) not in flows)
    return [new.say("change.loop", loop=tell_return(new, edge)) for edge in fresh]


def _new_connections(old: Narrator, new: Narrator, among: set[str] | None = None) -> list[str]:
    """`among` are the only flows, or sources of flows, to look at."""
    routes, names = new.routes, new.names
    was = {(e.source_id, e.condition, old.names.onwards(e.target_id)) for e in old.routes.edges.values()}
    lines = []
    for edge in routes.edges.values():
        source = edge.source_id
        if among is not None and among.isdisjoint((edge.id, source)):
            continue
        is_told = routes.is_choice(source) or not isinstance(routes.nodes[source], AnyGatewayNode)
        if is_told and (source, edge.condition, place := names.onwards(edge.target_id)) not in was:
            after = names.say("critic.when.after", steps=names.of(source))
            case = names.when(edge.id) if routes.is_choice(source) else after
            if routes.is_choice(source) and not edge.condition:
                lines.append(new.say("change.branch_leads_to", decision=_decision(new, source), place=place))
            else:
                lines.append(capitalised(new.say("change.leads_to", case=case, place=place)))
    return lines[:_CONNECTIONS_TOLD]
