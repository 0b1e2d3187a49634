"""Checking from Python."""

import asyncio
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from unfounded.errors import InputError
from unfounded.models import ModelOptions, ModelSpec
from unfounded.records import CheckResult, Row
from unfounded.report.notebook import show_results_richly
from unfounded.runs.rows.background_loop import BackgroundLoop
from unfounded.runs.rows.evaluator import judge_all
from unfounded.runs.rows.options import Detection, Method
from unfounded.tables.layouts import Reading, Rows, checking, open_input
from unfounded.tables.layouts.sources import make_row


class Checker:
    """Checks responses, keeping its model loaded. Any number of threads may share one.

    Args:
        method: `nli` (the default), `llm` (the default where a judge is given), `qa`, `arcs`, a yardstick such as
            `rouge`, or a plug-in's name.
        judge: A chat model's name, or a function from a prompt to a reply.
        escalate: Send the judge only what the local detector is unsure of.
        checkpoint: Another classifier, by hub id or folder.
        threshold: The risk from which a response counts as hallucinated.
        corpus: Documents to search, in place of a source for each response.
        lang: The language of the responses: `en`, `ko` or `other`. `auto` chooses for each.
        model_options: Limits on the judge's calls.

    Raises:
        UnfoundedError: The choices do not go together, or a model cannot be loaded.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        judge: ModelSpec | None = None,
        escalate: bool = False,
        checkpoint: str | None = None,
        threshold: float | None = None,
        corpus: str | Path | None = None,
        lang: str = "auto",
        model_options: ModelOptions | None = None,
    ) -> None:
        options = model_options or ModelOptions()
        self._detection = Detection(Method(method, judge, escalate, checkpoint, threshold, corpus, lang, options))
        self._loop = BackgroundLoop(self._detection.close)
        weakref.finalize(self, self._loop.stop)
        show_results_richly()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the response and its source."""
        return dict(self._detection.signature)

    def check(self, response: str, source: Any = None, *, question: str | None = None) -> CheckResult:
        """Check `response` against a text, a list of texts or a JSON record. With none, no claim is supported."""
        return self._loop.run(self._detection.check(_row(response, source, question)))

    async def check_async(self, response: str, source: Any = None, *, question: str | None = None) -> CheckResult:
        """`check`, without blocking the caller's event loop."""
        work = self._detection.check(_row(response, source, question))
        return await asyncio.wrap_future(self._loop.start(work))

    def check_many(self, rows: Rows, *, columns: Mapping[str, str] | None = None) -> list[CheckResult]:
        """Check a file, a list of dictionaries or a DataFrame, in order. A bad row gives an `error` result."""
        results: list[CheckResult] = []
        task = checking(with_source=self._detection.method.corpus is None)
        with open_input(rows, task, Reading(columns)) as cases:
            self._loop.run(judge_all(self._detection, list(cases), lambda _, result: results.append(result)))
        return results

    def close(self) -> None:
        """Let go of the thread and the judge's connections. They come back if the checker is used again."""
        self._loop.stop()


def check(response: str, source: Any = None, *, question: str | None = None, **choices: Any) -> CheckResult:
    """Find the words of `response` that `source` does not back. `choices` are the arguments of `Checker`."""
    with Checker(**choices) as checker:
        return checker.check(response, source, question=question)


def _row(response: Any, source: Any, question: Any) -> Row:
    if not isinstance(response, str):
        raise InputError(f"The response must be text, not {type(response).__name__}.")
    if isinstance(source, os.PathLike):
        raise InputError("The source must be the text itself, not a path. Read the file first.")
    try:
        return make_row(response, source, question)
    except ValueError as error:
        raise InputError(str(error)) from None
