"""Find in a text the words that a model says it copied from there, and say whether a verdict may rest on them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.languages import Language

STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese: any character may begin a quote
# A figure stays whole, so that 1.5 is not 15. A JSON record may spell a line end or a letter as an escape.
_TOKEN = re.compile(
    rf"\\[nrt]|([{_UNSPACED}]|(?:\d[.,:](?=\d)|\\u[0-9a-fA-F]{{4}}|[^\W_{_UNSPACED}]|[\u0300-\u036f])+)"
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
_SIGNS_BEFORE, _SIGNS_AFTER = "$€£¥₩", "%"
_BORDER = re.compile(r'[\n;|{}\[\]]|"[:,]|[:,] ?"')  # of a line, a cell or a field
_AROUND = 100  # characters, by which the end of a sentence is told from that of "Dr."
_LEAST_TERMS = 3


class Quotable:
    """A text in which a quotation is found whatever its case, spacing and punctuation. Every word must be the same."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._spans: list[tuple[int, int]] = []
        self._places: list[int] = []
        words, place = [], 0
        for word, span in _words(text):
            words.append(word)
            self._spans.append(span)
            self._places.append(place)
            place += len(word) + 1
        self._joined = f" {' '.join(words)} "

    def find(self, quotation: str, *, whole_words: bool = False) -> list[tuple[int, int]]:
        """The offsets of each stretch between its ellipses, or nothing if any of them is not there.

        A stretch may stop inside a word, as a Korean one does before a particle, but not inside a figure. Its offsets
        then take in the rest of the word.
        """
        if whole := self._find_stretch(quotation, whole_words):
            return [whole]
        stretches = [part for part in _ELLIPSIS.split(quotation) if any(map(str.isalnum, part))]
        found = [span for part in stretches if (span := self._find_stretch(part, whole_words))]
        return found if len(found) == len(stretches) else []

    def is_unit(self, start: int, end: int, language: Language) -> bool:
        """Whether a stretch that was found is all of a sentence, a line, a cell or a field."""
        before = bisect_left(self._spans, (start, start))
        after = bisect_left(self._spans, (end, end))
        first = max(start - _AROUND, 0)
        starts = [first + each.start for each in language.text.sentences(self.text[first : end + _AROUND])]

        def is_border(left: int, right: int) -> bool:
            return bool(_BORDER.search(self.text, left, right)) or any(left <= each <= right for each in starts)

        opens = before == 0 or is_border(self._spans[before - 1][1], start)
        closes = after == len(self._spans) or is_border(end, self._spans[after][0])
        return opens and closes and not self.text.startswith('":', end)  # a field's name says nothing

    def _find_stretch(self, stretch: str, whole_words: bool) -> tuple[int, int] | None:
        words = [word for word, _ in _words(stretch)]
        if not words:
            return None
        sought = f" {' '.join(words)}"
        place = self._joined.find(f"{sought} ")
        if place < 0 and not whole_words:
            figure_ends = r"(?![.,:]?\d)" if sought[-1].isdigit() else ""
            place = found.start() if (found := re.search(re.escape(sought) + figure_ends, self._joined)) else -1
        if place < 0:
            return None
        first = bisect_left(self._places, place)
        start, end = self._spans[first][0], self._spans[first + len(words) - 1][1]
        start -= start > 0 and self.text[start - 1] in _SIGNS_BEFORE
        end += end < len(self.text) and self.text[end] in _SIGNS_AFTER
        return start, end


class Quote(NamedTuple):
    """`start` and `end` are offsets into the text whose index is `source`."""

    source: int
    start: int
    end: int


def locate(quotations: Sequence[str], sources: Sequence[Quotable]) -> list[Quote]:
    """Each quotation in the first source that holds it. One that none holds is left out."""
    return list(dict.fromkeys(quote for quotation in quotations for quote in _located(quotation, sources)))


def why_unfit(quotations: Sequence[str], claim: str, sources: Sequence[Quotable], language: Language) -> str | None:
    """Why no verdict on `claim` may rest on these quotations, or None if one may.

    Every one must be in a source. Together they must hold three words of substance, or as many as the claim has,
    unless one is all that its sentence or field says.
    """
    found = [_located(quotation, sources) for quotation in quotations if quotation.strip()]
    if not found:
        return "it has no quote"
    if not all(found):
        return "a quote is not in the source word for word"
    terms: set[str] = set()
    for quote in (quote for stretches in found for quote in stretches):
        source = sources[quote.source]
        terms.update(language.text.terms(said := source.text[quote.start : quote.end]))
        is_numbering = said.isdigit() and source.text.startswith((". ", ") "), quote.end)
        if not is_numbering and source.is_unit(quote.start, quote.end, language):
            return None
    needed = min(_LEAST_TERMS, max(len(set(language.text.terms(claim))), 1))
    return None if len(terms) >= needed else "its quotes are too short to show it: quote the whole clause"


def _located(quotation: str, sources: Sequence[Quotable]) -> list[Quote]:
    for whole_words in (True, False):
        for number, source in enumerate(sources):
            if spans := source.find(quotation, whole_words=whole_words):
                return [Quote(number, *span) for span in spans]
    return []


def _words(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in _TOKEN.finditer(text):
        if not (word := match[1]):
            continue
        if "\\" not in word:
            yield _folded(word), match.span()
            continue
        # An escape may stand for an apostrophe or a dash, which parts words.
        unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), word)
        yield from ((_folded(part), match.span()) for part in _TOKEN.findall(unescaped) if part)


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", word).casefold()
