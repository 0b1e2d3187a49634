"""Whether a figure that the source lacks can be worked out from others, and how far that could be chance."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unfounded.judging.verifier import calculations
from unfounded.judging.verifier.calculations import STEPS, Calculations, Kind, Operand, Values
from unfounded.judging.verifier.figures import Figure, Terms
from unfounded.languages import Language

_HOUR, _DAY, _MONTH = 3600, 86_400, 2_629_800
_NEIGHBOURHOOD = 0.4  # results within this share of a figure tell how thickly they lie around it
_ROUNDNESS = (10_000, 1000, 500, 100, 50, 30, 15, 10, 5, 1)  # in last digits
_CONSTANTS = (1, 2, 3, 4, 5, 7, 12, 24, 30, 52, 60, 100, 365, 1000)
_SCALES = (1_000, 1_000_000, 1_000_000_000)
_SHORTEST_LIST = 3


class Candidate(NamedTuple):
    """A figure that a calculation may have used, with what makes that more or less likely."""

    figure: Figure
    traits: dict[str, float]
    place: int | None = None  # among the answer's figures, if it is in the answer alone


class Derivation(NamedTuple):
    """`strength` is about the probability that the likeliest calculation, which `used` these, is no coincidence."""

    strength: float
    marks: dict[str, float]
    used: list[Candidate]


class Target(NamedTuple):
    """The values that a figure stands for. `unit` is in seconds: times and dates are read in it."""

    kind: Kind
    values: list[float]
    below: float
    above: float
    unit: float


class Working(NamedTuple):
    """The calculations that were tried for a figure, the probability of each, and whether it gives the figure."""

    target: Target
    operands: list[Operand]
    found: Calculations
    odds: Values
    gives: NDArray[np.bool_]
    share: float  # of all calculations, those that give about as much


def work_out(stated: Figure, candidates: Sequence[Candidate], words: Terms, *, is_deep: bool) -> Working | None:
    """Unless `is_deep`, of two operands at most."""
    figures = [stated, *(each.figure for each in candidates)]
    year = next((day.year for each in figures for day in each.quantity.days if day.year), 2001)
    if not (target := _target(stated, year)):
        return None
    weights = calculations.load_weights()
    scored = calculations.likeliest(list(_operands(stated, target, candidates, year)), weights)
    found, odds = calculations.search(scored, target.kind, words, weights, is_deep=is_deep, day=_DAY / target.unit)
    gaps = found.value - np.array(target.values)[:, None]
    gives = ((gaps >= -target.below - 1e-9) & (gaps <= target.above + 1e-9)).any(0) & (odds > 0)
    # The writer knew about how large the result is, right or wrong.
    near = {Kind.CLOCK: 300, Kind.DATE: 40}.get(target.kind)
    odds *= (
        (np.abs(gaps) <= near).any(0) if near else np.abs(np.log(np.abs(found.value / target.values[0]) + 1e-99)) < 1.2
    )
    share = float(odds.sum())
    return Working(target, [operand for _, operand in scored], found, odds / (share + 1e-4), gives, share)


def derive(stated: Figure, candidates: Sequence[Candidate], words: Terms, *, is_deep: bool) -> Derivation:
    """How likely the calculations that give `stated` are: alone, beside others, and beside chance."""
    if not (working := work_out(stated, candidates, words, is_deep=is_deep)):
        return Derivation(0, {}, [])
    target, operands, found, odds, gives, share = working
    likelihood, best = float(odds[gives].sum()), int(np.argmax(odds * gives))
    chance, rival = _rivals(target, found.value[best], found.value[~gives], odds[~gives])
    marks = {
        "of_likely_size": max(1 + math.log10(share + 1e-9) / 4, 0),
        "rival_result": rival,
        "by_chance": max(1 + math.log10(chance + 1e-9) / 5, 0),
    }
    if not likelihood:
        return Derivation(0, marks, [])
    strength = likelihood / (likelihood + chance + 3e-4)
    marks |= {
        "derived_likely": max(1 + math.log10(likelihood) / 6, 0),
        "derived_first": likelihood / (likelihood + rival),
        f"derived_as_{STEPS[found.step[best]] if found.step[best] >= 0 else 'total'}": strength,
        "derived_in_steps": max(int(found.terms[best]) - 2, 0) / 3,
    }
    origins = [each.origin for place, each in enumerate(operands) if found.used[place] & found.used[best]]
    return Derivation(strength, marks, [candidates[each] for each in origins if 0 <= each < len(candidates)])


def _target(stated: Figure, year: int) -> Target | None:
    quantity = stated.quantity
    if quantity.form == "time":
        return Target(Kind.CLOCK, list(quantity.numbers), 0.5, 0.5, 60)
    if quantity.form == "day":
        unit: float = _DAY if quantity.days[0].day else _MONTH if quantity.days[0].month else 12 * _MONTH
        moments = [math.floor(each) for each in _moments(stated, unit, year)]
        return Target(Kind.DATE, list(moments), 0, 0.99, unit) if moments else None
    if not stated.amount:
        return None
    kind, scale = _kind(stated), 0.01 if stated.sort == "percent" else 1
    reach = tolerance(stated) * scale
    below, above = reach * (quantity.slack != "over"), reach * (quantity.slack != "under")
    unit = stated.size if stated.size and stated.sort == "time" else _HOUR
    return Target(Kind.OWN if kind == Kind.MEASURE else kind, [abs(stated.amount) * scale], below, above, unit)


def _operands(stated: Figure, target: Target, candidates: Sequence[Candidate], year: int) -> Iterator[Operand]:
    """Each reading of each candidate, the totals of the lists among them, and the numbers that everyone knows."""
    columns: dict[str, int] = {"": 0}
    start = next((day for each in candidates for day in each.figure.dates(year)), None)
    lists: dict[tuple[str, int, Kind], list[Operand]] = {}
    for origin, (figure, traits, _) in enumerate(candidates):
        row = 1 if figure.unit is None else figure.unit + 2
        column = columns.setdefault(figure.column or figure.noun or figure.quantity.unit or "", len(columns))
        for number, (value, kind, how) in enumerate(_readings(figure, stated, target, year, start)):
            own = {**traits, how: 1, f"{how} for {target.kind.name}": 1, f"{kind.name} for {target.kind.name}": 1}
            yield (operand := Operand(value, kind, own, origin, row, column, figure.order))
            if number == 0 and kind < Kind.CLOCK:
                lists.setdefault(("row", row, kind), []).append(operand)
                lists.setdefault(("column", column, kind), []).extend([operand] * bool(column))
    for origin, ((line, _, kind), parts) in enumerate(lists.items(), len(candidates)):
        values = [part.value for part in parts]
        if len(values) > _SHORTEST_LIST and math.isclose(2 * values[-1], sum(values)):
            values.pop()
        if len(values) >= _SHORTEST_LIST:
            shared = {name: min(part.traits.get(name, 0) for part in parts) for name in parts[0].traits}
            for name, count in (("total", 1), ("mean", len(values))):
                traits = {f"{line} {name}": 1} | {f"{line} list, {each}": value for each, value in shared.items()}
                yield Operand(sum(values) / count, kind, traits, origin)
    for value in _CONSTANTS if target.kind < Kind.CLOCK else (1,):
        yield Operand(value, Kind.PLAIN, {"constant": 1, str(value): 1, f"constant for {target.kind.name}": 1}, -value)
    yield Operand(1, Kind.SHARE, {"constant": 1, f"whole for {target.kind.name}": 1}, -100)
    if stated.sort == "time" and target.unit < _DAY:
        yield Operand(_DAY / target.unit, Kind.OWN, {"constant": 1, f"day for {target.kind.name}": 1}, -101)


def gives(stated: Figure, known: Figure, language: Language) -> bool:
    is_same = language.quantities.agree(stated.quantity, known.quantity)
    return is_same or is_converted(stated, known) or is_rescaled(stated, known)


def is_converted(stated: Figure, known: Figure) -> bool:
    """In another unit of its dimension, or in Fahrenheit for Celsius."""
    if stated.amount is None or known.amount is None:
        return False
    if stated.size and known.size and stated.sort == known.sort:
        exact = known.amount * known.size / stated.size
        reach = max(tolerance(stated), 0.015 * abs(exact))
        return stated.size != known.size and abs(exact - stated.amount) <= min(reach, 0.12 * abs(exact))
    is_warm = {"c", "f", "celsius", "fahrenheit"} & stated.near.keys() and {"c", "f"} & known.near.keys()
    reach = max(1, tolerance(stated))
    pairs = (stated.amount, known.amount), (known.amount, stated.amount)
    return bool(is_warm) and any(abs(1.8 * celsius + 32 - fahrenheit) <= reach for celsius, fahrenheit in pairs)


def is_rescaled(stated: Figure, known: Figure) -> bool:
    """A cell may have a unit that nothing names: cents, thousands, a share of one, seconds."""
    if not (stated.amount and known.amount and known.column and known.sort == "amount" and not known.is_scaled):
        return False
    if stated.sort == "time" and stated.size:
        scales = [size / stated.size for size in (0.001, 1, 60, _HOUR, _DAY)]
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
        return min(step / 2, 0.06 * abs(float(quantity.value or 0))) if quantity.value else step / 2
    rounded_to = max(step, 10.0 ** int(quantity.value.normalize().as_tuple().exponent))
    reach = max(step, min(rounded_to, 0.2 * abs(float(quantity.value)))) * (0.6 if quantity.slack == "about" else 1)
    return min(reach, 0.25 * abs(float(quantity.value)))


def _kind(figure: Figure) -> Kind:
    if figure.sort in ("percent", "fraction"):
        return Kind.SHARE
    return Kind.MONEY if figure.quantity.form == "money" else Kind.MEASURE if figure.size else Kind.PLAIN


def _readings(
    figure: Figure, stated: Figure, target: Target, year: int, start: date | None
) -> Iterator[tuple[float, Kind, str]]:
    """Its value in each way that could lead to `stated`, the likeliest first."""
    quantity, amount = figure.quantity, figure.amount
    is_timed = target.kind >= Kind.CLOCK or stated.sort == "time"
    if quantity.form == "time":
        yield from ((place / target.unit, Kind.CLOCK, "clock") for place in figure.places if target.unit < _DAY)
    elif quantity.form == "day":
        unit = target.unit if is_timed else _DAY if quantity.days[0].day else 12 * _MONTH
        yield from ((moment, Kind.DATE, "date") for moment in _moments(figure, unit, year)[:1])
        if quantity.days[0].day and stated.quantity.form == "ordinal":
            yield quantity.days[0].day, Kind.PLAIN, "day of the month"
        if amount and quantity.value:
            yield amount, Kind.PLAIN, "year"
    elif not amount:
        return
    elif figure.size and target.kind == Kind.DATE and target.unit == _DAY and start and figure.size >= _MONTH:
        yield _days_in(round(amount * figure.size / _MONTH), start), Kind.OWN, "converted"
    elif figure.size and figure.sort == "time" and is_timed:
        yield amount * figure.size / target.unit, Kind.OWN, "written" if figure.size == target.unit else "converted"
    elif figure.size and stated.size and figure.sort == stated.sort:
        yield amount * figure.size / stated.size, Kind.OWN, "written" if figure.size == stated.size else "converted"
    else:
        yield amount * (0.01 if figure.sort == "percent" else 1), _kind(figure), "written"
        if figure.size and figure.size != (usual := _HOUR if figure.sort == "time" else 1):
            yield amount * figure.size / usual, Kind.MEASURE, "in base unit"
        if figure.column and figure.sort == "amount" and target.kind == Kind.SHARE:
            yield amount / 100, Kind.SHARE, "as percent"
        if figure.column and figure.sort == "amount" and is_timed and target.unit != 60:
            yield amount * 60 / target.unit, Kind.OWN, "as minutes"


def _moments(figure: Figure, unit: float, year: int) -> list[float]:
    """A date as a count of units. Months and years go by the calendar."""
    if unit < _MONTH:
        return [day.toordinal() * _DAY / unit for day in figure.dates(year)]
    days = figure.quantity.days
    return [(12 * (d.year or year) + (d.month or 1) - 1 + ((d.day or 1) - 1) / 31) * _MONTH / unit for d in days]


def _days_in(months: int, start: date) -> int:
    year, month = divmod(12 * start.year + start.month - 1 + months, 12)
    return (date(min(max(year, 1), 9999), month + 1, 1) - start.replace(day=1)).days


def _rivals(target: Target, result: float, others: Values, odds: Values) -> tuple[float, float]:
    """The probability of a usual other figure that is as round, as round results are common, and of the likeliest."""
    width, value = target.below + target.above, min(target.values, key=lambda each: abs(each - result))
    steps = (width * times for times in _ROUNDNESS if target.kind != Kind.DATE)
    step = next((each for each in steps if abs(math.remainder(value, each)) < 1e-6 * width), width)
    around = {Kind.CLOCK: 180, Kind.DATE: 15}.get(target.kind, max(_NEIGHBOURHOOD * value, 3 * step))
    slots = np.rint((others - value) / step)
    is_round = np.abs(others - value - slots * step) <= width / 2
    _, places = np.unique(np.rint((others - value) / width), return_inverse=True)
    chance = odds[is_round & (np.abs(others - value) <= around)].sum() * min(step / around / 2, 0.5)
    return float(chance), float(np.bincount(places, odds).max(initial=0))
