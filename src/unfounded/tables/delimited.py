"""Rows from CSV, with any separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.decimal_marks import with_decimal_marks
from unfounded.tables.grid import HEADER_SEARCH_ROWS, Cells, Note, find_header, grid_rows
from unfounded.tables.rows import BadRow, RowSource, TableRow, count_expected
from unfounded.tables.text import NOT_DECODED, UNDECODABLE, Opener, bounded_lines

_USUAL_SEPARATORS = ",\t;|"
_RARE_SEPARATORS = ":^~\x1f\x01 "
_STATED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[\r\n]', re.IGNORECASE)


class _Dialect(NamedTuple):
    separator: str
    padded: bool = False
    width: int = 0


def delimited_rows(opened: Opener, head: str, name: str, expected: frozenset[str], note: Note) -> RowSource:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    stated = _STATED_SEPARATOR.match(head)
    separators = stated[1] if stated else _USUAL_SEPARATORS + _RARE_SEPARATORS
    trials = (_tried(head, separator, padded, expected) for separator in separators for padded in (False, True))
    _, dialect = max(trials, key=lambda trial: trial[0])

    def rows() -> Iterator[TableRow | BadRow]:
        with opened() as stream:
            lines = _Lines(bounded_lines(stream, name), name)
            if stated:
                next(lines)
            yield from grid_rows(_records(lines, dialect), expected, note)

    return with_decimal_marks(rows, may_have_commas=dialect.separator == ";")


def _tried(head: str, separator: str, padded: bool, expected: frozenset[str]) -> tuple[tuple[float, ...], _Dialect]:
    """How well `separator` fits: by the expected names that it reveals, then by how even the rows are."""
    if padded and separator == " ":
        return (-1,), _Dialect(separator)
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=padded)
    rows = [Cells(0, cells) for cells in islice(filter(None, reader), HEADER_SEARCH_ROWS)]
    header = find_header(rows, expected)
    if header is None:
        return (0, 0, 0), _Dialect(separator)
    width, named = len(header.cells), count_expected(header.cells, expected)
    if (width == 1 or separator in _RARE_SEPARATORS) and any(_is_unsplit(cell, width) for cell in header.cells):
        named = 0  # "source," has the key of "source", but only because it was not split
    evenness = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0
    if separator in _RARE_SEPARATORS and (named < 2 or (separator == " " and evenness < 0.9)):
        return (-1,), _Dialect(separator)
    # Spaces after a separator belong to the text, unless the header has them too or they hide quotation marks.
    is_tidy = not any(cell.startswith(" ") for cell in header.cells)
    return (named, evenness, width, is_tidy), _Dialect(separator, padded, width)


def _is_unsplit(name: str, width: int) -> bool:
    """One name among others may have a comma inside it, but none at its edge."""
    return not set(_USUAL_SEPARATORS).isdisjoint(name if width == 1 else name[:1] + name[-1:])


class _Lines:
    """Feeds the CSV parser, and can go back to a record's second line when its quotes prove to be broken."""

    def __init__(self, lines: Iterator[str], name: str) -> None:
        self._lines = lines
        self._name = name
        self._again: deque[str] = deque()
        self._record: list[str] = []
        self._record_size = 0
        self._read_again = 0
        self.number = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._record_size > limits.ROW_CHARACTERS:
            raise csv.Error("too long")
        line = self._again.popleft() if self._again else next(self._lines)
        self._record.append(line)
        self._record_size += len(line)
        self.number += 1
        return line

    def start_record(self) -> int:
        self._record, self._record_size = [], 0
        return self.number + 1

    def keep_first_line_only(self) -> str:
        first, *rest = self._record
        self.number -= len(rest)
        self._again.extendleft(reversed(rest))
        self._read_again += self._record_size - len(first)
        if self._read_again > 2 * limits.ROW_CHARACTERS:
            raise InputError(f"{self._name} has many unclosed quotation marks (line {self.number}). Export it again.")
        return first


def _records(lines: _Lines, dialect: _Dialect) -> Iterator[Cells | BadRow]:
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
    while True:
        line = lines.start_record()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = lines.keep_first_line_only().rstrip("\r\n").split(dialect.separator)
            # Many programs write tab-separated text with no quoting at all.
            if dialect.separator != "\t" or len(cells) != dialect.width:
                yield BadRow(line, 'A quotation mark is not closed, or one inside a cell is not doubled ("").')
                continue
        yield BadRow(line, NOT_DECODED) if any(UNDECODABLE in cell for cell in cells) else Cells(line, cells)
