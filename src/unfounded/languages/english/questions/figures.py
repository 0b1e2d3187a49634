"""Questions on a date or a number for a subject that does not see the source.

They keep every word of the statement, which must itself single out one event: "Cantor published two pamphlets" is
true, and is no count of all that he published.
"""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.frames import ANY_OF_MANY, DATE, WHOLE_CLAUSE
from unfounded.languages.english.questions.openings import subject_of
from unfounded.languages.english.questions.specificity import is_specific
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.rules.questions import AnswerKind, Topic
from unfounded.languages.rules.text import Piece

_LONGEST_WORDS = 20
# "a letter" is one of many, "forced to return" is two events, and "25 papers and two books" two counts.
_LOOSE = re.compile(r"(?i:\b(?:an?|and|or|that)\b)| as well | to (?!the |his |her |its )[a-z]")
_TIME = re.compile(rf" (?:{DATE}|in \d{{3}}\b)(?: (?:BCE?|AD|CE))?| at (?:the )?age (?:of )?\w+")


def closed_question(statement: Statement, answer: Piece, kind: AnswerKind, opening: str, topic: Topic) -> str:
    """Or nothing, if the statement needs its source to be understood."""
    text, verbs = statement.text.removesuffix("."), grammar.verbs(statement.text)
    before, after = text[: answer.start], text[answer.end :]
    if before.endswith(" had ") and after == " children" and len(verbs) == 1:
        return f"How many children did {subject_of(statement, topic)} have?"
    if not WHOLE_CLAUSE.match(statement.following) or answer.start < verbs[0].start:
        return ""
    if kind == "measure":
        is_whole = opening.count(" ") > 2 and re.fullmatch(rf"(?: long| high| tall| wide| deep| thick| {DATE})?", after)
        return f"{opening}{after if opening.startswith('What') else ''}?" if is_whole and len(verbs) == 1 else ""
    is_one_clause = len(verbs) == 1 or (len(verbs) == 2 and verbs[0].text in ("was", "were"))
    if _LOOSE.search(text) or not is_one_clause or len(text.split()) > _LONGEST_WORDS:
        return ""
    if time := next((each for each in _TIME.finditer(text) if each.start() < answer.start < each.end()), None):
        return _when(text, time, opening, topic)
    if kind != "count":
        return ""
    is_dated = re.search(r"\b(?:in|on|between|from) [\w ,]*\d{4}\b", before + after)
    is_exact = not re.search(r"00$|\.|illion", answer.text)
    return f"{before}how many{after}?" if is_dated and is_exact else ""


def _when(text: str, time: re.Match[str], opening: str, topic: Topic) -> str:
    before, after, verb = text[: time.start()], text[time.end() :], grammar.verbs(text)[-1]
    is_state = verb.text in grammar.AUXILIARIES and bool(after or time.start() > verb.end)  # "was the largest donor"
    if time.start() < verb.end or is_state or ANY_OF_MANY.match(verb.text):
        return ""
    if not is_specific(before + after, "year", topic):
        return ""
    words = opening.split()
    if grammar.lemma(words[-1]) == grammar.lemma(verb.text):
        return f"{opening}{before[verb.end :]}{after}?"
    return f"{before}{after} {' '.join(words[:3]).lower()}?"
