"""Plain rates."""

import math

from unfounded.records import Estimate

Z_95 = 1.959963984540054
UNDEFINED = Estimate(value=None, low=None, high=None, n=0)


def rate(count: int, n: int) -> Estimate:
    """`count / n` with its Wilson interval."""
    if n == 0:
        return UNDEFINED
    low, high = wilson(count / n, n)
    return Estimate(value=count / n, low=low, high=high, n=n)


def wilson(share: float, n: float) -> tuple[float, float]:
    """The interval of a share that is as certain as `n` independent draws would make it."""
    shrunk_n = n + Z_95**2
    centre = (share * n + Z_95**2 / 2) / shrunk_n
    margin = Z_95 * math.sqrt(n * share * (1 - share) + Z_95**2 / 4) / shrunk_n
    return 0.0 if share == 0 else max(0.0, centre - margin), 1.0 if share == 1 else min(1.0, centre + margin)
