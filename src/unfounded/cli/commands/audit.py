"""`unfounded audit`."""

import shlex
from typing import Annotated

import typer

from unfounded.errors import InputError

_USUAL_SAMPLE = 100


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    run: Annotated[str, typer.Argument(metavar="RUN", help="The --out of a bench, check or rag run.")],
    n: Annotated[
        int | None, typer.Option("-n", metavar="N", help=f"How many to label. [default: {_USUAL_SAMPLE}]")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="The sheet: .csv, .xlsx, .jsonl, or .html for a page. [default: audit.csv in the run's folder]",
        ),
    ] = None,
    only: Annotated[str | None, typer.Option("--only", metavar="ID", help="Which benchmark of the run.")] = None,
    seed: Annotated[int | None, typer.Option("--seed", metavar="N", help="Draws another sample. [default: 0]")] = None,
    labels: Annotated[
        str | None, typer.Option("--labels", metavar="FILE", help="The sheet, filled in. Corrects the run's rate.")
    ] = None,
) -> None:
    """Label a random sample to check the judge, and correct its rate."""
    if labels is not None and (n, out, only, seed) != (None, None, None, None):
        raise InputError("--labels reads a sheet that is already drawn, so it takes no -n, --out, --only or --seed.")

    from unfounded.cli.bench_output import say
    from unfounded.report.audit import LABEL, audit_lines
    from unfounded.report.display import showing_progress
    from unfounded.runs.audit import apply_labels, draw, read_labels, write_sheet
    from unfounded.runs.run import open_runs

    opened, *others = open_runs(run)
    if others:
        raise InputError(f"{run} holds several subjects. Name the folder of one, such as {opened.folder}.")
    if labels is not None:
        with showing_progress():
            found, report = apply_labels(opened, read_labels(labels), labels)
        say("\n".join([*audit_lines(found), f"Report: {report}"]))
        return
    questions, total = draw(opened, only, _USUAL_SAMPLE if n is None else n, seed or 0)
    sheet = out or str(opened.folder / (f"audit-{only}.csv" if only else "audit.csv"))
    with showing_progress():
        write_sheet(questions, sheet)
    is_page = sheet.lower().endswith((".html", ".htm"))
    how = "Open it in a browser, answer and save" if is_page else f"Write yes or no in the column {LABEL!r}"
    command = shlex.join(["unfounded", "audit", run, "--labels", "labels.csv" if is_page else sheet])
    say(
        f"Drew {len(questions):,} of {total:,} at random: {sheet}\n{how}, from the top down. Then run:",
        stderr=out == "-",
    )
    say(f"  {command}", stderr=out == "-")
