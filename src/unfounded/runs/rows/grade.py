"""`grade`: short answers against their gold answers."""

import json
from collections.abc import Mapping
from typing import Any

from unfounded.judging.judge import Judge, load_judge
from unfounded.languages.per_language import PerLanguage
from unfounded.models.reasoning import answer_start
from unfounded.records import Failure, Grade
from unfounded.report.rows.cells import grade_cells
from unfounded.results.row_metrics import GradeMetrics
from unfounded.runs.rows.task import RowTask
from unfounded.tables.layouts import GRADING, GradeCase


class GradeTask(RowTask):
    name, activity = "grade", "Grading"
    failed = Grade(verdict=None)
    needs = GRADING
    cells = staticmethod(grade_cells)

    def key(self, case: GradeCase) -> str:
        return json.dumps(case)

    async def judge(self, case: GradeCase) -> Grade | Failure:
        if case.refused:
            return Grade(verdict="refused", reason="The log marks it as a refusal.")
        answer = case.response[answer_start(case.response) :]
        judge = await self._judges.for_row(answer, [case.question], case.gold[0])
        grade = await judge.grade(case.question, case.gold, answer)
        return grade.error or grade

    def metrics(self) -> GradeMetrics:
        return GradeMetrics()

    def row(self, case: GradeCase) -> dict[str, Any]:
        return {"prompt": case.question, "gold": case.gold, "response": case.response}

    def readings(self, verdict: Mapping[str, Any]) -> dict[str, Any]:
        return {"outcome": verdict["verdict"]}

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._judges.signature(lambda judge: judge.signature)

    def _load(self) -> None:
        spec, fast = self.model or "local", self.options.fast
        self._judges: PerLanguage[Judge] = PerLanguage(
            self.options.lang, lambda each: load_judge(spec, each, fast=fast)
        )
        self.concurrency = self._judges.first.concurrency
