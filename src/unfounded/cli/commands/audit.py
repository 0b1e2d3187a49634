"""`unfounded audit`."""

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from unfounded.cli.flags import FinishedRun
from unfounded.errors import InputError
from unfounded.options import Flag, Force, Options

if TYPE_CHECKING:
    from unfounded.results.run import Run


@dataclass(frozen=True)
class SampleFlags(Options):
    heading = "Drawing the sample"

    n: Annotated[int, Flag("N", "How many to label.")] = 100
    out: Annotated[
        str | None,
        Flag("FILE", "The sheet: .csv, .xlsx, .jsonl, or .html for a page. [default: audit.csv in the run's folder]"),
    ] = None
    only: Annotated[str | None, Flag("ID", "Which benchmark, if the run has several.")] = None
    seed: Annotated[int, Flag("N", "Another seed draws another sample.")] = 0
    force: Force = False


def audit(
    run: FinishedRun,
    sample: SampleFlags,
    labels: Annotated[str | None, Flag("FILE", "The sheet, filled in. Corrects the run's rate.")] = None,
) -> None:
    """Label a random sample to check the judge, and correct its rate.

    \b
    unfounded audit RUN --out sample.xlsx
    unfounded audit RUN --labels sample.xlsx
    """
    from unfounded.results.run import open_runs

    if labels is not None and sample != SampleFlags():
        raise InputError("--labels reads a sheet that is already drawn, so it takes no -n, --out, --only or --seed.")
    opened, *others = open_runs(run)
    if others:
        raise InputError(f"{run} holds several subjects. Name the folder of one, such as {opened.folder}.")
    if labels is None:
        _draw_sheet(opened, run, sample)
    else:
        _read_sheet(opened, labels)


def _draw_sheet(run: "Run", name: str, sample: SampleFlags) -> None:
    from unfounded.cli.output import say
    from unfounded.report.audit import SAVED_LABELS
    from unfounded.report.display import showing_progress
    from unfounded.results.audit import LABEL, draw
    from unfounded.runs.audit import write_sheet
    from unfounded.tables.files import STANDARD_STREAM

    sheet = sample.out or str(run.folder / (f"audit-{sample.only}.csv" if sample.only else "audit.csv"))
    with showing_progress():
        questions, total = draw(run, sample.only, sample.n, sample.seed)
        write_sheet(questions, sheet, run, force=sample.force)
    is_page = sheet.lower().endswith((".html", ".htm"))
    how = "Open it in a browser, answer and save" if is_page else f"Write yes or no in the column {LABEL!r}"
    command = shlex.join(["unfounded", "audit", name, "--labels", SAVED_LABELS if is_page else sheet])
    say(
        f"Drew {len(questions):,} of {total:,} at random: {sheet}",
        f"{how}, from the top down. Then run:",
        f"  {command}",
        stderr=sheet == STANDARD_STREAM,
    )


def _read_sheet(run: "Run", labels: str) -> None:
    from unfounded.cli.output import say
    from unfounded.report.audit import audit_lines
    from unfounded.report.display import showing_progress
    from unfounded.results.run import REPORT
    from unfounded.runs.audit import store_audit

    with showing_progress():
        found = store_audit(run, labels)
    say(*audit_lines(found), f"Report: {run.folder / REPORT}")
