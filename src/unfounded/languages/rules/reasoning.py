"""The words in which a text concludes and calculates. Checking what they say is the same in all languages."""

from abc import ABC, abstractmethod


class ReasoningRules(ABC):
    @abstractmethod
    def conclusion_start(self, sentence: str) -> int | None:
        """Where the words start that follow "therefore", "so" and their like."""

    @abstractmethod
    def in_symbols(self, between: str, *, follows_share: bool) -> str:
        """The text between two numbers, with + - * / = for the words that mean them, and no hedge such as "about"."""
