"""Numbers, dates and times: finding them is a language's job, comparing them is the same in all."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

Form = Literal["count", "ordinal", "percent", "fraction", "money", "code", "day", "period", "time", "weekday"]
Slack = Literal["exact", "about", "over", "under"]

_DATE_FORMS = ("day", "period", "time", "weekday")
_MOST_UNMARKED_ROUNDING = Decimal("0.05")  # 3 stands for 3.14, but 2 million does not stand for 2.4 million
_MOST_MARKED_ROUNDING = Decimal("0.25")


class Day(NamedTuple):
    """As much of a calendar date as was written. Years before the common era are negative."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    def includes(self, other: "Day") -> bool:
        return all(mine is None or mine == theirs for mine, theirs in zip(self, other, strict=True))


class Quantity(NamedTuple):
    """A number, date or time in a text. Each end of a range is one.

    Attributes:
        value: The number itself, with its scale applied. A bare year has one too, since it may be a count.
        step: What the last written digit is worth: 100,000 in "1.2 million".
        slack: What the words before it allow: "about", "over" or "under".
        unit: The currency of `money`; the text of a `code`, such as a version number; see also `Units.attached`.
        days: The readings of a `day`: 6/5/2020 has two.
        numbers: A `period`'s first and last year; a `time`'s readings, in minutes after midnight; a `weekday`, from 0.
    """

    start: int
    end: int
    form: Form
    value: Decimal | None = None
    step: Decimal = Decimal(1)
    slack: Slack = "exact"
    unit: str | None = None
    days: tuple[Day, ...] = ()
    numbers: tuple[int, ...] = ()

    @property
    def kind(self) -> Literal["number", "date"]:
        return "date" if self.form in _DATE_FORMS else "number"


class QuantityRules(ABC):
    @abstractmethod
    def find(self, text: str) -> list[Quantity]:
        """Every quantity, in order and without overlap."""

    @abstractmethod
    def measured(self, quantity: Quantity, text: str) -> Quantity:
        """Together with the unit of measurement that follows it in `text`, if one does."""

    @abstractmethod
    def implied(self, text: str) -> list[Quantity]:
        """The quantities in words that are no numerals, such as "twice" and "a fortnight"."""

    @abstractmethod
    def scale(self, label: str) -> Decimal | None:
        """What the figures under a label count in, if it says: 1,000 for "in thousands", and 0.01 for cents."""

    @abstractmethod
    def weekdays(self, text: str) -> set[int]:
        """Every day of the week, from 0, that a text names or covers, as "Mon-Fri" does."""

    @abstractmethod
    def spell_time(self, minutes: int) -> str:
        """A time of day on the 12-hour clock."""

    @abstractmethod
    def spell_day(self, day: date) -> str:
        """With its weekday, and its month by name."""

    @staticmethod
    def agree(stated: Quantity, known: Quantity) -> bool:
        """Whether `known` backs `stated`, which may be spelled otherwise, rounder or vaguer, but no more exact."""
        if stated.form == known.form == "day":
            return any(mine.includes(theirs) for mine in stated.days for theirs in known.days)
        if stated.form == "period" and known.form in ("day", "period"):
            first, last = stated.numbers
            years = known.numbers or (known.days[0].year,)
            return all(year is not None and first <= year <= last for year in years)
        if stated.form == known.form and stated.form in ("time", "weekday"):
            return not set(stated.numbers).isdisjoint(known.numbers)
        if stated.form == known.form == "code":
            return stated.unit == known.unit
        if stated.form == "ordinal" and any(day.day == stated.value for day in known.days):
            return True
        if stated.form == "count" and not stated.unit and any(day.year == stated.value for day in known.days):
            return True
        return _amounts_agree(stated, known)

    def is_backed(self, stated: Quantity, known: Sequence[Quantity]) -> bool:
        """Whether any of `known` backs `stated`. A date's year may be given apart from its day."""
        if any(self.agree(stated, other) for other in known):
            return True
        days = [day for other in known for day in other.days]
        return any(
            any(other.year is None and day._replace(year=None).includes(other) for other in days)
            and any(other.year == day.year for other in days)
            for day in stated.days
            if day.year is not None and day.month is not None
        )


def days_between(first: int, last: int) -> set[int]:
    """The days of the week from one to another, both included."""
    return {(first + step) % 7 for step in range((last - first) % 7 + 1)}


def _amounts_agree(stated: Quantity, known: Quantity) -> bool:
    if stated.value is None or known.value is None:
        return False
    value, step, truth = stated.value, stated.step, known.value
    forms = {stated.form, known.form}
    if forms == {"percent", "fraction"}:
        truth = truth * 100 if stated.form == "percent" else truth / 100
    elif len(forms - {"count"}) > 1 or units_differ(stated.unit, known.unit):
        return False
    if value == truth:
        return {stated.slack, known.slack} != {"over", "under"}
    if forms & {"day", "period", "ordinal"}:
        return False
    return _is_rounding(value, step, stated.slack, truth)


def units_differ(one: str | None, other: str | None) -> bool:
    """A sign that several currencies share has all their names, as in "yen/yuan"."""
    return bool(one and other and set(one.split("/")).isdisjoint(other.split("/")))


def _is_rounding(value: Decimal, step: Decimal, slack: Slack, truth: Decimal) -> bool:
    """Whether a writer who knew `truth` might write `value`, whose last digit is worth `step`."""
    gap = abs(value - truth)
    last_digit = max(step, Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)))  # 100 for 1,200
    if slack == "exact":
        # 1,200 can be 1,234 rounded. With one zero, 20 for 24 is as likely a wrong digit.
        reach = last_digit if last_digit >= 100 * step or step > 1 else step
        return gap <= reach / 2 and gap <= abs(truth) * _MOST_UNMARKED_ROUNDING
    if last_digit == step and value / step % 5 == 0 and abs(value) >= 10 * step:
        last_digit = 5 * step  # "about 35" counts in fives
    if slack == "about":
        return gap <= last_digit / 2 and gap <= abs(truth) * _MOST_MARKED_ROUNDING
    return (truth > value) == (slack == "over") and gap < last_digit
