"""Tries out the edits that might mend a fault, so that only those that do are offered."""

from collections.abc import Sequence

from bpmn_studio.base.errors import StudioError
from bpmn_studio.critic.routes import Routes
from bpmn_studio.critic.soundness.faults import Fault
from bpmn_studio.critic.soundness.search import BUDGET, OverBudgetError
from bpmn_studio.critic.soundness.verdict import find_fault
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.integrity import integrity_faults
from bpmn_studio.process.questions import Option


def remedies(artifact: ProcessArtifact, fault: Fault, candidates: Sequence[Option]) -> list[Option]:
    """Those that leave the process sound or, if none does, those that leave its faults elsewhere."""
    if any(fault.kind == "duplicate_id" for fault in integrity_faults(artifact)):
        return []
    cures, improvements = [], []
    for candidate in candidates:
        try:
            left = find_fault(Routes(apply_edits(artifact, candidate.edits).artifact), budget=BUDGET // 4)
        except (StudioError, OverBudgetError):
            continue
        if left is None:
            cures.append(candidate)
        elif left.at != fault.at and (left.fork is None or left.fork != fault.fork):
            improvements.append(candidate)
    return cures or improvements
