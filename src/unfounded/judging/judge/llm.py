"""A chat model as the judge: one call a verdict."""

from typing import Annotated, Literal

from pydantic import BaseModel

from unfounded.judging.judge.base import AcceptanceVerdict, ContextUse, ContextVerdict, Judge, Task, failed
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


class _ContextReply(_Reply):
    verdict: Annotated[ContextUse, UNDECORATED]


class LlmJudge(Judge):
    model: Model

    def signature_of(self, *tasks: Task) -> dict[str, str]:
        templates = [f"judge_{task}" for task in tasks]
        return {"name": self.name, "prompts": self._language.prompt_hash(*templates, RETRY_TEMPLATE)}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        prompt = self._keyed("judge_grade", question, gold, response)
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

    async def _in_context(self, question: str, gold: list[str], response: str) -> ContextVerdict | Failure:
        prompt = self._keyed("judge_context", question, gold, response)
        reply = await ask_json(self.model, prompt, _ContextReply, language=self._language)
        return reply if isinstance(reply, Failure) else ContextVerdict(reply.verdict, reply.reason)

    def _keyed(self, template: str, question: str, gold: list[str], response: str) -> str:
        key = [quoted(" ".join(answer.split())) for answer in gold]
        return self._language.prompt(template, question=quoted(question), gold=key, response=quoted(response))
