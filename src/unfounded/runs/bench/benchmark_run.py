"""One subject on one benchmark: its responses, the verdicts on them, and the signature of both."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from typing import Any

from unfounded import loop, progress
from unfounded.benchmarks.base import Request
from unfounded.benchmarks.context import Context
from unfounded.errors import CallLimitError, ClusterError
from unfounded.models import Model, Reply
from unfounded.records import Failure, Item
from unfounded.report.summary import Result
from unfounded.runs.bench.judging import Ruling, Transcript, judge_transcript, judging_signature
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.selection import AnyBenchmark
from unfounded.runs.item_files import ItemSet
from unfounded.runs.rows.evaluator import Evaluator, judge_all
from unfounded.runs.storage import fingerprint
from unfounded.version import __version__

Keep = Callable[[Any, Ruling], None]

_CUT_BEFORE_ANSWER = Failure(
    kind="truncated", message="The response reached the token limit before it gave an answer. Raise --max-tokens."
)


class BenchmarkRun:
    """Call `ask`, then `judge`. An item that `--max-calls` keeps from either stays pending."""

    def __init__(
        self, plan: Plan, benchmark: AnyBenchmark, item_set: ItemSet, subject: Model, context: Context
    ) -> None:
        self.benchmark = benchmark
        self.item_set = item_set
        self.subject = subject
        self.context = context
        self._requests = {item.id: plan.request(benchmark, item, context) for item in item_set.items}
        self._token_limit = plan.token_limit
        self._replies: dict[str, Reply] = {}
        self._follow_ups: dict[str, dict[str, Reply]] = {}
        self._judging = judging_signature(benchmark, context)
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

    async def judge(self, remote: Evaluator[Transcript, Ruling] | None = None) -> list[Result]:
        """In this process, or through `remote`."""
        transcripts = [
            Transcript(item, self._replies[item.id], self._follow_ups[item.id])
            for item in self.item_set.items
            if item.id in self._replies
        ]
        rulings = {each.item.id: known for each in transcripts if (known := self._known_ruling(each))}
        unjudged = [each for each in transcripts if each.item.id not in rulings]

        def keep(transcript: Any, ruling: Ruling) -> None:
            rulings[transcript.item.id] = ruling
            if ruling.verdict is not None:
                self.context.memo[self._key(transcript)] = json.dumps(ruling.verdict)
            advance(1)

        with progress.task(f"{self.benchmark.id}: judging", len(transcripts)) as advance:
            advance(len(rulings))
            await (self._judge_remotely(unjudged, keep, remote) if remote else self._judge_here(unjudged, keep))
        results = {each.item.id: self._result(each, rulings.get(each.item.id, Ruling())) for each in transcripts}
        return [results.get(item.id) or Result(**dict(item)) for item in self.item_set.items]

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
            sampling = replace(request.sampling, max_tokens=self._token_limit(request.sampling.max_tokens))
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

    def _known_ruling(self, transcript: Transcript) -> Ruling | None:
        """Where there is nothing to judge, or it was judged before."""
        for name, answer in transcript.follow_ups.items():
            if answer.failure and not answer.is_answer:
                message = f"The call for {name} failed. {answer.failure.message}"
                return Ruling(error=Failure(kind=answer.failure.kind, message=message))
        if transcript.reply.failure and not transcript.is_truncated:
            return Ruling(error=transcript.reply.failure)
        if transcript.is_truncated and not transcript.reply.text.strip():
            return Ruling(error=_CUT_BEFORE_ANSWER)
        stored = self.context.memo.get(self._key(transcript))
        return None if stored is None else Ruling(verdict=json.loads(stored))

    def _key(self, transcript: Transcript) -> str:
        return json.dumps([self._judging_hash, *transcript.content], sort_keys=True)

    async def _judge_here(self, transcripts: Sequence[Transcript], keep: Keep) -> None:
        slots = asyncio.Semaphore(self.context.judge.concurrency)

        async def judge_one(transcript: Transcript) -> None:
            async with slots:
                with suppress(CallLimitError):
                    keep(transcript, await judge_transcript(transcript, self.benchmark, self.context))

        await loop.gather(map(judge_one, transcripts))

    async def _judge_remotely(
        self, transcripts: Sequence[Transcript], keep: Keep, remote: Evaluator[Transcript, Ruling]
    ) -> None:
        if (theirs := remote.signature[self.benchmark.id]) != self._judging:
            name = next(name for name in theirs if theirs[name] != self._judging[name])
            raise ClusterError(
                f"For {self.benchmark.id}, the workers have {name} {theirs[name]}, and this command has "
                f"{self._judging[name]}. Give all the same models, corpus and settings."
            )
        await judge_all(remote, transcripts, keep)

    def _result(self, transcript: Transcript, ruling: Ruling) -> Result:
        reply = transcript.reply
        is_cut_refusal = transcript.is_truncated and ruling.verdict and ruling.verdict["outcome"] == "refused"
        if is_cut_refusal and not self.benchmark.refusal_stands(reply.text, self.context.language):
            ruling = Ruling(error=_CUT_BEFORE_ANSWER)
        return Result(
            **dict(transcript.item),
            **dict(ruling),
            response=reply.text if reply.text or not reply.failure else None,
            truncated=transcript.is_truncated,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
        )


def _one_or_all(values: Sequence[Any]) -> Any:
    return values[0] if len(values) == 1 else list(values)
