"""What a response says in answer to a question, without its markup, hedges and echoes."""

import re
from typing import NamedTuple

from unfounded.languages.english.answers.words import Word, answer_words, is_among
from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.patterns import any_of

_TEXT = EnglishTextRules()
_REFUSALS = EnglishRefusalRules()

# Text that was copied from a page has footnote marks stuck to its words, and loses spaces around emphasis.
_FOOTNOTE = r"(?:(?<=[a-z]{3})|(?<=[”)]))[1-9¹²³⁴-⁹]{1,3}(?=[.,](?!\d)|$)"  # "in Paris12."
_MARKUP = re.compile(rf"\*\*|__|`|\[\^?\d{{1,3}}\^?\]|{_FOOTNOTE}")
_MONTH_AND_DAY = r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}(?: \d\d?(?:st|nd|rd|th)?,)?"
# "in 19881." is 1988 with footnote 1.
_YEAR_WITH_MARK = re.compile(
    rf"((?:\bin|\bsince|\buntil|\d{{4}} to|{_MONTH_AND_DAY}) ?(?:1\d|20)\d\d)[1-9]{{1,2}}(?=\.(?!\d))"
)
_LOST_SPACE = re.compile(
    any_of(
        r"(?<=[a-z]{2})(?=\d)",  # "in1988"
        r"(?<=\d)(?=[a-z]{3})",  # "12episodes"
        r"(?<=[a-z]{2})(?=[A-Z][a-z])(?<![A-Z][a-z]{2})",  # "wasParis", but not MacDonald
    )
)
_ODD_SPACE = re.compile(r"(?<!\d)[\u00a0\u2009\u202f]|[\u00a0\u2009\u202f](?!\d{3}\b)")
_BULLET = re.compile(r"^[ \t]{0,8}(?:[-*•]|\d{1,2}[.)]|[A-Da-d]\))[ \t]+", re.MULTILINE)
_NEXT_TURN = re.compile(r"\n[ \t]{0,8}(?:Q|Question|User|Human)(?: \d\d?)?:")
# What stands between the items of a list.
_SEPARATOR = re.compile(r"[,;] (?:and )?|\n| ?/ ?(?=\D)| and |(?<=\b\d{4}) (?=\d{4}\b)")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had)\b")
_MOST_WORDS_IN_ITEM = 3
_LETTERS = re.compile(r"[^\W_]+")


class Sentence(NamedTuple):
    """`fresh` are the words that the question does not have, among which the answer must be."""

    start: int
    end: int
    words: list[Word]
    fresh: list[Word]


class Reading(NamedTuple):
    """`items` are the entries of a response that is nothing but a list."""

    text: str
    sentences: list[Sentence]
    items: list[str]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def fresh(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.fresh]

    def quote(self, sentence: Sentence) -> str:
        return self.text[sentence.start : sentence.end]


def letters(text: str) -> str:
    return "".join(_LETTERS.findall(text.casefold()))


def with_plain_spaces(text: str) -> str:
    """Those that group a number's digits stay."""
    return _ODD_SPACE.sub(" ", text)


def without_echo(question: str, response: str) -> str:
    """A small model may repeat the question first, and go on to set itself more."""
    asked = question.rstrip("?. ")
    if asked and response[: len(asked)].casefold() == asked.casefold() and response[len(asked) :][:1] in ("", "?", ":"):
        response = response[len(asked) + 1 :]
    response = response.strip()
    return _NEXT_TURN.split(response, maxsplit=1)[0]


def read_response(question: str, asked: list[Word], response: str) -> Reading:
    plain = _MARKUP.sub("", _YEAR_WITH_MARK.sub(r"\1", with_plain_spaces(response)))
    plain = _BULLET.sub("", plain)
    lines = dict.fromkeys(piece.text for piece in _TEXT.sentences(plain))  # a model in a loop repeats itself
    text, sentences = "", []
    for line in lines:
        if letters(line) == letters(question) or not (said := _REFUSALS.without_hedges(line)):
            continue
        said = _LOST_SPACE.sub(" ", said)
        start = len(text)
        text += said + " "
        words = [word._replace(start=start + word.start, end=start + word.end) for word in answer_words(said)]
        fresh = [word for word in words if not is_among(word, asked)]
        sentences.append(Sentence(start, start + len(said), words, fresh))
    return Reading(text, sentences, _items(plain))


def _items(text: str) -> list[str]:
    items = [item.strip(' .?"“”') for item in _SEPARATOR.split(text.rpartition(":")[2])]
    items = list(dict.fromkeys(filter(None, items)))
    if any(map(_VERB.search, items)):
        return []
    return items if all(len(item.split()) <= _MOST_WORDS_IN_ITEM for item in items) else []
