"""`check`, `grade` and `rag` from Python. Each keyword argument is the command's flag of the same name."""

import asyncio
import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields
from typing import Any, Self

from unfounded.errors import InputError
from unfounded.options import CheckOptions, GradeOptions, RagOptions, Reading
from unfounded.records import CheckResult, Estimate, Grade, RagResult
from unfounded.report.display import showing_progress
from unfounded.report.notebook import show_results_richly
from unfounded.results.row_metrics import RowMetrics
from unfounded.runs.background_loop import BackgroundLoop
from unfounded.runs.engine import judge_all
from unfounded.runs.rows.check import CheckTask
from unfounded.runs.rows.grade import GradeTask
from unfounded.runs.rows.rag import RagTask
from unfounded.runs.rows.stream import Chunks, Stream
from unfounded.runs.rows.task import RowTask
from unfounded.tables.layouts import CheckCase, Rows, open_input
from unfounded.tables.layouts.cases import conversation_case
from unfounded.tables.layouts.sources import make_row

Source = str | Sequence[Any] | Mapping[str, Any] | None
Messages = Sequence[Any] | None


class Checker:
    """Checks responses, keeping its model loaded. Any number of threads may share one.

    Args:
        method: `nli` (the default), `llm` (the default with a chat model as the judge), `qa`, `arcs`, a yardstick such
            as `rouge`, or a plug-in's name.
        **options: The flags of `unfounded check` for judging and for calls to chat models, with underscores, such as
            `judge`, `fast`, `threshold`, `corpus` and `lang`. A `judge` may be a function from a prompt to a reply.

    Raises:
        UnfoundedError: The arguments do not go together, or a model cannot be loaded.
    """

    def __init__(self, method: str | None = None, **options: Any) -> None:
        self._task = CheckTask(CheckOptions.from_keywords({"method": method, **options})).loaded()
        self._loop = BackgroundLoop(self._task.close)
        weakref.finalize(self, self._loop.stop)
        show_results_richly()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the response and its source."""
        return dict(self._task.signature)

    @property
    def has_corpus(self) -> bool:
        """Whether it searches for evidence, and so takes no source."""
        return self._task.options.corpus is not None

    def check(
        self,
        response: str | None = None,
        source: Source = None,
        *,
        question: str | None = None,
        messages: Messages = None,
        tools: Messages = None,
        only_last: bool = False,
    ) -> CheckResult:
        """Find the words of `response` that `source` does not back, or check every turn of `messages`.

        Args:
            response: What the model said.
            source: A text, a list of texts or a JSON record. With no source and no corpus, no claim is supported.
            question: What the response answers. A short answer cannot be judged without it.
            messages: A conversation in a provider's or LangChain's layout, in place of the three above. A `response`
                is then its last reply, and a `source` is evidence for all of it.
            tools: The schemas of the conversation's tools, for the defaults and choices of their arguments.
            only_last: Check only the conversation's last turn, as a live app does.

        Returns:
            The verdict. If there is none, its `status` is "error" and its `error` says why.
        """
        case = self._case(response, source, question, messages, tools)
        return self._loop.run(_checked(self._task, case.only_last() if only_last else case))

    async def check_async(
        self,
        response: str | None = None,
        source: Source = None,
        *,
        question: str | None = None,
        messages: Messages = None,
        tools: Messages = None,
        only_last: bool = False,
    ) -> CheckResult:
        """`check`, without blocking the caller's event loop."""
        case = self._case(response, source, question, messages, tools)
        work = _checked(self._task, case.only_last() if only_last else case)
        return await asyncio.wrap_future(self._loop.start(work))

    def stream(
        self,
        chunks: Chunks,
        source: Source = None,
        *,
        question: str | None = None,
        messages: Messages = None,
        eager: bool = False,
    ) -> Stream:
        """Check a reply as it is generated.

        Args:
            chunks: Its text, in pieces of any size: an iterable or an async iterable. None counts as no text.
            source: As in `check`.
            question: As in `check`.
            messages: The conversation before the reply. Its earlier turns are not checked.
            eager: Decide a close call at once. By default it waits for the whole reply, and so does what follows it.

        Returns:
            Each `Sentence` as it ends, for `for` or `async for`. Afterwards its `result` is that of the whole reply.
        """
        return Stream(
            chunks,
            lambda reply: self._case(reply, source, question, messages),
            lambda case: self._loop.start(_checked(self._task, case)),
            self._task.options.lang,
            None if eager else self.signature["threshold"],
        )

    def check_many(self, rows: Rows, *, quiet: bool = False, **reading: Any) -> list[CheckResult]:
        """Check many responses at once, which is faster than one by one.

        Args:
            rows: A file, a list of dictionaries or a DataFrame, with `response`, `source`, and perhaps `id` and
                `question`.
            quiet: Show no progress on standard error. Notes then go to the logger `unfounded`.
            **reading: `columns`, as in `{"source": "docs"}`, `join`, `sheet` and `encoding`.

        Returns:
            A result for each row, in order. That of a row that cannot be read or judged has the `status` "error".
        """
        with nullcontext() if quiet else showing_progress():
            cases = _read(rows, self._task, Reading.from_keywords(reading))
            records, _ = self._loop.run(_records(self._task, cases))
        return list(map(CheckResult.model_validate, records))

    def close(self) -> None:
        """Let go of the thread and the judge's connections. They come back if the checker is used again."""
        self._loop.stop()

    def _case(
        self, response: object, source: object, question: object, messages: object = None, tools: object = None
    ) -> CheckCase:
        if messages is not None and question is not None:
            raise InputError("Give either a question or messages, not both.")
        if not (isinstance(response, str) or (response is None and messages is not None)):
            raise InputError(f"The response must be text, not {type(response).__name__}. It comes before the source.")
        if isinstance(source, os.PathLike):
            raise InputError("The source must be the text itself, not a path. Read the file first.")
        if source is not None and self.has_corpus:
            raise InputError("Give either a source or a corpus, not both.")
        try:
            if messages is not None:
                return conversation_case(messages, tools, response, source)
            return CheckCase(None, make_row(response, source, question))
        except ValueError as error:
            raise InputError(str(error)) from None


def check(
    response: str | None = None,
    source: Source = None,
    *,
    question: str | None = None,
    messages: Messages = None,
    tools: Messages = None,
    **options: Any,
) -> CheckResult:
    """Find the words of `response` that `source` does not back. For many responses, keep a `Checker`.

    Args:
        response: What the model said.
        source: A text, a list of texts or a JSON record.
        question: What the response answers.
        messages: A conversation, in place of the three above. Each reply and tool call is checked.
        tools: The schemas of its tools.
        **options: The arguments of `Checker`, such as `judge`, `threshold`, or `corpus` in place of a source.

    Returns:
        The verdict: see `hallucinated`, `risk` and `spans`. If there is none, its `error` says why.
    """
    with Checker(**options) as checker:
        return checker.check(response, source, question=question, messages=messages, tools=tools)


def grade(question: str, gold: str | Sequence[str], response: str, **options: Any) -> Grade:
    """Grade a short answer as correct, incorrect, unverifiable or refused.

    Args:
        question: What was asked.
        gold: The right answer, or several that are each right.
        response: What the model said.
        **options: `judge`, `lang` and the limits on the judge's calls, as in `Checker`.

    Returns:
        The grade. If the judge gave none, its `verdict` is None and its `error` says why.
    """
    task = GradeTask(GradeOptions.from_keywords(options))
    try:
        case = task.needs.build(None, {"question": question, "gold": gold, "response": response})
    except ValueError as error:
        raise InputError(str(error)) from None
    return Grade.model_validate(task.loaded().run(_record(task, case)))


@dataclass(frozen=True)
class RagReport:
    """What `rag` found.

    Attributes:
        results: One for each row, in order.
        metrics: Each metric's mean over the rows, with its 95% interval and n.
    """

    results: list[RagResult]
    metrics: dict[str, Estimate]


def rag(rows: Rows, *, quiet: bool = False, **options: Any) -> RagReport:
    """Measure faithfulness, answer relevance, context precision and context recall, and say which stage is to blame.

    Args:
        rows: A file, a list of dictionaries or a DataFrame, with our column names, RAGAS's or DeepEval's.
        quiet: Show no progress on standard error. Notes then go to the logger `unfounded`.
        **options: The arguments of `Checker` but `corpus`, and those of `Checker.check_many` for reading a file.
    """
    reading = Reading(**{each.name: options.pop(each.name) for each in fields(Reading) if each.name in options})
    task = RagTask(RagOptions.from_keywords(options))
    with nullcontext() if quiet else showing_progress():
        cases = _read(rows, task, reading)
        records, metrics = task.loaded().run(_records(task, cases))
    return RagReport(list(map(RagResult.model_validate, records)), metrics.estimates())


def _read(rows: Rows, task: RowTask, reading: Reading) -> list[Any]:
    with open_input(rows, task.needs, reading) as cases:
        return list(cases)


async def _record(task: RowTask, case: Any) -> dict[str, Any]:
    return task.record(case, await task.judge_one(case))


async def _checked(task: CheckTask, case: CheckCase) -> CheckResult:
    return CheckResult.model_validate(await _record(task, case))


async def _records(task: RowTask, cases: Sequence[Any]) -> tuple[list[dict[str, Any]], RowMetrics]:
    records: list[dict[str, Any]] = []
    metrics = await judge_all(task, cases, lambda *row: records.append(task.record(*row)), total=len(cases))
    return records, metrics
