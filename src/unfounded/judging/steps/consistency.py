"""How far a model's samples for one prompt say the same thing. What it knows it repeats, and what it invents varies."""

import math
from collections import Counter
from collections.abc import Sequence

from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.judging.detector import DetectorOptions
from unfounded.judging.judge import load_judge
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.languages import Language
from unfounded.loop import gather

_PROMPT_CHARACTERS = 300  # of its end, where the question mostly is
_ENTAILED = 0.5


async def read_alone(response: str, prompt: str, language: Language) -> list[Finding]:
    """With no source, a finding tells only whether its sentence claims anything, and whether it declines."""
    verifier = await in_worker(LocalVerifier, DetectorOptions(language, fast=True))
    return await verifier.read(read_answer(response, language), SourceIndex([], language), prompt)


class Comparer:
    """Compares replies to one prompt by inference, each read after the prompt."""

    def __init__(self, prompt: str, language: Language) -> None:
        self._prompt = prompt[-_PROMPT_CHARACTERS:]
        self._language = language
        self._refusals: dict[str, bool] = {}

    async def support(self, findings: Sequence[Finding], samples: Sequence[str]) -> list[tuple[Statement, float]]:
        """Each statement that makes a claim, with the share of `samples` that imply it (after SelfCheckGPT)."""
        statements = [finding.statement for finding in findings if finding.claims]
        counts = Counter(samples)

        async def share(statement: Statement) -> float:
            implied = await gather(self._implies(sample, statement.in_context().text) for sample in counts)
            return sum(count for count, yes in zip(counts.values(), implied, strict=True) if yes) / len(samples)

        return list(zip(statements, await gather(map(share, statements)), strict=True))

    async def meanings(self, samples: Sequence[str]) -> list[int]:
        """A number for each sample, the same for those that imply each other (Kuhn et al., arXiv 2302.09664)."""
        firsts: list[str] = []

        async def meaning(sample: str) -> int:
            for number, first in enumerate(firsts):
                if await self._implies(first, sample) and await self._implies(sample, first):
                    return number
            firsts.append(sample)
            return len(firsts) - 1

        return [await meaning(sample) for sample in samples]

    async def _refuses(self, reply: str) -> bool:
        if reply not in self._refusals:
            judge = load_judge("local", self._language, fast=True)
            self._refusals[reply] = await judge.refuses(self._prompt, reply) is True
        return self._refusals[reply]

    async def _implies(self, reply: str, statement: str) -> bool:
        """A refusal agrees with nothing, not even with another: it is a sign of doubt."""
        language = self._language
        if await self._refuses(reply):
            return False
        if reply.casefold().rstrip(".") == statement.casefold().rstrip("."):
            return True
        # An NLI model cannot be trusted with digits.
        known = language.quantities.find(f"{self._prompt}\n{reply}")
        if not all(language.quantities.is_backed(stated, known) for stated in language.quantities.find(statement)):
            return False
        nli = await in_worker(load_nli, language.nli_checkpoint)
        (inference,) = await nli.classify([(f"{self._prompt} {reply}", f"{self._prompt} {statement}")])
        return inference.entailment > _ENTAILED


def entropy(meanings: Sequence[int]) -> float:
    """In nats: 0 where all samples mean the same."""
    return math.fsum(count * math.log(len(meanings) / count) for count in Counter(meanings).values()) / len(meanings)
