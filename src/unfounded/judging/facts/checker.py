"""Check a response against a corpus: split it into atomic claims, set repeats aside, look each up and judge it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.corpus import Corpus, Passage
from unfounded.judging.detector import DetectorOptions
from unfounded.judging.facts.atomic import AtomicClaim, split_by_rules
from unfounded.judging.facts.lookup import PASSAGES, Scope, in_documents, look_up
from unfounded.judging.facts.repeats import first_sayings, repeats_by_inference
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.scores import rounded
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.verify import LocalVerifier
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.records import Claim, Evidence, Failure, Label

_RULES_VERSION = 2  # raise it when a response would give other claims, or a claim other passages
REPEAT = "It repeats an earlier claim, and counts once."

_NOTHING_FOUND = "The search found no passage about it."


class Sought(NamedTuple):
    """A claim, and the passages that were found for it, the best first."""

    statement: str
    passages: Sequence[Passage]


class FactVerdict(NamedTuple):
    """`evidence` quotes the documents of the corpus."""

    label: Label
    score: float | None
    evidence: Sequence[Evidence] = ()
    reason: str | None = None


class FactChecker(ABC):
    def __init__(self, language: Language) -> None:
        self._language = language

    @property
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the response, its scope and the corpus."""
        return {"fact_rules": _RULES_VERSION, "passages": PASSAGES}

    async def check(self, response: str, question: str | None, scope: Scope, corpus: Corpus) -> list[Claim] | Failure:
        """The claims in order: `contradicted` where the corpus disagrees, `unsupported` where it is silent.

        A repeat is `no_claim`. If any claim has no verdict the response has none, as its score would be a guess.
        """
        claims = await self._split(response, question, scope.topic)
        if isinstance(claims, Failure):
            return claims
        distinct = first_sayings([claim.statement for claim in claims], self._language)
        reworded = await self._repeats([claims[index].statement for index in distinct])
        if isinstance(reworded, Failure):
            return reworded
        new = [index for place, index in enumerate(distinct) if place not in reworded]

        context = question or "".join(claim.statement for claim in claims[:1])
        found = await gather(
            asyncio.to_thread(look_up, claims[index].statement, context, scope, corpus, self._language) for index in new
        )
        sought = {index: Sought(claims[index].statement, each) for index, each in zip(new, found, strict=True) if each}
        judged = await self._verify(list(sought.values()), corpus)
        if isinstance(judged, Failure):
            return Failure(kind=judged.kind, message=f"A claim could not be judged. {judged.message}")
        verdicts = dict.fromkeys(new, FactVerdict("unsupported", 0.0, reason=_NOTHING_FOUND))
        verdicts |= zip(sought, judged, strict=True)
        repeat = FactVerdict("no_claim", None, reason=REPEAT)
        return [_record(claim, verdicts.get(index, repeat), response) for index, claim in enumerate(claims)]

    @abstractmethod
    async def _split(self, response: str, question: str | None, topic: str | None) -> list[AtomicClaim] | Failure: ...

    @abstractmethod
    async def _repeats(self, statements: Sequence[str]) -> set[int] | Failure: ...

    @abstractmethod
    async def _verify(self, claims: Sequence[Sought], corpus: Corpus) -> list[FactVerdict] | Failure: ...


def _record(claim: AtomicClaim, verdict: FactVerdict, response: str) -> Claim:
    return Claim(
        text=response[claim.start : claim.end],
        start=claim.start,
        end=claim.end,
        statement=claim.statement,
        label=verdict.label,
        score=verdict.score,
        evidence=list(verdict.evidence),
        reason=verdict.reason,
    )


class LocalFactChecker(FactChecker):
    """Rules split, and the local encoder judges. Making one loads the encoder."""

    def __init__(self, options: DetectorOptions) -> None:
        super().__init__(options.language)
        self._verifier = LocalVerifier(options)

    @property
    def signature(self) -> dict[str, Any]:
        return {**super().signature, **self._verifier.signature, "embedder": self._language.embedder_checkpoint}

    async def _split(self, response: str, question: str | None, topic: str | None) -> list[AtomicClaim]:
        # Asked about a topic, a model opens with a title, which must not be read as a bare answer to the request.
        return await asyncio.to_thread(split_by_rules, response, None if topic else question, topic, self._language)

    async def _repeats(self, statements: Sequence[str]) -> set[int]:
        return await repeats_by_inference(statements, self._language)

    async def _verify(self, claims: Sequence[Sought], corpus: Corpus) -> list[FactVerdict]:
        return await gather(self._verify_one(*claim, corpus) for claim in claims)

    async def _verify_one(self, claim: str, passages: Sequence[Passage], corpus: Corpus) -> FactVerdict:
        texts, titles = [passage.text for passage in passages], [passage.title for passage in passages]
        source = await asyncio.to_thread(SourceIndex, texts, self._language, titles)
        (finding,) = await self._verifier.read([Statement.standalone(claim)], source, "")
        doubt = finding.doubt
        # Found passages are often beside the point, so the corpus disagrees only if that is likelier than all else.
        fault: Label = "contradicted" if doubt * finding.conflict >= 0.5 else "unsupported"
        label = fault if doubt >= self._verifier.threshold else "supported"
        evidence = await asyncio.to_thread(in_documents, finding.evidence, passages, corpus)
        return FactVerdict(label, rounded(1 - doubt), evidence)
