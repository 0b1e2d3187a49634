"""What judges one case, and the loop that takes many through it: each is judged once, and they come out in order."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Generic, Protocol, Self, TypeVar

from unfounded import loop, progress
from unfounded.errors import UnfoundedError
from unfounded.models import Model, Usage
from unfounded.records import Failure
from unfounded.runs.rows.in_order import in_order
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.resume_journal import Journal
from unfounded.tables.cells import as_text
from unfounded.tables.layouts import BadCase

_LONGEST_MESSAGE = 500


class Outcome(Protocol):
    """A record that may stand for a failure."""

    @property
    def error(self) -> Failure | None: ...

    def model_dump_json(self) -> str: ...

    @classmethod
    def model_validate_json(cls, json_data: str) -> Self: ...


Value = TypeVar("Value")
Case = TypeVar("Case")
Result = TypeVar("Result", bound=Outcome)
OnResult = Callable[[Case | BadCase, Result], None]


class Evaluator(ABC, Generic[Case, Result]):
    """Gives a result for a case. What is static is all that a cluster's coordinator needs, so it loads no model.

    Attributes:
        activity: The label of the progress bar.
        concurrency: How many batches to keep in flight.
        model: The chat model that it calls, if any.
    """

    activity: str
    result_type: type[Result]
    concurrency: int
    model: Model | None = None

    @staticmethod
    @abstractmethod
    def content(case: Case) -> str:
        """All of the case that its result depends on."""

    @staticmethod
    @abstractmethod
    def failed(case: Case | BadCase, failure: Failure) -> Result:
        """The result of a case that could not be judged."""

    @property
    @abstractmethod
    def signature(self) -> Mapping[str, Any]:
        """All that a result depends on, besides the case."""

    @abstractmethod
    async def judge(self, case: Case) -> Result: ...

    @property
    def usage(self) -> Usage:
        return self.model.usage if self.model else Usage()

    async def judge_or_fail(self, case: Case) -> Result:
        """A bug that one row trips must not bar the way to all the rows after it, on every resume."""
        try:
            return await self.judge(case)
        except UnfoundedError:
            raise
        except Exception as error:
            message = as_text(f"Judging this row failed unexpectedly: {type(error).__name__}: {error}")
            return self.failed(case, Failure(kind="input", message=message[:_LONGEST_MESSAGE]))

    def batches(self, cases: Iterable[Case | BadCase]) -> Iterator[list[Case | BadCase]]:
        """The cases that are judged and stored together."""
        return ([case] for case in cases)

    async def judge_batch(self, cases: Sequence[Case]) -> list[Result]:
        return [await self.judge_or_fail(case) for case in cases]

    async def close(self) -> None:
        if self.model:
            await self.model.close()

    def run(self, work: Awaitable[Value]) -> Value:
        """Do `work` from plain code, and close the connections that it opened."""

        async def then_close() -> Value:
            try:
                return await work
            finally:
                await self.close()

        return loop.run(then_close())


class RowEvaluator(Evaluator[Case, Result]):
    """For a user's rows. `model` is the chat judge of `options`, where the caller has it already."""

    def __init__(self, options: RowOptions, model: Model | None = None) -> None:
        self.options = options
        self.model = model or options.chat_judge()


async def judge_all(
    evaluator: Evaluator[Case, Result],
    cases: Iterable[Case | BadCase],
    on_result: OnResult[Case, Result],
    *,
    journal: Journal | None = None,
    total: int = 0,
) -> None:
    """Progress is announced if `total` says that there are several cases."""
    advance: progress.Advance

    async def work(batch: list[Case | BadCase]) -> list[Result]:
        sound = [case for case in batch if not isinstance(case, BadCase)]
        results = iter(await _judge_or_reuse(evaluator, sound, journal))
        advance(len(batch))
        return [evaluator.failed(case, case.failure) if isinstance(case, BadCase) else next(results) for case in batch]

    def on_batch(batch: list[Case | BadCase], results: list[Result]) -> None:
        for case, result in zip(batch, results, strict=True):
            on_result(case, result)

    if journal:
        journal.begin(evaluator.signature)
    with progress.task(evaluator.activity, total) if total > 1 else nullcontext(lambda _: None) as advance:
        await in_order(evaluator.batches(cases), work, on_batch, lambda: evaluator.concurrency)
    if journal and journal.reused:
        progress.note(f"Verdicts reused from the last run on this output: {journal.reused:,}.")


async def _judge_or_reuse(
    evaluator: Evaluator[Case, Result], cases: list[Case], journal: Journal | None
) -> list[Result]:
    if journal is None:
        return await evaluator.judge_batch(cases) if cases else []
    keys = [journal.key(evaluator.content(case)) for case in cases]
    results = {key: evaluator.result_type.model_validate_json(text) for key in keys if (text := journal.get(key))}
    if missing := {key: case for key, case in zip(keys, cases, strict=True) if key not in results}:
        fresh = dict(zip(missing, await evaluator.judge_batch(list(missing.values())), strict=True))
        journal.put({key: result.model_dump_json() for key, result in fresh.items() if not result.error})
        journal.has_failures |= any(result.error for result in fresh.values())
        results |= fresh
    return [results[key] for key in keys]
