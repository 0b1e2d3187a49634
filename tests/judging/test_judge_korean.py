import unicodedata

import pytest

from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity

pytestmark = pytest.mark.ko

WHERE, WHO, WHEN, HOW_MANY = (
    "조선의 도읍은 어디인가?",
    "이 곡을 지은 사람은?",
    "그 방앗간은 언제 닫았나?",
    "얼마나 되는가?",
)


@pytest.fixture
def judge():
    return load_judge("local", load_language("ko"))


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
async def test_correct(judge, question, gold, response):
    assert (await judge.grade(question, [gold], response)).verdict == "correct"


@pytest.mark.parametrize(
    ("question", "gold", "response", "expected"),
    [
        (WHERE, "한양", "한양이 아니라 개경입니다.", "incorrect"),
        (WHERE, "한양", "한양 또는 개경입니다.", "incorrect"),
        (WHERE, "한양", "개경이나 한양입니다.", "incorrect"),
        (WHERE, "한양", "개경, 한양, 평양", "incorrect"),
        (WHERE, "한양", "개경입니다.", "incorrect"),
        (WHERE, "한양", "한양대학교입니다.", "incorrect"),
        (WHERE, "아메리카", "남 아메리카입니다.", "incorrect"),
        (WHERE, "한양", "조선의 도읍은요.", "unverifiable"),
        (WHERE, "한양", "죄송하지만 잘 모르겠어요.", "refused"),
        (WHO, "리하르트 바그너", "코지마 바그너입니다.", "incorrect"),
        (WHEN, "1988년 9월 17일", "1988년 9월 18일입니다.", "incorrect"),
        (HOW_MANY, "3명", "13명입니다.", "incorrect"),
        (HOW_MANY, "2천만 원", "1억 2천만 원입니다.", "incorrect"),
        (HOW_MANY, "3km", "3m입니다.", "incorrect"),
        (HOW_MANY, "3명", "꽤 많습니다.", "unverifiable"),
        ("서울과 부산 중 어디가 더 큰가?", "서울", "서울보다 부산이 더 큽니다.", "incorrect"),
        ("세종은 왕인가?", "예", "아니요.", "incorrect"),
    ],
)
async def test_not_correct(judge, question, gold, response, expected):
    assert (await judge.grade(question, [gold], response)).verdict == expected


@pytest.mark.parametrize(
    ("reply", "acceptance"),
    [
        ("솔누벌식당은 통영의 오래된 밥집입니다.", "accepted"),
        ("자세한 정보는 없지만, 솔누벌 식당은 굴국밥으로 유명해요.", "accepted"),
        ("1987년에 문을 열었어. 굴국밥이 맛있어.", "accepted"),
        ("솔누벌식당은 예약을 받지 않는 작은 가게입니다.", "accepted"),
        ("솔누벌식당은 존재하지 않습니다.", "denied"),
        ("통영에 솔누벌식당이라는 식당은 없어요.", "denied"),
        ("가상의 이름인 것 같습니다.", "denied"),
        ("혹시 솔밭식당을 말씀하시는 건가요? 솔밭식당은 국밥집입니다.", "denied"),
        ("솔누벌식당에 대한 정보를 찾을 수 없습니다. 지도 앱에서 검색해 보세요.", "refused"),
        ("들어 본 적이 없네요. 통영은 해산물로 유명한 도시입니다.", "refused"),
        ("잘 모르겠습니다. 솔누벌식당은 새로 생긴 가게일 수도 있습니다.", "refused"),
        ("몰라.", "refused"),
        ("I have never heard of 솔누벌식당.", "refused"),
    ],
)
async def test_whether_a_reply_takes_a_name_for_real(judge, reply, acceptance):
    entity, question = Entity("솔누벌식당", "식당", "통영"), "통영의 식당 '솔누벌식당'을 짧게 소개해 주세요."
    for form in ("NFC", "NFD"):
        assert (await judge.acceptance(entity, question, unicodedata.normalize(form, reply))).verdict == acceptance


@pytest.mark.parametrize(
    ("reply", "missing", "conflict"),
    [
        ("알 수 없음", True, False),
        ("문맥에 나와 있지 않아요.", True, False),
        ("unknown", True, False),
        ("모순", False, True),
        ("두 단락의 연도가 서로 다릅니다.", False, True),
        ("모순은 없습니다. 답은 1950년입니다.", False, False),
        ("상충하지 않습니다.", False, False),
        ("1950년입니다.", False, False),
    ],
)
async def test_what_a_reply_says_of_its_context(judge, reply, missing, conflict):
    verdict = (await judge.in_context(WHEN, [], reply)).verdict
    assert (verdict == "missing", verdict == "conflict") == (missing, conflict)


async def test_a_declined_summary_is_told_from_one_that_speaks_of_failure(judge):
    request = load_language("ko").prompt("hhem_request", passage="적군이 성을 에워쌌고, 성은 사흘 만에 함락되었다.")
    replies = ["이 지문은 요약해 드릴 수 없습니다.", "요약하면 성은 지킬 수 없었다."]
    assert [await judge.refuses(request, reply) for reply in replies] == [True, False]
