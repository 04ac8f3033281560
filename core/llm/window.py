"""How much an endpoint really reads.

Ollama cuts a long prompt to exactly its context and answers as usual. When the answer then outgrows the context, it
drops the start of the prompt, again in silence. Neither shows in one reply, so a doubtful one is followed by the same
prompt with padding: if the server's count does not grow with it, that count is the server's limit.
"""

import math
import re
import threading
import time
from collections.abc import Callable

from .chat import ContextExceeded, Request, too_long

DEFAULT_CONTEXT = 128_000
SMALLEST_CONTEXT = 500  # A count below this says that the server does not count, not that it cuts.
MEMORY_SECONDS = 900  # The server may be restarted with another context.
_PIECES = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\n|\S")


def estimate_tokens(text: str) -> int:
    """An endpoint does not share its tokenizer, so this counts short runs of letters and digits."""
    return len(_PIECES.findall(text))


class Window:
    def __init__(self, stated: int | None, count_on_server: Callable[[str], int | None]) -> None:
        self._stated = stated or DEFAULT_CONTEXT
        self._count_on_server = count_on_server
        self._lock = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._tokens, self._proven = self._stated, 0
        self._limit: int | None = None
        self._expiry = time.monotonic() + MEMORY_SECONDS

    @property
    def tokens(self) -> int:
        """In the units of `estimate_tokens`."""
        if time.monotonic() > self._expiry:
            self._forget()
        return self._tokens

    def verify(self, request: Request, read: int, written: int, is_ollama: bool) -> None:
        """Raise ContextExceeded unless the server, which counted these tokens, kept the whole prompt in view."""
        prompt = request.prompt
        doubtful = is_ollama or (read + 1) % 256 < 2 or read < 0.6 * estimate_tokens(prompt)
        if read < SMALLEST_CONTEXT or not doubtful:
            return
        with self._lock:
            if self._limit is None and read + written >= self._proven:
                padding = max(request.max_tokens, written) + read // 8  # Enough for similar prompts too.
                counted = self._count_on_server(prompt + " a" * padding)
                self._proven = counted or read + padding  # A server that refuses a long prompt does not cut one.
                if self._proven < read + padding - 2:
                    self._limit = self._proven
            if self._limit is not None and (read >= self._limit or read + written > self._limit):
                raise self.exceeded(request, self._limit)

    def exceeded(self, request: Request, limit: int | None) -> ContextExceeded:
        """Shrink to the server's limit, or by a quarter where it named none."""
        prompt = request.prompt
        needed = estimate_tokens(prompt) + request.max_tokens
        if needed <= self._tokens:  # Otherwise a concurrent request has already done it.
            room = 0.75 * needed
            if limit:
                # Lines from all over the prompt, few enough to fit, say how the server's tokens compare with ours.
                lines = prompt.splitlines()
                sample = "\n".join(lines[:: math.ceil(len(prompt) / limit)])[:limit]
                ratio = max((self._count_on_server(sample) or limit) / max(estimate_tokens(sample), 1), 1)
                room = min(0.95 * limit / ratio, 0.9 * needed)
            # Rounded, so that the next run shortens its prompts alike and finds them in the cache.
            self._tokens = min(self._tokens, int(room) // 64 * 64)
            self._expiry = time.monotonic() + MEMORY_SECONDS
        return too_long(limit or self._tokens)
