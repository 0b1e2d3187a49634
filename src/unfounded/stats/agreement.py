"""How well a method agrees with labels.

A statistic here is a function of row weights, NaN where it is undefined. All ones give the figure itself, and the
number of times that each row's cluster was drawn gives a bootstrap replicate.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unfounded.records import Estimate
from unfounded.stats.rates import rate
from unfounded.stats.student import student

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Statistic = Callable[[Floats], float]

FOLDS = 5
_RESAMPLES = 1000
_CALIBRATION_BINS = 10
_WANTS_INTERVALS = ContextVar("wants_intervals", default=True)


@contextmanager
def without_resampling() -> Iterator[None]:
    """`estimate` gives no interval here, for a caller that needs many values and resamples by itself."""
    token = _WANTS_INTERVALS.set(False)
    try:
        yield
    finally:
        _WANTS_INTERVALS.reset(token)


def estimate(
    statistic: Statistic,
    clusters: Indices,
    *,
    bounds: tuple[float, float] = (0, 1),
    truth: Flags | None = None,
) -> Estimate:
    """`statistic` with a seeded percentile interval, drawing whole clusters. `n` counts rows.

    A bootstrap sees no doubt in a few rows that happen to agree, so the interval also leaves room for a kind of row
    that so few clusters could have missed. With `truth`, the clusters that count are those of the rarer class.
    """
    n = len(clusters)
    value = statistic(np.ones(n)) if n else math.nan
    if math.isnan(value):
        return Estimate(value=None, low=None, high=None, n=n)
    if not _WANTS_INTERVALS.get():
        return Estimate(value=value, low=None, high=None, n=n)
    clusters = _levels(clusters)
    count = int(clusters.max()) + 1
    generator = np.random.default_rng(0)
    draws = (np.bincount(generator.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    replicates = np.array([statistic(times[clusters].astype(np.float64)) for times in draws])
    low, high = np.nanquantile(replicates, [_tail(count), 1 - _tail(count)]).tolist()
    if truth is not None:
        count = max(1, min(len(np.unique(clusters[side])) for side in (truth, ~truth)))
    # A missed kind of row would be judged at chance, which is half-way to the far bound.
    unseen = (rate(0, count).high or 0.0) / 2
    low = min(low, value - unseen * (value - bounds[0]))
    high = max(high, value + unseen * (bounds[1] - value))
    return Estimate(value=value, low=low, high=high, n=n)


def recall(truth: Flags, said: Flags) -> Statistic:
    return share(truth & said, truth)


def precision(truth: Flags, said: Flags) -> Statistic:
    return share(truth & said, said)


def f1(truth: Flags, said: Flags) -> Statistic:
    return share(2.0 * (truth & said), 1.0 * truth + said)


def balanced_accuracy(truth: Flags, said: Flags) -> Statistic:
    caught, passed = recall(truth, said), recall(~truth, ~said)
    return lambda weights: (caught(weights) + passed(weights)) / 2


def share(parts: NDArray[Any], wholes: NDArray[Any]) -> Statistic:
    parts, wholes = parts.astype(np.float64), wholes.astype(np.float64)
    return lambda weights: _divided(_total(weights, parts), _total(weights, wholes))


def auc(truth: Flags, scores: Floats) -> Statistic:
    """The chance that a positive row outscores a negative one. A tie counts half."""
    levels = _levels(scores)

    def statistic(weights: Floats) -> float:
        positive, negative = np.bincount(levels, weights * truth), np.bincount(levels, weights * ~truth)
        return _divided(_total(positive, np.cumsum(negative) - negative / 2), positive.sum() * negative.sum())

    return statistic


def calibration_error(truth: Flags, probabilities: Floats) -> Statistic:
    """Expected calibration error, over ten bins of equal width."""
    bins = np.clip((probabilities * _CALIBRATION_BINS).astype(np.intp), 0, _CALIBRATION_BINS - 1)
    gaps = probabilities - truth
    return lambda weights: _divided(np.abs(np.bincount(bins, weights * gaps)).sum(), weights.sum())


def pearson(first: Floats, second: Floats) -> Statistic:
    return lambda weights: _correlation(first, second, weights)


def spearman(first: Floats, second: Floats) -> Statistic:
    levels = _levels(first), _levels(second)
    return lambda weights: _correlation(_ranks(levels[0], weights), _ranks(levels[1], weights), weights)


def difference(first: Statistic, second: Statistic) -> Statistic:
    """Paired: both see the same draws."""
    return lambda weights: first(weights) - second(weights)


def span_overlap(gold: Sequence[tuple[int, int]], said: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """A row's part in the numerator and the denominator of F1 over characters."""
    marked, found = ({at for start, end in spans for at in range(start, end)} for spans in (gold, said))
    return 2 * len(marked & found), len(marked) + len(found)


def best_threshold(truth: Flags, scores: Floats) -> float | None:
    """The cut with the best balanced accuracy: a short number between two scores, so that `>` and `>=` agree."""
    values, levels = np.unique(scores, return_inverse=True)
    positives, negatives = int(truth.sum()), int((~truth).sum())
    if len(values) < 2 or not positives or not negatives:
        return None
    passed, missed = (np.cumsum(np.bincount(levels[side], minlength=len(values)))[:-1] for side in (~truth, truth))
    gains = passed * positives - missed * negatives
    best = np.flatnonzero(gains == gains.max())
    below, above = values[best[len(best) // 2] :][:2].tolist()
    middle = (below + above) / 2
    rounded = (round(middle, digits) for digits in range(1, 17))
    return float(
        next((cut for cut in rounded if below < cut < above and abs(cut - middle) <= (above - below) / 4), above)
    )


def folds_of(truth: Flags, clusters: Indices) -> Indices:
    """Each row's. A cluster is never split between folds."""
    clusters = _levels(clusters)
    # Dealing out the clusters in order of their share of positives gives every fold both classes, if it can be done.
    positive_share = np.bincount(clusters, truth) / np.bincount(clusters)
    shuffled = np.random.default_rng(0).random(len(positive_share))
    return (np.argsort(np.lexsort((shuffled, positive_share))) % FOLDS)[clusters]


def held_out_verdicts(truth: Flags, scores: Floats, clusters: Indices) -> Flags | None:
    """Each row judged at the best threshold for the other folds. None where some fold leaves nothing to choose by."""
    folds = folds_of(truth, clusters)
    said = np.zeros(len(truth), dtype=np.bool_)
    for fold in np.unique(folds):
        inside = folds == fold
        threshold = best_threshold(truth[~inside], scores[~inside])
        if threshold is None:
            return None
        said[inside] = scores[inside] >= threshold
    return said if len(said) else None


def _tail(clusters: int) -> float:
    """2.5%, made smaller as Student's t would have it: plain percentiles are too narrow for few clusters."""
    if clusters < 2:
        return 0.0
    return math.erfc(math.sqrt(clusters / (clusters - 1) / 2) * student(clusters - 1)) / 2


def _levels(values: NDArray[Any]) -> Indices:
    return np.unique(values, return_inverse=True)[1]


def _ranks(levels: Indices, weights: Floats) -> Floats:
    tied = np.bincount(levels, weights)
    return np.asarray((np.cumsum(tied) - tied / 2)[levels], dtype=np.float64)


def _correlation(first: Floats, second: Floats, weights: Floats) -> float:
    drawn = weights > 0
    if np.ptp(first[drawn]) == 0 or np.ptp(second[drawn]) == 0:
        return math.nan
    first, second = (each - np.average(each, weights=weights) for each in (first, second))
    spread = math.sqrt(_total(weights, first**2) * _total(weights, second**2))
    return float(np.clip(_divided(_total(weights, first * second), spread), -1, 1))


def _total(weights: NDArray[Any], values: NDArray[Any]) -> float:
    return float((weights * values).sum())  # not a dot product: BLAS would start threads for each


def _divided(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
