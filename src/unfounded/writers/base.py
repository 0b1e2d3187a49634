"""What every question writer provides."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from unfounded.encoders.runtime import thread_count
from unfounded.languages import Language
from unfounded.languages.rules.questions import ANSWER_TYPES, AnswerKind, AnswerType
from unfounded.records import Failure, Record

if TYPE_CHECKING:
    from unfounded.corpus import Corpus, Document, Section
    from unfounded.models import Model

ESSAY_SENTENCES = 4
OTHER_LANGUAGE = "other_language"  # why the local writer turns a document down that it would have to translate


class Question(Record):
    """A question that stands alone.

    Attributes:
        gold: The answer as the source gives it, then its aliases.
        kind: The form of the answer, where the writer knows. `answer_type` is what sort of thing it is.
        evidence: The sentence that gives the answer, without its markup, where the writer knows.
    """

    text: str
    gold: list[str]
    kind: AnswerKind | None = None
    evidence: str | None = None
    answer_type: AnswerType | None = None


class Rejection(Record):
    """This section gave no sound question with this seed. `reason` is a short code, fit for counting."""

    reason: str


Written = Question | Rejection | Failure


class ClosedBook(NamedTuple):
    """The subject will not see the source, so the answer must last, and `corpus` must not dispute it.

    `wanted` has the types of answer that the local writer may give, the most wanted first.
    """

    corpus: "Corpus"
    wanted: tuple[AnswerType, ...] = ANSWER_TYPES


class Writer(ABC):
    """Turns a section of a document into a question. The result depends only on the arguments of the call.

    `model` is None for the local writer.
    """

    def __init__(self, language: Language, model: "Model | None" = None) -> None:
        self._language = language
        self._rules = language.questions
        self.model = model
        self.name = model.name if model else "local"
        self.concurrency = model.concurrency if model else thread_count()

    @property
    @abstractmethod
    def signature(self) -> dict[str, str]:
        """All that decides which questions are written. Reading it loads no model."""

    @abstractmethod
    async def short_question(
        self, document: "Document", section: "Section", seed: int, closed_book: ClosedBook | None = None
    ) -> Written:
        """A question with one short answer, which the section gives."""

    @abstractmethod
    async def long_question(self, document: "Document", section: "Section", seed: int) -> Written:
        """An essay question that the section answers in four sentences or more."""

    async def close(self) -> None:
        if self.model:
            await self.model.close()
