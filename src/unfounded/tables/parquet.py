"""Rows from Parquet."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import duckdb

from unfounded.errors import InputError
from unfounded.tables.rows import BadRow, TableRow

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "threads": 1,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_TABLE = "read_parquet(?, hive_partitioning = false)"


def parquet_rows(path: Path, name: str) -> Iterator[TableRow | BadRow]:
    pattern = [glob.escape(str(path.absolute()))]
    try:
        with duckdb.connect(config=_SETTINGS) as database:
            database.execute("SET enable_progress_bar = false")
            with suppress(duckdb.CatalogException):  # before 1.3 there is no such cache
                database.execute("SET enable_external_file_cache = false")  # it would keep all that was read
            columns = database.execute(f"DESCRIBE SELECT * FROM {_TABLE}", pattern).fetchall()
            names = [column[0] for column in columns]
            selection = ", ".join(_selected(place, column[1]) for place, column in enumerate(columns, 1))
            records = database.execute(f"SELECT {selection} FROM {_TABLE}", pattern)
            for number, cells in enumerate(iter(records.fetchone, None), 1):
                yield TableRow(number, dict(zip(names, cells, strict=True)))
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{name} cannot be read as Parquet ({cause}). Copy or export it again.") from error


def _selected(place: int, kind: str) -> str:
    # Times with a zone would need pytz to become Python values.
    return f"#{place}::VARCHAR" if "WITH TIME ZONE" in kind else f"#{place}"
