"""What LongWiki and FActScore share: a long answer, judged claim by claim against the corpus.

The papers use large judges, dense retrieval and a full Wikipedia. The local judge keeps praise as a claim, and counts a
fact again where it is repeated inside a sentence that adds others.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Cost, Judged, Judgement, Measure, Metrics, Settings
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.prose import ProseBenchmark, finished
from unfounded.judging.facts.checker import REPEAT, FactChecker
from unfounded.judging.facts.llm import LlmFactChecker
from unfounded.judging.facts.local import LocalFactChecker
from unfounded.judging.facts.lookup import Scope
from unfounded.records import Claim, Failure, Item, Label
from unfounded.stats import mean

COST = Cost(prompt_tokens=20, answer_tokens=540, judge_calls=4, judge_tokens=1200, judge_reading=16)
SHARE_BOUNDS = (0.0, 1.0)
ERROR_MEASURES = {
    "refuted_rate": Measure(
        label="Corpus disagrees", better="lower", meaning="The share of an answer's claims that the corpus contradicts."
    ),
    "unverifiable_rate": Measure(
        label="Corpus is silent",
        better="lower",
        meaning="The share of an answer's claims that the corpus neither backs nor contradicts. They may be true.",
    ),
}

_CUT_TOO_SOON = Failure(
    kind="truncated", message="The response reached the token limit before it finished a claim. Raise --max-tokens."
)


class LongFormSettings(Settings):
    rerank: bool = Field(default=False, description="Order the passages for a claim by meaning as well as by words.")


class ClaimsJudgement(Judgement):
    """`outcome` is "refused", "supported", "partly supported" or "unsupported". Talk and repeats are `no_claim`."""

    claims: list[Claim] = Field(default_factory=list)

    @property
    def total(self) -> int:
        return len(self.claims) - self.count("no_claim")

    def count(self, label: Label) -> int:
        return sum(claim.label == label for claim in self.claims)

    def share(self, label: Label) -> float:
        return self.count(label) / self.total


class LongFormBenchmark(ProseBenchmark[ClaimsJudgement]):
    verdict_type: ClassVar[type[Judgement]] = ClaimsJudgement
    judges_with_corpus = True
    is_closed_book = True

    _checker: FactChecker | None = None

    @abstractmethod
    def scope(self, item: Item) -> Scope:
        """The documents in which the claims of an answer to `item` are looked up."""

    def item_fault(self, item: Item) -> str | None:
        return super().item_fault(item) if item.title else "it has no title"

    async def judge(self, item: Item, response: str, context: Context) -> ClaimsJudgement | Failure:
        if context.corpus.find(item.title or "") is None:
            message = f"The corpus {context.corpus.name} has no document {item.title!r}. Name the items' own --corpus."
            return Failure(kind="input", message=message)
        refuses = await context.judge.refuses(item.prompt, response)
        if isinstance(refuses, Failure):
            return refuses
        if refuses:
            return ClaimsJudgement(outcome="refused")
        checker = self._checker_for(context)
        checked = await checker.check(finished(response, context), item.prompt, self.scope(item), context.corpus)
        if isinstance(checked, Failure):
            return checked
        if any(claim.label != "no_claim" for claim in checked.claims):
            return _judgement(checked.claims)
        if context.truncated and not checked.declines:
            return _CUT_TOO_SOON
        return ClaimsJudgement(outcome="refused", reason="It makes no claim.")  # as in both protocols

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        return {**context.judge.signature, **self._checker_for(context).signature}

    def _checker_for(self, context: Context) -> FactChecker:
        if self._checker is None:
            model, language = context.judge.model, context.language
            self._checker = LlmFactChecker(model, language) if model else LocalFactChecker(context.judge.options)
        return self._checker


def answered(results: Sequence[Judged[ClaimsJudgement]]) -> list[ClaimsJudgement]:
    return [result.verdict for result in results if result.verdict.outcome != "refused"]


def error_rates(answers: Sequence[ClaimsJudgement]) -> Metrics:
    """Why precision falls short of 1: with it, these two add up to 1."""
    return {
        "refuted_rate": mean([answer.share("contradicted") for answer in answers], SHARE_BOUNDS),
        "unverifiable_rate": mean([answer.share("unsupported") for answer in answers], SHARE_BOUNDS),
    }


def _judgement(claims: list[Claim]) -> ClaimsJudgement:
    counts = Counter(claim.label for claim in claims if claim.label != "no_claim")
    repeats = sum(claim.reason == REPEAT.reason for claim in claims)
    supported, total = counts["supported"], counts.total()
    outcome = "supported" if supported == total else "partly supported" if supported else "unsupported"
    reason = (
        f"Claims: {total}. The corpus backs {supported}, disagrees with {counts['contradicted']} and is "
        f"silent on {counts['unsupported']}."
    )
    if repeats:
        reason += f" Repeats, not counted: {repeats}."
    return ClaimsJudgement(outcome=outcome, reason=reason, claims=claims)
