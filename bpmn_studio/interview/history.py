"""The `history` node: undo, redo, going back and restoring. No turn is ever lost by it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.interview import actions as a
from bpmn_studio.interview import asking
from bpmn_studio.interview.state import Version
from bpmn_studio.interview.work import Work
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.diff import diff
from bpmn_studio.process.editing.references import with_references
from bpmn_studio.process.edits import Edit, Insert
from bpmn_studio.process.flow import Flow

_REDO_DEPTH = 100
_GONE = "(gone)"


def history(work: Work) -> None:
    action, reading = work.action, work.scratch.reading
    if isinstance(action, a.Restore):
        _restore(work, action.turn)
    elif isinstance(action, a.Undo) and action.turn not in (None, work.version.turn):
        _take_out(work, action.turn or 0)
    elif work.state["user_intent"] == "undo":
        _undo(work)
    elif work.state["user_intent"] == "redo":
        _redo(work)
    else:
        _offer_to_go_back(work, max(1, reading.turns_back if reading else 1))


def _chain(work: Work) -> Iterator[Version]:
    """The versions that can be undone, the latest first."""
    version = work.version
    while version.parent:
        yield version
        version = work.load_version(version.parent)


def _before(work: Work, version: Version) -> Version:
    assert version.parent is not None
    return work.load_version(version.parent)


def _reopen(work: Work, version: Version) -> None:
    """The question whose answer is being taken back may be asked again."""
    work.agenda.asked = [key for key in work.agenda.asked if key != version.answered]
    work.agenda.pending = None


def _undo(work: Work) -> None:
    version = work.version
    if version.parent is None:
        work.tell("nothing_to_undo")
        return
    work.state["redo"] = [*work.state["redo"], work.state["version"]][-_REDO_DEPTH:]
    _reopen(work, version)
    work.go_to(version.parent, _before(work, version))
    work.tell("undone")


def _redo(work: Work) -> None:
    if not work.state["redo"]:
        work.tell("nothing_to_redo")
        return
    *work.state["redo"], blob = work.state["redo"]
    work.go_to(blob, work.load_version(blob))
    work.tell("redone")


def _restore(work: Work, turn: int) -> None:
    artifact = work.load_artifact(work.store.turns.get(work.interview_id, turn).artifact_hash)
    work.agenda.memory, work.agenda.focus, work.agenda.pending = {}, [], None
    work.add_version(artifact.model_copy(update={"next_id": max(artifact.next_id, work.artifact.next_id)}))
    work.tell("restored", turn=turn)


def _offer_to_go_back(work: Work, turns_back: int) -> None:
    told = list(islice((version for version in _chain(work) if not version.only_positions), turns_back))
    if len(told) < turns_back:
        work.tell("not_that_far")
        return
    *later, wrong = told
    earlier = _before(work, wrong)
    changes = diff(work.load_artifact(earlier.artifact), work.load_artifact(wrong.artifact))
    work.tell("you_said", said=work.quote(shortened(wrong.said, 200) or "…"))
    work.scratch.lines += [f"• {change.describe(work.language)}" for change in changes[:12]]
    entries: list[tuple[str, a.Action | None]] = [(work.say("ask.drop_it"), a.Undo(turn=wrong.turn))]
    if later:
        lost = _without(work, wrong.turn)[1]
        work.tell("later_would_go" if lost else "later_would_stay", said=_list_said(work, lost))
        entries = [
            (work.say("ask.drop_it_keep_later"), a.Undo(turn=wrong.turn)),
            (work.say("ask.drop_it_and_later"), a.Restore(turn=earlier.turn)),
        ]
    work.scratch.ask_now = asking.menu(
        work, "go_back", work.say("ask.go_back"), [*entries, (work.say("ask.leave_it"), None)]
    )


def _list_said(work: Work, versions: list[Version]) -> str:
    said = (work.quote(shortened(v.said, 80)) if v.said else work.say("turn_number", turn=v.turn) for v in versions)
    return ", ".join(said)


def _take_out(work: Work, turn: int) -> None:
    artifact, lost, wrong = _without(work, turn)
    _reopen(work, wrong)
    work.agenda.memory, work.agenda.focus = {}, []
    work.add_version(artifact)
    work.tell("undone")
    if lost:
        work.scratch.closing.append(work.say("later_went", said=_list_said(work, lost)))


def _without(work: Work, turn: int) -> tuple[ProcessArtifact, list[Version], Version]:
    """The process as if a turn had never been, the later versions that no longer apply, and that turn's version."""
    later: list[Version] = []
    for wrong in _chain(work):
        if wrong.turn == turn:
            break
        later.insert(0, wrong)
    else:
        raise StudioError(ErrorCode.STALE_VIEW, "interview.already_undone")
    artifact = work.load_artifact(_before(work, wrong).artifact)
    then = work.load_artifact(wrong.artifact)
    now_called = dict.fromkeys(_made(artifact, then), _GONE)
    lost = []
    for version in later:
        then_after = work.load_artifact(version.artifact)
        replayed = _replayed(artifact, then, version, now_called)
        if replayed is None and not version.only_positions:
            lost.append(version)
        now_called |= _counterparts(_made(then, then_after), _made(artifact, replayed or artifact))
        artifact, then = replayed or artifact, then_after
    return (
        artifact.model_copy(update={"next_id": work.artifact.next_id, "diagrams": work.artifact.diagrams}),
        lost,
        wrong,
    )


def _replayed(
    artifact: ProcessArtifact, then: ProcessArtifact, version: Version, now_called: dict[str, str]
) -> ProcessArtifact | None:
    if not version.batches:
        return None
    artifact = artifact.model_copy(update={"next_id": max(artifact.next_id, then.next_id)})
    try:
        for batch in version.batches:
            edits = [with_references(_anchored(edit, then, now_called), now_called) for edit in batch.edits]
            artifact = apply_edits(artifact, edits, batch.source).artifact
    except StudioError:
        return None
    return artifact


def _anchored(edit: Edit, then: ProcessArtifact, now_called: dict[str, str]) -> Edit:
    """Steps that were put next to one that is gone go next to its neighbour."""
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
