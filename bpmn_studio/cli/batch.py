"""Works through many files. A bad one is named on stderr, and the rest go on."""

import glob
import os
from collections.abc import Callable, Collection
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import track

from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.logs import log_failure
from bpmn_studio.base.text import one_line
from bpmn_studio.cli.terminal import terminal_language
from bpmn_studio.importers.reader import Document, read_source
from bpmn_studio.locales.catalogue import explain, say
from bpmn_studio.process.artifact import ProcessArtifact


def report(path: Path, message: str) -> None:
    typer.echo(f"{path}: {one_line(message)}", err=True)


def expanded(files: list[Path]) -> list[Path]:
    """Windows shells hand patterns over as they were typed."""
    found: list[Path] = []
    for file in files:
        matches = [] if os.path.lexists(file) else sorted(glob.glob(str(file)))  # noqa: PTH207
        found += map(Path, matches or [str(file)])
    return [*dict.fromkeys(found)]


def for_each_file(
    files: list[Path], work: Callable[[Path], bool], on_failure: Callable[[Path, StudioError], None] = lambda *_: None
) -> None:
    """`work` returns whether all was well. Exits with 1 if it was not, for any file."""
    console, language, all_well = Console(stderr=True), terminal_language(), True
    is_quiet = len(files) < 2 or not console.is_terminal
    for path in track(files, say("cli.working", language), console=console, transient=True, disable=is_quiet):
        try:
            all_well &= _guarded(work, path)
        except StudioError as error:
            all_well = False
            report(path, explain(error, language))
            on_failure(path, error)
    if not all_well:
        raise typer.Exit(1)


def _guarded(work: Callable[[Path], bool], path: Path) -> bool:
    try:
        return work(path)
    except StudioError:
        raise
    except Exception as cause:
        log_failure("file_failed", cause)
        raise StudioError(ErrorCode.INTERNAL, "cli.internal", kind=type(cause).__name__) from cause


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise StudioError(ErrorCode.FILE_UNREADABLE, "cli.unreadable", reason=error.strerror) from None
    if len(data) > limits.FILE_BYTES:
        raise StudioError(
            ErrorCode.LIMIT_EXCEEDED, "interview.file_too_big", name=path.name, limit=limits.FILE_BYTES >> 20
        )
    return data


def read_process(
    path: Path, draft: Callable[[Document], ProcessArtifact] | None = None, pages: Collection[int] = ()
) -> ProcessArtifact:
    """What was odd in a file that opened all the same is listed on stderr."""
    source = read_source(path.name, read_file(path), terminal_language(), pages)
    if not isinstance(source, Document):
        artifact = source.artifact
    elif draft:
        artifact = draft(source)
    else:
        raise StudioError(ErrorCode.FILE_FOREIGN, "cli.is_a_description")
    for oddity in source.oddities:
        report(path, say("cli.note", terminal_language(), text=oddity))
    return artifact
