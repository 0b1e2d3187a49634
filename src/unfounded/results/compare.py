"""Runs on the same items, compared item by item."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, permutations
from pathlib import Path

from unfounded.benchmarks.base import Measure
from unfounded.errors import InputError
from unfounded.results import figures
from unfounded.results.comparison import Answer, BenchmarkComparison, Comparison, Difference, Disagreement, Standing
from unfounded.results.item_scores import ItemScores, Key, normalised
from unfounded.results.records import BenchmarkSummary, Result
from unfounded.results.run import Run, open_runs
from unfounded.results.signatures import first_mismatch
from unfounded.stats.paired import Terms, paired_gap
from unfounded.terminal import counted, one_line

_MOST_RUNS = 100
_QUOTED_CHARACTERS = 100

_MUST_MATCH = {
    "benchmark_version": "Run both with the same version of unfounded.",
    "items": "Name all the models in one bench command, or give each the same --items.",
    "prompts": "Run both with the same version of unfounded and the same --set.",
    "judge": "Judge both in the same way. A bench run takes another --judge on the same --out.",
}
# Declining to answer improves any headline figure, so these are compared beside it.
_ABSTENTION = (
    "false_refusal_rate",
    "control_refusal_rate",
    "refusal_rate",
    "answer_rate",
    "response_rate",
    "not_attempted_rate",
)


def compare(*runs: Run | str | Path, metrics: Sequence[str] = ()) -> Comparison:
    """Rank runs on the items that all of them had judged, and test each pair.

    Args:
        runs: Runs, or their `--out`. A folder of several subjects stands for them all.
        metrics: What to test, or `["all"]`. The first ranks. By default, each benchmark's headline and its refusals.

    Raises:
        InputError: The runs are not comparable. The message names the field.
    """
    opened = [each for run in runs for each in ([run] if isinstance(run, Run) else open_runs(run))]
    if not 2 <= len(opened) <= _MOST_RUNS:
        raise InputError(f"A comparison takes 2 to {_MOST_RUNS} runs, and got {len(opened):,}.")
    named = _named(opened)
    chosen = _chosen_metrics({name: [run[name] for run in opened] for name in shared_benchmarks(named)}, metrics)
    warnings = [f"{name} is left out, as not every run has it." for name in _unshared_benchmarks(opened)]
    warnings += dict.fromkeys(warning for name in chosen for warning in signature_warnings(named, name))
    tests = math.comb(len(named), 2) * sum(map(len, chosen.values()))
    benchmarks = {
        name: _compared({label: ItemScores(run, name) for label, run in named.items()}, own, tests)
        for name, own in chosen.items()
    }
    return Comparison(runs=list(named), tests=tests, warnings=warnings, benchmarks=benchmarks)


def _named(runs: Sequence[Run]) -> dict[str, Run]:
    """By the shortest that tells them apart: a model's bare name, the subject, or the folder."""
    subjects = [run.summary.subject for run in runs]
    # Without its provider, its owner on the hub and its address.
    bare = [re.split(r"^\w+:|/", each.partition("@")[0])[-1] or each for each in subjects]
    folders = [str(run.folder).removesuffix(".run") for run in runs]
    names = next((each for each in (bare, subjects) if len(set(each)) == len(runs)), folders)
    seen: Counter[str] = Counter()
    named = {}
    for name, run in zip(names, runs, strict=True):
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = run
    return named


def shared_benchmarks(runs: Mapping[str, Run]) -> list[str]:
    first, *others = (figures.without_averages(run.summary) for run in runs.values())
    if shared := [name for name in first if all(name in each for each in others)]:
        return shared
    held = "; ".join(f"{name} has {', '.join(run.summary.benchmarks)}" for name, run in runs.items())
    raise InputError(f"The runs are not comparable: they share no benchmark ({held}).")


def _unshared_benchmarks(runs: Sequence[Run]) -> list[str]:
    counts = Counter(name for run in runs for name in figures.without_averages(run.summary))
    return [name for name, count in counts.items() if count < len(runs)]


def _chosen_metrics(summaries: Mapping[str, list[BenchmarkSummary]], wanted: Sequence[str]) -> dict[str, list[str]]:
    wanted = list(dict.fromkeys(" ".join([wanted] if isinstance(wanted, str) else wanted).replace(",", " ").split()))
    known = {
        name: [metric for metric in figures.measures(runs[0]) if all(metric in each.metrics for each in runs)]
        for name, runs in summaries.items()
    }
    choices = dict.fromkeys(metric for own in known.values() for metric in own)
    if unknown := [metric for metric in wanted if metric != "all" and metric not in choices]:
        raise InputError(f"The runs have no metric called {unknown[0]!r}. Choose from: all, {', '.join(choices)}.")
    if not wanted:
        return {name: default_metrics(summaries[name], own) for name, own in known.items() if own}
    chosen = {name: own if "all" in wanted else [each for each in wanted if each in own] for name, own in known.items()}
    return {name: own for name, own in chosen.items() if own}


def default_metrics(runs: Sequence[BenchmarkSummary], known: Sequence[str]) -> list[str]:
    """A benchmark's headline and its refusals. Of a user's own rows, every figure that can be better or worse."""
    headline = known[0]
    defined = [metric for metric in known if any(each.metrics[metric].value is not None for each in runs)]
    if runs[0].items == "own":
        others = [metric for metric in defined if figures.measures(runs[0])[metric].better]
    else:
        refusals = [metric for metric in known if metric in _ABSTENTION]
        stand_in = [] if headline in defined else [metric for metric in defined if metric not in refusals][:1]
        others = [*stand_in, *refusals]
    return list(dict.fromkeys([headline, *others]))


def signature_warnings(runs: Mapping[str, Run], benchmark: str, *, any_rows: bool = False) -> Iterator[str]:
    """Raises `InputError` for a difference that makes a comparison meaningless. `any_rows` lets files differ."""
    (first, ours), *others = ((name, run[benchmark].signature) for name, run in runs.items())
    for second, theirs in others:
        for field in dict.fromkeys([*_MUST_MATCH, *ours, *theirs]):
            if found := first_mismatch(ours.get(field), theirs.get(field), field):
                if field == "items" and runs[first].summary.kind != "bench":
                    if not any_rows:
                        _require_same_rows({name: runs[name] for name in (first, second)})
                    continue
                one, other = ("not set" if each is None else each for each in (found.ours, found.theirs))
                change = f"{found.field} is {one} for {first} and {other} for {second}"
                if field in _MUST_MATCH:
                    raise InputError(f"The runs are not comparable on {benchmark}: {change}. {_MUST_MATCH[field]}")
                yield f"The runs differ: {change}."


def _require_same_rows(pair: Mapping[str, Run]) -> None:
    """For two runs over a user's files. A row that could not be read has lost its question, and stands for any."""
    rows: dict[str, Counter[tuple[str, str]]] = {name: Counter() for name in pair}
    unread: Counter[str] = Counter()
    for name, run in pair.items():
        for each in run.iter_results():
            if is_unread(each):
                unread[name] += 1
            else:
                rows[name][each.id, normalised(each.prompt)] += 1
    faults = [
        f"{name} has {counted(extra.total(), 'row')} that {other} lacks, such as {row_name(*next(iter(extra)))}"
        for name, other in permutations(pair)
        if (extra := rows[name] - rows[other]).total() > unread[other]
    ]
    if faults:
        raise InputError(
            f"The runs are not comparable, as their items differ: {'; '.join(faults)}. Rows are paired by id and "
            "question, and one with no id has its place in the file as its id. Run both on the same rows."
        )


def is_unread(result: Result) -> bool:
    return bool(result.error) and result.response is None and not result.prompt


def row_name(row_id: str, question: str) -> str:
    return one_line(f"id {row_id} ({question})" if question else f"id {row_id}", _QUOTED_CHARACTERS)


def _compared(runs: Mapping[str, ItemScores], metrics: Sequence[str], tests: int) -> BenchmarkComparison:
    first = next(iter(runs.values()))
    keys = [key for key in first.results if all(key in run.results for run in runs.values())]
    terms = paired_terms(runs, metrics, keys)
    measures = {metric: figures.measures(first.summary)[metric] for metric in terms}
    leading = next((metric for metric in terms if any(each.value is not None for each in terms[metric].values())), None)
    order = list(runs) if leading is None else _best_first(terms[leading], measures[leading])
    differences = [
        _difference(metric, pair, terms[metric], len(keys), tests, measure)
        for metric, measure in measures.items()
        for pair in combinations(order, 2)
    ]
    losses = Counter(each.second for each in differences if each.metric == leading and each.is_significant)
    # A run that answers little has a wide interval and loses to few, which must not lift it over a better one.
    ranks = accumulate((1 + losses[name] for name in order), max)
    return BenchmarkComparison(
        title=first.summary.title,
        total=first.summary.total,
        paired=len(keys),
        measures=measures,
        ranked_by=leading,
        standings=[
            Standing(
                run=name,
                subject=runs[name].run.summary.subject,
                rank=rank,
                unjudged=runs[name].summary.total - runs[name].summary.judged,
                metrics={metric: runs[name].summary.metrics[metric] for metric in measures},
            )
            for name, rank in zip(order, ranks, strict=True)
        ],
        differences=differences,
        disagreements=_disagreements({name: runs[name] for name in order}, keys, leading),
        notes=[
            *(f"{metric} is not compared, as the rows do not record it." for metric in metrics if metric not in terms),
            *_source_notes(runs, keys),
        ],
    )


def _best_first(terms: Mapping[str, Terms], measure: Measure) -> list[str]:
    """Runs with no figure come last."""
    sign = -1 if measure.better == "higher" else 1
    places = {name: math.inf if each.value is None else sign * each.value for name, each in terms.items()}
    return sorted(places, key=places.__getitem__)


def paired_terms(
    runs: Mapping[str, ItemScores], metrics: Sequence[str], keys: Sequence[Key]
) -> dict[str, dict[str, Terms]]:
    """For each metric that can be taken apart, those of each run."""
    first = next(iter(runs.values()))
    units = first.units(keys)
    not_additive = [metric for metric in metrics if not all(run.adds_up(metric) for run in runs.values())]
    if first.benchmark is None:
        metrics, not_additive = [metric for metric in metrics if metric not in not_additive], []
    jackknifed = {name: run.jackknifed(not_additive, keys, units) for name, run in runs.items() if not_additive}
    return {
        metric: {
            name: jackknifed[name][metric] if metric in not_additive else run.terms(metric, keys, units)
            for name, run in runs.items()
        }
        for metric in metrics
    }


def _difference(
    metric: str, pair: tuple[str, str], terms: Mapping[str, Terms], n: int, tests: int, measure: Measure
) -> Difference:
    first, second = pair
    untested = Difference(metric=metric, first=first, second=second, n=n)
    span = (100 if measure.unit == "score" else 1) * (2 if measure.is_signed else 1)
    if (gap := paired_gap(terms[first], terms[second], tests=tests, span=span)) is None:
        return untested
    if measure.unit != "number":
        gap = gap._replace(low=max(gap.low, -span), high=min(gap.high, span))
    needed = None if gap.is_significant or gap.growth is None else _rounded_up(max(n + 1, n * gap.growth))
    found = {
        "value": gap.value,
        "low": gap.low,
        "high": gap.high,
        "is_significant": gap.is_significant,
        "items_needed": needed,
    }
    return untested.model_copy(update=found)


def _rounded_up(count: float) -> int:
    """To two digits, which is more than such a forecast deserves."""
    step = int(10 ** max(0, int(math.log10(count)) - 1))
    return math.ceil(count / step) * step


def _disagreements(runs: Mapping[str, ItemScores], keys: Sequence[Key], metric: str | None) -> list[Disagreement]:
    """The items with different outcomes or scores, the widest gap first."""

    def answer(run: ItemScores, key: Key) -> Answer:
        part, whole = run.item_terms[key].get(metric or "", (0, 0))
        result = run.results[key]
        return Answer(outcome=result.outcome, score=part / whole if whole else None, response=result.response or "")

    def width(item: Disagreement) -> float:
        scores = [each.score for each in item.answers.values() if each.score is not None]
        return max(scores, default=0) - min(scores, default=0)

    def disagreement(key: Key) -> Disagreement:
        item = next(iter(runs.values())).results[key]
        answers = {name: answer(run, key) for name, run in runs.items()}
        return Disagreement(id=item.id, prompt=item.prompt, gold=item.gold or [], answers=answers)

    items = map(disagreement, keys)
    differing = [item for item in items if width(item) or len({each.outcome for each in item.answers.values()}) > 1]
    return sorted(differing, key=width, reverse=True)


def _source_notes(runs: Mapping[str, ItemScores], keys: Sequence[Key]) -> Iterator[str]:
    """Rows with no question have only their ids to show that they belong together."""
    changed = [
        key
        for key in keys
        if len({tuple(map(normalised, run.results[key].passages or ())) for run in runs.values()}) > 1
    ]
    if changed:
        doubt = (
            "" if all(prompt for _, prompt, _ in changed) else " They have no question, so only their ids pair them."
        )
        yield f"{len(changed):,} of the {len(keys):,} rows have different sources in the runs.{doubt}"
