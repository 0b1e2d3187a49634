"""Where a Korean reply names a gold answer, whatever its particles, endings, spacing and numerals."""

import re
import unicodedata
from collections.abc import Iterator

from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.quantities import UNITS, KoreanQuantityRules
from unfounded.languages.korean.text import COPULA, PARTICLES, KoreanTextRules
from unfounded.languages.rules.answers import AnswerRules, Gold, Word, is_among, is_same, is_year_of

_GLOSS = re.compile(r" ?\(([^()]{1,80})\)")
_NOT_HANGUL = re.compile(r"[^가-힣\d]+")
# What may follow a name in the same word, and leave it the same name.
_TAIL = re.compile(
    "(?:특별시|광역시|대왕|장군|[시씨님왕들경쯤])?"
    f"(?:{PARTICLES.pattern})?(?:{COPULA.pattern}|이?[랍라란][가-힣]*|[이였입인일예][가-힣]{{1,5}})?(?![^\\W_])"
)
_ASKS_FOR_PERSON = re.compile("누구|누가|인물|사람")
_ASKS_FOR_DAY = re.compile("날|며칠|몇 ?월|일자|월일")
_TEXT = KoreanTextRules()
_QUANTITIES = KoreanQuantityRules()


class KoreanAnswerRules(AnswerRules):
    def tidied(self, reply: str) -> str:
        return unicodedata.normalize("NFKC", reply)

    def words(self, text: str) -> list[Word]:
        figures = [UNITS.attached(quantity, text) for quantity in _QUANTITIES.find(text)]
        words = [Word(said := text[each.start : each.end], said, each.start, each.end, each) for each in figures]
        taken = {place for word in words for place in range(word.start, word.end)}
        for written, start, end in _TEXT.words(text):
            if start not in taken and not _TEXT.is_function_word(written):
                words.append(Word(term := _TEXT.term(written), term, start, end))
        return sorted(words, key=lambda word: word.start)

    def forms(self, answer: str) -> list[str]:
        """Also a gloss in Hanja or Latin letters alone: 세종(世宗) is 세종 or 世宗."""
        answer = self.tidied(answer)
        return [_GLOSS.sub("", answer), answer, *filter(_NOT_HANGUL.fullmatch, _GLOSS.findall(answer))]

    def mentions(self, gold: Gold, reply: str, words: list[Word], question: str) -> list[tuple[int, int]]:
        places = [*_letter_for_letter(gold, reply, words), *_word_for_word(gold, words, question)]
        places += _by_surname(gold, reply, words) if _ASKS_FOR_PERSON.search(question) else ()
        places += () if _ASKS_FOR_DAY.search(question) else _by_year(gold, words)
        return places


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
    strangers = [word for word in words if not (word.key in question or is_among(word, gold.words))]
    joints = {edge for word in strangers for edge in (word.start, word.end)}
    for first, word in enumerate(words):
        if any(is_same(other, word) for other in wanted):
            near = words[first : first + len(gold.words) + (len(wanted) > 1)]
            if all(is_among(other, near) for other in wanted):
                end = max(given.end for given in near if any(is_same(other, given) for other in wanted))
                if any(other.quantity for other in wanted) or joints.isdisjoint((word.start, end)):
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
