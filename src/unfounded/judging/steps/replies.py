"""Reading a chat model's JSON reply through what models put around it: prose, fences, drafts and decoration."""

import json
import re
import string
from collections.abc import Collection, Iterator
from typing import Literal, TypeVar, get_origin

from pydantic import BaseModel, ValidationError

from unfounded.tables.loose_json import value_at

Parsed = TypeVar("Parsed", bound=BaseModel)

_VALUE_START = re.compile(r"""\{\s*["']|\[\s*\{""")  # an object, or a list of objects
_DECORATION = string.punctuation + string.whitespace + "“”‘’"
_NO_JSON = "it holds no JSON object"


def parse_reply(text: str, prompt: str, reply_type: type[Parsed]) -> Parsed:
    """Raises `ValueError`, in words that tell the model what to mend."""
    fields = reply_type.model_fields
    needed = [name for name, field in fields.items() if field.is_required()] or list(fields)
    found = list(_candidates(text, prompt, fields))
    # The last one counts, as earlier ones are drafts. But an echo of the text under judgement is not the model's word.
    own = [value for value, written in found if written not in prompt] or [value for value, _ in found]
    kind = fields[needed[0]].annotation
    if not own and kind is not bool and get_origin(kind) is not Literal:  # any prose would pass for free text
        raise ValueError(_NO_JSON)
    value = own[-1] if own else _last_word(text, needed[0])
    try:
        return reply_type.model_validate(_with_plain_keys(_as_object(value, needed)))
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}" if own else _NO_JSON) from None


def plain_label(value: object) -> object:
    return re.sub("[ -]", "_", value.strip(_DECORATION).lower()) if isinstance(value, str) else value


def _candidates(text: str, prompt: str, fields: Collection[str]) -> Iterator[tuple[object, str]]:
    """Each outermost object or list of objects, with its text. An object with other keys is an aside."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_unambiguous)
    end = 0
    while opening := _VALUE_START.search(text, end):
        start = opening.start()
        try:
            value, end = value_at(text, start, decoder)
        except (json.JSONDecodeError, RecursionError):
            # Past a fault, a quotation inside the reply could pass for the reply. Only the prompt's pattern is let by.
            end = text.find("}", start) + 1
            if not end or text[start:end] not in prompt:
                raise ValueError("its JSON is malformed") from None
        else:
            if isinstance(value, list) or any(name in text[start:end].lower() for name in fields):
                yield value, text[start:end]


def _as_object(value: object, needed: list[str]) -> object:
    """Models wrap the object in a list, and leave it out around the value of its only field."""
    if isinstance(value, list) and len(value) == 1 and _has_key(value[0], needed[0]):
        return value[0]
    if isinstance(value, dict):
        return value
    if len(needed) > 1:
        raise ValueError(_NO_JSON)
    return {needed[0]: value}


def _has_key(value: object, key: str) -> bool:
    return isinstance(value, dict) and key in map(plain_label, value)


def _unambiguous(pairs: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(pairs)
    if any(value[key] != given for key, given in pairs):
        raise ValueError("it gives one key two values")
    return value


def _last_word(text: str, field: str) -> object:
    """A reply with no JSON counts only if it is a bare label, or ends in a line such as "**Verdict:** correct"."""
    lines = [line for line in text.splitlines() if line.strip(_DECORATION) and not line.startswith("```")]
    name, colon, label = (lines[-1] if lines else "").rpartition(":")
    is_named = bool(colon) and str(plain_label(name)).endswith(field)
    return plain_label(label) if is_named or (len(lines) == 1 and not colon) else None


def _with_plain_keys(value: object, depth: int = 8) -> object:
    if isinstance(value, dict) and depth:
        return {plain_label(key): _with_plain_keys(inner, depth - 1) for key, inner in value.items()}
    if isinstance(value, list) and depth:
        return [_with_plain_keys(inner, depth - 1) for inner in value]
    return value
