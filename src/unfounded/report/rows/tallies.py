"""What became of a file's rows, counted as they pass, and the same in words."""

import math
from collections import Counter
from dataclasses import dataclass, field

from unfounded.benchmarks.base import Measure, Metrics
from unfounded.models import Usage
from unfounded.records import CheckResult, Estimate, Failure, Grade
from unfounded.report.figures import in_full
from unfounded.report.text import counted
from unfounded.stats import rate, tallied_ratio

_FAILURES_SHOWN = 5

CHECK_MEASURES = {
    "hallucination_rate": Measure(
        label="Hallucination", better="lower", meaning="Responses flagged as unfounded, of those that give an answer."
    ),
    "faithfulness": Measure(
        label="Faithfulness", better="higher", meaning="Supported claims, of all claims of all responses."
    ),
    "answer_rate": Measure(
        label="Answered", better="higher", meaning="Responses that are neither a refusal nor empty, of all judged."
    ),
    "refusal_rate": Measure(label="Refusal", better=None, meaning="Responses that decline to answer, of all judged."),
}


@dataclass
class Failures:
    kinds: Counter[str] = field(default_factory=Counter)
    first: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return self.kinds.total()

    def add(self, failure: Failure) -> None:
        self.kinds[failure.kind] += 1
        if len(self.first) < _FAILURES_SHOWN and failure.message not in self.first:
            self.first.append(failure.message)

    def lines(self) -> list[str]:
        if not self:
            return []
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self.kinds.most_common())
        return [f"Failed rows are in no figure ({kinds}):", *(f"  {message}" for message in self.first)]


@dataclass
class CheckTally:
    against_corpus: bool = False
    threshold: float = math.nan
    statuses: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    hallucinated: int = 0
    supported_of_claims: Counter[tuple[float, float]] = field(default_factory=Counter)
    escalated: Counter[bool] = field(default_factory=Counter)
    claims_escalated: int = 0
    failures: Failures = field(default_factory=Failures)
    usage: Usage | None = None

    @property
    def hallucination_rate(self) -> Estimate:
        return rate(self.hallucinated, self.statuses["ok"])

    def metrics(self) -> Metrics:
        return {
            "hallucination_rate": self.hallucination_rate,
            "faithfulness": tallied_ratio(self.supported_of_claims),
            **answer_rates(self.statuses),
        }

    def add(self, result: CheckResult) -> None:
        self.statuses[result.status] += 1
        if result.error:
            self.failures.add(result.error)
        elif result.status == "ok":
            self.hallucinated += bool(result.hallucinated)
            labels = [claim.label for claim in result.claims]
            self.labels.update(labels)
            self.supported_of_claims[labels.count("supported"), len(labels) - labels.count("no_claim")] += 1
            if "escalated" in result.details:
                self.escalated[bool(result.details["escalated"])] += 1
                self.claims_escalated += result.details.get("claims_escalated", 0)

    def lines(self) -> list[str]:
        statuses, labels = self.statuses, self.labels
        disagrees, silent = (" (the corpus disagrees)", " (it is silent)") if self.against_corpus else ("", "")
        lines = [
            f"{counted(statuses.total(), 'row')}: {statuses['ok']:,} answered, {statuses['refused']:,} refused, "
            f"{statuses['empty']:,} empty, {statuses['error']:,} failed",
            f"Hallucination rate: {in_full(self.hallucination_rate)}, at threshold {self.threshold:g}",
            f"Claims: {labels['supported']:,} supported, {labels['contradicted']:,} contradicted{disagrees}, "
            f"{labels['unsupported']:,} unsupported{silent}",
        ]
        if self.escalated:
            sent, rows = self.escalated[True], self.escalated.total()
            claims = counted(labels.total() - labels["no_claim"], "claim")
            lines.append(
                f"Sent to the judge: {sent:,} of {counted(rows, 'row')} ({sent / rows:.0%}), "
                f"{self.claims_escalated:,} of {claims}"
            )
        return [*lines, *usage_lines(self.usage), *self.failures.lines()]


@dataclass
class GradeTally:
    verdicts: Counter[str] = field(default_factory=Counter)
    failures: Failures = field(default_factory=Failures)
    usage: Usage | None = None

    def add(self, result: Grade) -> None:
        if result.verdict:
            self.verdicts[result.verdict] += 1
        elif result.error:
            self.failures.add(result.error)

    def lines(self) -> list[str]:
        judged = self.verdicts.total()
        return [
            f"{counted(judged + len(self.failures), 'row')}: {judged:,} judged, {len(self.failures):,} failed",
            *(
                f"{verdict.capitalize()}: {self.verdicts[verdict]:,}, {in_full(rate(self.verdicts[verdict], judged))}"
                for verdict in ("correct", "incorrect", "unverifiable", "refused")
            ),
            *usage_lines(self.usage),
            *self.failures.lines(),
        ]


def answer_rates(statuses: Counter[str]) -> Metrics:
    """Answering less improves every other figure, so these stand beside them."""
    judged = statuses["ok"] + statuses["refused"] + statuses["empty"]
    return {"answer_rate": rate(statuses["ok"], judged), "refusal_rate": rate(statuses["refused"], judged)}


def usage_lines(usage: Usage | None) -> list[str]:
    if not usage or not usage.calls:
        return []
    return [f"Judge: {counted(usage.calls, 'call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"]
