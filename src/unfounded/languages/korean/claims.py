"""Korean citations, short answers and negation. English in a Korean row follows the English rules."""

import re
from collections.abc import Sequence

from unfounded.languages.english.claims import EnglishClaimRules
from unfounded.languages.korean.clauses import has_predicate, lacks_subject, split_clauses
from unfounded.languages.korean.facts import PRONOUN
from unfounded.languages.korean.morphemes import PREDICATES, analyse
from unfounded.languages.korean.text import KoreanTextRules, has_hangul
from unfounded.languages.rules.claims import Degree
from unfounded.languages.rules.text import Piece, find_pieces

# "네.", "아니요, 그렇지 않습니다."
YES_OR_NO = re.compile(
    r"(?:(?P<yes>네|예|응|맞(?:습니다|아요|다|아)|그렇(?:습니다|다)|그래요)|아니[요오]?|아뇨|아닙니다|아니에요|아니다"
    r"|그렇지 않(?:습니다|아요|다))(?:,? (?:맞|그렇|아[니닙])[가-힣]*(?: 않[가-힣]+)?)?(?:\W*$|(?=[,.!] ))"
)
_PART = "(?:문서|문맥|맥락|지문|본문|자료|출처|단락|문단|기사|텍스트|정보|내용|글|검색 결과)"
# "(문서 1, 2 참고)"
_PASSAGE_MENTION = re.compile(
    rf" ?[(\[](?:(?:출처|참고) ?: ?)?{_PART} ?\d{{1,3}}(?:, ?\d{{1,3}}){{0,8}}(?: 참[고조])?[)\]]"
)
# "(김철수 외, 2019)"
_REFERENCE = re.compile(r"\([가-힣]{2,4}(?: 외| 등|·[가-힣]{2,4})?, (?:19|20)\d\d[a-z]?\)")
# This, that, such, they.
_LEANS = re.compile(
    r"\W{0,3}(?:(?:이|그|해당|이런|그런|이러한|그러한) |(?:이|그|이것|그것|이곳|그곳|이들|그들)[은는이가의] )"
)
_LONGEST_FRAGMENT = 6
_NEGATE_BEFORE = ("않다", "못하다", "없다", "아니다", "아니하다", "없이")
_NEGATE_NEXT = ("안", "못")
_MORE = ("많다", "높다", "비싸다", "크다", "길다", "늦다", "무겁다", "최고", "최다")
_LESS = ("적다", "낮다", "싸다", "저렴", "작다", "짧다", "빠르다", "가볍다", "최저")
_TEXT = KoreanTextRules()


class KoreanClaimRules(EnglishClaimRules):
    def passage_mentions(self, sentence: str) -> list[Piece]:
        return super().passage_mentions(sentence) + find_pieces(_PASSAGE_MENTION, sentence)

    def references(self, sentence: str) -> list[Piece]:
        return super().references(sentence) + find_pieces(_REFERENCE, sentence)

    def is_yes_or_no(self, text: str) -> bool:
        return bool(YES_OR_NO.fullmatch(text)) or super().is_yes_or_no(text)

    def is_fragment(self, text: str) -> bool:
        """서울입니다 is as bare an answer as 서울."""
        if not has_hangul(text):
            return super().is_fragment(text)
        is_bare = not any(m.tag.startswith("J") or (m.tag in PREDICATES and m.tag != "VCP") for m in analyse(text))
        is_short = len(text.split()) <= _LONGEST_FRAGMENT
        return self.is_yes_or_no(text) or (is_short and (is_bare or not has_predicate(text)))

    def leans_on_previous(self, sentence: str) -> bool:
        if not has_hangul(sentence):
            return super().leans_on_previous(sentence)
        return bool(PRONOUN.match(sentence) or _LEANS.match(sentence)) or lacks_subject(split_clauses(sentence)[0].text)

    def denied(self, words: Sequence[str]) -> list[bool]:
        """안 and 못 govern the next word. The other negations follow what they govern."""
        if not any(map(has_hangul, words)):
            return super().denied(words)
        governed = [False] * len(words)
        content = [place for place, word in enumerate(words) if not _TEXT.is_function_word(word)]
        for order, place in enumerate(content):
            term = _TEXT.term(words[place])
            if term in _NEGATE_BEFORE and not {"뿐", "밖에"}.intersection(words[max(place - 2, 0) : place]):
                first = content[max(order - 1, 0)]
                governed[first : place + 1] = [True] * (place + 1 - first)
            elif term in _NEGATE_NEXT and _TEXT.term("".join(words[place + 1 : place + 2])).endswith("다"):
                is_split_verb = _TEXT.is_function_word(words[place + 1])  # 공부 안 했다
                first = content[max(order - 1, 0)] if is_split_verb else place
                governed[first : place + 2] = [True] * (place + 2 - first)
        return governed

    def degrees(self, words: Sequence[str]) -> list[Degree | None]:
        if not any(map(has_hangul, words)):
            return super().degrees(words)
        terms = [_TEXT.term(word) for word in words]
        is_extreme = not {"가장", "제일"}.isdisjoint(terms)
        return [
            Degree(term in _MORE, is_extreme or term.startswith("최")) if term in _MORE + _LESS else None
            for term in terms
        ]

    def field(self, key: str, value: str | bool | None) -> str:
        if isinstance(value, str) or not has_hangul(key):
            return super().field(key, value)
        return super().field(key, {True: "있음", False: "없음", None: "알 수 없음"}[value])

    def extreme(self, is_highest: bool) -> str:
        return "가장 높음" if is_highest else "가장 낮음"
