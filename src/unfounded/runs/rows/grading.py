"""`grade`: short answers against their gold answers."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from unfounded.errors import InputError
from unfounded.judges import load_judge
from unfounded.languages import load_language
from unfounded.models import ModelOptions, ModelSpec
from unfounded.records import Failure, Grade
from unfounded.report.check_rows import grade_cells
from unfounded.report.check_summary import GradeTally
from unfounded.runs.rows.journal import open_journal
from unfounded.runs.rows.judging import Examiner, judge_all, with_store
from unfounded.tables.layouts import GRADING, BadCase, GradeCase, Reading, Rows, open_input
from unfounded.tables.writers import open_writer


class Grading(Examiner[GradeCase, Grade]):
    activity = "Grading"
    result_type = Grade

    def __init__(self, judge: ModelSpec, lang: str, options: ModelOptions) -> None:
        self._lang = lang
        self._judge = load_judge(judge, load_language(lang), options)
        self.model = self._judge.model
        self.concurrency = self._judge.concurrency

    @property
    def signature(self) -> Mapping[str, Any]:
        return {"language": self._lang, **self._judge.signature}

    def content(self, case: GradeCase) -> str:
        return json.dumps(case)

    async def judge(self, case: GradeCase) -> Grade:
        if case.refused:
            return Grade(verdict="refused", reason="The log marks it as a refusal.")
        return await self._judge.grade(case.question, case.gold, case.response)

    def failed(self, case: GradeCase | BadCase, failure: Failure) -> Grade:
        return Grade(verdict=None, error=failure)

    async def close(self) -> None:
        await self._judge.close()


def grade(
    question: str,
    gold: str | Sequence[str],
    response: str,
    *,
    judge: ModelSpec = "local",
    lang: str = "en",
    model_options: ModelOptions | None = None,
) -> Grade:
    """Grade a short answer as correct, incorrect, unverifiable or refused.

    Args:
        question: What was asked.
        gold: The right answer, or several that are each right.
        response: What the model said.
        judge: `local`, a chat model's name, or a function from a prompt to a reply.
        lang: The language of the texts.
        model_options: Limits on the judge's calls.

    Returns:
        The grade. If the judge gave none, its `verdict` is None and its `error` says why.
    """
    try:
        case = GRADING.build(None, {"question": question, "gold": gold, "response": response})
    except ValueError as error:
        raise InputError(str(error)) from None
    grading = Grading(judge, lang, model_options or ModelOptions())
    return grading.run(grading.judge(case))


def grade_rows(
    rows: Rows,
    judge: ModelSpec,
    lang: str,
    options: ModelOptions,
    reading: Reading,
    *,
    out: str | Path | None = None,
    on_result: Callable[[GradeCase | BadCase, Grade], None] | None = None,
) -> GradeTally:
    """Grade every row. Results go to `out` and to `on_result`, in order, and are not kept in memory."""
    tally = GradeTally()
    with open_input(rows, GRADING, reading) as cases:
        total = sum(1 for _ in cases)
        output = open_writer(out, rows=total, inputs=cases.paths) if out else nullcontext()
        with open_journal(out) as journal, output as writer:
            grading = Grading(judge, lang, with_store(options, journal))

            def emit(case: GradeCase | BadCase, result: Grade) -> None:
                tally.add(result)
                if writer:
                    record = {"id": case.id, **result.model_dump(mode="json")}
                    writer.write(grade_cells(case, result) if writer.flat else record)
                if on_result:
                    on_result(case, result)

            grading.run(judge_all(grading, cases, emit, journal=journal, total=None if on_result else total))
    tally.usage = grading.model.usage if grading.model else None
    return tally
