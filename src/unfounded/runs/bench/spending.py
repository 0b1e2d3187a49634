"""The calls, tokens and money of a run: those that `--dry-run` expects, and those that were spent."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unfounded import progress
from unfounded.benchmarks.base import Cost
from unfounded.models import Usage, estimate_tokens
from unfounded.models.prices import Prices, money
from unfounded.results import figures
from unfounded.results.records import RunSummary
from unfounded.runs.bench.folder import BenchFolder
from unfounded.runs.bench.plan import Plan


class Spending(NamedTuple):
    """One role on one benchmark, shared evenly by `models`. `tokens` counts both ways, and leaves out thinking."""

    benchmark: str
    items: int
    role: str
    calls: int
    tokens: int
    output_tokens: int
    models: Sequence[str]

    def cost(self, prices: Prices) -> float | None:
        costs = [prices.cost(each, self.tokens - self.output_tokens, self.output_tokens) for each in self.models]
        return None if None in costs else sum(filter(None, costs)) / len(costs)


def estimate(plan: Plan, subjects: Sequence[str], *, is_judged: bool = True) -> Iterator[Spending]:
    """For a run from the start. The local writer and judge make no calls, and get no row."""
    seed, judge, count = plan.seed(), plan.judge(), len(subjects)
    given = plan.given_items(seed)
    writers = [writer.name for writer in plan.writers() if writer.model is not None]
    ids = [benchmark.id for benchmark in plan.benchmarks]
    for benchmark in plan.benchmarks:
        name, cost, context = benchmark.id, benchmark.cost, plan.context(benchmark, seed, judge)
        share = cost.quick_share if context.is_quick else 1
        if name in given:
            requests = [plan.request(benchmark, item, context) for item in given[name].items]
            n, prompts = len(requests), sum(estimate_tokens(request.messages) for request in requests)
            answers = sum(_answer_tokens(cost, request.sampling.max_tokens) for request in requests)
        else:
            n = plan.n(benchmark) if benchmark.has_generated_items else min(plan.n(benchmark), benchmark.sizes.paper)
            prompts = round(n * share * cost.prompt_tokens)
            answers = n * _answer_tokens(cost, plan.token_limit(benchmark.token_limit(context)))
        if writers and benchmark.uses_writer and cost.writer_calls and cost.items_of not in ids:
            calls, tokens = round(n * share * cost.writer_calls), round(n * share * cost.writer_tokens)
            yield Spending(name, n, "writer", calls, tokens, round(tokens * cost.writer_output), writers)
        if subjects and not plan.responses:
            follow_ups = n * benchmark.most_follow_ups
            tokens = prompts + answers + follow_ups * cost.follow_up_tokens
            written = answers + follow_ups * answers // n
            yield Spending(name, n, "subject", count * (n + follow_ups), count * tokens, count * written, subjects)
        if is_judged and subjects and judge.model is not None and cost.judge_calls:
            calls = round(count * n * cost.judge_calls)
            tokens = count * round(n * share * cost.judge_tokens + answers * cost.judge_reading)
            yield Spending(name, n, "judge", calls, tokens, round(tokens * cost.judge_output), [judge.name])


def _answer_tokens(cost: Cost, limit: int | None) -> int:
    return min(filter(None, (cost.answer_tokens, limit)), default=0)


def note_usage(folders: Iterable[BenchFolder], prices: Prices, supplied: RunSummary | None = None) -> None:
    """What each model has been asked in these folders, in any role and any number of goes, and `supplied` replies."""
    totals: defaultdict[str, Usage] = defaultdict(Usage)
    for folder in folders:
        for model, usage in folder.calls.usage().items():
            totals[model] += usage
    for each in figures.without_averages(supplied).values() if supplied else ():
        if supplied and any(each.tokens.values()):
            totals[supplied.subject] += Usage(each.judged, each.tokens["input"], each.tokens["output"])
    for model, total in totals.items():
        parts = [f"{model}: {total.calls:,} calls"]
        if total.input_tokens:
            parts.append(f"{total.input_tokens:,} tokens in, {total.output_tokens:,} out")
            parts += [money(prices.cost(model, total.input_tokens, total.output_tokens))] if prices else []
        progress.note(", ".join(parts), log_level=logging.INFO)
