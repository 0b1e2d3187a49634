"""Korean preambles, attributions, short answers and negation. English in a Korean row follows the English rules."""

import re
from collections.abc import Sequence

from unfounded.languages.english.claims import EnglishClaimRules
from unfounded.languages.korean.clauses import has_predicate, lacks_subject, reworded, split_clauses
from unfounded.languages.korean.facts import PRONOUN
from unfounded.languages.korean.morphemes import PREDICATES, analyse
from unfounded.languages.korean.text import KoreanTextRules, has_hangul
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.claims import Degree, Frame
from unfounded.languages.rules.text import Piece, find_pieces

# "세종(世宗)"
_HANJA_GLOSS = re.compile(r"(?<=[가-힣]) ?\([\u3400-\u9fff\uf900-\ufaff ·]{1,40}\)")
# "네.", "아니요, 그렇지 않습니다."
YES_OR_NO = re.compile(
    r"(?:(?P<yes>네|예|응|맞(?:습니다|아요|다|아)|그렇(?:습니다|다)|그래요)|아니[요오]?|아뇨|아닙니다|아니에요|아니다"
    r"|그렇지 않(?:습니다|아요|다))(?:,? (?:맞|그렇|아[니닙])[가-힣]*(?: 않[가-힣]+)?)?(?:\W*$|(?=[,.!] ))"
)
_PART = "(?:문서|문맥|맥락|지문|본문|자료|출처|단락|문단|기사|텍스트|정보|내용|글|검색 결과)"
_GIVEN = "(?:(?:제공|제시|검색|첨부)(?:된|하신|해 ?주신)|주어진|주신|위의?|해당|이)"
_CONNECTIVE = (
    "(?:또한|그리고|그러나|하지만|그런데|따라서|그러므로|그래서|즉|한편|게다가|참고로|결론적으로|예를 들[어면]"
    "|(?:요약|정리)하자?면|다시 말해|제 생각에는|제가 알기로는?|아마도?)"
)
_CUSTOMER = "(?:[가-힣]{2,4} )?(?:고객|회원)님"  # a form of address: "김민수 고객님"
# Words at the start of a sentence that assert nothing.
_OPENING = re.compile(
    any_of(
        f"{_CONNECTIVE},? ",
        f"{_CUSTOMER}, ",
        "(?:네|예|아니[요오]|먼저|첫째|둘째|셋째|마지막으로), ",  # yes, no, first, second, lastly
        "(?:정답|답변|답|요약|참고|결론) ?: ?|정?답은 ",  # the answer is
        # "제공된 문서에 따르면, ": according to the document
        rf"(?:{_GIVEN} )?{_PART}(?: ?\d{{1,3}})?"
        "(?:에 (?:따르면|의하면)|[을를] (?:보면|바탕으로 (?:하면|보면|답변드리면))),? ",
        # "확실하지는 않지만 ": I am not sure, but
        "(?:(?:확실|정확)(?:하지|치|하진)[는 ]*않|잘 모르겠?)(?:지만|으나|습니다만|는데),? ",
    )
)
# "(문서 1, 2 참고)"
_PASSAGE_MENTION = re.compile(
    rf" ?[(\[](?:(?:출처|참고) ?: ?)?{_PART} ?\d{{1,3}}(?:, ?\d{{1,3}}){{0,8}}(?: 참[고조])?[)\]]"
)
# "(김철수 외, 2019)"
_REFERENCE = re.compile(r"\([가-힣]{2,4}(?: 외| 등|·[가-힣]{2,4})?, (?:19|20)\d\d[a-z]?\)")
_ASSENT = "물론(?:입니다|이죠|이에요)"  # of course
_REQUEST = re.compile("주세요|줄래|주실|주시겠|줄 수")  # would you ... for me
# A whole sentence of small talk.
_TALK = re.compile(
    any_of(
        f"안녕하(?:세요|십니까)(?:,? {_CUSTOMER})?|{_CUSTOMER}(?:,? 안녕하(?:세요|십니까))?",  # hello
        "(?:(?:질문|문의|이용)[가-힣 ]{0,8})?(?:감사|고맙)[가-힣]{2,5}",  # thank you for asking
        _ASSENT,
        "알겠습니다|(?:좋은|훌륭한|흥미로운) 질문[가-힣]{0,4}|좋은 하루 [가-힣]{2,5}",  # I see, good question, good day
        # "도움이 되었기를 바랍니다": I hope that this helps
        ".{0,20}도움이 (?:되[었셨]?|됐)(?:기를|길|으면|다면) [가-힣]{2,7}",
        # "궁금한 점이 있으면 물어봐 주세요": ask if you have questions
        ".{0,30}(?:궁금|질문|필요|문의).{0,20}[시으]면,? "
        ".{0,20}(?:(?:말씀|질문|문의)해|물어봐|알려) ?주(?:세요|십시오)",
        # "설명해 드리겠습니다": let me explain
        ".{0,40}(?:설명|요약|정리|답변|안내|소개|알려|도와)[해하]? ?(?:드리|보)?(?:겠습니다|드릴게요)",
        # "다음은 기사의 요약입니다": here is a summary
        "(?:다음|아래)[은는] .{0,60}(?:요약|답변|설명|목록|정보|내용)(?:입니다|이에요|예요|이다)",
        ".{0,60}(?:다음과|아래와) 같[가-힣]{1,3}",  # is as follows
    )
    + r"\W*"
)
# This, that, such, they.
_LEANS = re.compile(
    r"\W{0,3}(?:(?:이|그|해당|이런|그런|이러한|그러한) |(?:이|그|이것|그것|이곳|그곳|이들|그들)[은는이가의] )"
)
_ASKS = "(?:누구|누가|언제|어디|무엇|무얼|뭐|뭘|얼마나?|며칠)"
_ASKS_WHICH = r"(?:어느|어떤|무슨|몇) ?[가-힣]*"
# A question that equates its topic with the answer: "수도는 어디인가요", "수도는"
_EQUATION = re.compile(rf"(?P<topic>.+[은는이가]) (?:{_ASKS}|{_ASKS_WHICH})[인입일이였예야죠][가-힣]*|.+[은는]")
_ASKING = re.compile(rf"(?<![가-힣])(?:{_ASKS}[가-힣]*|{_ASKS_WHICH}) ")
_LONGEST_FRAGMENT = 6
_NEGATE_BEFORE = ("않다", "못하다", "없다", "아니다", "아니하다", "없이")
_NEGATE_NEXT = ("안", "못")
_MORE = ("많다", "높다", "비싸다", "크다", "길다", "늦다", "무겁다", "최고", "최다")
_LESS = ("적다", "낮다", "싸다", "저렴", "작다", "짧다", "빠르다", "가볍다", "최저")
_TEXT = KoreanTextRules()


class KoreanClaimRules(EnglishClaimRules):
    def asides(self, sentence: str) -> list[Piece]:
        if self.is_yes_or_no(sentence):
            return []
        found, position = super().asides(sentence) + find_pieces(_HANJA_GLOSS, sentence), 0
        while (opening := _OPENING.match(sentence, position)) and opening.end() < len(sentence):
            found.append(Piece.of(opening))
            position = opening.end()
        return found

    def passage_mentions(self, sentence: str) -> list[Piece]:
        return super().passage_mentions(sentence) + find_pieces(_PASSAGE_MENTION, sentence)

    def references(self, sentence: str) -> list[Piece]:
        return super().references(sentence) + find_pieces(_REFERENCE, sentence)

    def is_small_talk(self, sentence: str) -> bool:
        return bool(_TALK.fullmatch(sentence)) or super().is_small_talk(sentence)

    def is_yes_or_no(self, text: str) -> bool:
        return bool(YES_OR_NO.fullmatch(text)) or super().is_yes_or_no(text)

    def is_fragment(self, text: str) -> bool:
        """서울입니다 is as bare an answer as 서울."""
        if not has_hangul(text):
            return super().is_fragment(text)
        is_bare = not any(m.tag.startswith("J") or (m.tag in PREDICATES and m.tag != "VCP") for m in analyse(text))
        is_short = len(text.split()) <= _LONGEST_FRAGMENT
        return self.is_yes_or_no(text) or (is_short and (is_bare or not has_predicate(text)))

    def frame_answer(self, question: str, answer: str) -> Frame:
        """세종은 언제 태어났나요? frames 1397년 as 세종은 태어난 것은 1397년이다."""
        if not has_hangul(question):
            return super().frame_answer(question, answer)
        asked, closing = question.rstrip("?？. "), "." if has_predicate(answer) else "이다."
        is_yes = _polar_reply(question, answer)
        if is_yes is not None and has_predicate(question):
            return Frame(reworded(question, "statement" if is_yes else "denial"), "", keeps_answer=False)
        if equation := _EQUATION.fullmatch(asked):
            return Frame(f"{equation['topic'] or asked} ", closing)
        if _ASKING.search(asked) and has_predicate(question):
            return Frame(f"{_ASKING.sub('', reworded(question, 'modifier'), count=1)} 것은 ", closing)
        return Frame(f"{question} ", closing)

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


def _polar_reply(question: str, answer: str) -> bool | None:
    """True for a yes and False for a no. To a request or an open question, 물론입니다 only agrees to help."""
    if reply := YES_OR_NO.fullmatch(answer):
        return bool(reply["yes"])
    is_polar = not (_REQUEST.search(question) or _ASKING.search(f"{question.rstrip('?？. ')} "))
    return True if is_polar and re.fullmatch(rf"{_ASSENT}\W*", answer) else None
