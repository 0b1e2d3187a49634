"""Keeping the user's own columns, such as a ticket's date and agent, beside each result."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from unfounded.errors import InputError
from unfounded.tables import column_key
from unfounded.tables.cells import as_plain
from unfounded.tables.layouts import Input

_FIRST_JSON_COLUMN = "claims"  # people read what stands before it
_PREFIX = "input_"
_MOST_COLUMNS = 16_000


class OwnColumns:
    """A `flat` output has every column in every row, and the source too, as people read it beside the verdict."""

    def __init__(self, rows: Input[Any], *, flat: bool) -> None:
        self._is_flat = flat
        self._columns = rows.own_columns(with_source=flat)
        if flat and len(self._columns) > _MOST_COLUMNS:
            count = f"{len(self._columns):,} columns, and a spreadsheet takes {_MOST_COLUMNS:,}"
            raise InputError(f"The rows of {rows.name} have {count}. Write .jsonl instead.")
        self._names: dict[str, str] = {}

    def beside(self, result: dict[str, Any], cells: Mapping[str, Any]) -> dict[str, Any]:
        if not self._columns:
            return result
        self._names = names = self._names or _distinct_names(self._columns, taken=result)
        if not self._is_flat:
            return result | {names[column]: _as_json(cell) for column, cell in cells.items() if column in names}
        ours = list(result.items())
        place = list(result).index(_FIRST_JSON_COLUMN) if _FIRST_JSON_COLUMN in result else len(ours)
        theirs = [(name, as_plain(cells.get(column))) for column, name in names.items()]
        return dict([*ours[:place], *theirs, *ours[place:]])


def is_kept(columns: Sequence[str], name: str) -> bool:
    """Whether a column of an earlier output is among these, under its own name or the one that keeps it distinct."""
    return name in columns or (name.startswith(_PREFIX) and is_kept(columns, name.removeprefix(_PREFIX)))


def _distinct_names(columns: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """The user's `Status`, or their own `hallucinated` label, must neither replace ours nor pass for it."""
    keys, distinct = set(map(column_key, taken)), {}
    for column in columns:
        name = column
        while column_key(name) in keys or name in distinct:
            name = _PREFIX + name
        distinct[name] = column
    return {column: name for name, column in distinct.items()}


def _as_json(cell: Any) -> Any:
    """A list or a record stays one, if JSON can hold it."""
    if isinstance(cell, dict | list | tuple):
        with suppress(TypeError, ValueError):
            json.dumps(cell, allow_nan=False)
            return cell
    return cell if isinstance(cell, str) else as_plain(cell)
