"""`draft`, `replay` and `convert`: a file in, and the process out in each format asked for."""

import json
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

import typer

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.events import Event
from bpmn_studio.base.settings import load_settings
from bpmn_studio.base.text import shortened
from bpmn_studio.bpmn.validation import repair, schema_errors
from bpmn_studio.bpmn.writer import write_bpmn
from bpmn_studio.cli.batch import expanded, for_each_file, read_file, read_process, report
from bpmn_studio.cli.terminal import terminal_language
from bpmn_studio.diagram.layout import lay_out
from bpmn_studio.diagram.png import missing_characters
from bpmn_studio.exporters.dossier import Dossier
from bpmn_studio.exporters.exports import FORMATS, export
from bpmn_studio.importers.decoding import text_of
from bpmn_studio.importers.reader import Document
from bpmn_studio.language.detection import detect_language
from bpmn_studio.locales.catalogue import explain, say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import language_of

if TYPE_CHECKING:
    from bpmn_studio.studio import Studio


class Output:
    """Writes `DIR/<input stem>.<format>`, each file whole or not at all."""

    def __init__(self, files: list[Path], folder: Path, formats: str, template: Path | None) -> None:
        self.formats = [*dict.fromkeys(name.strip().lower().lstrip(".") for name in formats.split(",") if name.strip())]
        if not self.formats or not set(self.formats) <= set(FORMATS):
            message = say("cli.unknown_format", terminal_language(), formats=", ".join(FORMATS))
            raise typer.BadParameter(message, param_hint="--to")
        self.files = expanded(files)
        self.folder = folder
        self.template = read_file(template) if template else None
        self._sources: dict[str, Path] = {}

    def claim(self, source: Path) -> None:
        """Two inputs with one stem would overwrite each other, on some systems even if their case differs."""
        first = self._sources.setdefault(source.stem.casefold(), source)
        if first != source:
            raise StudioError(ErrorCode.FILE_UNWRITABLE, "cli.same_name", other=first)

    def write(self, source: Path, extension: str, data: bytes) -> None:
        target = self.folder / f"{source.stem}.{extension}"
        partial = self.folder / f".{uuid4().hex}.partial"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if target.exists() and any(file.exists() and target.samefile(file) for file in self.files):
                raise StudioError(ErrorCode.FILE_UNWRITABLE, "cli.would_overwrite", target=target)
            try:
                partial.write_bytes(data)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise StudioError(
                ErrorCode.FILE_UNWRITABLE, "cli.unwritable", target=target, reason=error.strerror
            ) from None

    def write_formats(
        self, source: Path, artifact: ProcessArtifact, make: Callable[[str], bytes] | None = None
    ) -> None:
        dossier = Dossier(language_of(artifact), docx_template=self.template)
        for name in self.formats:
            self.write(source, name, make(name) if make else export(artifact, name, dossier))
        if {"png", "pdf"} & set(self.formats) and (missing := missing_characters(artifact)):
            report(source, say("cli.missing_characters", terminal_language(), characters=missing))


def convert(output: Output, *, relayout: bool, pages: Collection[int] = ()) -> None:
    def convert_one(path: Path) -> bool:
        artifact = read_process(path, pages=pages)
        output.claim(path)
        if relayout:
            artifact = _valid(path, artifact)
        output.write_formats(path, lay_out(artifact, fresh=relayout))
        return True

    for_each_file(output.files, convert_one)


def _valid(path: Path, artifact: ProcessArtifact) -> ProcessArtifact:
    """A file that is drawn anew is no copy, so its faults need not be written back."""
    mended = repair(artifact, schema_errors(write_bpmn(artifact)))
    if dropped := sorted(set(element_ids(artifact)) - set(element_ids(mended))):
        report(path, say("cli.dropped", terminal_language(), ids=shortened(", ".join(dropped), 200)))
    return mended


def draft(output: Output, pages: Collection[int] = ()) -> None:
    from bpmn_studio.analyst.choice import choose_analyst
    from bpmn_studio.interview.drafting import Drafter

    settings, language = load_settings(), terminal_language()
    analyst = cache(lambda: choose_analyst(settings))

    def draft_one(path: Path) -> bool:
        def from_description(document: Document) -> ProcessArtifact:
            drafter = Drafter(analyst(), language)
            drafted = drafter.draft(document, path.name)
            if not drafted.nodes:
                raise StudioError(ErrorCode.FILE_EMPTY, "cli.no_steps")
            for clause in drafter.unused:
                report(path, say("cli.unused", language, clause=shortened(clause, 120)))
            return drafted

        artifact = read_process(path, from_description, pages)
        output.claim(path)
        output.write_formats(path, lay_out(artifact))
        return True

    for_each_file(output.files, draft_one)


def replay(output: Output) -> None:
    from bpmn_studio.studio import Studio

    with Studio() as studio:
        for_each_file(output.files, lambda path: _replay_one(studio, path, output))


def _replay_one(studio: "Studio", path: Path, output: Output) -> bool:
    from bpmn_studio.interview.actions import Say

    text = text_of(read_file(path), path.name)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    messages = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not messages:
        raise StudioError(ErrorCode.FILE_EMPTY, "cli.no_messages")
    output.claim(path)
    interview = studio.create(detect_language(text) or terminal_language())
    events: list[Event] = []
    all_well = True
    for number, message in messages:
        try:
            failure = studio.act(interview, Say(text=message), on_event=events.append).failure
            problem = failure.message if failure else None
        except StudioError as error:
            problem = explain(error, terminal_language())
        if problem:
            all_well = False
            report(path, say("cli.line", terminal_language(), number=number, problem=problem))
    numbered = (event.model_dump(mode="json") | {"seq": seq} for seq, event in enumerate(events, 1))
    output.write(path, "events.jsonl", "".join(json.dumps(event) + "\n" for event in numbered).encode())
    output.write_formats(
        path,
        studio.artifact(interview),
        lambda name: studio.export(interview, name, docx_template=output.template, mark_draft=False).data,
    )
    return all_well
