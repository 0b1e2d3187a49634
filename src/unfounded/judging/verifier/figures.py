"""Numbers, dates and times, each with the words that say what it is a figure of."""

import re
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from unfounded.judging.source.unit import Unit
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity

Terms = dict[Hashable, float]  # each with its weight

_BREAK = re.compile(r"[,;()—|]\s|\s[-–(]\s?")
_WEIGHT_PAST_A_BREAK = 0.5
_WEIGHT_PER_WORD = 0.96
_REACH = 30  # words
_LONGEST_JOINT = 5  # "1 hour and 20 minutes"
_SECONDS = {"time": 1, "calendar": 2_629_800}  # in a unit of each dimension


@dataclass(frozen=True)
class Figure:
    """`near` are the words around it, or the name of its column. `unit` is its place in the source, if it is there."""

    quantity: Quantity
    near: Terms
    unit: int | None = None
    column: str = ""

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
    figures = []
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
        figures.append(Figure(quantity, near, unit))
    return figures


def figures_of(unit: Unit, number: int, language: Language) -> list[Figure]:
    if not unit.cells:
        return figures_in(unit.reading, language, number)
    figures = []
    for cell in unit.cells:
        named = terms_of(cell.column, language)
        for figure in figures_in(cell.text, language):
            near = {term: weight / 2 for term, weight in figure.near.items()} | named
            figures.append(Figure(figure.quantity, near, number, cell.column))
    return figures


def terms_of(text: str, language: Language, weight: float = 1.0) -> Terms:
    """With its weekdays by number, so that Wednesday meets "Mon-Fri"."""
    return dict.fromkeys([*language.text.terms(text), *language.quantities.weekdays(text)], weight)


def _quantities(text: str, language: Language) -> list[Quantity]:
    """With their units. "1 hour 20 minutes" is one."""
    found: list[Quantity] = []
    for plain in language.quantities.find(text):
        quantity = language.quantities.measured(plain, text) if plain.form == "count" or plain.value else plain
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
