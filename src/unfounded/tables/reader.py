"""The one reader of users' tables. The content tells the format; the file's name only breaks ties."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.tables.delimited import delimited_rows
from unfounded.tables.files import UserFile, user_file
from unfounded.tables.grid import Note
from unfounded.tables.json_rows import json_rows, looks_like_json
from unfounded.tables.rows import BadRow, RowSource, TableRow, column_key
from unfounded.tables.text import Opener, encoding_of, open_text

_HEAD_CHARACTERS = 1 << 17
_PARQUET_MARK = b"PAR1"
_PDF_MARK = b"%PDF-"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the container of .xls
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|meta|table)\b", re.IGNORECASE)


def read_table(
    source: str | Path | UserFile,
    *,
    expect: Iterable[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Generator[TableRow | BadRow, None, None]:
    """Stream the rows of JSON Lines, JSON, CSV, Excel or Parquet, compressed or not; `-` is standard input.

    `expect` holds column names that the caller knows. They help to find the header, the separator and the sheet.
    A fault in one row gives a `BadRow`; a fault in the whole file raises `InputError`. An empty file has no rows.
    """
    with user_file(source) as file, open_table(file, expect=expect, encoding=encoding, sheet=sheet) as rows:
        yield from rows()


@contextmanager
def open_table(
    file: UserFile, *, expect: Iterable[str], encoding: str | None, sheet: str | None
) -> Iterator[RowSource]:
    """`read_table` for several passes: a workbook is loaded once, and each guess is made and announced once."""
    expected = frozenset(map(column_key, expect))
    note = cache(lambda guess: progress.note(f"{file.name}, {guess}"))
    magic = file.head(8)
    if magic.startswith(_PARQUET_MARK):
        from unfounded.tables.parquet import parquet_rows

        with file.plain_path() as path:
            yield partial(parquet_rows, path, file.name)
    elif magic.startswith(_WORKBOOK_MARKS):
        from unfounded.tables.workbook import load_sheet

        with file.plain_path() as path:
            rows = load_sheet(path, file.name, expected, sheet, note)
        yield rows
    elif magic.startswith(_PDF_MARK):
        raise InputError(f"{file.name} is a PDF, not a table. Give JSON Lines, JSON, CSV, Excel or Parquet.")
    else:
        yield _text_rows(file, partial(open_text, file, encoding_of(file, encoding)), expected, note)


def _text_rows(file: UserFile, opened: Opener, expected: frozenset[str], note: Note) -> RowSource:
    with opened() as stream:
        head = stream.read(_HEAD_CHARACTERS)
    if _MARKUP.match(head):  # many web applications export these under the name .xls
        raise InputError(f"{file.name} is HTML or XML inside. Open it as a spreadsheet and save it as .xlsx or CSV.")
    if looks_like_json(head, file.suffix):
        return partial(json_rows, opened, head, file.name, expected)
    return delimited_rows(opened, head, file.name, expected, note)
