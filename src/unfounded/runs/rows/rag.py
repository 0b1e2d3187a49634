"""`rag`: the RAGAS metrics over a file, or from Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from unfounded.benchmarks.base import Metrics
from unfounded.detectors.rag import Assessor, LlmAssessor, LocalAssessor, evaluate
from unfounded.languages import Language
from unfounded.languages.per_language import PerLanguage
from unfounded.languages.recognition import AUTO
from unfounded.models import ModelOptions, ModelSpec
from unfounded.records import Failure, RagResult, RagRow
from unfounded.report.rows.rag import RAG_MEASURES, RagTally, rag_cells, rag_record, rag_result
from unfounded.runs.cluster import Cluster
from unfounded.runs.rows.evaluator import Evaluator
from unfounded.runs.rows.file_command import FileCommand, FileJob
from unfounded.runs.rows.options import Detection, Method
from unfounded.runs.rows.resume_journal import Journal
from unfounded.runs.rows.run_folder import Figures, Recorder
from unfounded.runs.run import Run
from unfounded.tables.layouts import RAG, BadCase, Reading, Rows


class RagEvaluation(Evaluator[RagRow, RagResult]):
    activity = "Evaluating"
    result_type = RagResult

    def __init__(self, method: Method, journal: Journal | None = None, detection: Detection | None = None) -> None:
        self._detection = detection or Detection(method, journal)
        self.model = self._detection.model
        self.concurrency = self._detection.concurrency
        self._assessors = PerLanguage(method.lang, self._load_assessor)

    @property
    def signature(self) -> Mapping[str, Any]:
        return {**self._detection.signature, "rag": self._assessors.signature(lambda assessor: assessor.signature)}

    @staticmethod
    def content(case: RagRow) -> str:
        return case.model_dump_json()

    async def judge(self, case: RagRow) -> RagResult:
        said = case.response or " ".join(case.references) or case.question or ""
        assessor = await self._assessors.for_row(said, case.passages or (), case.question)
        return await evaluate(case, self._detection.check, assessor)

    @staticmethod
    def failed(case: RagRow | BadCase, failure: Failure) -> RagResult:
        return RagResult(id=case.id, status="error", error=failure)

    def _load_assessor(self, language: Language) -> Assessor:
        return LlmAssessor(language, self.model) if self.model else LocalAssessor(language)


@dataclass(frozen=True)
class RagReport:
    """A result for each row, in order, and each metric's mean with its interval and n."""

    results: list[RagResult]
    metrics: Metrics


def rag(
    rows: Rows,
    *,
    judge: ModelSpec | None = None,
    method: str | None = None,
    lang: str = AUTO,
    columns: Mapping[str, str] | None = None,
    model_options: ModelOptions | None = None,
) -> RagReport:
    """Measure faithfulness, answer relevance, context precision and context recall.

    Args:
        rows: A file, a list of dictionaries or a DataFrame, with our column names, RAGAS's or DeepEval's.
        judge: A chat model's name, or a function from a prompt to a reply. With none, local models judge.
        method: The detector behind faithfulness and recall, as in `Checker`.
        lang: The language of the rows.
        columns: The column for each of `question`, `response`, `source` and `gold`, where its name is not known.
        model_options: Limits on the judge's calls.
    """
    results: list[RagResult] = []
    chosen = Method(method, judge, lang=lang, model_options=model_options or ModelOptions())
    tally, _ = rag_rows(FileJob(rows, chosen, Reading(columns), Cluster()), lambda _, result: results.append(result))
    return RagReport(results, tally.metrics())


def rag_rows(
    job: FileJob, show: Callable[[RagRow | BadCase, RagResult], None] | None = None
) -> tuple[RagTally, Run | None]:
    tally = RagTally()
    recorder = Recorder[RagRow, RagResult](
        "rag", rag_result, lambda: Figures("RAG", tally.metrics(), RAG_MEASURES, tally.notes())
    )
    tally.usage = FileCommand(RagEvaluation, RAG, rag_record, rag_cells).run(job, tally.add, show, recorder).usage
    return tally, recorder.run
