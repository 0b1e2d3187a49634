"""`unfounded check`."""

from typing import Annotated

import typer

from unfounded.cli import cluster_flags, config, gate_flags, model_flags, row_flags
from unfounded.errors import INCOMPLETE, InputError


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help=row_flags.FILE_HELP)] = None,
    response: Annotated[
        str | None, typer.Option("--response", metavar="TEXT", help="One response to check, in place of a file.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option("--source", metavar="TEXT", help="Its source. Repeat it for several passages.")
    ] = None,
    question: Annotated[str | None, typer.Option("--question", metavar="TEXT", help="What it answers.")] = None,
    out: row_flags.Out = None,
    run: row_flags.Run = None,
    no_run: row_flags.NoRun = False,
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
    replay: model_flags.Replay = None,
    scheduler: cluster_flags.Scheduler = None,
    workers: cluster_flags.Workers = None,
    fail_if: gate_flags.FailIf = None,
    baseline: gate_flags.Baseline = None,
    min_judged: gate_flags.MinJudged = None,
    junit: gate_flags.Junit = None,
    _config: config.Config = None,
) -> None:
    """Find the words of each response that its source does not back."""
    if file is None and response is None:
        raise InputError("Give a file, or one response: unfounded check --source TEXT --response TEXT.")
    if file is not None and (response, source or None, question) != (None, None, None):
        raise InputError("Give either a file or --response with its --source and --question, not both.")
    if source and corpus is not None:
        raise InputError("Give either --source or --corpus, not both.")

    from unfounded.cli import row_support
    from unfounded.records import CheckResult
    from unfounded.report.rows.tallies import CHECK_MEASURES
    from unfounded.report.rows.terminal import result_lines
    from unfounded.runs.cluster import Cluster
    from unfounded.runs.gate import Gate
    from unfounded.runs.rows.check import check_rows
    from unfounded.runs.rows.file_command import FileJob, run_folder
    from unfounded.runs.rows.options import Method
    from unfounded.tables.layouts import BadCase, CheckCase

    def show(case: CheckCase | BadCase, result: CheckResult) -> None:
        text = case.row.response if isinstance(case, CheckCase) else ""
        result = result if file else result.model_copy(update={"id": None})
        row_support.show(result_lines(text, result, every_claim=file is None, against_corpus=corpus is not None))

    options = row_support.model_options(concurrency, rpm, timeout, max_calls, send_key, replay)
    chosen = Method(method, judge, escalate, checkpoint, threshold, corpus, lang, options)
    reading = row_support.reading(columns, join, sheet, encoding)
    passages = source[0] if source and len(source) == 1 else source  # one may spell a list or a record
    rows = [{"response": response, "source": passages, "question": question}] if file is None else file
    gate = Gate(fail_if, baseline, min_judged, junit)
    kept = run_folder("check", file, out, run, no_run)
    with gate.watching({"check": CHECK_MEASURES}, kept) as folder:
        with row_support.working(out):
            job = FileJob(rows, chosen, reading, Cluster(scheduler, workers), out, folder)
            tally, finished = check_rows(job, None if out else show)
        if file or out or kept:
            row_support.show_summary(tally.lines(), out, finished if kept else None)
        gate_flags.enforce(gate, [finished], stderr=out == "-")
    if tally.failures:
        raise typer.Exit(INCOMPLETE)
