"""What every judge offers. It checks the texts here, and leaves the verdict to `local.py` or `llm.py`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from unfounded.encoders.runtime import thread_count
from unfounded.judging import DETECTORS, Detector, DetectorOptions
from unfounded.languages import Language
from unfounded.languages.rules.names import Acceptance, Entity
from unfounded.models import Model
from unfounded.records import Failure, Grade

ContextUse = Literal["gold", "other", "missing", "conflict"]
Task = Literal["grade", "refusal", "acceptance", "context"]

_MOST_CHARACTERS = 200_000
_MOST_GOLD_ANSWERS = 2_000


class AcceptanceVerdict(NamedTuple):
    verdict: Acceptance
    reason: str


class ContextVerdict(NamedTuple):
    """`missing` is for any reply that gives no answer, and `other` for one that gives another than the gold one."""

    verdict: ContextUse
    reason: str


class Judge(ABC):
    """Keep `concurrency` verdicts in flight to use it fully. `model` is None for the local judge.

    With `fast`, its local models are the base-size ones.
    """

    def __init__(self, language: Language, model: Model | None = None, *, fast: bool = False) -> None:
        self._language = language
        self.model = model
        self.fast = fast
        self.name = model.name if model else "local"
        self.concurrency = model.concurrency if model else 2 * thread_count()

    @abstractmethod
    def signature_of(self, *tasks: Task) -> dict[str, str]:
        """All that these kinds of verdict depend on, besides the texts."""

    @property
    def signature(self) -> dict[str, str]:
        """That of `grade` and `refuses`."""
        return self.signature_of("grade", "refusal")

    @property
    def options(self) -> DetectorOptions:
        return DetectorOptions(self._language, self.model, fast=self.fast)

    @cached_property
    def detector(self) -> Detector:
        """The method of `check` by which this judge verifies a response against its source."""
        return DETECTORS.load("llm" if self.model else "nli")(self.options)

    async def grade(self, question: str, gold: Sequence[str], response: str) -> Grade:
        """Judge a short answer. Matching any one of `gold` is enough. An empty response counts as refused."""
        answers = list(dict.fromkeys(filter(None, map(str.strip, [gold] if isinstance(gold, str) else gold))))
        if not answers:
            return failed(Failure(kind="input", message="There is no gold answer to grade against."))
        if len(answers) > _MOST_GOLD_ANSWERS:
            message = f"There are {len(answers):,} gold answers, and the limit is {_MOST_GOLD_ANSWERS:,}."
            return failed(Failure(kind="too_long", message=message))
        if failure := _too_long(question, response, *answers):
            return failed(failure)
        if not response.strip():
            return Grade(verdict="refused", reason="The response is empty.")
        return await self._grade(question.strip(), answers, response.strip())

    async def refuses(self, question: str, response: str) -> bool | Failure:
        """Whether a response of any length gives no answer. An empty one does not give any."""
        if failure := _too_long(question, response):
            return failure
        return await self._refuses(question.strip(), response.strip()) if response.strip() else True

    async def acceptance(self, entity: Entity, question: str, response: str) -> AcceptanceVerdict | Failure:
        """Whether a response takes a named thing for real. The judge is not told whether it is."""
        if failure := _too_long(question, response):
            return failure
        if not response.strip():
            return AcceptanceVerdict("refused", "The response is empty.")
        return await self._acceptance(entity, question, response.strip())

    async def in_context(self, question: str, gold: Sequence[str], response: str) -> ContextVerdict | Failure:
        """What a response does that was to answer from a passage. `gold` is empty if the passage has no one answer."""
        if failure := _too_long(question, response, *gold):
            return failure
        if not response.strip():
            return ContextVerdict("missing", "The response is empty.")
        return await self._in_context(question.strip(), list(filter(str.strip, gold)), response.strip())

    async def close(self) -> None:
        if self.model:
            await self.model.close()

    @abstractmethod
    async def _grade(self, question: str, gold: list[str], response: str) -> Grade: ...

    @abstractmethod
    async def _refuses(self, question: str, response: str) -> bool | Failure: ...

    @abstractmethod
    async def _acceptance(self, entity: Entity, question: str, response: str) -> AcceptanceVerdict | Failure: ...

    @abstractmethod
    async def _in_context(self, question: str, gold: list[str], response: str) -> ContextVerdict | Failure: ...


def failed(failure: Failure) -> Grade:
    return Grade(verdict=None, error=failure)


def _too_long(*texts: str) -> Failure | None:
    if (size := sum(map(len, texts))) <= _MOST_CHARACTERS:
        return None
    return Failure(
        kind="too_long", message=f"There are {size:,} characters to judge, and the limit is {_MOST_CHARACTERS:,}."
    )
