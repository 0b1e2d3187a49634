"""From a measure of fame to ten bins: 0 is the most obscure and so the hardest, 9 the easiest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

BINS = 10
UNKNOWN = -1


def deciles(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Bins of equal size. Equal scores share the lowest bin that they reach, so a bin may stay empty.

    A document without a score (NaN) has no bin, and neither has any where the scores tell nothing apart.
    """
    known = ~np.isnan(scores)
    ordered = np.sort(scores[known])
    bins = np.full(len(scores), UNKNOWN)
    if len(ordered) and ordered[0] != ordered[-1]:
        bins[known] = np.searchsorted(ordered, scores[known]) * BINS // len(ordered)
    return bins


def between_edges(scores: NDArray[np.float64], inner_edges: Sequence[float]) -> NDArray[np.int64]:
    """Bins with fixed edges, each closed on the right."""
    return np.where(np.isnan(scores), UNKNOWN, np.searchsorted(inner_edges, scores))
