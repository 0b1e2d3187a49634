"""Check a response against a corpus: split it into atomic claims, set repeats aside, look each up and judge it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel

from unfounded.corpus import Corpus, Passage
from unfounded.judging.facts.atomic import EXTRACT_TEMPLATE, AtomicClaim, split_by_model, split_by_rules
from unfounded.judging.facts.lookup import PASSAGES, Scope, in_documents, look_up
from unfounded.judging.facts.repeats import REPEATS_TEMPLATE, first_sayings, repeats_by_inference, repeats_by_model
from unfounded.judging.steps.ask import RETRY_TEMPLATE, UNDECORATED, ask_json, quoted
from unfounded.judging.steps.cases import build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.scores import rounded
from unfounded.judging.steps.split import Statement
from unfounded.judging.verifier.verify import LocalVerifier
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.models import Model
from unfounded.records import Claim, Evidence, Failure, Label

_VERIFY_TEMPLATE = "facts_verify"
_RULES_VERSION = 2  # raise it when a response would give other claims, or a claim other passages
REPEAT = "It repeats an earlier claim, and counts once."

_NOTHING_FOUND = "The search found no passage about it."


class _FactVerdict(NamedTuple):
    """`evidence` quotes the passages that were judged."""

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
        outcomes = await gather(self._judge(claims[index].statement, context, scope, corpus) for index in new)
        if failures := [outcome for outcome in outcomes if isinstance(outcome, Failure)]:
            message = f"{len(failures)} of {len(outcomes)} claims could not be judged. {failures[0].message}"
            return Failure(kind=failures[0].kind, message=message)
        verdicts = {
            index: verdict for index, verdict in zip(new, outcomes, strict=True) if isinstance(verdict, _FactVerdict)
        }
        repeat = _FactVerdict("no_claim", None, reason=REPEAT)
        return [_record(claim, verdicts.get(index, repeat), response) for index, claim in enumerate(claims)]

    async def _judge(self, claim: str, context: str, scope: Scope, corpus: Corpus) -> _FactVerdict | Failure:
        passages = await asyncio.to_thread(look_up, claim, context, scope, corpus, self._language)
        if not passages:
            return _FactVerdict("unsupported", 0.0, reason=_NOTHING_FOUND)
        verdict = await self._verify(claim, passages)
        if isinstance(verdict, Failure):
            return verdict
        return verdict._replace(evidence=await asyncio.to_thread(in_documents, verdict.evidence, passages, corpus))

    @abstractmethod
    async def _split(self, response: str, question: str | None, topic: str | None) -> list[AtomicClaim] | Failure: ...

    @abstractmethod
    async def _repeats(self, statements: Sequence[str]) -> set[int] | Failure: ...

    @abstractmethod
    async def _verify(self, claim: str, passages: Sequence[Passage]) -> _FactVerdict | Failure: ...


def _record(claim: AtomicClaim, verdict: _FactVerdict, response: str) -> Claim:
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

    def __init__(self, language: Language, checkpoint: str | None = None, threshold: float | None = None) -> None:
        super().__init__(language)
        self._verifier = LocalVerifier(language, checkpoint, threshold)

    @property
    def signature(self) -> dict[str, Any]:
        return {**super().signature, **self._verifier.signature, "embedder": self._language.embedder_checkpoint}

    async def _split(self, response: str, question: str | None, topic: str | None) -> list[AtomicClaim]:
        # Asked about a topic, a model opens with a title, which must not be read as a bare answer to the request.
        return await asyncio.to_thread(split_by_rules, response, None if topic else question, topic, self._language)

    async def _repeats(self, statements: Sequence[str]) -> set[int]:
        return await repeats_by_inference(statements, self._language)

    async def _verify(self, claim: str, passages: Sequence[Passage]) -> _FactVerdict:
        texts, titles = [passage.text for passage in passages], [passage.title for passage in passages]
        source = await asyncio.to_thread(SourceIndex, texts, self._language, titles)
        (case,) = build_cases([Statement.standalone(claim)], source, None)
        finding = await self._verifier.examine(case, claim_count=1)
        doubt = finding.scores.doubt
        # Found passages are often beside the point, so the corpus disagrees only if that is likelier than all else.
        fault: Label = "contradicted" if doubt * finding.scores.conflict >= 0.5 else "unsupported"
        label = fault if doubt >= self._verifier.threshold else "supported"
        return _FactVerdict(label, rounded(1 - doubt), finding.evidence)


class _Verification(BaseModel):
    quote: str = ""  # the verdict comes last, so that it follows from these
    reason: str = ""
    verdict: Annotated[Literal["supported", "refuted", "unverifiable"], UNDECORATED]


_LABELS: dict[str, Label] = {"supported": "supported", "refuted": "contradicted", "unverifiable": "unsupported"}


class LlmFactChecker(FactChecker):
    """A chat model does all three: a call for each sentence, one for the repeats, and one for each claim."""

    def __init__(self, model: Model, language: Language) -> None:
        super().__init__(language)
        self._model = model

    @property
    def signature(self) -> dict[str, Any]:
        prompts = self._language.prompt_hash(EXTRACT_TEMPLATE, REPEATS_TEMPLATE, _VERIFY_TEMPLATE, RETRY_TEMPLATE)
        return {**super().signature, "name": self._model.name, "fact_prompts": prompts}

    async def _split(self, response: str, question: str | None, topic: str | None) -> list[AtomicClaim] | Failure:
        return await split_by_model(response, question, self._model, self._language)

    async def _repeats(self, statements: Sequence[str]) -> set[int] | Failure:
        return await repeats_by_model(statements, self._model, self._language)

    async def _verify(self, claim: str, passages: Sequence[Passage]) -> _FactVerdict | Failure:
        # The best passage stands last, next to the claim.
        shown = [(number, quoted(p.title), quoted(p.text)) for number, p in enumerate(reversed(passages), 1)]
        prompt = self._language.prompt(_VERIFY_TEMPLATE, claim=quoted(claim), passages=shown)
        reply = await ask_json(self._model, prompt, _Verification, language=self._language)
        if isinstance(reply, Failure):
            return reply
        evidence = _quotations(reply.quote, passages)
        return _FactVerdict(_LABELS[reply.verdict], float(reply.verdict == "supported"), evidence, reply.reason or None)


def _quotations(quote: str, passages: Sequence[Passage]) -> list[Evidence]:
    """From the first passage that holds the quote. Evidence is never the judge's own words."""
    for number, passage in enumerate(passages):
        if found := Quotable(passage.text).find(quote):
            return [
                Evidence(text=passage.text[start:end], passage=number, start=start, end=end) for start, end in found
            ]
    return []
