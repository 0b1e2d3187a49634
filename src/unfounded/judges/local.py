"""The local judge: rules for what the words settle, and an NLI model for the rest."""

from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker, thread_count
from unfounded.judges.base import Judge
from unfounded.languages import Language
from unfounded.languages.rules.answers import Doubt
from unfounded.records import Grade

RULES_VERSION = "2"


class LocalJudge(Judge):
    name = "local"
    model = None

    def __init__(self, language: Language) -> None:
        self.concurrency = 2 * thread_count()
        self._language = language

    @property
    def signature(self) -> dict[str, str]:
        return {"name": self.name, "rules": RULES_VERSION, "checkpoint": self._language.nli_checkpoint}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        outcome = self._language.answers.compare(question, gold, response)
        grade = outcome if isinstance(outcome, Grade) else await self._settle(outcome)
        if grade.verdict in ("incorrect", "unverifiable") and await self._admits_ignorance(response):
            return Grade(verdict="refused", reason="It implies that it does not know.")
        return grade

    async def _refuses(self, question: str, response: str) -> bool:
        return self._language.refusals.abstains(response) or await self._admits_ignorance(response)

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
