"""Rows from a grid of cells, as in CSV and in a sheet: finding the header, and passing over what is not data."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from unfounded.tables.rows import BadRow, TableRow, column_key, count_expected

HEADER_SEARCH_ROWS = 50

_RULE = re.compile(r"\s*:?-{3,}[-:+]*\s*")  # under the header of a Markdown table, or of a database's printout
_TOTAL_LABELS = {"total", "totals", "grandtotal", "sum", "average", "mean", "합계", "총계", "총합", "총합계", "평균"}
_LONGEST_TOTAL_LABEL = 20
_MOST_REPEATS = 99

Note = Callable[[str], None]
"""Tells the user of a guess, in a sentence that starts with its line. Each pass over a file makes the same calls."""


class Cells(NamedTuple):
    line: int
    cells: Sequence[Any]

    @property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if not _is_blank(cell)]

    @property
    def is_remark(self) -> bool:
        """A comment, or the fence of a table that was copied from a chat."""
        return len(self.cells) == 1 and str(self.cells[0]).startswith(("#", "```"))


def find_header(rows: Sequence[Cells], expected: frozenset[str]) -> Cells | None:
    """The row with the most expected names; failing that, the first that is as wide as the table."""
    rows = [row for row in rows if row.filled and not row.is_remark]
    if not rows:
        return None
    most_named = max(rows, key=lambda row: count_expected(row.cells, expected))
    # One expected name is weak evidence: it may be a title above the table, or a cell of data.
    if count_expected(most_named.cells, expected) > 1:
        return most_named
    usual_width = Counter(len(row.filled) for row in reversed(rows)).most_common(1)[0][0]
    place, first_wide = next((place, row) for place, row in enumerate(rows) if len(row.filled) >= usual_width)
    if place and not count_expected(first_wide.cells, expected) and _lacks_its_first_name(rows[place - 1], first_wide):
        return rows[place - 1]
    return first_wide


def grid_rows(grid: Iterator[Cells | BadRow], expected: frozenset[str], note: Note) -> Iterator[TableRow | BadRow]:
    grid = (row for row in grid if isinstance(row, BadRow) or row.filled)
    top = list(islice(grid, HEADER_SEARCH_ROWS))
    header = find_header([row for row in top if isinstance(row, Cells)], expected)
    if header is None:
        yield from (row for row in top if isinstance(row, BadRow))
        return
    names = _column_names(header.cells)
    body = chain((row for row in top if row.line > header.line), grid)
    body_rows = (row for row in body if isinstance(row, BadRow) or _is_data(row, header))
    for row in _without_totals(body_rows, header, note):
        yield row if isinstance(row, BadRow) else _named(row, names)


def _lacks_its_first_name(header: Cells, row: Cells) -> bool:
    """As pandas and R write a table, with no name above the row numbers."""
    return _is_blank(header.cells[0]) and not _is_blank(row.cells[0]) and len(header.filled) == len(row.filled) - 1


def _is_data(row: Cells, header: Cells) -> bool:
    if row.cells == header.cells:  # files that were joined
        return False
    is_rule = row.line == header.line + 1 and all(_RULE.fullmatch(str(cell)) for cell in row.filled)
    return len(header.cells) == 1 or not (row.is_remark or is_rule)


def _without_totals(rows: Iterable[Cells | BadRow], header: Cells, note: Note) -> Iterator[Cells | BadRow]:
    """Only the rows at the very end are taken for totals."""
    held: list[Cells] = []
    for row in rows:
        if isinstance(row, Cells) and _is_total(row, header):
            held.append(row)
        else:
            yield from held
            held.clear()
            yield row
    for total in held:
        note(f"line {total.line}: the row {total.filled[0]!r} is taken for totals, and is left out.")


def _is_total(row: Cells, header: Cells) -> bool:
    """A label such as "Total", then only figures, and nothing under some of the columns."""
    label, *figures = row.filled
    if not isinstance(label, str) or len(label) > _LONGEST_TOTAL_LABEL or column_key(label) not in _TOTAL_LABELS:
        return False
    text = "".join(str(figure) for figure in figures if not isinstance(figure, float))
    return len(row.filled) < len(header.filled) and not any(map(str.isalpha, text))


def _named(row: Cells, names: list[str]) -> TableRow | BadRow:
    if all(map(_is_blank, row.cells[len(names) :])):
        cells = enumerate(zip(names, row.cells, strict=False), 1)
        named = {
            name or f"unnamed column {place}": cell for place, (name, cell) in cells if name or not _is_blank(cell)
        }
        return TableRow(row.line, named)
    return BadRow(
        row.line,
        f"The row has {len(row.cells)} cells and the header has {len(names)}. "
        "Put quotation marks around text that holds the separator.",
    )


def _column_names(header: Sequence[Any]) -> list[str]:
    """A repeated name gains a space each time, so that every column is kept and all still have the same key."""
    names: list[str] = []
    repeats: Counter[str] = Counter()
    for cell in header:
        name = "" if _is_blank(cell) else str(cell).strip()
        names.append(name and name + " " * min(repeats[name], _MOST_REPEATS))
        repeats[name] += 1
    return names


def _is_blank(cell: Any) -> bool:
    """NUL pads fixed-width exports, and Ctrl-Z ends a file from DOS."""
    return cell is None or (isinstance(cell, str) and not cell.strip().strip("\x00\x1a"))
