"""The local judge: rules for what the words settle, and an NLI model for the rest."""

from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.judging.judge.base import AcceptanceVerdict, Judge
from unfounded.languages.rules.answers import Doubt
from unfounded.languages.rules.names import Entity
from unfounded.records import Grade

# Raise one when a change in a language's rules would give a response another verdict.
_ANSWER_RULES_VERSION = "2"
_ACCEPTANCE_RULES_VERSION = "2"
_QUOTED_CHARACTERS = 200
_LONGEST_QUESTION = 500  # characters; a longer one has a document in it


class LocalJudge(Judge):
    @property
    def signature(self) -> dict[str, str]:
        return {"name": self.name, "rules": _ANSWER_RULES_VERSION, "checkpoint": self._language.nli_checkpoint}

    @property
    def acceptance_signature(self) -> dict[str, str]:
        return {"name": self.name, "rules": _ACCEPTANCE_RULES_VERSION}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        outcome = self._language.answers.compare(self._asked(question, gold, response), gold, response)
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

    def _asked(self, prompt: str, gold: list[str], response: str) -> str:
        """The question without any text pasted beside it, from which the gold answer would follow whatever is said."""

        def has_gold(text: str) -> bool:
            return any(self._language.contexts.occurrences(answer.casefold(), text.casefold()) for answer in gold)

        sentences = [sentence.text for sentence in self._language.text.sentences(prompt)]
        if len(sentences) < 2:
            return prompt
        questions = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
        asked = questions[-1] if questions else min(sentences[-1], sentences[0], key=has_gold)
        # A response that has the gold answer is read beside a short prompt whole, as that may list the options.
        gives_away = not has_gold(response) and any(has_gold(each) for each in sentences if each != asked)
        return asked if gives_away or len(prompt) > _LONGEST_QUESTION else prompt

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
