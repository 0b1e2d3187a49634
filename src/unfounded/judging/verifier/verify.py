"""Judge statements against a source with the local encoder."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from unfounded import progress
from unfounded.encoders.nli import DebertaNli, larger, load_nli
from unfounded.encoders.runtime import Floats, in_worker
from unfounded.errors import InputError
from unfounded.judging.detector import DetectorOptions
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD
from unfounded.judging.steps.spans import words_of
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.encoding import encode
from unfounded.judging.verifier.features import mark_matrix, mark_sentences
from unfounded.judging.verifier.marks import Mark
from unfounded.judging.verifier.quotation import backing, conflicting, nearest
from unfounded.judging.verifier.tagger import Tagger, Tags, load_tagger, probability
from unfounded.judging.verifier.tuning import Tuning
from unfounded.judging.verifier.windows import Layout, Token, Window
from unfounded.languages import Language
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
        features: What the tagger read its doubt from, for `tune`.
    """

    statement: Statement
    doubt: float
    conflict: float
    words: list[tuple[Piece, float]]
    evidence: list[Evidence]
    claims: bool = True
    declines: bool = False
    features: Floats | None = field(default=None, compare=False, repr=False)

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
    """Safe across threads and event loops.

    A checkpoint with no tagger fitted for it gives its own probabilities. It cannot tell a claim from small talk, or
    read a bare answer with its question, so the language's base-size encoder does those two things for it.
    """

    def __init__(self, options: DetectorOptions) -> None:
        own = options.language.nli_checkpoint
        self.model = load_nli(options.checkpoint or (own if options.fast else larger(own)))
        self.tagger = load_tagger(self.model.checkpoint.fingerprint) if isinstance(self.model, DebertaNli) else None
        self._tuning = _tuning_for(options, self.model.checkpoint.name, self.tagger)
        usual = self._tuning.threshold if self._tuning else DEFAULT_THRESHOLD
        self.threshold = usual if options.threshold is None else options.threshold
        is_alone = self.tagger or options.checkpoint is None
        self._sorter = None if is_alone else LocalVerifier(DetectorOptions(options.language, fast=True))

    @property
    def signature(self) -> dict[str, Any]:
        return {
            "checkpoint": self.model.checkpoint.name,
            "checkpoint_hash": self.model.checkpoint.fingerprint,
            "precision": self.model.precision,
            "weights": self.tagger.about["hash"] if self.tagger else "none (uncalibrated)",
            **({"tuned": self._tuning.hash} if self._tuning else {}),
            "threshold": self.threshold,
            **({"small_talk": self._sorter.signature["weights"]} if self._sorter else {}),
        }

    async def read(
        self, statements: Sequence[Statement], source: SourceIndex, question: str, earlier: str = ""
    ) -> list[Finding]:
        """A finding for each statement of one response. `earlier` is as in a `Row`."""
        if self.tagger and isinstance(self.model, DebertaNli):
            findings = await _tag(statements, source, question, earlier, self.model, self.tagger)
        else:
            findings = await self._assess_all(statements, source, question)
        if not source.units:
            return [_without_a_source(finding) for finding in findings]
        findings = list(map(self._tuned, findings))
        return [replace(each, conflict=0.0) if _blames_a_rounding(each, source.language) else each for each in findings]

    async def examine(self, cases: Sequence[Case]) -> list[Finding]:
        """As `read`, for the cases of one response."""
        return await self.read([case.statement for case in cases], cases[0].source, cases[0].question) if cases else []

    def asserts(self, finding: Finding) -> bool:
        """What is doubted is a claim, whatever it sounds like."""
        return finding.claims or finding.doubt >= self.threshold

    def risk(self, doubts: Sequence[float]) -> float:
        """The probability that any of a response's statements is unfounded."""
        return self.tagger.risk(doubts) if self.tagger else max(doubts, default=0.0)

    def _tuned(self, finding: Finding) -> Finding:
        """Small talk is left alone, since the labelled rows may have had none."""
        if not (self._tuning and self._tuning.weights and finding.claims) or finding.features is None:
            return finding
        return replace(finding, doubt=self._tuning.corrected(finding.doubt, finding.features))

    async def _assess_all(self, statements: Sequence[Statement], source: SourceIndex, question: str) -> list[Finding]:
        async def assess(case: Case, tagged: Finding | None) -> Finding:
            if tagged and not (tagged.claims or tagged.doubt >= DEFAULT_THRESHOLD):
                return replace(tagged, doubt=0.0)
            return tagged if tagged and case.is_bare_answer else await in_worker(self._assess, case)

        cases = await asyncio.to_thread(build_cases, statements, source, question)
        tagged = await self._sorter.read(statements, source, question) if self._sorter else []
        return await gather(assess(*pair) for pair in zip_longest(cases, tagged))

    def _assess(self, case: Case) -> Finding:
        """The checkpoint's own verdict. Unless it points at words itself, those that the evidence lacks are blamed."""
        statement, language, (claim, places) = case.statement, case.source.language, case.alone
        assessment = self.model.assess(case.selection.premise, claim, case.question)
        best = case.source.premise(case.selection.quoted[:1])
        # A model that was trained on single sentences can lose even a copy among others.
        if assessment.inference.entailment < 0.5 and best not in ("", case.selection.premise):
            alone = self.model.assess(best, claim, case.question)
            assessment = alone if alone.inference.entailment >= 0.5 else assessment
        entailment, neutral, contradiction = assessment.inference
        words, known = words_of(statement, language), set(language.text.terms(case.selection.premise))
        pointed = [assessment.doubt_between(places[word.start], places[word.end - 1] + 1) for word in words]
        lacking = [float(not known.issuperset(language.text.terms(word.text))) for word in words]
        blamed = next(filter(any, (pointed, lacking)), [1.0] * len(words))
        conflict = contradiction / max(contradiction + neutral, 1e-9)
        evidence = case.source.quote(case.selection.quoted)
        return Finding(statement, 1 - entailment, conflict, list(zip(words, blamed, strict=True)), evidence)


def _tuning_for(options: DetectorOptions, checkpoint: str, tagger: Tagger | None) -> Tuning | None:
    if (tuning := options.weights) is None:
        return None
    if tuning.language != options.language.code:
        progress.note(f"--weights is for --lang {tuning.language}. Rows in {options.language.name} are not tuned.")
        return None
    if tagger and tagger.about["hash"] == tuning.shipped:
        return tuning
    if tuning.checkpoint == checkpoint:
        raise InputError("--weights was tuned on another release's detector. Run unfounded tune again.")
    fix = "Give --fast to both tune and this command, or to neither."
    raise InputError(f"--weights was tuned on {tuning.checkpoint}, and does not fit {checkpoint}. {fix}")


async def _tag(
    statements: Sequence[Statement], source: SourceIndex, question: str, earlier: str, model: DebertaNli, tagger: Tagger
) -> list[Finding]:
    def prepare() -> tuple[Layout, list[list[Mark]]]:
        layout = Layout(statements, source, question, model.tokenizer)
        said = read_answer(earlier, source.language)
        return layout, mark_sentences(layout, Layout(said, source, question, model.tokenizer) if said else None)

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
    features: dict[int, Floats] = {}
    for window, own in zip(layout.windows, tags, strict=True):
        for token, doubt in zip(window.tokens, probability(own.tokens).tolist(), strict=True):
            tokens[token.sentence].append((token, doubt))
        places = list(dict.fromkeys(token.sentence for token in window.tokens))
        for at, place in enumerate(places):
            if own.features is not None and probability(own.sentences)[at, 0] >= wholes[place, 0]:
                features[place] = own.features[at]
        wholes[places] = np.maximum(wholes[places], probability(own.sentences))
    findings = []
    for place, (statement, tagged) in enumerate(zip(layout.sentences, tokens, strict=True)):
        doubt, conflict, claims, declines = wholes[place].tolist()
        words = [
            (word, max((own for token, own in tagged if token.start < word.end and word.start < token.end), default=0))
            for word in words_of(statement, layout.source.language)
        ]
        if doubt < 0.5 or not words:
            evidence = backing(layout, place)
        else:
            blamed = max(words, key=lambda each: each[1])[0]
            evidence = (conflicting if conflict >= 0.5 else nearest)(layout, place, blamed)
        findings.append(
            Finding(statement, doubt, conflict, words, evidence, claims >= 0.5, declines >= 0.5, features.get(place))
        )
    return findings


def _blames_a_rounding(finding: Finding, language: Language) -> bool:
    """Whether the likeliest wrong word is a figure that rounds one of the evidence's. Such evidence is no conflict."""
    word, rules = max(finding.words, key=lambda each: each[1])[0], language.quantities
    return any(
        stated.kind == "number" and stated.value != known.value and rules.agree(stated, known)
        for stated in (rules.find(finding.statement.hypothesis) if finding.fault == "contradicted" else ())
        if stated.start < word.end and word.start < stated.end
        for quotation in finding.evidence
        for known in rules.find(quotation.text)
    )


def _without_a_source(finding: Finding) -> Finding:
    if not finding.claims:
        return replace(finding, doubt=0.0, features=None)
    return replace(finding, doubt=1.0, conflict=0.0, features=None, words=[(word, 1.0) for word, _ in finding.words])
