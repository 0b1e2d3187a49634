"""The words of a statement that make a short, exact answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unfounded.languages.english.lexicon import MONTH
from unfounded.languages.english.questions import grammar, openings
from unfounded.languages.english.questions.figures import closed_question
from unfounded.languages.english.questions.frames import DATE, framed
from unfounded.languages.english.questions.grammar import NUMBER, UNIT
from unfounded.languages.english.questions.specificity import is_single_event, is_specific
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.english.questions.topic import is_subject, mentions
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import AnswerKind, Candidate, Topic
from unfounded.languages.rules.text import Piece

# "on 3 May 1890", "in 480 BC"
_YEAR = re.compile(
    rf"\b(?:in|on) (?:\d\d? )?(?:{MONTH},? )?(?:\d\d?,? )?((?:1\d|20|[1-9])\d\d(?: (?:BCE?|AD|CE))?)(?![\w%])"
)
_DATE = re.compile(rf"\bon (\d\d? {MONTH},? \d{{4}}|{MONTH} \d\d?,? \d{{4}})\b")
# " 330 metres long", " 12%", " $5 million"
_MEASURE = re.compile(
    rf"(?<= )({NUMBER}(?: ?{UNIT}(?![\w/²])|%)|[$£€]{NUMBER})(?: (long|high|tall|wide|deep|thick)(?=[ .]))?"
)
# " twelve stone arches", " 40 species of fish"
_COUNT = re.compile(
    rf"(?<= )({NUMBER}) ((?:[a-z]+ )??(?:[a-z]+[^\Wsu]s|people|men|women|children))\b(?!-)"
    r"( of (?!the |an? )(?:[a-z]+(?:ed|id|al) )?[a-z]+\b)?"
)
_AGE = re.compile(rf" at (?:the )?age (?:of )?({NUMBER})\.$")
# "is called a leveret."
_TERM = re.compile(r"\b(?:is|are|was|were) (?:called|known as|termed) (?:an? |the )?\"?([a-z-]+(?: [a-z-]+)?)\"?\.$")
_SPECIES = re.compile(r"\bscientific name (?:of [\w -]+ )?is ([A-Z][a-z]+ [a-z]+)\.$")
# In a manual: "port 8080."
_SETTING = re.compile(r"\b(?:port|version|code|is) (?!(?:1\d|20)\d\d\b)(\d+(?:[.:]\d+)*)(?=\.$| by default)")
# In a manual, a flag, a path or an identifier: " --force.", " max_size "
_CODE = re.compile(r"(?<= )((?:--|[#/~$]|[a-zA-Z]+[_/])[\w/#-]*[a-zA-Z](?:[\w./-]*\w)?)(?= |\.$)")

# Before a figure, these make it rough, or one of several.
_INEXACT = re.compile(
    r"\b(?:about|around|approximately|roughly|nearly|almost|some|over|under|above|below|than|least|between|from|circa"
    r"|first|last|final|next|top|of|the|as|and|or|its|his|her|their|all|further|\d+ to) $",
    re.IGNORECASE,
)
# Their count is the author's choice.
_NOT_COUNTABLE = re.compile(
    r"\b(?:reason|way|type|kind|factor|issue|thing|part|form|group|theorie|problem|option|step|degree|categorie)s$"
    r"|\b(?:decades|centuries|generations)$|^more "
)
_JOINED = re.compile(r"\b(?:and|or|like|between|both|as well as|along with)\b")
# After an answer, these two show that it is only the first of a range or a list.
_GOES_ON = re.compile(r" ?[-–/]| (?:and|or|through|plus|as well|along with)\b| to \d")
_LIST = re.compile(
    r",(?: [\w'’.-]+){1,5},? (?:and|or)\b(?! (?:\w+ed|was|is|has|had)\b)|, (?:(?:and|or) (?:the )?[A-Z]|\d)"
)
# "Romans", "Chinese"
_PEOPLE = re.compile(r"\w+(?:ans?|ese|ish)")
_BEFORE_NAME = word_set("by in at on to after for from into with of as is was named called")

_NO_CLEAR_EVENT = re.compile(
    r"\b(?:began|started) (?:to|an?) |\b(?:stayed|did) |\b(?:times|a (?:day|week|month|year))\b"
)
_VITAL = re.compile(r"\b(?:born|died?|discovered)\b")
_SHORT_STATEMENT_WORDS = 12
_LONGEST_UNGUIDED_WORDS = 15
_UNGUIDED_PROMISE = 0.3
# Dates are the easiest to find. Left to chance, they would be most of the questions.
_PROMISE: dict[AnswerKind, float] = {"year": 0.4, "date": 0.4, "count": 1.0, "measure": 1.0, "name": 1.0, "term": 1.0}


class _Span(NamedTuple):
    answer: Piece
    kind: AnswerKind
    opening: str


def candidates(statement: Statement, topic: Topic) -> Iterator[Candidate]:
    text, length = statement.text, len(statement.text.split())
    yield from _written_by_rule(statement, topic)
    if not topic.is_manual and _has_no_clear_event(text):
        return
    for find in (_times, _measures, _counts, _ages, _terms, *([_names] if topic.is_manual else [])):
        for answer, kind, opening in find(statement, topic):
            # Without an opening the model seldom stays true to a statement, and never to a long one.
            if not opening and length > _LONGEST_UNGUIDED_WORDS:
                continue
            if statement.lost_setting and kind not in ("year", "date") and not is_single_event(text):
                continue
            if _is_one_of_several(statement, answer) or _is_topic(text, answer, topic):
                continue
            if is_specific(f"{text[: answer.start]}{text[answer.end :]}", kind, topic):
                brevity = min(1, _SHORT_STATEMENT_WORDS / length) ** 2
                promise = _PROMISE[kind] * (1 if opening else _UNGUIDED_PROMISE) * brevity
                closed = closed_question(statement, answer, kind, opening, topic)
                is_vital = bool(_VITAL.search(text))
                yield Candidate(
                    statement.sentence, text, answer, kind, opening, promise, is_vital=is_vital, closed_question=closed
                )


def _has_no_clear_event(text: str) -> bool:
    """What begins by degrees or is done by habit has no one figure."""
    first, *later = grammar.verbs(text)  # in "An okapi named Sauda was born", the first is an adjective
    is_adjective = (
        first.text not in grammar.AUXILIARIES and bool(later) and " to " not in text[first.end : later[0].start]
    )
    return is_adjective or bool(_NO_CLEAR_EVENT.search(text))


def _written_by_rule(statement: Statement, topic: Topic) -> Iterator[Candidate]:
    text = statement.text
    for answer, answer_type, question in framed(statement, topic):
        # "Ulm, Germany" is a place and where it lies, but "Trinity College, Dublin" is one name.
        rest = _after(statement, answer)
        goes_on = re.match(r", [A-Z]|:", rest) and not question.startswith(("Where", "In which", "To which place"))
        is_cut = statement.lost_setting and not (is_single_event(text) or re.search(r"\d{4}", question))
        if not (goes_on or is_cut or _is_one_of_several(statement, answer) or _is_topic(text, answer, topic)):
            is_vital = bool(_VITAL.search(question))
            kind: AnswerKind = "name" if answer.text[0].isupper() else "term"
            yield Candidate(statement.sentence, text, answer, kind, "", 1, question, answer_type, is_vital)


def _after(statement: Statement, answer: Piece) -> str:
    """What follows it in the source, where the date that now ends the statement may have come first."""
    after = statement.text[answer.end : -1]
    is_moved = re.fullmatch(f" {DATE}", after) and f"{answer.text}{after}" not in statement.sentence
    return statement.following if is_moved or not after else after


def _is_one_of_several(statement: Statement, answer: Piece) -> bool:
    after = _after(statement, answer)
    starts_clause = after.startswith(" and ") and grammar.verbs(" ".join(after.split()[1:3]))
    return bool(_LIST.match(after) or (_GOES_ON.match(after) and not starts_clause))


def _is_topic(text: str, answer: Piece, topic: Topic) -> bool:
    if any(mention.start() < answer.end and answer.start < mention.end() for mention in mentions(text, topic)):
        return True
    shared = grammar.lemmas(answer.text) & grammar.lemmas(topic.title)
    is_relative = re.search(r"['’]s? (?:\w+ )?(?:father|mother|wife|husband) ", text) and answer.text.count(" ") > 1
    return not topic.is_manual and bool(shared) and not is_relative


def _times(statement: Statement, topic: Topic) -> Iterator[_Span]:
    text, verbs = statement.text, grammar.verbs(statement.text)
    years = list(_YEAR.finditer(text))
    if len(years) != 1 or len(re.findall(r"\b\d{4}\b", text)) > 1 or not _ends_phrase(text, years[0].end()):
        return
    is_past = verbs[0].text in ("was", "were") or grammar.is_past(verbs[0].text)
    if not is_past or years[0].start() < verbs[0].start:
        return  # it dates a thing in the clause, not the event
    if len(years[0][1]) > 3 or years[0][0].startswith("in"):
        year = Piece.of(years[0], 1)
        yield _Span(year, "year", openings.opening("In what year", statement, year, topic))
    for match in _DATE.finditer(text):
        date = Piece.of(match, 1)
        yield _Span(date, "date", openings.opening("On what date", statement, date, topic))


def _measures(statement: Statement, topic: Topic) -> Iterator[_Span]:
    for match in _MEASURE.finditer(statement.text):
        measure = Piece.of(match, 1)
        if _INEXACT.search(statement.text[: measure.start].removesuffix("of ")):
            continue
        if match[2]:
            yield _Span(measure, "measure", openings.opening(f"How {match[2]}", statement, measure, topic))
        elif (opening := openings.for_value(statement, measure, topic)) or topic.is_manual:
            yield _Span(measure, "measure", opening)


def _counts(statement: Statement, topic: Topic) -> Iterator[_Span]:
    text = statement.text
    if re.search(r" ha(?:d|s|ve) (?!been|\w+ed)", text) and len(grammar.verbs(text)) > 1:
        return  # "had three horses shot"
    for match in _COUNT.finditer(text):
        count, before, noun = Piece.of(match, 1), text[: match.start()], match[2]
        is_label = re.fullmatch(r"\d{4}", count.text) or (re.search(r" [A-Z]\w* $", before) and count.text.isdigit())
        if is_label or _INEXACT.search(before) or _MEASURE.match(text, count.start) or _NOT_COUNTABLE.search(noun):
            continue
        is_relative = re.match(r" (?:old|later|earlier|ago|after|before|more|less|\w+er than)\b", text[match.end() :])
        is_opinion = count.text.isalpha() and " " in noun  # "three major issues" is an author's count
        if any(map(grammar.is_grammar, noun.split())) or ((is_relative or is_opinion) and not topic.is_manual):
            continue
        preposition = re.search(r"\b(for|within|after|in|into|with|across|on|at) $", before)
        if preposition and preposition[1] in ("after", "within") and not topic.is_manual:
            continue  # it does not say since when
        asking = f"{preposition[1].title()} how many" if preposition else "How many"
        yield _Span(count, "count", openings.opening(f"{asking} {noun}{match[3] or ''}", statement, count, topic))


def _ages(statement: Statement, topic: Topic) -> Iterator[_Span]:
    if (match := _AGE.search(statement.text)) and topic.pronouns[1:2] != ("its",) and is_subject(statement.text, topic):
        age = Piece.of(match, 1)
        yield _Span(age, "count", openings.opening("At what age", statement, age, topic))


def _names(statement: Statement, topic: Topic) -> Iterator[_Span]:
    text, verb = statement.text, grammar.verbs(statement.text)[0]
    for name in grammar.names(text):
        before = grammar.words(text[: name.start].removesuffix("the ").removesuffix('"'))
        if not 1 < len(name.text) < 60 or re.search(r"['’]s ", name.text) or _JOINED.search(text[: name.start]):
            continue
        if name.start < verb.start:
            fits = verb.start == name.end + 1 and " " in name.text and not set(before) & grammar.PREPOSITIONS
        else:
            is_object = before[-1] in _BEFORE_NAME or grammar.is_past(before[-1]) or "by" in before[-4:]
            fits = is_object and _ends_phrase(text, name.end)
        if not fits:
            continue
        # "University of California, Berkeley" is one name.
        goes_on = name.end == len(text) - 1 and re.match(", [A-Z]", statement.following)
        if not (goes_on or _PEOPLE.fullmatch(name.text)):
            yield _Span(name, "name", openings.for_name(statement, name, topic))


def _terms(statement: Statement, topic: Topic) -> Iterator[_Span]:
    for pattern in (_TERM, _SPECIES, _SETTING, _CODE) if topic.is_manual else (_TERM, _SPECIES):
        for match in pattern.finditer(statement.text):
            term = Piece.of(match, 1)
            if not _JOINED.search(statement.text[: term.start]):
                yield _Span(term, "term", openings.for_value(statement, term, topic))


def _ends_phrase(text: str, end: int) -> bool:
    """Whether no noun follows, as one would after "French" or "1998" used as an adjective."""
    rest = text[end:].removeprefix('"')
    return rest == "." or (rest.startswith(" ") and rest.split()[0] in grammar.PREPOSITIONS - {"of"})
