"""Putting one benchmark's items to one subject."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

from unfounded import loop, progress
from unfounded.benchmarks.base import Request
from unfounded.errors import CallLimitError, UnfoundedError
from unfounded.models import Model, Reply
from unfounded.records import Item
from unfounded.results.item_files import ItemSet
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.responses import Key
from unfounded.runs.bench.task import BenchTask, Transcript
from unfounded.runs.engine import PENDING, unexpected
from unfounded.storage import fingerprint
from unfounded.version import __version__


class Asking:
    """`task` is what judges the transcripts."""

    def __init__(self, plan: Plan, task: BenchTask, item_set: ItemSet, subject: Model) -> None:
        self.task = task
        self.benchmark, self.context = task.benchmark, task.context
        self.item_set = item_set
        self.subject = subject
        self._requests = {item.id: plan.request(self.benchmark, item, self.context) for item in item_set.items}
        self._token_limit = plan.token_limit

    async def transcripts(self, advance: progress.Advance, given: Mapping[Key, Reply] | None) -> list[Transcript]:
        """The subject is not asked if its replies are `given`."""
        if given is not None:
            self._requests.clear()  # none is sent
            return [Transcript(item, given[self.benchmark.id, item.id], {}) for item in self.item_set.items]

        async def ask(item: Item) -> Transcript:
            try:
                reply = await self.subject.ask(*self._requests[item.id], repeat=item.id)
                transcript = await self._follow_up(item, reply)
            except CallLimitError:
                return Transcript(item, Reply(""), {}, PENDING)
            advance(1)
            return transcript

        return await loop.gather(map(ask, self.item_set.items))

    def signature(self) -> dict[str, Any]:
        """Read it after `transcripts`, during which a server may have refused a sampling setting."""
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
            "judge": self.task.signature["judge"],
            **self.task.thinking,
            "prompts": self.task.signature["prompts"],
            "sampling": _one_or_all(sent) if sent else None,
            "settings": self.task.signature["settings"],
            "version": __version__,
        }

    async def _follow_up(self, item: Item, reply: Reply) -> Transcript:
        async def ask(name: str, request: Request) -> Reply | CallLimitError:
            sampling = replace(request.sampling, max_tokens=self._token_limit(request.sampling.max_tokens))
            try:
                return await self.subject.ask(request.messages, sampling, repeat=f"{item.id} {name}")
            except CallLimitError as limit:  # raised at once, it would cancel calls that are being paid for
                return limit

        try:
            requests = self.benchmark.follow_ups(item, reply, self.context) if reply.text.strip() else {}
        except UnfoundedError:
            raise
        except Exception as error:
            return Transcript(item, reply, {}, unexpected(error))
        answers = {}
        for name, answer in zip(requests, await loop.gather(starmap(ask, requests.items())), strict=True):
            if isinstance(answer, CallLimitError):
                raise answer
            answers[name] = answer
        return Transcript(item, reply, answers)


def _one_or_all(values: Sequence[Any]) -> Any:
    return values[0] if len(values) == 1 else list(values)
