"""What a gate asks of a finished run. What cannot be shown to pass, fails."""

from collections.abc import Iterable
from itertools import islice

from unfounded.results import figures
from unfounded.results.gate.conditions import Condition
from unfounded.results.item_scores import ItemScores
from unfounded.results.records import BenchmarkSummary, Check, Result
from unfounded.results.run import Run
from unfounded.results.transcript import all_claims, claim_text
from unfounded.terminal import counted

_ROWS_QUOTED = 20
_ROW_CHARACTERS = 500


def check(run: Run, benchmark: str, name: str, passed: bool, message: str, rows: Iterable[str] = ()) -> Check:
    details = [row[:_ROW_CHARACTERS] for row in islice(rows, _ROWS_QUOTED)]
    subject = run.summary.subject
    return Check(subject=subject, benchmark=benchmark, name=name, passed=passed, message=message, details=details)


def enough_rows(run: Run, name: str, min_rows: int) -> Check:
    """Judged or not: `enough_judged` sees to that."""
    total, noun = run[name].total, figures.noun(run.summary)
    return check(run, name, f"at least {counted(min_rows, noun)}", total >= min_rows, counted(total, noun))


def enough_judged(run: Run, name: str, min_judged: float) -> Check:
    summary = run[name]
    blank, expected = empty(summary), due(summary)
    judged = summary.judged - blank
    passed = expected > 0 and judged / expected >= min_judged
    message = f"{judged:,} of {expected:,} judged" + (f", {blank:,} empty" if blank else "")
    errors = (
        f"{each.id}: {each.error.message}" for each in run.iter_results() if each.error and each.benchmark == name
    )
    title = f"at least {100 * min_judged:g}% judged"
    return check(run, name, title, passed, message, [] if passed else errors)


def within_limit(run: Run, name: str, condition: Condition) -> Check:
    summary, metric = run[name], condition.metric
    title = f"fail if {condition.text}"
    estimate = summary.metrics.get(metric)
    if estimate is None or (is_met := condition.is_met(estimate)) is None:
        return check(run, name, title, False, f"{metric} is undefined{outcomes(summary)}, so it cannot pass")
    message = f"{metric} is {figures.in_full(estimate, figures.measures(summary)[metric])}"
    rows = (
        f"{result.id}: {quoted(result)}"
        for _, result, value in ItemScores(run, name).iter_values(metric)
        if condition.holds_for(value)
    )
    return check(run, name, title, not is_met, message, rows if is_met else [])


def due(summary: BenchmarkSummary) -> int:
    return summary.total - sum(summary.skipped.values())


def empty(summary: BenchmarkSummary) -> int:
    """An app that failed often logs an empty response, or none, and the figures leave that out too."""
    unchecked = summary.outcomes.get("not checked", 0)  # all are, where only retrieval is scored
    return summary.outcomes.get("empty", 0) + (unchecked if unchecked < summary.judged else 0)


def outcomes(summary: BenchmarkSummary) -> str:
    """Such as " (12 refused)", which is mostly why a figure is undefined."""
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in summary.outcomes.items())
    return f" ({counts or 'nothing was judged'})"


def quoted(result: Result) -> str:
    """The unfounded claims of a response, or else all of it."""
    claims = all_claims(result.verdict or {}) if result.outcome == "hallucinated" else []
    unfounded = [claim_text(claim) for claim in claims if claim["label"] in ("contradicted", "unsupported")]
    return " | ".join(unfounded) or (result.response or "").strip() or f"({result.outcome})"
