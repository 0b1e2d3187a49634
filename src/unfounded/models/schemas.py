"""JSON schemas in the form that servers enforce."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Schema = dict[str, Any]

_BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)


def closed(schema: Schema) -> Schema:
    """A copy whose objects allow no further keys, as OpenAI and Anthropic demand."""
    copy = deepcopy(schema)
    for part in _parts(copy):
        if "properties" in part:
            part.setdefault("additionalProperties", False)
    return copy


def without_bounds(schema: Schema) -> Schema:
    """A copy that Anthropic takes, which enforces no bounds on numbers and lengths. They become descriptions."""
    copy = deepcopy(schema)
    for part in _parts(copy):
        if bounds := [f"{name}: {part.pop(name)}" for name in _BOUNDS if name in part]:
            part["description"] = f"{part.get('description', '')} ({', '.join(bounds)})".lstrip()
    return copy


def is_strict(schema: Schema) -> bool:
    """Whether OpenAI's strict mode takes it: every key is required, and there are no others."""
    return all(
        part.get("additionalProperties") is False and set(part.get("required", ())) == set(part.get("properties", ()))
        for part in _parts(schema)
        if part.get("type") == "object"
    )


def _parts(schema: object) -> Iterator[Schema]:
    if not isinstance(schema, dict):
        return
    yield schema
    named = [part for key in ("properties", "$defs") for part in schema.get(key, {}).values()]
    listed = [part for key in ("anyOf", "allOf", "oneOf", "prefixItems") for part in schema.get(key, ())]
    for part in (*named, *listed, schema.get("items")):
        yield from _parts(part)
