"""A model behind any OpenAI-compatible endpoint."""

import re
import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..text.web import is_web_address
from .calls import Calls
from .chat import Answer, Request, cut_short
from .dialect import Dialect
from .failures import CallFailed
from .forms import is_json
from .providers import AZURE, full_address, is_tiny, provider_at
from .replies import Reply
from .window import Window, estimate_tokens

if TYPE_CHECKING:
    from .client import Client

FAILURES_IN_A_ROW = 12  # Then the server is down, and the remaining calls would only wait to fail.
_LISTING_SECONDS = 15
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[\da-f:.]*:[\da-f:.]+")  # A name, or an IP address.


class EndpointModel:
    thinking_tokens = 8000

    def __init__(
        self, name: str, base_url: str, api_key: str, context: int | None, concurrency: int, timeout: float
    ) -> None:
        self.name = name
        # Even a server on this machine may pass prompts on, so it is named like any other.
        self.destination = _checked_host(base_url, api_key)
        self.identity = f"{full_address(base_url)} {name}"
        self._base_url, self._api_key, self._timeout = base_url, api_key, timeout
        self._calls = Calls(concurrency)
        self._dialects: dict[float, Dialect] = {}  # By temperature: a server may take some and not others.
        self._thinks = False
        self._window = Window(context, self._count_on_server)

    @property
    def caution(self) -> str:
        if not is_tiny(self.name):
            return ""
        return _("Going by its name, this model is too small to trust: expect answers close to noise.")

    @property
    def context_tokens(self) -> int:
        return self._window.tokens

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def prepare(self, progress: Progress) -> None:
        """There is nothing to download."""

    def complete(
        self, requests: Sequence[Request], cancelled: threading.Event
    ) -> Generator[tuple[int, Answer], None, None]:
        return self._calls.run(requests, partial(self._answer, failed_in_a_row=[]), cancelled)

    def _answer(self, request: Request, failed_in_a_row: list[CallFailed]) -> Answer:
        try:
            replies, temperature = self._ask(request)
        except CallFailed as failure:
            if failure.too_long:
                raise self._window.exceeded(request, failure.stated_limit) from failure
            failed_in_a_row.append(failure)
            if failure.affects_all or len(failed_in_a_row) >= FAILURES_IN_A_ROW:
                raise
            return Answer(error=str(failure))
        failed_in_a_row.clear()
        reply = replies[-1]
        self._window.verify(request, reply.input_tokens, reply.output_tokens, is_ollama=reply.from_ollama)
        problem = ""
        if reply.refused:
            problem = _("The model refused to answer.")
        elif _is_cut(request, reply):
            problem = cut_short(request)
        read = sum(one.input_tokens or estimate_tokens(request.prompt) for one in replies)
        written = sum(one.output_tokens or estimate_tokens(one.text) for one in replies)
        return Answer(reply.text, read, written, temperature, error=problem)

    def _ask(self, request: Request) -> tuple[list[Reply], float | None]:
        """The replies, of which there are two if thinking used up the first, and the temperature that was applied."""
        dialect = replace(self._dialect(request), thinks=self._thinks)
        reply, temperature = self._send(request, dialect)
        # A token is at least a character, so a shorter text means that tokens went on hidden thinking.
        thought = reply.shows_thinking or len(reply.text) < request.max_tokens
        if dialect.needs_thinking_room or not (_is_cut(request, reply) and thought):
            return [reply], temperature
        self._thinks = True
        second, temperature = self._send(request, replace(self._dialect(request), thinks=True))
        return [reply, second], temperature

    def _dialect(self, request: Request) -> Dialect:
        return self._dialects.get(request.temperature) or Dialect.of(provider_at(self._base_url), self.name)

    def _send(self, request: Request, dialect: Dialect) -> tuple[Reply, float | None]:
        spare = self.context_tokens - estimate_tokens(request.prompt) - request.max_tokens
        while True:
            arguments = dialect.arguments(request, max(min(self.thinking_tokens, spare), 0))
            try:
                reply = self._client.chat(self.name, arguments)
            except CallFailed as failure:
                simpler = None if failure.too_long else dialect.after(failure.complaint)
                if simpler is None:
                    raise
                dialect = simpler
            else:
                self._dialects[request.temperature] = replace(dialect, thinks=False)
                return reply, arguments.get("temperature")

    def _count_on_server(self, text: str) -> int | None:
        """None where the server refuses the text as too long."""
        probe = Request("", text, max_tokens=1)
        try:
            return self._send(probe, self._dialect(probe))[0].input_tokens
        except CallFailed as failure:
            if failure.too_long:
                return None
            raise

    @cached_property
    def _client(self) -> "Client":
        from .client import Client

        return Client(self._base_url, self._api_key, self._timeout)


def list_models(base_url: str, api_key: str) -> list[str]:
    """The names of the chat models that an endpoint offers."""
    from .client import Client

    _checked_host(base_url, api_key)
    with closing(Client(base_url, api_key, _LISTING_SECONDS)) as client:
        return client.models()


def _checked_host(base_url: str, api_key: str) -> str:
    """The endpoint's host, once the address and the key look usable."""
    address, provider = full_address(base_url), provider_at(base_url)
    if not is_web_address(address) or not _HOST.fullmatch(str(urlsplit(address).hostname)):
        raise UserError(_("The endpoint (OPENAI_BASE_URL) must be an address like http://localhost:11434/v1."))
    if address == AZURE.address:
        raise UserError(_("In the address, replace YOUR-RESOURCE with the name of your Azure resource."))
    if provider.needs_key and not api_key.strip():
        raise UserError(_("{provider} needs an API key (OPENAI_API_KEY).", provider=provider.name))
    if not (api_key.isascii() and api_key.strip().isprintable()):
        raise UserError(_("The API key has characters that no key has. Paste it again."))
    return str(urlsplit(address).hostname)


def _is_cut(request: Request, reply: Reply) -> bool:
    # Some servers pad a finished JSON answer with white space up to the limit.
    return reply.finish_reason == "length" and not (request.form and is_json(reply.text))
