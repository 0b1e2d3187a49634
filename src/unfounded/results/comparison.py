"""The records of what `compare` finds."""

from unfounded.benchmarks.base import Measure, Metrics
from unfounded.records import Record
from unfounded.results.records import FORMAT


class Standing(Record):
    """`rank` is 1 plus the number of runs that are significantly ahead, and no better than that of a run before it.

    `metrics` rest on all its own items.
    """

    run: str
    subject: str
    rank: int
    unjudged: int
    metrics: Metrics


class Difference(Record):
    """`first - second`, on `n` items. It is significant if its interval leaves out 0.

    With `items_needed` items, a true gap of this size would be found four times in five.
    """

    metric: str
    first: str
    second: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int
    is_significant: bool = False
    items_needed: int | None = None


class Answer(Record):
    outcome: str
    score: float | None
    response: str


class Disagreement(Record):
    id: str
    prompt: str
    gold: list[str]
    answers: dict[str, Answer]


class BenchmarkComparison(Record):
    """One benchmark's comparison. It rests on the `paired` items, which every run had judged."""

    title: str
    total: int
    paired: int
    measures: dict[str, Measure]
    ranked_by: str | None = None  # the first of them that is defined
    standings: list[Standing]
    differences: list[Difference]
    disagreements: list[Disagreement]
    notes: list[str]

    def winner(self, difference: Difference) -> str | None:
        better = self.measures[difference.metric].better
        if not difference.is_significant or difference.value is None or better is None:
            return None
        return difference.first if (difference.value > 0) == (better == "higher") else difference.second


class Comparison(Record):
    """The intervals of all the `tests` differences hold together 95% of the time."""

    format: int = FORMAT
    runs: list[str]
    tests: int
    warnings: list[str]
    benchmarks: dict[str, BenchmarkComparison]

    def __str__(self) -> str:
        """The tables that the command prints."""
        from unfounded.report.comparison import comparison_tables
        from unfounded.report.terminal_tables import as_plain_text

        return as_plain_text(comparison_tables(self))
