"""Rows from an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.grid import HEADER_SEARCH_ROWS, Cells, find_header, grid_rows
from unfounded.tables.rows import BadRow, TableRow, count_expected

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,8})"')


def workbook_rows(path: Path, name: str, expected: frozenset[str], sheet: str | None) -> Iterator[TableRow | BadRow]:
    try:
        _refuse_if_too_large(path, name)
        with path.open("rb") as content, CalamineWorkbook.from_filelike(content) as book:
            chosen = book.get_sheet_by_name(_sheet_name(book, name, expected, sheet))
    except PasswordError as error:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). Save it again, or unpack it if it is a zip archive."
        ) from error
    return grid_rows(_grid(chosen), expected)


def _refuse_if_too_large(path: Path, name: str) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            cells = max((_stated_cells(archive, member) for member in archive.infolist()), default=0)
        if cells > limits.WORKBOOK_CELLS:
            raise InputError(
                f"A sheet of {name} spans {cells:,} cells, and the limit is {limits.WORKBOOK_CELLS:,}. "
                "Delete stray cells far from the table, or save it as CSV."
            )
    if size > limits.WORKBOOK_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV.")


def _stated_cells(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    if not member.filename.startswith("xl/worksheets/"):
        return 0
    with archive.open(member) as sheet:
        last = _LAST_CELL.search(sheet.read(4096))
    if last is None:
        return 0
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last[1])))
    return int(columns * int(last[2]))


def _sheet_name(book: CalamineWorkbook, name: str, expected: frozenset[str], wanted: str | None) -> str:
    if wanted is not None:
        if wanted not in book.sheet_names:
            raise InputError(f"{name} has no sheet called {wanted!r}. Its sheets: {', '.join(book.sheet_names)}.")
        return wanted
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if len(visible) == 1:
        return visible[0]
    fits = {sheet: _fit(book.get_sheet_by_name(sheet), expected) for sheet in visible or book.sheet_names}
    if not fits:
        raise InputError(f"{name} has no sheets.")
    tables = [sheet for sheet, (named, _) in fits.items() if named > 1]
    if len(tables) > 1:
        raise InputError(f"{name} has a table on several sheets: {', '.join(tables)}. Choose one with --sheet.")
    return max(fits, key=fits.__getitem__)


def _fit(sheet: CalamineSheet, expected: frozenset[str]) -> tuple[int, int]:
    header = find_header(list(islice(_grid(sheet), HEADER_SEARCH_ROWS)), expected)
    return (count_expected(header.cells, expected), len(header.filled)) if header else (0, 0)


def _grid(sheet: CalamineSheet) -> Iterator[Cells]:
    if sheet.start is None:
        return
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield Cells(number, [_whole(cell) for cell in cells])


def _whole(cell: Any) -> Any:
    """A sheet keeps every number as a float, but its user typed 1988 and not 1988.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
