"""`check`: the words of a response that its source does not back."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unfounded.errors import InputError
from unfounded.judging import DETECTORS, Detector, DetectorOptions
from unfounded.judging.conversation.check import check_conversation
from unfounded.judging.conversation.layout import Conversation
from unfounded.judging.steps.normalise import check_normalised
from unfounded.judging.verifier.tuning import read_tuning
from unfounded.languages import Language, load_language
from unfounded.languages.per_language import PerLanguage
from unfounded.languages.recognition import AUTO, ENGLISH
from unfounded.options import CheckOptions
from unfounded.paths import user_path
from unfounded.records import CheckResult, Failure, Row
from unfounded.report.rows.cells import check_cells
from unfounded.results.records import Result
from unfounded.results.row_metrics import CheckMetrics
from unfounded.runs.rows.task import RowTask
from unfounded.tables.layouts import BadCase, CheckCase, checking

if TYPE_CHECKING:
    from unfounded.corpus import Corpus


class CheckTask(RowTask):
    """Runs the chosen detector, in each row's language."""

    name, activity = "check", "Checking"
    failed = CheckResult(status="error", hallucinated=None, risk=None)
    options: CheckOptions
    cells = staticmethod(check_cells)

    def __init__(self, options: CheckOptions) -> None:
        super().__init__(options)
        self._method = _method(options)
        self.needs = checking(with_source=options.corpus is None)

    def key(self, case: CheckCase) -> str:
        return f"{case.refused} {case.row.model_dump_json()}" + (ascii(case.messages) if case.messages else "")

    async def judge(self, case: CheckCase) -> CheckResult | Failure:
        async def check_reply(row: Row) -> CheckResult:
            """In the case's own row, which may be a `Beginning`."""
            return await self.check(case.row.model_copy(update=dict(row)))

        if case.messages:
            return await check_conversation(case.messages, self.options.lang, check_reply)
        result = CheckResult.unanswered(case.id, "refused") if case.refused else await self.check(case.row)
        return result.error or result

    async def check(self, row: Row) -> CheckResult:
        return await check_normalised(await self._detectors.for_row(row.response, row.passages, row.question), row)

    def metrics(self) -> CheckMetrics:
        return CheckMetrics(against_corpus=self.options.corpus is not None)

    def row(self, case: CheckCase) -> dict[str, Any]:
        passages = Conversation(case.messages, self.options.lang).passages if case.messages else case.row.passages
        return {"prompt": case.row.question or "", "passages": passages, "response": case.row.response}

    def readings(self, verdict: Mapping[str, Any]) -> dict[str, Any]:
        flag = "hallucinated" if verdict["hallucinated"] else "not flagged"
        return {"outcome": flag if verdict["status"] == "ok" else verdict["status"]}

    def record(self, case: CheckCase | BadCase, result: Result) -> dict[str, Any]:
        record = super().record(case, result)
        return record | {"details": {"line": case.line}} if isinstance(case, BadCase) else record

    @property
    def inputs(self) -> list[Path]:
        if self.options.corpus is None:
            return [] if self.options.weights is None else [user_path(self.options.weights)]

        from unfounded.corpus.library import corpus_inputs

        return corpus_inputs(self.options.corpus)

    @property
    def signature(self) -> Mapping[str, Any]:
        ours = {"method": self._method, "escalate": self.options.escalate}
        return self._detectors.signature(lambda each: {**ours, "threshold": each.threshold, **each.signature})

    def _load(self) -> None:
        self._weights = None if self.options.weights is None else read_tuning(self.options.weights)
        corpus, lang = _corpus_and_language(self.options)
        self._detectors: PerLanguage[Detector] = PerLanguage(lang, lambda each: self._load_detector(each, corpus))
        self.concurrency = self._detectors.first.concurrency

    def _load_detector(self, language: Language, corpus: "Corpus | None") -> Detector:
        chosen = self.options
        options = DetectorOptions(
            language, self.model, chosen.checkpoint, chosen.threshold, chosen.escalate, chosen.fast, self._weights
        )
        if corpus is None:
            return DETECTORS.load(self._method)(options)

        from unfounded.judging.facts.detector import CorpusDetector

        return CorpusDetector(options, corpus=corpus)


def _method(options: CheckOptions) -> str:
    """The detector's name. Options that do not go together are refused."""
    usual = "llm" if options.has_chat_judge else "nli"
    if options.threshold is not None and not 0 <= options.threshold <= 1:
        raise InputError(f"--threshold is a risk from 0 to 1, not {options.threshold}.")
    if options.corpus == "":
        raise InputError("--corpus is empty. Give it a path or a name, or leave it out.")
    if options.method is not None and options.method not in DETECTORS.names():
        DETECTORS.load(options.method)  # raises, with the choices
    if not options.has_chat_judge and (options.escalate or options.method == "llm"):
        flag = "--escalate" if options.escalate else "--method llm"
        raise InputError(f"{flag} needs a chat model. Name one with --judge, such as --judge ollama:qwen3.")
    if options.corpus is not None and options.method not in (None, usual):
        raise InputError(f"--corpus works with the local models or with --judge, not with --method {options.method}.")
    method = options.method or usual
    is_local = options.corpus is None and (method == "nli" or (method == "llm" and options.escalate))
    if options.weights is not None and not is_local:
        raise InputError("--weights adapts the default detector on a row's own source, alone or with --escalate.")
    return method


def _corpus_and_language(options: CheckOptions) -> tuple["Corpus | None", str]:
    """A corpus decides the rows' language, unless it is in English, which any language can be checked against."""
    if options.corpus is None:
        return None, options.lang

    from unfounded.corpus import open_corpus

    corpus = open_corpus(options.corpus, None if options.lang == AUTO else load_language(options.lang))
    return corpus, options.lang if corpus.about.language == ENGLISH else corpus.about.language
