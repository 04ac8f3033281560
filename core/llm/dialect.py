"""What one endpoint accepts. Servers and models differ, so a parameter that is rejected by name is given up."""

import json
from dataclasses import dataclass, replace
from typing import Any

from .chat import Request
from .forms import without
from .providers import ANTHROPIC, AZURE, GEMINI, MISTRAL, OPENAI, Provider

_LENGTHS = ("minLength", "maxLength")
_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")
# The words by which a server's complaint names each feature, in the order in which they are given up.
_COMPLAINTS = (
    ("reasoning_effort", ("reasoning_effort",)),
    ("prompt_cache_breakpoint", ("prompt_cache_breakpoint",)),
    ("store", ("store",)),
    ("seed", ("seed",)),
    ("max_tokens", ("max_completion_tokens",)),
    ("temperature", ("temperature",)),
    ("lengths", _LENGTHS),
    ("bounds", _BOUNDS),
    ("response_format", ("response_format", "json_schema")),
    ("reasoning_effort", ("reasoning", "think")),
)
_COMMON = frozenset({"temperature", "reasoning_effort", "response_format", "bounds"})
_FEATURES = {
    # Strict mode there takes bounds on numbers and lists, but not on the length of a string.
    OPENAI: _COMMON | {"store", "prompt_cache_breakpoint"},
    AZURE: _COMMON | {"store", "prompt_cache_breakpoint"},
    ANTHROPIC: frozenset({"temperature", "max_tokens"}),
    GEMINI: _COMMON | {"lengths", "max_tokens"},
    MISTRAL: _COMMON | {"lengths", "max_tokens"},
}
_ANY_SERVER = _COMMON | {"lengths", "max_tokens", "store", "seed"}


@dataclass(frozen=True)
class Dialect:
    features: frozenset[str]
    is_claude: bool = False  # Anthropic's layer ignores a schema and caps the temperature at 1, both in silence.
    thinks: bool = False  # Whether the model has been seen to think, though it was asked not to.

    @classmethod
    def of(cls, provider: Provider, model: str) -> "Dialect":
        return cls(_FEATURES.get(provider, _ANY_SERVER), provider is ANTHROPIC or "claude" in model.lower())

    @property
    def needs_thinking_room(self) -> bool:
        # OpenAI's models think unless they take `reasoning_effort`.
        return self.thinks or not self.features & {"max_tokens", "reasoning_effort"}

    def arguments(self, request: Request, thinking_tokens: int) -> dict[str, Any]:
        optional = {
            "temperature": min(request.temperature, 1.0) if self.is_claude else request.temperature,
            "store": False,
            "seed": request.seed,
            "reasoning_effort": "none",
        }
        arguments: dict[str, Any] = {name: value for name, value in optional.items() if name in self.features}
        limit = "max_tokens" if "max_tokens" in self.features else "max_completion_tokens"
        arguments[limit] = request.max_tokens + (thinking_tokens if self.needs_thinking_room else 0)
        if request.schema and "response_format" in self.features:
            schema = {"name": "answer", "strict": True, "schema": without(request.schema, *self._unknown_keywords())}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        return arguments | {"messages": [{"role": "user", "content": self._content(request)}]}

    def after(self, complaint: str) -> "Dialect | None":
        """What to try after that complaint, or None if it names nothing that can be given up."""
        for feature, words in _COMPLAINTS:
            if feature in self.features and any(word.lower() in complaint.lower() for word in words):
                return replace(self, features=self.features - {feature})
        return None

    def _content(self, request: Request) -> Any:
        opening, question = request.parts
        if request.schema and (self.is_claude or "response_format" not in self.features):
            question += f"\nReply with one JSON object that follows this schema: {json.dumps(request.schema)}"
        if opening and question and "prompt_cache_breakpoint" in self.features:
            stable = {"type": "text", "text": opening, "prompt_cache_breakpoint": {"mode": "explicit"}}
            return [stable, {"type": "text", "text": question}]
        return opening + question

    def _unknown_keywords(self) -> list[str]:
        keywords = ["uniqueItems"]
        if "lengths" not in self.features:
            keywords += _LENGTHS
        if "bounds" not in self.features:
            keywords += _BOUNDS
        return keywords
