"""What `compare` finds, in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from unfounded.benchmarks.base import Measure
from unfounded.report import markdown
from unfounded.report.terminal_tables import plain_table
from unfounded.results import figures
from unfounded.results.comparison import BenchmarkComparison, Comparison, Difference, Disagreement, Standing
from unfounded.terminal import one_line, printable

LAST_HEADING = "How to read it"

_ITEMS_SHOWN = 5
_ALWAYS_FITS, _WIDEST_NAME = 16, 30  # terminal columns, of 80
_QUOTED_CHARACTERS = 100


class _Grid(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class _Heading(NamedTuple):
    text: str


class _Items(NamedTuple):
    items: Sequence[Disagreement]


_Block = _Grid | _Heading | _Items | str


def comparison_tables(comparison: Comparison) -> Iterator[RenderableType]:
    for block in _blocks(comparison):
        match block:
            case _Grid():
                yield from (_terminal_table(block), "")
            case _Heading():
                yield Text(printable(f"\n{block.text}"), "bold")
            case _Items():
                for depth, line in _item_lines(block.items, str):
                    yield Padding(Text(printable(line)), (0, 0, 0, 2 + 2 * depth), expand=False)
            case _:
                yield Text(printable(block))


def comparison_markdown(comparison: Comparison) -> str:
    def render(block: _Block) -> str:
        match block:
            case _Grid():
                return markdown.table(*block)
            case _Heading():
                return f"### {markdown.escaped(block.text)}"
            case _Items():
                return "\n".join(f"{'  ' * depth}- {line}" for depth, line in _item_lines(block.items, markdown.code))
            case _:
                return markdown.escaped(block)

    return "\n\n".join(map(render, _blocks(comparison))) + "\n"


def disagreement_rows(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """For a spreadsheet: a row for each item, and three columns for each run."""
    for benchmark, compared in comparison.benchmarks.items():
        for item in compared.disagreements:
            cells = {f"{run} {field}": value for run in comparison.runs for field, value in item.answers[run]}
            yield {"benchmark": benchmark, "id": item.id, "prompt": item.prompt, "gold": "; ".join(item.gold), **cells}


def gap(difference: Difference, measure: Measure) -> str:
    """Rates and scores differ by points."""
    if difference.value is None or difference.low is None or difference.high is None:
        return "undefined"
    factor = 100 if measure.unit == "rate" else 1
    digits, unit = (3, "") if measure.unit == "number" else (1, " points")
    value, low, high = (f"{each * factor:+.{digits}f}" for each in (difference.value, difference.low, difference.high))
    return f"{value}{unit} ({low} to {high})"


def finding(difference: Difference, compared: BenchmarkComparison) -> str:
    if difference.value is None:
        return "cannot tell: too few items"
    if difference.is_significant:
        winner, higher = compared.winner(difference), difference.first if difference.value > 0 else difference.second
        return f"{winner} is better" if winner else f"{higher} is higher"
    if difference.items_needed is None:
        return "cannot tell: no gap on these items"
    return f"cannot tell: needs about {difference.items_needed:,} items"


def _terminal_table(grid: _Grid) -> RenderableType:
    """The second column names the runs. Models' names differ in their middles, so the other columns wrap first."""
    table = plain_table(*grid)
    longest = max((cell_len(word) for row in grid.rows for word in row[1].split()), default=0)
    table.columns[1].width = min(longest, _WIDEST_NAME) if longest > _ALWAYS_FITS else None
    return table


def _blocks(comparison: Comparison) -> Iterator[_Block]:
    for compared in comparison.benchmarks.values():
        yield _Heading(f"{compared.title}: {compared.paired:,} of {compared.total:,} items judged in every run")
        headings = [
            f"{each.label}{f' ({each.better} is better)' if each.better else ''}" for each in compared.measures.values()
        ]
        yield _Grid(["Rank", "Run", *headings, "Unjudged"], [_standing(each, compared) for each in compared.standings])
        rows = [
            [measure.label, f"{each.first} minus {each.second}", gap(each, measure), finding(each, compared)]
            for each in compared.differences
            for measure in [compared.measures[each.metric]]
        ]
        yield _Grid(["Metric", "Pair", "Difference (95% interval)", "Finding"], rows)
        yield from _differing_items(compared)
        yield from (f"Note: {note}" for note in compared.notes)
    yield _Heading(LAST_HEADING)
    yield "Runs share a rank unless their difference is significant. Differences are paired, item by item."
    if comparison.tests > 1:
        yield f"Their intervals are widened so that all {comparison.tests:,} hold together 95% of the time."
    yield from (f"Warning: {warning}" for warning in comparison.warnings)


def _standing(standing: Standing, compared: BenchmarkComparison) -> list[str]:
    cells = [figures.cell(standing.metrics[metric], measure) for metric, measure in compared.measures.items()]
    return [str(standing.rank), standing.run, *cells, f"{standing.unjudged:,}"]


def _differing_items(compared: BenchmarkComparison) -> Iterator[_Block]:
    count = len(compared.disagreements)
    more = f" Here are {_ITEMS_SHOWN}; --differing FILE writes them all." if count > _ITEMS_SHOWN else ""
    yield f"The runs differ on {count:,} of {compared.paired:,} items.{more}"
    if count:
        yield _Items(compared.disagreements[:_ITEMS_SHOWN])


def _item_lines(items: Sequence[Disagreement], quote: Callable[[str], str]) -> Iterator[tuple[int, str]]:
    for item in items:
        yield 0, quote(one_line(f"{item.id}: {item.prompt}" if item.prompt else item.id, _QUOTED_CHARACTERS))
        if item.gold:
            yield 1, f"Expected: {quote(one_line('; '.join(item.gold), _QUOTED_CHARACTERS))}"
        for run, answer in item.answers.items():
            score = "" if answer.score in (None, 0, 1) else f" ({answer.score:.2f})"
            yield 1, f"{quote(run)}, {answer.outcome}{score}: {quote(one_line(answer.response, _QUOTED_CHARACTERS))}"
