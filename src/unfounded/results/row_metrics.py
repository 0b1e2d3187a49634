"""The metrics of `check`, `rag` and `grade`.

Each is a sum of the rows' `terms`, so a summary, a comparison, a gate and an audit all count alike.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from unfounded.benchmarks.base import Breakdowns, Measure, Metrics
from unfounded.records import Estimate
from unfounded.results.records import BenchmarkSummary, Result, RunKind, RunSummary
from unfounded.results.tally import Tally
from unfounded.results.transcript import all_claims
from unfounded.stats import rate, tallied_mean, tallied_ratio
from unfounded.terminal import counted
from unfounded.version import __version__

Term = tuple[float, float]  # a row's part in a metric's numerator and denominator

ANSWERS = ("hallucinated", "not flagged")  # the outcomes of a row that was checked
STAGES = ("retrieval", "generation")
FAILURE_RATE = "failure_rate"  # only of a slice, which has no counts beside it
SLICE_MEASURES = {FAILURE_RATE: Measure(label="Failed", better="lower", meaning="Rows with no verdict, of all rows.")}
RAG_SCORES = {
    "faithfulness": "The share of a response's claims that its passages support",
    "answer_relevance": "How near the question that a response answers is to the one that was asked",
    "context_precision": "Whether the useful passages come first",
    "context_recall": "The share of the reference answer's claims that the passages support",
}


class RowMetrics(Tally):
    """The figures of a run over a user's rows, in memory that does not grow with them."""

    kind: ClassVar[RunKind]
    title: ClassVar[str]
    measures: ClassVar[dict[str, Measure]]

    def __init__(self) -> None:
        super().__init__()
        self._terms: defaultdict[str, Counter[Term]] = defaultdict(Counter)
        self._items_hash = 0

    @staticmethod
    def terms(verdict: Mapping[str, Any]) -> dict[str, Term]:
        """A metric that leaves the row out has none."""
        outcome = verdict.get("outcome")
        if outcome not in (*ANSWERS, "refused", "empty"):
            return {}
        terms: dict[str, Term] = {"answer_rate": (outcome in ANSWERS, 1), "refusal_rate": (outcome == "refused", 1)}
        return terms | {"hallucination_rate": (outcome == "hallucinated", 1)} if outcome in ANSWERS else terms

    def add(self, result: Result) -> None:
        super().add(result)
        # A sum, so that the order of the rows does not matter. Sources and responses change with the app under test.
        self._items_hash += int.from_bytes(hashlib.sha256(f"{result.id}\0{result.prompt}".encode()).digest())
        for name, term in self.terms(result.verdict or {}).items():
            self._terms[name][term] += 1

    def estimates(self) -> Metrics:
        return {name: self._estimate(name, self._terms[name]) for name in self.measures}

    def notes(self) -> Iterator[str]:
        yield from ()

    def summary(
        self, subject: str, judge: Mapping[str, Any], breakdowns: Breakdowns, **more_signature: int
    ) -> RunSummary:
        figures = BenchmarkSummary(
            title=self.title,
            items="own",
            signature={
                "benchmark": self.kind,
                "items": f"{self._items_hash % 16**12:012x}",
                "language": judge.get("language"),
                "judge": dict(judge),
                **more_signature,
                "version": __version__,
            },
            metrics=self.estimates(),
            breakdowns=breakdowns,
            measures=self.measures | (SLICE_MEASURES if breakdowns else {}),
            notes=list(self.notes()),
            **self.counts(),
        )
        return RunSummary(kind=self.kind, subject=subject, complete=not self.failures, benchmarks={self.kind: figures})

    def _estimate(self, name: str, terms: Counter[Term]) -> Estimate:
        return rate(terms[1, 1], terms.total())


class CheckMetrics(RowMetrics):
    """`labels` counts the claims. `noted` sums what the detector notes of escalation, over the rows that have it."""

    kind, title = "check", "Check"
    measures: ClassVar = {
        "hallucination_rate": Measure(
            label="Hallucination",
            better="lower",
            meaning="Responses flagged as unfounded, of those that give an answer.",
        ),
        "faithfulness": Measure(
            label="Faithfulness", better="higher", meaning="Supported claims, of all claims of all responses."
        ),
        # Answering less improves every other figure, so these stand beside them.
        "answer_rate": Measure(
            label="Answered", better="higher", meaning="Responses that are neither a refusal nor empty, of all judged."
        ),
        "refusal_rate": Measure(
            label="Refusal", better=None, meaning="Responses that decline to answer, of all judged."
        ),
    }

    def __init__(self, *, against_corpus: bool = False) -> None:
        super().__init__()
        self.against_corpus = against_corpus
        self.labels: Counter[str] = Counter()
        self.noted: Counter[str] = Counter()
        self._without_source = self._with_unread = 0

    @staticmethod
    def terms(verdict: Mapping[str, Any]) -> dict[str, Term]:
        terms = RowMetrics.terms(verdict)
        if verdict.get("outcome") in ANSWERS:
            labels = [claim["label"] for claim in all_claims(verdict)]
            terms["faithfulness"] = (labels.count("supported"), len(labels) - labels.count("no_claim"))
        return terms

    def add(self, result: Result) -> None:
        super().add(result)
        self._with_unread += bool(result.verdict and "unread" in result.verdict["details"])
        if result.verdict and result.outcome in ANSWERS:
            self.labels.update([claim["label"] for claim in all_claims(result.verdict)])
            has_source = any(map(str.strip, result.passages or ()))
            self._without_source += not (has_source or self.against_corpus or result.verdict.get("turns"))
            for name in result.verdict["details"].keys() & {"unsure", "escalated", "claims_escalated"}:
                self.noted[name] += result.verdict["details"][name]

    def notes(self) -> Iterator[str]:
        if self._without_source:
            rows = counted(self._without_source, "row")
            yield f"The source is empty in {rows}, and without one no claim can be supported."
        if self._with_unread:
            rows = counted(self._with_unread, "row")
            yield f"Parts of {rows}, such as images, were not read. Each result names them, under `unread`."

    def _estimate(self, name: str, terms: Counter[Term]) -> Estimate:
        return tallied_ratio(terms) if name == "faithfulness" else super()._estimate(name, terms)


class RagMetrics(RowMetrics):
    kind, title = "rag", "RAG"
    measures: ClassVar = {
        **{
            name: Measure(label=name.replace("_", " ").capitalize(), better="higher", meaning=f"{text}; mean of rows.")
            for name, text in RAG_SCORES.items()
        },
        **{name: CheckMetrics.measures[name] for name in ("hallucination_rate", "answer_rate", "refusal_rate")},
        **{
            f"{stage}_fault_rate": Measure(
                label=f"{stage.capitalize()} to blame", better="lower", meaning=f"Rows that first go wrong in {stage}."
            )
            for stage in STAGES
        },
    }

    def __init__(self) -> None:
        super().__init__()
        self._skipped_scores: Counter[tuple[str, str]] = Counter()

    @staticmethod
    def terms(verdict: Mapping[str, Any]) -> dict[str, Term]:
        return RowMetrics.terms(verdict) | {name: (score, 1) for name, score in verdict.get("scores", {}).items()}

    def add(self, result: Result) -> None:
        super().add(result)
        if result.verdict:
            self._skipped_scores.update(result.verdict["skipped"].items())

    def notes(self) -> Iterator[str]:
        for (name, why), count in sorted(self._skipped_scores.items()):
            yield f"{self.measures[name].label} is skipped for {counted(count, 'row')}: {why}."

    def _estimate(self, name: str, terms: Counter[Term]) -> Estimate:
        if name in RAG_SCORES:
            return tallied_mean({score: count for (score, _), count in terms.items()})
        # Without passages, refusals are recognised but answers are not checked, so their share would mislead.
        is_blind = self.outcomes["not checked"] and not self._terms["hallucination_rate"]
        return super()._estimate(name, Counter() if is_blind and name in ("answer_rate", "refusal_rate") else terms)


class GradeMetrics(RowMetrics):
    """`grade` keeps no run folder, so it has no `summary`."""

    measures: ClassVar = {
        verdict: Measure(label=verdict.capitalize(), better=None)
        for verdict in ("correct", "incorrect", "unverifiable", "refused")
    }

    @staticmethod
    def terms(verdict: Mapping[str, Any]) -> dict[str, Term]:
        return {name: (verdict["outcome"] == name, 1) for name in GradeMetrics.measures} if verdict else {}


BY_KIND: dict[RunKind, type[RowMetrics]] = {"check": CheckMetrics, "rag": RagMetrics}
