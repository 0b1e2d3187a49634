"""Search the calculations that a writer might have made from some operands, each with its probability.

A calculation's score is the sum of fitted weights for its operands and its steps. scripts/fit_verifier fits them.
"""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unfounded.judging.verifier.figures import Terms

Values = NDArray[np.float64]
Numbers = NDArray[np.int64]

WEIGHTS_FILE = Path(__file__).with_name("weights") / "calculations.json"
STEPS = ("sum", "difference", "product", "quotient", "rounded_up", "raised", "cut", "rise", "fall", "part", "mean")
_MOST_OPERANDS = 26
_MOST_TERMS = 5
_BEAM = 100  # of the calculations of each length, those that longer ones build on
_MOST_PAIRS = 3000
_NEGLIGIBLE = 11  # this far below the best score


class Kind(IntEnum):
    """`OWN` is in the unit of the figure to explain, and `MEASURE` in any other."""

    PLAIN = 0
    MONEY = 1
    SHARE = 2
    OWN = 3
    MEASURE = 4
    CLOCK = 5
    DATE = 6


class Operand(NamedTuple):
    """Operands with the same `origin` are readings of one figure. A `row` or `column` of 0 is none."""

    value: float
    kind: Kind
    traits: Mapping[str, float]
    origin: int
    row: int = 0
    column: int = 0
    order: int = 0  # in its row


@dataclass(frozen=True)
class Weights:
    traits: Mapping[str, float]
    cues: Mapping[Hashable, list[float]]  # for a word near the result: [last step, or none]
    steps: Values  # [step, left kind, right kind]
    places: Values  # [step, 1 for a shared row + 2 for a shared column + 4 for neighbours]
    sizes: Values  # [step, how many times the one operand is the other, in powers of 3]
    digits: Values  # [step, how many digits the result has]
    endings: Values  # [kind wanted, kind found]
    lengths: Values  # [terms - 1]


class Calculations(NamedTuple):
    """One entry for each. `left` and `right` are places among the same entries, or -1 for a bare operand."""

    value: Values
    score: Values
    kind: Numbers
    used: Numbers  # a bit for each origin
    row: Numbers
    column: Numbers
    order: Numbers
    terms: Numbers
    step: Numbers
    left: Numbers
    right: Numbers


@cache
def load_weights() -> Weights:
    stored: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return Weights(
        stored.pop("traits"), stored.pop("cues"), **{name: np.array(values) for name, values in stored.items()}
    )


def likeliest(operands: Sequence[Operand], weights: Weights) -> list[tuple[float, Operand]]:
    """Each with the logarithm of its probability."""
    scores = [sum(weights.traits.get(name, 0) * value for name, value in each.traits.items()) for each in operands]
    best = sorted(zip(scores, operands, strict=True), key=lambda pair: -pair[0])[:_MOST_OPERANDS]
    whole = np.logaddexp.reduce([score for score, _ in best])
    return [(score - whole, operand) for score, operand in best]


def search(
    scored: Sequence[tuple[float, Operand]], wanted: Kind, words: Terms, weights: Weights, *, is_deep: bool, day: float
) -> tuple[Calculations, Values]:
    """With the probability of each. `day` is a day's length in the operands' unit, after which a clock starts again."""
    bits = {origin: 1 << place for place, origin in enumerate(dict.fromkeys(each.origin for _, each in scored))}
    rows = [(e.value, score, e.kind, bits[e.origin], e.row, e.column, e.order, 1, -1, -1, -1) for score, e in scored]
    found = Calculations(*map(np.array, zip(*rows, strict=True)))
    beams = {1: np.arange(len(scored))}
    for terms in range(2, (_MOST_TERMS if is_deep else 2) + 1):
        pairs = [np.meshgrid(beams[left], beams[terms - left]) for left in range(1, terms)]
        lefts, rights = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
        tried = np.argsort(-found.score[lefts] - found.score[rights])[:_MOST_PAIRS]
        lefts, rights = lefts[tried], rights[tried]
        longer = _combined(found, lefts, rights, weights, day)
        _, distinct = np.unique(longer.value[(best := np.argsort(-longer.score)[: 4 * _BEAM])], return_index=True)
        beams[terms] = len(found.value) + best[np.sort(distinct)[:_BEAM]]
        columns: list[Any] = [np.concatenate(pair) for pair in zip(found, longer, strict=True)]
        found = Calculations(*columns)
    scores = found.score + weights.endings[wanted, found.kind] + weights.lengths[found.terms - 1]
    cues = [np.multiply(weight, weights.cues[word]) for word, weight in words.items() if word in weights.cues]
    scores += np.sum(cues, axis=0)[found.step] if cues else 0
    odds = np.exp(scores - scores.max()) * ((found.kind == wanted) | (np.maximum(found.kind, wanted) < Kind.CLOCK))
    return found, odds / max(odds.sum(), 1e-300)


def shared_places(found: Calculations, left: Numbers, right: Numbers) -> Numbers:
    row, column = ((each[left] == each[right]) & (each[left] > 0) for each in (found.row, found.column))
    is_next = row & (np.abs(found.order[left] - found.order[right]) == 1)
    return np.asarray(row + 2 * column + 4 * is_next, np.int64)


def disparity(left: Values, right: Values) -> Numbers:
    with np.errstate(all="ignore"):
        powers = np.nan_to_num(np.log(np.abs(left / right)) / np.log(3))
    return np.asarray(np.floor(powers).clip(-4, 5) + 4, np.int64)


def digits(values: Values) -> Numbers:
    """0 for up to two significant digits, 1 for up to four, 2 for up to six, and 3 for more."""
    leading = values / 10 ** np.floor(np.log10(values))
    is_longer = [np.abs(leading * scale - np.rint(leading * scale)) > 1e-6 for scale in (10, 1e3, 1e5)]
    return np.asarray(np.sum(is_longer, axis=0), np.int64)


def _combined(found: Calculations, left: Numbers, right: Numbers, weights: Weights, day: float) -> Calculations:
    is_apart = found.used[left] & found.used[right] == 0
    left, right = left[is_apart], right[is_apart]
    a, b, kinds = found.value[left], found.value[right], (slice(None), found.kind[left], found.kind[right])
    with np.errstate(all="ignore"):
        share = a / b
        gap = np.where(found.kind[left] == Kind.CLOCK, (a - b) % day, a - b)
        whole = np.where((share % 1 > 1e-9) & (share > 1), np.ceil(share), 0)
        values = np.stack(
            [a + b, gap, a * b, share, whole, a + a * b, a - a * b, share - 1, 1 - share, a / (a + b), (a + b) / 2]
        )
    kind, places = _result_kinds()[kinds], shared_places(found, left, right)
    scores = found.score[left] + found.score[right] + weights.steps[kinds] + weights.places[:, places]
    scores += weights.sizes[:, disparity(a, b)]
    # A step that changes nothing would lend every figure a calculation.
    is_sound = (kind >= 0) & (values > 1e-9) & (values < 1e18) & (values != a) & (values != b)
    step, pair = np.nonzero(is_sound & (scores > scores[is_sound].max(initial=-np.inf) - _NEGLIGIBLE))
    left, right, places, kind, value = left[pair], right[pair], places[pair], kind[step, pair], values[step, pair]
    return Calculations(
        np.where(kind == Kind.CLOCK, value % day, value),
        scores[step, pair] + weights.digits[step, digits(value)],
        kind,
        found.used[left] | found.used[right],
        found.row[left] * (places & 1),
        found.column[left] * (places >> 1 & 1),
        np.maximum(found.order[left], found.order[right]),
        found.terms[left] + found.terms[right],
        step,
        left,
        right,
    )


@cache
def _result_kinds() -> Numbers:
    """[step, left kind, right kind], with -1 for a step that means nothing."""
    return np.array([[[_result_kind(step, left, right) for right in Kind] for left in Kind] for step in STEPS])


def _result_kind(step: str, left: Kind, right: Kind) -> int:
    if max(left, right) >= Kind.CLOCK:
        if step == "difference" and left == right:
            return Kind.OWN
        return left if step in ("sum", "difference") and right in (Kind.PLAIN, Kind.OWN) else -1
    # A bare number may be of any kind: a cell has its unit in the name of its column.
    alike = max(left, right) if left == right or Kind.PLAIN in (left, right) else -1
    if step in ("sum", "difference", "mean"):
        return alike
    if step in ("rise", "fall", "part", "mean"):
        return Kind.SHARE if alike >= 0 else -1
    if step in ("raised", "cut"):
        return left if right == Kind.SHARE else -1
    if step == "product":
        kinds = [kind for kind in (Kind.MONEY, Kind.OWN, Kind.MEASURE, Kind.PLAIN, Kind.SHARE) if kind in (left, right)]
        return -1 if left == right == Kind.MONEY else kinds[0]
    if step == "rounded_up":
        return Kind.PLAIN if Kind.SHARE not in (left, right) else -1
    return Kind.SHARE if left == right else left
