"""A model behind any OpenAI-compatible endpoint."""

import contextvars
import re
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from typing import Any

from ..errors import UserError
from ..i18n import _
from .chat import Answer, Request, cut_short, is_json
from .client import OPENAI_URL, affects_every_call, checked_host, connect, describe, not_an_endpoint
from .dialect import Dialect
from .window import Window, estimate_tokens

FAILURES_IN_A_ROW = 12  # Then the server is down, and the remaining calls would only wait to fail.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|prompt is too long", re.IGNORECASE)
_STATED_LIMIT = re.compile(r"(?:n_ctx'?:|context length is|maximum model length of|limit of) (\d+)")
_SIZE_IN_NAME = re.compile(r"smollm|tinyllama|(?<![\d.a-z])(\d{2,3}m|[0-2](\.\d+)?b)\b", re.IGNORECASE)


class EndpointModel:
    def __init__(
        self, name: str, base_url: str, api_key: str, context: int | None, concurrency: int, timeout: float
    ) -> None:
        self._host = checked_host(base_url, api_key)
        self.name = name
        # Even a server on this machine may pass prompts on, so it is named like any other.
        self.destination = self._host
        self.identity = f"{(base_url or OPENAI_URL).rstrip('/')} {name}"
        self._base_url, self._api_key, self._timeout, self._concurrency = base_url, api_key, timeout, concurrency
        self._slots = threading.Semaphore(concurrency)  # Shared by everyone who uses this model.
        self._dialects: dict[float, Dialect] = {}  # By temperature: a server may take some and not others.
        self._window = Window(context, self._count_on_server)

    @property
    def caution(self) -> str:
        if not _SIZE_IN_NAME.search(self.name):
            return ""
        return _("Going by its name, this model is too small to trust: expect answers close to noise.")

    @property
    def context_tokens(self) -> int:
        return self._window.tokens

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def complete(self, requests: Sequence[Request]) -> Generator[tuple[int, Answer], None, None]:
        stopped = threading.Event()
        fatal: list[UserError] = []
        outages: list[str] = []

        def work(request: Request) -> Answer | None:
            with self._slots:
                try:
                    return None if stopped.is_set() else self._answer(request, outages)
                except UserError as error:
                    fatal.append(error)
                    stopped.set()
                    return None

        pool = ThreadPoolExecutor(self._concurrency)
        try:
            calls = {pool.submit(contextvars.copy_context().run, work, one): at for at, one in enumerate(requests)}
            # Calls that are under way when another fails are paid for, so their answers are still handed over.
            for call in as_completed(calls):
                if answer := call.result():
                    yield calls[call], answer
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)
        if fatal:
            raise fatal[0]

    def _answer(self, request: Request, outages: list[str]) -> Answer:
        import openai

        try:
            reply, temperature = self._call(request)
        except openai.APIError as error:
            if _TOO_LONG.search(str(error.body)):
                stated = _STATED_LIMIT.search(str(error.body))
                raise self._window.exceeded(request, int(stated[1]) if stated else None) from error
            outages.append(describe(error, self._api_key))
            if affects_every_call(error) or len(outages) >= FAILURES_IN_A_ROW:
                raise UserError(describe(error, self._api_key)) from error
            return Answer(error=describe(error, self._api_key))
        outages.clear()
        choice = reply.choices[0]
        text = choice.message.content or ""
        read, written = _usage(reply)
        self._window.verify(request, read, written, is_ollama=reply.system_fingerprint == "fp_ollama")
        problem = ""
        if choice.message.refusal or choice.finish_reason == "content_filter":
            problem = _("The model refused to answer.")
        # Some servers pad a finished JSON answer with white space up to the limit.
        elif choice.finish_reason == "length" and not (request.schema and is_json(text)):
            problem = cut_short(request)
        read = read or estimate_tokens("".join(request.parts))
        return Answer(text, read, written or estimate_tokens(text), temperature, error=problem)

    def _call(self, request: Request) -> tuple[Any, float | None]:
        """The server's reply, and the temperature if it took one."""
        import openai

        dialect = self._dialects.get(request.temperature) or Dialect.of(self._host)
        while True:
            arguments = dialect.arguments(request)
            try:
                reply = self._client.chat.completions.create(model=self.name, **arguments)
                if not isinstance(reply.choices[0].message.content, str | None):
                    raise UserError(not_an_endpoint())
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                simpler = None if _TOO_LONG.search(str(error.body)) else dialect.after(str(error.body))
                if simpler is None:
                    raise
                dialect = simpler
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise UserError(not_an_endpoint()) from error
            else:
                self._dialects[request.temperature] = dialect
                return reply, arguments.get("temperature")

    def _count_on_server(self, text: str) -> int | None:
        """None where the server refuses the text as too long."""
        import openai

        try:
            return _usage(self._call(Request("", text, max_tokens=1))[0])[0]
        except openai.APIError as error:
            if _TOO_LONG.search(str(error.body)):
                return None
            raise UserError(describe(error, self._api_key)) from error

    @cached_property
    def _client(self) -> Any:
        return connect(self._base_url, self._api_key, self._timeout)


def _usage(reply: Any) -> tuple[int, int]:
    return (reply.usage.prompt_tokens or 0, reply.usage.completion_tokens or 0) if reply.usage else (0, 0)
