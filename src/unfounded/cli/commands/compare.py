"""`unfounded compare`."""

from typing import Annotated

import typer

from unfounded.cli import config


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN...", help="The --out of each bench, check or rag run, or of one bench of several."),
    ],
    metric: Annotated[
        list[str] | None,
        typer.Option(
            "--metric",
            metavar="NAME,NAME|all",
            help="What to test; the first ranks. [default: each benchmark's headline figure, and its refusals]",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out", metavar="FILE", help="Write the comparison as .json or .md; - is JSON on standard output."
        ),
    ] = None,
    differing: Annotated[
        str | None,
        typer.Option(
            "--differing", metavar="FILE", help="Write the items on which the runs differ: .csv, .xlsx, .jsonl."
        ),
    ] = None,
    _config: config.Config = None,
) -> None:
    """Rank runs on the same items, and say which differences are real."""
    from unfounded.report.comparison import comparison_tables
    from unfounded.report.display import console
    from unfounded.runs.compare import compare as compare_runs
    from unfounded.runs.compare import write_comparison
    from unfounded.runs.run import open_runs

    opened = [run for path in runs for run in open_runs(path)]
    comparison = compare_runs(*opened, metrics=metric or ())
    write_comparison(comparison, opened, out, differing)
    console(stderr="-" in (out, differing)).print(*comparison_tables(comparison), sep="\n")
