"""`unfounded compare`."""

from typing import Annotated

from typer import Argument

from unfounded.cli.config import Config
from unfounded.options import Flag, Force


def compare(
    runs: Annotated[
        list[str],
        Argument(
            metavar="RUN...", help="The --out of each bench, check or rag command, or of one bench of several models."
        ),
    ],
    metric: Annotated[
        list[str] | None,
        Flag(
            "NAME,NAME|all",
            "What to test; the first ranks. [default: each benchmark's headline figure, and its refusals]",
            many=list,
        ),
    ] = None,
    out: Annotated[
        str | None,
        Flag(
            "FILE",
            "Write a leaderboard as .html, or the comparison as .json or .md; - is JSON on stdout.",
        ),
    ] = None,
    differing: Annotated[
        str | None,
        Flag("FILE", "Write the items on which the runs differ: .csv, .xlsx or .jsonl."),
    ] = None,
    force: Force = False,
    _config: Config = None,
) -> None:
    """Rank runs on the same items, and say which differences are real.

    \b
    unfounded compare before.jsonl after.jsonl --differing changed.xlsx
    unfounded compare runs --out leaderboard.html
    """
    from unfounded.report.comparison import comparison_tables
    from unfounded.report.display import console
    from unfounded.runs.exports import compare_into_files
    from unfounded.tables.files import STANDARD_STREAM

    comparison = compare_into_files(runs, metric or (), out, differing, force=force)
    console(stderr=STANDARD_STREAM in (out, differing)).print(*comparison_tables(comparison), sep="\n")
