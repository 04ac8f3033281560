"""What one endpoint accepts. Servers and models differ, so a parameter that is rejected by name is given up."""

from dataclasses import dataclass, replace
from typing import Any

from .chat import Request
from .forms import without

REASONING_TOKENS = 8000  # `max_completion_tokens` also counts the reasoning of a model that cannot turn it off.
_OPTIONAL = ("reasoning_effort", "prompt_cache_breakpoint", "store", "seed")
_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")
_LENGTHS = ("minLength", "maxLength")


@dataclass(frozen=True)
class Dialect:
    uses: frozenset[str]
    refused: frozenset[str] = frozenset()

    @classmethod
    def of(cls, host: str) -> "Dialect":
        if host.endswith((".openai.com", ".azure.com")):
            # Strict mode there takes bounds on numbers and lists, but not on the length of a string.
            return cls(frozenset({"temperature", "store", "bounds", "reasoning_effort", "prompt_cache_breakpoint"}))
        return cls(frozenset({"temperature", "store", "bounds", "lengths", "max_tokens", "seed"}))

    def arguments(self, request: Request) -> dict[str, Any]:
        opening, question = request.parts
        content: Any = opening + question
        if opening and question and "prompt_cache_breakpoint" in self.uses:
            stable = {"type": "text", "text": opening, "prompt_cache_breakpoint": {"mode": "explicit"}}
            content = [stable, {"type": "text", "text": question}]
        optional = {
            "temperature": request.temperature,
            "store": False,
            "seed": request.seed,
            "reasoning_effort": "none",
            "max_tokens": request.max_tokens,
        }
        arguments = {name: value for name, value in optional.items() if name in self.uses}
        if "max_tokens" not in self.uses:
            reasons = "reasoning_effort" not in self.uses
            arguments["max_completion_tokens"] = request.max_tokens + REASONING_TOKENS * reasons
        if request.schema:
            unknown = _LENGTHS * ("lengths" not in self.uses) + _BOUNDS * ("bounds" not in self.uses)
            schema = {"name": "answer", "strict": True, "schema": without(request.schema, "uniqueItems", *unknown)}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        return arguments | {"messages": [{"role": "user", "content": content}]}

    def after(self, complaint: str) -> "Dialect | None":
        """What to try after that complaint, or None if it names nothing that can be given up."""
        if "temperature" in complaint and "reasoning_effort" not in self.uses | self.refused:
            return replace(self, uses=self.uses | {"reasoning_effort"})
        names = {name: (name,) for name in (*_OPTIONAL, "max_tokens", "temperature")}
        for feature, words in (names | {"lengths": _LENGTHS, "bounds": _BOUNDS}).items():
            if feature in self.uses and any(word in complaint for word in words):
                return Dialect(self.uses - {feature}, self.refused | {feature})
        return None
