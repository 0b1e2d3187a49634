"""`unfounded bench`."""

from typing import Annotated

import typer

from unfounded.cli import cluster_flags, config, gate_flags, item_flags, model_flags
from unfounded.errors import INCOMPLETE


def register(app: typer.Typer) -> None:
    app.command()(bench)


def _list_benchmarks(wanted: bool) -> None:
    if wanted:
        from unfounded.cli.bench_output import print_benchmarks

        print_benchmarks()
        raise typer.Exit


def bench(
    models: Annotated[
        list[str],
        typer.Argument(
            metavar="MODEL...",
            help="local:HUB_ID_OR_FOLDER, openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, or openai:NAME@URL "
            "for any compatible server. Several get the same items.",
        ),
    ],
    only: item_flags.Only = None,
    corpus: item_flags.Corpus = None,
    items: Annotated[
        str | None, typer.Option("--items", metavar="FILE", help="Replay the items that generate wrote.")
    ] = None,
    data: item_flags.Data = None,
    lang: item_flags.Lang = None,
    writer: item_flags.Writers = None,
    judge: Annotated[str, typer.Option("--judge", metavar="MODEL", help="Who judges the responses.")] = "local",
    size: item_flags.Size = None,
    n: item_flags.Count = None,
    seed: item_flags.Seed = None,
    settings: item_flags.Settings = None,
    cot: item_flags.Cot = False,
    max_tokens: Annotated[
        int | None,
        typer.Option("--max-tokens", metavar="N", help="The subject's token limit. Reasoning models need a high one."),
    ] = None,
    temperature: Annotated[
        float | None,
        typer.Option("--temperature", metavar="T", help="The subject's temperature, in place of the benchmark's."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="DIR",
            help="The run's folder. The same command on it resumes. [default: a new one in unfounded-runs]",
        ),
    ] = None,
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
    dry_run: item_flags.DryRun = False,
    _list: Annotated[
        bool,
        typer.Option(
            "--list", callback=_list_benchmarks, is_eager=True, help="List the benchmarks and their settings."
        ),
    ] = False,
) -> None:
    """Measure how much a model makes up."""
    from unfounded import loop
    from unfounded.cli import bench_output
    from unfounded.cli.interrupt import stopping_at_once
    from unfounded.report.display import showing_progress
    from unfounded.runs.bench import BenchJob, BenchOptions, estimate
    from unfounded.runs.gate import Gate

    options = BenchOptions(
        only=only or None,
        corpus=corpus,
        items=items,
        data=data,
        lang=lang,
        writer=writer or "local",
        judge=judge,
        size=size,
        n=n,
        seed=seed,
        settings=item_flags.parse_settings(settings, cot=cot),
        max_tokens=max_tokens,
        temperature=temperature,
        concurrency=concurrency,
        rpm=rpm,
        timeout=timeout,
        max_calls=max_calls,
        send_key=send_key,
        replay=replay,
        scheduler=scheduler,
        workers=workers,
    )
    gate = Gate(fail_if, baseline, min_judged, junit)
    job = BenchJob(models, options if replay else options.on_items_of(gate.baseline_folder), out)
    if dry_run:
        bench_output.print_estimate(estimate(job.plan, len(job.subjects)))
        return
    with gate.watching(job.measures, job.out), stopping_at_once(job.resume_advice), showing_progress():
        runs = loop.run(job.run())
    bench_output.print_runs(runs)
    incomplete = [run for run in runs if not run.summary.complete]
    for run in incomplete:
        bench_output.print_what_is_missing(run, job.resume_advice)
    gate_flags.enforce(gate, runs)
    if incomplete:
        raise typer.Exit(INCOMPLETE)
