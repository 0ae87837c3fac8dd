"""Works out what a process would be if one of its turns had never been."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.interview.state import Batch, Version
from bpmn_studio.interview.work import Snapshot
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.editing.references import with_references
from bpmn_studio.process.editing.rewiring import past_the_gone
from bpmn_studio.process.edits import Edit, Insert
from bpmn_studio.process.flow import Flow
from bpmn_studio.process.rewiring import Rewire

_GONE = "(gone)"


@dataclass(frozen=True)
class Replay:
    """`kept` are the later versions made again, oldest first, and `lost` those that no longer apply."""

    taken_out: Version
    artifact: ProcessArtifact
    kept: list[tuple[Version, ProcessArtifact]]
    lost: list[Version]


def story(view: Snapshot) -> Iterator[Version]:
    """The changes that the process is now made of, the latest first."""
    version = view.version
    while following := version.rebased or version.parent:
        if not version.rebased:
            yield version
        version = view.load_version(following)


def before(view: Snapshot, version: Version) -> Version:
    assert version.parent is not None
    return view.load_version(version.parent)


def without(view: Snapshot, turn: int) -> Replay:
    later: list[Version] = []
    for wrong in story(view):
        if wrong.turn == turn:
            break
        later.append(wrong)
    else:
        raise StudioError(ErrorCode.STALE_VIEW, "interview.already_undone")
    later = [version for version in reversed(later) if not version.only_positions]
    if not all(version.batches for version in later):
        raise StudioError(ErrorCode.EDIT_REFUSED, "interview.replaced_since")
    artifact = view.load_artifact(before(view, wrong).artifact)
    then = view.load_artifact(wrong.artifact)
    now_called = dict.fromkeys(_made(artifact, then), _GONE)
    kept, lost = [], []
    for version in later:
        earlier, then_after = artifact, view.load_artifact(version.artifact)
        if replayed := _replayed(artifact, then, version, now_called):
            kept.append(replayed)
            artifact = replayed[1]
        else:
            lost.append(version)
        now_called |= _counterparts(_made(then, then_after), _made(earlier, artifact))
        then = then_after
    return Replay(wrong, artifact, kept, lost)


def _replayed(
    artifact: ProcessArtifact, then: ProcessArtifact, version: Version, now_called: dict[str, str]
) -> tuple[Version, ProcessArtifact] | None:
    batches = []
    try:
        for batch in version.batches:
            artifact = artifact.model_copy(update={"next_id": max(artifact.next_id, batch.next_id)})
            edits = [with_references(_anchored(edit, then, now_called), now_called) for edit in batch.edits]
            batches.append(Batch(edits=edits, source=batch.source, next_id=artifact.next_id))
            artifact = apply_edits(artifact, edits, batch.source).artifact
    except StudioError:
        return None
    return version.model_copy(update={"batches": batches}), artifact


def _anchored(edit: Edit, then: ProcessArtifact, now_called: dict[str, str]) -> Edit:
    """Steps that were put next to one that is gone go next to its neighbour."""
    if isinstance(edit, Rewire):
        return past_the_gone(edit, Flow(then), now_called, _GONE)
    if not isinstance(edit, Insert):
        return edit
    flow = Flow(then)
    for side, neighbours in (("after", flow.predecessors), ("before", flow.successors)):
        anchor, seen = getattr(edit, side), set()
        while anchor in flow.nodes and now_called.get(anchor) == _GONE and anchor not in seen:
            seen.add(anchor)
            anchor = next(iter(neighbours(anchor)), None)
            edit = edit.model_copy(update={side: anchor})
    return edit


def _made(before: ProcessArtifact, after: ProcessArtifact) -> dict[str, tuple[str, str]]:
    """The nodes and flows that are new, each with what it can be recognised by."""
    old = {node.id for node in before.nodes} | {edge.id for edge in before.edges}
    labels = {node.id: node.label for node in after.nodes}
    made: dict[str, tuple[str, str]] = {node.id: (node.type, node.label) for node in after.nodes if node.id not in old}
    return made | {e.id: (labels.get(e.source_id, ""), e.condition or "") for e in after.edges if e.id not in old}


def _counterparts(then: dict[str, tuple[str, str]], now: dict[str, tuple[str, str]]) -> dict[str, str]:
    alike = defaultdict(list)
    for key, signature in now.items():
        alike[signature].append(key)
    return {key: alike[signature].pop(0) if alike[signature] else _GONE for key, signature in then.items()}
