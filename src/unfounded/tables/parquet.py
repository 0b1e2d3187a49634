"""Rows from Parquet."""

import glob
from collections.abc import Iterator
from pathlib import Path

import duckdb

from unfounded.errors import InputError
from unfounded.tables.rows import BadRow, TableRow

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "threads": 1,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def parquet_rows(path: Path, name: str) -> Iterator[TableRow | BadRow]:
    try:
        with duckdb.connect(config=_SETTINGS) as database:
            # The cache would keep all that was read, and times would be given in this machine's zone.
            database.execute("SET enable_external_file_cache = false; SET TimeZone = UTC")
            database.execute("SET enable_progress_bar = false")
            pattern = glob.escape(str(path.absolute()))
            records = database.execute("FROM read_parquet(?, hive_partitioning = false)", [pattern])
            names = [column[0] for column in records.description]
            for number, cells in enumerate(iter(records.fetchone, None), 1):
                yield TableRow(number, dict(zip(names, cells, strict=True)))
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{name} cannot be read as Parquet ({cause}). Copy or export it again.") from error
