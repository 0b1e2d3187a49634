"""Rows from JSON: one object a line, an array, indented objects in a row, or one object that holds the table."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.loose_json import is_cut_off, value_at
from unfounded.tables.rows import BadRow, TableRow, column_key, count_expected
from unfounded.tables.text import NOT_DECODED, UNDECODABLE, Opener, bounded_lines

_COMMENT = ("//", "#", "```")
_OPENING = re.compile(r'\{|\[\s*(?:[{\["\]]|$)')  # but not a title such as "[Draft] Answers"
# Space, commas, an array's brackets, what editors leave, and comments.
_BETWEEN_ROWS = re.compile(r"(?:[\s,\[\]\ufeff\x00\x1a]++|(?://|#|```)[^\r\n]*+)*+")
_WRAPPER_KEYS = frozenset({"data", "rows", "items", "records", "results", "samples", "examples", "documents"})
_CUT_OFF = "The JSON is cut off: a quotation mark or a bracket is never closed."


def looks_like_json(head: str, suffix: str) -> bool:
    lines = _content_lines(head)
    if suffix in (".json", ".jsonl", ".ndjson") and any(line.lstrip().startswith("{") for line in lines):
        return True
    return bool(lines and _OPENING.match(lines[0].lstrip()))


def json_rows(opened: Opener, head: str, name: str, expected: frozenset[str]) -> Iterator[TableRow | BadRow]:
    with opened() as stream:
        rows = _lines(stream, name) if _is_json_lines(head) else _values(stream, name)
        first = list(islice(rows, 2))
        if len(first) == 1 and isinstance(first[0], TableRow):
            yield from _unwrapped(first[0], expected)
        else:
            yield from chain(first, rows)


def _content_lines(head: str) -> list[str]:
    lines = (line.removeprefix("\ufeff") for line in re.split("[\r\n]+", head))
    return [line for line in lines if line.strip() and not line.lstrip().startswith(_COMMENT)]


def _is_json_lines(head: str) -> bool:
    lines = _content_lines(head)[:20]
    first = lines[0]
    if first.lstrip().startswith("["):
        return False
    if first.rstrip().endswith("}") or head.endswith(first):  # or it runs on past the head
        return True
    if first.rstrip().endswith(("{", "[")):
        return False
    # A first row that is broken, or one that runs over several lines: the lines after it tell which.
    return 2 * sum(line.startswith("{") for line in lines) > len(lines)


def _lines(stream: TextIO, name: str) -> Iterator[TableRow | BadRow]:
    for number, line in enumerate(bounded_lines(stream, name), 1):
        text = line.strip().strip("\x00\x1a\x1e").removesuffix(",")
        if text and not text.startswith(_COMMENT):
            try:
                value, end = value_at(text, 0)
                if end < len(text):
                    raise json.JSONDecodeError("Extra data", text, end)
            except (ValueError, RecursionError) as error:
                yield BadRow(number, NOT_DECODED if UNDECODABLE in text else _fault(error))
            else:
                yield _row(number, value, text)


def _values(stream: TextIO, name: str) -> Iterator[TableRow | BadRow]:
    """The items of an array, or objects one after another, holding one at a time."""
    text, at, line, open_arrays, is_all_read = "", 0, 1, 0, False
    while True:
        start = gap.end() if (gap := _BETWEEN_ROWS.match(text, at)) else at
        try:
            (value, end), error = value_at(text, start), None
        except (ValueError, RecursionError) as raised:
            value, end, error = None, len(text), raised
        room = limits.ROW_CHARACTERS + 1 - (len(text) - at)
        if end >= len(text) - 1 and room > 0 and not is_all_read:
            # Doubling keeps the time linear, although each attempt reads the value from its start.
            more = stream.read(min(max(len(text) - at, 1 << 16), room))
            text, at, is_all_read = text[at:] + more, 0, not more
            continue
        line += _line_ends(text[at:start])
        open_arrays += text.count("[", at, start) - text.count("]", at, start)
        if open_arrays > limits.NESTING:
            raise InputError(f"{name}, line {line}: {limits.TOO_DEEP}")
        if error:
            break
        written, at = text[start:end], end
        yield _row(line, value, written)
        line += _line_ends(written)
    if (fault := _fault(error)) != _CUT_OFF:  # there is no telling where the next row begins
        line += _line_ends(text[start : getattr(error, "pos", start)])
        raise InputError(f"{name}, line {line}: {fault} In JSON Lines, a bad row would spoil only itself.")
    if not is_all_read:
        raise InputError(
            f"{name}, line {line}: one JSON object is longer than the limit of {limits.ROW_CHARACTERS:,} characters. "
            "Save the rows as JSON Lines or as a plain array."
        )
    if start < len(text) or open_arrays > 0:  # a cut between two rows must not pass for the file's end
        yield BadRow(line, _CUT_OFF)


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return limits.TOO_DEEP
    if not isinstance(error, json.JSONDecodeError):
        return "The row has a number with too many digits. Put it in quotation marks."
    if is_cut_off(error):
        return _CUT_OFF
    return f"The row is not valid JSON: {error.msg}, at {error.doc[error.pos : error.pos + 20]!r}. Mend it."


def _row(line: int, value: Any, written: str) -> TableRow | BadRow:
    if UNDECODABLE in written:
        return BadRow(line, NOT_DECODED)
    if not isinstance(value, dict):
        return BadRow(line, 'The row is not a JSON object. Write it as {"column": "value", ...}.')
    if written.count("{") + written.count("[") > limits.NESTING and limits.is_too_deep(value):
        return BadRow(line, limits.TOO_DEEP)
    return TableRow(line, value)


def _unwrapped(only: TableRow, expected: frozenset[str]) -> Iterable[TableRow | BadRow]:
    """A file's only object may be a row, or a whole table. The rows of a table are numbered from 1."""
    table = _by_columns(only.values)
    if table is None and not count_expected(only.values, expected):
        table = _inner_table(only.values, expected)
    if table is None:
        return [only]
    return (
        TableRow(number, row) if isinstance(row, dict) else BadRow(number, "The row is not a JSON object.")
        for number, row in enumerate(table, 1)
    )


def _by_columns(whole: dict[str, Any]) -> list[Any] | None:
    """The forms that pandas and Hugging Face datasets write."""
    columns = list(whole.values())
    names, rows = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in rows]
    if columns and all(isinstance(column, dict) for column in columns):
        if all(map(str.isdigit, whole)):
            return columns
        if all(column.keys() == columns[0].keys() for column in columns) and all(map(str.isdigit, columns[0])):
            return [{name: column[index] for name, column in whole.items()} for index in columns[0]]
    is_grid = len(columns) > 1 and all(isinstance(each, list) and len(each) == len(columns[0]) for each in columns)
    if is_grid and any(isinstance(cell, str) for column in columns for cell in column[:1]):
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return None


def _inner_table(whole: dict[str, Any], expected: frozenset[str]) -> list[Any] | None:
    """The one list of rows in an object such as `{"version": 2, "data": [...]}`."""
    tables = {name: rows for name, rows in whole.items() if isinstance(rows, list) and rows}
    tables = {name: rows for name, rows in tables.items() if isinstance(rows[0], dict)}
    chosen = [rows for rows in tables.values() if count_expected(rows[0], expected)]
    chosen = chosen or [rows for name, rows in tables.items() if column_key(name) in _WRAPPER_KEYS]
    return chosen[0] if len(chosen) == 1 else None
