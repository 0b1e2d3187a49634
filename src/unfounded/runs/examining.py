"""One subject on one benchmark: its responses, the verdicts on them, and the signature of both."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

from unfounded import loop, progress
from unfounded.benchmarks.base import Judgement, Request, Skipped
from unfounded.benchmarks.context import Context
from unfounded.errors import CallLimitError
from unfounded.models import Model, Reply
from unfounded.records import Failure, Item
from unfounded.report.summary import Result
from unfounded.runs.item_files import ItemSet, item_fields
from unfounded.runs.plan import Plan
from unfounded.runs.selection import AnyBenchmark
from unfounded.runs.storage import fingerprint
from unfounded.version import __version__

_CUT_BEFORE_ANSWER = Failure(
    kind="truncated", message="The response reached the token limit before it gave an answer. Raise --max-tokens."
)


class Examination:
    """Call `ask`, then `judge`. An item that `--max-calls` keeps from either stays pending."""

    def __init__(
        self, plan: Plan, benchmark: AnyBenchmark, item_set: ItemSet, subject: Model, context: Context
    ) -> None:
        self.benchmark = benchmark
        self.item_set = item_set
        self.subject = subject
        self.context = context
        self._requests = {item.id: plan.request(benchmark, item, context) for item in item_set.items}
        self._max_tokens = plan.options.max_tokens
        self._replies: dict[str, Reply] = {}
        self._follow_ups: dict[str, dict[str, Reply]] = {}
        self._judging = self._judging_signature()
        self._judging_hash = fingerprint(self._judging)

    async def ask(self, advance: progress.Advance) -> None:
        async def ask_one(item: Item) -> None:
            try:
                reply = await self.subject.ask(*self._requests[item.id], repeat=item.id)
                self._follow_ups[item.id] = await self._follow_up(item, reply)
            except CallLimitError:
                return
            self._replies[item.id] = reply
            advance(1)

        await loop.gather(map(ask_one, self.item_set.items))

    async def judge(self) -> list[Result]:
        slots = asyncio.Semaphore(self.context.judge.concurrency)

        async def judge_one(item: Item) -> Result:
            if (reply := self._replies.get(item.id)) is None:
                return Result(**dict(item))
            async with slots:
                try:
                    outcome = await self._outcome(item, reply)
                except CallLimitError:
                    outcome = None
            advance(1)
            return _result(item, reply, outcome)

        with progress.task(f"{self.benchmark.id}: judging", len(self._replies)) as advance:
            return await loop.gather(map(judge_one, self.item_set.items))

    def signature(self) -> dict[str, Any]:
        """Read it after `ask`, during which a server may have refused a sampling setting."""
        origin = self.item_set.origin
        samplings = dict.fromkeys(request.sampling for request in self._requests.values())
        sent = list({fingerprint(each): each for each in map(self.subject.sent, samplings)}.values())
        return {
            "benchmark": self.benchmark.id,
            "benchmark_version": self.benchmark.version,
            "items": self.item_set.fingerprint,
            "corpus": str(origin.corpus) if origin.corpus else None,
            "language": self.context.language.code,
            "seed": self.context.seed,
            "writer": origin.writers or None,
            "judge": self._judging["judge"],
            "prompts": self._judging["prompts"],
            "sampling": _one_or_all(sent),
            "settings": self._judging["settings"],
            "version": __version__,
        }

    async def _follow_up(self, item: Item, reply: Reply) -> dict[str, Reply]:
        async def ask(name: str, request: Request) -> Reply | CallLimitError:
            sampling = replace(request.sampling, max_tokens=self._max_tokens or request.sampling.max_tokens)
            try:
                return await self.subject.ask(request.messages, sampling, repeat=f"{item.id} {name}")
            except CallLimitError as limit:  # raised at once, it would cancel calls that are being paid for
                return limit

        requests = self.benchmark.follow_ups(item, reply, self.context) if reply.text.strip() else {}
        answers = {}
        for name, answer in zip(requests, await loop.gather(starmap(ask, requests.items())), strict=True):
            if isinstance(answer, CallLimitError):
                raise answer
            answers[name] = answer
        return answers

    def _judging_signature(self) -> dict[str, Any]:
        benchmark, context = self.benchmark, self.context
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

    async def _outcome(self, item: Item, reply: Reply) -> Judgement | Failure | Skipped:
        context = replace(self.context, reply=reply, follow_ups=self._follow_ups[item.id])
        for name, answer in context.follow_ups.items():
            if answer.failure and not answer.is_answer:
                return Failure(
                    kind=answer.failure.kind, message=f"The call for {name} failed. {answer.failure.message}"
                )
        if reply.failure is None:
            return await self._verdict(item, reply.text, context)
        if reply.failure.kind != "truncated" or not self.benchmark.judges_truncated:
            return reply.failure
        if not reply.text.strip():
            return _CUT_BEFORE_ANSWER
        verdict = await self._verdict(item, reply.text, replace(context, truncated=True))
        if isinstance(verdict, Judgement) and verdict.outcome == "refused" and not self._has_declined(reply.text):
            return _CUT_BEFORE_ANSWER
        return verdict

    def _has_declined(self, cut_text: str) -> bool:
        """A whole sentence must decline. After half of one, or a preamble, an answer might have followed."""
        language = self.context.language
        return any(language.refusals.declines(sentence.text) for sentence in language.text.sentences(cut_text)[:-1])

    async def _verdict(self, item: Item, response: str, context: Context) -> Judgement | Failure | Skipped:
        heard = [[each.text, each.tokens] for each in (context.reply, *context.follow_ups.values())]
        key = json.dumps([self._judging_hash, item_fields(item), heard, context.truncated], sort_keys=True)
        if (stored := context.memo.get(key)) is not None:
            return self.benchmark.verdict_type.model_validate(json.loads(stored))
        verdict: Judgement | Failure | Skipped = await self.benchmark.judge(item, response, context)
        if isinstance(verdict, Judgement):
            context.memo[key] = json.dumps(verdict.model_dump(mode="json"))
        return verdict


def _result(item: Item, reply: Reply, outcome: Judgement | Failure | Skipped | None) -> Result:
    return Result(
        **dict(item),
        response=reply.text if reply.text or not reply.failure else None,
        truncated=reply.failure is not None and reply.failure.kind == "truncated",
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        verdict=outcome.model_dump(mode="json") if isinstance(outcome, Judgement) else None,
        error=outcome if isinstance(outcome, Failure) else None,
        skipped=outcome.reason if isinstance(outcome, Skipped) else None,
    )


def _one_or_all(values: Sequence[Any]) -> Any:
    return values[0] if len(values) == 1 else list(values)
