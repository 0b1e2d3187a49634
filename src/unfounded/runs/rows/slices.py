"""`--by`: the figures for each value of a column, or for each day, week or month of its dates."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from unfounded.benchmarks.base import Breakdowns
from unfounded.errors import InputError
from unfounded.results.records import Result
from unfounded.results.row_metrics import FAILURE_RATE, RowMetrics
from unfounded.stats import rate
from unfounded.tables.cells import as_plain, as_text
from unfounded.tables.layouts import Input
from unfounded.tables.layouts.columns import follow
from unfounded.terminal import one_line

_PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: day.isoformat()[:7],
}
_EMPTY, _NO_DATE = "(empty)", "(not a date)"
_MOST_GROUPS = 500
_LONGEST_GROUP = 200


class _Facet(NamedTuple):
    name: str
    column: str
    period: str | None

    @classmethod
    def named(cls, name: str) -> "_Facet":
        column, _, period = name.rpartition(":")
        return cls(name, column, period) if column and period in _PERIODS else cls(name, name, None)

    def group(self, cells: Mapping[str, Any]) -> str:
        cell = next(iter(follow(cells, self.column)), None)
        text = as_text(as_plain(cell)).strip()
        if not text or self.period is None:
            return one_line(text, _LONGEST_GROUP) or _EMPTY
        day = _day(text)
        return _PERIODS[self.period](day) if day else _NO_DATE


class Slices:
    """Making one reads the rows, so that a column that will not do is refused before any is judged."""

    def __init__(self, by: Sequence[str], rows: Input[Any], new_metrics: Callable[[], RowMetrics]) -> None:
        self._groups = {_Facet.named(name): defaultdict[str, RowMetrics](new_metrics) for name in by}
        for facet in self._groups:
            _require_usable(facet, rows)

    def add(self, result: Result, cells: Mapping[str, Any]) -> Result:
        """The result with its groups, by which the report can filter."""
        own = {facet.name: facet.group(cells) for facet in self._groups}
        for facet, groups in self._groups.items():
            groups[own[facet.name]].add(result)
        return result.model_copy(update={"details": own}) if own else result

    def breakdowns(self) -> Breakdowns:
        found: Breakdowns = {}
        for facet, groups in self._groups.items():
            found[facet.name] = {name: groups[name].estimates() for name in sorted(groups, key=_in_order)}
            for name, each in groups.items() if any(each.failures for each in groups.values()) else ():
                found[facet.name][name][FAILURE_RATE] = rate(len(each.failures), each.total)
        return found


def _require_usable(facet: _Facet, rows: Input[Any]) -> None:
    groups: set[str] = set()
    for cells in rows.cells():
        groups.add(facet.group(cells))
        if len(groups) > _MOST_GROUPS:
            fix = f"Choose a column with fewer values, or for dates write --by {facet.column}:month."
            raise InputError(f"--by {facet.name} makes more than the limit of {_MOST_GROUPS} groups. {fix}")
    if groups <= {_EMPTY}:
        raise InputError(
            f"{rows.name} has no value in a column {facet.column!r}, which --by names. {rows.its_columns} "
            "After a column of dates, write :day, :week or :month."
        )
    if facet.period and groups <= {_EMPTY, _NO_DATE}:
        raise InputError(f"--by {facet.name} needs dates such as 2025-03-14, or Unix times, and {rows.name} has none.")


def _day(text: str) -> date | None:
    """As written, in its own time zone. 3/4/2025 could be either of two days, and is none."""
    try:
        whole = text.partition(".")[0]
        if whole.isdecimal() and len(whole) in (10, 13, 16, 19):  # Unix time, from seconds to nanoseconds
            return datetime.fromtimestamp(int(whole[:10]), UTC).date()
        return date.fromisoformat(text[:10].replace("/", "-").replace(".", "-"))
    except ValueError:
        return None


def _in_order(group: str) -> tuple[bool, int, str]:
    return group in (_EMPTY, _NO_DATE), len(group) if group.isdecimal() else 0, group.casefold()
