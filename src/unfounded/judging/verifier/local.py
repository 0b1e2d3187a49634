"""The default method: the whole answer against its evidence, by the local encoder and the tagger fitted on it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from unfounded import progress
from unfounded.encoders.runtime import thread_count
from unfounded.judging.detector import Detector, DetectorOptions, refuse_judge
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps import results
from unfounded.judging.steps.citations import false_citations
from unfounded.judging.steps.scores import least_flagged, rounded
from unfounded.judging.steps.spans import narrow
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_row
from unfounded.judging.verifier.reasoning import false_equations, mark_conclusions
from unfounded.judging.verifier.unit_slips import unit_slips
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.records import CheckResult, Claim, Row, Span

SURE = 0.85  # a verdict that is less likely than this is one for a chat judge to review


class NliDetector(Detector):
    def __init__(self, options: DetectorOptions) -> None:
        refuse_judge(options, "nli")
        self._language = options.language
        self._verifier = LocalVerifier(options)
        # Rows that follow each other often share their source.
        self._indexed = lru_cache(maxsize=4)(lambda passages: SourceIndex(passages, options.language))
        self.threshold = self._verifier.threshold
        self.concurrency = 2 * thread_count()
        tagger = self._verifier.tagger
        self._is_calibrated = tagger is not None and self._language.code in tagger.about["languages"]
        if not self._is_calibrated:
            progress.note(
                f"No weights are fitted for {self.signature['checkpoint']} in {self._language.name}, so its risks are "
                "not calibrated. `unfounded validate` suggests a threshold from rows that you have labelled."
            )

    @property
    def signature(self) -> dict[str, Any]:
        return {"method": "nli", "language": self._language.code, **self._verifier.signature}

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        statements = await asyncio.to_thread(read_row, row, self._language)
        source = await asyncio.to_thread(self._indexed, row.passages)
        findings = await self._verifier.read(statements, source, row.question or "", row.earlier)
        return await asyncio.to_thread(self._result, row, statements, findings, source)

    def _result(
        self, row: Row, statements: list[Statement], findings: list[Finding], source: SourceIndex
    ) -> CheckResult:
        claims, spans, risk = conclude(findings, source, row.question or "", self._verifier.risk, self.threshold)
        if any(finding.declines for finding in findings) and all(claim.label == "no_claim" for claim in claims):
            return CheckResult.unanswered(row.id, "refused")
        spans, details = mark_conclusions(claims, spans, self._language)
        if min(1 - SURE, self.threshold) <= risk < max(SURE, self.threshold):
            details["unsure"] = True
        if self._language.is_multilingual:
            is_across = any(source.is_foreign_to(statement.hypothesis) for statement in statements)
            details |= {"language": self._language.code, "calibrated": self._is_calibrated and not is_across}
        return results.judged(row, claims, spans, risk, details)


def conclude(
    findings: Sequence[Finding],
    source: SourceIndex,
    question: str,
    combine: Callable[[Sequence[float]], float],
    threshold: float,
) -> tuple[list[Claim], list[Span], float]:
    """The claims, the spans and the risk. A false citation, equation or unit is computed, and leaves no doubt."""
    asked = source.language.quantities.find(question)
    computed = [
        [
            *false_citations(each.statement, source),
            *false_equations(each.statement, source, question),
            *unit_slips(each.statement, source, asked),
        ]
        for each in findings
    ]
    doubts = [1.0 if faults else finding.doubt for finding, faults in zip(findings, computed, strict=True)]
    risk = rounded(combine(doubts))
    least = least_flagged(doubts, risk, threshold)
    claims, spans = [], []
    for finding, doubt, faults in zip(findings, doubts, computed, strict=True):
        statement, score = finding.statement, rounded(1 - doubt)
        if doubt < least:
            verdict = ("supported", score, finding.evidence) if finding.claims else ()
            claims.append(results.claim_of(statement, *verdict))
            continue
        is_wrong_itself = finding.doubt >= min(least, threshold)
        label = finding.fault if is_wrong_itself else "unsupported"
        label = "contradicted" if any(fault.span.kind in ("reasoning", "number") for fault in faults) else label
        reason = " ".join(dict.fromkeys(fault.reason for fault in faults)) or None
        claims.append(results.claim_of(statement, label, score, finding.evidence, reason))
        marked = narrow(statement, finding.words, source.language, finding.conflict) if is_wrong_itself else []
        spans += results.with_faults(marked, faults)
    return claims, spans, risk
