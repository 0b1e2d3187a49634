"""The local judge: rules for what the words settle, and an NLI model for the rest."""

from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker, thread_count
from unfounded.judges.base import Judge
from unfounded.languages import Language
from unfounded.records import Grade

RULES_VERSION = "1"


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
        doubt = self._language.answers.compare(question, gold, response)
        if isinstance(doubt, Grade):
            return doubt
        nli = await in_worker(load_nli, self._language.nli_checkpoint)
        [inference] = await nli.classify([(doubt.premise, doubt.hypothesis)])
        if inference.entailment > 0.5:
            return Grade(verdict="correct", reason=f"It implies {doubt.gold!r}.")
        return Grade(verdict="incorrect", reason="It gives another answer.")

    async def _refuses(self, question: str, response: str) -> bool:
        return self._language.refusals.abstains(response)
