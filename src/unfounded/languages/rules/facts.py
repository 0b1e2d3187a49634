"""Atomic facts: the smallest statements in a sentence that can be true or false on their own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple


class Fact(NamedTuple):
    """`text` is a whole sentence. `start` and `end` mark the words of the original that this fact alone rests on.

    Two facts overlap only where one interrupts the other: "In 1913, Swan, a scout, formed a troop".
    """

    text: str
    start: int
    end: int


class FactRules(ABC):
    """The rules leave a sentence whole wherever they are unsure: a garbled fact would be judged false."""

    @abstractmethod
    def split(self, sentence: str) -> list[Fact]:
        """The facts of one sentence, in order, with offsets into it. Pronouns stay as they are."""

    @abstractmethod
    def standalone(self, sentences: Sequence[str], topic: str | None = None) -> list[list[Fact]]:
        """The facts of each sentence of one text, with pronouns replaced by what they stand for.

        `topic` is what the text is about, for a pronoun that nothing before it explains.
        """

    @abstractmethod
    def is_verifiable(self, fact: str) -> bool:
        """False for a question, advice, the writer's own opinion, and talk about the answer itself."""

    @abstractmethod
    def is_about_person(self, title: str, text: str) -> bool:
        """Whether a document is a biography."""

    @abstractmethod
    def is_topic(self, title: str) -> bool:
        """Whether a title names something that can be described, and not a list or an index."""

    @abstractmethod
    def names(self, text: str) -> list[str]:
        """The proper names in a text: what might be the title of a document."""
