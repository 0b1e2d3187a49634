"""A chat model judges an answer as it was written: every row, or only those that the local detector is unsure of."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from unfounded.errors import InputError
from unfounded.judging.detector import Detector, DetectorOptions
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps import results
from unfounded.judging.steps.ask import RETRY_TEMPLATE
from unfounded.judging.steps.citations import false_citations
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD
from unfounded.judging.steps.spans import narrow_to
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_row
from unfounded.judging.verifier.llm_calls import TEMPLATE, LlmVerdict, LlmVerifier, Verdicts
from unfounded.judging.verifier.local import SURE, NliDetector
from unfounded.records import CheckResult, Claim, Failure, Row, Span


class LlmDetector(Detector):
    """The judge gives labels, not probabilities: a claim that it judges has a score of 0 or 1."""

    def __init__(self, options: DetectorOptions) -> None:
        if options.judge is None:
            raise InputError("The llm method needs a chat model as its judge. Add, for example, --judge openai:NAME.")
        if options.checkpoint and not options.escalate:
            raise InputError("The llm method uses a checkpoint only with --escalate. Add that, or drop --checkpoint.")
        self._language = options.language
        self._model = options.judge
        self._local = NliDetector(replace(options, judge=None, escalate=False)) if options.escalate else None
        self.concurrency = self._model.concurrency + (self._local.concurrency if self._local else 0)
        self.threshold = DEFAULT_THRESHOLD if options.threshold is None else options.threshold

    @property
    def signature(self) -> dict[str, Any]:
        return {
            **({**self._local.signature, "escalate_below": SURE} if self._local else {}),
            "method": "llm",
            "language": self._language.code,
            "judge": self._model.name,
            "prompts": self._language.prompt_hash(TEMPLATE, RETRY_TEMPLATE),
        }

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        if self._local and "unsure" not in (local := await self._local.check(row)).details:
            return local.model_copy(update={"details": local.details | _escalation(0)})
        statements = await asyncio.to_thread(read_row, row, self._language)
        verifier = LlmVerifier(self._model, self._language, row, statements)
        verdicts = await verifier.verify(range(len(statements)))
        if isinstance(verdicts, Failure):
            return CheckResult.failed(row.id, verdicts)

        claims, spans = await asyncio.to_thread(_conclude_all, statements, verdicts, verifier)
        escalation = _escalation(len(statements)) if self._local else {}
        scores = [claim.score for claim in claims if claim.score is not None]
        if not scores and any(verdict.outcome == "declined" for verdict in verdicts.values()):
            return CheckResult.unanswered(row.id, "refused").model_copy(update={"details": escalation})
        details = {"requests": verifier.requests, "source_split": verifier.is_split, **escalation}
        return results.judged(row, claims, spans, 1 - min(scores, default=1.0), details)


def _escalation(claims: int) -> dict[str, Any]:
    return {"escalated": claims > 0, "claims_escalated": claims}


def _conclude_all(
    statements: Sequence[Statement], verdicts: Verdicts, verifier: LlmVerifier
) -> tuple[list[Claim], list[Span]]:
    concluded = [_conclude(statement, verdicts[place], verifier.source) for place, statement in enumerate(statements)]
    return [claim for claim, _ in concluded], [span for _, spans in concluded for span in spans]


def _conclude(statement: Statement, verdict: LlmVerdict, source: SourceIndex) -> tuple[Claim, list[Span]]:
    if verdict.outcome == "no_claim" or verdict.outcome == "declined":
        return results.claim_of(statement, reason=verdict.reason or None), []
    citations = false_citations(statement, source)
    blamed = [span for words in verdict.wrong_words for span in Quotable(statement.text).find(words)]
    wrong_words = [] if verdict.outcome == "supported" else narrow_to(statement, blamed, source.language)
    label = "unsupported" if citations and verdict.outcome == "supported" else verdict.outcome
    reason = " ".join(dict.fromkeys([verdict.reason, *(each.reason for each in citations)])).strip() or None
    claim = results.claim_of(statement, label, float(label == "supported"), verdict.evidence, reason)
    return claim, results.with_faults(wrong_words, citations)
