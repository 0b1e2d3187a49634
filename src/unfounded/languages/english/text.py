"""English sentences and words."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import sentencex
import Stemmer

from unfounded.languages.patterns import word_set
from unfounded.languages.rules.text import Piece, TextRules, find_pieces

# A line that goes on in lower case, after no closing punctuation, was wrapped.
_LINE = re.compile(r"(?:[^\n\r]|(?<=[\w,])[ \t]?\r?\n(?=[a-z]{2}|a\s+\w))+")
# sentencex ends a sentence after these, even before a word in lower case.
_ABBREVIATED = re.compile(r"\b(?:lbs?|oz|ft|sq|mi|min|hrs?|tb?sp|approx|etc|vs|[ap]\.m|Inc|Ltd|Co|Corp|Jr|Sr)\.$")
_STRETCH = 8_000  # characters
_GOES_ON = re.compile(r"\s{0,3}[a-z]")
# A number with its separators and any letters after it, or a word with its accents and apostrophes.
_WORD = re.compile(r"\d+(?:[.,:]\d+)*[^\W_]*|[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=[^\W\d_]))*")
_FUNCTION_WORDS = word_set(
    """
    a about also am an and any are as at be because been being both but by can could did do does doing each for from
    had has have having he her here hers herself him himself his how however i if in into is it its itself just may me
    might my of on onto or our ours s shall she should so some such than that the their theirs them themselves then
    there these they this those through to too upon us very was we were what when where whether which while who whom
    whose why will with would you your yours it's that's there's he's she's they're we're you're i'm i've i'd i'll
    """
)
_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()  # a stemmer keeps state while it works


class EnglishTextRules(TextRules):
    def sentences(self, text: str) -> list[Piece]:
        found: list[Piece] = []
        for line in _LINE.finditer(text):
            unwrapped = re.sub("[\r\n\ud800-\udfff]", " ", line[0])
            for first, last in _boundaries(unwrapped):
                start, end = line.start() + first, line.start() + last
                if start > line.start() and _GOES_ON.match(text, start) and _ABBREVIATED.search(found[-1].text[-8:]):
                    start = found.pop().start
                found.append(Piece.trimmed(text, start, end))
        return [sentence for sentence in found if sentence.text]

    def words(self, text: str) -> list[Piece]:
        return find_pieces(_WORD, text)

    def term(self, word: str) -> str:
        return _term(word)

    def is_function_word(self, word: str) -> bool:
        # In capitals it is a name: US, IT, WHO.
        return word.lower().replace("’", "'") in _FUNCTION_WORDS and not (len(word) > 1 and word.isupper())


def _boundaries(line: str) -> Iterator[tuple[int, int]]:
    """A stretch at a time, since sentencex takes quadratic time over quotes that never close."""
    done = 0
    while done < len(line):
        stretch = line[done : done + _STRETCH]
        ends = [(each["start_index"], each["end_index"]) for each in sentencex.get_sentence_boundaries("en", stretch)]
        is_cut = done + _STRETCH < len(line) and len(ends) > 1 and ends[-1][0] > 0
        yield from ((done + start, done + end) for start, end in (ends[:-1] if is_cut else ends))
        done += ends[-1][0] if is_cut else _STRETCH


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    plain = word.casefold().replace("’", "'")
    if not plain.isascii():
        plain = "".join(c for c in unicodedata.normalize("NFKD", plain) if not "\u0300" <= c <= "\u036f")
    if plain[:1].isdigit():
        return plain.replace(",", "")
    with _stemmer_lock:
        return str(_stemmer.stemWord(plain))
