"""The figures of `validate` on a terminal."""

from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.text import Text

from unfounded.records import Estimate
from unfounded.report.terminal_tables import plain_table
from unfounded.results.agreement import Agreement
from unfounded.terminal import counted, printable

_LABELS = {
    "auc": "AUC",
    "auc_lead": "Method's lead in AUC",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "balanced_accuracy_tuned": "Tuned bal. accuracy",
    "f1_tuned": "Tuned F1",
    "span_f1": "Span F1",
    "spearman": "Spearman",
    "pearson": "Pearson",
    "calibration_error": "Calibration error",
}


def agreement_lines(agreement: Agreement) -> Iterator[RenderableType]:
    rows, signature = agreement.rows, agreement.signature
    yield Text(
        f"{counted(rows['total'], 'row')}: {rows['measured']:,} measured, {rows['unlabelled']:,} unlabelled, "
        f"{rows['failed']:,} failed. Of those measured, {rows['refused']:,} refused and {rows['empty']:,} empty."
    )
    yield Text(
        f"Labels: {rows['hallucinated']:,} hallucinated, {rows['faithful']:,} faithful, "
        f"over {counted(agreement.sources, 'source')}."
    )
    if "method" in signature:
        yield Text(printable(f"Method: {signature['method']}, at threshold {signature['threshold']:g}."))
    columns = [agreement.metrics, *agreement.baselines.values()]
    table = [
        [
            label,
            *(_cell(each.get(name)) for each in columns),
            f"{max(each[name].n for each in columns if name in each):,}",
        ]
        for name, label in _LABELS.items()
        if any(name in each for each in columns)
    ]
    if table:
        yield Text("\nFigures x 100, with 95% intervals:")
        yield plain_table(["", "Method", *(f"{name.capitalize()} only" for name in agreement.baselines), "n"], table)
        yield Text()
    if agreement.suggested_threshold is not None:
        yield Text(f"Suggested threshold: --threshold {agreement.suggested_threshold}", "bold")
        yield Text(
            "The tuned figures are what to expect of it: each row was judged at a threshold chosen on other sources."
        )
        yield from _advice(agreement)
    for note in agreement.notes:
        yield Text(printable(note), "yellow")


def tuning_table(figures: Mapping[str, Mapping[str, Estimate]]) -> RenderableType:
    columns = {"before": "Shipped", "threshold": "Threshold alone", "after": "Tuned", "gain": "Gain"}
    rows = [
        [_LABELS[name], *(_cell(figures[each].get(name)) for each in columns), f"{estimate.n:,}"]
        for name, estimate in figures["before"].items()
    ]
    return plain_table(["", *columns.values(), "n"], rows)


def _advice(agreement: Agreement) -> Iterator[Text]:
    as_set, tuned = (agreement.metrics[name].value or 0 for name in ("balanced_accuracy", "balanced_accuracy_tuned"))
    if tuned <= as_set:
        yield Text("Tuning did not beat the present threshold on held-out rows, so you may as well keep that.")


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return "undefined"
    return f"{100 * estimate.value:.1f} ({round(100 * estimate.low)} to {round(100 * estimate.high)})"
