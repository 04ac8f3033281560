"""Asking a model: the cache, spending and progress, written once for forecasts and simulations."""

import contextvars
import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cache

from .. import disk
from ..errors import UserError
from ..i18n import _, number
from ..jobs import Cancelled, Progress
from ..settings import settings
from .allowance import Allowance
from .chat import Answer, ChatModel, Request, is_json, too_long
from .weights import LOCAL_PREFIX

Check = Callable[[Request, str], None]
CANCEL_SECONDS = 0.2


@dataclass
class Usage:
    """`input_tokens` and `output_tokens` are those of real calls, failed ones included."""

    calls: int = 0
    cached_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    answer_tokens: int = 0  # What all the answers took when they were made, cached ones included.
    answer_seconds: float = 0


@dataclass(frozen=True)
class Estimate:
    calls: int
    input_tokens: int
    output_tokens: int  # At most.
    price: float | None

    def describe(self) -> str:
        sentence = _(
            "Calls: {calls}. Tokens: about {read} in, at most {written} out.",
            calls=number(self.calls),
            read=number(self.input_tokens),
            written=number(self.output_tokens),
        )
        if self.price is None:
            return f"{sentence} " + _("For a price, set BALLOTCAST_LLM_INPUT_PRICE and BALLOTCAST_LLM_OUTPUT_PRICE.")
        return f"{sentence} " + _("Price: at most {price}.", price=number(self.price, 2))


class Llm:
    """A model with a cache in front. With `private`, no prompt or answer is read from or written to the disk."""

    def __init__(self, model: ChatModel, *, private: bool = False, allowance: Allowance | None = None) -> None:
        self.model = model
        self.usage = Usage()
        self.private, self._allowance = private, allowance
        self._in_memory: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def estimate(self, requests: Sequence[Request]) -> Estimate:
        """What asking would take, leaving out what is already answered."""
        store = self._store()
        new = [request for key, request in {self._key(one): one for one in requests}.items() if key not in store]
        read, written = sum(self._sizes(new)), sum(request.max_tokens for request in new)
        return Estimate(len(new), read, written, self.price(read, written))

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        given = settings()
        if self.model.name.startswith(LOCAL_PREFIX):
            return 0.0
        if given.llm_input_price is None or given.llm_output_price is None:
            return None
        return (input_tokens * given.llm_input_price + output_tokens * given.llm_output_price) / 1e6

    def ask(
        self,
        requests: Sequence[Request],
        progress: Progress | None = None,
        check: Check | None = None,
        on_answer: Callable[[int, Answer], None] | None = None,
    ) -> list[Answer]:
        """An answer for each request, in order. `check` raises UserError for one that makes no sense."""
        progress = progress or Progress()
        progress.start(_("Asking {model}", model=self.model.name.removeprefix(LOCAL_PREFIX)), len(requests))
        answers: dict[int, Answer] = {}
        waiting: dict[str, list[int]] = {}  # Equal requests share one call.

        def deliver(position: int, answer: Answer) -> None:
            answers[position] = answer
            with self._lock:
                self.usage.answer_tokens += answer.input_tokens + answer.output_tokens
                self.usage.answer_seconds += answer.seconds
            if on_answer:
                on_answer(position, answer)
            progress.advance()

        store = self._store()
        for position, request in enumerate(requests):
            known = _recalled(store.get(self._key(request)))
            if known and not (known := _judged(request, known, check)).error:
                with self._lock:
                    self.usage.cached_calls += 1
                deliver(position, known)
            else:
                waiting.setdefault(request.digest, []).append(position)
        groups = list(waiting.values())

        def share(index: int, answer: Answer) -> None:
            for position in groups[index]:
                deliver(position, answer)

        if groups:
            self._call([requests[group[0]] for group in groups], progress, check, share)
        return [answers[position] for position in range(len(requests))]

    def _call(
        self, requests: list[Request], progress: Progress, check: Check | None, deliver: Callable[[int, Answer], None]
    ) -> None:
        room = self.model.context_tokens
        if any(size + one.max_tokens > room for size, one in zip(self._sizes(requests), requests, strict=True)):
            raise too_long(room)
        if self._allowance:
            self._allowance.reserve(len(requests))
        arriving, store = self.model.complete(requests), self._store()

        def receive() -> tuple[int, Answer] | None:
            for index, given in arriving:
                answer = _judged(requests[index], given, check)
                with self._lock:
                    self.usage.calls += 1
                    self.usage.input_tokens += answer.input_tokens
                    self.usage.output_tokens += answer.output_tokens
                if not answer.error:
                    fields = [answer.text, answer.input_tokens, answer.output_tokens, answer.temperature]
                    store[self._key(requests[index])] = json.dumps(fields).encode()
                return index, answer
            return None

        # The waiting is done on another thread, so that cancelling does not have to wait for a slow answer.
        worker, context = ThreadPoolExecutor(1), contextvars.copy_context()
        try:
            while True:
                pending = worker.submit(context.run, receive)
                while not wait([pending], CANCEL_SECONDS).done:
                    if progress.cancelled.is_set():
                        raise Cancelled
                if (arrived := pending.result()) is None:
                    return
                deliver(*arrived)
        finally:
            worker.submit(arriving.close)
            worker.shutdown(wait=False)

    def _sizes(self, requests: Sequence[Request]) -> list[int]:
        count = cache(self.model.count_tokens)
        return [count(request.stable) + count(request.question) for request in requests]

    def _store(self) -> dict[str, bytes]:
        return self._in_memory if self.private else disk.cache("answers")

    def _key(self, request: Request) -> str:
        return hashlib.sha256(f"{self.model.identity} {request.digest}".encode()).hexdigest()


def _recalled(stored: bytes | None) -> Answer | None:
    try:
        text, read, written, temperature = json.loads(stored or b"")
    except (ValueError, TypeError):
        return None
    return Answer(text, read, written, temperature, cached=True)


def _judged(request: Request, answer: Answer, check: Check | None) -> Answer:
    if answer.error:
        return answer
    if not answer.text.strip():
        return replace(answer, error=_("The model's answer was empty."))
    if isinstance(request.form, dict) and not is_json(answer.text):
        return replace(answer, error=_("The model's answer was not in the form that was asked for."))
    try:
        answer = replace(answer, value=request.read(answer.text))
        if check:
            check(request, answer.text)
    except UserError as error:
        return replace(answer, error=str(error))
    return answer
