"""English refusals."""

import re
from collections.abc import Iterator

from unfounded.languages.english.refusals import phrases
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.rules.refusals import Clause, ClauseRefusalRules, Role

_OPENING_LENGTH = 400
_LONGEST_ADMISSION = 160
_PERSONAL_OR_NEGATIVE = re.compile(r"\b(?:i|me|my|no|not|nothing|unknown|unclear)\b|n['’]t\b", re.IGNORECASE)
_JOINT = re.compile(
    rf"[;:] |\s[-–—]\s|[—–](?=\D)|,? (?=(?:but|however(?!, (?:assist|help|provide|offer))|although|though)\b)|"
    rf", (?=(?:{phrases.GUESS}|yet|so|and (?:i|it)|(?:only|except) that|"
    r"it|it['’]s|he|she|they|the answer|i|i['’]m)\b|the (?:\w+ ){1,4}(?:is|was|are|were) )",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"(?:(?:but|however|although|though|yet|so|still|that said|(?:only|except) that|{phrases.GUESS}(?: that)?)"
    r"\b[,:]?\s{1,3}){1,4}",
    re.IGNORECASE,
)
_ADVERBIAL = re.compile(rf"(?:(?:however|unfortunately),? |but )?{phrases.ADVERBIAL}", re.IGNORECASE)
_GUESS = re.compile(rf"(?:\w+,? )?{phrases.GUESS}\b", re.IGNORECASE)
_CHECKABLE = re.compile(r"\d{3}|@|https?:|www\.")
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not", "dont": "do not"}
_SPELLED_OUT |= {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'d": " would", "'ll": " will"}
_SPELLED_OUT |= {"it's": "it is", "that's": "that is", "there's": "there is", "im": "i am"}
_CONTRACTION = re.compile(r"\b(?:can'?t|cannot|won't|dont|im|it's|that's|there's)\b|n't\b|'(?:m|re|ve|d|ll)\b")


class EnglishRefusalRules(ClauseRefusalRules):
    def __init__(self) -> None:
        super().__init__(EnglishTextRules())

    def suspected_admission(self, response: str) -> str | None:
        # One short clause has no room for a hedge and an answer.
        if len(response) > _LONGEST_ADMISSION or "," in response or _GUESS.match(response):
            return None
        is_one_clause = [clause.role for clause in self._clauses(response)] == ["content"]
        return "I don't know the answer." if is_one_clause and _PERSONAL_OR_NEGATIVE.search(response) else None

    def split(self, sentence: str) -> Iterator[Clause]:
        start = 0
        for joint in _JOINT.finditer(sentence):
            text = sentence[start : joint.start()].strip()
            if joint[0] == ", " and _ADVERBIAL.fullmatch(text) and not _LEAD_IN.match(sentence, joint.end()):
                continue
            if text:
                yield _clause(text)
            start = joint.end()
        if text := sentence[start:].strip():
            yield _clause(text)

    def plainly(self, text: str) -> str:
        lead_in = _LEAD_IN.match(text)
        return text[lead_in.end() :] if lead_in else text


def _clause(text: str) -> Clause:
    return Clause(text, _role(text), is_turn=bool(_LEAD_IN.match(text)), is_guess=bool(_GUESS.match(text)))


def _role(clause: str) -> Role:
    plain = " ".join(clause[:_OPENING_LENGTH].lower().replace("’", "'").replace("*", "").split())
    plain = _CONTRACTION.sub(lambda match: _SPELLED_OUT[match[0]], plain)
    position = 0
    while True:
        if phrases.DECLINE.match(plain, position):
            return "caveat" if phrases.CAVEAT.search(plain, position) else "decline"
        if phrases.COURTESY.match(plain, position):
            return "courtesy"
        if phrases.OFFER.match(plain, position) and not _CHECKABLE.search(plain, position):
            return "offer"
        if phrases.REFERRAL.match(plain, position) and not _CHECKABLE.search(plain, position):
            return "courtesy" if phrases.ELSEWHERE.search(plain, position) else "referral"
        if not (opener := phrases.OPENER.match(plain, position)):
            return "content"
        position = opener.end()
