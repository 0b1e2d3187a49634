"""An audit's page for labelling, and what it found."""

from collections.abc import Iterator, Sequence

from unfounded.report.page.render import template
from unfounded.results.audit import LABEL, Question
from unfounded.results.figures import in_full
from unfounded.results.records import BenchmarkSummary
from unfounded.terminal import printable

_ROUGH_BELOW = 30


def labelling_page(questions: Sequence[Question]) -> Iterator[str]:
    """One file that works offline, and saves the labels as CSV."""
    return map(printable, template("audit.html.jinja").generate(questions=questions, label=LABEL))


def audit_lines(summary: BenchmarkSummary) -> Iterator[str]:
    if (audit := summary.audit) is None:
        return
    for metric, corrected in audit.corrected.items():
        yield f"{summary.measures[metric].label}, corrected: {in_full(corrected)}"
        yield f"  by the judge alone: {in_full(summary.metrics[metric])}"
        yield f"  by your labels alone: {in_full(audit.labels_alone[metric])}"
    yield f"The judge's precision: {in_full(audit.precision)}; the share of its flags that you confirm"
    yield f"The judge's recall: {in_full(audit.recall)}; the share of your yeses that it flagged"
    if audit.labels < _ROUGH_BELOW:
        yield f"Note: with fewer than {_ROUGH_BELOW} labels, these figures are rough."
    if audit.skipped:
        yield f"Note: rows passed over with no label: {audit.skipped:,}. If they were hard ones, the rate is biased."
