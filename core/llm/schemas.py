"""Answer schemas, for servers that know only part of JSON Schema."""

from typing import Any


def without(schema: dict[str, Any], *keywords: str) -> dict[str, Any]:
    """The schema with those constraints moved into descriptions, where a capable model still heeds them."""
    kept = {key: value for key, value in schema.items() if key not in keywords}
    if moved := [f"{key}: {schema[key]}" for key in keywords if key in schema]:
        kept["description"] = f"{schema.get('description', '')} ({', '.join(moved)})".strip()
    if "properties" in kept:
        kept["properties"] = {name: without(part, *keywords) for name, part in kept["properties"].items()}
    if "items" in kept:
        kept["items"] = without(kept["items"], *keywords)
    return kept
