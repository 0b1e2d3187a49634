"""What can be told of a sentence by its form: citations, bare answers, negation and comparison."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from unfounded.languages.rules.text import Piece


class Degree(NamedTuple):
    """What a word such as "cheaper" or "most" says of an amount."""

    is_more: bool
    is_extreme: bool


class ClaimRules(ABC):
    @abstractmethod
    def passage_mentions(self, sentence: str) -> list[Piece]:
        """Citations in words, such as "(Passage 2)". The digits in one are the passages that it cites."""

    @abstractmethod
    def references(self, sentence: str) -> list[Piece]:
        """Citations of outside works, such as "(Okoro et al., 2019)"."""

    @abstractmethod
    def is_yes_or_no(self, text: str) -> bool:
        """Whether a text is a yes or a no and nothing more."""

    @abstractmethod
    def is_fragment(self, text: str) -> bool:
        """Whether a text is a few words that are no sentence by themselves."""

    @abstractmethod
    def leans_on_previous(self, sentence: str) -> bool:
        """Whether a sentence opens with a word that only the sentence before it explains."""

    @abstractmethod
    def denied(self, words: Sequence[str]) -> list[bool]:
        """For each word of a sentence, whether a negation governs it. A negation governs itself."""

    @abstractmethod
    def degrees(self, words: Sequence[str]) -> list[Degree | None]:
        """For each word of a sentence, how it compares amounts, if it does."""

    @abstractmethod
    def field(self, key: str, value: str | bool | None) -> str:
        """A value beside the name of its field or column."""

    @abstractmethod
    def extreme(self, is_highest: bool) -> str:
        """The note on the highest or the lowest amount of a column."""
