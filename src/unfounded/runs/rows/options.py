"""From a user's choices to a detector."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unfounded.detectors import DETECTORS, Detector, DetectorOptions
from unfounded.detectors.normalise import check_normalised
from unfounded.errors import InputError
from unfounded.languages import Language, load_language
from unfounded.languages.per_language import PerLanguage
from unfounded.languages.recognition import AUTO, ENGLISH
from unfounded.models import ModelOptions, ModelSpec, load_model
from unfounded.paths import user_path
from unfounded.records import CheckResult, Failure, Row
from unfounded.runs.rows.evaluator import Evaluator, with_store
from unfounded.runs.rows.resume_journal import Journal
from unfounded.tables.layouts import BadCase, CheckCase

if TYPE_CHECKING:
    from unfounded.corpus import Corpus


@dataclass(frozen=True)
class Method:
    """How to check. With no `name` it is `llm` where a judge is named, and otherwise `nli`."""

    name: str | None = None
    judge: ModelSpec | None = None
    escalate: bool = False
    checkpoint: str | None = None
    threshold: float | None = None
    corpus: str | Path | None = None
    lang: str = AUTO
    model_options: ModelOptions = field(default_factory=ModelOptions)

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"--threshold is a risk from 0 to 1, not {self.threshold}.")
        if self.name is not None and self.name not in DETECTORS.names():
            DETECTORS.load(self.name)  # raises, with the choices
        if not self.has_model and (self.escalate or self.name == "llm"):
            flag = "--escalate" if self.escalate else "--method llm"
            raise InputError(f"{flag} needs a chat model. Name one with --judge, such as --judge ollama:qwen3.")
        if self.corpus is not None and self.name not in (None, self.resolved_name):
            raise InputError(f"--corpus works with the local models or with --judge, not with --method {self.name}.")

    @property
    def has_model(self) -> bool:
        return self.judge not in (None, "local")

    @property
    def resolved_name(self) -> str:
        default = "llm" if self.has_model else "nli"
        return default if self.corpus is not None or self.name is None else self.name

    @property
    def paths(self) -> list[Path]:
        return [user_path(self.corpus)] if self.corpus else []


class Detection(Evaluator[CheckCase, CheckResult]):
    activity = "Checking"
    result_type = CheckResult

    def __init__(self, method: Method, journal: Journal | None = None) -> None:
        self.method = method
        if method.judge is not None and method.has_model:
            self.model = load_model(method.judge, with_store(method.model_options, journal))
        corpus, lang = _open_corpus(method)
        self._detectors = PerLanguage(lang, lambda language: self._load_detector(language, corpus))
        self.concurrency = self._detectors.first.concurrency

    @property
    def signature(self) -> Mapping[str, Any]:
        ours = {"method": self.method.resolved_name, "escalate": self.method.escalate}
        return self._detectors.signature(lambda each: {**ours, "threshold": each.threshold, **each.signature})

    @staticmethod
    def content(case: CheckCase) -> str:
        return f"{case.refused} {case.row.model_dump_json()}"

    async def judge(self, case: CheckCase) -> CheckResult:
        return CheckResult.unanswered(case.id, "refused") if case.refused else await self.check(case.row)

    async def check(self, row: Row) -> CheckResult:
        return await check_normalised(await self._detectors.for_row(row.response, row.passages, row.question), row)

    @staticmethod
    def failed(case: CheckCase | BadCase, failure: Failure) -> CheckResult:
        details = {"line": case.line} if isinstance(case, BadCase) else {}
        return CheckResult.failed(case.id, failure).model_copy(update={"details": details})

    def _load_detector(self, language: Language, corpus: "Corpus | None") -> Detector:
        method = self.method
        options = DetectorOptions(language, self.model, method.checkpoint, method.threshold, method.escalate)
        if corpus is None:
            return DETECTORS.load(method.resolved_name)(options)

        from unfounded.detectors.corpus import CorpusDetector

        return CorpusDetector(options, corpus=corpus)


def _open_corpus(method: Method) -> tuple["Corpus | None", str]:
    """The corpus, if there is one, and the rows' language: unless it is English, a corpus decides that."""
    if method.corpus is None:
        return None, method.lang

    from unfounded.corpus import open_corpus

    corpus = open_corpus(method.corpus, None if method.lang == AUTO else load_language(method.lang))
    return corpus, method.lang if corpus.about.language == ENGLISH else corpus.about.language
