"""What the reader yields, and how column names are compared."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from unfounded.tables.cells import is_missing

_LONGEST_NAME = 200


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The form in which `actualOutput`, `actual_output` and ` Actual Output` meet."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


@lru_cache(maxsize=64)
def by_column_key(names: tuple[str, ...]) -> Mapping[str, str]:
    """The first of `names` that has each key."""
    return {column_key(name): name for name in reversed(names)}


def count_expected(names: Iterable[object], expected: frozenset[str]) -> int:
    """How many of the `expected` column keys are among `names`."""
    return len(expected & {column_key(name) for name in names if isinstance(name, str) and len(name) < _LONGEST_NAME})


class TableRow(NamedTuple):
    """One row, under its column names as they are written.

    `line` is where it starts: a line of text, a row of a sheet, or a Parquet record, counted from 1.
    """

    line: int
    values: dict[str, Any]

    def get(self, *names: str) -> Any:
        """The value in the first of these columns that has one, whatever its case and spacing; else None."""
        spellings = by_column_key(tuple(self.values))
        for name in names:
            value = self.values.get(name if name in self.values else spellings.get(column_key(name), name))
            if not is_missing(value):
                return value
        return None


class BadRow(NamedTuple):
    """A row that cannot be read. `message` says why, without the line number."""

    line: int
    message: str


RowSource = Callable[[], Iterator[TableRow | BadRow]]
"""Each call reads the rows again from the first."""
