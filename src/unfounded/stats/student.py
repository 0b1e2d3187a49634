"""Student's t. SciPy has it, and would add 150 MB to the install."""

import math
from functools import lru_cache
from statistics import NormalDist

_NEARLY_NORMAL = 1000  # degrees of freedom, from which the expansion is right to nine digits
_HALVINGS = 52


@lru_cache(maxsize=4096)
def student(degrees: int, tail: float = 0.025) -> float:
    """The value that Student's t exceeds with the chance `tail`, which is at most a half."""
    if degrees >= _NEARLY_NORMAL:  # Abramowitz and Stegun, 26.7.5
        z = -NormalDist().inv_cdf(tail)
        return (
            z
            + (z**3 + z) / (4 * degrees)
            + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
            + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * degrees**3)
        )
    low, high = 0.0, math.pi / 2
    for _ in range(_HALVINGS):
        angle = (low + high) / 2
        low, high = (angle, high) if _chance_within(angle, degrees) < 1 - 2 * tail else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def _chance_within(angle: float, degrees: int) -> float:
    """The chance that |t| is under sqrt(degrees) * tan(angle). Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    cosine, odd = math.cos(angle), degrees % 2
    total, term = 0.0, cosine**odd
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series = math.sin(angle) * total
    return (angle + series) * 2 / math.pi if odd else series
