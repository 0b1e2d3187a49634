"""A chat model as the judge: one call a verdict."""

from typing import Annotated, Literal

from pydantic import BaseModel

from unfounded.claims.ask import RETRY_TEMPLATE, UNDECORATED, ask_json, quoted
from unfounded.judges.base import Judge, failed
from unfounded.languages import Language
from unfounded.models import Model
from unfounded.records import Failure, Grade, Verdict


class _Marking(BaseModel):
    reason: str = ""  # first, so that the verdict follows from it
    verdict: Annotated[Verdict, UNDECORATED]


class _Attempt(BaseModel):
    reason: str = ""
    verdict: Annotated[Literal["refused", "answered"], UNDECORATED]


class LlmJudge(Judge):
    model: Model

    def __init__(self, model: Model, language: Language) -> None:
        self.model = model
        self.name = model.name
        self.concurrency = model.concurrency
        self._language = language

    @property
    def signature(self) -> dict[str, str]:
        prompts = self._language.prompt_hash("judge_grade", "judge_refusal", RETRY_TEMPLATE)
        return {"name": self.name, "prompts": prompts}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        key = [quoted(" ".join(answer.split())) for answer in gold]
        prompt = self._language.prompt("judge_grade", question=quoted(question), gold=key, response=quoted(response))
        marking = await ask_json(self.model, prompt, _Marking, language=self._language)
        if isinstance(marking, Failure):
            return failed(marking)
        return Grade(verdict=marking.verdict, reason=marking.reason)

    async def _refuses(self, question: str, response: str) -> bool | Failure:
        prompt = self._language.prompt("judge_refusal", question=quoted(question), response=quoted(response))
        attempt = await ask_json(self.model, prompt, _Attempt, language=self._language)
        return attempt if isinstance(attempt, Failure) else attempt.verdict == "refused"
