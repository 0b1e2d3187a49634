"""What a gate asks of a finished run. What cannot be shown to pass, fails."""

from collections.abc import Iterable, Iterator
from itertools import islice

from unfounded.report import figures
from unfounded.report.comparison import BenchmarkComparison, Difference, gap
from unfounded.report.junit import Check
from unfounded.report.summary import BenchmarkSummary, Result
from unfounded.report.text import counted
from unfounded.runs.compare import compare
from unfounded.runs.gate.conditions import Condition
from unfounded.runs.item_scores import ItemScores
from unfounded.runs.run import Run

_ROWS_QUOTED = 20


def enough_rows(run: Run, name: str, min_rows: int) -> Check:
    """Judged or not: `enough_judged` sees to that."""
    total, noun = run[name].total, figures.noun(run.summary)
    return Check(
        run.summary.subject, name, f"at least {counted(min_rows, noun)}", total >= min_rows, counted(total, noun)
    )


def enough_judged(run: Run, name: str, min_judged: float) -> Check:
    summary = run[name]
    empty = _empty(summary)
    judged, due = summary.judged - empty, _due(summary)
    passed = due > 0 and judged / due >= min_judged
    message = f"{judged:,} of {due:,} judged" + (f", {empty:,} empty" if empty else "")
    errors = (
        f"{each.id}: {each.error.message}" for each in run.iter_results() if each.error and each.benchmark == name
    )
    title = f"at least {100 * min_judged:g}% judged"
    return Check(run.summary.subject, name, title, passed, message, [] if passed else _first(errors))


def within_limit(run: Run, name: str, condition: Condition) -> Check:
    summary, metric = run[name], condition.metric
    title = f"fail if {condition.text}"
    estimate = summary.metrics.get(metric)
    if estimate is None or (is_met := condition.is_met(estimate)) is None:
        return Check(
            run.summary.subject, name, title, False, f"{metric} is undefined{_outcomes(summary)}, so it cannot pass"
        )
    message = f"{metric} is {figures.in_full(estimate, figures.measures(summary)[metric])}"
    rows = (
        f"{result.id}: {_quoted(result)}"
        for _, result, value in ItemScores(run, name).iter_values(metric)
        if condition.holds_for(value)
    )
    return Check(run.summary.subject, name, title, not is_met, message, _first(rows) if is_met else [])


def no_regression(run: Run, baseline: Run, min_judged: float) -> Iterator[Check]:
    comparison = compare(run, baseline)
    title = f"at least {100 * min_judged:g}% judged in the baseline too"
    for name, summary in figures.without_averages(run.summary).items():
        if (compared := comparison.benchmarks.get(name)) is None:
            yield Check(run.summary.subject, name, title, False, "the baseline does not have this benchmark")
            continue
        paired, due = min(compared.paired, baseline[name].judged - _empty(baseline[name])), _due(summary)
        passed = due > 0 and paired / due >= min_judged
        yield Check(run.summary.subject, name, title, passed, f"{paired:,} of {due:,} judged in both")
        for difference in compared.differences:
            if compared.measures[difference.metric].better:
                change = difference if difference.first == comparison.runs[0] else difference.reversed()
                yield _not_worse(ItemScores(run, name), ItemScores(baseline, name), compared, change)


def _not_worse(now: ItemScores, before: ItemScores, compared: BenchmarkComparison, change: Difference) -> Check:
    """`change` is the run less its baseline."""
    metric, measure = change.metric, compared.measures[change.metric]
    subject, title = now.run.summary.subject, f"{metric} no worse than the baseline"
    if change.value is None:
        has_now, had_before = (each.summary.metrics[metric].value is not None for each in (now, before))
        if not has_now and not had_before:  # such as a figure that needs gold answers
            return Check(subject, now.name, title, True, "undefined in both runs")
        if has_now and had_before:
            place = "on the rows that both runs judged"
        else:
            place = f"in the baseline{_outcomes(before.summary)}" if has_now else f"in this run{_outcomes(now.summary)}"
        return Check(subject, now.name, title, False, f"it is undefined {place}, so it cannot pass")
    is_worse = compared.winner(change) == change.second
    finding = "worse" if is_worse else "better" if change.is_significant else "cannot tell"
    message = f"{finding}: the change is {gap(change, measure)}, n={change.n:,}"
    rows = _first(_worse_rows(now, before, metric, measure.better == "higher")) if is_worse else []
    return Check(subject, now.name, title, not is_worse, message, rows)


def _worse_rows(now: ItemScores, before: ItemScores, metric: str, higher_is_better: bool) -> Iterator[str]:
    earlier = {key: value for key, _, value in before.iter_values(metric)}
    for key, result, value in now.iter_values(metric):
        was = earlier.get(key, value)
        if value < was if higher_is_better else value > was:
            yield f"{result.id}: was {was:.3g}, is {value:.3g}: {_quoted(result)}"


def _due(summary: BenchmarkSummary) -> int:
    return summary.total - sum(summary.skipped.values())


def _empty(summary: BenchmarkSummary) -> int:
    """An app that failed often logs an empty response, or none, and the figures leave that out too."""
    unchecked = summary.outcomes.get("not checked", 0)  # all are, where only retrieval is scored
    return summary.outcomes.get("empty", 0) + (unchecked if unchecked < summary.judged else 0)


def _outcomes(summary: BenchmarkSummary) -> str:
    """Such as " (12 refused)", which is mostly why a figure is undefined."""
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in summary.outcomes.items())
    return f" ({counts or 'nothing was judged'})"


def _quoted(result: Result) -> str:
    """The unfounded claims of a response, or else all of it."""
    claims = (result.verdict or {}).get("claims", []) if result.outcome == "hallucinated" else []
    unfounded = [claim["text"] for claim in claims if claim["label"] in ("contradicted", "unsupported")]
    return " | ".join(unfounded) or (result.response or "").strip() or f"({result.outcome})"


def _first(rows: Iterable[str]) -> list[str]:
    return list(islice(rows, _ROWS_QUOTED))
