"""The two judgements that the RAG metrics need besides a detector's, and how small local models make them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.encoders.embeddings import load_embedder
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.scores import rounded
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import Language
from unfounded.models.seq2seq import load_seq2seq
from unfounded.records import Failure, PassageUse

QUESTIONS = 3

_TEMPLATE = "rag_question"
_RESPONSE_CHARACTERS = 500
_EXCERPT_CHARACTERS = 600
_USEFUL_FROM, _ON_TOPIC_FROM = 0.5, 0.4  # set, not fitted


class Guess(NamedTuple):
    """A question that the response would answer, and whether it dodges even that."""

    question: str
    is_evasive: bool = False


class Assessor(ABC):
    def __init__(self, language: Language) -> None:
        self.language = language

    @property
    def signature(self) -> dict[str, Any]:
        return {"embedder": self.language.embedder_checkpoint}

    @abstractmethod
    async def guess_questions(self, response: str) -> list[Guess] | Failure:
        """From the response alone."""

    @abstractmethod
    async def weigh_passages(self, question: str, answer: str, passages: Sequence[str]) -> list[PassageUse] | Failure:
        """For each passage, whether it helps to get from `question` to `answer`. The answer may be empty."""

    async def cosines(self, question: str, texts: Sequence[str]) -> list[float]:
        embedder = await asyncio.to_thread(load_embedder, self.language.embedder_checkpoint)
        vectors = await embedder.embed([question, *texts])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def excerpt(self, passage: str, about: str, characters: int) -> str:
        """All of a short passage, and of a long one the sentences that bear most on `about`."""
        if len(passage) <= characters:
            return passage
        source = SourceIndex([passage], self.language)
        return source.select(about[:characters], characters).premise if source.units else ""


class LocalAssessor(Assessor):
    """The question writer knows only English, so in other languages the response stands for its own question."""

    @property
    def signature(self) -> dict[str, Any]:
        if self.language.is_multilingual:
            return super().signature
        writer = self.language.questions.writer_checkpoint
        return super().signature | {"writer": writer, "rag_prompts": self.language.prompt_hash(_TEMPLATE)}

    async def guess_questions(self, response: str) -> list[Guess]:
        said = " ".join(await asyncio.to_thread(self._statements, response))[:_RESPONSE_CHARACTERS]
        if self.language.is_multilingual:
            return [Guess(said)]
        rules = self.language.questions
        prompts = [
            self.language.prompt(_TEMPLATE, response=rules.for_writer(said), wording=n) for n in range(QUESTIONS)
        ]
        return [Guess(question) for question in await load_seq2seq(rules.writer_checkpoint).generate(prompts)]

    async def weigh_passages(self, question: str, answer: str, passages: Sequence[str]) -> list[PassageUse]:
        """Half for being about the question, in its words and in its sense; half for holding a part of the answer."""
        about = f"{question} {answer}"
        excerpts = await asyncio.to_thread(
            lambda: [self.excerpt(each, about, _EXCERPT_CHARACTERS) for each in passages]
        )
        cosines = await self.cosines(question, excerpts)
        return await asyncio.to_thread(self._weigh, question, answer, passages, excerpts, cosines)

    def _weigh(
        self, question: str, answer: str, passages: Sequence[str], excerpts: list[str], cosines: list[float]
    ) -> list[PassageUse]:
        terms = self.language.text.terms
        asked = set(terms(question))
        # A bare yes or no has no words of its own to look for.
        is_polar = self.language.claims.is_yes_or_no(answer.strip())
        parts = [] if is_polar else [new for each in self._statements(answer) if (new := set(terms(each)) - asked)]
        uses = []
        for passage, excerpt, cosine in zip(passages, excerpts, cosines, strict=True):
            topical = (max(cosine, 0) + len(asked & set(terms(excerpt))) / max(len(asked), 1)) / 2
            held = set(terms(passage))
            gives = max((len(part & held) / len(part) for part in parts), default=topical)
            score = rounded((topical + gives) / 2)
            is_useful = score >= _USEFUL_FROM
            uses.append(PassageUse(useful=is_useful, on_topic=is_useful or topical >= _ON_TOPIC_FROM, score=score))
        return uses

    def _statements(self, text: str) -> list[str]:
        return [each.in_context().text for each in read_answer(text, self.language)] or [text]
