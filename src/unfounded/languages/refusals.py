"""Telling a reply that declines from one that answers."""

from abc import ABC, abstractmethod


class RefusalRules(ABC):
    @abstractmethod
    def is_refusal(self, response: str) -> bool:
        """Whether a response declines and asserts nothing. A hedge followed by an answer is no refusal."""

    @abstractmethod
    def abstains(self, response: str) -> bool:
        """Whether a response declines to answer, even if it goes on to give reasons or background.

        Every refusal abstains. "I don't know when it closed. It is a mill in Wales." abstains, and makes a claim too.
        """

    @abstractmethod
    def suspected_admission(self, response: str) -> str | None:
        """For a reply that may plead ignorance in words that no rule knows, the sentence that it would then entail."""

    @abstractmethod
    def declines(self, sentence: str) -> bool:
        """Whether a sentence only declines, disclaims, apologises or sends the reader elsewhere."""

    @abstractmethod
    def without_hedges(self, text: str) -> str:
        """What a text asserts: "I'm not sure, but I think it closed in 1988." gives "it closed in 1988."."""
