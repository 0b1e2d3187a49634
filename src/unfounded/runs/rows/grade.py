"""`grade`: short answers against their gold answers."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from unfounded.errors import InputError
from unfounded.judges import load_judge
from unfounded.languages.per_language import PerLanguage
from unfounded.models import ModelOptions, ModelSpec, load_model
from unfounded.records import Failure, Grade
from unfounded.report.rows.output import grade_cells, grade_record
from unfounded.report.rows.tallies import GradeTally
from unfounded.runs.rows.evaluator import Evaluator, with_store
from unfounded.runs.rows.file_command import FileCommand, FileJob
from unfounded.runs.rows.options import Method
from unfounded.runs.rows.resume_journal import Journal
from unfounded.tables.layouts import GRADING, BadCase, GradeCase


class Grading(Evaluator[GradeCase, Grade]):
    activity = "Grading"
    result_type = Grade

    def __init__(self, method: Method, journal: Journal | None = None) -> None:
        options = with_store(method.model_options, journal)
        self.model = load_model(method.judge, options) if method.judge is not None and method.has_model else None
        self._judges = PerLanguage(method.lang, lambda language: load_judge(self.model or "local", language, options))
        self.concurrency = self._judges.first.concurrency

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._judges.signature(lambda judge: judge.signature)

    @staticmethod
    def content(case: GradeCase) -> str:
        return json.dumps(case)

    async def judge(self, case: GradeCase) -> Grade:
        if case.refused:
            return Grade(verdict="refused", reason="The log marks it as a refusal.")
        judge = await self._judges.for_row(case.response, [case.question], case.gold[0])
        return await judge.grade(case.question, case.gold, case.response)

    @staticmethod
    def failed(case: GradeCase | BadCase, failure: Failure) -> Grade:
        return Grade(verdict=None, error=failure)


def grade(
    question: str,
    gold: str | Sequence[str],
    response: str,
    *,
    judge: ModelSpec = "local",
    lang: str = "auto",
    model_options: ModelOptions | None = None,
) -> Grade:
    """Grade a short answer as correct, incorrect, unverifiable or refused.

    Args:
        question: What was asked.
        gold: The right answer, or several that are each right.
        response: What the model said.
        judge: `local`, a chat model's name, or a function from a prompt to a reply.
        lang: The language of the texts: `en`, `ko` or `other`. `auto` tells it from them.
        model_options: Limits on the judge's calls.

    Returns:
        The grade. If the judge gave none, its `verdict` is None and its `error` says why.
    """
    try:
        case = GRADING.build(None, {"question": question, "gold": gold, "response": response})
    except ValueError as error:
        raise InputError(str(error)) from None
    grading = Grading(Method(judge=judge, lang=lang, model_options=model_options or ModelOptions()))
    return grading.run(grading.judge(case))


def grade_rows(job: FileJob, show: Callable[[GradeCase | BadCase, Grade], None] | None = None) -> GradeTally:
    tally = GradeTally()
    tally.usage = FileCommand(Grading, GRADING, grade_record, grade_cells).run(job, tally.add, show).usage
    return tally
