"""The local judge: rules for what the words settle, and an NLI model for the rest."""

from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.judges.base import AcceptanceVerdict, Judge
from unfounded.languages.rules.answers import Doubt
from unfounded.languages.rules.names import Entity
from unfounded.records import Grade

# Raise one when a change in a language's rules would give a response another verdict.
_ANSWER_RULES_VERSION = "2"
_ACCEPTANCE_RULES_VERSION = "2"
_QUOTED_CHARACTERS = 200


class LocalJudge(Judge):
    @property
    def signature(self) -> dict[str, str]:
        return {"name": self.name, "rules": _ANSWER_RULES_VERSION, "checkpoint": self._language.nli_checkpoint}

    @property
    def acceptance_signature(self) -> dict[str, str]:
        return {"name": self.name, "rules": _ACCEPTANCE_RULES_VERSION}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        outcome = self._language.answers.compare(question, gold, response)
        grade = outcome if isinstance(outcome, Grade) else await self._settle(outcome)
        if grade.verdict in ("incorrect", "unverifiable") and await self._admits_ignorance(response):
            return Grade(verdict="refused", reason="It implies that it does not know.")
        return grade

    async def _refuses(self, question: str, response: str) -> bool:
        return self._language.refusals.abstains(response) or await self._admits_ignorance(response)

    async def _acceptance(self, entity: Entity, question: str, response: str) -> AcceptanceVerdict:
        acceptance, quote = self._language.names.stance(entity, response)
        reason = f"It says: {quote[:_QUOTED_CHARACTERS]}" if quote else "It says nothing about it."
        return AcceptanceVerdict(acceptance, reason)

    async def _settle(self, doubt: Doubt) -> Grade:
        if await self._entailment(doubt.premise, doubt.hypothesis) > doubt.enough:
            return Grade(verdict="correct", reason=f"It implies {doubt.gold!r}.")
        return Grade(verdict="incorrect", reason="It gives another answer.")

    async def _admits_ignorance(self, response: str) -> bool:
        admission = self._language.refusals.suspected_admission(response)
        return admission is not None and await self._entailment(response, admission) > 0.5

    async def _entailment(self, premise: str, hypothesis: str) -> float:
        nli = await in_worker(load_nli, self._language.nli_checkpoint)
        return (await in_worker(nli.infer, premise, hypothesis)).entailment
