"""A benchmark run's figures as tables for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from unfounded.benchmarks.base import Measure, Metrics
from unfounded.results import figures
from unfounded.results.records import BenchmarkSummary, RunSummary
from unfounded.terminal import printable

_MOST_BENCHMARKS_IN_DETAIL = 2
_MOST_SUBJECTS_A_TABLE = 3
_MOST_METRICS_A_TABLE = 5


def run_tables(run: RunSummary) -> Iterator[RenderableType]:
    """Each benchmark's figures, and then the notes, each once however many benchmarks share it."""
    yield _text(f"{'Subject' if run.kind == 'bench' else 'File'}: {run.subject}", "bold")
    unshown: list[str] = []
    in_detail = len(figures.without_averages(run)) <= _MOST_BENCHMARKS_IN_DETAIL
    for summary in run.benchmarks.values():
        facets = list(summary.breakdowns)
        shown = facets if run.kind != "bench" else facets[:1] if in_detail else []
        unshown += facets[len(shown) :]
        yield from _benchmark_tables(summary, shown)
    yield _text("")
    for note, titles in figures.caveat_titles(run.benchmarks.values()).items():
        scope = "" if len(run.benchmarks) == 1 else f" ({', '.join(titles)})"
        yield _text(f"Note{scope}: {note}", "yellow")
    if unshown:
        yield _text(f"The report also has figures by {', '.join(dict.fromkeys(unshown)).replace('_', ' ')}.")


def side_by_side(runs: Mapping[str, RunSummary]) -> Iterator[RenderableType]:
    """Several subjects on the same items: a table for each benchmark, and a column for each key of `runs`."""
    names = list(runs)
    for benchmark, first in runs[names[0]].benchmarks.items():
        yield _text(f"\n{first.title}, side by side", "bold")
        for start in range(0, len(names), _MOST_SUBJECTS_A_TABLE):
            shown = names[start : start + _MOST_SUBJECTS_A_TABLE]
            summaries = [runs[name].benchmarks[benchmark] for name in shown]
            rows = [
                [measure.label, *(figures.cell(each.metrics.get(metric), measure) for each in summaries)]
                for metric, measure in figures.measures(first).items()
            ]
            unjudged = ["Unjudged", *(str(each.total - each.judged) for each in summaries)]
            yield plain_table(["", *shown], [*rows, unjudged])


def breakdown_tables(
    heading: str, groups: Mapping[str, Metrics], measures: Mapping[str, Measure]
) -> Iterator[RenderableType]:
    yield _text(f"\n{heading}, with 95% intervals")
    names = [name for name in measures if any(name in own and own[name].n for own in groups.values())]
    for start in range(0, len(names), _MOST_METRICS_A_TABLE):
        shown = {name: measures[name] for name in names[start : start + _MOST_METRICS_A_TABLE]}
        yield plain_table(*figures.group_table(groups, shown))


def plain_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(_text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def as_plain_text(parts: Iterable[RenderableType]) -> str:
    page = StringIO()
    Console(file=page, width=120, color_system=None, force_jupyter=False).print(*parts, sep="\n")
    return page.getvalue()


def _benchmark_tables(summary: BenchmarkSummary, facets: Sequence[str]) -> Iterator[RenderableType]:
    yield _text(f"\n{summary.title}", "bold") + _text(f": {figures.tally(summary)}", "not bold")
    if summary.description:
        yield _text(summary.description)
    yield plain_table(figures.TABLE_HEADINGS, [figures.table_row(*each) for each in figures.rows(summary)])
    if summary.audit and (warning := figures.audit_warning(summary.audit)):
        yield _text(warning, "yellow")
    for facet in facets:
        heading = figures.facet_heading(summary, facet)
        yield from breakdown_tables(heading, summary.breakdowns[facet], figures.columns(summary, facet))
    if summary.diagnosis:
        yield _text(f"\n{summary.diagnosis.text}")


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
