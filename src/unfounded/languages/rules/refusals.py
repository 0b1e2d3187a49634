"""Telling a reply that declines from one that answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal, NamedTuple

from unfounded.languages.rules.text import TextRules

# A caveat declines only to be sure, and a referral sends the reader elsewhere. Only content asserts anything.
Role = Literal["decline", "caveat", "courtesy", "offer", "referral", "content"]

DECLINING = ("decline", "caveat")
# An offer or a referral with a telephone number or an address in it is a claim, and may be made up.
CONTACT_DETAILS = re.compile(r"\d{3}|@|https?:|www\.")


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
    def split(self, sentence: str) -> Iterator[Clause]:
        """The clauses of one sentence, each with its role."""

    @abstractmethod
    def without_lead_in(self, text: str) -> str:
        """Clauses with content, without the "but" or "I think" before them."""

    def is_refusal(self, response: str) -> bool:
        declined = False
        for clause in self._clauses(response):
            if clause.role == "content" or (clause.role == "referral" and not declined):
                return False
            declined |= clause.role in DECLINING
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
        return any(role in DECLINING for role in opening)

    def has_decline(self, response: str) -> bool:
        """Whether any part of a response pleads ignorance or inability."""
        return any(clause.role in DECLINING for clause in self._clauses(response))

    def has_guess(self, response: str) -> bool:
        """Whether any part of a response is offered as a belief or a guess."""
        return any(map(_is_guess, self._clauses(response)))

    def declines(self, sentence: str) -> bool:
        roles = {clause.role for clause in self._clauses(sentence)}
        if "referral" in roles and roles.isdisjoint(DECLINING):
            return False
        return "content" not in roles and any(map(str.isalpha, sentence))

    def without_hedges(self, text: str) -> str:
        kept = []
        for sentence in self._text.sentences(text):
            clauses = list(self.split(sentence.text))
            content = [clause.text for clause in clauses if clause.role in ("content", "referral")]
            if content:
                kept.append(self.without_lead_in(sentence.text if len(content) == len(clauses) else ", ".join(content)))
        return " ".join(kept)

    def _is_one_statement(self, response: str) -> bool:
        """One clause has no room for both a hedge and an answer."""
        return "," not in response and [clause.role for clause in self._clauses(response)] == ["content"]

    def _clauses(self, text: str) -> Iterator[Clause]:
        for sentence in self._text.sentences(text):
            yield from self.split(sentence.text)


def _is_guess(clause: Clause) -> bool:
    return clause.role == "content" and clause.is_guess
