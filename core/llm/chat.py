"""The interface between what asks a language model and what runs one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ..errors import UserError


@dataclass(frozen=True)
class Request:
    """One question. `stable` is what many requests share: it comes first, so that it is computed once."""

    stable: str
    question: str
    schema: dict[str, Any] | None = None  # A JSON schema with every property required, as strict servers demand.
    temperature: float = 0.0
    max_tokens: int = 500
    sample: int = 0  # Requests that differ only in this are independent draws, and are cached apart.


@dataclass(frozen=True)
class Answer:
    """A reply, or in `error` the reason why there is none."""

    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    temperature: float | None = None  # As applied; None where the model takes none.
    cached: bool = False
    error: str = ""


class ContextExceeded(UserError):
    """A prompt does not fit, or the server cut it. By then the model's `context_tokens` has been corrected."""


class ChatModel(Protocol):
    name: str  # As in BALLOTCAST_LLM.
    destination: str  # The host that prompts go to, or "" where they stay on this machine.
    identity: str  # Tells models apart in the cache. It never holds a key.
    caution: str  # Why not to trust this model, or "".

    @property
    def context_tokens(self) -> int:
        """Room for the prompt and the answer together, in the units of `count_tokens`."""

    def count_tokens(self, text: str) -> int: ...

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[int, Answer]]:
        """Answer many requests at once, yielding each one's position and answer as it arrives.

        What fails one request (a refusal, a time-out) is an Answer with `error`. What would fail them all
        (a wrong key, an unknown model, a cut prompt) is raised as a UserError. Closing the iterator stops the work.
        """
