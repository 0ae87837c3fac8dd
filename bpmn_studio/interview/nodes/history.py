"""The `history` node: undo, redo, going back and restoring. No turn is ever lost by it."""

from bpmn_studio.interview import actions as a
from bpmn_studio.interview.approval import revive_approval
from bpmn_studio.interview.state import LastReading
from bpmn_studio.interview.undoing.going_back import go_back, replace_or_apply
from bpmn_studio.interview.undoing.misreading import take_back_misreading
from bpmn_studio.interview.undoing.replacing import ask_instead
from bpmn_studio.interview.undoing.replaying import without
from bpmn_studio.interview.undoing.steps import reopen, step_back, step_forth, take_out
from bpmn_studio.interview.work import Work
from bpmn_studio.process.compiler import apply_edits
from bpmn_studio.process.edits import Describe
from bpmn_studio.process.evidence import Source


def history(work: Work) -> None:
    action, reading, pending = work.action, work.scratch.reading, work.agenda.pending
    work.scratch.route = "critic"
    known = {finding.key for finding in work.review.findings}
    if isinstance(action, a.Restore):
        _restore(work, action.turn)
    elif isinstance(action, a.Undo):
        _undo(work, action)
    elif reading is None or reading.intent == "redo":
        work.tell("redone" if step_forth(work) else "nothing_to_redo")
    elif reading.intent == "undo":
        _undo(work, a.Undo())
    elif reading.intent == "misread":
        take_back_misreading(work, reading)
    elif reading.intent == "go_back":
        go_back(work, reading)
    else:
        work.agenda.pending = None
        replace_or_apply(work, pending.replaces if pending else None, reading)
    if reading and reading.intent in ("undo", "redo") and work.has_changed:
        work.agenda.last_reading = LastReading(turn=work.context.number, intent=reading.intent, rivals=reading.rivals)
    reopen(work, {finding.key for finding in work.review.findings} - known)
    revive_approval(work)


def _undo(work: Work, action: a.Undo) -> None:
    turn = work.version.turn if action.turn is None else action.turn
    if turn == work.version.turn and not action.to_replace:
        work.tell("undone" if step_back(work) else "nothing_to_undo")
        return
    replay = without(work, turn)
    if turn == work.version.turn and not work.version.rebased:
        step_back(work)
    else:
        take_out(work, replay)
    work.tell("undone")
    if action.to_replace:
        ask_instead(work, replay)


def _restore(work: Work, turn: int) -> None:
    work.agenda.memory, work.agenda.focus = {}, []
    then = work.load_artifact(work.store.turns.get(work.interview_id, turn).artifact_hash)
    name = work.artifact.process_name
    # The name is how the library knows it. But an approval holds only for the name that was approved.
    keeps_name = name not in ("", then.process_name) and then.content_hash() not in work.agenda.lapsed_approvals
    work.add_version(apply_edits(then, [Describe(name=name)], Source(origin="edited")).artifact if keeps_name else then)
    work.tell("restored", turn=turn)
    if keeps_name:
        work.tell("restored_as_named", name=work.quote(name))
