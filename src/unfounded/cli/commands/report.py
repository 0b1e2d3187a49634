"""`unfounded report`."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(run: Annotated[Path, typer.Argument(metavar="RUN", help="The --out folder of a bench run.")]) -> None:
    """Print a run's figures, and write its report.html again."""
    from unfounded.cli.bench_output import print_runs
    from unfounded.runs.finished import open_runs, rewrite_report

    runs = open_runs(run)
    for each in runs:
        rewrite_report(each)
    print_runs(runs)
