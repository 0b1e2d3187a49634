"""`unfounded validate`."""

from typing import Annotated

import typer

from unfounded.cli import model_flags, row_flags
from unfounded.errors import INCOMPLETE, InputError


def register(app: typer.Typer) -> None:
    app.command()(validate)


def validate(
    file: Annotated[str, typer.Argument(metavar="FILE", help=f"Rows as for check, with labels. {row_flags.FILE_HELP}")],
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="Write the figures as JSON; - is standard output. The same command on a file resumes.",
        ),
    ] = None,
    results: Annotated[
        str | None,
        typer.Option("--results", metavar="FILE", help="Measure what check wrote for these rows, and run no model."),
    ] = None,
    method: row_flags.Method = None,
    judge: row_flags.Judge = None,
    escalate: row_flags.Escalate = False,
    checkpoint: row_flags.Checkpoint = None,
    threshold: row_flags.Threshold = None,
    corpus: row_flags.Corpus = None,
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
) -> None:
    """Measure a method against your own labels, and suggest a threshold."""
    if results and (method or judge or escalate or checkpoint or threshold is not None):
        raise InputError("--results holds finished verdicts, so it takes no method, judge, checkpoint or threshold.")

    from unfounded.cli import row_support
    from unfounded.report.rows.agreement_table import agreement_lines
    from unfounded.runs.rows.options import Method
    from unfounded.runs.rows.validate import validate_rows

    options = row_support.model_options(concurrency, rpm, timeout, max_calls, send_key)
    chosen = Method(method, judge, escalate, checkpoint, threshold, corpus, lang, options)
    reading = row_support.reading(columns, join, sheet, encoding)
    with row_support.working(out):
        agreement = validate_rows(file, chosen, reading, out=out, results=results)
    if out == "-":
        print(agreement.model_dump_json(indent=2))
    else:
        row_support.show(agreement_lines(agreement))
    if agreement.rows["failed"]:
        raise typer.Exit(INCOMPLETE)
