"""The steps that `check`, `grade` and `validate` share: judge each case once, and hand the results on in order."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Generic, Protocol, Self, TypeVar

from unfounded import loop, progress
from unfounded.errors import UnfoundedError
from unfounded.models import Model, ModelOptions, Usage
from unfounded.records import Failure
from unfounded.runs.rows.in_order import in_order
from unfounded.runs.rows.resume_journal import Journal
from unfounded.tables.cells import as_text
from unfounded.tables.layouts import BadCase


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


class Evaluator(ABC, Generic[Case, Result]):
    """A detector or a judge, as the steps here see it. What is static is all that a cluster's coordinator needs."""

    activity: str
    result_type: type[Result]
    concurrency: int
    model: Model | None = None

    @staticmethod
    def content(case: Case) -> str:
        """All of the case that its result depends on."""
        raise NotImplementedError

    @staticmethod
    def failed(case: Case | BadCase, failure: Failure) -> Result:
        raise NotImplementedError

    @property
    @abstractmethod
    def signature(self) -> Mapping[str, Any]: ...

    @abstractmethod
    async def judge(self, case: Case) -> Result: ...

    @property
    def usage(self) -> Usage:
        return self.model.usage if self.model else Usage()

    def batches(self, cases: Iterable[Case | BadCase]) -> Iterator[list[Case | BadCase]]:
        """The cases that are judged and stored together. `concurrency` counts these."""
        return ([case] for case in cases)

    async def judge_batch(self, cases: Sequence[Case]) -> list[Result]:
        return [await self._contained(case) for case in cases]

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

    async def _contained(self, case: Case) -> Result:
        """A bug that one row trips must not bar the way to all the rows after it, on every resume."""
        try:
            return await self.judge(case)
        except UnfoundedError:
            raise
        except Exception as error:
            message = as_text(f"Judging this row failed unexpectedly: {type(error).__name__}: {error}")
            return self.failed(case, Failure(kind="input", message=message[:500]))


def with_store(options: ModelOptions, journal: Journal | None) -> ModelOptions:
    return replace(options, store=journal.calls) if journal and not options.store else options


async def judge_all(
    evaluator: Evaluator[Case, Result],
    cases: Iterable[Case | BadCase],
    emit: Callable[[Case | BadCase, Result], None],
    *,
    journal: Journal | None = None,
    total: int | None = None,
) -> None:
    """With a `total`, progress is announced."""
    advance: progress.Advance

    async def work(batch: list[Case | BadCase]) -> list[Result]:
        sound = [case for case in batch if not isinstance(case, BadCase)]
        results = iter(await _resumed(evaluator, sound, journal))
        advance(len(batch))
        return [evaluator.failed(case, case.failure) if isinstance(case, BadCase) else next(results) for case in batch]

    def emit_each(batch: list[Case | BadCase], results: list[Result]) -> None:
        for case, result in zip(batch, results, strict=True):
            emit(case, result)

    if journal:
        journal.begin(evaluator.signature)
    with progress.task(evaluator.activity, total) if total else nullcontext(lambda _: None) as advance:
        await in_order(evaluator.batches(cases), work, emit_each, lambda: evaluator.concurrency)
    if journal and journal.reused:
        progress.note(f"Verdicts reused from the last run on this output: {journal.reused:,}.")


async def _resumed(evaluator: Evaluator[Case, Result], cases: list[Case], journal: Journal | None) -> list[Result]:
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
