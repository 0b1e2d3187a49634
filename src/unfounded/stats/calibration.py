"""How confidence goes with being right: the Brier score, and the points of two curves."""

import numpy as np

from unfounded.records import Estimate
from unfounded.stats.agreement import Flags, Floats, Statistic, share
from unfounded.stats.rates import rate

_BINS = 10
_COVERAGE_STEPS = 20


def brier(truth: Flags, probabilities: Floats) -> Statistic:
    return share((probabilities - truth) ** 2, np.ones(len(truth)))


def reliability(truth: Flags, probabilities: Floats) -> list[tuple[float, Estimate]]:
    """The mean confidence and the accuracy in each of ten bins of equal width, where it has rows."""
    bins = np.minimum(np.floor(probabilities * _BINS), _BINS - 1)
    members = [bins == number for number in np.unique(bins)]
    return [(float(probabilities[inside].mean()), _accuracy(truth[inside])) for inside in members]


def accuracy_by_coverage(truth: Flags, confidences: Floats) -> list[tuple[float, Estimate]]:
    """The share of rows kept, and their accuracy, as a threshold on confidence falls. Ties are kept together."""
    if not len(truth):
        return []
    cuts = np.quantile(confidences, np.arange(_COVERAGE_STEPS) / _COVERAGE_STEPS, method="higher")
    members = [confidences >= cut for cut in np.unique(cuts)[::-1]]
    return [(float(kept.mean()), _accuracy(truth[kept])) for kept in members]


def _accuracy(truth: Flags) -> Estimate:
    return rate(int(truth.sum()), len(truth))
