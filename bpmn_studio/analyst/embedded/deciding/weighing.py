"""Sums the parses that come to the same thing, and says whether the best is sure enough to apply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp

from bpmn_studio.analyst.embedded.building.outcome import Outcome
from bpmn_studio.analyst.embedded.codes import CORRECTIONS, STORY
from bpmn_studio.analyst.embedded.parsing.beam import Parse
from bpmn_studio.base.language import Language
from bpmn_studio.explain.changes import tell_changes
from bpmn_studio.language.labels import as_proposal
from bpmn_studio.process import edits as e
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.diff import diff
from bpmn_studio.process.questions import Option

MARGIN = 0.5
"""By how much the best reading must be likelier than all the others together. docs/model-card.md says why."""
_MORE_TO_REMOVE = 0.2
_TOO_LITTLE, _IN_VAIN, _WORTH_ASKING = 0.03, 0.2, 0.2
_MOST_OFFERED, _MOST_BUILT = 4, 20


@dataclass
class Rival:
    """`share` is how likely it is that the message means this."""

    outcome: Outcome
    share: float

    @property
    def changes_flow(self) -> bool:
        return bool(self.outcome.edits or self.outcome.answer)


def rivals_of(parses: Sequence[Parse], build: Callable[[Parse], Outcome], before: ProcessArtifact) -> list[Rival]:
    """Likeliest first. Those that change nothing are one, and so are those that cannot be done.

    People seldom ask for what is already so, or cannot be, which makes a parse that does less likely.
    """
    found: dict[object, Rival] = {}
    unchanged, left = _flow_of(before), sum(exp(parse.score) for parse in parses)
    for parse in parses[:_MOST_BUILT]:
        if left < _TOO_LITTLE * max((rival.share for rival in found.values()), default=0):
            break
        outcome, left = build(parse), left - exp(parse.score)
        key = (
            _flow_of(outcome.change.artifact)
            if outcome.change
            else None
            if outcome.unreadable is not None
            else unchanged
        )
        if key == unchanged:
            outcome.edits = [edit for edit in outcome.edits if isinstance(edit, e.Confirm | e.SetStart | e.Retype)]
        is_vain = key in (None, unchanged) and any(move.code in (*CORRECTIONS, *STORY) for move in parse.state.moves)
        found.setdefault(key, Rival(outcome, 0.0)).share += exp(parse.score) * (_IN_VAIN if is_vain else 1)
    total = sum(rival.share for rival in found.values()) + max(0, left)
    rivals = (Rival(rival.outcome, rival.share / (total or 1)) for rival in found.values())
    return sorted(rivals, key=lambda rival: -rival.share)


def _flow_of(artifact: ProcessArtifact) -> object:
    """What a reader sees, whatever the ids: each node's words, and those of the nodes that it leads to."""
    said = {
        node.id: (node.type, node.label, getattr(node, "role", None), getattr(node, "timer", None))
        for node in artifact.nodes
    }
    arrows = ((said.get(edge.source_id), edge.condition, said.get(edge.target_id)) for edge in artifact.edges)
    return tuple(sorted(map(repr, arrows)))


def is_sure(rivals: Sequence[Rival], margin: float, *, is_telling: bool) -> bool:
    """More of a story is drawn, and doubted afterwards, if it is likelier than no change. A correction is not."""
    best = rivals[0]
    told = best.outcome.names.blocks
    corrects = any(move.code in CORRECTIONS and move.link not in told for move in best.outcome.parse.state.moves)
    if not (corrects and len(told) < 2) and (is_telling or len(told) > 3):
        return True
    removes = any(isinstance(edit, e.Remove | e.MergeSteps) for edit in best.outcome.edits)
    return 2 * best.share - 1 >= margin + _MORE_TO_REMOVE * removes * (1 - margin)


def is_worth_asking(rivals: Sequence[Rival]) -> bool:
    is_forbidden = any(move.code in ("keep", "notwho") for move in rivals[0].outcome.parse.state.moves)
    return not is_forbidden and sum(rival.share for rival in rivals if rival.changes_flow) > _WORTH_ASKING


def options(rivals: Sequence[Rival], before: ProcessArtifact, language: Language) -> list[Option]:
    """Each is named by what it would change."""
    found: dict[str, Option] = {}
    for outcome in (rival.outcome for rival in rivals if rival.outcome.edits and not rival.outcome.answer):
        if outcome.change and (changes := diff(before, outcome.change.artifact)):
            label = as_proposal(tell_changes(before, outcome.change.artifact, changes, language)[:3], language)
            found.setdefault(label, Option(label=label, edits=[*outcome.edits, *outcome.details]))
    return [*found.values()][:_MOST_OFFERED]
