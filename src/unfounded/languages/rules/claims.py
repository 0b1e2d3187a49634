"""What a sentence of a response asserts, apart from the talk around it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from unfounded.languages.rules.text import Piece


class Frame(NamedTuple):
    """The words to put around a bare answer so that it states something."""

    before: str
    after: str
    keeps_answer: bool = True


class Degree(NamedTuple):
    """What a word such as "cheaper" or "most" says of an amount."""

    is_more: bool
    is_extreme: bool


class ClaimRules(ABC):
    @abstractmethod
    def asides(self, sentence: str) -> list[Piece]:
        """The parts that assert nothing about the world: "According to the passage,", "In short,", "I think"."""

    @abstractmethod
    def passage_mentions(self, sentence: str) -> list[Piece]:
        """Citations in words, such as "(Passage 2)". The digits in one are the passages that it cites."""

    @abstractmethod
    def references(self, sentence: str) -> list[Piece]:
        """Citations of outside works, such as "(Okoro et al., 2019)"."""

    @abstractmethod
    def is_small_talk(self, sentence: str) -> bool:
        """Whether a sentence, without its asides, is a greeting, a preamble, a sign-off or a question."""

    @abstractmethod
    def is_yes_or_no(self, text: str) -> bool:
        """Whether a text is a yes or a no and nothing more."""

    @abstractmethod
    def is_fragment(self, text: str) -> bool:
        """Whether a text is a few words that are no sentence by themselves."""

    def is_bare_answer(self, text: str, question: str) -> bool:
        """Whether a reply says something only together with `question`."""
        return self.is_fragment(text)

    def may_be_signature(self, line: str) -> bool:
        """Whether a line after "Best regards," could only say who wrote."""
        return self.is_fragment(line) and not any(map(str.isdigit, line))

    @abstractmethod
    def bare_answer_start(self, text: str) -> int:
        """Where "1988" starts in "The answer is 1988", whose other words say nothing. 0 if there are no such words."""

    @abstractmethod
    def frame_answer(self, question: str, answer: str) -> Frame:
        """What turns a fragment, or a bare yes or no, into the statement that it makes in reply to `question`."""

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
