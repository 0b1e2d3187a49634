"""`--dry-run`: the calls and tokens that a run would take, from the start."""

from collections.abc import Iterator
from typing import NamedTuple

from unfounded.models import estimate_tokens
from unfounded.runs.bench.plan import Plan


class Spending(NamedTuple):
    """One role on one benchmark. `tokens` counts both ways, and supposes that the subject uses all that it may."""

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
    for benchmark in plan.benchmarks:
        cost, context = benchmark.cost, plan.context(benchmark, seed, judge)
        if benchmark.id in given:
            requests = [plan.request(benchmark, item, context) for item in given[benchmark.id].items]
            n = len(requests)
            tokens = sum(estimate_tokens(messages) + (sampling.max_tokens or 0) for messages, sampling in requests)
        else:
            n = plan.n(benchmark)
            tokens = n * (cost.prompt_tokens + (plan.token_limit(benchmark.sampling.max_tokens) or 0))
        if paid_writer and benchmark.uses_writer and cost.writer_calls:
            yield Spending(benchmark.id, n, "writer", round(n * cost.writer_calls), n * cost.writer_tokens)
        if subjects:
            asks = subjects * (1 + benchmark.most_follow_ups)
            yield Spending(benchmark.id, n, "subject", asks * n, asks * tokens)
        if subjects and judge.model is not None and cost.judge_calls:
            responses = subjects * n
            yield Spending(benchmark.id, n, "judge", round(responses * cost.judge_calls), responses * cost.judge_tokens)
