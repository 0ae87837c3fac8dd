"""Slow work runs in threads of its own, so that no click or reload can cut it short."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

from bpmn_studio.base.events import Event

# A tab's other calls wait behind this one, Stop among them.
_PATIENCE_SECONDS = 0.4
_KEPT_SECONDS = 600


@dataclass
class Job:
    interview: str | None
    outcome: Future[Any] = field(default_factory=Future)
    stopping: threading.Event = field(default_factory=threading.Event)
    step: str = "saving"
    asked_at: float = 0

    def note(self, event: Event) -> None:
        if event.type == "step_begun":
            self.step = event.details["step"]


_jobs: dict[tuple[str, str], Job] = {}
_lock = threading.Lock()


def attend(user_id: str, name: str, work: Callable[[Job], Any], interview: str | None = None) -> Job:
    """Starts the job unless it is under way, and waits a moment. A finished job is handed over once."""
    key, now = (user_id, name), time.monotonic()
    with _lock:
        for abandoned in [k for k, job in _jobs.items() if job.outcome.done() and now - job.asked_at > _KEPT_SECONDS]:
            del _jobs[abandoned]
        if key not in _jobs:
            _jobs[key] = Job(interview)
            threading.Thread(target=_run, args=[_jobs[key], work], daemon=True).start()
        job = _jobs[key]
        job.asked_at = now
    if not wait([job.outcome], _PATIENCE_SECONDS).done:
        return Job(interview, step=job.step)
    with _lock:
        _jobs.pop(key, None)
    return job


def running(interview: str) -> list[Job]:
    with _lock:
        return [job for job in _jobs.values() if job.interview == interview and not job.outcome.done()]


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        job.outcome.set_result(work(job))
    except Exception as error:
        job.outcome.set_exception(error)
