"""Factuality: a response against a corpus, where the other methods check it against a source of its own."""

from collections import Counter
from typing import Any

from unfounded.corpus import Corpus
from unfounded.encoders.runtime import thread_count
from unfounded.errors import InputError
from unfounded.judging.detector import Detector, DetectorOptions
from unfounded.judging.facts.checker import FactChecker
from unfounded.judging.facts.llm import LlmFactChecker
from unfounded.judging.facts.local import LocalFactChecker
from unfounded.judging.facts.lookup import Scope
from unfounded.judging.steps import results
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD, rounded
from unfounded.records import CheckResult, Claim, Failure, Row, Span


class CorpusDetector(Detector):
    """A claim is `contradicted` where the corpus disagrees, and `unsupported` where it is silent.

    A row whose question is the title of a document, as FActScore's `topic` is, is checked against that document alone.
    """

    def __init__(self, options: DetectorOptions, *, corpus: Corpus) -> None:
        if options.escalate:
            raise InputError("--escalate does not work with --corpus. Use --judge alone, or neither.")
        if options.judge and (options.checkpoint or options.threshold is not None):
            raise InputError(
                "With --corpus, a --judge gives the verdicts itself. Leave out --checkpoint and --threshold."
            )
        self._language = options.language
        self._corpus = corpus
        self._checker: FactChecker = (
            LlmFactChecker(options.judge, options.language) if options.judge else LocalFactChecker(options)
        )
        self.threshold = DEFAULT_THRESHOLD if options.threshold is None else options.threshold
        self.concurrency = options.judge.concurrency if options.judge else 2 * thread_count()

    @property
    def signature(self) -> dict[str, Any]:
        corpus = {"corpus": self._corpus.name, "corpus_hash": self._corpus.fingerprint}
        return {"method": "corpus", "language": self._language.code, **corpus, **self._checker.signature}

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        document = self._corpus.find(row.question) if row.question else None
        scope = Scope(topic=document.title if document else None)
        checked = await self._checker.check(row.response, row.question, scope, self._corpus)
        if isinstance(checked, Failure):
            return CheckResult.failed(row.id, checked)
        claims = checked.claims
        if checked.declines and all(claim.label == "no_claim" for claim in claims):
            return CheckResult.unanswered(row.id, "refused")
        risk = 1 - min((claim.score for claim in claims if claim.score is not None), default=1.0)
        labels = Counter(claim.label for claim in claims)
        details = {"corpus_disagrees": labels["contradicted"], "corpus_silent": labels["unsupported"]}
        return results.judged(row, claims, _spans(claims, row.response), rounded(risk), details)


def _spans(claims: list[Claim], response: str) -> list[Span]:
    """The words of the claims that failed, joined where they overlap."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted((c.start, c.end) for c in claims if c.label in ("contradicted", "unsupported")):
        if merged and start < merged[-1][1]:
            start, last_end = merged.pop()
            end = max(end, last_end)
        merged.append((start, end))
    return [Span(start=start, end=end, kind="other", text=response[start:end]) for start, end in merged]
