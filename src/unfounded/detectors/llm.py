"""A chat model judges the statements: all of them, or only those that the local detector is unsure of."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from unfounded.claims import hearing
from unfounded.claims.ask import RETRY_TEMPLATE
from unfounded.claims.cases import open_cases
from unfounded.claims.citations import false_citations
from unfounded.claims.evidence import SourceIndex
from unfounded.claims.hearing import Hearing, Ruling, Rulings
from unfounded.claims.overlap import mark_words
from unfounded.claims.quotes import Quotable
from unfounded.claims.spans import narrow
from unfounded.claims.split import Statement, split_response
from unfounded.detectors import results
from unfounded.detectors.base import Detector, DetectorOptions
from unfounded.errors import InputError
from unfounded.records import CheckResult, Claim, Failure, Row, Span

SURE = 0.9  # the local detector keeps a claim whose label it gives at least this probability

_THRESHOLD = 0.5
_DIGITS = 4


class LlmDetector(Detector):
    """The judge gives labels, not probabilities: a claim that it rules on has a score of 0 or 1."""

    def __init__(self, options: DetectorOptions) -> None:
        if options.judge is None:
            raise InputError("The llm method needs a chat model as its judge. Add, for example, --judge openai:NAME.")
        if options.checkpoint and not options.escalate:
            raise InputError("The llm method uses a checkpoint only with --escalate. Add that, or drop --checkpoint.")
        self._language = options.language
        self._model = options.judge
        self._local = _local_detector(options) if options.escalate else None
        self.concurrency = self._model.concurrency + (self._local.concurrency if self._local else 0)
        default_threshold = self._local.threshold if self._local else _THRESHOLD
        self.threshold = default_threshold if options.threshold is None else options.threshold

    @property
    def signature(self) -> dict[str, Any]:
        return {
            **({**self._local.signature, "escalate_below": SURE} if self._local else {}),
            "method": "llm",
            "language": self._language.code,
            "judge": self._model.name,
            "prompts": self._language.prompt_hash(hearing.TEMPLATE, RETRY_TEMPLATE),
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
        court = Hearing(self._model, self._language, row, statements)
        rulings = await court.rule_on(sent)
        if isinstance(rulings, Failure):
            return CheckResult.failed(row.id, rulings)

        claims, spans = await asyncio.to_thread(_conclude_all, statements, rulings, kept, court)
        if local:
            spans += [span for span in local.spans if any(c.start <= span.start < c.end for c in kept.values())]
        scores = [claim.score for claim in claims if claim.score is not None]
        if not scores and any(ruling.outcome == "declined" for ruling in rulings.values()):
            return CheckResult.unanswered(row.id, "refused")
        details = {
            "requests": court.requests,
            "source_split": court.is_split,
            **(_escalation(len(sent)) if local else {}),
        }
        return results.judged(row, claims, spans, round(1 - min(scores, default=1.0), _DIGITS), details)

    def _is_settled(self, claim: Claim) -> bool:
        if claim.score is None:
            return True
        if claim.label == "supported":
            return claim.score >= SURE
        return 1 - claim.score >= max(SURE, self.threshold)


def _local_detector(options: DetectorOptions) -> Detector:
    from unfounded.detectors.nli import NliDetector  # loads onnxruntime

    return NliDetector(replace(options, judge=None, escalate=False))


def _escalation(claims: int) -> dict[str, Any]:
    return {"escalated": claims > 0, "claims_escalated": claims}


def _conclude_all(
    statements: Sequence[Statement], rulings: Rulings, kept: dict[int, Claim], court: Hearing
) -> tuple[list[Claim], list[Span]]:
    claims, spans = [], []
    for place, statement in enumerate(statements):
        if place in rulings:
            claim, marked = _conclude(statement, rulings[place], court.source)
            spans += marked
        else:
            claim = kept.get(statement.start) or results.claim_of(statement)
        claims.append(claim)
    return claims, spans


def _conclude(statement: Statement, ruling: Ruling, source: SourceIndex) -> tuple[Claim, list[Span]]:
    if ruling.outcome == "no_claim" or ruling.outcome == "declined":
        return results.claim_of(statement, reason=ruling.reason or None), []
    # The judge reads claims without their citation marks, so these are checked by rule.
    citations = list(false_citations(statement, source))
    spans = [Span(start=piece.start, end=piece.end, kind="citation", text=piece.text) for piece, _ in citations]
    if ruling.outcome != "supported":
        narrowed = _wrong_words(statement, ruling, source)
        spans += [span for span in narrowed if not any(span.start < c.end and c.start < span.end for c in spans)]
    label = "unsupported" if citations and ruling.outcome == "supported" else ruling.outcome
    reason = " ".join(dict.fromkeys([ruling.reason, *(reason for _, reason in citations)])).strip() or None
    return results.claim_of(statement, label, float(label == "supported"), ruling.evidence, reason), spans


def _wrong_words(statement: Statement, ruling: Ruling, source: SourceIndex) -> list[Span]:
    """The words that the judge blames. Where it names none that are in the claim, all of them."""
    claim = Quotable(statement.hypothesis)
    blamed = [span for words in ruling.wrong_words for span in claim.find(words)]
    words = mark_words(open_cases([statement], source, None)[0])
    doubts = [float(any(start < word.piece.end and word.piece.start < end for start, end in blamed)) for word in words]
    return narrow(statement, words, doubts)
