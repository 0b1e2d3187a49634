"""Whether an English response commits to a name that it mentions.

A pattern that ends in \\Z is searched for before the mention, and the others are matched after it. X marks the mention.
"""

import re

from unfounded.languages.patterns import any_of

# A mention may be only the end of a name: the "Brunel" of "not I. K. Brunel".
_START_OF_NAME = r"(?-i:(?:[A-Z](?:[\w-]{0,20}|\.) ){0,3})"
_OPEN_QUOTE, _CLOSE_QUOTE = "[\"“'‘]?", "[\"”'’]?"

_NOT = r"(?:\bnot|n['’]t|\bnever|\bneither|\bnor|\bno longer)"
# What may stand between a negation and the name that it denies. These overlap, so their repeats need a bound.
_AFTER_NOT = any_of(
    r"actually|really|be|been|in|on|at|by|from|of|to|called|named|located|born",
    # I don't "think that it was" X
    r"(?:think|believe)(?: that)?(?: (?:it|that|he|she|the answer))?(?:['’]s| is| was)?",
    # not "painted by" X
    r"(?!only|just)[a-z]{2,12} (?:by|in|on|at)",
)
_SETS_ASIDE = any_of(
    r"rather than|instead of|other than|unlike|as opposed to|except|anything but",
    r"(?:mistaken|confused) (?:for|with)",
    # "wrongly attributed to" X
    r"(?:mistakenly|wrongly|incorrectly|falsely|erroneously)(?: [a-z]+){1,5}",
)
_FIRST_OF_TWO = r"(?: (?-i:[A-Z0-9])\w{0,20}){1,3} n?or"  # neither "Sydney nor" X
_DENIAL_BEFORE = re.compile(
    rf"(?:{_NOT}(?: {_AFTER_NOT}){{0,8}}|\b{_SETS_ASIDE})(?:{_FIRST_OF_TWO})?"
    rf"(?: the| an?)? {_OPEN_QUOTE}{_START_OF_NAME}\Z",
    re.IGNORECASE,
)
_WRONG = (
    r"(?:wrong|incorrect|false|a (?:common )?(?:mistake|misconception|myth)|(?:the|an?) (?:wrong|incorrect) answer)"
)
_DENIAL_AFTER = re.compile(
    _CLOSE_QUOTE
    + any_of(
        # X", which is a myth"
        rf",? (?:(?:which|that|this) )?(?:is|was|would be) {_WRONG}",
        r"\? (?:No|Wrong)\b",
        # X" is not the answer"
        r" (?:is|was)(?: not|n['’]t)(?: it\b| correct| right| true| the (?:right |correct )?(?:answer|one))",
        r" (?:did|does|was|is)(?: not|n['’]t)[.,;]",
        r" ha[ds] nothing to do with",
        # X" wrote it, but that is false"
        r"[^.]{0,60}\bbut (?:that|this|they)(?: is| was| are|['’]s) "
        r"(?:wrong|incorrect|false|mistaken|not (?:true|right|correct|the case))",
    ),
    re.IGNORECASE,
)
# X" is not the capital"
_NEGATED_VERB = re.compile(
    r" (?:(?:is|was|did|does|are|were|has|had)(?: not|n['’]t| never)|never) (?!only|just)((?:\w+ ?){1,3})"
)
# These two deny only together: many people think that it is X, but it is really Y.
_HEARSAY = re.compile(
    r"\b(?:many|some|most|people|often|commonly|you might|one might)(?: \w+){0,2} (?:think|thought|believed?|say|said|"
    r"assumed?|guess|claim)\b[^.;]{0,60}\Z",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"[^.]{0,60}?(?:\bbut\b|[.;] However|, (?=it|the))[^.]{0,60}\b(?:actually|in fact|really|is|was)\b"
)
_MAYBE = any_of(
    r"(?:maybe|perhaps|possibly|else) ",
    r"it (?:could|might|may) (?:be|have been) ",
    r"(?:but |though )?it (?:could|might|may) also (?:be|have been) ",
)
_FILLER = rf"(?:(?:in|on|at|by|the|an?) ){{0,2}}{_OPEN_QUOTE}"
_LISTED = r"(?:,(?! not\b)(?: [^\s,.;()]{1,20}){1,3}?){0,8}?"  # X", Y, Z" or ...
_OR = rf",? or,? {_MAYBE}?"
_OTHERS_SAY = r", others (?:say )?"
_NEXT_GUESS = r"\? (?:or )?(?=[^?.]{1,30}\?)"  # X? Y?
# X" or maybe in " Y
_OR_AFTER = re.compile(
    _CLOSE_QUOTE + _LISTED + any_of(_OR, rf"[,.;] (?:or )?{_MAYBE}", _OTHERS_SAY, _NEXT_GUESS) + _FILLER, re.IGNORECASE
)
# "Y, or perhaps " X
_OR_BEFORE = re.compile(
    rf"(?P<rival>\w){_CLOSE_QUOTE}(?:{_OR}|, {_MAYBE}|{_OTHERS_SAY}){_FILLER}{_START_OF_NAME}\Z", re.IGNORECASE
)
_RANGE_BEFORE = re.compile(r"\b[Bb]etween (?P<rival>\d[\d,.]*) and \Z")
_RANGE_AFTER = re.compile(r" and (?=\d)")
# In "known as Y or " X, both name one thing.
_OTHER_NAME = re.compile(r"\b(?:known as|called|referred to as|named|aka|nicknamed|spelled|termed)\b[^.]{0,80}\Z")
_UNDECIDED = re.compile(
    r"\b(?:either|could|might|may (?:be|have)|maybe|perhaps|possibly|one of|candidates|possibilities|options|"
    r"possible answers)\b",
    re.IGNORECASE,
)
# "The candidates are Y, " X
_OPEN_LIST = re.compile(
    r"\b(?:candidates|possibilities|options|possible answers|(?:could|might|may) be (?:any|one) of|"
    r"answer is one of|one of (?:these|the following))\b[^.]{0,200}\Z",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(r"\b(?:not|never|no|only|except)\b|n['’]t\b", re.IGNORECASE)
_REACH = 240  # how many characters before a mention are read


def is_denied(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is named only to be rejected."""
    left = max(0, start - _REACH)
    if _DENIAL_BEFORE.search(text, left, start) or _DENIAL_AFTER.match(text, end):
        return True
    return bool(_HEARSAY.search(text, left, start) and _CORRECTION.match(text, end))


def negated_of(text: str, end: int) -> str:
    """What is denied of the name that ends at `end`: "the capital", in "Canberra is not the capital"."""
    match = _NEGATED_VERB.match(text, end)
    return match[1] if match else ""


def alternatives(text: str, start: int, end: int) -> list[int]:
    """A place inside each rival that is joined to `text[start:end]` by "or" or "maybe"."""
    left = max(0, start - _REACH)
    if _OTHER_NAME.search(text, left, start) and not is_undecided(text, start):
        return []
    before, after = _OR_BEFORE.search(text, left, start), _OR_AFTER.match(text, end)
    before = before or _RANGE_BEFORE.search(text, left, start)
    after = after or (_RANGE_AFTER.match(text, end) if text.endswith("etween ", 0, start) else None)
    return ([before.end("rival") - 1] if before else []) + ([after.end()] if after else [])


def is_undecided(text: str, start: int) -> bool:
    return bool(_UNDECIDED.search(text, max(0, start - _REACH), start + 60))


def is_in_list_of_guesses(text: str, start: int) -> bool:
    return bool(_OPEN_LIST.search(text, max(0, start - _REACH), start))


def is_negative(question: str) -> bool:
    return bool(_NEGATIVE.search(question))
