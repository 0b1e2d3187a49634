"""Intervals and tests."""

from unfounded.stats.means import mean, mean_of, ratio, rescaled, stratified_mean, tallied_mean, tallied_ratio
from unfounded.stats.rates import UNDEFINED, rate

__all__ = [
    "UNDEFINED",
    "mean",
    "mean_of",
    "rate",
    "ratio",
    "rescaled",
    "stratified_mean",
    "tallied_mean",
    "tallied_ratio",
]
