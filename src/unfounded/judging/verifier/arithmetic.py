"""Whether a figure that the source lacks can be worked out from others, and how far that could be chance."""

import math
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from unfounded.judging.verifier.figures import Figure

Values = NDArray[np.float64]

_DAY = 86_400
_MOST_FOR_TWO_STEPS = 9
_NEIGHBOURHOOD = 0.3  # results within this share of a figure tell how thickly they lie around it
_ROUNDNESS = (100, 50, 30, 15, 10, 5, 1)  # in last digits
_FACTORS = (2, 7, 12, 52)  # twice, and a week's or a year's worth
_SCALES = (1_000, 1_000_000, 1_000_000_000)


def derivation(stated: Figure, operands: Sequence[Figure], totals: Sequence[float] = ()) -> float:
    """0 if no calculation gives `stated`. Otherwise about the probability that none as simple would by chance."""
    tried: dict[float, Values] = {}
    with np.errstate(all="ignore"):
        for value, reach, results in _attempts(stated, operands, totals):
            tried[value] = np.concatenate([tried.get(value, []), results])
            if surprise := _surprise(value, reach, tried[value]):
                return surprise
    return 0.0


def is_converted(stated: Figure, known: Figure) -> bool:
    """In another unit of its dimension, or in Fahrenheit for Celsius."""
    if stated.amount is None or known.amount is None:
        return False
    if stated.size and known.size and stated.sort == known.sort:
        exact = known.amount * known.size / stated.size
        return stated.size != known.size and abs(exact - stated.amount) <= max(tolerance(stated), 0.015 * abs(exact))
    is_warm = {"c", "f", "celsius", "fahrenheit"} & stated.near.keys() and {"c", "f"} & known.near.keys()
    pairs = (stated.amount, known.amount), (known.amount, stated.amount)
    return bool(is_warm) and any(abs(1.8 * celsius + 32 - fahrenheit) <= 1 for celsius, fahrenheit in pairs)


def is_rescaled(stated: Figure, known: Figure) -> bool:
    """A cell has its unit in the name of its column: cents, thousands, a share of one, seconds."""
    if not (stated.amount and known.amount and known.column and known.sort == "amount"):
        return False
    if stated.sort == "time" and stated.size:
        scales = [size / stated.size for size in (0.001, 1, 60, 3600, _DAY)]
    elif stated.sort == "percent":
        scales = [100]
    else:
        scales = [0.01] * (stated.quantity.form == "money") + [*_SCALES] * (stated.amount >= _SCALES[0])
    reach = min(tolerance(stated), 0.03 * abs(stated.amount))
    return any(abs(known.amount * scale - stated.amount) <= reach for scale in scales)


def tolerance(stated: Figure) -> float:
    """Half its last digit. After "about", noughts at its end are no digits."""
    quantity = stated.quantity
    step = float(quantity.step)
    if quantity.slack == "exact" or not quantity.value:
        return step / 2
    rounded_to = max(step, 10.0 ** int(quantity.value.normalize().as_tuple().exponent))
    return max(step, min(rounded_to, 0.2 * abs(float(quantity.value)))) * (0.6 if quantity.slack == "about" else 1)


def _attempts(
    stated: Figure, operands: Sequence[Figure], totals: Sequence[float]
) -> Iterator[tuple[float, float, Values]]:
    """Simplest first. Each is a value, how near a result must come, and the results of one kind of calculation."""
    lengths = _values([each.places[0] for each in operands if each.sort == "time" and each.size])
    times = _values([place for each in operands if each.quantity.form == "time" for place in each.places])
    year = next((day.year for each in (stated, *operands) for day in each.quantity.days if day.year), 2001)
    dates = [day for each in operands for day in each.dates(year)]
    days = _values([_DAY * day.toordinal() for day in dates])
    if stated.quantity.form == "time":
        bare = _values([60 * each.amount for each in operands if each.sort == "amount" and each.column and each.amount])
        for place in stated.places:
            yield place / 60, 0.5, _shifted(times, np.concatenate([lengths, bare])) % _DAY / 60
    elif stated.dates(year):
        for day in stated.dates(year):
            months = [each.places[0] / 2_629_800 for each in operands if "calendar" in (each.quantity.unit or "")]
            later = [_months_after(start, round(count)) for start in dates for count in months]
            results = np.concatenate([_shifted(days, lengths) / _DAY, _values(later)])
            yield 101, 0.5, 101 + results - day.toordinal()
    elif stated.amount:
        reach = tolerance(stated)
        if stated.sort == "time" and stated.size:
            spans = np.abs(np.subtract.outer(days, days)).ravel()
            between = [np.subtract.outer(times, times).ravel() % _DAY, spans, spans[spans > 0] + _DAY]
            yield stated.amount, reach, np.concatenate(between) / stated.size
        if stated.size:
            alike = _values(
                [each.places[0] / stated.size for each in operands if each.sort == stated.sort and each.size]
            )
            yield stated.amount, reach, np.concatenate([_pairs(np.add, alike), np.abs(_pairs(np.subtract, alike))])
        for results in _calculations(stated, operands, _values(totals)):
            yield abs(stated.amount), reach, results


def _calculations(stated: Figure, operands: Sequence[Figure], totals: Values) -> Iterator[Values]:
    is_share = [each.sort in ("percent", "fraction") for each in operands]
    amounts = _values(
        [
            each.amount
            for each, share in zip(operands, is_share, strict=True)
            if each.amount and not share and each.sort != "day"
        ]
    )
    percents = _values(
        [
            (each.amount or 0) * (1 if each.sort == "percent" else 100)
            for each, share in zip(operands, is_share, strict=True)
            if share
        ]
    )
    wholes = np.concatenate([amounts, totals])
    if stated.sort in ("percent", "fraction"):
        scale = 100 if stated.sort == "percent" else 1
        ratios = _pairs(np.divide, amounts)
        yield scale * np.concatenate([ratios, np.abs(ratios - 1)])
        yield scale * np.divide.outer(wholes, totals).ravel()
        yield np.concatenate([_pairs(np.add, percents), np.abs(_pairs(np.subtract, percents)), 100 - percents, totals])
        return
    shares = percents / 100
    yield totals
    yield np.abs(_pairs(np.subtract, _values([each.amount for each in operands if each.sort == "day" and each.amount])))
    for column in dict.fromkeys(each.column for each in operands if each.column):
        own = _values([each.amount for each in operands if each.column == column and each.amount])
        yield np.concatenate([_pairs(np.add, own), np.abs(_pairs(np.subtract, own))])
    yield np.concatenate([_pairs(np.add, amounts), np.abs(_pairs(np.subtract, amounts)), [amounts.sum()]])
    products = np.concatenate(
        [
            _pairs(np.multiply, amounts),
            np.multiply.outer(amounts, np.concatenate([shares, 1 - shares, 1 + shares])).ravel(),
        ]
    )
    yield np.concatenate([products, _pairs(np.divide, wholes), _pairs(np.add, amounts) / 2])
    yield np.concatenate([np.multiply.outer(amounts, _FACTORS).ravel(), np.divide.outer(amounts, _FACTORS).ravel()])
    if len(amounts) <= _MOST_FOR_TWO_STEPS:
        first = np.concatenate([_pairs(np.add, amounts), products])
        gaps = np.abs(_pairs(np.subtract, amounts))
        yield np.concatenate([np.abs(_shifted(first, amounts)), np.multiply.outer(gaps, amounts).ravel()])


def _surprise(value: float, reach: float, results: Values) -> float:
    """Round results meet by chance more often, so a round value is compared with those that are as round."""
    results = np.unique(results[np.isfinite(results)].round(6))
    if not (np.abs(results - value) <= reach + 1e-9).any():
        return 0.0
    step = next(
        each
        for each in (2 * reach * times for times in _ROUNDNESS)
        if abs(math.remainder(value, each)) < reach or each == 2 * reach
    )
    around = max(_NEIGHBOURHOOD * abs(value), 3 * step)
    is_rival = (np.abs(results - value) <= around) & (np.abs(results - step * np.rint(results / step)) <= reach)
    return float(np.exp(-(is_rival.sum() - 0.5) * step / around / 2))


def _pairs(operation: np.ufunc, values: Values) -> Values:
    """Of each value with each other one."""
    return np.asarray(operation.outer(values, values)[~np.eye(len(values), dtype=bool)])


def _shifted(starts: Values, steps: Values) -> Values:
    return np.ravel(np.add.outer(starts, np.concatenate([steps, -steps])))


def _months_after(start: date, count: int) -> float:
    year, month = divmod(12 * start.year + start.month - 1 + count, 12)
    return date(year, month + 1, 1).toordinal() + start.day - 1 if 1 <= year <= 9999 else 0


def _values(numbers: Sequence[float]) -> Values:
    return np.array(numbers, np.float64)
