"""Judge statements against a source with the local encoder."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from unfounded.encoders.nli import DebertaNli, larger, load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.judging.detector import DetectorOptions
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD
from unfounded.judging.steps.spans import words_of
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.encoding import encode
from unfounded.judging.verifier.features import mark_matrix, mark_sentences
from unfounded.judging.verifier.marks import Mark
from unfounded.judging.verifier.tagger import Tagger, Tags, load_tagger, probability
from unfounded.judging.verifier.windows import Layout, Token, Window
from unfounded.languages.rules.text import Piece
from unfounded.loop import gather
from unfounded.records import Evidence, Label


@dataclass(frozen=True)
class Finding:
    """What the models make of a statement, before any threshold.

    Attributes:
        doubt: The probability that it is unfounded.
        conflict: The probability that the source contradicts it, if it is.
        words: Each word of the hypothesis, with the probability that it is wrong.
        claims: Whether it asserts anything.
        declines: Whether it declines to answer.
    """

    statement: Statement
    doubt: float
    conflict: float
    words: list[tuple[Piece, float]]
    evidence: list[Evidence]
    claims: bool = True
    declines: bool = False

    @property
    def fault(self) -> Label:
        """The label that it gets if it is flagged."""
        return "contradicted" if self.conflict >= 0.5 else "unsupported"

    def blame_on(self, piece: Piece) -> float:
        """The probability that these words of the hypothesis are wrong."""
        return max(
            (doubt for word, doubt in self.words if word.start < piece.end and piece.start < word.end), default=0
        )


class LocalVerifier:
    """Safe across threads and event loops. A checkpoint with no tagger fitted for it gives its own probabilities."""

    def __init__(self, options: DetectorOptions) -> None:
        own = options.language.nli_checkpoint
        self.threshold = DEFAULT_THRESHOLD if options.threshold is None else options.threshold
        self._model = load_nli(options.checkpoint or (own if options.fast else larger(own)))
        self.tagger = load_tagger(self._model.checkpoint.fingerprint) if isinstance(self._model, DebertaNli) else None

    @property
    def signature(self) -> dict[str, Any]:
        return {
            "checkpoint": self._model.checkpoint.name,
            "checkpoint_hash": self._model.checkpoint.fingerprint,
            "precision": self._model.precision,
            "weights": self.tagger.about["hash"] if self.tagger else "none (uncalibrated)",
            "threshold": self.threshold,
        }

    async def read(self, statements: Sequence[Statement], source: SourceIndex, question: str) -> list[Finding]:
        """A finding for each statement of one response."""
        if self.tagger and isinstance(self._model, DebertaNli):
            findings = await _tag(statements, source, question, self._model, self.tagger)
        else:
            cases = await asyncio.to_thread(build_cases, statements, source, question)
            findings = await gather(in_worker(self._assess, case) for case in cases)
        return findings if source.units else [_without_a_source(finding) for finding in findings]

    async def examine(self, cases: Sequence[Case]) -> list[Finding]:
        """As `read`, for the cases of one response."""
        return await self.read([case.statement for case in cases], cases[0].source, cases[0].question) if cases else []

    def risk(self, doubts: Sequence[float]) -> float:
        """The probability that any of a response's statements is unfounded."""
        return self.tagger.risk(doubts) if self.tagger else max(doubts, default=0.0)

    def _assess(self, case: Case) -> Finding:
        """The checkpoint's own verdict. Unless it points at words itself, those that the evidence lacks are blamed."""
        statement, language = case.statement, case.source.language
        assessment = self._model.assess(case.selection.premise, statement.hypothesis, case.question)
        best = case.source.premise(case.selection.quoted[:1])
        # A model that was trained on single sentences can lose even a copy among others.
        if assessment.inference.entailment < 0.5 and best not in ("", case.selection.premise):
            alone = self._model.assess(best, statement.hypothesis, case.question)
            assessment = alone if alone.inference.entailment >= 0.5 else assessment
        entailment, neutral, contradiction = assessment.inference
        words, known = words_of(statement, language), set(language.text.terms(case.selection.premise))
        pointed = [assessment.doubt_between(word.start, word.end) for word in words]
        lacking = [float(not known.issuperset(language.text.terms(word.text))) for word in words]
        blamed = next(filter(any, (pointed, lacking)), [1.0] * len(words))
        conflict = contradiction / max(contradiction + neutral, 1e-9)
        evidence = case.source.quote(case.selection.quoted)
        return Finding(statement, 1 - entailment, conflict, list(zip(words, blamed, strict=True)), evidence)


async def _tag(
    statements: Sequence[Statement], source: SourceIndex, question: str, model: DebertaNli, tagger: Tagger
) -> list[Finding]:
    def prepare() -> tuple[Layout, list[list[Mark]]]:
        layout = Layout(statements, source, question, model.tokenizer)
        return layout, mark_sentences(layout)

    def tag(window: Window) -> Tags:
        matrix = mark_matrix(window, marks, tagger.about["marks"])
        return tagger.tag(encode(window, model), matrix, [token.sentence for token in window.tokens])

    layout, marks = await asyncio.to_thread(prepare)
    tags = await gather(in_worker(tag, window) for window in layout.windows)
    return await asyncio.to_thread(findings_from, layout, tags)


def findings_from(layout: Layout, tags: Sequence[Tags]) -> list[Finding]:
    """`tags` are those of the layout's windows. Of a sentence that runs over several, the worst part counts."""
    tokens: list[list[tuple[Token, float]]] = [[] for _ in layout.sentences]
    wholes = np.zeros((len(layout.sentences), 4), np.float32)
    for window, own in zip(layout.windows, tags, strict=True):
        for token, doubt in zip(window.tokens, probability(own.tokens).tolist(), strict=True):
            tokens[token.sentence].append((token, doubt))
        places = list(dict.fromkeys(token.sentence for token in window.tokens))
        wholes[places] = np.maximum(wholes[places], probability(own.sentences))
    findings = []
    for statement, selection, tagged, whole in zip(layout.sentences, layout.selections, tokens, wholes, strict=True):
        doubt, conflict, claims, declines = whole.tolist()
        words = [
            (word, max((own for token, own in tagged if token.start < word.end and word.start < token.end), default=0))
            for word in words_of(statement, layout.source.language)
        ]
        evidence = layout.source.quote(selection.quoted)
        findings.append(Finding(statement, doubt, conflict, words, evidence, claims >= 0.5, declines >= 0.5))
    return findings


def _without_a_source(finding: Finding) -> Finding:
    if not finding.claims:
        return replace(finding, doubt=0.0)
    return replace(finding, doubt=1.0, conflict=0.0, words=[(word, 1.0) for word, _ in finding.words])
