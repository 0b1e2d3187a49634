"""Judge claims against a source with the local encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from unfounded.encoders.nli import DebertaNli, load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD
from unfounded.judging.verifier import calibration, heads
from unfounded.judging.verifier.heads import Scores
from unfounded.judging.verifier.overlap import Word, mark_words
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece
from unfounded.records import Evidence, Label

_DOUBT_OF_A_COPY = 0.002  # people faulted 1 of about 600 copied sentences in the fitting data


@dataclass(frozen=True)
class Finding:
    """What the models make of a case, before any threshold."""

    case: Case
    words: list[Word]
    scores: Scores

    @property
    def fault(self) -> Label:
        """The label that it gets if it is flagged."""
        return "contradicted" if self.scores.conflict >= 0.5 else "unsupported"

    @property
    def evidence(self) -> list[Evidence]:
        return self.case.source.quote(self.case.selection.quoted)

    def blame_on(self, piece: Piece) -> float:
        """The probability that these words of the hypothesis are wrong, if the statement is."""
        doubts = zip(self.words, self.scores.words, strict=True)
        inside = (doubt for word, doubt in doubts if word.piece.start < piece.end and piece.start < word.piece.end)
        return max(inside, default=0.0)


class LocalVerifier:
    """Safe across threads and event loops. A checkpoint with no weights fitted for it gives its own probabilities."""

    def __init__(self, language: Language, checkpoint: str | None = None, threshold: float | None = None) -> None:
        self.threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        self._model = load_nli(checkpoint or language.nli_checkpoint)
        self._heads = heads.load_heads(self._model.checkpoint.fingerprint)
        self._calibration = calibration.load_calibration(self._model.checkpoint.fingerprint, language.code)
        self._fitted = self._heads or self._calibration

    @property
    def is_calibrated(self) -> bool:
        return self._fitted is not None

    @property
    def signature(self) -> dict[str, Any]:
        return {
            "checkpoint": self._model.checkpoint.name,
            "checkpoint_hash": self._model.checkpoint.fingerprint,
            "precision": self._model.precision,
            "weights": self._fitted.about["hash"] if self._fitted else "none (uncalibrated)",
            "threshold": self.threshold,
        }

    async def examine(self, case: Case, claim_count: int) -> Finding:
        """`claim_count` is that of the whole response: of many claims, each is less likely to be the wrong one."""
        return await in_worker(self._examine, case, claim_count)

    def risk(self, doubts: Sequence[float], *, is_across_languages: bool = False) -> float:
        """The probability that any of a response's claims is unfounded."""
        if not doubts:
            return 0.0
        return self._fitted.risk(doubts) if self._fitted and not is_across_languages else max(doubts)

    def _examine(self, case: Case, claim_count: int) -> Finding:
        words = mark_words(case)
        pair = case.selection.premise, case.statement.hypothesis
        if not case.source.units:
            return Finding(case, words, Scores(doubt=1.0, conflict=0.0, words=[1.0] * len(words)))
        if case.is_copy:
            return Finding(case, words, Scores(_DOUBT_OF_A_COPY, conflict=0.0, words=[1.0] * len(words)))
        if self._heads and isinstance(self._model, DebertaNli):
            reading = self._model.read(*pair, heads.PAIR_LAYERS, heads.TOKEN_LAYERS)
            return Finding(case, words, self._heads.score(case, words, reading, claim_count))
        # Across languages only numbers can be compared, so the fitted weights do not apply.
        if self._calibration and not case.is_across_languages and isinstance(self._model, DebertaNli):
            reading = self._model.read(*pair, calibration.LAYERS)
            return Finding(case, words, self._calibration.score(words, reading, claim_count))
        return Finding(case, words, self._uncalibrated_scores(case, words))

    def _uncalibrated_scores(self, case: Case, words: list[Word]) -> Scores:
        """The checkpoint's own verdict. Unless it points at words itself, those that the evidence lacks are blamed."""
        assessment = self._model.assess(case.selection.premise, case.statement.hypothesis, case.question)
        entailment, neutral, contradiction = assessment.inference
        shares_words = not case.is_across_languages
        pointed = [assessment.doubt_between(word.piece.start, word.piece.end) for word in words]
        distant = [float((word.marks.distant and shares_words) or word.marks.distant_quantity) for word in words]
        blamed = next(filter(any, (pointed, distant)), [1.0] * len(words))
        return Scores(1 - entailment, contradiction / max(contradiction + neutral, 1e-9), blamed)
