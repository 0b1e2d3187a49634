"""`check`: the words of a response that its source does not back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from unfounded.judging import DETECTORS, Detector, DetectorOptions
from unfounded.judging.steps.normalise import check_normalised
from unfounded.languages import Language, load_language
from unfounded.languages.per_language import PerLanguage
from unfounded.languages.recognition import AUTO, ENGLISH
from unfounded.models import Model
from unfounded.records import CheckResult, Failure, Row
from unfounded.report.rows.output import check_cells, check_record, check_result
from unfounded.report.rows.tallies import CHECK_MEASURES, CheckTally
from unfounded.report.text import counted
from unfounded.runs.rows.evaluator import Evaluator, RowEvaluator
from unfounded.runs.rows.file_command import FileCommand
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.run_folder import RunFormat
from unfounded.tables.layouts import BadCase, CheckCase, checking

if TYPE_CHECKING:
    from unfounded.corpus import Corpus


class CheckEvaluator(RowEvaluator[CheckCase, CheckResult]):
    """Runs the chosen detector, in each row's language."""

    activity = "Checking"
    result_type = CheckResult

    def __init__(self, options: RowOptions, model: Model | None = None) -> None:
        super().__init__(options, model)
        corpus, lang = _corpus_and_language(options)
        self._detectors = PerLanguage(lang, lambda language: self._load_detector(language, corpus))
        self.concurrency = self._detectors.first.concurrency

    @staticmethod
    def content(case: CheckCase) -> str:
        return f"{case.refused} {case.row.model_dump_json()}"

    @staticmethod
    def failed(case: CheckCase | BadCase, failure: Failure) -> CheckResult:
        details = {"line": case.line} if isinstance(case, BadCase) else {}
        return CheckResult.failed(case.id, failure).model_copy(update={"details": details})

    @property
    def signature(self) -> Mapping[str, Any]:
        ours = {"method": self.options.detector, "escalate": self.options.escalate}
        return self._detectors.signature(lambda each: {**ours, "threshold": each.threshold, **each.signature})

    async def judge(self, case: CheckCase) -> CheckResult:
        return CheckResult.unanswered(case.id, "refused") if case.refused else await self.check(case.row)

    async def check(self, row: Row) -> CheckResult:
        return await check_normalised(await self._detectors.for_row(row.response, row.passages, row.question), row)

    def _load_detector(self, language: Language, corpus: "Corpus | None") -> Detector:
        chosen = self.options
        options = DetectorOptions(
            language, self.model, chosen.checkpoint, chosen.threshold, chosen.escalate, chosen.fast
        )
        if corpus is None:
            return DETECTORS.load(chosen.detector)(options)

        from unfounded.judging.facts.detector import CorpusDetector

        return CorpusDetector(options, corpus=corpus)


def check_command(options: RowOptions) -> FileCommand[CheckCase, CheckResult]:
    tally = CheckTally(against_corpus=options.corpus is not None)
    without_source = 0

    def count(case: CheckCase | BadCase, result: CheckResult) -> None:
        nonlocal without_source
        tally.add(result)
        if isinstance(case, CheckCase) and result.status == "ok" and not tally.against_corpus:
            without_source += not any(map(str.strip, case.row.passages))

    def notes() -> list[str]:
        note = f"The source is empty in {counted(without_source, 'row')}, and without one no claim can be supported."
        return [note] if without_source else []

    def summarise(evaluator: Evaluator[CheckCase, CheckResult]) -> list[str]:
        return [*replace(tally, threshold=evaluator.signature["threshold"], usage=evaluator.usage).lines(), *notes()]

    return FileCommand(
        options=options,
        evaluator_type=CheckEvaluator,
        task=checking(with_source=options.corpus is None),
        as_record=check_record,
        as_cells=check_cells,
        count=count,
        summarise=summarise,
        run_format=RunFormat("check", "Check", CHECK_MEASURES, check_result, tally.metrics, notes),
    )


def _corpus_and_language(options: RowOptions) -> tuple["Corpus | None", str]:
    """A corpus decides the rows' language, unless it is in English, which any language can be checked against."""
    if options.corpus is None:
        return None, options.lang

    from unfounded.corpus import open_corpus

    corpus = open_corpus(options.corpus, None if options.lang == AUTO else load_language(options.lang))
    return corpus, options.lang if corpus.about.language == ENGLISH else corpus.about.language
