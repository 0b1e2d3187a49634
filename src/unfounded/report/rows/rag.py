"""What `rag` found: one row in a file, in a run folder or on a terminal, and all rows as a tally."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from unfounded.benchmarks.base import Measure, Metrics
from unfounded.models import Usage
from unfounded.records import RagResult, RagRow
from unfounded.report.figures import in_full
from unfounded.report.rows.tallies import CHECK_MEASURES, Failures, answer_rates, usage_lines
from unfounded.report.rows.terminal import error_line, id_prefix
from unfounded.report.summary import Result
from unfounded.report.text import counted
from unfounded.stats import rate, tallied_mean
from unfounded.tables.layouts import BadCase

_MEANINGS = {
    "faithfulness": "The share of a response's claims that its passages support",
    "answer_relevance": "How near the question that a response answers is to the one that was asked",
    "context_precision": "Whether the useful passages come first",
    "context_recall": "The share of the reference answer's claims that the passages support",
}
_STAGES = ("retrieval", "generation")

RAG_MEASURES = {
    **{
        name: Measure(label=name.replace("_", " ").capitalize(), better="higher", meaning=f"{meaning}; mean of rows.")
        for name, meaning in _MEANINGS.items()
    },
    **{name: CHECK_MEASURES[name] for name in ("hallucination_rate", "answer_rate", "refusal_rate")},
    **{
        f"{stage}_fault_rate": Measure(
            label=f"{stage.capitalize()} to blame", better="lower", meaning=f"Rows that first go wrong in {stage}."
        )
        for stage in _STAGES
    },
}


def rag_record(case: RagRow | BadCase, result: RagResult) -> dict[str, Any]:
    return result.model_dump(mode="json")


def rag_cells(case: RagRow | BadCase, result: RagResult) -> dict[str, Any]:
    """What people read comes first; the last columns hold all the rest, as JSON."""
    row = case if isinstance(case, RagRow) else RagRow()
    record = result.model_dump(mode="json")
    lists = ("claims", "spans", "reference_claims", "passages", "questions")
    return {
        **{name: record[name] for name in ("id", "status", *_MEANINGS, "blame", "reason", "hallucinated")},
        "skipped": "\n".join(f"{name}: {why}" for name, why in result.skipped.items()),
        "question": row.question,
        "gold": json.dumps(row.references, ensure_ascii=False) if row.references else None,
        "response": row.response,
        "unfounded_words": "\n".join(span.text for span in result.spans),
        "error": result.error and result.error.message,
        **{name: json.dumps(record[name], ensure_ascii=False) for name in lists},
    }


def rag_result(case: RagRow | BadCase, result: RagResult) -> Result:
    """With the outcomes of `check`, so that gates, audits and comparisons read both alike."""
    row = case if isinstance(case, RagRow) else RagRow()
    flag = {True: "hallucinated", False: "not flagged", None: "not checked"}[result.hallucinated]
    verdict = {
        "outcome": flag if result.status == "ok" else result.status,
        "scores": _scores(result) | {f"{stage}_fault_rate": int(result.blame == stage) for stage in _STAGES},
        **result.model_dump(mode="json", include={"blame", "reason", "skipped", "claims", "spans", "questions"}),
        "useful_passages": [number for number, use in enumerate(result.passages, 1) if use.useful],
    }
    return Result(
        id="" if case.id is None else str(case.id),
        benchmark="rag",
        prompt=row.question or "",
        gold=list(row.references) or None,
        passages=None if row.passages is None else list(row.passages),
        response=row.response,
        verdict=None if result.error else verdict,
        error=result.error,
    )


def rag_line(result: RagResult) -> Text:
    if result.error:
        return error_line(result.id, result.error)
    scores = ", ".join(f"{name.replace('_', ' ')} {score:.2f}" for name, score in _scores(result).items())
    blame = f"\n  {result.blame} is to blame: {result.reason}" if result.blame else ""
    return Text.assemble(id_prefix(result.id), scores or result.status, (blame, "bold red"))


@dataclass
class RagTally:
    scores: dict[str, Counter[float]] = field(default_factory=lambda: defaultdict(Counter))
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)
    blamed: Counter[str | None] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)  # of the responses that were checked
    hallucinated: int = 0
    failures: Failures = field(default_factory=Failures)
    usage: Usage | None = None

    def add(self, result: RagResult) -> None:
        if result.error:
            self.failures.add(result.error)
            return
        for name, score in _scores(result).items():
            self.scores[name][score] += 1
        self.skipped.update(result.skipped.items())
        self.blamed[result.blame] += 1
        if result.hallucinated is not None:
            self.statuses[result.status] += 1
            self.hallucinated += result.hallucinated

    @property
    def _has_seen_answers(self) -> bool:
        """Without passages, refusals are recognised but answers are not checked, so their share would mislead."""
        return bool(self.statuses["ok"]) or self.statuses.total() == self.blamed.total()

    def metrics(self) -> Metrics:
        return {
            **{name: tallied_mean(self.scores[name]) for name in _MEANINGS},
            "hallucination_rate": rate(self.hallucinated, self.statuses["ok"]),
            **answer_rates(self.statuses if self._has_seen_answers else Counter()),
            **{f"{stage}_fault_rate": rate(self.blamed[stage], self.blamed.total()) for stage in _STAGES},
        }

    def notes(self) -> Iterator[str]:
        for (name, why), count in sorted(self.skipped.items()):
            yield f"{RAG_MEASURES[name].label} is skipped for {counted(count, 'row')}: {why}."

    def lines(self) -> list[str]:
        judged = self.blamed.total()
        return [
            f"{counted(judged + len(self.failures), 'row')}: {judged:,} judged, {len(self.failures):,} failed",
            *(f"{RAG_MEASURES[name].label}: {in_full(estimate)}" for name, estimate in self.metrics().items()),
            *self.notes(),
            *usage_lines(self.usage),
            *self.failures.lines(),
        ]


def _scores(result: RagResult) -> dict[str, float]:
    return {name: score for name in _MEANINGS if (score := getattr(result, name)) is not None}
