"""The `importer` node: a file becomes the process or, if there is one already, is compared with it."""

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import shortened
from bpmn_studio.compare.matching import Row, accepted_edits, compare
from bpmn_studio.explain.knowledge import Passage
from bpmn_studio.importers.reader import Document, Model, read_source
from bpmn_studio.interview import actions as a
from bpmn_studio.interview.asking import menu
from bpmn_studio.interview.drafting import Drafter
from bpmn_studio.interview.nodes.updater import apply_batches
from bpmn_studio.interview.state import Asked, Batch, Comparison
from bpmn_studio.interview.work import Snapshot, Work, failure_of, has_steps
from bpmn_studio.locales.catalogue import listed
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import Source, inherited
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.normal import with_unique_ids

_ODDITIES_SHOWN = 8
_PAGES_OFFERED = 24


def importer(work: Work) -> None:
    action, documents = work.action, work.store.documents
    if isinstance(action, a.Reconcile):
        _reconcile(work, action)
        return
    if isinstance(action, a.ReadPaste):
        data = work.store.blobs.get_bytes(work.interview_id, action.blob)
        document = documents.add(work.interview_id, work.say("pasted_text") + ".md", data)
    else:
        assert isinstance(action, a.ReadDocument)
        found = next((d for d in documents.all(work.interview_id) if d.id == action.document_id), None)
        if found is None:
            raise StudioError(ErrorCode.NOT_FOUND, "interview.no_such_document")
        document = found
    reading = action if isinstance(action, a.ReadDocument) else a.ReadDocument(document_id=document.id)
    if not (reading.pages and work.scratch.said):
        work.scratch.said = work.say("attached", name=document.name)
    try:
        _read(work, reading, document.name, documents.content(work.interview_id, document))
    except StudioError as error:
        documents.fail(work.interview_id, document.id, failure_of(error, work.language).model_dump())
        if error.retryable:
            raise
        work.fail(error)


def _read(work: Work, reading: a.ReadDocument, name: str, data: bytes) -> None:
    documents, context, document_id = work.store.documents, work.context, reading.document_id
    documents.report_progress(work.interview_id, document_id, 0)
    source = read_source(name, data, work.language, reading.pages, work.artifact)
    passages, remarks, doubts = [], [], []
    if isinstance(source, Document):
        drafter = Drafter(work.analyst, work.language, context.number, context.meter, context.should_stop)
        drafter.on_progress = lambda share: documents.report_progress(work.interview_id, document_id, share)
        artifact = drafter.draft(source, name)
        doubts = [Asked(question=question) for question in drafter.doubts]
        passages = [Passage(name, part.place, part.text) for part in source.passages]
        if drafter.unused:
            clauses = (work.quote(shortened(clause, 120)) for clause in drafter.unused[:_ODDITIES_SHOWN])
            remarks = [work.say("unused", clauses=listed(clauses, work.language))]
    else:
        artifact = inherited(source.artifact, source.artifact.process_name or name)
    if source.oddities:
        remarks.append(work.say("oddities", count=len(source.oddities)))
        remarks += [f"• {oddity}" for oddity in source.oddities[:_ODDITIES_SHOWN]]
    replaces = reading.replaces or not has_steps(work.artifact)
    is_revision = isinstance(source, Model) and source.is_revision
    _take_in(work, artifact, name, doubts, replaces=replaces, is_revision=is_revision)
    if isinstance(source, Model) and len(source.page_sets) > 1 and not reading.pages:
        work.scratch.ask_now = _pages_question(work, source, reading.model_copy(update={"replaces": replaces}))
    work.scratch.closing += remarks
    documents.finish(work.interview_id, document_id, passages)


def _pages_question(work: Work, source: Model, reading: a.ReadDocument) -> Asked:
    entries: list[tuple[str, a.Action | None]] = [(work.say("ask.all_pages"), None)]
    for pages in source.page_sets[:_PAGES_OFFERED]:
        numbers = ", ".join(map(str, pages.numbers))
        label = work.say("ask.page", count=len(pages.numbers), numbers=numbers)
        label += f": {shortened(pages.name, 60)}" if pages.name else ""
        entries.append((label, reading.model_copy(update={"pages": pages.numbers})))
    asked = menu(work, "pages", work.say("ask.which_pages", count=len(source.page_sets)), entries)
    return asked.model_copy(update={"is_passing": True})


def _take_in(
    work: Work, artifact: ProcessArtifact, name: str, doubts: list[Asked], *, replaces: bool, is_revision: bool
) -> None:
    current = work.artifact
    if not artifact.nodes:
        work.tell("no_steps_in_file", name=name)
    elif not replaces:
        work.agenda.comparison = Comparison(name=name, artifact=work.save_artifact(artifact), is_revision=is_revision)
        rows = comparison_rows(work)
        differing = sum(row.status != "same" for row in rows)
        work.tell(
            "compared" if differing else "compared_all_same", name=name, same=len(rows) - differing, count=differing
        )
        work.scratch.is_quiet = True
        if not differing:
            work.agenda.comparison = None
    else:
        kept = {
            "language": artifact.language or work.language,
            "process_name": artifact.process_name or current.process_name,
        }
        work.agenda.memory, work.agenda.focus, work.agenda.is_guided = {}, [], False
        work.withdraw_question()
        work.agenda.doubts = doubts
        work.add_version(with_unique_ids(artifact).model_copy(update=kept))
        work.tell("imported", name=name, count=len(step_numbers(artifact)))


def comparison_rows(view: Snapshot) -> list[Row]:
    if (comparison := view.agenda.comparison) is None:
        return []
    rows = compare(
        view.artifact, view.load_artifact(comparison.artifact), view.language, is_revision=comparison.is_revision
    )
    return [row for row in rows if row.key not in comparison.declined]


def _reconcile(work: Work, action: a.Reconcile) -> None:
    comparison = work.agenda.comparison
    if comparison is None or not {*action.accept, *action.decline} <= {row.key for row in comparison_rows(work)}:
        raise StudioError(ErrorCode.STALE_VIEW, "interview.question_gone")
    incoming = work.load_artifact(comparison.artifact)
    if edits := accepted_edits(work.artifact, incoming, action.accept, is_revision=comparison.is_revision):
        apply_batches(work, [Batch(edits=edits, source=Source(turn=work.context.number, file=comparison.name))])
    comparison.declined += action.decline
    if any(row.status != "same" for row in comparison_rows(work)):
        work.scratch.is_quiet = True
        if action.decline:
            work.tell("left_as_it_is")
    else:
        work.agenda.comparison = None
        work.scratch.closing.append(work.say("reconciled", name=comparison.name))
