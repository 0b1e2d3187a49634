"""The words of a statement that make a short, exact answer, and how a question for them opens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.grammar import MONTH, NUMBER, UNIT, word_set
from unfounded.languages.english.questions.openings import asking_for_name, inverted
from unfounded.languages.english.questions.specificity import is_specific, single_event
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.english.questions.topic import mentions
from unfounded.languages.questions import AnswerKind, Candidate, Topic
from unfounded.languages.text import Piece

_YEAR = re.compile(
    rf"\b(?:in|on) (?:\d\d? )?(?:{MONTH},? )?(?:\d\d?,? )?((?:1\d|20|[1-9])\d\d(?: (?:BCE?|AD|CE))?)(?![\w%])"
)
_DATE = re.compile(rf"\bon (\d\d? {MONTH},? \d{{4}}|{MONTH} \d\d?,? \d{{4}})\b")
_MEASURE = re.compile(
    rf"(?<= )({NUMBER}(?: ?{UNIT}(?![\w/²])|%)|[$£€]{NUMBER})(?: (long|high|tall|wide|deep|thick)\b)?"
)
_COUNT = re.compile(rf"(?<= )({NUMBER}) ((?:[a-z]+ )??(?:[a-z]+[^\Wsu]s|people|men|women|children))\b(?!-)")
_SETTING = re.compile(r"\b(?:port|version|number|code|to|is) (\d+(?:[.:]\d+)*)(?=\.$| by default)")
_CODE = re.compile(r"(?<= )((?:--|[#/~$]|\w+[_/])[\w/#-]*[a-zA-Z](?:[\w./-]*\w)?)(?= |\.$)")
_TERM = re.compile(
    r"\b(?:is|are|was|were) (?:called|known as|termed) (?:an? |the )?\"?([a-z][a-z-]+(?: [a-z-]+)?)\"?\.$"
)
_DURATION = re.compile(r"(?:second|minute|hour|day|week|month|year)s")

_INEXACT = re.compile(
    r"\b(?:about|around|approximately|roughly|nearly|almost|some|over|under|than|least|between|from|circa|another"
    r"|other|first|last|next|top|of|the|as|and|or|its|his|her|their|these|all|\d+ to) $",
    re.IGNORECASE,
)
_ONE_OF_SEVERAL = re.compile(r"\b(?:and|or|like|between|both|as well as|along with)\b")
_GOES_ON = re.compile(r" ?[-–/]| (?:and|or|to|through|until|plus|as well|along with)\b")
_LIST = re.compile(r",(?: [\w'’.-]+){1,5},? (?:and|or)\b(?! (?:\w+ed|was|is|has|had)\b)|, (?:and|or) (?:the )?[A-Z\d]")
_BEFORE_NAME = word_set("by in at on to after for from into with of as is was named called")
_NOT_COUNTABLE = re.compile(r"(?:reason|way|type|kind|factor|issue|thing|part|form|group|theorie|problem|option|step)s")

# Dates are the easiest to find. Left to chance, they would be most of the questions.
_PROMISE: dict[AnswerKind, float] = {"year": 0.5, "date": 0.2, "count": 1.0, "measure": 1.0, "name": 1.0, "term": 1.0}


class _Span(NamedTuple):
    answer: Piece
    kind: AnswerKind
    asking: str = ""


def candidates(statement: Statement, topic: Topic) -> Iterator[Candidate]:
    text = statement.text
    for answer, kind, asking in [*_times(text), *_quantities(text, topic), *_names(statement), *_terms(text, topic)]:
        after = text[answer.end : -1] or statement.following
        if _LIST.match(after) or (_GOES_ON.match(after) and not _is_new_clause(after)):
            continue
        overlaps_topic = any(m.start() < answer.end and answer.start < m.end() for m in mentions(text, topic))
        if overlaps_topic or (not topic.is_manual and grammar.lemmas(answer.text) & grammar.lemmas(topic.title)):
            continue
        if not is_specific(f"{text[: answer.start]}{text[answer.end :]}", kind, topic):
            continue
        opening = f"{asking} {inverted(statement, answer, topic)}".strip() if asking else ""
        promise = _PROMISE[kind] * (2 if single_event(text) else 1) * min(1, 12 / len(text.split())) ** 2
        yield Candidate(statement.sentence, text, answer, kind, opening, promise)


def _is_new_clause(after: str) -> bool:
    return after.startswith(" and ") and bool(grammar.verbs(" ".join(after.split()[1:3])))


def _group(match: re.Match[str]) -> Piece:
    return Piece(match[1], match.start(1), match.end(1))


def _times(text: str) -> Iterator[_Span]:
    years = list(_YEAR.finditer(text))
    if len(years) != 1 or len(re.findall(r"\b\d{4}\b", text)) > 1 or not _ends_phrase(text, years[0].end()):
        return
    if years[0].start() < grammar.verbs(text)[0].start:
        return  # it dates the subject, not what the subject did
    if len(years[0][1]) > 3 or years[0][0].startswith("in"):
        yield _Span(_group(years[0]), "year", "In what year")
    if date := _DATE.search(text):
        yield _Span(_group(date), "date", "On what date")


def _quantities(text: str, topic: Topic) -> Iterator[_Span]:
    measures = list(_MEASURE.finditer(text))
    if (
        re.search(r" ha(?:d|s|ve) ", text)
        and len(grammar.verbs(text)) > 1
        and not re.search(r" ha\w+ (?:been|\w+ed) ", text)
    ):
        return  # "had three horses shot"
    for match in measures:
        if not _INEXACT.search(text[: match.start()].removesuffix("of ")):
            yield _Span(_group(match), "measure", f"How {match[2]}" if match[2] else "")
    for match in _COUNT.finditer(text):
        before, noun = text[: match.start()], match[2]
        is_label = re.fullmatch(r"\d{4}", match[1]) or (re.search(r" [A-Z]\w* $", before) and match[1].isdigit())
        is_relative = re.match(r" (?:later|earlier|ago|after|before)\b", text[match.end() :]) and not topic.is_manual
        # "Three major issues" is an author's count, not a fact.
        is_opinion = (match[1].isalpha() and " " in noun and not topic.is_manual) or _NOT_COUNTABLE.fullmatch(noun)
        if (
            is_label
            or is_relative
            or is_opinion
            or _INEXACT.search(before)
            or any(map(grammar.is_grammar, noun.split()))
        ):
            continue
        if not any(measure.start() == match.start() for measure in measures):
            leading = re.search(r"\b(for|within|after) $", before) if _DURATION.fullmatch(noun.split()[-1]) else None
            yield _Span(
                _group(match), "count", f"{leading[1].title()} how many {noun}" if leading else f"How many {noun}"
            )
    for match in _SETTING.finditer(text):
        if not re.fullmatch(r"(?:1\d|20)\d\d", match[1]):
            yield _Span(_group(match), "term")


def _names(statement: Statement) -> Iterator[_Span]:
    text = statement.text
    for name in grammar.names(text):
        before = grammar.words(text[: name.start].removesuffix("the ").removesuffix('"'))
        if not 1 < len(name.text) < 60 or re.search(r"['’]s ", name.text) or _ONE_OF_SEVERAL.search(text[: name.start]):
            continue
        if name.start < grammar.verbs(text)[0].start:
            is_subject = any(verb.start == name.end + 1 for verb in grammar.verbs(text)) and " " in name.text
            if is_subject and not set(before) & grammar.PREPOSITIONS:
                yield _Span(name, "name")
        elif _ends_phrase(text, name.end) and (before[-1] in _BEFORE_NAME or grammar.is_past(before[-1])):
            asking = asking_for_name(text, name)
            # "University of California, Berkeley" is one name; "Ulm, Germany" is a place and where it lies.
            if asking == "Where" or not (name.end == len(text) - 1 and re.match(", [A-Z]", statement.following)):
                yield _Span(name, "name", asking)


def _terms(text: str, topic: Topic) -> Iterator[_Span]:
    for match in [*(_CODE.finditer(text) if topic.is_manual else ()), *_TERM.finditer(text)]:
        if not _ONE_OF_SEVERAL.search(text[: match.start()]):
            yield _Span(_group(match), "term")


def _ends_phrase(text: str, end: int) -> bool:
    """Whether no noun follows, as one would after "French" or "1998" used as an adjective."""
    rest = text[end:].removeprefix('"')
    return rest == "." or (rest.startswith(" ") and rest.split()[0] in grammar.PREPOSITIONS - {"of"})
