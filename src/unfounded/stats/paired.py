"""The difference between two figures that rest on the same items."""

import math
from typing import NamedTuple

import numpy as np

from unfounded.stats.agreement import Floats
from unfounded.stats.student import student

_MADE_UP_COUNT = 0.5
_GRID_POINTS, _MOST_STEPS = 500_000, 50
_Z_POWER = 0.8416  # for four chances in five of finding a true gap


class Terms(NamedTuple):
    """A figure as `parts.sum() / wholes.sum()`, with a term for each independent unit. A refusal may have no whole."""

    parts: Floats
    wholes: Floats

    @property
    def value(self) -> float | None:
        total = self.wholes.sum()
        return float(self.parts.sum() / total) if total else None


class Gap(NamedTuple):
    """`growth` is how many times the units it would take to show a gap of this size. None if there is no gap."""

    value: float
    low: float
    high: float
    growth: float | None

    @property
    def is_significant(self) -> bool:
        return self.low > 0 or self.high < 0


def paired_gap(first: Terms, second: Terms, *, tests: int = 1, span: float = 1.0) -> Gap | None:
    """`first - second`, with an interval that holds 95% of the time together with the other `tests` (Bonferroni).

    Half a made-up unit in favour of each side, as in Agresti and Min's interval for paired rates, keeps a few that
    happen to agree from looking certain. `span` is how far two values can lie apart, and is needed where none differ.
    None if either figure is undefined.
    """
    if first.value is None or second.value is None:
        return None
    value = first.value - second.value
    lower, upper = _made_up_values(first, second, span)
    (ours, our_errors), (theirs, their_errors) = _padded(first, lower, upper), _padded(second, upper, lower)
    error = math.sqrt(((our_errors - their_errors) ** 2).sum())
    units = min(np.count_nonzero(first.wholes), np.count_nonzero(second.wholes))
    critical = student(int(units) + 1, 0.025 / tests)
    low, high = min(value, ours - theirs - critical * error), max(value, ours - theirs + critical * error)
    is_tie = abs(value) < 1e-9 * span
    return Gap(value, low, high, None if is_tie else ((critical + _Z_POWER) * error / value) ** 2)


def _made_up_values(first: Terms, second: Terms, span: float) -> tuple[float, float]:
    """As far apart as the two sides ever are on one unit."""
    with np.errstate(invalid="ignore"):
        values = np.array([first.parts / first.wholes, second.parts / second.wholes])
    least, most = float(np.nanmin(values)), float(np.nanmax(values))
    reach = float(np.nan_to_num(np.abs(values[0] - values[1])).max()) or most - least or span
    return (least + most - reach) / 2, (least + most + reach) / 2


def _padded(terms: Terms, *values: float) -> tuple[float, Floats]:
    """The figure with made-up units of usual weight at `values`, and each unit's part in its error."""
    weight = terms.wholes[terms.wholes > 0].mean()
    counts = np.append(np.ones(len(terms.parts)), [_MADE_UP_COUNT] * len(values))
    parts = np.append(terms.parts, np.multiply(values, weight))
    wholes = np.append(terms.wholes, [weight] * len(values))
    total = (counts * wholes).sum()
    value = float((counts * parts).sum() / total)
    return value, np.sqrt(counts) * (parts - value * wholes) / total


def chance_of_rise(first: Terms, second: Terms) -> float:
    """The exact one-sided p-value of `first` lying this far above `second`, if each unit could have fallen either way.

    It is the paired randomisation test, and for yes-or-no units McNemar's exact test. The units' differences are
    rounded to a grid, which leaves it exact, so that the distribution of their sum is one convolution.
    """
    pooled = (first.parts.sum() + second.parts.sum()) / (first.wholes.sum() + second.wholes.sum())
    differences = first.parts - second.parts - pooled * (first.wholes - second.wholes)
    differences = differences[np.abs(differences) > 1e-9]
    if not len(differences):
        return 1.0
    steps = min(max(_GRID_POINTS // len(differences), 1), _MOST_STEPS)
    sizes = np.ceil(np.abs(differences) / np.abs(differences).max() * steps - 1e-9).astype(np.int64)
    sizes //= np.gcd.reduce(sizes)
    length = 1 << int(sizes.sum()).bit_length()
    turns = np.arange(length // 2 + 1) * (-2j * np.pi / length)
    spectrum = np.ones_like(turns)
    for size, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        spectrum *= ((1 + np.exp(turns * size)) / 2) ** count
    chances = np.fft.irfft(spectrum, length)  # of each sum of the sizes that fall to `first`
    return float(np.clip(chances[sizes[differences > 0].sum() :].sum(), 0, 1).round(12))
