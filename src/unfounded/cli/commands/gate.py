"""`unfounded gate`."""

from typing import Annotated

import typer

from unfounded.cli import config, gate_flags
from unfounded.errors import INCOMPLETE, InputError


def register(app: typer.Typer) -> None:
    app.command()(gate)


def gate(
    run: Annotated[str, typer.Argument(metavar="RUN", help="The --out of a bench, check or rag run.")],
    fail_if: gate_flags.FailIf = None,
    baseline: gate_flags.Baseline = None,
    min_judged: gate_flags.MinJudged = None,
    junit: gate_flags.Junit = None,
    _config: config.Config = None,
) -> None:
    """Pass or fail a finished run. It calls no model."""
    from unfounded.runs.gate import Gate
    from unfounded.runs.run import open_runs, require_every_subject

    if not (wanted := Gate(fail_if, baseline, min_judged, junit)):
        raise InputError("Say what to test: --fail-if, --baseline or --min-judged.")
    runs = open_runs(run)
    require_every_subject(run)
    gate_flags.enforce(wanted, runs)
    if not all(each.summary.complete for each in runs):
        typer.echo("Incomplete: some rows could not be judged.", err=True)
        raise typer.Exit(INCOMPLETE)
