"""The parts of a result that every method makes in the same way."""

from collections.abc import Iterable, Sequence
from typing import Any

from unfounded.judging.steps.split import Statement
from unfounded.languages import Language
from unfounded.models.reasoning import answer_start
from unfounded.records import CheckResult, Claim, Evidence, Label, Row, Span


def unanswered(row: Row, language: Language) -> CheckResult | None:
    """The result of a row whose response is empty or a refusal."""
    answer = row.response[answer_start(row.response) :]
    if not any(map(str.isalnum, answer)):
        return CheckResult.unanswered(row.id, "empty")
    if language.refusals.is_refusal(answer):
        return CheckResult.unanswered(row.id, "refused")
    return None


def claim_of(
    statement: Statement,
    label: Label = "no_claim",
    score: float | None = None,
    evidence: Sequence[Evidence] = (),
    reason: str | None = None,
) -> Claim:
    restated = statement.checkable and statement.hypothesis != statement.text
    return Claim(
        text=statement.text,
        start=statement.start,
        end=statement.end,
        label=label,
        score=score,
        evidence=list(evidence),
        reason=reason,
        statement=statement.hypothesis if restated else None,
    )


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
