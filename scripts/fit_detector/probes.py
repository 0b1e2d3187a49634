"""Linear probes on hidden states, by ridge regression: it is exact, and a fold is left out by subtracting its sums."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy.linalg
from table import Array


@dataclass(frozen=True)
class Sums:
    """All that a weighted ridge regression needs of some rows: the products of [inputs, 1, label] with itself."""

    products: Array

    @classmethod
    def of(cls, inputs: Array, labels: Array, weights: Array) -> "Sums":
        rows = np.column_stack([inputs, np.ones(len(labels), np.float32), labels]).astype(np.float32)
        rows *= np.sqrt(weights, dtype=np.float32)[:, None]
        return cls(rows.T @ rows)

    @classmethod
    def total(cls, parts: Iterable["Sums"]) -> "Sums":
        return cls(sum((part.products.astype(np.float64) for part in parts), np.zeros(())))

    def solve(self, penalty: float) -> tuple[Array, float]:
        """Weights and bias. The penalty grows with an input's variance, and spares none: some are nearly constant."""
        moments = self.products / self.products[-2, -2]
        means = moments[-2]
        covariance = moments - np.outer(means, means)
        inputs = covariance[:-2, :-2]
        variances = np.diag(inputs)
        ridge = inputs + penalty * np.diag(np.maximum(variances, np.median(variances)))
        weights = scipy.linalg.cho_solve(scipy.linalg.cho_factor(ridge), covariance[:-2, -1])
        return weights.astype(np.float32), float(means[-1] - means[:-2] @ weights)
