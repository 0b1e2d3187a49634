"""A rate from a few labels and many predictions: PPI++ (Angelopoulos, Duchi and Zrnic, arXiv 2311.01453)."""

import numpy as np

from unfounded.records import Estimate
from unfounded.stats.agreement import Flags, Floats, Indices
from unfounded.stats.rates import wilson

# A judge that made no mistake in the sample may still make some, so the interval allows for this many more.
_UNSEEN_MISTAKES = 2


def corrected_rate(labels: Flags, predictions: Floats, sample: Indices, *, clusters: int | None = None) -> Estimate:
    """The rate that labelling every row would give. `n` counts the labels.

    The interval is Wilson's, for as many labels as these are worth with the predictions' help. Like that of a raw
    rate, it covers the draw of the rows too.

    Args:
        labels: One for each index in `sample`.
        predictions: One from 0 to 1 for every row. They may be biased or useless: that costs only width.
        sample: The labelled rows, drawn at random.
        clusters: How many responses the rows come from, if they are claims.
    """
    n, rows = len(sample), len(predictions)
    truth, said = labels - labels.mean(), predictions[sample] - predictions[sample].mean()
    spread = float((said**2).sum())
    trust = float(np.clip((truth * said).sum() / spread, 0, 1)) if spread > 1e-12 else 0.0  # the paper's lambda
    value = float(np.clip(labels.mean() + trust * (predictions.mean() - predictions[sample].mean()), 0, 1))

    left, total = float(((truth - trust * said) ** 2).sum()), float((truth**2).sum())
    unexplained = min(1.0, (left + _UNSEEN_MISTAKES) / (total + _UNSEEN_MISTAKES) * n / max(1, n - 2))
    low, high = wilson(value, 1 / (unexplained * (1 / n - 1 / rows) + 1 / (clusters or rows)))
    return Estimate(value=value, low=low, high=high, n=n)
