"""Facts of the corpus, each as a sentence with one number to recall: a year, a day of the month, or a count."""

import random
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from unfounded.benchmarks.context import Context
from unfounded.corpus import Document, Section
from unfounded.languages.rules.quantities import Day, Quantity
from unfounded.languages.rules.text import Piece, find_pieces
from unfounded.writers.source import read_source

Kind = Literal["year", "day", "count"]

FAMOUS, OBSCURE = (7, 8, 9), (0, 1, 2)  # difficulty bins
LESS_KNOWN = (0, 1, 2, 3, 4)  # for what the obscure documents have too little of
BLANK = "____"
_YEAR = re.compile(r"(?<![\d.,])(?:1\d{3}|20[01]\d)(?![\d.,]\d|\d)")
_DIGITS = re.compile(r"(?<![\w.,:/–-])\d+(?![\d.,:/]?\d|[A-Za-z–-])")
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 60, 280
_ONE_CALENDAR_SINCE = 1753  # before it, sources give a day in the Old Style or the New
_COUNTS = range(13, 1000)
_NAMES_OF_AN_EVENT = 5  # words of names, which pin down a sentence that does not name its subject
_NAMES_OF_A_CLUE = 3
_SENTENCES_READ = 40  # of one document, so that a book costs no more than an article
_FEWEST_DOCUMENTS = 40
_SEARCH_RESULTS = 80  # the first are the document's own


class Gap(NamedTuple):
    document: Document
    sentence: str
    place: Piece
    when: Day

    @property
    def answer(self) -> str:
        return self.place.text

    @property
    def day(self) -> date:
        return date(*(part or 1 for part in self.when))

    def filled(self, text: object = BLANK) -> str:
        return f"{self.sentence[: self.place.start]}{text}{self.sentence[self.place.end :]}"


class Gaps:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._language = context.language
        self._ids = cache(self._document_ids)
        self._found = cache(self._read)

    def draw(self, kind: Kind, bins: Sequence[int], chance: random.Random) -> list[Gap]:
        """Those of one document, in a random order. Where the bins hold few, any document will do."""
        gaps = self._found(chance.choice(self._ids(bins)))[kind]
        return chance.sample(gaps, len(gaps))

    def mentions(self, document: Document) -> Iterator[tuple[Document, str]]:
        """Sentences of other documents that tie this one's subject to theirs."""
        corpus, occurrences = self._context.corpus, self._language.contexts.occurrences
        for passage in corpus.search(document.title, _SEARCH_RESULTS):
            if set(document.title.split()) & set(passage.title.split()) or document.title not in passage.text:
                continue
            for sentence, _, _ in self._language.text.sentences(passage.text):
                if not (occurrences(document.title, sentence) and self._is_plain(sentence)):
                    continue
                if (
                    passage.title in sentence
                    or self._names_in(sentence.replace(document.title, "")) >= _NAMES_OF_A_CLUE
                ):
                    yield corpus.document(passage.document_id), sentence

    def hidden(self, document: Document, sentence: str) -> str | None:
        """The sentence with X for each name of the document's subject, if it has one."""
        topic, before = read_source(document, Section("", ""), self._language).topic, sentence
        for name in sorted({topic.name, document.title, *topic.short_names}, key=lambda name: (-len(name), name)):
            for place in reversed(self._language.contexts.occurrences(name, sentence)):
                sentence = f"{sentence[: place.start]}X{sentence[place.end :]}"
        return None if sentence == before else sentence

    def _document_ids(self, bins: Sequence[int]) -> list[int]:
        corpus = self._context.corpus
        ids = [each for number in bins for each in corpus.document_ids(number)]
        return ids if len(ids) >= _FEWEST_DOCUMENTS else corpus.document_ids()

    def _read(self, document_id: int) -> dict[Kind, list[Gap]]:
        document, text = self._context.corpus.document(document_id), self._language.text
        found: dict[Kind, list[Gap]] = {"year": [], "day": [], "count": []}
        if not _YEAR.search(document.text):
            return found
        source = read_source(document, Section("", ""), self._language)
        names = (source.topic.name, *source.topic.short_names)
        paragraphs = filter(_YEAR.search, source.document_paragraphs)
        dated = [each.text for own in paragraphs for each in text.sentences(own) if len(_YEAR.findall(each.text)) == 1]
        for sentence in dated[:_SENTENCES_READ]:
            is_named = any(name in sentence for name in names)
            numbers = [
                (kind, place, when)
                for kind, place, when in self._numbers(sentence)
                if str(when.year) not in document.title and (is_named or kind != "year")
                if len(re.findall(rf"(?<!\d){place.text}(?!\d)", f"{document.title} {sentence}")) == 1
            ]
            if numbers and self._is_plain(sentence) and (is_named or self._names_in(sentence) >= _NAMES_OF_AN_EVENT):
                for kind, place, when in numbers:
                    found[kind].append(Gap(document, sentence, place, when))
        return found

    def _names_in(self, sentence: str) -> int:
        return sum(self._language.text.are_names(sentence, self._language.text.words(sentence)))

    def _is_plain(self, sentence: str) -> bool:
        """Whole, of a middling length, and not hedged."""
        length, text = self._language.lengths.characters, self._language.text
        words = [word.text.lower() for word in text.words(sentence)]
        terms = {*text.terms(sentence), *words, *map(" ".join, pairwise(words))}
        return (
            length(_SHORTEST_SENTENCE) <= len(sentence) <= length(_LONGEST_SENTENCE)
            and terms.isdisjoint(self._language.prism.words("hedges"))
            and not re.search(r'[|#*\n"“”]|\( ?\)| [,.]', sentence)
            and self._language.questions.is_prose(sentence)
        )

    def _numbers(self, sentence: str) -> Iterator[tuple[Kind, Piece, Day]]:
        """Only a sentence with one date tells of one event, whose numbers do not change with time."""
        quantities = self._language.quantities.find(sentence)
        dates = [each for each in quantities if each.kind == "date"]
        if len(dates) != 1 or len(dates[0].days) != 1 or dates[0].slack != "exact":
            return
        when, year = dates[0].days[0], find_pieces(_YEAR, sentence)[0]
        if when.year != int(year.text):
            return
        yield "year", year, when
        words = self._language.prism.words
        if "".join(sentence[: dates[0].start].lower().split()[-1:]) in words("before_a_rough_date"):
            return
        is_past = set(words("present_tense")).isdisjoint(word.text for word in self._language.text.words(sentence))
        for place in find_pieces(_DIGITS, sentence):
            own = next((each for each in quantities if each.start <= place.start < each.end), None)
            if own is dates[0] and int(place.text) == when.day and _is_sure_day(when):
                yield "day", place, when
            elif own and is_past and self._is_exact_count(own, sentence) and own.value == int(place.text):
                yield "count", place, when

    def _is_exact_count(self, quantity: Quantity, sentence: str) -> bool:
        """A round number or a measurement differs from source to source."""
        is_bare = quantity.form == "count" and not self._language.quantities.measured(quantity, sentence).unit
        # A number in a name, such as Windows 98, counts nothing.
        is_label = re.search(r"[A-Z][\w.]* $", sentence[: quantity.start])
        is_counting = not is_label and re.match(r" ?[^\W\dA-Z]", sentence[quantity.end :])
        value = (quantity.value or 0) if is_counting else 0
        return is_bare and quantity.slack == "exact" and value in _COUNTS and value % 5 != 0 and "(" not in sentence


def distinct(gaps: Sequence[Gap]) -> list[Gap]:
    """One for each date: a text often tells of an event twice."""
    return list({gap.when if gap.when.day else gap.when.year: gap for gap in gaps}.values())


def _is_sure_day(when: Day) -> bool:
    try:
        return date(*(part or 0 for part in when)).year >= _ONE_CALENDAR_SINCE
    except ValueError:
        return False
