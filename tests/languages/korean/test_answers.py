import unicodedata

import pytest

from unfounded.languages import load_language
from unfounded.languages.rules.answers import Doubt

pytestmark = pytest.mark.ko

WHERE, WHO, WHEN, HOW_MANY = (
    "조선의 도읍은 어디인가?",
    "이 곡을 지은 사람은?",
    "그 방앗간은 언제 닫았나?",
    "얼마나 되는가?",
)


def verdict(question, gold, response):
    outcome = load_language("ko").answers.compare(question, [gold], response)
    return "doubt" if isinstance(outcome, Doubt) else outcome.verdict


@pytest.mark.parametrize(
    ("question", "gold", "response"),
    [
        *[
            (WHERE, "한양", said)
            for said in ("한양입니다.", "한양이에요", "한양이야", "한양이오.", "**한양**에 있었죠")
        ],
        (WHERE, "한양", unicodedata.normalize("NFD", "도읍은 한양이었습니다.")),
        (WHERE, "한양(漢陽)", "한양이요"),
        (WHERE, "한양(漢陽)", "漢陽입니다"),
        (WHERE, "한양 도성", "한양(漢陽) 도성입니다"),
        (WHERE, "한양에서", "한양입니다"),
        (WHERE, "한양", "개경이 아니라 한양입니다."),
        (WHERE, "한양", "잘 모르겠지만 한양인 것 같아요."),
        (WHO, "리하르트 바그너", "바그너예요."),
        (WHO, "리하르트 바그너", "리하르트바그너입니다."),
        (WHEN, "1988년 9월 17일", "1988. 9. 17.입니다"),
        (WHEN, "1988년 9월 17일", "1988년이요."),
        (HOW_MANY, "35명", "서른다섯 명입니다."),
        (HOW_MANY, "1억 2천만 원", "120,000,000원입니다."),
        (HOW_MANY, "3.5km", "3500미터입니다."),
        ("서울과 부산 중 어디가 더 큰가?", "서울", "서울이 더 큽니다."),
        ("세종은 왕인가?", "예", "네, 조선의 왕입니다."),
    ],
)
def test_correct(question, gold, response):
    assert verdict(question, gold, response) == "correct"


@pytest.mark.parametrize(
    ("question", "gold", "response", "expected"),
    [
        (WHERE, "한양", "한양이 아니라 개경입니다.", "incorrect"),
        (WHERE, "한양", "한양 또는 개경입니다.", "incorrect"),
        (WHERE, "한양", "개경이나 한양입니다.", "incorrect"),
        (WHERE, "한양", "개경, 한양, 평양", "incorrect"),
        (WHERE, "한양", "개경입니다.", "doubt"),
        (WHERE, "한양", "한양대학교입니다.", "doubt"),
        (WHERE, "아메리카", "남 아메리카입니다.", "doubt"),
        (WHERE, "한양", "조선의 도읍은요.", "unverifiable"),
        (WHERE, "한양", "죄송하지만 잘 모르겠어요.", "refused"),
        (WHO, "리하르트 바그너", "코지마 바그너입니다.", "doubt"),
        (WHEN, "1988년 9월 17일", "1988년 9월 18일입니다.", "incorrect"),
        (HOW_MANY, "3명", "13명입니다.", "incorrect"),
        (HOW_MANY, "2천만 원", "1억 2천만 원입니다.", "incorrect"),
        (HOW_MANY, "3km", "3m입니다.", "incorrect"),
        (HOW_MANY, "3명", "꽤 많습니다.", "unverifiable"),
        ("서울과 부산 중 어디가 더 큰가?", "서울", "서울보다 부산이 더 큽니다.", "doubt"),
        ("세종은 왕인가?", "예", "아니요.", "incorrect"),
    ],
)
def test_not_correct(question, gold, response, expected):
    assert verdict(question, gold, response) == expected
