"""`unfounded report`."""

from typing import Annotated

from typer import echo

from unfounded.cli.flags import FinishedRun
from unfounded.options import Flag


def report(
    run: FinishedRun,
    markdown: Annotated[bool, Flag("", "Print Markdown, for a pull request, and leave the folder as it is.")] = False,
) -> None:
    """Print a run's figures, and write its report.html again."""
    from unfounded.cli.bench_output import print_runs
    from unfounded.results.run import open_runs
    from unfounded.runs.exports import rewrite_report

    runs = open_runs(run)
    if markdown:
        echo("\n".join(each.markdown() for each in runs).encode(), nl=False)  # UTF-8 in any locale
        return
    for each in runs:
        rewrite_report(each)
    print_runs(runs)
