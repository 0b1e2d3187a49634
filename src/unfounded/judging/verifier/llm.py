"""A chat model judges the statements: all of them, or only those that the local detector is unsure of."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from unfounded.errors import InputError
from unfounded.judging.detector import Detector, DetectorOptions
from unfounded.judging.steps import results
from unfounded.judging.steps.ask import RETRY_TEMPLATE
from unfounded.judging.steps.cases import build_cases
from unfounded.judging.steps.citations import false_citations, with_citation_spans
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD, rounded
from unfounded.judging.steps.spans import narrow_to
from unfounded.judging.steps.split import Statement, split_response
from unfounded.judging.verifier.llm_calls import TEMPLATE, LlmVerdict, LlmVerifier, Verdicts
from unfounded.records import CheckResult, Claim, Failure, Row, Span

_SURE = 0.9  # the local detector keeps a claim whose label it gives at least this probability


class LlmDetector(Detector):
    """The judge gives labels, not probabilities: a claim that it judges has a score of 0 or 1."""

    def __init__(self, options: DetectorOptions) -> None:
        if options.judge is None:
            raise InputError("The llm method needs a chat model as its judge. Add, for example, --judge openai:NAME.")
        if options.checkpoint and not options.escalate:
            raise InputError("The llm method uses a checkpoint only with --escalate. Add that, or drop --checkpoint.")
        self._language = options.language
        self._model = options.judge
        self._local = _local_detector(options) if options.escalate else None
        self.concurrency = self._model.concurrency + (self._local.concurrency if self._local else 0)
        default_threshold = self._local.threshold if self._local else DEFAULT_THRESHOLD
        self.threshold = default_threshold if options.threshold is None else options.threshold

    @property
    def signature(self) -> dict[str, Any]:
        return {
            **({**self._local.signature, "escalate_below": _SURE} if self._local else {}),
            "method": "llm",
            "language": self._language.code,
            "judge": self._model.name,
            "prompts": self._language.prompt_hash(TEMPLATE, RETRY_TEMPLATE),
        }

    async def check(self, row: Row) -> CheckResult:
        if unanswered := results.unanswered(row, self._language):
            return unanswered
        local = await self._local.check(row) if self._local else None
        if local and (local.status != "ok" or all(map(self._is_settled, local.claims))):
            return local.model_copy(update={"details": local.details | _escalation(0)})
        kept = {claim.start: claim for claim in local.claims if self._is_settled(claim)} if local else {}

        statements = await asyncio.to_thread(split_response, row.response, row.question, self._language)
        sent = [place for place, said in enumerate(statements) if said.checkable and said.start not in kept]
        verifier = LlmVerifier(self._model, self._language, row, statements)
        verdicts = await verifier.verify(sent)
        if isinstance(verdicts, Failure):
            return CheckResult.failed(row.id, verdicts)

        claims, spans = await asyncio.to_thread(_conclude_all, statements, verdicts, kept, verifier)
        if local:
            spans += [span for span in local.spans if any(c.start <= span.start < c.end for c in kept.values())]
        scores = [claim.score for claim in claims if claim.score is not None]
        if not scores and any(verdict.outcome == "declined" for verdict in verdicts.values()):
            return CheckResult.unanswered(row.id, "refused")
        details = {
            "requests": verifier.requests,
            "source_split": verifier.is_split,
            **(_escalation(len(sent)) if local else {}),
        }
        return results.judged(row, claims, spans, rounded(1 - min(scores, default=1.0)), details)

    def _is_settled(self, claim: Claim) -> bool:
        if claim.score is None:
            return True
        if claim.label == "supported":
            return claim.score >= _SURE
        return 1 - claim.score >= max(_SURE, self.threshold)


def _local_detector(options: DetectorOptions) -> Detector:
    from unfounded.judging.verifier.local import NliDetector  # loads onnxruntime

    return NliDetector(replace(options, judge=None, escalate=False))


def _escalation(claims: int) -> dict[str, Any]:
    return {"escalated": claims > 0, "claims_escalated": claims}


def _conclude_all(
    statements: Sequence[Statement], verdicts: Verdicts, kept: dict[int, Claim], verifier: LlmVerifier
) -> tuple[list[Claim], list[Span]]:
    claims, spans = [], []
    for place, statement in enumerate(statements):
        if place in verdicts:
            claim, marked = _conclude(statement, verdicts[place], verifier.source)
            spans += marked
        else:
            claim = kept.get(statement.start) or results.claim_of(statement)
        claims.append(claim)
    return claims, spans


def _conclude(statement: Statement, verdict: LlmVerdict, source: SourceIndex) -> tuple[Claim, list[Span]]:
    if verdict.outcome == "no_claim" or verdict.outcome == "declined":
        return results.claim_of(statement, reason=verdict.reason or None), []
    # The judge reads claims without their citation marks, so these are checked by rule.
    citations = false_citations(statement, source)
    wrong_words = [] if verdict.outcome == "supported" else _wrong_words(statement, verdict, source)
    spans = with_citation_spans(wrong_words, citations)
    label = "unsupported" if citations and verdict.outcome == "supported" else verdict.outcome
    reason = " ".join(dict.fromkeys([verdict.reason, *(reason for _, reason in citations)])).strip() or None
    return results.claim_of(statement, label, float(label == "supported"), verdict.evidence, reason), spans


def _wrong_words(statement: Statement, verdict: LlmVerdict, source: SourceIndex) -> list[Span]:
    claim = Quotable(statement.hypothesis)
    blamed = [span for words in verdict.wrong_words for span in claim.find(words)]
    return narrow_to(build_cases([statement], source, None)[0], blamed)
