"""The default method: each statement against its evidence, by the local encoder and the heads fitted on it."""

import asyncio
from dataclasses import replace
from functools import lru_cache
from typing import Any

from unfounded import progress
from unfounded.encoders.runtime import thread_count
from unfounded.judging.detector import Detector, DetectorOptions, refuse_judge
from unfounded.judging.steps import results
from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.citations import FalseCitation, false_citations, with_citation_spans
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.scores import least_flagged, rounded
from unfounded.judging.steps.spans import narrow
from unfounded.judging.steps.split import Statement, split_response
from unfounded.judging.verifier.reasoning import Step, mark_steps, read_steps, review_steps
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.loop import gather
from unfounded.records import CheckResult, Claim, Row, Span

_DOUBT_OF_A_FALSE_CITATION = 0.9  # set, not fitted: no labelled set marks citations
# "Why did it burn down?" takes a fire for granted. Set so that no question is flagged at the default threshold.
_MOST_RISK_OF_QUESTIONS = 0.45


class NliDetector(Detector):
    def __init__(self, options: DetectorOptions) -> None:
        refuse_judge(options, "nli")
        self._language = options.language
        self._verifier = LocalVerifier(options.language, options.checkpoint, options.threshold)
        # Rows that follow each other often share their source.
        self._indexed = lru_cache(maxsize=4)(lambda passages: SourceIndex(passages, options.language))
        self.threshold = self._verifier.threshold
        self.concurrency = 2 * thread_count()
        if not self._verifier.is_calibrated:
            progress.note(
                f"No weights are fitted for {self.signature['checkpoint']} in {self._language.name}, so its risks are "
                "not calibrated. `unfounded validate` suggests a threshold from rows that you have labelled."
            )

    @property
    def signature(self) -> dict[str, Any]:
        return {"method": "nli", "language": self._language.code, **self._verifier.signature}

    async def check(self, row: Row) -> CheckResult:
        if unanswered := results.unanswered(row, self._language):
            return unanswered
        statements, cases, steps = await asyncio.to_thread(self._prepare, row)
        findings = await gather(self._verifier.examine(case, len(cases)) for case in cases)
        findings = await review_steps(steps, findings, self._verifier)
        citations = [false_citations(case.statement, case.source) for case in cases]
        doubts = [
            max(finding.scores.doubt, _DOUBT_OF_A_FALSE_CITATION if miscited else 0.0)
            for finding, miscited in zip(findings, citations, strict=True)
        ]
        only_asks = all(case.statement.asks for case in cases)
        is_across = any(case.is_across_languages for case in cases)
        risk = self._verifier.risk(doubts, is_across_languages=is_across)
        risk = rounded(risk * (_MOST_RISK_OF_QUESTIONS if only_asks else 1))
        least = least_flagged(doubts, risk, self.threshold)

        claims: list[Claim] = []
        spans: list[Span] = []
        for finding, doubt, miscited in zip(findings, doubts, citations, strict=True):
            claim, marked = _conclude(finding, doubt, miscited, least)
            claims.append(claim)
            spans += marked
        claims, spans, details = mark_steps(steps, claims, spans)
        claims += [results.claim_of(statement) for statement in statements if not statement.checkable]
        if self._language.is_multilingual:
            details |= {"language": self._language.code, "calibrated": self._verifier.is_calibrated and not is_across}
        return results.judged(row, claims, spans, risk, details)

    def _prepare(self, row: Row) -> tuple[list[Statement], list[Case], dict[int, Step]]:
        statements = split_response(row.response, row.question, self._language)
        if not any(statement.checkable for statement in statements):  # then read what its questions take for granted
            statements = [replace(statement, checkable=statement.asks) for statement in statements]
        cases = build_cases(statements, self._indexed(row.passages), row.question)
        return statements, cases, read_steps(cases)


def _conclude(finding: Finding, doubt: float, citations: list[FalseCitation], least: float) -> tuple[Claim, list[Span]]:
    """`least` is the doubt from which a claim of this response is flagged."""
    statement, score = finding.case.statement, rounded(1 - doubt)
    if doubt < least and statement.asks:
        return results.claim_of(replace(statement, checkable=False)), []
    if doubt < least:
        return results.claim_of(statement, "supported", score, finding.evidence), []
    is_wrong_itself = finding.scores.doubt >= least
    wrong_words = narrow(statement, finding.words, finding.scores.words) if is_wrong_itself else []
    label = finding.fault if is_wrong_itself else "unsupported"
    reason = " ".join(dict.fromkeys(citation.reason for citation in citations)) or None
    return results.claim_of(statement, label, score, finding.evidence, reason), with_citation_spans(
        wrong_words, citations
    )
