"""The OpenAI SDK's client, held to one endpoint, one key and a deadline. Importing it takes a second."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import httpx2
import openai

from . import failures
from .providers import ANTHROPIC, chat_models, full_address, provider_at
from .replies import Reply, read_reply

CONNECT_SECONDS = 5
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
_RAW_REPLY = "x-stainless-raw-response"  # The SDK reads this one back, to know that it must not parse.


class Client:
    """Its methods raise CallFailed."""

    def __init__(self, base_url: str, api_key: str, timeout: float) -> None:
        self._api_key, self._provider = api_key.strip(), provider_at(base_url)
        self._sdk = openai.OpenAI(
            base_url=full_address(base_url),
            api_key="set-per-request",
            timeout=openai.Timeout(timeout, connect=CONNECT_SECONDS),
            http_client=_HttpClient(follow_redirects=False, event_hooks={"request": [self._set_headers]}),
        )

    def chat(self, model: str, arguments: dict[str, Any]) -> Reply:
        with self._plain_errors():
            body = self._sdk.chat.completions.with_raw_response.create(model=model, **arguments).text
        return read_reply(body, self._api_key)

    def models(self) -> list[str]:
        with self._plain_errors():
            try:
                return chat_models(
                    [model.id for model in self._sdk.with_options(max_retries=0).models.list().data or []]
                )
            except (AttributeError, TypeError, ValueError) as error:
                raise failures.not_an_endpoint() from error

    def close(self) -> None:
        self._sdk.close()

    def _set_headers(self, request: httpx2.Request) -> None:
        # The SDK adds headers from OPENAI_* variables, which were not set for this endpoint.
        for name in set(request.headers) - _HEADERS - {_RAW_REPLY}:
            del request.headers[name]
        # Anthropic's list of models belongs to its own API, not to its compatible layer.
        if self._provider is ANTHROPIC and request.method == "GET":
            request.headers.update({"x-api-key": self._api_key, "anthropic-version": "2023-06-01"})
        elif self._api_key:
            request.headers["authorization"] = f"Bearer {self._api_key}"

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            raise failures.from_status(error.status_code, error.body, self._api_key) from error
        except openai.APIError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise failures.unreachable() from error
            raise failures.broken_off() from error


class _HttpClient(openai.DefaultHttpxClient):
    """The time-out holds for the whole reply, not for each byte. It is not retried, which would pay twice."""

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        deadline = time.monotonic() + request.extensions["timeout"]["read"]
        options["stream"] = True
        try:
            with closing(super().send(request, **options)) as response:
                response.stream = _TimedStream(response.stream, deadline)
                response.read()
        except (httpx2.ReadTimeout, httpx2.WriteTimeout) as error:
            raise failures.timed_out() from error
        return response


class _TimedStream(httpx2.SyncByteStream):
    def __init__(self, stream: Any, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise failures.timed_out()
            yield chunk

    def close(self) -> None:
        self._stream.close()
