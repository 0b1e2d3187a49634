"""`check`, `grade` and `rag` from Python. Each keyword argument is the command's flag of the same name."""

import asyncio
import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields
from typing import Any, Self

from unfounded.errors import InputError
from unfounded.options import GradeOptions, RagOptions
from unfounded.records import CheckResult, Estimate, Grade, RagResult, Row
from unfounded.report.display import showing_progress
from unfounded.report.notebook import show_results_richly
from unfounded.report.rows.rag import RagTally
from unfounded.runs.rows.background_loop import BackgroundLoop
from unfounded.runs.rows.check import CheckEvaluator
from unfounded.runs.rows.evaluator import Case, Evaluator, Result, judge_all
from unfounded.runs.rows.grade import GradeEvaluator
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.rag import RagEvaluator
from unfounded.tables.layouts import GRADING, RAG, BadCase, Reading, Rows, Task, checking, open_input
from unfounded.tables.layouts.sources import make_row

Source = str | Sequence[Any] | Mapping[str, Any] | None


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
        self._evaluator = CheckEvaluator(RowOptions.from_keywords({"method": method, **options}))
        self._loop = BackgroundLoop(self._evaluator.close)
        weakref.finalize(self, self._loop.stop)
        show_results_richly()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the response and its source."""
        return dict(self._evaluator.signature)

    def check(self, response: str, source: Source = None, *, question: str | None = None) -> CheckResult:
        """Find the words of `response` that `source` does not back.

        Args:
            response: What the model said.
            source: A text, a list of texts or a JSON record. With no source and no corpus, no claim is supported.
            question: What the response answers. A short answer cannot be judged without it.

        Returns:
            The verdict. If there is none, its `status` is "error" and its `error` says why.
        """
        return self._loop.run(self._evaluator.check(self._row(response, source, question)))

    async def check_async(self, response: str, source: Source = None, *, question: str | None = None) -> CheckResult:
        """`check`, without blocking the caller's event loop."""
        work = self._evaluator.check(self._row(response, source, question))
        return await asyncio.wrap_future(self._loop.start(work))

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
        task = checking(with_source=self._evaluator.options.corpus is None)
        with nullcontext() if quiet else showing_progress():
            cases = _read(rows, task, Reading.from_keywords(reading))
            return self._loop.run(_results(self._evaluator, cases))

    def close(self) -> None:
        """Let go of the thread and the judge's connections. They come back if the checker is used again."""
        self._loop.stop()

    def _row(self, response: object, source: object, question: object) -> Row:
        if not isinstance(response, str):
            raise InputError(f"The response must be text, not {type(response).__name__}. It comes before the source.")
        if isinstance(source, os.PathLike):
            raise InputError("The source must be the text itself, not a path. Read the file first.")
        if source is not None and self._evaluator.options.corpus is not None:
            raise InputError("Give either a source or a corpus, not both.")
        try:
            return make_row(response, source, question)
        except ValueError as error:
            raise InputError(str(error)) from None


def check(response: str, source: Source = None, *, question: str | None = None, **options: Any) -> CheckResult:
    """Find the words of `response` that `source` does not back. For many responses, keep a `Checker`.

    Args:
        response: What the model said.
        source: A text, a list of texts or a JSON record.
        question: What the response answers.
        **options: The arguments of `Checker`, such as `judge`, `threshold`, or `corpus` in place of a source.

    Returns:
        The verdict: see `hallucinated`, `risk` and `spans`. If there is none, its `error` says why.
    """
    with Checker(**options) as checker:
        return checker.check(response, source, question=question)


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
    try:
        case = GRADING.build(None, {"question": question, "gold": gold, "response": response})
    except ValueError as error:
        raise InputError(str(error)) from None
    evaluator = GradeEvaluator(RowOptions(**vars(GradeOptions.from_keywords(options))))
    return evaluator.run(evaluator.judge(case))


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
    chosen = RagOptions.from_keywords(options)
    with nullcontext() if quiet else showing_progress():
        cases = _read(rows, RAG, reading)
        evaluator = RagEvaluator(RowOptions(**vars(chosen)))
        results = evaluator.run(_results(evaluator, cases))
    tally = RagTally()
    for result in results:
        tally.add(result)
    return RagReport(results, tally.metrics())


def _read(rows: Rows, task: Task[Case], reading: Reading) -> list[Case | BadCase]:
    with open_input(rows, task, reading) as cases:
        return list(cases)


async def _results(evaluator: Evaluator[Case, Result], cases: Sequence[Case | BadCase]) -> list[Result]:
    results: list[Result] = []
    await judge_all(evaluator, cases, lambda _, result: results.append(result), total=len(cases))
    return results
