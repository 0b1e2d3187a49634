"""The one loop of `check`, `grade`, `rag` and `bench`: each case is judged once, and its result comes out in order."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Final, Generic, Literal, Protocol, TypeVar

from unfounded import progress
from unfounded.benchmarks.base import Skipped
from unfounded.errors import UnfoundedError
from unfounded.judging.steps.ask import SAMPLING
from unfounded.models import Model, Usage
from unfounded.records import Failure, Record
from unfounded.results.records import Result
from unfounded.results.tally import Tally
from unfounded.runs.in_order import in_order
from unfounded.runs.store import Store
from unfounded.tables.cells import as_text

PENDING: Final = "pending"  # --max-calls came first

Case = TypeVar("Case")
Metrics = TypeVar("Metrics", bound=Tally)
NoVerdict = Failure | Skipped | Literal["pending"]
Outcome = dict[str, Any] | NoVerdict  # a verdict is its fields, as they are stored

_LONGEST_MESSAGE = 500


class Judging(Protocol):
    """Where a task's cases are judged: by the task itself, or by a cluster's `Workers`."""

    @property
    def signature(self) -> Mapping[str, Any]: ...

    @property
    def concurrency(self) -> int: ...

    @property
    def usage(self) -> Usage: ...

    def batches(self, cases: Iterable[Any]) -> Iterator[list[Any]]: ...

    async def judge_batch(self, cases: Sequence[Any]) -> list[Outcome]: ...


class Task(ABC, Generic[Case, Metrics]):
    """What a command does with each of its cases.

    Only `judge`, `signature` and `concurrency` may need a model, since a cluster's coordinator uses all the rest.

    Attributes:
        activity: The label of the progress bar.
        concurrency: How many cases to keep in flight.
        model: The chat model that it calls, if any.
    """

    activity: str
    concurrency: int
    model: Model | None = None

    @abstractmethod
    def key(self, case: Case) -> str:
        """All of the case that its verdict depends on."""

    @abstractmethod
    async def judge(self, case: Case) -> Record | NoVerdict: ...

    @abstractmethod
    def metrics(self) -> Metrics:
        """A new count, to which the results are added."""

    @abstractmethod
    def settled(self, case: Case) -> NoVerdict | None:
        """What becomes of a case in which there is nothing to judge."""

    @abstractmethod
    def result(self, case: Case, outcome: Outcome) -> Result: ...

    @property
    @abstractmethod
    def signature(self) -> Mapping[str, Any]:
        """All that a verdict depends on, besides the case."""

    @property
    def usage(self) -> Usage:
        return self.model.usage if self.model else Usage()

    @property
    def thinking(self) -> dict[str, int]:
        """For a run's signature: the room that the judge had for thinking. It is known only after the calls."""
        room = self.model.sent(SAMPLING).get("thinking_tokens") if self.model else None
        return {"judge_thinking_tokens": room} if room else {}

    async def attempt(self, case: Case) -> Outcome:
        """A bug that one case trips must not bar the way to all the cases after it, on every resume."""
        try:
            found = await self.judge(case)
            return found if isinstance(found, Failure | Skipped | str) else found.model_dump(mode="json")
        except UnfoundedError:
            raise
        except Exception as error:
            return unexpected(error)

    def batches(self, cases: Iterable[Case]) -> Iterator[list[Case]]:
        return ([case] for case in cases)

    async def judge_batch(self, cases: Sequence[Case]) -> list[Outcome]:
        return [await self.attempt(case) for case in cases]

    async def close(self) -> None:
        if self.model:
            await self.model.close()


def unexpected(error: Exception) -> Failure:
    message = as_text(f"Judging this row failed unexpectedly: {type(error).__name__}: {error}")
    return Failure(kind="input", message=message[:_LONGEST_MESSAGE])


def outcome_fields(outcome: Outcome) -> dict[str, Any]:
    """Those of a `Result`."""
    if isinstance(outcome, dict):
        return {"verdict": outcome}
    if isinstance(outcome, Skipped):
        return {"skipped": outcome.reason}
    return {"error": outcome} if isinstance(outcome, Failure) else {}


async def judge_all(
    task: Task[Case, Metrics],
    cases: Iterable[Case],
    emit: Callable[[Case, Result], None],
    *,
    store: Store | None = None,
    judging: Judging | None = None,
    total: int = 0,
) -> Metrics:
    """Only the cases in flight are held. Progress is announced if `total` says that there are several."""
    where, metrics = judging or task, task.metrics()
    advance: progress.Advance

    async def work(batch: list[Case]) -> dict[int, Outcome]:
        outcomes: dict[int, Outcome] = {}
        keys: dict[int, str] = {}  # of the cases that are left to judge
        for place, case in enumerate(batch):
            if (settled := task.settled(case)) is not None:
                outcomes[place] = settled
            elif store is None:
                keys[place] = ""
            elif (stored := store.get(key := task.key(case))) is None:
                keys[place] = key
            else:
                outcomes[place] = json.loads(stored)
        if keys:
            fresh = dict(zip(keys, await where.judge_batch([batch[place] for place in keys]), strict=True))
            if store:
                store.put({keys[place]: json.dumps(each) for place, each in fresh.items() if isinstance(each, dict)})
                store.has_gaps |= not all(isinstance(each, dict) for each in fresh.values())
            outcomes |= fresh
        advance(len(batch))
        return outcomes

    def emit_batch(batch: list[Case], outcomes: dict[int, Outcome]) -> None:
        for place, case in enumerate(batch):
            result = task.result(case, outcomes[place])
            metrics.add(result)
            emit(case, result)

    with progress.task(task.activity, total) if total > 1 else nullcontext(lambda _: None) as advance:
        await in_order(where.batches(cases), work, emit_batch, lambda: where.concurrency)
    return metrics
