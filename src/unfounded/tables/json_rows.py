"""Rows from JSON: one object a line, an array, indented objects in a row, or one object that holds the table."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.rows import BadRow, TableRow, column_key, count_expected
from unfounded.tables.text import NOT_DECODED, UNDECODABLE, bounded_lines

_COMMENT = ("//", "#", "```")
_OPENING = re.compile(r'\{|\[\s*(?:[{\["\]]|$)')  # but not a title such as "[Draft] Answers"
# Space, commas, an array's brackets, what editors leave, and comments.
_BETWEEN_ROWS = re.compile(r"(?:[\s,\[\]\ufeff\x00\x1a]++|(?://|#|```)[^\r\n]*+)*+")
# A string that is not closed ends with its line, so that one broken row does not swallow those after it.
_TOKEN = re.compile(r'"(?:[^"\\\r\n]++|\\.)*+"?|[{}\[\]]')
_SCALAR = re.compile(r'"(?:[^"\\\r\n]++|\\.)*+"?|[^,{\]\r\n]++')
# A string is matched too, so that a comma inside it is left alone.
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])')
_WRAPPER_KEYS = frozenset({"data", "rows", "items", "records", "results", "samples", "examples", "documents"})
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(head: str, suffix: str) -> bool:
    lines = _content_lines(head)
    if suffix in (".json", ".jsonl", ".ndjson") and any(line.lstrip().startswith("{") for line in lines):
        return True
    return bool(lines and _OPENING.match(lines[0].lstrip()))


def json_rows(stream: TextIO, head: str, name: str, expected: frozenset[str]) -> Iterator[TableRow | BadRow]:
    texts = _lines(stream, name) if _is_json_lines(head) else _Scanner(stream, name).values()
    rows = (_parsed(line, text) for line, text in texts)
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
    if first.lstrip().startswith("[") or first.rstrip().endswith(("{", "[")):
        return False
    if first.rstrip().endswith("}"):
        return True
    # A first row that is broken, or one that runs over several lines: the lines after it tell which.
    return 2 * sum(line.startswith("{") for line in lines) > len(lines)


def _lines(stream: TextIO, name: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(bounded_lines(stream, name), 1):
        text = line.strip().strip("\x00\x1a\x1e")
        if text and not text.startswith(_COMMENT):
            yield number, text.removesuffix(",")


class _Scanner:
    """Cuts a stream into its outermost objects, holding one at a time."""

    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._text = ""
        self._at = 0
        self._line = 1
        self._open_arrays = 0

    def values(self) -> Iterator[tuple[int, str]]:
        while True:
            start, end = self._next_value()
            if end >= len(self._text) - 1 and self._read_more():
                continue
            gap = self._take(start)
            self._open_arrays += gap.count("[") - gap.count("]")
            if self._open_arrays > limits.NESTING:
                raise InputError(f"{self._name}, line {self._line}: {limits.TOO_DEEP}")
            if start == end:
                break
            line, text = self._line, self._take(end)
            yield line, text
            if end == len(self._text) and not text.endswith("}"):
                return
        if self._open_arrays > 0:
            yield self._line, "["  # the file was cut off between two rows: that must not pass for its end

    def _next_value(self) -> tuple[int, int]:
        gap = _BETWEEN_ROWS.match(self._text, self._at)
        start = gap.end() if gap else self._at
        if not self._text.startswith("{", start):
            scalar = _SCALAR.match(self._text, start)
            return start, scalar.end() if scalar else start
        depth = 0
        for token in _TOKEN.finditer(self._text, start):
            mark = self._text[token.start()]
            depth += (mark == "{") - (mark == "}")
            if depth == 0:
                return start, token.end()
        return start, len(self._text)

    def _take(self, end: int) -> str:
        text = self._text[self._at : end]
        self._at = end
        self._line += text.count("\n") or text.count("\r")
        return text

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > limits.ROW_CHARACTERS:
            raise InputError(
                f"{self._name}, line {self._line}: one JSON object is longer than the limit of "
                f"{limits.ROW_CHARACTERS:,} characters. Save the rows as JSON Lines or as a plain array."
            )
        # Doubling keeps the time linear, although each attempt scans the object from its start.
        more = self._stream.read(min(max(held, 1 << 16), limits.ROW_CHARACTERS + 1 - held))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _parsed(line: int, text: str) -> TableRow | BadRow:
    if UNDECODABLE in text:
        return BadRow(line, NOT_DECODED)
    try:
        value = _loaded(text)
    except RecursionError:
        return BadRow(line, limits.TOO_DEEP)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            return BadRow(line, "The JSON is cut off: a quotation mark or a bracket is never closed.")
        return BadRow(line + error.lineno - 1, f"The row is not valid JSON: {error.msg} at character {error.colno}.")
    except ValueError:
        return BadRow(line, "The row has a number with too many digits. Put it in quotation marks.")
    if not isinstance(value, dict):
        return BadRow(line, 'The row is not a JSON object. Write it as {"column": "value", ...}.')
    if text.count("{") + text.count("[") > limits.NESTING and limits.is_too_deep(value):
        return BadRow(line, limits.TOO_DEEP)
    return TableRow(line, value)


def _loaded(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        return _DECODER.decode(_TRAILING_COMMA.sub(lambda match: match[1] or " ", text))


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
