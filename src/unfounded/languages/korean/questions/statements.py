"""The clauses of a paragraph that speak of the topic and need nothing else in view. Korean often drops the subject."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unfounded.languages.korean.clauses import (
    as_statement,
    has_predicate,
    is_past,
    lacks_subject,
    split_clauses,
    topic_of,
)
from unfounded.languages.korean.morphemes import Morpheme, analyse, inflect
from unfounded.languages.korean.particles import attach
from unfounded.languages.korean.questions.topic import unbracketed
from unfounded.languages.korean.text import KoreanTextRules
from unfounded.languages.korean.wiki import KoreanWikiRules
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.questions import Topic

DATE = r"(?P<year>\d{3,4}년)(?: \d{1,2}월(?P<day> \d{1,2}일)?)?"

_LEAD_IN = re.compile(
    r"^(?:(?:그러나|하지만|그리고|그러다가?|한편|또한|결국|마침내|이후|그 ?[후뒤]|이듬해인|이어),? )+"
)
_UNSURE = re.compile(
    any_of(
        "않|못[하한했해]|없",  # denied
        "추정|추측|것으로|[다라]고|[다라]는 |알려|전해|전한다|예정|듯|[것바]이다",  # guessed, reported or planned
        r"(?<!\S)(?:약|대략|주로|보통) |음력|기원전",  # rough, or by another calendar
        r"[\"“”'‘’:;=~/()\[\]?]|[《〈「] ?[》〉」]",  # quoted or garbled
        "때문|경우|에서는|면서|는 데 |(?<![최학])고 (?!있)",  # tied to another clause
    )
)
# The same, the next year, then, again, together, and so on.
_NEEDS_CONTEXT = re.compile(
    r"(?<!\S)(?:같은|해당|다른|여러|많은|일부|이듬해|다음|이후|이전|이어|이때|당시|현재|최근|지금|오늘날|올해"
    r"|다시|또|역시|각각|결국|후|뒤|계속|뒤에|동시에|마지막|새로운?|대신|직후|그해|모두"
    r"|등[을를의에이과]?)(?:[에의은는]|에[는도]|까지)?(?!\S)|(?<![와과] )함께|재[임선입개혼]|복귀|돌아[오왔와온]"
)
_POINTING = ("이", "그", "저", "이런", "그런", "본", "동", "두", "양")
_MOST_WORDS = 12
_TEXT = KoreanTextRules()


class Statement(NamedTuple):
    """`rest` is what one clause of `sentence` says of the topic, in the plain style. In a manual it is all of it."""

    sentence: str
    rest: str


def statements(paragraph: str, topic: Topic) -> Iterator[Statement]:
    subject = _subject_pattern(topic)
    is_current = bool(topic.pronouns)  # whether a dropped subject would be the topic, as it is in a biography
    if not (is_current or topic.is_manual or subject.search(unbracketed(paragraph))):
        return  # most paragraphs end here, without the cost of an analysis
    for sentence in _TEXT.sentences(paragraph):
        plain = unbracketed(sentence.text)
        for clause in split_clauses(plain):
            past = is_past(plain) or _is_dated(clause.text)
            rest = _LEAD_IN.sub("", as_statement(clause.text, past=past), count=1)
            if topic.is_manual:
                is_current = topic_of(rest) is not None
            elif (named := subject.match(rest)) and (is_current or named["subject"] not in topic.pronouns):
                rest = f"{named['when'] or ''}{rest[named.end() :]}"
                is_current = topic_of(rest) is None
            else:
                is_current = is_current and lacks_subject(rest) and topic.name not in rest
            if is_current and _stands_alone(rest):
                yield Statement(sentence.text, rest)


def with_subject(rest: str, topic: Topic) -> str:
    return rest if topic.is_manual else f"{attach(topic.name, '은')} {rest}"


def as_question(statement: str) -> str:
    """The plain ending made polite and asking: 태어났다 as 태어났나요, 왕이다 as 왕인가요."""
    *_, stem, _ending, _stop = analyse(statement)
    if stem.tag == "VCP":
        return f"{statement[: stem.start]}인가요?"
    if stem.tag == "EP":
        return f"{statement.removesuffix('다.')}나요?"
    return f"{statement[: stem.start]}{inflect([stem.part, ('나요', 'EF')])}?"


def _is_dated(clause: str) -> bool:
    """A chronicle may tell the past in the present tense, which a question cannot."""
    return bool(re.search(DATE, clause)) and not clause.endswith(("말한다.", "가리킨다.", "뜻한다."))


def _subject_pattern(topic: Topic) -> re.Pattern[str]:
    forms = [topic.name, *topic.short_names, *topic.pronouns, *([f"이 {topic.noun}"] if topic.noun else [])]
    names = "|".join(re.escape(form).replace(r"\ ", " ?") for form in forms)
    return re.compile(rf"(?P<when>{DATE}(?:에는?)?,? )?[《〈]?(?P<subject>{names})[》〉]? ?[은는],? ")


def _stands_alone(rest: str) -> bool:
    if len(rest.split()) > _MOST_WORDS or not rest.endswith("다.") or not has_predicate(rest):
        return False
    if _UNSURE.search(rest) or _NEEDS_CONTEXT.search(rest) or KoreanWikiRules.gap.search(rest):
        return False
    return not any(map(_leans, analyse(rest)))


def _leans(morpheme: Morpheme) -> bool:
    is_pointer = morpheme.tag == "NP" or (morpheme.tag == "MM" and morpheme.form in _POINTING)
    return is_pointer or (morpheme.tag, morpheme.form) == ("JX", "도")
