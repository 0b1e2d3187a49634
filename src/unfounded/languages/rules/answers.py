"""Finding a gold answer in a reply: its aliases, and equal numbers, dates and units. What the reply means is read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from unfounded.languages.rules.quantities import Quantity, QuantityRules
from unfounded.languages.rules.units import in_unit_of

MOST_MENTIONS = 100  # by then a reply has taken its stand
# The size of a degree in kelvins, and the reading at which water freezes.
TEMPERATURES = {
    "°C": (Decimal(1), Decimal(0)),
    "°F": (Decimal(5) / 9, Decimal(32)),
    "°K": (Decimal(1), Decimal("273.15")),
}


class Word(NamedTuple):
    """A content word, or a whole number or date. "Organs" has the `key` of "organ", and the `stem` of "organic"."""

    key: str
    stem: str
    start: int
    end: int
    quantity: Quantity | None = None


class Gold(NamedTuple):
    """`needed` leaves out what the question gave away: to "Which river?", "Thames" is all of "River Thames"."""

    text: str
    words: list[Word]
    needed: list[Word]

    @property
    def figure(self) -> Literal["number", "date"] | None:
        """What it is, if it is nothing but figures."""
        words = self.needed or self.words
        return words[0].quantity.kind if words and words[0].quantity and all(w.quantity for w in words) else None


class AnswerRules(ABC):
    def tidied(self, reply: str) -> str:
        """Without the flaws of copied text that would hide a word or a number."""
        return reply

    @abstractmethod
    def words(self, text: str) -> list[Word]:
        """The content of `text`, in order."""

    @abstractmethod
    def forms(self, answer: str) -> list[str]:
        """A gold answer as given, and without what only qualifies it."""

    @abstractmethod
    def mentions(self, gold: Gold, reply: str, words: list[Word], question: str) -> list[tuple[int, int]]:
        """Where a reply, which has these `words`, names `gold` in any way, whether it means it or not."""

    def golds(self, answers: Sequence[str], asked: list[Word]) -> list[Gold]:
        forms = dict.fromkeys(form for answer in answers for form in self.forms(answer) if form)
        read = ((form, self.words(form)) for form in forms)
        return [Gold(form, words, [word for word in words if not is_among(word, asked)]) for form, words in read]


def is_same(gold: Word, given: Word) -> bool:
    """Either number may be the other, rounded or in another unit. A date may be given more fully than the gold one."""
    if not (gold.quantity and given.quantity):
        return gold.key == given.key
    are_numbers = gold.quantity.kind == given.quantity.kind == "number"
    pairs = [(gold.quantity, given.quantity), (_as_ratio(gold.quantity), _as_ratio(given.quantity))]
    return any(_backs(theirs, ours) or (are_numbers and _backs(ours, theirs)) for ours, theirs in pairs)


def is_among(word: Word, words: Sequence[Word]) -> bool:
    """Whether any of `words` is `word` or is related to it."""
    return any(word.stem == other.stem or is_same(word, other) for other in words)


def is_year_of(gold: Quantity | None, given: Quantity | None) -> bool:
    """Whether `given` is the year, or the month and year, of a fuller gold date."""
    return bool(gold and given and any(day.year for day in given.days) and _backs(gold, given))


def _as_ratio(quantity: Quantity) -> Quantity:
    """1.9% is 0.019."""
    if quantity.form != "percent" or quantity.value is None:
        return quantity
    return quantity._replace(form="count", value=quantity.value / 100, step=quantity.step / 100)


def _backs(known: Quantity, stated: Quantity) -> bool:
    if known.unit in TEMPERATURES and stated.unit in TEMPERATURES and known.value is not None:
        (size, zero), (stated_size, stated_zero) = TEMPERATURES[known.unit], TEMPERATURES[stated.unit]
        known = known._replace(value=(known.value - zero) * size / stated_size + stated_zero, unit=stated.unit)
    is_scaled = TEMPERATURES.keys().isdisjoint((known.unit, stated.unit))
    return QuantityRules.agree(stated, in_unit_of(known, stated) if is_scaled else known)
