"""The interface between what asks a language model and what runs one."""

import hashlib
import json
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..errors import UserError
from ..i18n import _, number
from ..jobs import Progress
from .forms import Form, schema_of


@dataclass(frozen=True)
class Request:
    """One question.

    Attributes:
        stable: The prefix that many requests share. It comes first, so that it is computed once.
        question: The rest of the prompt.
        form: The shape of the answer. Without one, the answer is free text.
        temperature: From 0 to 2.
        max_tokens: The longest answer.
        sample: Requests that differ only in this are independent draws, and are cached apart.
    """

    stable: str
    question: str
    form: type[Form] | None = None
    temperature: float = 0.0
    max_tokens: int = 500
    sample: int = 0

    @property
    def schema(self) -> dict[str, Any] | None:
        return schema_of(self.form) if self.form else None

    @property
    def digest(self) -> str:
        fields = [self.stable, self.question, self.schema, float(self.temperature), self.max_tokens, self.sample]
        return hashlib.sha256(json.dumps(fields).encode()).hexdigest()

    @property
    def seed(self) -> int:
        return int(self.digest[:7], 16)

    @property
    def parts(self) -> tuple[str, str]:
        """The two halves of the one message that is sent. Users' text cannot spell a chat template's own markers."""
        opening = f"{self.stable}\n\n" if self.stable else ""
        return opening.replace("<|", "< |"), self.question.replace("<|", "< |")

    @property
    def prompt(self) -> str:
        return "".join(self.parts)

    def read(self, reply: str) -> Any:
        """The reply in this request's form. Raises UserError where it does not fit."""
        return self.form.read(reply, self.prompt) if self.form else None


@dataclass(frozen=True)
class Answer:
    """A reply, or in `error` the reason why there is none."""

    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    temperature: float | None = None  # As applied; None where the model takes none.
    cached: bool = False
    error: str = ""
    seconds: float = 0  # Its share of the time that its run took.
    value: Any = field(default=None, compare=False)  # The reply as the request's form read it.


class ContextExceeded(UserError):
    """A prompt does not fit, or the server cut it. By then the model's `context_tokens` has been corrected."""


def too_long(context: int) -> ContextExceeded:
    message = _(
        "The prompt does not fit the model's context of about {tokens} tokens. Choose a model with a longer context, "
        "or raise BALLOTCAST_LLM_CONTEXT and the server's own limit (for Ollama, OLLAMA_CONTEXT_LENGTH).",
        tokens=number(context),
    )
    return ContextExceeded(message)


def cut_short(request: Request) -> str:
    return _("The answer was cut off at its limit of {tokens} tokens.", tokens=number(request.max_tokens))


class ChatModel(Protocol):
    name: str  # As in BALLOTCAST_LLM.
    destination: str  # The host that prompts go to, or "" where they stay on this machine.
    identity: str  # Tells models apart in the cache. It never holds a key.
    thinking_tokens: int  # What a call may write beyond its `max_tokens`, if the model cannot stop thinking.

    @property
    def caution(self) -> str:
        """Why not to trust this model, if there is a reason."""

    @property
    def context_tokens(self) -> int:
        """Room for the prompt and the answer together, in the units of `count_tokens`."""

    def count_tokens(self, text: str) -> int: ...

    def prepare(self, progress: Progress) -> None:
        """Download what is missing."""

    def complete(
        self, requests: Sequence[Request], cancelled: threading.Event
    ) -> Generator[tuple[int, Answer], None, None]:
        """Answer many requests at once, yielding each one's position and answer as it arrives.

        What fails one request (a refusal, a time-out) is an Answer with `error`. What would fail them all
        (a wrong key, an unknown model, a cut prompt) is raised as a UserError.
        Once `cancelled` is set, nothing new is started, but what is under way is still yielded.
        """
