"""The form of an answer: one pydantic model gives both the schema that is sent and the reading of the reply."""

import json
import math
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from ..errors import UserError
from ..i18n import _

_MOST_JSON_STARTS = 200
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
# What strict servers understand. Titles, descriptions and defaults would only cost tokens.
_KEYWORDS = ("type", "items", "enum", "minimum", "maximum", "maxLength", "minItems", "maxItems", "uniqueItems")


class Form(BaseModel):
    """Subclass it with the answer's fields, in the order in which the model should write them.

    Every field is asked for, but a reply may leave out one that has a default. To fail an answer that makes no
    sense, raise UserError in a validator, whose `info.context` is the prompt.
    """

    @classmethod
    def read(cls, reply: str, prompt: str = "") -> Self:
        """The last JSON object in the reply that fits, also in a code fence or after a sentence."""
        for candidate in reversed(list(_json_objects(without_thinking(reply)))):
            try:
                return cls.model_validate(candidate, context=prompt)
            except ValidationError:
                continue
        raise UserError(_("The model's answer was not in the form that was asked for."))

    @classmethod
    def read_all(cls, reply: str) -> list[Self]:
        """Every JSON object that fits, alone or inside others. A reply that was cut off gives those that are whole."""
        found, waiting = [], deque(_json_objects(without_thinking(reply)))
        while waiting:
            candidate = waiting.popleft()
            try:
                found.append(cls.model_validate(candidate))
            except ValidationError:
                if isinstance(candidate, dict | list):
                    waiting.extend(candidate.values() if isinstance(candidate, dict) else candidate)
        return found


def asked_for(**keywords: Any) -> Any:
    """JSON Schema keywords that are sent but not checked on reading: `Annotated[str, asked_for(maxLength=600)]`."""
    return Field(json_schema_extra=keywords)


def _rounded(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("not a number")
    return round(value) if isinstance(value, float) and math.isfinite(value) else value


# Models that no schema constrains also write 120.5 or "120".
WholeNumber = Annotated[int, BeforeValidator(_rounded)]


@lru_cache(maxsize=256)
def schema_of(form: type[Form]) -> dict[str, Any]:
    """The form's JSON schema as strict servers demand it: every property required, and no others allowed."""
    schema = form.model_json_schema()

    def strict(part: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        kept = {keyword: part[keyword] for keyword in _KEYWORDS if keyword in part}
        if "items" in kept:
            kept["items"] = strict(kept["items"])
        if "properties" in part:
            properties = {name: strict(field) for name, field in part["properties"].items()}
            kept |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return kept

    return strict(schema)


def without(schema: dict[str, Any], *keywords: str) -> dict[str, Any]:
    """The schema with those constraints moved into descriptions, for servers that know only part of JSON Schema."""
    kept = {key: value for key, value in schema.items() if key not in keywords}
    if moved := [f"{key}: {schema[key]}" for key in keywords if key in schema]:
        kept["description"] = f"({', '.join(moved)})"
    if "properties" in kept:
        kept["properties"] = {name: without(part, *keywords) for name, part in kept["properties"].items()}
    if "items" in kept:
        kept["items"] = without(kept["items"], *keywords)
    return kept


def without_thinking(reply: str) -> str:
    """Some servers leave a model's thinking in the reply, between <think> tags."""
    return _THINKING.sub("", reply)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def valid_unicode(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or page can hold."""
    return text.encode(errors="replace").decode()


def _json_objects(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    for _attempt in range(_MOST_JSON_STARTS):
        start = text.find("{", position)
        if start < 0:
            return
        try:
            value, position = decoder.raw_decode(text, start)
            yield json.loads(valid_unicode(json.dumps(value, ensure_ascii=False)))
        except (ValueError, RecursionError):
            position = start + 1
