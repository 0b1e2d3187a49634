"""Means and ratios. The same values, in any order, give the same interval."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from unfounded.records import Estimate
from unfounded.stats.rates import UNDEFINED, Z_95, wilson
from unfounded.stats.student import student

Bounds = tuple[float, float]

# Added to the spread seen and to the most there could be, so that a few values that agree still leave doubt.
_UNSEEN_SPREAD = 0.02


def mean(values: Sequence[float], bounds: Bounds | None = None) -> Estimate:
    """The mean. Give `bounds` for values that cannot leave a range, such as (0, 1); without, one has no interval."""
    return tallied_mean(Counter(values), bounds)


def tallied_mean(counts: Mapping[float, int], bounds: Bounds | None = (0, 1)) -> Estimate:
    """`mean`, given how often each value was seen. It suits a stream of rows."""
    return _pooled({(value, 1.0): count for value, count in counts.items()}, bounds)


def ratio(numerators: Sequence[float], denominators: Sequence[float], bounds: Bounds = (0, 1)) -> Estimate:
    """`sum(numerators) / sum(denominators)`, a pair of counts for each cluster, such as the sentences of one response.

    The spread is that between clusters, since their members go wrong together. Clusters that happen to agree still
    give no more certainty than independent members would. `n` counts the clusters that have members.
    """
    return tallied_ratio(Counter(zip(numerators, denominators, strict=True)), bounds)


def tallied_ratio(pairs: Mapping[tuple[float, float], int], bounds: Bounds = (0, 1)) -> Estimate:
    """`ratio`, given how many clusters had each numerator and denominator. It suits a stream of rows."""
    return _pooled(pairs, bounds, most_n=math.fsum(bottom * count for (_, bottom), count in pairs.items()))


def stratified_mean(strata: Sequence[Sequence[float]], weights: Sequence[float], bounds: Bounds) -> Estimate:
    """The weighted mean of the strata's own means. It holds even with one value in each."""
    if not strata:
        return UNDEFINED
    total = math.fsum(weights)
    parts = [(weight / total, each, math.fsum(each) / len(each)) for weight, each in zip(weights, strata, strict=True)]
    value = math.fsum(share * centre for share, _, centre in parts)

    def spread(values: Sequence[float], centre: float) -> float:
        if len(values) == 1:  # it shows no spread of its own, so that between the strata stands in
            return (centre - value) ** 2
        return math.fsum((each - centre) ** 2 for each in values) / (len(values) - 1)

    variance = math.fsum(share**2 * spread(values, centre) / len(values) for share, values, centre in parts)
    even_n = 1 / math.fsum(share**2 / len(values) for share, values, _ in parts)
    return _bounded(value, variance, even_n, sum(map(len, strata)), bounds)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The unweighted mean of independent estimates, undefined if any is. `n` is the sum of theirs.

    Their margins are combined in quadrature, each side apart (the MOVER method), so a lopsided interval stays so.
    That is too narrow for many estimates of a few values each: those need `stratified_mean`.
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


def _pooled(pairs: Mapping[tuple[float, float], int], bounds: Bounds | None, most_n: float = math.inf) -> Estimate:
    rows = [(top, bottom, count) for (top, bottom), count in pairs.items() if bottom and count]
    if not rows:
        return UNDEFINED
    n = sum(count for _, _, count in rows)
    total = math.fsum(bottom * count for _, bottom, count in rows)
    value = math.fsum(top * count for top, _, count in rows) / total
    variance = math.fsum((top - value * bottom) ** 2 * count for top, bottom, count in rows) / total**2
    if bounds is not None:
        even_n = total**2 / math.fsum(bottom**2 * count for _, bottom, count in rows)
        return _bounded(value, variance, even_n, n, bounds, most_n)
    if n == 1:
        return Estimate(value=value, low=None, high=None, n=1)
    margin = math.sqrt(variance) * _critical(n)
    floor = 0.0 if all(top >= 0 for top, _, _ in rows) else -math.inf  # counts and lengths
    return Estimate(value=value, low=max(floor, value - margin), high=value + margin, n=n)


def _bounded(
    value: float, variance: float, even_n: float, n: int, bounds: Bounds, most_n: float = math.inf
) -> Estimate:
    """Wilson's interval at the effective sample size, after Korn and Graubard. For 0s and 1s it is that of `rate`.

    `even_n` is how many values of equal weight the `n` are worth. The effective size is at most `most_n`.
    """
    floor, span = bounds[0], bounds[1] - bounds[0]
    share = min(1.0, max(0.0, (value - floor) / span))
    seen, most = variance * (even_n / span) ** 2, even_n * share * (1 - share)
    dispersion = (seen + _UNSEEN_SPREAD) / (most + _UNSEEN_SPREAD) * (_critical(n) / Z_95) ** 2 if n > 1 else 1.0
    low, high = (floor + span * end for end in wilson(share, min(most_n, even_n / min(1.0, dispersion))))
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=n)


def _critical(n: int) -> float:
    """Student's t, and the correction for a variance that was divided by n."""
    return student(n - 1) * math.sqrt(n / (n - 1))
