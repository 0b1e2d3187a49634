"""Rows from a grid of cells, as in CSV and in a sheet: finding the header, and passing over what is not data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from unfounded.tables.rows import BadRow, TableRow, count_expected

HEADER_SEARCH_ROWS = 50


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
    usual_width = Counter(len(row.filled) for row in reversed(rows)).most_common(1)[0][0]
    first_wide = next(row for row in rows if len(row.filled) >= usual_width)
    most_named = max(rows, key=lambda row: count_expected(row.cells, expected))
    # One expected name is weak evidence: it may be a title above the table, or a cell of data.
    return most_named if count_expected(most_named.cells, expected) > 1 else first_wide


def grid_rows(grid: Iterator[Cells | BadRow], expected: frozenset[str]) -> Iterator[TableRow | BadRow]:
    grid = (row for row in grid if isinstance(row, BadRow) or row.filled)
    top = list(islice(grid, HEADER_SEARCH_ROWS))
    header = find_header([row for row in top if isinstance(row, Cells)], expected)
    if header is None:
        yield from (row for row in top if isinstance(row, BadRow))
        return
    names = _column_names(header.cells)
    for row in chain((row for row in top if row.line > header.line), grid):
        if isinstance(row, BadRow):
            yield row
        elif row.cells == header.cells or (row.is_remark and len(names) > 1):
            continue
        elif not all(map(_is_blank, row.cells[len(names) :])):
            yield BadRow(
                row.line,
                f"The row has {len(row.cells)} cells and the header has {len(names)}. "
                "Put quotation marks around text that holds the separator.",
            )
        else:
            yield TableRow(row.line, {name: cell for name, cell in zip(names, row.cells, strict=False) if name})


def _column_names(header: Sequence[Any]) -> list[str]:
    """A repeated name gains a space, so that both columns are kept and a layout sees that they clash."""
    names: list[str] = []
    repeats: Counter[str] = Counter()
    for cell in header:
        name = "" if _is_blank(cell) else str(cell).strip()
        names.append(name and name + " " * min(repeats[name], 9))
        repeats[name] += 1
    return names


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip().strip("\x00\x1a"))
