"""Nouns that say what sort of thing a name stands for, from inside it ("Balliol College") or before it."""

import re

from unfounded.languages.english.places import is_region
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import AnswerType

KIN = word_set("wife husband father mother brother sister son daughter uncle aunt cousin grandfather grandson friend")
# Those of which there is one at a time, and so a first and a second.
POSTS = word_set(
    """wife husband father mother president director mayor governor captain manager editor chairman bishop king ruler
    principal headmaster commander coach"""
)
# "the painter Ada Quill", "her first novel"
BEFORE: dict[AnswerType, frozenset[str]] = {
    "person": POSTS
    | word_set(
        """teacher architect drummer guitarist bassist singer producer
        painter sculptor artist poet writer author novelist composer actor actress engineer chemist physicist astronomer
        mathematician botanist zoologist geologist paleontologist palaeontologist naturalist explorer historian
        journalist philosopher physician photographer businessman inventor archaeologist designer pianist conductor"""
    ),
    "organisation": word_set("company firm band label agency club newspaper magazine airline publisher manufacturer"),
    "place": word_set("town village city island port fortress castle point peak capital"),
    "work": word_set(
        """novel book album single song film movie opera play poem ballet story memoir autobiography essay painting
        musical documentary episode sitcom pamphlet treatise novella"""
    ),
    "term": word_set("nickname codename pseudonym ship frigate steamer submarine battleship cruiser"),
}
_INSIDE: dict[AnswerType, frozenset[str]] = {
    "organisation": word_set(
        """university college school academy institute conservatory seminary company corporation society party club
        association league regiment orchestra laboratory records studios railway railroad airlines shipyard museum
        observatory foundation"""
    ),
    "place": word_set(
        """cemetery abbey cathedral chapel castle palace theatre theater hospital prison hotel basilica stadium airport
        island river lake"""
    ),
    "term": word_set("prize medal award trophy battle treaty act"),
}
_ASKED_AS = {"records": "record label", "studios": "studio", "airlines": "airline"}
_OTHER_THINGS = re.compile(
    r"\b(?:Army|Navy|Force|Government|Parliament|Congress|Council|Committee|Commission|Department|Office|Empire|Group"
    r"|Cent(?:re|er)|Church|Mount|Street|Park|Bay|Valley|War|Team|Systems|Inc|Ltd|Charter|Decree|Bull|Order)\b"
)


def type_of(noun: str) -> AnswerType | None:
    return next((each for each, nouns in BEFORE.items() if noun in nouns), None)


def head(name: str) -> tuple[str, AnswerType | None]:
    """The noun that a name ends in, or has before "of"."""
    word = re.split(" (?:of|for) ", name.lower())[0].rpartition(" ")[2] if " " in name else ""
    answer_type = next((each for each, nouns in _INSIDE.items() if word in nouns), None)
    return _ASKED_AS.get(word, word) if answer_type else "", answer_type


def may_be_person(name: str) -> bool:
    is_people = re.fullmatch(r"\w+(?:ans?|ese|ish|s)", name)  # "Romans"
    return not (head(name)[1] or _OTHER_THINGS.search(name) or is_region(name) or name.isupper() or is_people)
