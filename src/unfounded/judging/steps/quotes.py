"""Find in a text the words that a model says it copied from there."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator

STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

# A figure stays whole, so that 1.5 is not 15. A JSON record may spell a line end or a letter as an escape.
_TOKEN = re.compile(r"\\[nrt]|((?:\d[.,:](?=\d)|\\u[0-9a-fA-F]{4}|[^\W_]|[\u0300-\u036f])+)")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
_SIGNS_BEFORE, _SIGNS_AFTER = "$€£¥₩", "%"


class Quotable:
    """A text in which a quotation is found whatever its case, spacing and punctuation. Every word must be the same."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int]] = []
        self._places: list[int] = []
        words, place = [], 0
        for word, span in _words(text):
            words.append(word)
            self._spans.append(span)
            self._places.append(place)
            place += len(word) + 1
        self._joined = f" {' '.join(words)} "

    def find(self, quotation: str) -> list[tuple[int, int]]:
        """The offsets of each stretch between its ellipses, or nothing if any of them is not there."""
        if whole := self._find_stretch(quotation):
            return [whole]
        stretches = [part for part in _ELLIPSIS.split(quotation) if any(map(str.isalnum, part))]
        found = [span for part in stretches if (span := self._find_stretch(part))]
        return found if len(found) == len(stretches) else []

    def _find_stretch(self, stretch: str) -> tuple[int, int] | None:
        words = [word for word, _ in _words(stretch)]
        place = self._joined.find(f" {' '.join(words)} ") if words else -1
        if place < 0:
            return None
        first = bisect_left(self._places, place)
        start, end = self._spans[first][0], self._spans[first + len(words) - 1][1]
        start -= start > 0 and self._text[start - 1] in _SIGNS_BEFORE
        end += end < len(self._text) and self._text[end] in _SIGNS_AFTER
        return start, end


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
