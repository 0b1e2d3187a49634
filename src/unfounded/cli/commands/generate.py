"""`unfounded generate`."""

from pathlib import Path
from typing import Annotated

import typer

from unfounded.cli import item_flags, model_flags


def register(app: typer.Typer) -> None:
    app.command()(generate)


def generate(
    out: Annotated[Path, typer.Option("--out", metavar="ITEMS.jsonl", help="Where to write the items.")],
    only: item_flags.Only = None,
    corpus: item_flags.Corpus = None,
    data: item_flags.Data = None,
    lang: item_flags.Lang = None,
    writer: item_flags.Writers = None,
    size: item_flags.Size = None,
    n: item_flags.Count = None,
    seed: item_flags.Seed = None,
    settings: item_flags.Settings = None,
    cot: item_flags.Cot = False,
    concurrency: model_flags.Concurrency = None,
    rpm: model_flags.Rpm = None,
    timeout: model_flags.Timeout = None,
    max_calls: model_flags.MaxCalls = None,
    send_key: model_flags.SendKey = False,
    dry_run: item_flags.DryRun = False,
) -> None:
    """Write benchmark items, to replay with bench --items."""
    from unfounded import loop
    from unfounded.cli import bench_output
    from unfounded.cli.interrupt import stopping_at_once
    from unfounded.report.display import showing_progress
    from unfounded.runs.bench import BenchOptions, estimate
    from unfounded.runs.bench.generate import RESUME_ADVICE, GenerateJob

    options = BenchOptions(
        only=only or None,
        corpus=corpus,
        data=data,
        lang=lang,
        writer=writer or "local",
        size=size,
        n=n,
        seed=seed,
        settings=item_flags.parse_settings(settings, cot=cot),
        concurrency=concurrency,
        rpm=rpm,
        timeout=timeout,
        max_calls=max_calls,
        send_key=send_key,
    )
    job = GenerateJob(options, out)
    if dry_run:
        bench_output.print_estimate(estimate(job.plan, subjects=0))
        return
    with stopping_at_once(RESUME_ADVICE), showing_progress():
        sets = loop.run(job.run())
    for benchmark in job.plan.benchmarks:
        made = sets[benchmark.id]
        source = f" from {made.origin.corpus.name}" if made.origin.corpus else ""
        bench_output.say(f"{benchmark.id}: {len(made.items):,} {made.origin.source} items{source}")
        for note in benchmark.notes(made.items):
            bench_output.say(f"  Note: {note}")
    bench_output.say(f"Wrote {job.out}, with seed {made.origin.seed}.")
