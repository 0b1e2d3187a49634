"""The parts of a result that every method makes in the same way."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from unfounded.judging.steps.statement import Statement
from unfounded.models.reasoning import answer_start
from unfounded.records import CheckResult, Claim, Evidence, Label, Row, Span


class Fault(NamedTuple):
    """Words that a rule found wrong."""

    span: Span
    reason: str


def empty(row: Row) -> CheckResult | None:
    """The result of a row whose response has no word after its reasoning."""
    is_empty = not any(map(str.isalnum, row.response[answer_start(row.response) :]))
    return CheckResult.unanswered(row.id, "empty") if is_empty else None


def claim_of(
    statement: Statement,
    label: Label = "no_claim",
    score: float | None = None,
    evidence: Sequence[Evidence] = (),
    reason: str | None = None,
) -> Claim:
    return Claim(
        text=statement.text,
        start=statement.start,
        end=statement.end,
        label=label,
        score=score,
        evidence=list(evidence),
        reason=reason,
    )


def with_faults(spans: Sequence[Span], faults: Sequence[Fault]) -> list[Span]:
    """The span of each fault, and those of `spans` that overlap none of them."""
    kept = [fault.span for fault in faults]
    return kept + [span for span in spans if not any(span.start < own.end and own.start < span.end for own in kept)]


def judged(
    row: Row, claims: Iterable[Claim], spans: Iterable[Span], risk: float, details: dict[str, Any] | None = None
) -> CheckResult:
    """A row is hallucinated exactly when one of its claims is contradicted or unsupported."""
    ordered = sorted(claims, key=lambda claim: claim.start)
    supported = [claim.label == "supported" for claim in ordered if claim.label != "no_claim"]
    return CheckResult(
        id=row.id,
        status="ok",
        hallucinated=not all(supported),
        risk=risk,
        faithfulness=sum(supported) / len(supported) if supported else None,
        claims=ordered,
        spans=sorted(spans, key=lambda span: span.start),
        details=details or {},
    )
