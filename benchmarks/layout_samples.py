"""Seeded random processes and edits, of the kinds that interviews produce. The texts are model-written."""

import itertools
from contextlib import suppress
from random import Random

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import edits as e
from bpmn_studio.process import fragments as f
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits, build
from bpmn_studio.process.nodes import ActivityNode, SubProcessNode

LABELS = [
    "Check the order",
    "Pay",
    "Revisar la documentación del expediente",
    "Send the signed contract to the customer",
    "File the request",
    "Aprobar solicitud",
    "Prepare a quote",
    "Notificar al solicitante el resultado de la evaluación técnica y económica",
]
ROLES = ["Sales", "Accounting", "Almacén", "Jefe de recursos humanos"]
QUESTIONS = ["Approved?", "¿Está completa la documentación?", "Is the amount over 500?", ""]
CONDITIONS = ["Yes", "No", "Over 500", "El cliente es nuevo y no tiene crédito"]


class Sampler:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self._roles = ROLES[: self.random.randint(1, len(ROLES))]
        self._role = self._roles[0]
        self._keys: list[str] = []
        self._numbers = itertools.count()

    def process(self, nodes: int) -> ProcessArtifact:
        """With lanes, choices, loops, boundary events, sub-processes and data, and about that many nodes."""
        blocks: list[f.Block] = [self.step()]
        count = 3
        while count < nodes:
            self._keys.clear()
            more = self.block(2)
            # Tried on its own first, with a step after it: the compiler refuses some.
            with suppress(StudioError):
                count += len(build([*more, f.Step(label="Next")]).nodes) - 3
                blocks += more
        return build(blocks, "Orders")

    def step(self) -> f.Step:
        random = self.random
        if random.random() < 0.4:
            self._role = random.choice(self._roles)
        self._keys.append(f"step{next(self._numbers)}")
        data = [random.choice(["Invoice", "Informe de evaluación"])]
        reads, writes = random.choices([([], []), (data, []), ([], data)], [16, 1, 1])[0]
        return f.Step(label=random.choice(LABELS), role=self._role, key=self._keys[-1], reads=reads, writes=writes)

    def blocks(self, depth: int, may_stop: bool = False) -> list[f.Block]:
        earlier = [*self._keys]
        blocks = [block for _ in range(self.random.choice([1, 1, 2])) for block in self.block(depth)]
        chance = self.random.random() if may_stop else 1
        if chance < 0.1 and earlier:
            return [*blocks, f.GoTo(target=self.random.choice(earlier))]
        return [*blocks, f.End(label="Request rejected")] if chance < 0.35 else blocks

    def block(self, depth: int) -> list[f.Block]:
        random, inner = self.random, depth - 1
        kinds = {"step": 10, "wait": 1} | (
            {"choice": 4, "parallel": 2, "repeat": 2, "handler": 2, "phase": 1} if depth else {}
        )
        match random.choices([*kinds], [*kinds.values()])[0]:
            case "wait":
                return [f.Wait(label="The customer replies")]
            case "choice":
                conditions = random.sample(CONDITIONS, random.choice([2, 2, 2, 3, 4]))
                branches = [
                    f.Branch(
                        condition=words,
                        blocks=self.blocks(inner, bool(index)) if index != 1 or random.random() < 0.6 else [],
                    )
                    for index, words in enumerate(conditions)
                ]
                return [f.Choice(label=random.choice(QUESTIONS), branches=branches)]
            case "parallel":
                return [f.Parallel(branches=[self.blocks(inner) for _ in range(random.choice([2, 2, 3]))])]
            case "repeat":
                body, rework = self.blocks(inner), self.blocks(0) if random.random() < 0.6 else []
                return [f.Repeat(body=body, label="Correct?", again="No", done="Yes", rework=rework)]
            case "handler":
                return [self.step(), *(self.handler(inner) for _ in range(random.choice([1, 1, 1, 2, 3])))]
            case "phase":
                return [f.ForEach(label="For each line of the order", body=[self.step(), *self.blocks(inner)])]
        return [self.step()]

    def handler(self, depth: int) -> f.OnEvent:
        label = self.random.choice(["3 days", "El pago es rechazado"])
        blocks = self.blocks(min(depth, 0), may_stop=True)
        return f.OnEvent(trigger="timer", label=label, interrupting=self.random.random() < 0.7, blocks=blocks)

    def edited(self, artifact: ProcessArtifact) -> ProcessArtifact:
        """After one edit of any kind that the compiler accepts."""
        while True:
            with suppress(StudioError):
                return apply_edits(artifact, [self.edit(artifact)]).artifact

    def edit(self, artifact: ProcessArtifact) -> e.Edit:
        random = self.random
        steps = [node.id for node in artifact.nodes if isinstance(node, ActivityNode)]
        if not steps:
            return e.Insert(blocks=[self.step()])
        one, other = random.choice(steps), random.choice(steps)
        next_step = next((edge.target_id for edge in artifact.edges if edge.source_id == one), other)
        lanes = [lane.id for lane in artifact.lanes] or [""]
        holder = random.choice([node for node in artifact.nodes if isinstance(node, SubProcessNode)] or [None])
        self._keys.clear()
        return random.choice(
            [
                e.Insert(after=one, blocks=[self.step()]),
                e.Insert(before=one, blocks=self.block(1)),
                e.Insert(blocks=self.block(1)),
                e.Remove(target=one),
                e.Move(target=one, after=other),
                e.Rename(target=one, label=" ".join(random.sample(LABELS, 2))),
                e.Reassign(target=one, role=random.choice([*ROLES, *(lane.name for lane in artifact.lanes)])),
                e.MakeParallel(branches=[[one], [next_step]]),
                e.Group(targets=[one, next_step], label="Preparation"),
                e.AddBranch(target=one, condition="Urgent", label="Urgent?", blocks=self.blocks(0)),
                e.AddHandler(target=one, handler=self.handler(0)),
                e.AttachData(target=one, name="Contract", direction="input"),
                e.SetDetails(target=holder.id if holder else one, is_expanded=not (holder and holder.is_expanded)),
                e.ReorderLanes(order=random.sample(lanes, len(lanes))),
                e.MergeLanes(target=random.choice(lanes), into=random.choice(lanes)),
                e.LaneToPool(target=random.choice(lanes)),
            ]
        )
