"""Comparing a short answer with its gold answers, as far as rules can."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from unfounded.languages.rules.quantities import Quantity, QuantityRules
from unfounded.languages.rules.units import in_unit_of
from unfounded.records import Grade

MOST_MENTIONS = 100  # by then a response has taken its stand, and each mention is weighed against all of the text

SAME_TEXT = Grade(verdict="correct", reason="It is the gold answer.")
DECLINES = Grade(verdict="refused", reason="It declines to answer.")
DENIES_GOLD = Grade(verdict="incorrect", reason="It names the gold answer only to deny it.")
SEVERAL_CANDIDATES = Grade(verdict="incorrect", reason="It offers several candidates.")
OTHER_FIGURE = Grade(verdict="incorrect", reason="It gives another number or date.")
NO_FIGURE = Grade(verdict="unverifiable", reason="It gives no number or date.")
ASSERTS_NOTHING = Grade(verdict="unverifiable", reason="It asserts nothing.")
RESTATES_QUESTION = Grade(verdict="unverifiable", reason="It only restates the question.")


class Doubt(NamedTuple):
    """What the rules leave to an NLI model: whether `premise` entails `hypothesis`.

    Attributes:
        premise: The question with the part of the response that answers it.
        hypothesis: The question with `gold`.
        gold: The gold answer that the response comes nearest to.
        enough: The entailment above which the response is correct. It depends on the language's checkpoint.
    """

    premise: str
    hypothesis: str
    gold: str
    enough: float


class AnswerRules(ABC):
    @abstractmethod
    def compare(self, question: str, gold: Sequence[str], response: str) -> Grade | Doubt:
        """A grade, where the words settle it. Otherwise the question that is left."""


def is_same_figure(gold: Quantity, given: Quantity) -> bool:
    """Either number may be the other, rounded or in another unit. A date may be given more fully than the gold one."""
    return _backs(given, gold) or (gold.kind == given.kind == "number" and _backs(gold, given))


def is_year_of(gold: Quantity | None, given: Quantity | None) -> bool:
    """Whether `given` is the year, or the month and year, of a fuller gold date."""
    return bool(gold and given and any(day.year for day in given.days) and _backs(gold, given))


def _backs(known: Quantity, stated: Quantity) -> bool:
    return QuantityRules.agree(stated, in_unit_of(known, stated))
