"""`unfounded compare`."""

from typing import Annotated

from typer import Argument

from unfounded.cli.config import Config
from unfounded.options import Flag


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
        Flag("FILE", "Write the comparison as .json or .md; - is JSON on standard output."),
    ] = None,
    differing: Annotated[
        str | None,
        Flag("FILE", "Write the items on which the runs differ: .csv, .xlsx or .jsonl."),
    ] = None,
    _config: Config = None,
) -> None:
    """Rank runs on the same items, and say which differences are real.

    \b
    unfounded compare before.jsonl after.jsonl --differing changed.xlsx
    """
    from unfounded.cli.stale_reports import is_comparison, lists_disagreements, remove_stale_report
    from unfounded.report.comparison import comparison_tables
    from unfounded.report.display import console
    from unfounded.runs.compare import compare as compare_runs
    from unfounded.runs.compare import write_comparison
    from unfounded.runs.run import open_runs
    from unfounded.tables.files import STANDARD_STREAM

    remove_stale_report(out, is_comparison)
    remove_stale_report(differing, lists_disagreements)
    opened = [run for path in runs for run in open_runs(path)]
    comparison = compare_runs(*opened, metrics=metric or ())
    write_comparison(comparison, opened, out, differing)
    console(stderr=STANDARD_STREAM in (out, differing)).print(*comparison_tables(comparison), sep="\n")
