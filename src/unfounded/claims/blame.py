"""Adding other evidence to what the verifier found."""

import math

from unfounded.claims.verify import Finding
from unfounded.languages.rules.text import Piece


def blame_on(piece: Piece, finding: Finding) -> float:
    """The probability that these words of the hypothesis are wrong, if the statement is."""
    doubts = zip(finding.words, finding.scores.words, strict=True)
    inside = (doubt for word, doubt in doubts if word.piece.start < piece.end and piece.start < word.piece.end)
    return max(inside, default=0.0)


def shifted(probability: float, log_odds: float) -> float:
    """`probability`, after evidence that weighs `log_odds` for it."""
    weighted = probability * math.exp(log_odds)
    return weighted / (weighted + 1 - probability)
