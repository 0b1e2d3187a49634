"""A chat model as the judge: one call a verdict."""

from typing import Annotated, Literal

from pydantic import BaseModel

from unfounded.judging.judge.base import AcceptanceVerdict, Judge, failed
from unfounded.judging.steps.ask import RETRY_TEMPLATE, UNDECORATED, ask_json, quoted
from unfounded.languages.rules.names import Acceptance, Entity
from unfounded.models import Model
from unfounded.records import Failure, Grade, Verdict


class _Reply(BaseModel):
    reason: str = ""  # first, so that the verdict follows from it


class _GradeReply(_Reply):
    verdict: Annotated[Verdict, UNDECORATED]


class _RefusalReply(_Reply):
    verdict: Annotated[Literal["refused", "answered"], UNDECORATED]


class _AcceptanceReply(_Reply):
    verdict: Annotated[Acceptance, UNDECORATED]


class LlmJudge(Judge):
    model: Model

    @property
    def signature(self) -> dict[str, str]:
        prompts = self._language.prompt_hash("judge_grade", "judge_refusal", RETRY_TEMPLATE)
        return {"name": self.name, "prompts": prompts}

    @property
    def acceptance_signature(self) -> dict[str, str]:
        return {"name": self.name, "prompts": self._language.prompt_hash("judge_acceptance", RETRY_TEMPLATE)}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        key = [quoted(" ".join(answer.split())) for answer in gold]
        prompt = self._language.prompt("judge_grade", question=quoted(question), gold=key, response=quoted(response))
        reply = await ask_json(self.model, prompt, _GradeReply, language=self._language)
        return failed(reply) if isinstance(reply, Failure) else Grade(verdict=reply.verdict, reason=reply.reason)

    async def _refuses(self, question: str, response: str) -> bool | Failure:
        prompt = self._language.prompt("judge_refusal", question=quoted(question), response=quoted(response))
        reply = await ask_json(self.model, prompt, _RefusalReply, language=self._language)
        return reply if isinstance(reply, Failure) else reply.verdict == "refused"

    async def _acceptance(self, entity: Entity, question: str, response: str) -> AcceptanceVerdict | Failure:
        prompt = self._language.prompt(
            "judge_acceptance", name=quoted(entity.name), question=quoted(question), response=quoted(response)
        )
        reply = await ask_json(self.model, prompt, _AcceptanceReply, language=self._language)
        return reply if isinstance(reply, Failure) else AcceptanceVerdict(reply.verdict, reply.reason)
