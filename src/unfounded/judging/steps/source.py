"""Cut a source into units: the sentences, table rows and record fields that can be quoted as evidence."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from unfounded.judging.steps import markdown
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece

Flag = Literal["yes", "no", "unknown"]

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+')
# One character of a JSON string: an escaped surrogate pair, any other escape, or itself.
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.|.", re.DOTALL)
_KEY_JOINT = re.compile(r"[_\s]+|(?<=[a-z])(?=[A-Z][a-z]{2})")  # between the words of take_out or TakeOut
_SPEAKER = re.compile(r"\b[A-Z][\w'’-]{0,20}(?: [A-Z0-9][\w'’-]{0,20})?:(?=\s)")
_CONSTANTS: dict[str, bool | None] = {"true": True, "false": False, "null": None}
_FLAGS: dict[bool | None, Flag] = {True: "yes", False: "no", None: "unknown"}
_LONGEST_VALUE = 200
_LONGEST_LEAD = 80
_LONGEST_GROUP = 320


@dataclass(frozen=True)
class Unit:
    """`passages[passage][start:end]`, and how it reads to the encoder.

    Attributes:
        lead: What it stands under: its heading, its speaker, or the field whose text it is part of.
        key: The name of a record's field.
        flag: That field's value, if it is true, false or null.
    """

    reading: str
    passage: int
    start: int
    end: int
    lead: str = ""
    key: str = ""
    flag: Flag | None = None


@dataclass(frozen=True)
class _Field:
    parent: str
    key: str
    container: int
    start: int
    value: Piece


def source_units(passages: Sequence[str], language: Language) -> list[Unit]:
    units: list[Unit] = []
    for number, passage in enumerate(passages):
        read = _record_units if is_record(passage) else _text_units
        units += [unit for unit in read(passage, number, language) if any(map(str.isalnum, unit.reading))]
    return units


def is_record(passage: str) -> bool:
    if not passage.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(passage)
    except (ValueError, RecursionError):
        return False
    return True


def _text_units(passage: str, number: int, language: Language) -> Iterator[Unit]:
    heading = speaker = ""
    turns = Counter(_SPEAKER.findall(passage))
    for block in markdown.blocks(passage):
        if block.kind == "row":
            row = Piece.trimmed(passage, block.start, block.end)
            reading = "; ".join(f"{column}: {cell.text}".removeprefix(": ") for column, cell in block.cells)
            yield Unit(f"{reading}.", number, row.start, row.end, heading)
            continue
        for sentence in markdown.sentences(passage, block.start, block.end, language):
            reading = " ".join(sentence.text.replace("**", "").split())
            speaks = _SPEAKER.match(reading)
            if speaks or "\n" in passage[max(sentence.start - 3, 0) : sentence.start] or sentence.start == block.start:
                speaker = ""
            heading = "" if block.kind == "heading" else heading
            yield Unit(reading, number, sentence.start, sentence.end, speaker or heading)
            speaker = speaks[0] if speaks and turns[speaks[0]] > 1 else speaker
            if block.kind == "heading" and len(reading) <= _LONGEST_LEAD:
                heading = f"{reading.rstrip(':')}:"


def _record_units(passage: str, number: int, language: Language) -> Iterator[Unit]:
    for _, siblings in groupby(_fields(passage), lambda field: field.container):
        fields = list(siblings)
        if group := _group(fields, number, language):
            yield group
            continue
        # The items of a list of records differ only by their own fields, so each field stands under the first.
        first = fields[0]
        named = first.parent and first.value.text.startswith('"') and len(first.value.text) <= _LONGEST_LEAD
        title = language.claims.field(first.key, _decoded(first.value)) if named else ""
        for field in fields:
            yield from _field_units(field, number, "" if field is first else title, language)


def _group(fields: list[_Field], number: int, language: Language) -> Unit | None:
    """A small nested object of plain values, such as opening hours, reads best whole."""
    plain = not any(field.value.text in _CONSTANTS or len(field.value.text) > _LONGEST_LEAD for field in fields)
    if not (plain and len(fields) > 1 and fields[0].parent):
        return None
    if fields[-1].value.end - fields[0].start > _LONGEST_GROUP:
        return None
    parts = [
        language.claims.field(", ".join(filter(None, (field.key for field in alike))), value).removesuffix(".")
        for value, alike in groupby(fields, lambda field: _decoded(field.value))
    ]
    reading = language.claims.field(fields[0].parent, "; ".join(parts))
    return Unit(reading, number, fields[0].start, fields[-1].value.end)


def _field_units(field: _Field, number: int, title: str, language: Language) -> Iterator[Unit]:
    name = f"{field.parent}, {field.key}".strip(", ")
    raw, place = field.value.text, (number, field.start, field.value.end)
    if raw in _CONSTANTS:
        yield Unit(language.claims.field(name, _CONSTANTS[raw]), *place, key=field.key, flag=_FLAGS[_CONSTANTS[raw]])
    elif len(raw) <= _LONGEST_VALUE:
        value = _decoded(field.value)
        flag: Flag | None = "no" if language.claims.denied(value.split()) == [True] else None
        yield Unit(language.claims.field(name, value), *place, lead=title, key=field.key, flag=flag)
    else:
        characters = list(_ESCAPE.finditer(raw.removeprefix('"').removesuffix('"')))
        text = "".join(json.loads(f'"{match[0]}"')[0] if len(match[0]) > 1 else match[0] for match in characters)
        for sentence in markdown.sentences(text, 0, len(text), language):
            start, end = characters[sentence.start].start(), characters[sentence.end - 1].end()
            offset = field.value.start + raw.startswith('"')
            yield Unit(" ".join(sentence.text.split()), number, offset + start, offset + end, f"{field.key or name}:")


def _fields(record: str) -> Iterator[_Field]:
    """Every plain value of valid JSON, with its place. The standard parser keeps no offsets."""
    stack: list[tuple[str, bool, int]] = []  # each open container's name, whether it is an object, and its offset
    key: re.Match[str] | None = None
    for token in _JSON_TOKEN.finditer(record):
        name = " ".join(_KEY_JOINT.split(json.loads(key[0])[:_LONGEST_LEAD])).strip() if key else ""
        if token[0] in "}]":
            stack.pop()
        elif token[0] in "{[":
            stack.append((name or (stack[-1][0] if stack else ""), token[0] == "{", token.start()))
        elif stack[-1][1] and key is None:
            key = token
            continue
        else:
            parent, _, container = stack[-1]
            yield _Field(parent, name, container, (key or token).start(), Piece(token[0], *token.span()))
        key = None


def _decoded(value: Piece) -> str:
    return " ".join(json.loads(value.text).split()) if value.text.startswith('"') else value.text
