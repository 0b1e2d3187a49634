"""Korean sentences and words. What is written in Latin letters follows the English rules."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.hangul import SYLLABLE, compose
from unfounded.languages.korean.morphemes import PREDICATES, Morpheme, analyse
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.text import Piece, TextRules

_LINE = re.compile(r"[^\n\r]+")
_WRAP = re.compile(r"[ \t]?\r?\n[가-힣\u1100-\u1112]")
_PLAIN_ENDING = re.compile(r"(?<!니)[다까]\s*$")
_SHORTEST_WRAPPED = 25
# A run of particles: "에서는"
PARTICLES = re.compile(
    "(?:에게|한테|에서|으로|로|부터|까지|보다|처럼|만큼|마다|조차|밖에|이나|이랑|이란|이?라[고는]|께서"
    "|[은는이가을를의에와과도만께들요나란])(?:서|써|부터|까지|[는은도의만을이])*"
)
ANY_PARTICLE = "[은는이가을를도]?"  # one that marks a subject, a topic or an object, or none
# The forms of 이다, to be, as they follow a noun: "입니다", "였고"
COPULA = re.compile(
    "(?:이?(?:었|였|겠))?(?:다|며|고|으며|습니다|어요|지만|던|는데|음)|입니[다까]|이에요|예요|이?죠|이?야|임|인|일"
    "|인(?:가요?|지|데)|이(?:다|며|고|자|지만|어서|므로|기)"
)
_FUNCTION_TERMS = word_set(
    """
    하다 되다 이다 있다 시키다 같다 대하다 위하다 의하다 통하다 따르다 인하다 관하다 그렇다 이렇다 그러다 어떻다
    것 거 수 등 때 중 바 데 뿐 적 그 저 이 및 또 또한 또는 즉 더 그것 이것 그녀 저희 우리 여기 거기 그런 이런 님 씨
    그리고 그러나 하지만 그런데 그래서 따라서 한편 때문 무엇 뭐 누구 언제 어디 어느 어떤 무슨 몇 얼마 왜 제
    """
)
_LATIN = EnglishTextRules()


class KoreanTextRules(TextRules):
    """A word is a noun, a run of particles, or a predicate with its endings: 서울|에서는 창제|하였다."""

    def sentences(self, text: str) -> list[Piece]:
        found = (Piece.trimmed(text, *span) for start, end in _lines(text) for span in _sentences(text, start, end))
        return [sentence for sentence in found if sentence.text]

    def words(self, text: str) -> list[Piece]:
        if not has_hangul(text):
            return _LATIN.words(text)
        spans: list[tuple[int, int]] = []
        previous = None
        for morpheme in analyse(text):
            if previous and spans and _continues(morpheme, previous, spans[-1][1]):
                spans[-1] = spans[-1][0], max(spans[-1][1], morpheme.end)
            else:
                spans.append((morpheme.start, morpheme.end))
            previous = morpheme
        return [
            Piece(word.text, start + word.start, start + word.end)
            for start, end in spans
            for word in _LATIN.words(text[start:end])
        ]

    def are_names(self, text: str, words: Sequence[Piece]) -> list[bool]:
        if not has_hangul(text):
            return super().are_names(text, words)
        starts = {morpheme.start for morpheme in analyse(text) if morpheme.tag == "NNP"}
        return [word.start in starts or word.text[0].isupper() for word in words]

    def term(self, word: str) -> str:
        return _term(word)

    def is_function_word(self, word: str) -> bool:
        is_particle = bool(PARTICLES.fullmatch(compose(word).text))
        return is_particle or _term(word) in _FUNCTION_TERMS or _LATIN.is_function_word(word)


def has_hangul(text: str) -> bool:
    return bool(SYLLABLE.search(text) or SYLLABLE.search(compose(text).text))


def squeezed(text: str) -> str:
    """Without spaces and marks, since Korean spacing varies from one writer to the next."""
    return re.sub(r"[\W_]+", "", text)


def _lines(text: str) -> Iterator[tuple[int, int]]:
    """A long line that stops at a particle, a comma or a joining ending was only wrapped."""
    start = None
    for line in _LINE.finditer(text):
        start = line.start() if start is None else start
        may_wrap = len(line[0]) >= _SHORTEST_WRAPPED and _WRAP.match(text, line.end())
        last = analyse(line[0])[-1:] if may_wrap else ()
        if not (last and (last[0].tag.startswith(("J", "EC", "ETM")) or last[0].form == ",")):
            yield start, line.end()
            start = None


def _sentences(text: str, start: int, end: int) -> list[tuple[int, int]]:
    line = re.sub("[\r\n]", " ", text[start:end])
    if has_hangul(line):
        starts = [next(morphemes).start for _, morphemes in groupby(analyse(line), lambda each: each.sentence)]
        # Where the writer punctuates, a bare 다 or 까 is more often a quoted thought than an end.
        if line.rstrip().endswith((".", "?", "!")):
            starts = [at for at in starts if not _PLAIN_ENDING.search(compose(line[max(at - 9, 0) : at]).text)]
    else:
        starts = [sentence.start for sentence in _LATIN.sentences(line)]
    edges = [start, *(start + offset for offset in starts[1:]), end]
    return list(pairwise(edges))


def _continues(morpheme: Morpheme, previous: Morpheme, end: int) -> bool:
    if morpheme.start != end:
        return morpheme.start < end
    if morpheme.tag.startswith("J"):
        return previous.tag.startswith("J")
    return morpheme.tag.startswith("E") or morpheme.tag == "Z_CODA" or morpheme.tag == previous.tag == "NR"


@lru_cache(maxsize=200_000)
def _term(word: str) -> str:
    """A predicate's dictionary form, and any other word as it is."""
    word = compose(word).text
    if not SYLLABLE.search(word):
        return _LATIN.term(word)
    if PARTICLES.fullmatch(word) or len(word) > 12:
        return word
    if COPULA.fullmatch(word):
        return "이다"
    stem, *endings = analyse(word)
    is_predicate = stem.tag in PREDICATES and endings and all(ending.tag.startswith("E") for ending in endings)
    return f"{stem.form}다" if is_predicate else word
