"""What became of a file's rows, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from unfounded.models import Usage
from unfounded.results.figures import in_full
from unfounded.results.row_metrics import ANSWERS, CheckMetrics, GradeMetrics, RowMetrics
from unfounded.terminal import counted


def summary_lines(metrics: RowMetrics, signature: Mapping[str, Any], usage: Usage) -> list[str]:
    figures = _check_lines(metrics, signature["threshold"]) if isinstance(metrics, CheckMetrics) else _lines(metrics)
    return [*figures, *metrics.notes(), *usage_lines(usage), *metrics.failures.lines()]


def usage_lines(usage: Usage) -> list[str]:
    if not usage.calls:
        return []
    return [f"Judge: {counted(usage.calls, 'call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"]


def _lines(metrics: RowMetrics) -> Iterator[str]:
    yield f"{counted(metrics.total, 'row')}: {metrics.outcomes.total():,} judged, {len(metrics.failures):,} failed"
    for name, estimate in metrics.estimates().items():
        count = f"{metrics.outcomes[name]:,}, " if isinstance(metrics, GradeMetrics) else ""
        yield f"{metrics.measures[name].label}: {count}{in_full(estimate)}"


def _check_lines(metrics: CheckMetrics, threshold: float) -> Iterator[str]:
    outcomes, labels, noted = metrics.outcomes, metrics.labels, metrics.noted
    answered = sum(outcomes[each] for each in ANSWERS)
    disagrees, silent = (" (the corpus disagrees)", " (it is silent)") if metrics.against_corpus else ("", "")

    def share(count: int) -> str:
        return f"{count:,} of {counted(answered, 'row')} ({count / answered:.0%})"

    yield (
        f"{counted(metrics.total, 'row')}: {answered:,} answered, {outcomes['refused']:,} refused, "
        f"{outcomes['empty']:,} empty, {len(metrics.failures):,} failed"
    )
    yield f"Hallucination rate: {in_full(metrics.estimates()['hallucination_rate'])}, at threshold {threshold:g}"
    yield (
        f"Claims: {labels['supported']:,} supported, {labels['contradicted']:,} contradicted{disagrees}, "
        f"{labels['unsupported']:,} unsupported{silent}"
    )
    if "escalated" in noted:
        claims = counted(labels.total() - labels["no_claim"], "claim")
        yield f"Sent to the judge: {share(noted['escalated'])}, {noted['claims_escalated']:,} of {claims}"
    elif "unsure" in noted:
        yield f"Unsure: {share(noted['unsure'])}. With --judge MODEL --escalate, a chat model gets only these."
