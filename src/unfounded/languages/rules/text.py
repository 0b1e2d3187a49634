"""Sentences and words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple


class Piece(NamedTuple):
    """A slice of some text, with its offsets."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, match: re.Match[str], group: int | str = 0) -> "Piece":
        return cls(match[group], *match.span(group))

    @classmethod
    def trimmed(cls, whole: str, start: int, end: int) -> "Piece":
        """`whole[start:end]` without the space around it."""
        raw = whole[start:end]
        text = raw.strip()
        start += len(raw) - len(raw.lstrip())
        return cls(text, start, start + len(text))


def find_pieces(pattern: re.Pattern[str] | str, text: str) -> list[Piece]:
    return [Piece(match[0], *match.span()) for match in re.finditer(pattern, text)]


class TextRules(ABC):
    @abstractmethod
    def sentences(self, text: str) -> list[Piece]:
        """The sentences, trimmed and in order. A line end ends one, unless it only wraps the line."""

    @abstractmethod
    def words(self, text: str) -> list[Piece]:
        """Words and numbers, without punctuation."""

    @abstractmethod
    def term(self, word: str) -> str:
        """The form under which a word's inflections and spellings meet."""

    @abstractmethod
    def is_function_word(self, word: str) -> bool:
        """Whether a word carries grammar more than content."""

    def are_names(self, text: str, words: Sequence[Piece]) -> list[bool]:
        """Which of a sentence's words belong to names. A capital on the first says nothing, unless the next has one."""
        capitals = [word.text[0].isupper() for word in words]
        return [is_capital and (place > 0 or capitals[1:2] == [True]) for place, is_capital in enumerate(capitals)]

    def terms(self, text: str) -> list[str]:
        """The terms of the content words, in order: what search and overlap compare."""
        return [self.term(word.text) for word in self.words(text) if not self.is_function_word(word.text)]
