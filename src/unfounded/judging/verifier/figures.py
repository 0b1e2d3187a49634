"""Numbers, dates and times, each with the words that say what it is a figure of."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import count

from unfounded.judging.source.unit import Cell, Unit
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity

Terms = dict[Hashable, float]  # each with its weight

_BREAK = re.compile(r"[,;()—|]\s|\s[-–(]\s?")
_WEIGHT_PAST_A_BREAK = 0.5
_WEIGHT_PER_WORD = 0.96
_REACH = 30  # words
_LONGEST_LABEL = 60
_UNIT_JOINT = re.compile(r"[ (\[]")
_LONGEST_JOINT = 5  # "1 hour and 20 minutes"
_SECONDS = {"time": 1, "calendar": 2_629_800}  # in a unit of each dimension


@dataclass(frozen=True)
class Figure:
    """`near` are the words around it, or the name of its column. `unit` is its place in the source, if it is there."""

    quantity: Quantity
    near: Terms
    unit: int | None = None
    column: str = ""
    order: int = 0  # among the figures of its sentence or row
    noun: str = ""  # the term after it, which says what it counts
    is_scaled: bool = False  # by what its label says that it counts in

    @property
    def sort(self) -> str:
        """Figures of one sort could be mistaken for each other."""
        form, unit = self.quantity.form, self.quantity.unit
        if form == "count":
            return unit.split()[0].replace("calendar", "time") if unit else "amount"
        return "amount" if form == "money" else form

    @property
    def amount(self) -> float | None:
        """As written. A date counts for its year."""
        quantity = self.quantity
        value = quantity.days[0].year if quantity.form == "day" and quantity.value is None else quantity.value
        return None if value is None else float(value)

    @property
    def size(self) -> float | None:
        """What one of its unit is in its dimension's base: seconds, metres, kilograms."""
        if self.quantity.form != "count" or not self.quantity.unit:
            return None
        dimension, size = self.quantity.unit.split()
        return float(size) * _SECONDS.get(dimension, 1)

    @property
    def places(self) -> list[float]:
        """Where it lies among its sort, for each way of reading it. Times and dates count in seconds."""
        quantity = self.quantity
        if quantity.form == "time":
            return [60.0 * minutes for minutes in quantity.numbers]
        if quantity.form == "day":
            return [86_400.0 * day.toordinal() for day in self.dates()]
        return [] if self.amount is None else [self.amount * (self.size or 1)]

    def dates(self, year: int = 2001) -> list[date]:
        """`year` stands in where none is written."""
        found = []
        for day in self.quantity.days:
            try:
                found.append(date(day.year or year, day.month or 0, day.day or 0))
            except ValueError:
                continue
        return found


def figures_in(text: str, language: Language, unit: int | None = None) -> list[Figure]:
    quantities = _quantities(text, language)
    if not quantities:
        return []
    words = [word for word in language.text.words(text) if not language.text.is_function_word(word.text)]
    breaks = sorted([*(each.start() for each in _BREAK.finditer(text)), *(each.start for each in quantities)])
    starts = [word.start for word in words]
    days: Terms = dict.fromkeys(language.quantities.weekdays(text), _WEIGHT_PAST_A_BREAK)
    terms = [(language.text.term(word.text), *language.quantities.weekdays(word.text)) for word in words]
    figures: list[Figure] = []
    for quantity in quantities:
        own, place = bisect_left(breaks, quantity.start), bisect_left(starts, quantity.start)
        near = dict(days)
        for number in range(max(place - _REACH, 0), min(place + _REACH, len(words))):
            word = words[number]
            if word.start < quantity.end and quantity.start < word.end:
                continue
            passed = bisect_left(breaks, word.start) - own
            weight = _WEIGHT_PAST_A_BREAK ** (passed - 1 if passed > 0 else -passed)
            weight *= _WEIGHT_PER_WORD ** abs(number - place)
            for term in terms[number]:
                near[term] = max(near.get(term, 0), weight)
        after = bisect_left(starts, quantity.end)
        is_next = after < len(words) and starts[after] <= quantity.end + 1 and not quantity.unit
        figures.append(Figure(quantity, near, unit, order=len(figures), noun=str(terms[after][0]) if is_next else ""))
    return figures


def figures_of(unit: Unit, number: int, language: Language, caption: str) -> list[Figure]:
    """A figure under a label that names a scale comes twice: as it is written, and scaled."""
    rules = language.quantities
    common = rules.scale(f"{unit.lead} {caption}")
    if not unit.cells:
        return list(_with_scale(figures_in(unit.reading, language, number), common))
    figures: list[Figure] = []
    order = count()
    for cell in unit.cells:
        named, own = terms_of(cell.column, language), []
        label = cell.column if cell is unit.cells[0] else f"{unit.cells[0].text[:_LONGEST_LABEL]} {cell.column}"
        scale = rules.scale(label)
        for figure in figures_in(cell.text, language):
            near = {term: weight / 2 for term, weight in figure.near.items()} | named
            quantity = figure.quantity if scale else _with_unit(figure.quantity, cell, language)
            own.append(Figure(quantity, near, number, cell.column, order=next(order)))
        figures += _with_scale(own, scale or common)
    return figures


def on_24_hours(figure: Figure) -> Figure:
    """Among times such as 18:00, 10:00 is in the morning and 12:30 after noon."""
    numbers = figure.quantity.numbers
    if figure.quantity.form != "time" or len(numbers) == 1:
        return figure
    return replace(figure, quantity=figure.quantity._replace(numbers=numbers[1:] if numbers[0] < 60 else numbers[:1]))


def terms_of(text: str, language: Language, weight: float = 1.0) -> Terms:
    """With its weekdays by number, so that Wednesday meets "Mon-Fri"."""
    return dict.fromkeys([*language.text.terms(text), *language.quantities.weekdays(text)], weight)


def _with_scale(figures: list[Figure], scale: Decimal | None) -> Iterator[Figure]:
    for figure in figures:
        yield figure
        quantity = figure.quantity
        if scale and quantity.value and quantity.step <= 1 and figure.sort == "amount":
            scaled = quantity._replace(value=quantity.value * scale, step=quantity.step * scale)
            yield replace(figure, quantity=scaled, is_scaled=True)


def _with_unit(quantity: Quantity, cell: Cell, language: Language) -> Quantity:
    """A bare number takes the unit that ends the name of its column. "min" by itself is a minimum."""
    if quantity.form != "count" or quantity.unit or quantity.end - quantity.start < len(cell.text):
        return quantity
    if "%" in cell.column:
        return quantity._replace(form="percent")
    *others, last = _UNIT_JOINT.split(cell.column.rstrip(")]"))
    measured = language.quantities.measured(quantity._replace(end=0), last)
    is_named = measured.end == len(last) and (others or len(last) > 3)
    return quantity._replace(unit=measured.unit) if is_named else quantity


def _quantities(text: str, language: Language) -> list[Quantity]:
    """With their units. "1 hour 20 minutes" is one."""
    found: list[Quantity] = []
    rules = language.quantities
    for plain in sorted([*rules.find(text), *rules.implied(text)], key=lambda each: each.start):
        quantity = rules.measured(plain, text) if plain.form == "count" or plain.value else plain
        if found and plain.start < found[-1].end:
            continue
        if found and (whole := _joined(found[-1], quantity)):
            found[-1] = whole
        else:
            found.append(quantity)
    return found


def _joined(first: Quantity, second: Quantity) -> Quantity | None:
    if not (first.form == second.form == "count" and first.unit and second.unit and first.value and second.value):
        return None
    (dimension, size), (other, smaller) = first.unit.split(), second.unit.split()
    ratio = Decimal(size) / Decimal(smaller)
    if dimension != other or not 1 <= second.value < ratio or second.start - first.end > _LONGEST_JOINT:
        return None
    return second._replace(start=first.start, value=first.value * ratio + second.value, slack=first.slack)
