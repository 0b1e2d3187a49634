"""Shapes of statement that show what sort of thing their answer is. The rules write all of such a question."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unfounded.languages.english.lexicon import MONTH
from unfounded.languages.english.places import is_region
from unfounded.languages.english.questions import grammar, nouns
from unfounded.languages.english.questions.openings import subject_of
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.english.questions.topic import is_subject, mentions
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import AnswerType, Topic
from unfounded.languages.rules.text import Piece

DATE = rf"(?:in|on) (?:\d\d? )?(?:{MONTH},? )?(?:\d\d?,? )?(?:1\d|20)\d\d"
_PARTS = {
    "WHEN": rf"(?P<when> {DATE})?",
    "THEN": rf"(?P<then> {DATE})?",
    "ELSEWHERE": r"(?: (?:in|at) [A-Z]\w+(?: [A-Z]\w+)?)?",
    "ROLE": r"(?:(?:the |an? |his |her )?(?:[A-Z]\w+(?:ish|an|ch|ese|ek|ss) )?(?:(?!of |and )[a-z-]+ ){0,2}"
    r"[a-z]+(?:ist|er|or|ian|ect|ess|man|ent|eur) )?",
    "THE": r"(?:[Tt]he )?",
    "MADE": "designed|founded|built|written|directed|composed|painted|sculpted|discovered|invented|created|described"
    "|identified|isolated|synthesized|named|coined|assassinated|murdered|crowned|ordained|consecrated|baptized|unveiled",
}
_GAP = "□"


class _Frame(NamedTuple):
    """`predicate` is all that follows the subject. `question` is filled from its groups, and from `_filled`."""

    answer_type: AnswerType
    predicate: re.Pattern[str]
    question: str
    needs_year: bool = False  # the same may have happened at other times


def _frame(answer_type: AnswerType, predicate: str, question: str, *, dated: bool = False) -> _Frame:
    pattern = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], f"{predicate}THEN")
    return _Frame(answer_type, re.compile(pattern), question, dated)


_BE = "(?P<be>is|was|were)"
_FRAMES = (
    _frame("person", rf"{_BE} (?P<verb>(?:first )?(?:MADE))ELSEWHEREWHEN by ROLE□", "Who {past} {subject}{year}?"),
    _frame("person", "married ROLE□ELSEWHERE", "Whom did {subject} marry{year}?"),
    _frame("person", "(?:studied|trained) under ROLE□", "Under whom did {subject} study{year}?", dated=True),
    _frame("person", "was apprenticed to ROLE□", "To whom was {subject} apprenticed{year}?"),
    _frame("person", r"succeeded □(?P<post> as [\w' -]+?)", "Whom did {subject} succeed{post}{year}?"),
    _frame("person", r"was succeeded(?P<post> as [\w' -]+?)? by ROLE□", "Who succeeded {subject}{post}{year}?"),
    _frame("person", f"{_BE} named (?:after|for|in honou?r of) ROLE□", "After whom {be} {subject} named?"),
    _frame(
        "place",
        f"{_BE} (?P<verb>born|buried|interred|crowned|baptized|christened|founded|signed|assassinated|executed"
        "|first performed|discovered)WHEN (?:in|at) THE(?:(?:city|town|village) of )?□",
        "{where} {be} {subject} {verb}?",
    ),
    _frame("place", r"(?P<verb>died|premiered)(?: of \w+)?WHEN (?:in|at) THE□", "{where} did {subject} {plain}?"),
    _frame("place", "(?P<verb>moved|retired|fled)WHEN to □", "To which place did {subject} {plain}{year}?", dated=True),
    _frame(
        "organisation",
        "(?P<verb>joined|founded|co-founded|established|formed|entered|acquired|bought|purchased) THE□",
        "Which {noun} did {subject} {plain}{year}?",
        dated=True,
    ),
    _frame(
        "organisation",
        "(?P<verb>graduated|enrolled|matriculated|signed|merged|transferred|resigned)WHEN "
        "(?P<link>from|at|with|to) THE□",
        "{Link} which {noun} did {subject} {plain}{year}?",
        dated=True,
    ),
    _frame(
        "work",
        'made (?P<own>his|her) (?P<noun>film|stage|screen) debutWHEN in "?□"?',
        "In which work did {subject} make {own} {noun} debut?",
    ),
    _frame("work", '(?P<verb>published|composed) THE"?□"?', "Which work did {subject} {plain}{year}?", dated=True),
    _frame(
        "term",
        f'{_BE} (?P<verb>(?:originally|initially) (?:called|named|titled|designated)|codenamed|code-named) THE"?□"?',
        "What {be} {subject} {verb}?",
    ),
    _frame("term", f'{_BE} renamed THE"?□"?', "What {be} {subject} renamed{year}?", dated=True),
    _frame("term", "(?:won|received|was awarded) THE□", "Which {noun} did {subject} receive{year}?", dated=True),
    _frame(
        "term",
        "(?P<verb>belongs?) to the (?P<noun>family|subfamily|order) □",
        "To which {noun} {do} {subject} belong?",
    ),
)
# Their answers are no names.
_PHRASE_FRAMES = (
    _frame(
        "term",
        r"died (?:of|from) (?:an? )?(?P<answer>(?:(?!in |on |at |of |and )[a-z-]+ ){0,2}(?!causes|age|\w*wounds|illness"
        r"|\w*injur|complications)[a-z]+)ELSEWHERE",
        "What did {subject} die of?",
    ),
    _frame(
        "term",
        r"was appointed (?:as )?(?:the |an? )?(?P<answer>(?!to |by |as |in |on )\w+(?: \w+)? (?:of|to)(?: the)?"
        r"(?: [A-Z]\w+){1,3})",
        "To what post was {subject} appointed{year}?",
        dated=True,
    ),
)
_MAKER = re.compile(rf"□ (?P<verb>(?:first )?(?:wrote|patented|{_PARTS['MADE']})) (?P<thing>.+?){_PARTS['THEN']}")
# "Ada Quill's first novel", "the highest point in Peru"
_ONLY_ONE = re.compile(
    r"(?:.+['’]s? |the )(?:(?:first|second|third|fourth|debut|highest) (?:[a-z-]+ )?|(?=father$|mother$))"
    r"(?P<noun>[a-z]+)(?: (?:of|in) .+)?"
)
_PLAIN = {"co-founded": "co-found", "enrolled": "enrol", "transferred": "transfer", "died": "die", "fled": "flee"}
_LONGEST_SUBJECT_WORDS = 8
_LEAST_WORDS_UNDATED = 4
_WORKS = "|".join(sorted(nouns.BEFORE["work"]))
_TITLE = re.compile(
    r'"([A-Z][^"]{1,60}?)\.?(?:"|$)'
    rf"|\b(?:{_WORKS}|published|composed|debut in) "
    rf"([A-Z][\w'’!-]*(?:(?: (?:of|the|to|an?|in|on|for|from))* (?!{MONTH})[A-Z][\w'’!-]*)*)"
)
# "the Scottish chemist ", "the town of "
_DESCRIBED = re.compile(
    r"(?<= )(?!(?<= to )play)"
    r"(?:(?:the|an?|his|her|their|its) (?:(?:first|new|famous|small|nearby|young|great|popular|hit) )?)?"
    r"(?P<kind>(?:[A-Z][a-z]+(?:ish|an|ch|ese|ek|ss) |short |horror |comedy |television |silent |rock |record )?)"
    r"(?P<noun>[a-z]+)(?:(?<=town|city|port) of|(?<=village) of|(?<=island) of)? $"
)
_LINKS = word_set("in at on to by with from for into under against near after aboard")
_WHOLE_PHRASE = re.compile(r"$| (?:in|on|at|for|from|during|with|to) ")
WHOLE_CLAUSE = re.compile(r"$|;|,? (?:and|but) |, (?:which|where|who|when|\w+ing|an?) ")
# What is done many times over, even in one year.
ANY_OF_MANY = re.compile(
    r"\b(?:appeared|featured|mentioned|used|played|performed|worked|met|included|seen|went|wrote)\b"
)


class Framed(NamedTuple):
    answer: Piece
    answer_type: AnswerType
    question: str


def framed(statement: Statement, topic: Topic) -> Iterator[Framed]:
    text, verb = statement.text.removesuffix("."), grammar.verbs(statement.text)[0]
    subject = subject_of(statement, topic)
    is_anchored = mentions(subject, topic) and len(subject.split()) <= _LONGEST_SUBJECT_WORDS
    is_plain = is_anchored and text[: verb.start].strip().lower() == subject.lower()  # no "first" is lost
    for frame in _PHRASE_FRAMES if is_subject(statement.text, topic) and topic.pronouns[:1] != ("it",) else ():
        if (found := frame.predicate.fullmatch(text, verb.start)) and (question := _filled(frame, found, subject)):
            yield Framed(Piece.of(found, "answer"), frame.answer_type, question)
    for name in _names(text):
        if re.search(r"\w \w+['’]s ", name.text):  # "New York's Green Park"
            continue
        if name.start < verb.start:
            yield from _subject_asked_for(text, name, topic)
            continue
        predicate = f"{text[verb.start : name.start]}{_GAP}{text[name.end :]}"
        if is_anchored and re.fullmatch(rf'(?:is|was) (?:the )?"?{_GAP}"?', predicate):
            yield from _equated(subject, verb.text, name)
            continue
        fitting = (
            Framed(name, frame.answer_type, question)
            for frame in (_FRAMES if is_plain else ())
            if (found := frame.predicate.fullmatch(predicate))
            and _suits(frame, name.text)
            and (question := _filled(frame, found, subject, name.text))
        )
        if best := next(fitting, None) or _in_place(statement, name, topic):
            yield best


def _names(text: str) -> list[Piece]:
    """Titles are taken whole: those in quotation marks, and those that run on over "to the" or "in a"."""
    titles = [Piece.of(found, found.lastindex or 0) for found in _TITLE.finditer(text)]
    return [*titles, *(n for n in grammar.names(text) if not any(t.start <= n.start < t.end for t in titles))]


def _in_place(statement: Statement, name: Piece, topic: Topic) -> Framed | None:
    """As in a quiz: "In 1941, Ada Quill signed with which agency?". All else stays, so it must say enough."""
    text = statement.text.removesuffix(".")
    before, after = text[: name.start].removesuffix('"'), text[name.end :].removeprefix('"')
    if (described := _DESCRIBED.search(before)) and (answer_type := nouns.type_of(described["noun"])):
        noun, before = described["kind"] + described["noun"], before[: described.start()]
    else:
        (noun, answer_type), before = nouns.head(name.text), before.removesuffix("the ")
    verbs = grammar.verbs(text)
    last = "".join(grammar.words(before)[-1:])
    is_object = before.endswith(" ") and (last in _LINKS or last == verbs[-1].text)
    is_whole = _WHOLE_PHRASE.match(after) and WHOLE_CLAUSE.match(statement.following) and not text.count('"') % 2
    if answer_type == "term" and (re.match(" (?:for|in) [A-Z]", after) or re.search(r"[A-Z]\w+ with $", before)):
        return None  # the name goes on: "Nobel Prize for Physics", "Death with Dignity Act"
    if not (answer_type and is_object and is_whole) or re.search(r"\b(?:and|or|as|like|between)\b", before + after):
        return None
    if answer_type == "person" and (noun in nouns.KIN or " " not in name.text or not nouns.may_be_person(name.text)):
        return None
    verb = verbs[0].text
    asked = f"{before}which {noun}{after}"
    if dated := re.fullmatch(rf"(.+) ({DATE})", asked):
        subject = subject_of(statement, topic)
        asked = f"{dated[2][0].upper()}{dated[2][1:]}, {subject}{dated[1][len(subject) :]}"
    particular = grammar.lemmas(before + after) - grammar.lemmas(topic.name)
    is_particular = len(particular) >= _LEAST_WORDS_UNDATED and not topic.name.islower()
    says_enough = (re.search(r"\b\d{4}\b", asked) or is_particular) and mentions(asked, topic)
    is_passive = verb in ("was", "were") and len(verbs) > 1
    has_happened = (is_passive or grammar.is_past(verb)) and not re.search(" (?:is|are) ", text)
    is_one_event = not ANY_OF_MANY.search(before) and len(verbs) <= 2
    return Framed(name, answer_type, f"{asked}?") if says_enough and has_happened and is_one_event else None


def _subject_asked_for(text: str, name: Piece, topic: Topic) -> Iterator[Framed]:
    found = _MAKER.fullmatch(f"{text[: name.start]}{_GAP}{text[name.end :]}")
    thing = found["thing"] if found else ""
    is_topic = any(
        each.end() == len(thing) and thing[: each.start()] in ("", "the ") for each in mentions(thing, topic)
    )
    if found and is_topic and " " in name.text and nouns.may_be_person(name.text):
        yield Framed(name, "person", f"Who {found['verb']} {thing}{_year(found)}?")


def _equated(subject: str, be: str, name: Piece) -> Iterator[Framed]:
    noun = found["noun"] if (found := _ONLY_ONE.fullmatch(subject)) else ""
    answer_type = nouns.type_of(noun)
    if answer_type and (
        answer_type != "person" or (noun in nouns.POSTS and " " in name.text and nouns.may_be_person(name.text))
    ):
        asking = {"person": f"Who {be}", "work": f"What {be} the title of"}.get(answer_type, f"What {be}")
        yield Framed(name, answer_type, f"{asking} {subject}?")


def _suits(frame: _Frame, name: str) -> bool:
    if frame.answer_type == "person":
        return nouns.may_be_person(name) and " " in name and not re.search(r" \w+ of ", name)
    if frame.answer_type == "place":  # a model that names the town, or the street, would be marked wrong
        return not (
            is_region(name)
            or nouns.head(name)[1] == "organisation"
            or re.search(r"\b(?:County|Street|Road)\b|shire$", name)
        )
    return True


def _year(found: re.Match[str]) -> str:
    groups = found.groupdict()
    date = groups.get("when") or groups["then"]
    return f" in {date[-4:]}" if date else ""


def _filled(frame: _Frame, found: re.Match[str], subject: str, name: str = "") -> str:
    """The question, or nothing if the statement lacks something that it needs."""
    groups = found.groupdict("")
    verb, (head, its_type) = groups.get("verb", ""), nouns.head(name)
    head = groups.get("noun") or (head if its_type == frame.answer_type else "")
    values = {
        **groups,
        "subject": subject,
        "noun": head,
        "year": _year(found),
        "past": verb.replace("written", "wrote"),
        "plain": _PLAIN.get(verb) or grammar.plain_form(verb),
        "do": "does" if verb.endswith("s") else "do",
        "Link": groups.get("link", "").title(),
        "where": f"In which {head}" if head and head not in ("island", "river", "lake") else "Where",
    }
    needed = [*(field for field in ("noun", "plain") if f"{{{field}}}" in frame.question), *["year"] * frame.needs_year]
    return frame.question.format(**values) if all(values[field] for field in needed) else ""
