"""`unfounded rag`."""

from typing import Annotated

import typer

from unfounded.cli import cluster_flags, config, gate_flags, model_flags, row_flags
from unfounded.errors import INCOMPLETE

_FILE_HELP = (
    f"Rows of question, response, contexts and reference, as RAGAS or DeepEval save them. {row_flags.FILE_HELP}"
)


def register(app: typer.Typer) -> None:
    app.command()(rag)


def rag(
    file: Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)],
    out: row_flags.Out = None,
    run: row_flags.Run = None,
    no_run: row_flags.NoRun = False,
    method: row_flags.Method = None,
    judge: row_flags.Judge = None,
    checkpoint: row_flags.Checkpoint = None,
    threshold: row_flags.Threshold = None,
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
    """Score a RAG system's retrieval and its answers, and say which is to blame."""
    from unfounded.cli import row_support
    from unfounded.report.rows.rag import RAG_MEASURES, rag_line
    from unfounded.runs.cluster import Cluster
    from unfounded.runs.gate import Gate
    from unfounded.runs.rows.file_command import FileJob, run_folder
    from unfounded.runs.rows.options import Method
    from unfounded.runs.rows.rag import rag_rows

    options = row_support.model_options(concurrency, rpm, timeout, max_calls, send_key, replay)
    chosen = Method(method, judge, checkpoint=checkpoint, threshold=threshold, lang=lang, model_options=options)
    reading = row_support.reading(columns, join, sheet, encoding)
    gate = Gate(fail_if, baseline, min_judged, junit)
    kept = run_folder("rag", file, out, run, no_run)
    with gate.watching({"rag": RAG_MEASURES}, kept) as folder:
        with row_support.working(out):
            job = FileJob(file, chosen, reading, Cluster(scheduler, workers), out, folder)
            tally, finished = rag_rows(job, None if out else lambda _, result: row_support.show([rag_line(result)]))
        row_support.show_summary(tally.lines(), out, finished if kept else None)
        gate_flags.enforce(gate, [finished], stderr=out == "-")
    if tally.failures:
        raise typer.Exit(INCOMPLETE)
