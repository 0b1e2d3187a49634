"""Questions from the set phrases of an article's opening: 본관은 덕수이다, and the dates in brackets after a name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from unfounded.languages.korean.morphemes import NOUNS, analyse
from unfounded.languages.korean.particles import attach
from unfounded.languages.korean.questions.topic import unbracketed
from unfounded.languages.korean.text import KoreanTextRules
from unfounded.languages.rules.questions import AnswerKind, AnswerType, Candidate, Topic
from unfounded.languages.rules.text import Piece

_WORD = "[가-힣]{1,8}?"
_MEASURE = r"\d[\d,.]*(?:만 ?[\d,]*)? ?(?:km[²2]?|m[²2]?|[㎢㎡㎞]|(?:제곱)?(?:킬로)?미터)"
# For each group of attributes: the form of a value, its question word and its kind.
_ATTRIBUTES: dict[str, tuple[str, str, AnswerKind]] = {
    "본관|수도|주도|[현군도주]청 소재지": (_WORD, "어디", "name"),
    "아버지|어머니|감독|작곡가|설계자|설립자": (_WORD, "누구", "name"),
    "아?호|자|시호|묘호|본명|아명|세례명|연호": (_WORD, "무엇", "term"),
    "학명|원소 기호": ("[A-Z][a-z]*(?: [a-z]+)?", "무엇", "term"),
    "원자 ?번호": (r"\d+번?", "몇 번", "count"),
    "면적|넓이|(?:총 |전체 )?길이|높이|최대 수심": (_MEASURE, "얼마", "measure"),
}
_NAMES: dict[str, AnswerType] = {"어디": "place", "누구": "person"}
_ANY_ATTRIBUTE = "|".join(_ATTRIBUTES)
# After a bare comma must come another attribute, or the value is one of several.
_ENDS = rf"(?=이?(?:다\.|며|고[, ])|, (?:{_ANY_ATTRIBUTE})[은는] )"
_STATED = [
    (re.compile(rf"(?:^|(?<=[,며고] ))(?P<attribute>{attributes})[은는] (?P<value>{value}){_ENDS}"), asking, kind)
    for attributes, (value, asking, kind) in _ATTRIBUTES.items()
]
# "(1921년 3월 4일 ~ 1988년)는 "
_LIFE = re.compile(
    r"(?<=[(,] |.\()(?P<born>\d{3,4}년)(?: \d+월 \d+일)? ?[~–-] ?(?:(?P<died>\d{3,4}년)(?: \d+월 \d+일)?)? ?\)[은는] "
)
_TEXT = KoreanTextRules()


def attribute_candidates(paragraph: str, topic: Topic) -> Iterator[Candidate]:
    names = "|".join(map(re.escape, [topic.name, *topic.short_names]))
    is_current = bool(re.match(f"[《〈]?(?:{names})[》〉]?[은는] ", unbracketed(paragraph)))
    if not is_current and not re.search(f"(?:{names})의 (?:{_ANY_ATTRIBUTE})", unbracketed(paragraph)):
        return
    sentences = [sentence.text for sentence in _TEXT.sentences(paragraph)]
    if is_current and topic.pronouns:
        yield from _life_dates(sentences[0], topic)
    for place, sentence in enumerate(sentences):
        plain, is_owned = re.subn(f"^(?:{names})의 ", "", unbracketed(sentence))
        # Any other sentence in between may have changed the subject.
        is_attribute = bool(re.match(f"(?:{_ANY_ATTRIBUTE})[은는] ", plain))
        is_current = (is_current and place == 0) or (is_attribute and (is_current or bool(is_owned)))
        if is_current and is_attribute:
            yield from _attributes(sentence, plain, topic)


def _attributes(sentence: str, plain: str, topic: Topic) -> Iterator[Candidate]:
    for pattern, asking, kind in _STATED:
        for stated in pattern.finditer(plain):
            # The 이 before 다 may be the copula's, as in 퇴계이다, or the name's, as in 하노이다.
            last = next((morpheme for morpheme in analyse(plain) if morpheme.end == stated.end()), None)
            if last and last.tag in (("NNP",) if asking == "누구" else (*NOUNS, "SW")):
                owned = f"{topic.name}의 {attach(stated['attribute'], '은')} "
                yield replace(
                    _candidate(sentence, (owned, stated["value"], "이다."), kind, f"{owned}{asking}인가요?", promise=2),
                    names=_NAMES.get(asking, "term"),
                )


def _life_dates(sentence: str, topic: Topic) -> Iterator[Candidate]:
    if life := _LIFE.search(sentence):
        subject = f"{attach(topic.name, '은')} "
        for event, year in (("태어났", life["born"]), ("세상을 떠났", life["died"])):
            if year:
                question = f"{subject}몇 년에 {event}나요?"
                yield _candidate(sentence, (subject, year, f"에 {event}다."), "year", question, promise=0.2)


def _candidate(sentence: str, said: tuple[str, str, str], kind: AnswerKind, question: str, promise: float) -> Candidate:
    before, answer, after = said
    piece = Piece(answer, len(before), len(before) + len(answer))
    return Candidate(sentence, before + answer + after, piece, kind, "", promise, question)
