"""English refusals."""

import re
from collections.abc import Iterator

from unfounded.languages.english.lexicon import without_contractions
from unfounded.languages.english.refusals import phrases
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.refusals import CONTACT_DETAILS, Clause, ClauseRefusalRules, Role

_OPENING_LENGTH = 400  # of a clause, only so many characters are read
_LONGEST_ADMISSION = 160
_PERSONAL_OR_NEGATIVE = re.compile(r"\b(?:i|me|my|no|not|nothing|unknown|unclear)\b|n['’]t\b", re.IGNORECASE)
_JOINT = re.compile(
    any_of(
        r"[;:] |\s[-–—]\s|[—–](?=\D)",
        r",? (?=(?:but|however(?!, (?:assist|help|provide|offer))|although|though)\b)",
        # A bare comma ends a clause only before a guess, a conjunction or a new subject.
        rf", (?=(?:{phrases.GUESS}|yet|so|and (?:i|it)|(?:only|except) that|it|he|she|they|the answer|i)\b)",
        r", (?=the (?:\w+ ){1,4}(?:is|was|are|were) )",
    ),
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"(?:(?:but|however|although|though|yet|so|still|that said|(?:only|except) that|{phrases.GUESS}(?: that)?)"
    r"\b[,:]?\s{1,3}){1,4}",
    re.IGNORECASE,
)
_ADVERBIAL = re.compile(rf"(?:(?:however|unfortunately),? |but )?{phrases.ADVERBIAL}", re.IGNORECASE)
_GUESS = re.compile(rf"(?:\w+,? )?{phrases.GUESS}\b", re.IGNORECASE)
_LOST_APOSTROPHES = {"cant": "can not", "dont": "do not", "im": "i am"}
_LOST_APOSTROPHE = re.compile(rf"\b{any_of(*_LOST_APOSTROPHES)}\b")


class EnglishRefusalRules(ClauseRefusalRules):
    def __init__(self) -> None:
        super().__init__(EnglishTextRules())

    def suspected_admission(self, response: str) -> str | None:
        if len(response) > _LONGEST_ADMISSION or _GUESS.match(response) or not _PERSONAL_OR_NEGATIVE.search(response):
            return None
        return "I don't know the answer." if self._is_one_statement(response) else None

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

    def without_lead_in(self, text: str) -> str:
        lead_in = _LEAD_IN.match(text)
        return text[lead_in.end() :] if lead_in else text


def _clause(text: str) -> Clause:
    return Clause(text, _role(text), is_turn=bool(_LEAD_IN.match(text)), is_guess=bool(_GUESS.match(text)))


def _role(clause: str) -> Role:
    plain = " ".join(clause[:_OPENING_LENGTH].lower().replace("’", "'").replace("*", "").split())
    plain = without_contractions(_LOST_APOSTROPHE.sub(lambda match: _LOST_APOSTROPHES[match[0]], plain))
    position = 0
    while True:
        if phrases.DECLINE.match(plain, position):
            return "caveat" if phrases.CAVEAT.search(plain, position) else "decline"
        if phrases.COURTESY.match(plain, position):
            return "courtesy"
        if phrases.OFFER.match(plain, position) and not CONTACT_DETAILS.search(plain, position):
            return "offer"
        if phrases.REFERRAL.match(plain, position) and not CONTACT_DETAILS.search(plain, position):
            return "courtesy" if phrases.ELSEWHERE.search(plain, position) else "referral"
        if not (opener := phrases.OPENER.match(plain, position)):
            return "content"
        position = opener.end()
