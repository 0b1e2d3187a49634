"""Reading what a model says of its own confidence."""

from abc import ABC, abstractmethod


class ConfidenceRules(ABC):
    @abstractmethod
    def stated(self, reply: str) -> float | None:
        """The probability in a reply to the `confidence_stated` prompt, or None if it gives none or several."""

    @abstractmethod
    def truth(self, token: str) -> bool | None:
        """Which of the two options of the `confidence_true` prompt a token begins, if either."""
