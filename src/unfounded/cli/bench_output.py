"""What `bench`, `generate` and `report` print."""

import shlex
from collections.abc import Iterable, Sequence

from unfounded.benchmarks import BENCHMARKS
from unfounded.cli.output import say
from unfounded.models.prices import Prices, money
from unfounded.report.display import console
from unfounded.report.terminal_tables import plain_table, run_tables, side_by_side
from unfounded.results.run import REPORT, Run
from unfounded.runs.bench import GenerateJob, Spending
from unfounded.runs.bench.items import ItemSets
from unfounded.runs.bench.selection import benchmark_groups, describe_settings
from unfounded.terminal import counted

_OPENING = 24  # characters that tell one message from another


def print_runs(runs: Sequence[Run]) -> None:
    output = console()
    for run in runs:
        output.print()
        output.print(*run_tables(run.summary), sep="\n")
        say(f"Report: {run.folder / REPORT}")
    if len(runs) > 1:
        output.print(*side_by_side({run.folder.name: run.summary for run in runs}), sep="\n")
        say(f"\nTo test the differences: unfounded compare {shlex.quote(str(runs[0].folder.parent))}")


def print_what_is_missing(run: Run, resume_advice: str) -> None:
    results = run.results()
    errors = [result.error for result in results if result.error]
    if errors:
        count = f"{len(errors):,} of {len(results):,} items"
        say(f"Incomplete: {count} could not be judged for {run.summary.subject}.", stderr=True)
        # One example of each kind, but the faults of a user's file each need a fix of their own.
        causes = {(each.kind, each.message[:_OPENING] * (each.kind == "input")): each for each in reversed(errors)}
        for error in causes.values():
            say(f"  {error.kind}: {error.message}", stderr=True)
    if unmatched := run.summary.unmatched:
        say(f"Incomplete: {counted(unmatched, 'row')} of the responses matched no item.", stderr=True)
    if pending := sum(result.outcome == "pending" for result in results):
        say(f"Stopped by --max-calls, with {pending:,} items pending for {run.summary.subject}.", stderr=True)
    if pending or any(error.kind in ("transport", "search") for error in errors):
        say(resume_advice, stderr=True)


def print_generated(job: GenerateJob, sets: ItemSets) -> None:
    for benchmark in job.plan.benchmarks:
        made = sets[benchmark.id]
        source = f" from {made.origin.corpus.name}" if made.origin.corpus else ""
        say(f"{benchmark.id}: {len(made.items):,} {made.origin.source} items{source}")
        say(*(f"  Note: {note}" for note in benchmark.notes(made.items)))
    if job.writes_items:
        say(f"Wrote {job.out}, with seed {made.origin.seed}.")
    for path, subject in job.subjects.items():
        say(f"Wrote {path}, a batch for {subject.name}.")
    if job.subjects:
        say(f"To judge its results: unfounded bench --items {shlex.quote(str(job.out))} --responses RESULTS.jsonl")


def print_estimate(spending: Iterable[Spending], prices: Prices) -> None:
    parts = list(spending)
    rows = [[each.benchmark, f"{each.items:,}", each.role, f"{each.calls:,}", f"{each.tokens:,}"] for each in parts]
    total = ["Total", "", "", f"{sum(each.calls for each in parts):,}", f"{sum(each.tokens for each in parts):,}"]
    headings = ["Benchmark", "Items", "Role", "Calls", "Tokens"]
    if prices:
        costs = [each.cost(prices) for each in parts]
        whole = None if None in costs else sum(filter(None, costs))
        for row, cell in zip([headings, *rows, total], ["Cost", *map(money, [*costs, whole])], strict=True):
            row.append(cell)
    console().print(plain_table(headings, [*rows, total]))
    say("\nA dry run: no model was called. These are estimates for a run from the start.")
    say("They suppose answers of the usual length, and leave out thinking. The local writer and judge make no calls.")


def print_benchmarks() -> None:
    benchmarks = {name: BENCHMARKS.load(name) for name in BENCHMARKS.names()}
    rows = [[name, *(f"{n:,}" for n in benchmark.sizes)] for name, benchmark in benchmarks.items()]
    console().print(plain_table(["Benchmark", "quick", "standard", "paper"], rows))
    say("", *(f"  {name}: {each.description}" for name, each in benchmarks.items() if each.description))
    if groups := benchmark_groups():
        say("\nGroups:")
        for group, members in groups.items():
            say(f"  {group}: {', '.join(members)}")
    if settings := [f"  {name}.{line}" for name, each in benchmarks.items() for line in describe_settings(each)]:
        say("\nSettings, for --set NAME=VALUE:", *settings)
