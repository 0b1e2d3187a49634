"""Means and ratios, with seeded bootstrap intervals: the same values always give the same interval."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from unfounded.records import Estimate
from unfounded.stats.rates import rate

Bounds = tuple[float, float]
Floats = NDArray[np.float64]

UNDEFINED = Estimate(value=None, low=None, high=None, n=0)

_RESAMPLES = 2000
_CELLS_AT_ONCE = 2_000_000


def mean(values: Sequence[float], bounds: Bounds | None = None) -> Estimate:
    """The mean, with a percentile bootstrap interval. One value has no interval.

    Give `bounds` for values that cannot leave a range, such as (0, 1). A bootstrap sees no doubt in a few values
    that happen to agree; with bounds, the interval leaves room for a kind of value that n draws could have missed.
    """
    return ratio(values, [1.0] * len(values), bounds)


def ratio(numerators: Sequence[float], denominators: Sequence[float], bounds: Bounds | None = None) -> Estimate:
    """`sum(numerators) / sum(denominators)`, one pair for each cluster, such as the sentences of one response.

    Whole clusters are resampled, since their members go wrong together. `n` counts the clusters that have members.
    """
    pairs = sorted(pair for pair in zip(numerators, denominators, strict=True) if pair[1])
    if not pairs:
        return UNDEFINED
    tops, bottoms = np.array(pairs, dtype=np.float64).T
    value, n = math.fsum(tops) / math.fsum(bottoms), len(pairs)
    if n == 1 and bounds is None:
        return Estimate(value=value, low=None, high=None, n=1)
    resampled = _resample(n, lambda rows: tops[rows].sum(axis=1) / bottoms[rows].sum(axis=1))
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    if bounds is not None:
        unseen = rate(0, n).high or 0.0
        low = max(bounds[0], min(low, value - unseen * (value - bounds[0])))
        high = min(bounds[1], max(high, value + unseen * (bounds[1] - value)))
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=n)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The unweighted mean of independent estimates, undefined if any is. `n` is the sum of theirs.

    Their margins are combined in quadrature, each side apart (the MOVER method), so a lopsided interval stays so.
    """
    n = sum(estimate.n for estimate in estimates)
    values = [estimate.value for estimate in estimates if estimate.value is not None]
    if not estimates or len(values) < len(estimates):
        return Estimate(value=None, low=None, high=None, n=n)
    value = math.fsum(values) / len(values)
    below = [own - each.low for own, each in zip(values, estimates, strict=True) if each.low is not None]
    above = [each.high - own for own, each in zip(values, estimates, strict=True) if each.high is not None]
    if len(below) < len(values) or len(above) < len(values):
        return Estimate(value=value, low=None, high=None, n=n)
    return Estimate(
        value=value, low=value - math.hypot(*below) / len(values), high=value + math.hypot(*above) / len(values), n=n
    )


def rescaled(estimate: Estimate, factor: float, offset: float = 0.0) -> Estimate:
    """`offset + factor * estimate`. A factor of -100 and an offset of 100 turn an accuracy into an error score."""
    if estimate.value is None:
        return estimate
    ends = sorted(offset + factor * end for end in (estimate.low, estimate.high) if end is not None)
    low, high = ends if len(ends) == 2 else (None, None)
    return Estimate(value=offset + factor * estimate.value, low=low, high=high, n=estimate.n)


def _resample(n: int, statistic: Callable[[NDArray[np.int64]], Floats]) -> Floats:
    generator = np.random.default_rng(0)
    block = max(1, _CELLS_AT_ONCE // n)
    blocks = [min(block, _RESAMPLES - start) for start in range(0, _RESAMPLES, block)]
    return np.concatenate([statistic(generator.integers(n, size=(rows, n))) for rows in blocks])
