"""What the tasks over a user's rows share. Every output of a row derives from its `Result`."""

from abc import abstractmethod
from collections.abc import Awaitable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from unfounded import loop
from unfounded.models import CallStore, Model, load_model
from unfounded.options import GradeOptions
from unfounded.records import Failure, Record
from unfounded.results.records import Result
from unfounded.results.row_metrics import RowMetrics
from unfounded.runs.calls import judge_manner, model_options
from unfounded.runs.engine import Outcome, Task, outcome_fields
from unfounded.tables import layouts
from unfounded.tables.layouts import BadCase

Value = TypeVar("Value")


class RowTask(Task[Any, RowMetrics]):
    """Making one checks its options, and loads nothing. A case is what its `needs` build, or else a `BadCase`.

    Attributes:
        name: The command's.
        failed: The output of a row with no verdict, which also gives the fields of every output.
        needs: What it needs of each row.
    """

    name: ClassVar[str]
    failed: ClassVar[Record]
    needs: layouts.Needs[Any]

    def __init__(self, options: GradeOptions) -> None:
        model_options(options)  # refuses what is out of range
        self._manner = judge_manner(options)
        self.options = options

    def loaded(self, calls: CallStore | None = None, *, judge: Model | None = None) -> Self:
        """Ready to judge. `calls` keeps the chat judge's answers, and `judge` is one that another task has loaded."""
        if self.options.has_chat_judge:
            options = replace(model_options(self.options, calls), manner=self._manner)
            self.model = judge or load_model(self.options.judge, options)
        self._load()
        return self

    @abstractmethod
    def _load(self) -> None:
        """Also sets `concurrency`."""

    @property
    def inputs(self) -> list[Path]:
        """What it reads besides the rows."""
        return []

    @abstractmethod
    def row(self, case: Any) -> dict[str, Any]:
        """The case's texts, as fields of a `Result`."""

    @abstractmethod
    def readings(self, verdict: Mapping[str, Any]) -> dict[str, Any]:
        """What a `Result` has beside the verdict's own fields, such as its `outcome`."""

    @abstractmethod
    def cells(self, record: Mapping[str, Any], result: Result) -> dict[str, Any]:
        """A row of a spreadsheet."""

    @property
    def columns(self) -> list[str]:
        """Those that it writes, in any format."""
        return [*self._blank, *self.cells(self._blank, Result(id="", benchmark=self.name, prompt=""))]

    def settled(self, case: Any) -> Failure | None:
        return case.failure if isinstance(case, BadCase) else None

    def result(self, case: Any, outcome: Outcome) -> Result:
        if isinstance(outcome, dict):
            outcome = self.readings(outcome) | {name: outcome[name] for name in outcome if name not in ("id", "error")}
        texts = {"prompt": ""} if isinstance(case, BadCase) else self.row(case)
        row_id = "" if case.id is None else str(case.id)
        return Result(id=row_id, benchmark=self.name, **texts, **outcome_fields(outcome))

    def record(self, case: Any, result: Result) -> dict[str, Any]:
        """A line of the output."""
        verdict = result.verdict or {}
        fields = {name: verdict.get(name, blank) for name, blank in self._blank.items()}
        return fields | {"id": case.id, "error": result.error and result.error.model_dump()}

    async def judge_one(self, case: Any) -> Result:
        return self.result(case, await self.attempt(case))

    def run(self, work: Awaitable[Value]) -> Value:
        """Do `work` from plain code, and close the connections that it opened."""

        async def then_close() -> Value:
            try:
                return await work
            finally:
                await self.close()

        return loop.run(then_close())

    @cached_property
    def _blank(self) -> dict[str, Any]:
        return {"id": None, **self.failed.model_dump(mode="json")}
