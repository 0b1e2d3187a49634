"""The judging stage of `bench` as an examiner, which a cluster's workers can load."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from unfounded.benchmarks.base import Judgement, Skipped
from unfounded.benchmarks.context import Context
from unfounded.corpus import open_corpus
from unfounded.models import Reply
from unfounded.options import BenchOptions
from unfounded.records import Failure, Item, Record
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.selection import AnyBenchmark
from unfounded.runs.item_files import item_fields
from unfounded.runs.rows.evaluator import Evaluator
from unfounded.tables.layouts import BadCase
from unfounded.version import __version__


class Transcript(NamedTuple):
    """All that the subject said to one item."""

    item: Item
    reply: Reply
    follow_ups: Mapping[str, Reply]

    @property
    def content(self) -> list[Any]:
        """All that a verdict depends on."""
        replies = [[each.text, each.tokens] for each in (self.reply, *self.follow_ups.values())]
        return [item_fields(self.item), replies, self.is_truncated]

    @property
    def is_truncated(self) -> bool:
        return self.reply.failure is not None and self.reply.failure.kind == "truncated"


class Ruling(Record):
    """What judging made of a transcript: one of the three, or none while the item is pending."""

    verdict: dict[str, Any] | None = None
    error: Failure | None = None
    skipped: str | None = None


async def judge_transcript(transcript: Transcript, benchmark: AnyBenchmark, context: Context) -> Ruling:
    item, reply, follow_ups = transcript
    context = replace(context, reply=reply, follow_ups=follow_ups, truncated=transcript.is_truncated)
    outcome = await benchmark.judge(item, reply.text, context)
    if isinstance(outcome, Judgement):
        return Ruling(verdict=outcome.model_dump(mode="json"))
    return Ruling(skipped=outcome.reason) if isinstance(outcome, Skipped) else Ruling(error=outcome)


def judging_signature(benchmark: AnyBenchmark, context: Context) -> dict[str, Any]:
    judge = dict(benchmark.judge_signature(context) or {})
    if benchmark.judges_with_corpus:
        judge["corpus"] = context.corpus.fingerprint
    return {
        "benchmark": [benchmark.id, benchmark.version, __version__],
        "language": context.language.code,
        "judge": judge or None,
        "prompts": context.language.prompt_hash(*benchmark.prompts),
        "settings": benchmark.settings.model_dump(mode="json"),
    }


class BenchJudging(Evaluator[Transcript, Ruling]):
    """Made from `Plan.judging_options`. Its signature holds each benchmark's, by id."""

    activity = "Judging"
    result_type = Ruling

    def __init__(self, options: BenchOptions, seed: int) -> None:
        plan = Plan(options)
        self._judge = plan.judge()
        corpus = cache(partial(open_corpus, options.corpus, plan.language))
        self._benchmarks = {
            each.id: (each, replace(plan.context(each, seed, self._judge), open_corpus=corpus))
            for each in plan.benchmarks
        }
        self._signature = {name: judging_signature(*pair) for name, pair in self._benchmarks.items()}
        self.model, self.concurrency = self._judge.model, self._judge.concurrency

    @staticmethod
    def content(case: Transcript) -> str:
        return json.dumps(case.content)

    @staticmethod
    def failed(case: Transcript | BadCase, failure: Failure) -> Ruling:
        return Ruling(error=failure)

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._signature

    async def judge(self, case: Transcript) -> Ruling:
        return await judge_transcript(case, *self._benchmarks[case.item.benchmark])

    async def close(self) -> None:
        await self._judge.close()
