"""Keeping the user's own columns, such as a ticket's date and agent, beside each result in a spreadsheet."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic

from unfounded.runs.rows.evaluator import Case
from unfounded.tables import column_key
from unfounded.tables.layouts import BadCase, Input

_FIRST_JSON_COLUMN = "claims"  # people read what stands before it
_PREFIX = "input_"


class OwnColumns(Generic[Case]):
    """Holds a row's cells from when `cases` gives it until `beside` is called for it, in the same order."""

    def __init__(self, rows: Input[Case]) -> None:
        self._rows = rows
        self._waiting: deque[dict[str, Any]] = deque()
        self._names: list[str] = []

    def cases(self) -> Iterator[Case | BadCase]:
        for case, cells in self._rows.with_cells():
            self._waiting.append(cells)
            yield case

    def beside(self, result: Mapping[str, Any]) -> dict[str, Any]:
        cells = self._waiting.popleft()
        self._names = self._names or _distinct_names(cells, taken=result)
        ours = list(result.items())
        place = list(result).index(_FIRST_JSON_COLUMN) if _FIRST_JSON_COLUMN in result else len(ours)
        return dict([*ours[:place], *zip(self._names, cells.values(), strict=True), *ours[place:]])


def _distinct_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The user's `Status`, or their own `hallucinated` label, must neither replace ours nor pass for it."""
    keys, distinct = set(map(column_key, taken)), []
    for name in names:
        while column_key(name) in keys or name in distinct:
            name = _PREFIX + name
        distinct.append(name)
    return distinct
