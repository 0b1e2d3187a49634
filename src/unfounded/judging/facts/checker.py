"""Check a response against a corpus: what the local and the chat checker both offer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.corpus import Corpus
from unfounded.judging.facts.lookup import PASSAGES, Scope
from unfounded.languages import Language
from unfounded.records import Claim, Evidence, Failure, Label

_RULES_VERSION = 3  # raise it when a response would give other claims, or a claim other passages


class FactVerdict(NamedTuple):
    """`evidence` quotes the documents of the corpus."""

    label: Label
    score: float | None = None
    evidence: Sequence[Evidence] = ()
    reason: str | None = None

    def on(self, response: str, start: int, end: int, statement: str | None = None) -> Claim:
        return Claim(text=response[start:end], start=start, end=end, statement=statement, **self._asdict())


NO_CLAIM = FactVerdict("no_claim")
REPEAT = FactVerdict("no_claim", reason="It repeats an earlier claim, and counts once.")


class Checked(NamedTuple):
    """Every word of the response is in one of `claims`. `declines` if any sentence declines to answer."""

    claims: list[Claim]
    declines: bool


class FactChecker(ABC):
    def __init__(self, language: Language) -> None:
        self._language = language

    @property
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the response, its scope and the corpus."""
        return {"fact_rules": _RULES_VERSION, "passages": PASSAGES}

    @abstractmethod
    async def check(self, response: str, question: str | None, scope: Scope, corpus: Corpus) -> Checked | Failure:
        """The claims in order: `contradicted` where the corpus disagrees, `unsupported` where it is silent.

        Small talk and repeats are `no_claim`. If any claim has no verdict the response has none, as its score would be
        a guess.
        """
