"""Makes requests within a turn's budget: counted, timed, stoppable, and tried again where that can help."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass

from bpmn_studio.analyst.llm.wire import Reply, WireError
from bpmn_studio.analyst.protocol import Meter
from bpmn_studio.base import limits
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.events import Usage

BACKOFF_SECONDS = (0.5, 2.0)
_POLL_SECONDS = 0.05
_PASSING = (ErrorCode.RATE_LIMITED, ErrorCode.PROVIDER_DOWN)


@dataclass(frozen=True)
class Budget:
    """The providers' libraries are told never to retry, so every request is counted here."""

    meter: Meter
    timeout: float
    should_stop: Callable[[], bool] = lambda: False

    @property
    def is_spent(self) -> bool:
        return self.meter.usage.requests >= limits.REQUESTS_PER_TURN

    def request(self, send: Callable[[], Reply]) -> Reply:
        """The pauses that a server asks for may add up to the timeout."""
        waited = 0.0
        for backoff in BACKOFF_SECONDS:
            try:
                return self._once(send)
            except WireError as error:
                pause = backoff if error.retry_after is None else error.retry_after
                is_asked_too_much = error.retry_after is not None and waited + pause > self.timeout
                if error.code not in _PASSING or self.is_spent or is_asked_too_much:
                    raise
            waited += pause
            self._wait_for(Future(), pause)
        return self._once(send)

    def _once(self, send: Callable[[], Reply]) -> Reply:
        if self.is_spent:
            raise StudioError(ErrorCode.LIMIT_EXCEEDED, "llm.spent", retryable=True, limit=limits.REQUESTS_PER_TURN)
        self._stop_if_asked()
        self.meter.usage += Usage(requests=1)
        outcome: Future[Reply] = Future()
        # A daemon, so that a request which is given up on holds neither the turn nor the program's exit.
        threading.Thread(target=_settle, args=(outcome, send), daemon=True, name="model-request").start()
        if not self._wait_for(outcome, self.timeout):
            raise WireError(ErrorCode.TIMEOUT)
        reply = outcome.result()
        self.meter.usage += reply.usage
        return reply

    def _wait_for(self, outcome: Future[Reply], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not outcome.done() and (left := deadline - time.monotonic()) > 0:
            wait([outcome], min(left, _POLL_SECONDS))
            if not outcome.done():
                self._stop_if_asked()
        return outcome.done()

    def _stop_if_asked(self) -> None:
        if self.should_stop():
            raise StudioError(ErrorCode.STOPPED, "base.stopped", retryable=True)


def _settle(outcome: Future[Reply], send: Callable[[], Reply]) -> None:
    try:
        outcome.set_result(send())
    except Exception as error:
        outcome.set_exception(error)
