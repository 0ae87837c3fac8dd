"""What `doctor` checks. Each check returns what it found in words, or raises."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator

from bpmn_studio.analyst.choice import embedded_analyst, language_model
from bpmn_studio.analyst.protocol import Request
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.language import Language
from bpmn_studio.base.settings import Settings
from bpmn_studio.locales.catalogue import explain, say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.storage.backups import interview_ids, read_whole
from bpmn_studio.storage.rebuild import out_of_step, rebuild, stored_interviews
from bpmn_studio.storage.store import Store, open_store

_MEGABYTE = 1_000_000
_LEAST_FREE_MEGABYTES = 100


def examine(settings: Settings, language: Language, rebuild_catalogue: bool) -> Iterator[tuple[str, bool, str]]:
    """Each subject, whether it is fine, and why. One failure does not stop the other checks."""
    checks: dict[str, Callable[[], str]] = {
        "folder": lambda: _folder(settings, language),
        "database": lambda: _database(settings, language, rebuild_catalogue),
        "model": lambda: _model(language),
        "provider": lambda: _provider(settings, language),
    }
    for subject, check in checks.items():
        try:
            yield subject, True, check()
        except StudioError as error:
            yield subject, False, explain(error, language)
        except Exception as error:
            # A broken installation fails in ways that nobody listed, and that is when `doctor` is run.
            yield subject, False, f"{type(error).__name__}: {error}"


def _folder(settings: Settings, language: Language) -> str:
    folder = settings.home
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"probe")
            os.fsync(probe.fileno())
        free = shutil.disk_usage(folder).free // _MEGABYTE
    except OSError as error:
        raise StudioError(
            ErrorCode.FILE_UNWRITABLE, "storage.doctor.folder_unwritable", folder=folder, reason=error.strerror
        ) from error
    if free < _LEAST_FREE_MEGABYTES:
        raise StudioError(ErrorCode.STORAGE_FULL, "storage.doctor.folder_full", folder=folder, free=free)
    return say("storage.doctor.folder_fine", language, folder=folder, free=free)


def _database(settings: Settings, language: Language, rebuild_catalogue: bool) -> str:
    with open_store(settings) as store:
        store.database.check()
        damaged = _damaged(store, rebuild, stored_interviews(store)) if rebuild_catalogue else []
        interviews = interview_ids(store)
        if damaged := damaged or _damaged(store, read_whole, interviews):
            raise StudioError(
                ErrorCode.STORAGE_DAMAGED, "storage.doctor.interviews_damaged", interviews=", ".join(damaged)
            )
        if unlisted := out_of_step(store):
            raise StudioError(ErrorCode.STORAGE_DAMAGED, "storage.doctor.out_of_step", interviews=", ".join(unlisted))
        name, size = store.database.name, f"{store.database.size() / _MEGABYTE:.1f}"
    return say("storage.doctor.database_fine", language, database=name, size=size, count=len(interviews))


def _damaged(store: Store, attempt: Callable[[Store, str], object], interviews: list[str]) -> list[str]:
    damaged = []
    for interview_id in interviews:
        try:
            attempt(store, interview_id)
        except StudioError as error:
            if error.code == ErrorCode.STORAGE_DAMAGED:
                damaged.append(interview_id)
            elif error.code != ErrorCode.NOT_FOUND:
                raise
    return damaged


def _model(language: Language) -> str:
    request = Request(say("storage.doctor.test_sentence", language), language, ProcessArtifact())
    if not embedded_analyst().read(request).edits:
        raise StudioError(ErrorCode.MODEL_MISSING, "storage.doctor.model_misread")
    return say("storage.doctor.model_fine", language)


def _provider(settings: Settings, language: Language) -> str:
    analyst = language_model(settings)
    return analyst.test_connection(language) if analyst else say("storage.doctor.no_provider", language)
