"""`--dry-run`: the calls and tokens that a run would take, from the start."""

from collections.abc import Iterator
from typing import NamedTuple

from unfounded.benchmarks.base import Cost
from unfounded.models import estimate_tokens
from unfounded.runs.bench.plan import Plan


class Spending(NamedTuple):
    """One role on one benchmark. `tokens` counts both ways, and leaves out thinking."""

    benchmark: str
    items: int
    role: str
    calls: int
    tokens: int


def estimate(plan: Plan, subjects: int) -> Iterator[Spending]:
    """The local writer and judge make no calls, and get no row."""
    seed, judge = plan.seed(), plan.judge()
    given = plan.given_items(seed)
    paid_writer = any(writer.model is not None for writer in plan.writers())
    ids = [benchmark.id for benchmark in plan.benchmarks]
    for benchmark in plan.benchmarks:
        cost, context = benchmark.cost, plan.context(benchmark, seed, judge)
        if benchmark.id in given:
            requests = [plan.request(benchmark, item, context) for item in given[benchmark.id].items]
            n, prompts = len(requests), sum(estimate_tokens(request.messages) for request in requests)
            answers = sum(_answer_tokens(cost, request.sampling.max_tokens) for request in requests)
        else:
            n = plan.n(benchmark)
            prompts = n * cost.prompt_tokens
            answers = n * _answer_tokens(cost, plan.token_limit(benchmark.token_limit(context)))
        if paid_writer and benchmark.uses_writer and cost.writer_calls and cost.items_of not in ids:
            yield Spending(benchmark.id, n, "writer", round(n * cost.writer_calls), n * cost.writer_tokens)
        if subjects:
            follow_ups = n * benchmark.most_follow_ups
            tokens = prompts + answers + follow_ups * cost.follow_up_tokens
            yield Spending(benchmark.id, n, "subject", subjects * (n + follow_ups), subjects * tokens)
        if subjects and judge.model is not None and cost.judge_calls:
            tokens = round(n * cost.judge_tokens + answers * cost.judge_reading)
            yield Spending(benchmark.id, n, "judge", round(subjects * n * cost.judge_calls), subjects * tokens)


def _answer_tokens(cost: Cost, limit: int | None) -> int:
    return min(filter(None, (cost.answer_tokens, limit)), default=0)
