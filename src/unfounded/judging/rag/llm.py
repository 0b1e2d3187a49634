"""A chat model guesses the questions and weighs the passages. A verdict too few is a failure, not a smaller mean."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from unfounded.judging.rag.assessors import QUESTIONS, Assessor, Guess
from unfounded.judging.steps.ask import RETRY_TEMPLATE, UNDECORATED, ask_json, quoted
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.models import Model
from unfounded.records import Failure, PassageUse

_QUESTIONS_TEMPLATE, _PASSAGES_TEMPLATE = "rag_questions", "rag_passages"
_PASSAGES_IN_A_CALL = 10
_CHARACTERS = 4_000  # of each text in a prompt


class _Question(BaseModel):
    question: str
    evasive: bool


class _Questions(BaseModel):
    questions: list[_Question]


class _Verdict(BaseModel):
    passage: int
    reason: str = ""
    verdict: Annotated[Literal["useful", "other_answer", "useless"], UNDECORATED]


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


class LlmAssessor(Assessor):
    def __init__(self, language: Language, model: Model) -> None:
        super().__init__(language)
        self._model = model

    @property
    def signature(self) -> dict[str, Any]:
        prompts = self.language.prompt_hash(_QUESTIONS_TEMPLATE, _PASSAGES_TEMPLATE, RETRY_TEMPLATE)
        return super().signature | {"judge": self._model.name, "rag_prompts": prompts}

    async def guess_questions(self, response: str) -> list[Guess] | Failure:
        def fault(reply: _Questions) -> str | None:
            written = sum(bool(each.question.strip()) for each in reply.questions)
            return None if written == len(reply.questions) == QUESTIONS else f"it must hold {QUESTIONS} questions"

        prompt = self.language.prompt(_QUESTIONS_TEMPLATE, response=quoted(response[:_CHARACTERS]), count=QUESTIONS)
        reply = await ask_json(self._model, prompt, _Questions, validate=fault, language=self.language)
        return reply if isinstance(reply, Failure) else [Guess(each.question, each.evasive) for each in reply.questions]

    async def weigh_passages(self, question: str, answer: str, passages: Sequence[str]) -> list[PassageUse] | Failure:
        starts = range(0, len(passages), _PASSAGES_IN_A_CALL)
        uses: list[PassageUse] = []
        for batch in await gather(self._weigh(question, answer, passages[n : n + _PASSAGES_IN_A_CALL]) for n in starts):
            if isinstance(batch, Failure):
                return batch
            uses += batch
        return uses

    async def _weigh(self, question: str, answer: str, passages: Sequence[str]) -> list[PassageUse] | Failure:
        def fault(reply: _Verdicts) -> str | None:
            is_whole = sorted(each.passage for each in reply.verdicts) == list(range(1, len(passages) + 1))
            return None if is_whole else f"it must hold one verdict for each passage from 1 to {len(passages)}"

        about = f"{question} {answer}"
        shown = await asyncio.to_thread(lambda: [quoted(self.excerpt(each, about, _CHARACTERS)) for each in passages])
        texts = {"question": quoted(question[-_CHARACTERS:]), "answer": quoted(answer[:_CHARACTERS])}
        prompt = self.language.prompt(_PASSAGES_TEMPLATE, passages=shown, **texts)
        reply = await ask_json(self._model, prompt, _Verdicts, validate=fault, language=self.language)
        if isinstance(reply, Failure):
            return reply
        return [
            PassageUse(
                useful=each.verdict == "useful",
                on_topic=each.verdict != "useless",
                score=float(each.verdict == "useful"),
                reason=each.reason or None,
            )
            for each in sorted(reply.verdicts, key=lambda each: each.passage)
        ]
