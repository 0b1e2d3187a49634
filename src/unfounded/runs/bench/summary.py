"""From stored results to a summary. Nothing here depends on when, or in how many goes, the run was made."""

from collections.abc import Iterable, Mapping

from unfounded.benchmarks import AVERAGED_GROUPS
from unfounded.models.prices import Prices
from unfounded.results.records import BenchmarkSummary, RunSummary
from unfounded.runs.bench.asking import Asking
from unfounded.runs.bench.selection import averaged_groups
from unfounded.runs.bench.task import BenchMetrics
from unfounded.stats import mean_of

_DEMONSTRATION = (
    "These figures are a demonstration: the starter corpus is a few dozen short, model-written articles. "
    "For a measurement, use --size standard or your own --corpus."
)
_CLOSED_BOOK = (
    "The subject was not shown your documents, so this tests what it already knows. If they are private, it can only "
    "refuse or make things up. To test how well it keeps to documents that it is given, use --only intrinsic."
)


def summarise_benchmark(asking: Asking, metrics: BenchMetrics, prices: Prices) -> BenchmarkSummary:
    benchmark, origin, judged = asking.benchmark, asking.item_set.origin, metrics.judged
    styled = benchmark.has_official_items and origin.source == "generated"
    read, written = metrics.tokens["input"], metrics.tokens["output"]
    return BenchmarkSummary(
        title=f"{benchmark.title}-style" if styled else benchmark.title,
        description=benchmark.description,
        items=origin.source,
        is_supplied=origin.is_supplied,
        signature=asking.signature(),
        **metrics.counts(),
        metrics=benchmark.metrics(judged),
        tokens=metrics.tokens,
        cost=prices.cost(asking.subject.name, read, written) if read or written else None,
        breakdowns=benchmark.breakdowns(judged),
        charts=benchmark.charts(judged),
        measures=dict(benchmark.measures),
        notes=[
            *_run_notes(asking, styled),
            *benchmark.notes(asking.item_set.items),
            *benchmark.result_notes(judged),
        ],
        diagnosis=benchmark.diagnosis(judged),
    )


def summarise_run(subject: str, benchmarks: Mapping[str, BenchmarkSummary], unmatched: int = 0) -> RunSummary:
    averages = {
        group: _average(group, {member: benchmarks[member] for member in members})
        for group, members in averaged_groups(benchmarks).items()
    }
    complete = not unmatched and not any(each.errors or each.pending for each in benchmarks.values())
    return RunSummary(subject=subject, complete=complete, unmatched=unmatched, benchmarks={**benchmarks, **averages})


def _run_notes(asking: Asking, styled: bool) -> Iterable[str]:
    benchmark, subject, context = asking.benchmark, asking.subject, asking.context
    source = asking.item_set.origin.corpus
    judged_with = context.corpus if benchmark.judges_with_corpus else None
    if (source and source.starter) or (judged_with is not None and judged_with.is_starter):
        yield _DEMONSTRATION
    if benchmark.is_closed_book and source and source.given_as not in (None, context.language.large_corpus):
        yield _CLOSED_BOOK
    if source and judged_with is not None and source.fingerprint != judged_with.fingerprint:
        yield f"The items were made from {source}, and judged against another corpus, {judged_with.name}."
    if (room := context.language.lengths.per_token) != 1:
        yield f"{context.language.name} takes more tokens, so every default limit on them is multiplied by {room}."
    if styled:
        source_of_items = "supplied" if asking.item_set.origin.is_supplied else "generated"
        yield f"The items were {source_of_items}, so this is not the official {benchmark.title} score."
    if (judge := context.judge.model) is not None and judge.name == subject.name:
        yield "The subject judged its own responses, which tends to flatter it."
    if subject.dropped:
        yield f"The subject refused these settings, so they were not sent: {', '.join(sorted(subject.dropped))}."


def _average(group: str, members: Mapping[str, BenchmarkSummary]) -> BenchmarkSummary:
    parts = list(members.values())
    first = parts[0]
    names = [name for name in first.metrics if all(name in part.metrics for part in parts)]
    signature = {
        key: value
        if all(part.signature.get(key) == value for part in parts)
        else {member: part.signature.get(key) for member, part in members.items()}
        for key, value in first.signature.items()
    }
    return BenchmarkSummary(
        title=AVERAGED_GROUPS[group],
        items=first.items,
        is_supplied=any(part.is_supplied for part in parts),
        signature={**signature, "benchmark": group},
        total=sum(part.total for part in parts),
        judged=sum(part.judged for part in parts),
        errors=sum(part.errors for part in parts),
        pending=sum(part.pending for part in parts),
        metrics={name: mean_of([part.metrics[name] for part in parts]) for name in names},
        measures={name: measure for name, measure in first.measures.items() if name in names},
        notes=[
            f"The unweighted mean of {' and '.join(part.title for part in parts)}.",
            *([_DEMONSTRATION] if any(_DEMONSTRATION in part.notes for part in parts) else []),
        ],
    )
