"""JSON as people and models write it: with trailing commas, comments, single quotes or line breaks in a string."""

import json
import re
from typing import Any

import pyjson5

_DECODER = json.JSONDecoder(strict=False)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_KNOWN_ESCAPES = frozenset("\"'\\/bfnrtux")  # before any other letter JSON5 drops the backslash, as in C:\data


def value_at(text: str, start: int, decoder: json.JSONDecoder = _DECODER) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. Nothing is guessed: what is not JSON or JSON5 raises."""
    try:
        return decoder.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if is_cut_off(error):
            raise
        end = start

        def next_character() -> str:
            nonlocal end
            end += 1
            return text[end - 1 : end]

        try:
            value = pyjson5.decode_callback(next_character, some=True)
        except pyjson5.Json5Exception:
            raise error from None
        if not _KNOWN_ESCAPES.issuperset(_ESCAPE.findall(text, start, end)):
            raise
        return value, end


def is_cut_off(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip())
