"""What an edit by hand would do beyond what it names, so that the user can be asked first."""

from collections.abc import Iterator, Sequence

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.locales.catalogue import listed, say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.differences.frames import called, first_lanes
from bpmn_studio.process.edits import Edit, Group
from bpmn_studio.process.flow import Flow, step_numbers
from bpmn_studio.process.naming import name_of, spoken


def require_no_surprise(
    before: ProcessArtifact, after: ProcessArtifact, edits: Sequence[Edit], language: Language
) -> None:
    if surprises := [*_redrawn(before, after, language), *_taken_in(before, after, edits, language)]:
        raise StudioError(ErrorCode.NEEDS_CONSENT, "interview.consent.ask", surprises=" ".join(surprises))


def _redrawn(before: ProcessArtifact, after: ProcessArtifact, language: Language) -> Iterator[str]:
    """Our own drawings are laid out anew all the time. Someone else's is expected to stay as it is."""
    imported = {(node.process_id, node.parent_id) for node in before.nodes if node.origin == "imported"}
    lanes = [lane for lane in first_lanes(before, after) if (lane.process_id, lane.sub_process_id) in imported]
    if lanes:
        names = listed((spoken(called(lane), language) for lane in lanes), language)
        yield say("interview.consent.lanes", language, lanes=names, count=len(lanes))


def _taken_in(
    before: ProcessArtifact, after: ProcessArtifact, edits: Sequence[Edit], language: Language
) -> Iterator[str]:
    if not (named := {key for edit in edits if isinstance(edit, Group) for key in edit.targets}):
        return
    old, new = Flow(before), Flow(after)
    grouped = (key for key in step_numbers(before) if key in new.nodes and new.scope_of(key) != old.scope_of(key))
    if others := [spoken(name_of(new, key), language) for key in grouped if key not in named]:
        yield say("interview.consent.takes_in", language, steps=listed(others, language))
