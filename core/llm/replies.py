"""Reading a chat completion, in the shapes that providers give it."""

import json
from dataclasses import dataclass
from typing import Any

from . import failures
from .forms import valid_unicode


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str
    refused: bool
    shows_thinking: bool
    input_tokens: int  # 0 where the server does not say.
    output_tokens: int  # Thinking included.
    from_ollama: bool


def read_reply(body: str, api_key: str) -> Reply:
    """Raises CallFailed, also for an error that came with status 200, as OpenRouter's do."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise (failures.broken_off() if body.strip()[:1] in ("", "{") else failures.not_an_endpoint()) from error
    if not isinstance(document, dict) or not {"choices", "error"} & set(document):
        raise failures.not_an_endpoint()
    choices = document.get("choices")
    choice = _object(choices[0]) if isinstance(choices, list) and choices else {}
    if problem := document.get("error") or choice.get("error"):
        raise failures.from_status(_count(_object(problem).get("code")) or 400, problem, api_key)
    message, usage = _object(choice.get("message")), _object(document.get("usage"))
    content = message.get("content")
    # Mistral's reasoning models answer in chunks of the types "thinking" and "text".
    chunks: list[dict[str, Any]] = (
        list(map(_object, content)) if isinstance(content, list) else [{"type": "text", "text": content}]
    )
    text = "".join(one["text"] for one in chunks if one.get("type") == "text" and isinstance(one.get("text"), str))
    read, written = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    # Gemini counts thinking in the total alone.
    uncounted = max(_count(usage.get("total_tokens")) - read - written, 0) if read else 0
    signs_of_thinking = (
        message.get("reasoning"),
        message.get("reasoning_content"),
        _object(usage.get("completion_tokens_details")).get("reasoning_tokens"),
        uncounted,
        "<think" in text,
        any(one.get("type") == "thinking" for one in chunks),
    )
    return Reply(
        text=valid_unicode(text),
        finish_reason=str(choice.get("finish_reason")),
        refused=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
        shows_thinking=any(signs_of_thinking),
        input_tokens=read,
        output_tokens=written + uncounted,
        from_ollama=document.get("system_fingerprint") == "fp_ollama",
    )


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _count(value: Any) -> int:
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e9 else 0
