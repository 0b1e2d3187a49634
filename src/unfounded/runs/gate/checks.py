"""Whether a finished run may ship. What cannot be shown to pass, fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from unfounded.benchmarks import AVERAGED_GROUPS
from unfounded.errors import InputError, writing
from unfounded.report import figures
from unfounded.report.comparison import Board, Difference, gap
from unfounded.report.junit import Check, junit_xml
from unfounded.report.summary import BenchmarkSummary
from unfounded.runs.compare import compare
from unfounded.runs.gate.conditions import Condition, Known
from unfounded.runs.run import Run, open_runs
from unfounded.runs.storage import write_files
from unfounded.tables.writers import output_path

_USUAL_MIN_JUDGED = 0.95
_LEAST_MIN_JUDGED = 0.5
_ROWS_QUOTED = 20


class Gate:
    """Making one checks its flags, so that a mistake costs no run. With none of them, it is false and tests nothing."""

    def __init__(
        self,
        fail_if: Sequence[str] | None = None,
        baseline: str | None = None,
        min_judged: float | None = None,
        junit: str | None = None,
    ) -> None:
        if min_judged is not None and not _LEAST_MIN_JUDGED <= min_judged <= 1:
            raise InputError(f"--min-judged is a share from {_LEAST_MIN_JUDGED} to 1, such as 0.9, not {min_judged:g}.")
        if baseline == "":
            raise InputError("--baseline is empty. Give it a run, or leave it out.")
        if junit is not None and not junit.lower().endswith(".xml"):
            raise InputError(f"--junit needs a name that ends in .xml, not {junit!r}.")
        self._is_wanted = bool(fail_if) or (baseline, min_judged, junit) != (None, None, None)
        self._conditions = [Condition.parse(text) for text in fail_if or ()]
        self._min_judged = _USUAL_MIN_JUDGED if min_judged is None else min_judged
        self._asked_share = f"at least {100 * self._min_judged:g}% judged"
        self._junit = None if junit is None else output_path(junit)
        self._baselines = [] if baseline is None else open_runs(baseline)

    def __bool__(self) -> bool:
        return self._is_wanted

    @property
    def baseline_folder(self) -> Path | None:
        """One that holds the baseline's items."""
        return self._baselines[0].folder if self._baselines else None

    @contextmanager
    def watching(self, known: Known, folder: Path | None) -> Iterator[Path | None]:
        """Refuse what cannot work with this run, and give its folder: a passing one, if only the gate needs one."""
        for condition in self._conditions:
            condition.benchmarks(known)
        for baseline in self._baselines:
            if folder is not None and folder.resolve() in _homes(baseline, len(self._baselines)):
                raise InputError(f"This run would replace its own baseline in {folder}. Give it another --out.")
            if not known.keys() & baseline.summary.benchmarks.keys():
                raise InputError(f"The baseline in {baseline.folder} has none of: {', '.join(known)}. Name another.")
        if folder is not None or not self:
            yield folder
        else:
            with TemporaryDirectory() as passing:
                yield Path(passing)

    def test(self, runs: Sequence[Run]) -> list[Check]:
        """Also writes the JUnit file."""
        checks = [check for run in runs for check in self._checks(run)] if self else []
        if self._junit:
            with writing(self._junit):
                self._junit.parent.mkdir(parents=True, exist_ok=True)
            write_files({self._junit: [junit_xml(checks)]})
        return checks

    def _checks(self, run: Run) -> Iterator[Check]:
        summaries = run.summary.benchmarks
        for name, summary in summaries.items():
            if name not in AVERAGED_GROUPS:
                yield self._enough_judged(run, name, summary)
        known = {name: figures.measures(summary) | summary.measures for name, summary in summaries.items()}
        for condition in self._conditions:
            for name in condition.benchmarks(known):
                yield _within_limit(run, name, condition)
        if self._baselines:
            yield from self._no_regression(run)

    def _enough_judged(self, run: Run, name: str, summary: BenchmarkSummary) -> Check:
        empty = _empty(summary)
        judged, due = summary.judged - empty, _due(summary)
        passed = due > 0 and judged / due >= self._min_judged
        message = f"{judged:,} of {due:,} judged" + (f", {empty:,} empty" if empty else "")
        errors = (
            f"{each.id}: {each.error.message}" for each in run.iter_results() if each.error and each.benchmark == name
        )
        details = [] if passed else list(islice(errors, _ROWS_QUOTED))
        return Check(run.summary.subject, name, self._asked_share, passed, message, details)

    def _no_regression(self, run: Run) -> Iterator[Check]:
        subject = run.summary.subject
        same = [each for each in self._baselines if len(self._baselines) == 1 or each.summary.subject == subject]
        if not same:
            raise InputError(f"The baseline has several subjects, and none is {subject}. Name one subject's folder.")
        comparison = compare(run, same[0])
        ours, theirs = comparison.runs
        for name, summary in run.summary.benchmarks.items():
            if name in AVERAGED_GROUPS:
                continue
            board = comparison.benchmarks.get(name)
            paired = min(board.paired, same[0][name].judged - _empty(same[0][name])) if board else 0
            due = _due(summary)
            passed = due > 0 and paired / due >= self._min_judged
            title = f"{self._asked_share} in the baseline too"
            yield Check(subject, name, title, passed, f"{paired:,} of {due:,} judged in both")
            for difference in board.differences if board else ():
                if board and board.measures[difference.metric].better:
                    yield _not_worse(run, name, board, difference, ours, theirs)


def _homes(baseline: Run, subjects: int) -> list[Path]:
    """The values of `--out` that write to its folder."""
    folder = baseline.folder.resolve()
    return [folder, folder.parent] if subjects > 1 else [folder]


def _due(summary: BenchmarkSummary) -> int:
    return summary.total - sum(summary.skipped.values())


def _empty(summary: BenchmarkSummary) -> int:
    """An app that failed often logs an empty response, or none, and the figures leave that out too."""
    unchecked = summary.outcomes.get("not checked", 0)  # all are, where only retrieval is scored
    return summary.outcomes.get("empty", 0) + (unchecked if unchecked < summary.judged else 0)


def _within_limit(run: Run, name: str, condition: Condition) -> Check:
    summary, metric = run[name], condition.metric
    estimate = summary.metrics.get(metric)
    is_met = None if estimate is None else condition.is_met(estimate)
    message = f"{metric} is undefined, so it cannot pass"
    if estimate is not None and is_met is not None:
        measure = figures.measures(summary)[metric]
        interval = figures.interval(estimate, measure) or "none"
        message = f"{metric} is {figures.value(estimate, measure)} (95% interval {interval}, n={estimate.n:,})"
    details = list(islice(_flagged_rows(run, name), _ROWS_QUOTED)) if is_met else []
    return Check(run.summary.subject, name, f"fail if {condition.text}", is_met is False, message, details)


def _flagged_rows(run: Run, name: str) -> Iterator[str]:
    for result in run.iter_results():
        if result.benchmark == name and result.verdict and result.outcome == "hallucinated":
            claims = result.verdict.get("claims", [])
            unfounded = [claim["text"] for claim in claims if claim["label"] in ("contradicted", "unsupported")]
            yield f"{result.id}: {' | '.join(unfounded) or result.response}"


def _not_worse(run: Run, name: str, board: Board, difference: Difference, ours: str, theirs: str) -> Check:
    metric = difference.metric
    if difference.first != ours and None not in (ends := (difference.value, difference.high, difference.low)):
        value, low, high = (0.0 - (end or 0) for end in ends)
        turned = {"first": ours, "second": theirs, "value": value, "low": low, "high": high}
        difference = difference.model_copy(update=turned)
    change = gap(difference, board.measures[metric])
    # A figure that neither run has, such as one that needs gold answers, has not got worse.
    is_lost = difference.value is None and any(each.metrics[metric].value is not None for each in board.standings)
    is_worse = board.winner(difference) == theirs
    finding = "worse" if is_worse else "better" if difference.is_shown else "cannot tell"
    details = [
        f"{item.id}: was {item.answers[theirs].outcome}, is {item.answers[ours].outcome}: {item.answers[ours].response}"
        for item in (board.disagreements[:_ROWS_QUOTED] if is_worse else ())
    ]
    message = f"{finding}: the change is {change}, n={difference.n:,}"
    title = f"{metric} no worse than the baseline"
    return Check(run.summary.subject, name, title, not (is_worse or is_lost), message, details)
