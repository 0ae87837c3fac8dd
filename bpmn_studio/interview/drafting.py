"""Reads a document, part by part, into one process."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from bpmn_studio.analyst.protocol import Analyst, Meter, Reading, Request
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import shortened
from bpmn_studio.critic.soundness.verdict import check_soundness
from bpmn_studio.importers.documents.citing import with_exact_places
from bpmn_studio.importers.documents.side_tables import detail_edits
from bpmn_studio.importers.reader import Document
from bpmn_studio.interview.asking import with_ids
from bpmn_studio.interview.routing import Router
from bpmn_studio.interview.work import has_steps
from bpmn_studio.language.detection import detect_language
from bpmn_studio.locales.catalogue import explain
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import Change, apply_edits
from bpmn_studio.process.edits import Describe
from bpmn_studio.process.evidence import Source
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.questions import Question
from bpmn_studio.process.update import refusal

DOUBTS_KEPT = 5


@dataclass
class Drafter:
    """`unused` collects what looked like steps but could not be placed, and `doubts` the analyst's questions."""

    analyst: Analyst
    language: Language
    turn: int | None = None
    meter: Meter = field(default_factory=Meter)
    should_stop: Callable[[], bool] = lambda: False
    on_progress: Callable[[float], None] = lambda _: None
    unused: list[str] = field(default_factory=list)
    doubts: list[Question] = field(default_factory=list)

    def draft(self, document: Document, name: str) -> ProcessArtifact:
        # A language model follows step numbers by itself, and is better off with the whole text.
        routes = not self.analyst.can_repair and bool(document.work_parts)
        if not self.analyst.can_repair and document.long_parts:
            document = replace(document, parts=document.work_parts or document.long_parts)
        language = detect_language(" ".join(part.text for part in document.parts)[:20_000]) or self.language
        artifact = ProcessArtifact(language=language, process_name=document.title, front_matter=document.front_matter)
        request = Request("", language, artifact, is_document=True, should_stop=self.should_stop)
        for done, part in enumerate(document.parts):
            if self.should_stop():
                raise StudioError(ErrorCode.STOPPED, "base.stopped", retryable=True)
            source = Source(turn=self.turn, quote=shortened(part.text, 300), file=name, place=part.place)
            request = self._read_part(replace(request, text=part.text, meter=Meter()), source)
            self.on_progress((done + 1) / len(document.parts))
        artifact = request.artifact
        if routes and has_steps(artifact):
            source = Source(turn=self.turn, file=name, place=document.parts[0].place)
            artifact = Router(artifact, document.items, source, self.unused).routed()
        artifact = with_exact_places(artifact, document)
        edits, unplaced = detail_edits(artifact, document.details)
        self.unused += unplaced
        artifact = apply_edits(artifact, edits, Source(turn=self.turn, file=name)).artifact if edits else artifact
        known = set(element_ids(artifact))
        standing = {doubt.key: doubt for doubt in self.doubts if known.issuperset(doubt.about)}
        self.doubts = list(standing.values())[:DOUBTS_KEPT]
        if artifact.process_name or not has_steps(artifact):
            return artifact
        return apply_edits(artifact, [Describe(name=PurePath(name).stem)], Source(file=name)).artifact

    def _read_part(self, request: Request, source: Source) -> Request:
        """Each part has the budget of a turn. One that cannot be placed is left out and reported."""
        rejected: list[tuple[Reading, str]] = []
        try:
            while True:
                reading = self.analyst.read(replace(request, rejected=tuple(rejected)))
                try:
                    change = self._compiled(request.artifact, reading, source)
                except StudioError as error:
                    if error.code == ErrorCode.LIMIT_EXCEEDED:
                        raise
                    rejected.append((reading, explain(error, "en")))
                    is_spent = (
                        len(rejected) > limits.REPAIRS or request.meter.usage.requests >= limits.REQUESTS_PER_TURN
                    )
                    if is_spent or not self.analyst.can_repair:
                        self.unused.append(request.text)
                        return request
                else:
                    self.unused += reading.unused
                    self.doubts += [with_ids(question, change.keys) for question in reading.questions]
                    focus = change.touched or request.focus
                    recent = [("user", request.text[-400:])]
                    return replace(request, artifact=change.artifact, memory=reading.memory, focus=focus, recent=recent)
        finally:
            self.meter.usage += request.meter.usage

    def _compiled(self, artifact: ProcessArtifact, reading: Reading, source: Source) -> Change:
        change = apply_edits(artifact, reading.edits, source)
        if self.analyst.can_repair and (verdict := check_soundness(change.artifact)).sound is False:
            raise refusal("invalid", reason=verdict.story)
        return change
