"""An audit's page for labelling, and what it found."""

import secrets
import shlex
from collections.abc import Iterator, Sequence

from unfounded.report.page.render import template
from unfounded.results.audit import FEWEST_LABELS, LABEL, Question
from unfounded.results.figures import audit_warning, in_full
from unfounded.results.records import BenchmarkSummary
from unfounded.results.run import Run
from unfounded.terminal import printable

SAVED_LABELS = "labels.csv"


def labelling_page(questions: Sequence[Question], run: Run) -> Iterator[str]:
    """One file that works offline, and saves the labels as CSV.

    The browser keeps labels under the sheet's own name, since every sheet of a run asks under the same keys.
    """
    folder = str(run.folder.resolve())  # the labels are saved wherever the browser puts its downloads
    parts = template("audit.html.jinja").generate(
        questions=questions,
        subject=run.summary.subject,
        command=shlex.join(["unfounded", "audit", folder, "--labels", SAVED_LABELS]),
        setup={"sheet": secrets.token_hex(8), "label": LABEL, "file": SAVED_LABELS, "fewest": FEWEST_LABELS},
    )
    return map(printable, parts)


def audit_lines(summary: BenchmarkSummary) -> Iterator[str]:
    if (audit := summary.audit) is None:
        return
    for metric, corrected in audit.corrected.items():
        yield f"{summary.measures[metric].label}, corrected: {in_full(corrected)}"
        if warning := audit_warning(audit):
            yield f"  {warning}"
        yield f"  by the judge alone: {in_full(summary.metrics[metric])}"
        yield f"  by your labels alone: {in_full(audit.labels_alone[metric])}"
    yield f"The judge's precision: {in_full(audit.precision)}; the share of its flags that you confirm"
    yield f"The judge's recall: {in_full(audit.recall)}; the share of your yeses that it flagged"
