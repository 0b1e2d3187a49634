"""The words in which a text concludes, calculates and compares. Checking what they say is the same in all languages."""

from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Literal, NamedTuple

from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.text import Piece

Operation = Literal["sum", "difference", "product", "quotient", "mean"]


class Conclusion(NamedTuple):
    """What a sentence concludes, and the premises that the same sentence gives.

    `may_be_cause` is set where the joining word, such as "because", more often tells of a cause than of an inference.
    """

    claim: Piece
    premises: Piece | None = None
    may_be_cause: bool = False


class Comparison(NamedTuple):
    """`subject` has more, or less, of something than `other`. With no `other`, it has the most or the least.

    Opposites share a scale, and a word may fit several: "shorter" is less height or less length.
    `is_qualified` is set where it also says by how much, or the like: it orders the two, but no order proves it.
    """

    subject: str
    other: str | None
    scales: tuple[str, ...]
    is_more: bool
    is_qualified: bool = False


class Measurement(NamedTuple):
    """A figure that places `subject` on scales, among the figures that have the same `unit`."""

    subject: str
    scales: tuple[str, ...]
    value: Decimal
    unit: str


class ReasoningRules(ABC):
    @abstractmethod
    def conclusion(self, sentence: str) -> Conclusion | None:
        """What follows "therefore", "so" and their like."""

    @abstractmethod
    def in_symbols(self, between: str, *, follows_share: bool) -> str:
        """The text between two numbers, with + - * / = for the words that mean them, and no hedge such as "about"."""

    @abstractmethod
    def operations(self, sentence: str) -> set[Operation]:
        """How a sentence says that it got its number: "altogether" is a sum or a product."""

    @abstractmethod
    def is_working_word(self, word: str) -> bool:
        """Whether a word belongs to the telling of a calculation, and so needs no backing from a source."""

    @abstractmethod
    def measure(self, quantity: Quantity, text: str) -> str | None:
        """The unit of measure that a number has in `text`, in one spelling."""

    @abstractmethod
    def general_rule(self, sentence: str) -> tuple[str, str] | None:
        """Whom a sentence such as "Every guide has a radio" is about, and what it says of them."""

    @abstractmethod
    def orderings(self, sentence: str) -> list[Comparison | Measurement | None]:
        """For each clause, how it orders things, or None if it does not or cannot be read."""
