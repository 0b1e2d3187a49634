"""`unfounded bench`."""

import shlex
from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option

from unfounded.cli.config import Config
from unfounded.cli.flags import DryRun
from unfounded.errors import INCOMPLETE, InputError
from unfounded.options import BenchOptions, Flag, Force, GateOptions

_MODELS_HELP = (
    "The subject: local:HUB_ID_OR_FOLDER, openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, or openai:NAME@URL "
    "for any compatible server. Several get the same items. With --responses it is only a name, and may be left out."
)
_MORE_RESPONSES = "To make up for what failed, run the command again, with one more --responses for any new replies."


def _list_benchmarks(wanted: bool) -> None:
    if wanted:
        from unfounded.cli.bench_output import print_benchmarks

        print_benchmarks()
        raise Exit


def bench(
    *,
    models: Annotated[list[str] | None, Argument(metavar="MODEL...", help=_MODELS_HELP)] = None,
    out: Annotated[
        str | None,
        Flag("DIR", "The run's folder. The same command on it resumes. [default: a new one in unfounded-runs]"),
    ] = None,
    options: BenchOptions,
    gate_flags: GateOptions,
    dry_run: DryRun = False,
    _list: Annotated[
        bool, Option("--list", callback=_list_benchmarks, is_eager=True, help="List the benchmarks and their settings.")
    ] = False,
    force: Force = False,
    _config: Config = None,
) -> None:
    """Measure how much a model makes up.

    \b
    unfounded bench ollama:llama3.2 --only precise-wiki-qa
    unfounded bench MODEL_A MODEL_B --only precise-wiki-qa --corpus docs/ -n 200 --out runs
    """
    from unfounded import loop
    from unfounded.cli import bench_output
    from unfounded.cli.gating import enforce
    from unfounded.cli.interrupt import stopping_at_once
    from unfounded.report.display import showing_progress
    from unfounded.runs.bench import BenchJob, estimate
    from unfounded.runs.bench.plan import on_items_of
    from unfounded.runs.exports import open_gate

    # A dry run touches no file.
    gate = open_gate(replace(gate_flags, junit=None) if dry_run else gate_flags, force=force)
    job = BenchJob(models or [], options if options.replay else on_items_of(options, gate.baseline_folder), out)
    if dry_run:
        bench_output.print_estimate(estimate(job.plan, [each.name for each in job.subjects]), job.plan.prices)
        return
    gate.require_fit(job.measures, job.out)
    with stopping_at_once(job.resume_advice), showing_progress():
        runs = loop.run(job.run())
    if gate and job.unasked:
        raise InputError(
            f"{job.unasked[0]} A gate on them says nothing of the model as it is now. To ask it again, give --fresh. "
            f"To test the stored figures, run: unfounded gate {shlex.quote(str(job.out))}"
        )
    bench_output.print_runs(runs)
    incomplete = [run for run in runs if not run.summary.complete]
    for run in incomplete:
        bench_output.print_what_is_missing(run, _MORE_RESPONSES if options.responses else job.resume_advice)
    enforce(gate, runs)
    if incomplete:
        raise Exit(INCOMPLETE)
