"""The sections that describe a process: its roles, steps, decisions, exceptions, documents and notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised, one_line
from bpmn_studio.critic.naming import Names
from bpmn_studio.critic.routes import Routes
from bpmn_studio.explain.narration import Narrator
from bpmn_studio.exporters.reports.report import Cell, Element, Grid, Prose
from bpmn_studio.exporters.reports.wording import number_ranges
from bpmn_studio.exporters.tables.matrix import doers
from bpmn_studio.exporters.tables.rows import StepTable
from bpmn_studio.language.folding import fold
from bpmn_studio.language.glossary import word
from bpmn_studio.locales.catalogue import listed, quoted, say
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.parts import BPMNEdge


class Sections:
    """Each method gives a section's content, or nothing if there is nothing to say."""

    def __init__(self, artifact: ProcessArtifact, language: Language) -> None:
        self.artifact, self.language = artifact, language
        self.table = StepTable(artifact, language)
        self.flow, self.numbers = self.table.flow, self.table.steps
        self.told = [self.flow.nodes[key] for key in self.table.numbers]
        self.doers = doers(self.table)
        self.narrator = Narrator(Names(Routes(artifact), language, shortens=False))

    def say(self, key: str, /, **values: object) -> str:
        return say(f"reports.{key}", self.language, **values)

    def grid(self, columns: dict[str, int], rows: Iterable[Iterable[Cell | str]]) -> list[Element]:
        cells = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in rows]
        return [Grid([self.say(f"column.{c}") for c in columns], cells, [*columns.values()])] if cells else []

    def name(self, key: str) -> str:
        """A step with its number, and anything else as the critic would call it."""
        if key in self.numbers:
            return f"{self.numbers[key]}. {one_line(self.flow.nodes[key].label)}"
        return capitalised(self.narrator.names.of(key))

    def summary(self) -> str:
        counts = {
            "steps": len(self.numbers),
            "roles": len({*self.doers.values()} - {""}),
            "decisions": len(self._choices()),
        }
        parts = [self.say(f"count.{what}", count=count) for what, count in counts.items() if count]
        return listed(parts, self.language)

    def roles(self) -> list[Element]:
        steps: defaultdict[str, list[int]] = defaultdict(list)
        for key, role in self.doers.items():
            if role or not self.flow.members(key):
                steps[role or say("process.unassigned", self.language)].append(self.numbers[key])
        rows = [(Cell(lead=role), number_ranges(numbers)) for role, numbers in steps.items()]
        for pool in (pool for pool in self.artifact.pools if pool.process_id is None and not pool.is_hidden):
            ends = [
                (m.source_id, m.target_id) for m in self.artifact.message_flows if pool.id in (m.source_id, m.target_id)
            ]
            numbers = [self.numbers[key] for pair in ends for key in pair if key in self.numbers]
            contact = self.say("in_contact", count=len(set(numbers)), steps=number_ranges(numbers)) if numbers else ""
            rows.append((Cell(self.say("outside_party"), one_line(pool.name)), contact))
        return self.grid({"role": 2, "steps": 3}, rows)

    def steps(self) -> list[Element]:
        starts = [node for node in self.told if isinstance(node, n.StartEventNode) and not node.parent_id]
        opening = [
            f"{capitalised(self.narrator.event(s.id))} {capitalised(self.narrator.what_follows(s.id))}" for s in starts
        ]
        grid = self.grid({"number": 7, "responsible": 22, "what_happens": 71}, self._step_rows())
        return [*map(Prose, opening), *grid] if grid else []

    def _step_rows(self) -> Iterator[tuple[str, str, Cell]]:
        """A row for each step, and one with no number for whatever else is needed to follow the flow."""
        with_a_step = set(map(self.narrator.decision_after, self.numbers))
        rows = [node for node in self.told if node.id not in with_a_step and self._may_have_row(node)]
        for node, below in zip(rows, [*rows[1:], None], strict=False):
            outs = self.flow.outs[node.id]
            goes_below = (
                len(outs) == 1 and below is not None and self.narrator.past_merges(outs[0].target_id) == below.id
            )
            following = capitalised(self.narrator.what_follows(node.id))
            if isinstance(node, n.AnyGatewayNode):
                yield "", "", Cell(following)
            elif isinstance(node, n.StartEventNode):
                is_told = goes_below and any(
                    step.id in self.numbers for step in self.flow.members(node.parent_id or "")
                )
                yield from [] if is_told else [("", "", Cell(f"{self.say('stage_starts')} {following}"))]
            elif node.id not in self.numbers:
                event = capitalised(self.narrator.event(node.id))
                yield "", "", Cell(f"{event} {'' if goes_below else following}".strip())
            else:
                told = self._sentences(node.id).removesuffix(following if goes_below else "").strip()
                text = "\n".join(filter(None, [(node.description or "").strip(), told]))
                yield str(self.numbers[node.id]), self.doers[node.id], Cell(text, one_line(node.label))

    def _may_have_row(self, node: n.BPMNNode) -> bool:
        if isinstance(node, n.IntermediateEventNode):
            return node.event_type != "link"
        is_inner_start = isinstance(node, n.StartEventNode) and bool(node.parent_id)
        return node.id in self.numbers or is_inner_start or self.narrator.routes.is_choice(node.id)

    def _sentences(self, key: str) -> str:
        """Without "Sales does this", which the row already says."""
        told, clause = self.narrator.step_in_full(key), f"{self.narrator.step(key)}."
        case, found, rest = told.partition(f", {clause}")
        sentences = [self.say("only", case=case[:1].lower() + case[1:])] if found else []
        if inner := [self.numbers[node.id] for node in self.flow.members(key) if node.id in self.numbers]:
            sentences.append(self.say("consists_of", count=len(inner), steps=number_ranges(inner)))
        return " ".join([*sentences, (rest if found else told.removeprefix(capitalised(clause))).strip()])

    def _choices(self) -> list[n.BPMNNode]:
        gateways = (node for node in self.told if self.flow.is_split(node.id))
        return [node for node in gateways if getattr(node, "gateway_type", "") != "Parallel"]

    def decisions(self) -> list[Element]:
        rows = []
        for node in self._choices():
            earlier = [self.numbers[key] for key in self.narrator.names.before(node.id) if key in self.numbers]
            remark = self.say("one_or_more") if getattr(node, "gateway_type", "") == "Inclusive" else ""
            kind = "race" if isinstance(node, n.EventBasedGatewayNode) else "decision"
            question = one_line(node.label) or word("kind", kind, self.language)
            outcomes = "\n".join(self._outcome(edge) for edge in self.flow.outs[node.id])
            rows.append((Cell(remark, question), number_ranges(earlier) or "—", outcomes))
        return self.grid({"decision": 34, "after_step": 12, "outcomes": 54}, rows)

    def _outcome(self, edge: BPMNEdge) -> str:
        condition = one_line(edge.condition or "") or (
            say("process.otherwise", self.language) if edge.is_default else ""
        )
        return f"{condition}: {self._onwards(edge)}" if condition else capitalised(self._onwards(edge))

    def _onwards(self, edge: BPMNEdge) -> str:
        target = self.flow.nodes[self.narrator.past_merges(edge.target_id)]
        if isinstance(target, n.EndEventNode):
            return self.narrator.ending(target)
        if target.id in self.numbers:
            return self.say("step", number=self.numbers[target.id], name=quoted(target.label, self.language))
        if isinstance(target, n.GatewayNode) and not target.label.strip():
            later = [self.numbers[key] for key in self.narrator.names.onwards_from(target.id) if key in self.numbers]
            return self.say("steps", count=len(later), steps=number_ranges(later)) if later else self.say("goes_on")
        return self.narrator.names.of(target.id)

    def exceptions(self) -> list[Element]:
        rows = []
        for event in (node for node in self.told if isinstance(node, n.BoundaryEventNode)):
            if event.attached_to_ref in self.numbers:
                trigger = word("mark", event.event_type, self.language) if event.event_type != "none" else ""
                onwards = listed(map(self._onwards, self.flow.outs[event.id]), self.language)
                effect = self.say("interrupts" if event.cancel_activity else "goes_alongside")
                following = self.say("then", onwards=onwards) if onwards else ""
                cause = one_line(event.label) or capitalised(trigger)
                rows.append((Cell(lead=cause), self.name(event.attached_to_ref), f"{effect} {following}".strip()))
        return self.grid({"exception": 28, "during_step": 30, "handling": 42}, rows)

    def documents(self) -> list[Element]:
        data = {node.id: node for node in (*self.artifact.data_objects, *self.artifact.nodes)}
        names = {
            fold(node.label): one_line(node.label) for node in self.artifact.nodes if isinstance(node, n.DATA_SHAPES)
        }
        uses: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for link in self.artifact.data_associations:
            shape, step = (link.source_ref, link.target_ref)[:: 1 if link.association_type == "input" else -1]
            if shape in data and step in self.numbers:
                uses[fold(data[shape].label), link.association_type].append(self.numbers[step])
        rows = (
            (Cell(lead=name), number_ranges(uses[key, "output"]) or "—", number_ranges(uses[key, "input"]) or "—")
            for key, name in names.items()
            if key
        )
        return self.grid({"document": 2, "produced_in": 1, "used_in": 1}, rows)

    def notes(self) -> list[Element]:
        kinds = ("problem", "idea", "duration", "volume", "other")
        noted = [(note, node.id) for node in self.told for note in node.notes]
        subjects = {
            end: other
            for a in self.artifact.associations
            for end, other in ((a.source_id, a.target_id), (a.target_id, a.source_id))
        }
        for node in self.artifact.nodes:
            if isinstance(node, n.AnnotationNode) and node.label.strip():
                noted.append((n.Note(text=node.label), subjects.get(node.id, "")))
        rows = (
            (
                Cell(lead=word("note", note.kind, self.language)),
                self.name(key) if key in self.table.numbers else "—",
                note.text,
            )
            for note, key in sorted(noted, key=lambda pair: kinds.index(pair[0].kind))
        )
        return self.grid({"kind": 14, "step": 32, "note": 54}, rows)
