"""Another Korean answer of the same type: a nearby date or number, or a person, place or school of another name.

Also a statement in other words.
"""

import random
import re

from unfounded.languages.english.contexts import substitutes as english
from unfounded.languages.hangul import final_consonant
from unfounded.languages.korean.particles import fill
from unfounded.languages.korean.text import has_hangul

_SURNAMES = "김이박최정강조윤장임한오서신권황안송"
_GIVEN_NAMES = ("경섭", "도현", "명환", "문규", "병길", "상덕", "영묵", "은호", "재순", "태복", "현암", "희준")
_FOREIGN_NAMES = ("알렉스 케슬러", "로빈 마르케티", "노엘 라스무센", "아드리안 노바크", "클로드 바르가", "모건 휘틀록")
_PEN_NAMES = ("송재", "매헌", "죽계", "석천", "운곡", "청사", "월담", "학산")
_KOREAN_TOWNS = ("강릉", "공주", "군산", "나주", "목포", "밀양", "상주", "안동", "여주", "원주", "진주", "충주")
_FOREIGN_TOWNS = ("리스본", "리옹", "베르겐", "볼로냐", "브리스틀", "세비야", "그라츠", "덴버", "위트레흐트", "캘거리")
_IN_KOREA = re.compile("본관|대한민국|조선|서울|한성|경기|강원|충청|전라|경상|제주|평안|함경|황해|광역시")
_SCHOOL = re.compile(r".+?((?:여자)?(?:대학교|고등학교))")
_DATE = re.compile(r"(?:\d+년 )?\d{1,2}월(?: \d{1,2}일)?")
_YEAR = re.compile(r"\d{3,4}년")
_FIGURE = re.compile(r"(?<![A-Za-z\d])\d+(?:,\d{3})*(?:\.\d+)?")
# For an answer from an English text, the word by which the English rules tell its type.
_QUESTION_WORDS = {"누[구가]|사람|인물": "who", "어디|어느 도시": "where", "언제|몇 ?년|연도": "when"}


def substitute(question: str, answer: str, sentence: str, chance: random.Random) -> str | None:
    asked = next((word for korean, word in _QUESTION_WORDS.items() if re.search(korean, question)), "")
    if not has_hangul(sentence):
        return english.substitute(asked, answer, sentence, chance)
    if _DATE.fullmatch(answer):  # the year stays, so that the order of events mostly does
        month = chance.choice([f"{other}월" for other in range(1, 13) if f"{other}월" not in answer.split()])
        return re.sub(r"\d+일", f"{chance.randint(1, 28)}일", re.sub(r"\d+월", month, answer))
    if figures := _FIGURE.findall(answer):
        move = english.other_year if _YEAR.fullmatch(answer) else english.other_number
        return _FIGURE.sub(move(figures[0], chance), answer) if len(figures) == 1 else None
    if school := _SCHOOL.fullmatch(answer):
        return chance.choice(_KOREAN_TOWNS) + school[1]
    if asked == "where" and "입단" not in question:
        return chance.choice(_KOREAN_TOWNS if _IN_KOREA.search(f"{question} {answer}") else _FOREIGN_TOWNS)
    if asked == "who" and " " in answer:
        return chance.choice(_FOREIGN_NAMES)
    if asked == "who" or "본명" in question:
        return chance.choice(_SURNAMES) + chance.choice(_GIVEN_NAMES)
    return chance.choice(_PEN_NAMES) if re.search("의 (?:아?호|자)는", question) else None


def restated(statement: str, answer: str, chance: random.Random) -> str | None:
    """The answer changes places with the rest. A year may have to be worked out."""
    if attribute := re.fullmatch(rf"(.+)[은는] {re.escape(answer)}이?다\.", statement):
        return fill("{answer:이} 바로 {what}에 해당한다.", answer=answer, what=attribute[1])
    event = re.fullmatch(rf"(.+?)[은는] (.*){re.escape(answer)}(에서|에는?|,) (.+)다\.", statement)
    if event is None or final_consonant(event[4][-1]) != "ㅆ":  # only the past tense takes 던
        return None
    if re.search(r"\S[이가] ", event[2] + event[4]):  # it has a subject of its own, so the topic is its object
        return None
    clause = fill("{who:이} {rest}던", who=event[1], rest=event[2] + event[4])
    if _YEAR.fullmatch(answer) and (
        spans := [each for each in (10, 20, 30, 50, 100) if int(answer[:-1]) + each <= 2020]
    ):
        span = chance.choice(spans)
        return f"{int(answer[:-1]) + span}년은 {clause} 해로부터 꼭 {span}년 뒤이다."
    return f"{clause} {'때는' if _DATE.fullmatch(answer) or _YEAR.fullmatch(answer) else '곳은'} {answer}이다."
