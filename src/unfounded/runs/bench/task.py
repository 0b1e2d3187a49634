"""The judging stage of one benchmark, as a task of the engine."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from unfounded.benchmarks.base import Judged, Judgement
from unfounded.benchmarks.context import Context
from unfounded.corpus import open_corpus
from unfounded.errors import CallLimitError
from unfounded.models import Reply
from unfounded.options import BenchOptions
from unfounded.records import Failure, Item
from unfounded.results.item_files import item_fields
from unfounded.results.records import Result
from unfounded.results.tally import Tally
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.selection import AnyBenchmark
from unfounded.runs.engine import PENDING, NoVerdict, Outcome, Task, outcome_fields
from unfounded.storage import fingerprint
from unfounded.version import __version__

_CUT_BEFORE_ANSWER = Failure(
    kind="truncated",
    message="The response reached the token limit before it gave an answer. Raise --max-tokens, or lower --effort.",
)


class Transcript(NamedTuple):
    """All that the subject said to one item. `cut_short` is why the asking did not come to its end."""

    item: Item
    reply: Reply
    follow_ups: Mapping[str, Reply]
    cut_short: NoVerdict | None = None

    @property
    def is_truncated(self) -> bool:
        return self.reply.failure is not None and self.reply.failure.kind == "truncated"


class BenchMetrics(Tally):
    """A benchmark's own `metrics` take all its verdicts at once."""

    def __init__(self, benchmark: AnyBenchmark) -> None:
        super().__init__()
        self.judged: list[Judged[Any]] = []
        self.tokens = {"input": 0, "output": 0}
        self._verdict_type = benchmark.verdict_type

    def add(self, result: Result) -> None:
        super().add(result)
        self.tokens["input"] += result.input_tokens or 0
        self.tokens["output"] += result.output_tokens or 0
        if result.verdict is not None:
            self.judged.append(Judged(result, result.response or "", self._verdict_type.model_validate(result.verdict)))


class BenchTask(Task[Transcript, BenchMetrics]):
    def __init__(self, benchmark: AnyBenchmark, context: Context) -> None:
        self.benchmark, self.context = benchmark, context
        self.activity = f"{benchmark.id}: judging"
        self.model, self.concurrency = context.judge.model, context.judge.concurrency
        judge = dict(benchmark.judge_signature(context) or {})
        if benchmark.judges_with_corpus:
            judge["corpus"] = context.corpus.fingerprint
        self._signature = {
            "benchmark": [benchmark.id, benchmark.version, __version__],
            "language": context.language.code,
            "judge": judge or None,
            "prompts": context.language.prompt_hash(*benchmark.prompts),
            "settings": benchmark.settings.model_dump(mode="json"),
        }
        self._signature_hash = fingerprint(self._signature)

    @classmethod
    def on_worker(cls, options: BenchOptions, benchmark_id: str, seed: int) -> "BenchTask":
        """`options` are those of `Plan.judging_options`."""
        plan = Plan(options)
        benchmark = next(each for each in plan.benchmarks if each.id == benchmark_id)
        corpus = cache(partial(open_corpus, options.corpus, plan.language))
        return cls(benchmark, replace(plan.context(benchmark, seed, plan.judge()), open_corpus=corpus))

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._signature

    def key(self, case: Transcript) -> str:
        replies = [[each.text, each.tokens] for each in (case.reply, *case.follow_ups.values())]
        content = [self._signature_hash, item_fields(case.item), replies, case.is_truncated]
        return json.dumps(json.dumps(content, sort_keys=True))  # as a key of `StoredMemo`

    async def judge(self, case: Transcript) -> Judgement | NoVerdict:
        context = replace(self.context, reply=case.reply, follow_ups=case.follow_ups, truncated=case.is_truncated)
        try:
            found: Judgement | NoVerdict = await self.benchmark.judge(case.item, case.reply.text, context)
        except CallLimitError:
            return PENDING
        is_cut_refusal = case.is_truncated and isinstance(found, Judgement) and found.outcome == "refused"
        if is_cut_refusal and not await self.benchmark.refusal_stands(case.reply.text, context.language):
            return _CUT_BEFORE_ANSWER
        return found

    def metrics(self) -> BenchMetrics:
        return BenchMetrics(self.benchmark)

    def settled(self, case: Transcript) -> NoVerdict | None:
        for name, answer in case.follow_ups.items():
            if answer.failure and not answer.is_answer:
                return Failure(
                    kind=answer.failure.kind, message=f"The call for {name} failed. {answer.failure.message}"
                )
        if case.cut_short or not case.is_truncated:
            return case.cut_short or case.reply.failure
        return None if case.reply.text.strip() else _CUT_BEFORE_ANSWER

    def result(self, case: Transcript, outcome: Outcome) -> Result:
        if case.cut_short == PENDING:
            return Result(**dict(case.item))
        reply = case.reply
        return Result(
            **dict(case.item),
            **outcome_fields(outcome),
            response=reply.text if reply.text or not reply.failure else None,
            truncated=case.is_truncated,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
        )
