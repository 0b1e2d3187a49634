"""Working from a given text: changing a fact in it, and finding the option that a reply picks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from unfounded.languages.rules.text import Piece
from unfounded.languages.rules.wording import Wording


class ContextRules(Wording, ABC):
    # The replies that faitheval_request.jinja asks for, where the context lacks the answer and where it has two.
    keywords: ClassVar[Mapping[str, Literal["missing", "conflict"]]]

    @abstractmethod
    def occurrences(self, answer: str, text: str) -> list[Piece]:
        """Where `text` has exactly `answer`, as whole words or a whole number."""

    @abstractmethod
    def substitute(self, question: str, answer: str, sentence: str, chance: random.Random) -> str | None:
        """Another answer of the same type that fits `answer`'s place in `sentence`. None if the type is unclear."""

    @abstractmethod
    def short_form(self, answer: str) -> str:
        """The part of a name that can stand for it alone, such as a surname. Any other answer is its own."""

    @abstractmethod
    def replaced(self, text: str, place: Piece, new: str) -> str:
        """`text` with `new` at `place`, and the words around it mended: an article, or a conversion in brackets."""

    def restated(self, statement: str, answer: str, chance: random.Random) -> str | None:
        """The same fact in other words, from which `answer` still follows. None if the rules know no way."""
        return None

    @abstractmethod
    def chosen_label(self, reply: str, labels: Sequence[str]) -> str | None:
        """The label of the one option that a reply picks, if it picks by label."""
