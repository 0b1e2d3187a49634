"""Arithmetic on the probabilities that every method reports. A doubt is the probability of being unfounded."""

import math
from collections.abc import Sequence

DEFAULT_THRESHOLD = 0.5
_DIGITS = 4


def rounded(score: float) -> float:
    """As results give it."""
    return round(score, _DIGITS)


def shifted(probability: float, log_odds: float) -> float:
    """`probability`, after evidence that weighs `log_odds` for it."""
    weighted = probability * math.exp(log_odds)
    return weighted / (weighted + 1 - probability)


def least_flagged(doubts: Sequence[float], risk: float, threshold: float) -> float:
    """The doubt from which a response's claims are flagged: none of a sound response's, at least one of another's.

    Small doubts can add up to a flagged response. The worst of them then stands for it.
    """
    return min(threshold, max(doubts)) if doubts and risk >= threshold else math.inf
