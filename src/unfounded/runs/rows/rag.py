"""`rag`: RAGAS's metrics, and the stage that is to blame."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from unfounded.judging.rag import Assessor, LlmAssessor, LocalAssessor, evaluate
from unfounded.languages import Language
from unfounded.languages.per_language import PerLanguage
from unfounded.models import Model
from unfounded.records import Failure, RagResult, RagRow
from unfounded.report.rows.rag import RAG_MEASURES, RagTally, rag_cells, rag_record, rag_result
from unfounded.runs.rows.check import CheckEvaluator
from unfounded.runs.rows.evaluator import RowEvaluator
from unfounded.runs.rows.file_command import FileCommand
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.run_folder import RunFormat
from unfounded.tables.layouts import RAG, BadCase


class RagEvaluator(RowEvaluator[RagRow, RagResult]):
    """`checker` is the detector of `options`, where the caller has it already."""

    activity = "Evaluating"
    result_type = RagResult

    def __init__(self, options: RowOptions, model: Model | None = None, checker: CheckEvaluator | None = None) -> None:
        super().__init__(options, model)
        self._checker = checker or CheckEvaluator(options, self.model)
        self._assessors = PerLanguage(options.lang, self._load_assessor)
        self.concurrency = self._checker.concurrency

    @staticmethod
    def content(case: RagRow) -> str:
        return case.model_dump_json()

    @staticmethod
    def failed(case: RagRow | BadCase, failure: Failure) -> RagResult:
        return RagResult(id=case.id, status="error", error=failure)

    @property
    def signature(self) -> Mapping[str, Any]:
        return {**self._checker.signature, "rag": self._assessors.signature(lambda assessor: assessor.signature)}

    async def judge(self, case: RagRow) -> RagResult:
        said = case.response or " ".join(case.references) or case.question or ""
        assessor = await self._assessors.for_row(said, case.passages or (), case.question)
        return await evaluate(case, self._checker.check, assessor)

    def _load_assessor(self, language: Language) -> Assessor:
        return LlmAssessor(language, self.model) if self.model else LocalAssessor(language)


def rag_command(options: RowOptions) -> FileCommand[RagRow, RagResult]:
    tally = RagTally()
    return FileCommand(
        options=options,
        evaluator_type=RagEvaluator,
        task=RAG,
        as_record=rag_record,
        as_cells=rag_cells,
        count=lambda _, result: tally.add(result),
        summarise=lambda evaluator: replace(tally, usage=evaluator.usage).lines(),
        run_format=RunFormat("rag", "RAG", RAG_MEASURES, rag_result, tally.metrics, tally.notes),
    )
