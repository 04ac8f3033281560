"""Asking a model: the cache, spending and progress, written once for forecasts and simulations."""

import contextvars
import hashlib
import heapq
import json
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cache

from .. import disk
from ..errors import UserError
from ..i18n import _, ngettext, number
from ..jobs import Cancelled, Progress
from ..settings import settings
from .allowance import Allowance
from .chat import Answer, ChatModel, Request, too_long
from .forms import valid_unicode
from .weights import LOCAL_PREFIX

CANCEL_SECONDS = 0.2
_CACHE_WRITE_RATE = 1.25  # Of the input price, at OpenAI and Anthropic.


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
    output_tokens: int  # At most, without thinking.
    price: float | None  # At most, with thinking, second tries and cache writes.
    usual_price: float | None = None  # Without those.
    thinking_tokens: int = 0  # At most.

    def describe(self) -> str:
        if not self.calls:
            return _("Every answer is already here, so this costs nothing.")
        sentences = [
            ngettext(
                "{count} call, with about {read} tokens in and at most {written} out.",
                "{count} calls, with about {read} tokens in and at most {written} out.",
                self.calls,
                read=number(self.input_tokens),
                written=number(self.output_tokens),
            )
        ]
        if self.thinking_tokens:
            more = number(self.thinking_tokens)
            sentences.append(_("A model that cannot stop thinking may write up to {tokens} more.", tokens=more))
        if self.price is None:
            sentences.append(
                _(
                    "For a price, enter the model's prices when you connect it, "
                    "or set BALLOTCAST_LLM_INPUT_PRICE and BALLOTCAST_LLM_OUTPUT_PRICE."
                )
            )
        elif self.price:
            prices = {"usual": _cents_up(self.usual_price or 0), "most": _cents_up(self.price)}
            sentences.append(_("Price: about {usual}, and at most {most} with thinking and cache writes.", **prices))
        else:
            sentences.append(_("It is free."))
        return " ".join(sentences)


class Llm:
    """A model with a cache in front.

    Args:
        model: From `open_model`.
        private: No prompt or answer is read from or written to the disk.
        allowance: The visitor's caps that its calls count against.
        prices: Per million tokens, in and out, in place of the settings'.
    """

    def __init__(
        self,
        model: ChatModel,
        *,
        private: bool = False,
        allowance: Allowance | None = None,
        prices: tuple[float, float] | None = None,
    ) -> None:
        self.model = model
        self.usage = Usage()
        self.private, self._allowance = private, allowance
        self._prices = prices
        self._in_memory: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def estimate(self, requests: Sequence[Request]) -> Estimate:
        """What asking would take, leaving out what is already answered."""
        store = self._store()
        new = [request for key, request in {self._key(one): one for one in requests}.items() if key not in store]
        sizes, limits = self._sizes(new), [request.max_tokens for request in new]
        read, written, thinking = sum(sizes), sum(limits), self.model.thinking_tokens * len(new)
        # The first calls may be sent twice, before it is known that the model needs room to think.
        first = settings().llm_concurrency if thinking else 0
        most_read = _CACHE_WRITE_RATE * (read + sum(heapq.nlargest(first, sizes)))
        most_written = written + thinking + sum(heapq.nlargest(first, limits))
        return Estimate(
            len(new), read, written, self.price(most_read, most_written), self.price(read, written), thinking
        )

    def price(self, input_tokens: float, output_tokens: float) -> float | None:
        if self.model.name.startswith(LOCAL_PREFIX):
            return 0.0
        input_price, output_price = self._prices or (settings().llm_input_price, settings().llm_output_price)
        if input_price is None or output_price is None:
            return None
        return (input_tokens * input_price + output_tokens * output_price) / 1e6

    def cached(self, request: Request) -> Answer | None:
        """The answer that this request already has, without a call."""
        stored = _from_cache(self._store().get(self._key(request)))
        answer = stored and _with_value(request, stored)
        return answer if answer and not answer.error else None

    def ask(
        self,
        requests: Sequence[Request],
        progress: Progress | None = None,
        on_answer: Callable[[int, Answer], None] | None = None,
    ) -> list[Answer]:
        """An answer for each request, in order. One that does not fit its form has an `error`."""
        progress = progress or Progress()
        self.model.prepare(progress)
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

        for position, request in enumerate(requests):
            if known := self.cached(request):
                self._count(known)
                deliver(position, known)
            else:
                waiting.setdefault(request.digest, []).append(position)
        groups = list(waiting.values())

        def share(index: int, answer: Answer) -> None:
            for position in groups[index]:
                deliver(position, answer)

        if groups:
            self._call([requests[group[0]] for group in groups], progress, share)
        return [answers[position] for position in range(len(requests))]

    def _call(self, requests: list[Request], progress: Progress, deliver: Callable[[int, Answer], None]) -> None:
        room = self.model.context_tokens
        if any(size + one.max_tokens > room for size, one in zip(self._sizes(requests), requests, strict=True)):
            raise too_long(room)
        if self._allowance:
            self._allowance.reserve(len(requests))
        cancelled, last_arrival = threading.Event(), time.monotonic()
        arriving, store = self.model.complete(requests, cancelled), self._store()

        def receive() -> tuple[int, Answer] | None:
            nonlocal last_arrival
            for index, given in arriving:
                answer = replace(_with_value(requests[index], given), seconds=time.monotonic() - last_arrival)
                last_arrival = time.monotonic()
                self._count(answer)
                if not answer.error:
                    fields = [
                        answer.text,
                        answer.input_tokens,
                        answer.output_tokens,
                        answer.temperature,
                        answer.seconds,
                    ]
                    store[self._key(requests[index])] = json.dumps(fields).encode()
                return index, answer
            return None

        def keep_the_rest() -> None:
            while receive():
                pass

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
            # Calls under way are paid for, so their answers still go into the cache.
            cancelled.set()
            worker.submit(context.run, keep_the_rest)
            worker.shutdown(wait=False)

    def _count(self, answer: Answer) -> None:
        with self._lock:
            if answer.cached:
                self.usage.cached_calls += 1
            else:
                self.usage.calls += 1
                self.usage.input_tokens += answer.input_tokens
                self.usage.output_tokens += answer.output_tokens

    def _sizes(self, requests: Sequence[Request]) -> list[int]:
        count = cache(self.model.count_tokens)
        return [count(request.stable) + count(request.question) for request in requests]

    def _store(self) -> dict[str, bytes]:
        return self._in_memory if self.private else disk.cache("answers")

    def _key(self, request: Request) -> str:
        return hashlib.sha256(f"{self.model.identity} {request.digest}".encode()).hexdigest()


def _cents_up(price: float) -> str:
    return number(math.ceil(price * 100) / 100, 2)


def _from_cache(stored: bytes | None) -> Answer | None:
    try:
        text, read, written, temperature, *seconds = json.loads(stored or b"")
    except (ValueError, TypeError):
        return None
    return Answer(valid_unicode(text), read, written, temperature, cached=True, seconds=sum(seconds))


def _with_value(request: Request, answer: Answer) -> Answer:
    if answer.error:
        return answer
    if not answer.text.strip():
        return replace(answer, error=_("The model's answer was empty."))
    try:
        return replace(answer, value=request.read(answer.text))
    except UserError as error:
        return replace(answer, error=str(error))
