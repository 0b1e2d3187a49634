"""Users' files: one reader for every command, the layouts that other tools write, and writers."""

from unfounded.tables.cells import as_bool, as_list, as_number, as_text
from unfounded.tables.reader import read_table
from unfounded.tables.rows import BadRow, TableRow, column_key
from unfounded.tables.text import read_lines, read_text

__all__ = [
    "BadRow",
    "TableRow",
    "as_bool",
    "as_list",
    "as_number",
    "as_text",
    "column_key",
    "read_lines",
    "read_table",
    "read_text",
]
