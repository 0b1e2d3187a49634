"""English refusals. A reply is read clause by clause, so that a hedge does not hide the answer after it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from unfounded.languages.english import refusal_phrases as phrases
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.refusals import RefusalRules

Role = Literal["decline", "courtesy", "content"]

_OPENING_LENGTH = 400
_JOINT = re.compile(
    rf"[;:] |\s[-–—]\s|[—–](?=\D)|,? (?=(?:but|however|although|though)\b)|, (?=(?:{phrases.GUESS}|yet|so|and (?:i|it)|"
    r"it|it['’]s|he|she|they|the answer|i|i['’]m)\b|the (?:\w+ ){1,4}(?:is|was|are|were) )",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"(?:(?:but|however|although|though|yet|so|still|that said|{phrases.GUESS}(?: that)?)\b[,:]?\s{{1,3}}){{1,4}}",
    re.IGNORECASE,
)
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not", "dont": "do not"}
_SPELLED_OUT |= {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'d": " would", "'ll": " will"}
_SPELLED_OUT |= {"it's": "it is", "that's": "that is", "there's": "there is", "im": "i am"}
_CONTRACTION = re.compile(r"\b(?:can'?t|cannot|won't|dont|im|it's|that's|there's)\b|n't\b|'(?:m|re|ve|d|ll)\b")


class _Clause(NamedTuple):
    text: str
    role: Role


class EnglishRefusalRules(RefusalRules):
    def __init__(self) -> None:
        self._text = EnglishTextRules()

    def is_refusal(self, response: str) -> bool:
        declined = False
        for clause in self._clauses(response):
            if clause.role == "content":
                return False
            declined |= clause.role == "decline"
        return declined

    def abstains(self, response: str) -> bool:
        clauses = [clause for clause in self._clauses(response) if clause.role != "courtesy"]
        if not clauses or clauses[0].role != "decline":
            return False
        return not any(_LEAD_IN.match(clause.text) for clause in clauses if clause.role == "content")

    def declines(self, sentence: str) -> bool:
        return any(map(str.isalpha, sentence)) and all(clause.role != "content" for clause in _split(sentence))

    def without_hedges(self, text: str) -> str:
        kept = []
        for sentence in self._text.sentences(text):
            clauses = list(_split(sentence.text))
            content = [clause.text for clause in clauses if clause.role == "content"]
            if content:
                kept.append(_without_lead_in(sentence.text if len(content) == len(clauses) else ", ".join(content)))
        return " ".join(kept)

    def _clauses(self, text: str) -> Iterator[_Clause]:
        for sentence in self._text.sentences(text):
            yield from _split(sentence.text)


def _split(sentence: str) -> Iterator[_Clause]:
    edges = [(0, 0), *(joint.span() for joint in _JOINT.finditer(sentence)), (len(sentence), len(sentence))]
    for (_, start), (end, _) in pairwise(edges):
        if text := sentence[start:end].strip():
            yield _Clause(text, _role(text))


def _role(clause: str) -> Role:
    plain = " ".join(clause[:_OPENING_LENGTH].lower().replace("’", "'").replace("*", "").split())
    plain = _CONTRACTION.sub(lambda match: _SPELLED_OUT[match[0]], plain)
    position = 0
    while True:
        if phrases.DECLINE.match(plain, position):
            return "decline"
        if phrases.COURTESY.match(plain, position):
            return "courtesy"
        if not (opener := phrases.OPENER.match(plain, position)):
            return "content"
        position = opener.end()


def _without_lead_in(text: str) -> str:
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] if lead_in else text
