"""`rag`: RAGAS's metrics, and the stage that is to blame."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from unfounded.judging.rag import Assessor, LlmAssessor, LocalAssessor, evaluate
from unfounded.languages import Language
from unfounded.languages.per_language import PerLanguage
from unfounded.options import CheckOptions, RagOptions
from unfounded.records import Failure, RagResult, RagRow
from unfounded.report.rows.cells import rag_cells
from unfounded.results.row_metrics import RAG_SCORES, STAGES, RagMetrics
from unfounded.runs.rows.check import CheckTask
from unfounded.runs.rows.task import RowTask
from unfounded.tables.layouts import RAG


class RagTask(RowTask):
    """`checker` is the detector of `options`, where the caller has loaded it. It never searches a corpus."""

    name, activity = "rag", "Evaluating"
    failed = RagResult(status="error")
    needs = RAG
    cells = staticmethod(rag_cells)

    def __init__(self, options: RagOptions, checker: CheckTask | None = None) -> None:
        super().__init__(options)
        self._shares_checker = checker is not None
        self._checker = checker or CheckTask(replace(CheckOptions(**vars(options)), corpus=None))

    def key(self, case: RagRow) -> str:
        return case.model_dump_json()

    async def judge(self, case: RagRow) -> RagResult | Failure:
        said = case.response or " ".join(case.references) or case.question or ""
        assessor = await self._assessors.for_row(said, case.passages or (), case.question)
        result = await evaluate(case, self._checker.check, assessor)
        return result.error or result

    def metrics(self) -> RagMetrics:
        return RagMetrics()

    def row(self, case: RagRow) -> dict[str, Any]:
        texts = {"prompt": case.question or "", "passages": case.passages, "response": case.response}
        return texts | {"gold": case.references or None}

    def readings(self, verdict: Mapping[str, Any]) -> dict[str, Any]:
        """With the outcomes of `check`, so that gates, audits and comparisons read both alike."""
        flag = {True: "hallucinated", False: "not flagged", None: "not checked"}[verdict["hallucinated"]]
        scores = {name: verdict[name] for name in RAG_SCORES if verdict[name] is not None}
        return {
            "outcome": flag if verdict["status"] == "ok" else verdict["status"],
            "scores": scores | {f"{stage}_fault_rate": int(verdict["blame"] == stage) for stage in STAGES},
            "useful_passages": [number for number, use in enumerate(verdict["passages"], 1) if use["useful"]],
        }

    @property
    def signature(self) -> Mapping[str, Any]:
        return {**self._checker.signature, "rag": self._assessors.signature(lambda assessor: assessor.signature)}

    def _load(self) -> None:
        if not self._shares_checker:
            self._checker.loaded(judge=self.model)
        self._assessors: PerLanguage[Assessor] = PerLanguage(self.options.lang, self._load_assessor)
        self.concurrency = self._checker.concurrency

    def _load_assessor(self, language: Language) -> Assessor:
        return LlmAssessor(language, self.model) if self.model else LocalAssessor(language)
