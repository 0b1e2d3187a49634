"""`unfounded generate`."""

from pathlib import Path
from typing import Annotated

from unfounded.cli.config import Config
from unfounded.cli.flags import DryRun
from unfounded.options import AskingOptions, BenchOptions, Flag, Force


def generate(
    out: Annotated[str, Flag("ITEMS.jsonl", "Where to write the items.")],
    options: AskingOptions,
    batch: Annotated[
        list[str] | None,
        Flag(
            "MODEL",
            "Also write a batch file of requests for this openai: or anthropic: model, beside --out. Repeatable.",
            many=list,
        ),
    ] = None,
    dry_run: DryRun = False,
    force: Force = False,
    _config: Config = None,
) -> None:
    """Write benchmark items, to ask later with bench --items.

    \b
    unfounded generate --only precise-wiki-qa --corpus docs/ -n 200 --out items.jsonl
    unfounded generate --only simpleqa --size paper --batch openai:gpt-4o --out items.jsonl
    """
    from unfounded import loop
    from unfounded.cli import bench_output
    from unfounded.cli.interrupt import stopping_at_once
    from unfounded.report.display import showing_progress
    from unfounded.runs.bench import estimate
    from unfounded.runs.bench.generate import RESUME_ADVICE, GenerateJob

    job = GenerateJob(BenchOptions(**vars(options)), Path(out), batch or (), force=force)
    if dry_run:
        subjects = [each.name for each in job.subjects.values()]
        bench_output.print_estimate(estimate(job.plan, subjects, is_judged=False), job.plan.prices)
        return
    with stopping_at_once(RESUME_ADVICE), showing_progress():
        sets = loop.run(job.run())
    bench_output.print_generated(job, sets)
