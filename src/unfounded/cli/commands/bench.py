"""`unfounded bench`."""

from dataclasses import dataclass, replace
from typing import Annotated

from typer import Argument, Exit, Option

from unfounded.cli.config import Config
from unfounded.cli.flag_groups import FlagGroup
from unfounded.cli.flags import CallFlags, ClusterFlags, DryRun, Fast, GateFlags, ItemFlags, Judge
from unfounded.errors import INCOMPLETE

_MODELS_HELP = (
    "The subject: local:HUB_ID_OR_FOLDER, openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, or openai:NAME@URL "
    "for any compatible server. Several get the same items."
)


@dataclass(frozen=True)
class BenchFlags(FlagGroup):
    items: Annotated[
        str | None, Option("--items", metavar="FILE", help="Ask the items that generate wrote, in place of fresh ones.")
    ] = None
    judge: Judge = "local"
    fast: Fast = False
    max_tokens: Annotated[
        int | None,
        Option(
            "--max-tokens",
            metavar="N",
            help="The subject's token limit. Reasoning models need a high one. [default: the benchmark's]",
        ),
    ] = None
    temperature: Annotated[
        float | None, Option("--temperature", metavar="T", help="The subject's temperature. [default: the benchmark's]")
    ] = None


def _list_benchmarks(wanted: bool) -> None:
    if wanted:
        from unfounded.cli.bench_output import print_benchmarks

        print_benchmarks()
        raise Exit


def bench(
    *,
    models: Annotated[list[str], Argument(metavar="MODEL...", help=_MODELS_HELP)],
    out: Annotated[
        str | None,
        Option(
            "--out",
            metavar="DIR",
            help="The run's folder. The same command on it resumes. [default: a new one in unfounded-runs]",
        ),
    ] = None,
    own: BenchFlags,
    item_flags: ItemFlags,
    calls: CallFlags,
    cluster: ClusterFlags,
    gate_flags: GateFlags,
    dry_run: DryRun = False,
    _list: Annotated[
        bool, Option("--list", callback=_list_benchmarks, is_eager=True, help="List the benchmarks and their settings.")
    ] = False,
    _config: Config = None,
) -> None:
    """Measure how much a model makes up.

    \b
    unfounded bench ollama:llama3.2 --only precise-wiki-qa
    unfounded bench MODEL_A MODEL_B --only precise-wiki-qa --corpus docs/ -n 200 --out runs
    """
    from unfounded import loop
    from unfounded.cli import bench_output
    from unfounded.cli.gating import enforce, open_gate
    from unfounded.cli.interrupt import stopping_at_once
    from unfounded.report.display import showing_progress
    from unfounded.runs.bench import BenchJob, BenchOptions, estimate

    gate = open_gate(replace(gate_flags, junit=None) if dry_run else gate_flags)  # a dry run touches no file
    options = BenchOptions(**vars(own), **item_flags.as_options(), **vars(calls), **vars(cluster))
    job = BenchJob(models, options if calls.replay else options.on_items_of(gate.baseline_folder), out)
    if dry_run:
        bench_output.print_estimate(estimate(job.plan, len(job.subjects)))
        return
    with gate.watching(job.measures, job.out), stopping_at_once(job.resume_advice), showing_progress():
        runs = loop.run(job.run())
    bench_output.print_runs(runs)
    incomplete = [run for run in runs if not run.summary.complete]
    for run in incomplete:
        bench_output.print_what_is_missing(run, job.resume_advice)
    enforce(gate, runs)
    if incomplete:
        raise Exit(INCOMPLETE)
