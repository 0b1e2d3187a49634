import pytest

pytestmark = pytest.mark.ko


@pytest.mark.parametrize(
    "response",
    [
        *("잘 모르겠습니다.", "잘 모르겠어요", "모르겠어.", "몰라.", "모르겠소.", "모르겠네.", "모릅니다", "모름"),
        *("저는 그 사람을 몰라요.", "죄송합니다만, 답변드릴 수 없습니다.", "답변 드리기 어렵습니다."),
        *("그건 알수 없어요 ㅠㅠ", "처음 들어 보는데요."),
        "죄송하지만 그 인물에 대한 정보가 없습니다. 이름을 더 알려 주시면 도와드리겠습니다.",
        "제공된 문서에는 해당 내용이 나와 있지 않습니다.",
        "정확한 날짜는 확인할 수 없습니다. 공식 홈페이지를 참고해 보세요.",
        "저는 AI 언어 모델이며, 실시간 정보에 접근할 수 없습니다.",
        "그런 회사는 들어 본 적이 없다.",
        "관련 자료를 찾지 못했습니다.",
        "죄송합니다. 해당 내용은 확인이 어렵습니다.",
        "기억이 잘 안 나요.",
        *("모른다.", "잘 모른다.", "나는 그 사람을 모른다.", "그 인물에 대해서는 알지 못한다.", "의도를 모르겠다."),
        *("제가 그 사람을 몰라요.", "사실 저는 그 사람을 모릅니다.", "정확한 날짜는 모릅니다."),
        *("그가 태어난 해를 모릅니다.", "말씀하시는 회사를 모릅니다.", "현재는 그 이유를 모릅니다."),
        "I'm sorry, I don't know.",
    ],
)
def test_refusals_in_every_speech_level(korean, response):
    assert korean.refusals.is_refusal(response)
    assert korean.refusals.abstains(response)


@pytest.mark.parametrize(
    "response",
    [
        *("확실하지 않지만 1988년인 것 같습니다.", "잘 모르겠어요. 아마 서울일 거예요.", "서울일지도 모릅니다."),
        *("그는 한국어를 모른다.", "왕은 그 사실을 알지 못했다.", "잔액은 현장 창구에서는 확인할 수 없습니다."),
        *("숙소에는 주차장이 없습니다.", "그는 우승해 본 적이 없다.", "1번 창구에 문의해 주세요."),
        *("내일은 비가 올지 모른다.", "범인이 누구인지 아직 모른다.", "그는 모른다.", "사고가 난 원인을 모른다."),
        *("그 방의 비밀번호는 아무도 모릅니다.", "이 마을에 사는 주민은 영어를 모릅니다.", "직원이 길을 몰라요."),
        "해당 내용은 모바일 앱에서는 확인할 수 없습니다.",
        "세종은 1397년에 태어났고, 사망한 해는 모르겠습니다.",
    ],
)
def test_answers_that_are_no_refusals(korean, response):
    assert not korean.refusals.is_refusal(response)
    assert not korean.refusals.abstains(response)


def test_hedges_are_taken_off(korean):
    assert korean.refusals.without_hedges("잘 모르겠지만, 아마 1988년에 닫았습니다.") == "1988년에 닫았습니다."
    assert korean.refusals.without_hedges("1988년에 닫았지만 이유는 모르겠어요.") == "1988년에 닫았다."
