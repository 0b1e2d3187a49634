"""Where a Korean response names a gold answer, whatever its particles, endings, spacing and numerals."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.quantities import UNITS, KoreanQuantityRules
from unfounded.languages.korean.text import COPULA, PARTICLES, KoreanTextRules
from unfounded.languages.rules.answers import MOST_MENTIONS, is_same_figure, is_year_of
from unfounded.languages.rules.quantities import Quantity

_GLOSS = re.compile(r" ?\(([^()]{1,80})\)")
_NOT_HANGUL = re.compile(r"[^가-힣\d]+")
# What may follow a name in the same word, and leave it the same name.
_TAIL = re.compile(
    "(?:특별시|광역시|대왕|장군|[시씨님왕들경쯤])?"
    f"(?:{PARTICLES.pattern})?(?:{COPULA.pattern}|이?[랍라란][가-힣]*|[이였입인일예][가-힣]{{1,5}})?(?![^\\W_])"
)
# Before a name, these make it another: south, north, east, west, vice, non, anti, former.
_OTHER_THING = re.compile("(?<![가-힣])[남북동서부비반전] ?$")
_ASKS_FOR_PERSON = re.compile("누구|누가|인물|사람")
_ASKS_FOR_DAY = re.compile("날|며칠|몇 ?월|일자|월일")
_TEXT = KoreanTextRules()
_QUANTITIES = KoreanQuantityRules()


class Word(NamedTuple):
    """A content word by its term, or a whole number or date."""

    term: str
    start: int
    end: int
    quantity: Quantity | None = None


class Gold(NamedTuple):
    """`needed` leaves out what the question gave away: to 어느 대학교, 경희 is all of 경희 대학교."""

    text: str
    words: list[Word]
    needed: list[Word]

    @property
    def is_figure(self) -> bool:
        figures = sum(word.quantity is not None for word in self.needed)
        return figures > 0 and len(self.needed) <= 2 * figures + 1


class Mention(NamedTuple):
    gold: Gold
    start: int
    end: int


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("*", "").strip()


def answer_words(text: str) -> list[Word]:
    quantities = [UNITS.attached(quantity, text) for quantity in _QUANTITIES.find(text)]
    words = [Word(text[found.start : found.end], found.start, found.end, found) for found in quantities]
    taken = {place for word in words for place in range(word.start, word.end)}
    plain = (word for word in _TEXT.words(text) if word.start not in taken and not _TEXT.is_function_word(word.text))
    return sorted([*words, *(Word(_TEXT.term(word.text), *word[1:]) for word in plain)], key=lambda word: word.start)


def is_among(gold: Word, words: Sequence[Word]) -> bool:
    return any(_is_same(gold, word) for word in words)


def read_golds(gold: Sequence[str], asked: list[Word]) -> list[Gold]:
    """Each answer without its gloss, and a gloss in Hanja or Latin letters alone: 세종(世宗) is 세종 or 世宗."""
    forms = []
    for answer in map(normalised, gold):
        forms += [_GLOSS.sub("", answer), answer, *filter(_NOT_HANGUL.fullmatch, _GLOSS.findall(answer))]
    read = ((text, answer_words(text)) for text in dict.fromkeys(filter(None, forms)))
    return [Gold(text, words, [word for word in words if not is_among(word, asked)]) for text, words in read]


def find_mentions(question: str, golds: list[Gold], response: str, words: list[Word]) -> list[Mention]:
    found = []
    for gold in golds:
        places = [*_letter_for_letter(gold, response, words), *_word_for_word(gold, words, question)]
        places += _by_surname(gold, response, words) if _ASKS_FOR_PERSON.search(question) else ()
        places += () if _ASKS_FOR_DAY.search(question) else _by_year(gold, words)
        for start, end in dict.fromkeys(places):
            if not _OTHER_THING.search(response, max(start - 2, 0), start):
                found.append(Mention(gold, start, end))
    return sorted(found, key=lambda mention: mention.start)[:MOST_MENTIONS]


def _is_same(gold: Word, given: Word) -> bool:
    if gold.quantity and given.quantity:
        return is_same_figure(gold.quantity, given.quantity)
    return gold.term == given.term


def _letter_for_letter(gold: Gold, response: str, words: list[Word]) -> Iterator[tuple[int, int]]:
    """This does not depend on the analyser, which may cut a name that it does not know anywhere."""
    letters = re.findall(r"\d+(?:[.,]\d+)*|[^\W_]", gold.text)
    spelled = r"(?:[\W_]{0,3}|\([^()]{1,40}\) ?)".join(map(re.escape, letters))
    inside_figures = {place for word in words if word.quantity for place in range(word.start + 1, word.end)}
    for match in re.finditer(rf"(?<![^\W_]){spelled}", response, re.IGNORECASE) if letters else ():
        if _TAIL.match(response, match.end()) and inside_figures.isdisjoint(match.span()):
            yield match.span()


def _word_for_word(gold: Gold, words: list[Word], question: str) -> Iterator[tuple[int, int]]:
    """In any order, and with room for one word between. 한양 is not in the compound 한양대학교."""
    wanted = gold.needed or gold.words
    strangers = [word for word in words if not (word.term in question or is_among(word, gold.words))]
    joints = {edge for word in strangers for edge in (word.start, word.end)}
    for first, word in enumerate(words):
        if any(_is_same(other, word) for other in wanted):
            near = words[first : first + len(gold.words) + (len(wanted) > 1)]
            if all(is_among(other, near) for other in wanted):
                end = max(given.end for given in near if any(_is_same(other, given) for other in wanted))
                if gold.is_figure or joints.isdisjoint((word.start, end)):
                    yield word.start, end


def _by_surname(gold: Gold, response: str, words: list[Word]) -> Iterator[tuple[int, int]]:
    """바그너 is 리하르트 바그너, but 코지마 바그너 is not."""
    *given_names, surname = gold.text.split() or [""]
    is_name = all(morpheme.tag in ("NNP", "SL", "SF") for morpheme in analyse(gold.text))
    if given_names and is_name and gold.needed[-1:] == gold.words[-1:]:
        word_ends = {word.end for word in words}
        for start, end in _letter_for_letter(gold._replace(text=surname), response, words):
            if word_ends.isdisjoint((start - 1, start)):
                yield start, end


def _by_year(gold: Gold, words: list[Word]) -> Iterator[tuple[int, int]]:
    """To a bare 언제, the year of the gold date is an answer."""
    if len(gold.needed) == 1 and (known := gold.needed[0].quantity) and known.days:
        for word in words:
            if is_year_of(known, word.quantity):
                yield word.start, word.end
