"""JSON schemas in the form that servers enforce."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Schema = dict[str, Any]


def closed(schema: Schema) -> Schema:
    """A copy whose objects allow no further keys, as OpenAI and Anthropic demand."""
    copy = deepcopy(schema)
    for part in _objects(copy):
        if "properties" in part:
            part.setdefault("additionalProperties", False)
    return copy


def is_strict(schema: Schema) -> bool:
    """Whether OpenAI's strict mode takes it: every key is required, and there are no others."""
    return all(
        part.get("additionalProperties") is False and set(part.get("required", ())) == set(part.get("properties", ()))
        for part in _objects(schema)
    )


def _objects(schema: object) -> Iterator[Schema]:
    if not isinstance(schema, dict):
        return
    if schema.get("type") == "object":
        yield schema
    named = [part for key in ("properties", "$defs") for part in schema.get(key, {}).values()]
    listed = [part for key in ("anyOf", "allOf", "oneOf", "prefixItems") for part in schema.get(key, ())]
    for part in (*named, *listed, schema.get("items")):
        yield from _objects(part)
