"""Plain rates."""

import math

from unfounded.records import Estimate

Z_95 = 1.959963984540054


def rate(count: int, n: int) -> Estimate:
    """`count / n` with its Wilson interval."""
    if n == 0:
        return Estimate(value=None, low=None, high=None, n=0)
    shrunk_n = n + Z_95**2
    centre = (count + Z_95**2 / 2) / shrunk_n
    margin = Z_95 * math.sqrt(count * (n - count) / n + Z_95**2 / 4) / shrunk_n
    low = 0.0 if count == 0 else centre - margin
    high = 1.0 if count == n else centre + margin
    return Estimate(value=count / n, low=low, high=high, n=n)
