"""The page that `compare` writes: runs by benchmarks. It has no script, and fetches nothing."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from string import ascii_uppercase
from typing import NamedTuple

from unfounded.benchmarks.base import Measure
from unfounded.report import comparison as words
from unfounded.report.page import charts
from unfounded.report.page.charts import Whisker
from unfounded.report.page.render import template
from unfounded.results import figures
from unfounded.results.comparison import Comparison
from unfounded.results.records import BenchmarkSummary, RunSummary
from unfounded.terminal import one_line, printable

MARK = '<meta name="generator" content="unfounded compare">'

_MOST_RESPONSES = 600  # quoted for one benchmark, so that the page stays small
_MOST_ITEMS = 50
_AXIS_ENDS = (10, 20, 40, 60, 100)
_LABEL_SIZE = 6


class _Point(NamedTuple):
    run: str
    x: Whisker
    y: Whisker
    label_y: float


class _Plot(NamedTuple):
    across: Measure
    up: Measure
    ends: tuple[int, int]
    points: list[_Point]


def render_leaderboard(comparison: Comparison, summaries: Mapping[str, RunSummary]) -> Iterator[str]:
    """`summaries` are by the names in `comparison.runs`."""
    benchmarks = comparison.benchmarks
    standings = {name: {each.run: each for each in compared.standings} for name, compared in benchmarks.items()}
    # Standings are best first, which orders the runs that share a rank.
    order = sorted(
        comparison.runs,
        key=lambda run: (
            fmean([each[run].rank for each in standings.values()] or [0]),
            sum([*each].index(run) for each in standings.values()),
        ),
    )
    of_benchmark = {name: {run: summaries[run].benchmarks[name] for run in order} for name in benchmarks}
    parts = template("leaderboard.html.jinja").generate(
        mark=MARK,
        comparison=comparison,
        letters={run: _letters(place) for place, run in enumerate(order)},
        standings=standings,
        summaries=of_benchmark,
        plots={name: _plot(runs) for name, runs in of_benchmark.items()},
        items_shown=min(_MOST_ITEMS, _MOST_RESPONSES // len(order)),
        words=words,
        one_line=one_line,
    )
    return map(printable, parts)


def _letters(place: int) -> str:
    more, last = divmod(place, len(ascii_uppercase))
    return (_letters(more - 1) if more else "") + ascii_uppercase[last]


def _plot(runs: Mapping[str, BenchmarkSummary]) -> _Plot | None:
    """Each axis ends soon after its highest interval, because good models crowd into one corner."""
    found = {run: each for run, summary in runs.items() if (each := charts.trade_off(summary, None))}
    if not found:
        return None
    run, first = next(iter(found.items()))
    found = {run: each for run, each in found.items() if each[:2] == first[:2]}
    x_end, y_end = (
        next(end for end in _AXIS_ENDS if end >= max(whisker.high for whisker in whiskers))
        for whiskers in zip(*((each.x, each.y) for each in found.values()), strict=True)
    )
    points: list[_Point] = []
    for name, each in sorted(found.items(), key=lambda pair: -pair[1].y.at):
        x, y = (Whisker(*(round(100 * at / end, 2) for at in w)) for w, end in ((each.x, x_end), (each.y, y_end)))
        above = [point.label_y - _LABEL_SIZE for point in points if abs(point.x.at - x.at) < _LABEL_SIZE]
        points.append(_Point(name, x, y, round(min([y.at, *above]), 2)))
    measures = figures.measures(runs[run])
    return _Plot(measures[first.across], measures[first.up], (x_end, y_end), points)
