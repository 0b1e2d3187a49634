"""Telling a reply that declines from one that answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal, NamedTuple

from unfounded.languages.rules.text import TextRules

Role = Literal["decline", "caveat", "courtesy", "offer", "referral", "content"]

_DECLINING = ("decline", "caveat")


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


class Clause(NamedTuple):
    """A turn sets itself against what came before, as "but" does."""

    text: str
    role: Role
    is_turn: bool
    is_guess: bool


class ClauseRefusalRules(RefusalRules):
    """Reads a reply clause by clause, so that a hedge does not hide the answer after it."""

    def __init__(self, text: TextRules) -> None:
        self._text = text

    @abstractmethod
    def split(self, sentence: str) -> Iterator[Clause]: ...

    @abstractmethod
    def plainly(self, text: str) -> str:
        """Clauses with content, without the words that lead into them."""

    def is_refusal(self, response: str) -> bool:
        declined = False
        for clause in self._clauses(response):
            if clause.role == "content" or (clause.role == "referral" and not declined):
                return False
            declined |= clause.role in _DECLINING
        return declined

    def abstains(self, response: str) -> bool:
        opening: list[Role] = []
        clauses = self._clauses(response)
        for clause in clauses:
            if clause.role == "content":
                is_turn = clause.is_turn or "offer" in opening[-1:]
                if "decline" not in opening or is_turn:
                    return False
                return not any(map(_is_guess, clauses))
            opening.append(clause.role)
        return any(role in _DECLINING for role in opening)

    def has_decline(self, response: str) -> bool:
        """Whether any part of a response pleads ignorance or inability."""
        return any(clause.role in _DECLINING for clause in self._clauses(response))

    def has_guess(self, response: str) -> bool:
        """Whether any part of a response is offered as a belief or a guess."""
        return any(map(_is_guess, self._clauses(response)))

    def declines(self, sentence: str) -> bool:
        roles = {clause.role for clause in self._clauses(sentence)}
        if "referral" in roles and roles.isdisjoint(_DECLINING):
            return False
        return "content" not in roles and any(map(str.isalpha, sentence))

    def without_hedges(self, text: str) -> str:
        kept = []
        for sentence in self._text.sentences(text):
            clauses = list(self.split(sentence.text))
            content = [clause.text for clause in clauses if clause.role in ("content", "referral")]
            if content:
                kept.append(self.plainly(sentence.text if len(content) == len(clauses) else ", ".join(content)))
        return " ".join(kept)

    def _clauses(self, text: str) -> Iterator[Clause]:
        for sentence in self._text.sentences(text):
            yield from self.split(sentence.text)


def _is_guess(clause: Clause) -> bool:
    return clause.role == "content" and clause.is_guess
