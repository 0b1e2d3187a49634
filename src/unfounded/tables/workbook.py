"""Rows from an Excel or OpenDocument workbook."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_rowcol_to_cell

from unfounded import progress
from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.cells import unshown
from unfounded.tables.decimal_marks import with_decimal_marks
from unfounded.tables.grid import HEADER_SEARCH_ROWS, Cells, Note, find_header, grid_rows
from unfounded.tables.rows import RowSource, count_expected
from unfounded.tables.sheet_looks import Look, column_number, look_of

# Calamine tells a sheet's size only once it has made room for it.
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,8})"')


def load_sheet(path: Path, name: str, expected: frozenset[str], wanted: str | None, note: Note) -> RowSource:
    """The `wanted` sheet, or else the one that holds the table."""
    try:
        _refuse_if_too_large(path, name)
        with path.open("rb") as content, CalamineWorkbook.from_filelike(content) as book:
            if wanted is not None and wanted not in book.sheet_names:
                raise InputError(f"{name} has no sheet called {wanted!r}. Its sheets: {', '.join(book.sheet_names)}.")
            chosen = wanted or _sheet_with_the_table(book, name, expected)
            look = look_of(path, chosen)
            sheet = book.get_sheet_by_name(chosen, load_merged_cells=look is None or look.merges is None)
    except PasswordError as error:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from error
    except InputError:
        raise
    except Exception as error:  # on a damaged file, xlrd raises any kind
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). Save it again, or unpack it if it is a zip archive."
        ) from error
    _note_what_is_unread(look, name)
    look = look or Look(otherwise=unshown)
    look.merges = sheet.merged_cell_ranges if look.merges is None else look.merges
    header = _header(sheet, look, expected)
    header_line = header.line if header else None
    if header and any(header.line <= top < bottom for (top, _), (bottom, _) in look.merges or ()):
        progress.note(f"{name} has cells merged over several rows. Each row is read apart, with the merged value.")
    rest_of_header = _rest_of_header(look, header, expected) if header else range(0)
    return with_decimal_marks(
        lambda: grid_rows(
            (row for row in _grid(sheet, look, header_line) if row.line not in rest_of_header), expected, note
        )
    )


def _refuse_if_too_large(path: Path, name: str) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if size > limits.WORKBOOK_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    cells = max(_stated_cells(path), default=0)
    if cells > limits.WORKBOOK_CELLS:
        raise InputError(
            f"A sheet of {name} spans {cells:,} cells, and the limit is {limits.WORKBOOK_CELLS:,}. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def _note_what_is_unread(look: Look | None, name: str) -> None:
    if look is None:
        progress.note(f"The number formats of {name} cannot be read, so 19% is read as 0.19. Save it as .xlsx.")
    elif cells := look.without_a_value:
        progress.note(
            f"{name} has cells with an error or a formula that was never calculated: {len(cells):,}, "
            f"such as {xl_rowcol_to_cell(*cells[0])}. Open it as a spreadsheet, mend them and save it."
        )


def _stated_cells(path: Path) -> Iterator[int]:
    """The span of each sheet of an .xlsx file. Other formats give none."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.filename.startswith("xl/worksheets/"):
                    with archive.open(member) as sheet:
                        if last := _LAST_CELL.search(sheet.read(4096)):
                            yield column_number(last[1].decode()) * int(last[2])


def _sheet_with_the_table(book: CalamineWorkbook, name: str, expected: frozenset[str]) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in visible or sheets]
    if not names:
        raise InputError(f"{name} has no sheets.")
    if len(names) == 1:
        return names[0]
    loaded = (book.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in names)
    headers = {sheet.name: header for sheet in loaded if (header := _header(sheet, Look(), expected))}
    named = {sheet: count_expected(header.cells, expected) for sheet, header in headers.items()}
    # One expected name may be the title of a page of notes, so it counts only where no sheet has more.
    tables = [sheet for sheet in named if named[sheet] > 1] or [sheet for sheet in named if named[sheet]]
    if len(tables) > 1:
        raise InputError(
            f"{name} has a table on several sheets: {', '.join(tables)}. "
            "Choose one with --sheet where the command has it, or save that sheet as a file of its own."
        )
    return tables[0] if tables else max(headers, key=lambda sheet: len(headers[sheet].filled), default=names[0])


def _header(sheet: CalamineSheet, look: Look, expected: frozenset[str]) -> Cells | None:
    return find_header(list(islice(_grid(sheet, look), HEADER_SEARCH_ROWS)), expected)


def _rest_of_header(look: Look, header: Cells, expected: frozenset[str]) -> range:
    """The lines that a known column's name is merged down over, to make room for a second tier of names."""
    last_lines = [
        bottom + 1
        for (top, left), (bottom, _) in look.merges or ()
        if top + 1 == header.line and count_expected(header.cells[left : left + 1], expected)
    ]
    return range(header.line + 1, max(last_lines, default=0) + 1)


def _grid(sheet: CalamineSheet, look: Look, header_line: int | None = None) -> Iterator[Cells]:
    """The rows that hold something of their own.

    A merged cell keeps its value at the top left. It is repeated in the rows beneath, as a reader sees it. Only in the
    header is it also repeated to the right: elsewhere, that would make a title look as wide as the table.
    """
    if sheet.end is None:
        return
    merges = defaultdict(list)
    for (top, left), (bottom, right) in look.merges or ():
        merges[top].append((bottom, left, right))
    from_above: dict[int, tuple[int, Any]] = {}  # by column: the last row that a merged cell covers, and its value
    for row, values in enumerate(sheet.iter_rows()):
        if all(value == "" for value in values):
            continue
        cells = [""] * (sheet.end[1] + 1 - len(values)) + [_whole(value) for value in values]  # from column A
        shows = (look.shows.get((row, at), look.otherwise) for at in range(len(cells)))
        cells = [show(cell) if show else cell for show, cell in zip(shows, cells, strict=True)]
        for column, (bottom, value) in from_above.items():
            if row <= bottom:
                cells[column] = value
        for bottom, left, right in merges.get(row, ()):
            if left < len(cells):
                from_above[left] = bottom, cells[left]
                if row + 1 == header_line:
                    cells[left : right + 1] = [cells[left]] * len(cells[left : right + 1])
        yield Cells(row + 1, cells)


def _whole(cell: Any) -> Any:
    """A sheet keeps every number as a float, but its user typed 1988 and not 1988.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
