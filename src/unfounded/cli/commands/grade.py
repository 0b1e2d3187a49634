"""`unfounded grade`."""

from typing import Annotated

import typer

from unfounded.cli import cluster_flags, model_flags, row_flags
from unfounded.errors import INCOMPLETE


def register(app: typer.Typer) -> None:
    app.command()(grade)


def grade(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help=f"Rows of question, gold and response. {row_flags.FILE_HELP}")
    ],
    out: row_flags.Out = None,
    judge: row_flags.Judge = None,
    lang: row_flags.Lang = "auto",
    columns: row_flags.Columns = None,
    join: row_flags.Join = None,
    sheet: row_flags.Sheet = None,
    encoding: row_flags.Encoding = None,
    concurrency: model_flags.Concurrency = None,
    rpm: model_flags.Rpm = None,
    timeout: model_flags.Timeout = None,
    max_calls: model_flags.MaxCalls = None,
    send_key: model_flags.SendKey = False,
    scheduler: cluster_flags.Scheduler = None,
    workers: cluster_flags.Workers = None,
) -> None:
    """Grade short answers against their gold answers."""
    from unfounded.cli import row_support
    from unfounded.records import Grade
    from unfounded.report.rows.terminal import grade_line
    from unfounded.runs.cluster import Cluster
    from unfounded.runs.rows.file_command import FileJob
    from unfounded.runs.rows.grade import grade_rows
    from unfounded.runs.rows.options import Method
    from unfounded.tables.layouts import BadCase, GradeCase

    def show(case: GradeCase | BadCase, result: Grade) -> None:
        row_support.show([grade_line(case.id, result)])

    options = row_support.model_options(concurrency, rpm, timeout, max_calls, send_key)
    chosen = Method(judge=judge, lang=lang, model_options=options)
    reading = row_support.reading(columns, join, sheet, encoding)
    with row_support.working(out):
        tally = grade_rows(FileJob(file, chosen, reading, Cluster(scheduler, workers), out), None if out else show)
    row_support.show_summary(tally.lines(), out)
    if tally.failures:
        raise typer.Exit(INCOMPLETE)
