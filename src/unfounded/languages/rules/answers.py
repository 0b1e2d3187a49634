"""Comparing a short answer with its gold answers, as far as rules can."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from unfounded.records import Grade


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
