"""`grade`: short answers against their gold answers."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from unfounded.judging.judge import load_judge
from unfounded.languages.per_language import PerLanguage
from unfounded.models import Model
from unfounded.models.reasoning import answer_start
from unfounded.records import Failure, Grade
from unfounded.report.rows.output import grade_cells, grade_record
from unfounded.report.rows.tallies import GradeTally
from unfounded.runs.rows.evaluator import RowEvaluator
from unfounded.runs.rows.file_command import FileCommand
from unfounded.runs.rows.options import RowOptions
from unfounded.tables.layouts import GRADING, BadCase, GradeCase


class GradeEvaluator(RowEvaluator[GradeCase, Grade]):
    activity = "Grading"
    result_type = Grade

    def __init__(self, options: RowOptions, model: Model | None = None) -> None:
        super().__init__(options, model)
        self._judges = PerLanguage(
            options.lang, lambda language: load_judge(self.model or "local", language, fast=options.fast)
        )
        self.concurrency = self._judges.first.concurrency

    @staticmethod
    def content(case: GradeCase) -> str:
        return json.dumps(case)

    @staticmethod
    def failed(case: GradeCase | BadCase, failure: Failure) -> Grade:
        return Grade(verdict=None, error=failure)

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._judges.signature(lambda judge: judge.signature)

    async def judge(self, case: GradeCase) -> Grade:
        if case.refused:
            return Grade(verdict="refused", reason="The log marks it as a refusal.")
        answer = case.response[answer_start(case.response) :]
        judge = await self._judges.for_row(answer, [case.question], case.gold[0])
        return await judge.grade(case.question, case.gold, answer)


def grade_command(options: RowOptions) -> FileCommand[GradeCase, Grade]:
    tally = GradeTally()
    return FileCommand(
        options=options,
        evaluator_type=GradeEvaluator,
        task=GRADING,
        as_record=grade_record,
        as_cells=grade_cells,
        count=lambda _, result: tally.add(result),
        summarise=lambda evaluator: replace(tally, usage=evaluator.usage).lines(),
    )
