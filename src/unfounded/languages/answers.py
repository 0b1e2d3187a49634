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
        overlap: The share of that answer's words that the premise has, leaving out those of the question.
    """

    premise: str
    hypothesis: str
    gold: str
    overlap: float


class AnswerRules(ABC):
    @abstractmethod
    def compare(self, question: str, gold: Sequence[str], response: str) -> Grade | Doubt:
        """A grade, where the words settle it. Otherwise the question that is left."""
