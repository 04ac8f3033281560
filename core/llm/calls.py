"""One model's calls under way: so many at a time, and none paid for twice after a run was cancelled."""

import contextvars
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field, replace

from ..errors import UserError
from .chat import Answer, Request

LEAST_PATIENCE_SECONDS = 20
_SLOW_TOKENS_PER_SECOND = 25
_KEPT_SECONDS = 900
_POLL_SECONDS = 0.1


@dataclass(eq=False)
class _Call:
    digest: str
    cancelled: threading.Event  # That of the run which made it.
    started: float = field(default_factory=time.monotonic)
    answer: Future[Answer] = field(default_factory=Future)


class Calls:
    """Shared by everyone who uses the model. A cancelled run's calls go on, but no longer count against the limit."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._changed = threading.Condition()
        self._calls: list[_Call] = []  # Those under way, and for a while those of cancelled runs.
        self._slowest_seconds = 0.0

    def run(
        self, requests: Sequence[Request], ask: Callable[[Request], Answer], cancelled: threading.Event
    ) -> Generator[tuple[int, Answer], None, None]:
        """As `ChatModel.complete`. A UserError from `ask` ends the run, once the calls under way are handed over."""
        earlier = self._of_cancelled_runs()
        fatal: list[UserError] = []

        def stopped() -> bool:
            return cancelled.is_set() or bool(fatal)

        def work(request: Request) -> Answer | None:
            if request.digest in earlier and (answer := self._take_over(earlier[request.digest], request, stopped)):
                return answer
            call = self._start(request, cancelled, stopped)
            if call is None:
                return None
            try:
                answer = ask(request)
                call.answer.set_result(answer)
                return answer
            except UserError as error:
                fatal.append(error)
                return None
            finally:
                self._finish(call)

        # Those that were sent before come last, so that a hung call holds nothing else up.
        order = sorted(range(len(requests)), key=lambda position: requests[position].digest in earlier)
        pool = ThreadPoolExecutor(self._concurrency)
        try:
            positions = {pool.submit(contextvars.copy_context().run, work, requests[at]): at for at in order}
            for done in as_completed(positions):
                if answer := done.result():
                    yield positions[done], answer
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if fatal:
            raise fatal[0]

    def _of_cancelled_runs(self) -> dict[str, _Call]:
        with self._changed:
            oldest = time.monotonic() - _KEPT_SECONDS
            self._calls = [call for call in self._calls if call.started > oldest or not call.answer.done()]
            return {call.digest: call for call in self._calls if call.cancelled.is_set()}

    def _take_over(self, call: _Call, request: Request, stopped: Callable[[], bool]) -> Answer | None:
        """The earlier call's answer, unless it failed or has taken so long that it probably hangs."""
        patience = max(LEAST_PATIENCE_SECONDS, request.max_tokens / _SLOW_TOKENS_PER_SECOND, 3 * self._slowest_seconds)
        while not call.answer.done():
            if stopped() or time.monotonic() > call.started + patience:
                return None
            wait([call.answer], _POLL_SECONDS)
        with self._changed:
            self._calls = [other for other in self._calls if other is not call]
        if call.answer.cancelled() or call.answer.result().error:
            return None
        return replace(call.answer.result(), cached=True)

    def _start(self, request: Request, cancelled: threading.Event, stopped: Callable[[], bool]) -> _Call | None:
        with self._changed:
            while not stopped():
                if sum(not call.cancelled.is_set() for call in self._calls) < self._concurrency:
                    self._calls.append(_Call(request.digest, cancelled))
                    return self._calls[-1]
                self._changed.wait(_POLL_SECONDS)
        return None

    def _finish(self, call: _Call) -> None:
        call.answer.cancel()  # No effect once it has its answer.
        with self._changed:
            if not call.answer.cancelled() and not call.answer.result().error:
                self._slowest_seconds = max(self._slowest_seconds, time.monotonic() - call.started)
            if not call.cancelled.is_set():
                self._calls = [other for other in self._calls if other is not call]
            self._changed.notify()
