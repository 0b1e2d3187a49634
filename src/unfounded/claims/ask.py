"""Asking a chat model for a verdict in JSON. What cannot be read is a `Failure`, never a guess."""

import ast
import json
import re
import string
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from unfounded.languages import Language, load_language
from unfounded.models import Model, Sampling
from unfounded.records import Failure

Parsed = TypeVar("Parsed", bound=BaseModel)

RETRY_TEMPLATE = "ask_again"
SAMPLING = Sampling(temperature=0, max_tokens=1024)
_MORE_ROOM = 4
_SHOWN_CHARACTERS = 120

_TAG_START = re.compile(r"<(?=\s{0,8}/|[^\W\d]|[|!｜])|\[(?=/?(?:INST|THINK|SYSTEM_PROMPT)\])")
_VALUE_START = re.compile(r"""\{\s*["']|\[\s*\{""")
_STRUCTURE = re.compile(r""""(?:[^"\\]|\\.)*+"?|(?<!\w)'(?:[^'\\]|\\.)*+'?|[][{}]""", re.DOTALL)
_TRAILING_COMMA = re.compile(r"""("(?:[^"\\]|\\.)*+"?)|,(?=\s*[]}])""", re.DOTALL)
_DECORATION = string.punctuation + string.whitespace + "“”‘’"


def quoted(text: str) -> str:
    """`text`, fit to stand between tags in a prompt: it can close no tag and open no chat turn. Offsets still hold."""
    return _TAG_START.sub(lambda match: "‹" if match[0] == "<" else "⁅", text)


def _plain_label(value: object) -> object:
    return re.sub("[ -]", "_", value.strip(_DECORATION).lower()) if isinstance(value, str) else value


UNDECORATED = BeforeValidator(_plain_label)
"""Put on a `Literal` field, so that "**No claim.**" is read as "no_claim"."""


async def ask_json(
    model: Model,
    prompt: str,
    reply_type: type[Parsed],
    *,
    validate: Callable[[Parsed], str | None] | None = None,
    sampling: Sampling = SAMPLING,
    language: Language | None = None,
    repeat: int | str = 0,
) -> Parsed | Failure:
    """Ask for one JSON object. A reply that is unreadable or cut off is asked for once more, with the fault named.

    Args:
        model: Who is asked. Where its server can enforce a schema, it does.
        prompt: It must describe the JSON too. Pass what users and models wrote through `quoted`.
        reply_type: A pydantic model. A field with a default is asked for, and may be missing.
        validate: Says what is wrong with a well-formed reply, by returning it or raising `ValueError`.
        sampling: After a reply that was cut off, the second try has four times the tokens.
        language: The language of the note that the second try adds.
        repeat: Tells apart calls that are otherwise the same.
    """
    asked = prompt
    for attempt in range(2):
        reply = await model.ask(asked, sampling, schema=_schema(reply_type), repeat=repeat)
        if reply.failure and (reply.failure.kind != "truncated" or attempt):
            return reply.failure
        if reply.failure:  # even a whole object may be a draft that the model was about to take back
            fault = None
            sampling = _with_more_room(sampling)
        else:
            try:
                return _read(reply.text, prompt, reply_type, validate)
            except ValueError as error:
                fault = _describe(error)
        note = (language or load_language()).prompt(RETRY_TEMPLATE, fault=quoted(fault) if fault else None)
        asked = f"{prompt}\n\n{note}"
    shown = reply.text[:_SHOWN_CHARACTERS]
    return Failure(kind="unreadable", message=f"{model.name} gave no usable reply in two tries: {fault} ({shown!r})")


def _with_more_room(sampling: Sampling) -> Sampling:
    return replace(sampling, max_tokens=sampling.max_tokens and sampling.max_tokens * _MORE_ROOM)


def _read(text: str, prompt: str, reply_type: type[Parsed], validate: Callable[[Parsed], str | None] | None) -> Parsed:
    fields = reply_type.model_fields
    needed = [name for name, field in fields.items() if field.is_required()] or list(fields)
    written = [value for value in _bracketed(text) if value[0] == "[" or any(name in value.lower() for name in fields)]
    # The last one counts, as earlier ones are drafts. But an echo of the text under judgement is not the model's word.
    own = [value for value in written if value not in prompt] or written
    kind = fields[needed[0]].annotation
    if not own and kind is not bool and get_origin(kind) is not Literal:  # any prose would pass for free text
        raise ValueError("it holds no JSON object")
    value = _decode(own[-1]) if own else _last_word(text, needed[0])
    if isinstance(value, list) and len(value) == 1 and _has_key(value[0], needed[0]):
        value = value[0]
    if not isinstance(value, dict):
        if len(needed) > 1:
            raise ValueError("it holds no JSON object")
        value = {needed[0]: value}
    try:
        parsed = reply_type.model_validate(_with_plain_keys(value))
    except ValidationError:
        if own:
            raise
        raise ValueError("it holds no JSON object") from None
    if validate and (fault := validate(parsed)):
        raise ValueError(fault)
    return parsed


def _has_key(value: object, key: str) -> bool:
    return isinstance(value, dict) and key in map(_plain_label, value)


def _bracketed(text: str) -> Iterator[str]:
    """Each outermost object or list of objects. One that never closes runs to the end."""
    end = 0
    while start := _VALUE_START.search(text, end):
        depth, end = 0, len(text)
        for token in _STRUCTURE.finditer(text, start.start()):
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            if depth == 0:
                end = token.end()
                break
        yield text[start.start() : end]


def _decode(written: str) -> object:
    try:
        return json.loads(_TRAILING_COMMA.sub(r"\1", written), strict=False, object_pairs_hook=_unambiguous)
    except (json.JSONDecodeError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(written)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError("its JSON is malformed") from None


def _unambiguous(pairs: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(pairs)
    if any(value[key] != given for key, given in pairs):
        raise ValueError("it gives one key two values")
    return value


def _last_word(text: str, field: str) -> object:
    """A reply with no JSON counts only if it is a bare label, or ends in a line such as "**Verdict:** correct"."""
    lines = [line for line in text.splitlines() if line.strip(_DECORATION) and not line.startswith("```")]
    name, colon, label = (lines[-1] if lines else "").rpartition(":")
    is_named = bool(colon) and str(_plain_label(name)).endswith(field)
    return _plain_label(label) if is_named or (len(lines) == 1 and not colon) else None


def _with_plain_keys(value: object, depth: int = 8) -> object:
    if isinstance(value, dict) and depth:
        return {_plain_label(key): _with_plain_keys(inner, depth - 1) for key, inner in value.items()}
    if isinstance(value, list) and depth:
        return [_with_plain_keys(inner, depth - 1) for inner in value]
    return value


def _describe(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


class _StrictSchema(GenerateJsonSchema):
    """Servers enforce a schema only if it requires every key. Titles and docstrings would just cost tokens."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: part for key, part in super().model_schema(schema).items() if key not in ("title", "description")}


@cache
def _schema(reply_type: type[BaseModel]) -> dict[str, Any]:
    return reply_type.model_json_schema(schema_generator=_StrictSchema)
