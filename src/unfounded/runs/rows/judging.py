"""The steps that `check`, `grade` and `validate` share: judge each case once, and hand the results on in order."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Generic, TypeVar

from unfounded import loop, progress
from unfounded.errors import UnfoundedError
from unfounded.models import ModelOptions
from unfounded.records import CheckResult, Failure, Grade
from unfounded.runs.rows.journal import Journal
from unfounded.runs.rows.ordered import in_order
from unfounded.tables.cells import as_text
from unfounded.tables.layouts import BadCase, CheckCase, GradeCase

Value = TypeVar("Value")
Case = TypeVar("Case", CheckCase, GradeCase)
Result = TypeVar("Result", CheckResult, Grade)


class Examiner(ABC, Generic[Case, Result]):
    """A detector or a judge, as the steps here see it."""

    activity: str
    result_type: type[Result]
    concurrency: int

    @property
    @abstractmethod
    def signature(self) -> Mapping[str, Any]: ...

    @abstractmethod
    def content(self, case: Case) -> str:
        """All of the case that its result depends on."""

    @abstractmethod
    async def judge(self, case: Case) -> Result: ...

    @abstractmethod
    def failed(self, case: Case | BadCase, failure: Failure) -> Result: ...

    @abstractmethod
    async def close(self) -> None: ...

    def run(self, work: Awaitable[Value]) -> Value:
        """Do `work` from plain code, and close the connections that it opened."""

        async def then_close() -> Value:
            try:
                return await work
            finally:
                await self.close()

        return loop.run(then_close())


def with_store(options: ModelOptions, journal: Journal | None) -> ModelOptions:
    return replace(options, store=journal.calls) if journal and not options.store else options


async def judge_all(
    examiner: Examiner[Case, Result],
    cases: Iterable[Case | BadCase],
    emit: Callable[[Case | BadCase, Result], None],
    *,
    journal: Journal | None = None,
    total: int | None = None,
) -> None:
    """With a `total`, progress is announced."""
    advance: progress.Advance

    async def work(case: Case | BadCase) -> Result:
        if isinstance(case, BadCase):
            result = examiner.failed(case, case.failure)
        else:
            result = await (_resumed(examiner, case, journal) if journal else _contained(examiner, case))
        advance(1)
        return result

    if journal:
        journal.begin(examiner.signature)
    with progress.task(examiner.activity, total) if total else nullcontext(lambda _: None) as advance:
        await in_order(cases, work, emit, examiner.concurrency)
    if journal and journal.reused:
        progress.note(f"Verdicts reused from the last run on this output: {journal.reused:,}.")


async def _resumed(examiner: Examiner[Case, Result], case: Case, journal: Journal) -> Result:
    key = journal.key(examiner.content(case))
    if stored := journal.get(key):
        return examiner.result_type.model_validate_json(stored)
    result = await _contained(examiner, case)
    if result.error:
        journal.has_failures = True
    else:
        journal.put(key, result.model_dump_json())
    return result


async def _contained(examiner: Examiner[Case, Result], case: Case) -> Result:
    """A bug that one row trips must not bar the way to all the rows after it, on every resume."""
    try:
        return await examiner.judge(case)
    except UnfoundedError:
        raise
    except Exception as error:
        message = as_text(f"Judging this row failed unexpectedly: {type(error).__name__}: {error}")
        return examiner.failed(case, Failure(kind="input", message=message[:500]))
