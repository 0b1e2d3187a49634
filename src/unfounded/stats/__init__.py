"""Intervals and tests."""

from unfounded.stats.means import UNDEFINED, mean, mean_of, ratio, rescaled
from unfounded.stats.rates import rate

__all__ = ["UNDEFINED", "mean", "mean_of", "rate", "ratio", "rescaled"]
