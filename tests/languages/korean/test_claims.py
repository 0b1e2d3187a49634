import pytest

from unfounded.judging.steps.split import split_response
from unfounded.languages import load_language

pytestmark = pytest.mark.ko


def checked(response, question=None):
    return [each.hypothesis for each in split_response(response, question, load_language("ko")) if each.checkable]


def test_background_after_declining_abstains_and_still_claims(korean):
    response = "언제 문을 닫았는지는 모르겠습니다. 그곳은 전주에 있는 방앗간입니다."
    assert korean.refusals.abstains(response)
    assert checked(response) == ["그곳은 전주에 있는 방앗간입니다."]


def test_talk_citations_and_glosses_are_not_checked():
    response = "좋은 질문입니다! 제공된 문서에 따르면, 세종(世宗)은 왕입니다 (문서 1). 도움이 되셨기를 바랍니다."
    assert checked(response) == ["세종은 왕입니다."]


def test_dropped_subjects_and_pronouns_are_restored():
    response = "세종은 조선의 왕이다. 1443년에 훈민정음을 창제했다. 그는 1450년에 죽었다."
    _, dropped, pronoun = split_response(response, None, load_language("ko"))
    assert dropped.hypothesis == "세종은 1443년에 훈민정음을 창제했다."
    assert dropped.origins[dropped.hypothesis.index("1443")] == response.index("1443")
    assert pronoun.hypothesis == "세종은 1450년에 죽었다."


@pytest.mark.parametrize(
    ("response", "last"),
    [
        (
            "정조는 왕이다. 사도세자의 아들이며, 어머니는 혜경궁이다.",
            "정조는 사도세자의 아들이며, 어머니는 혜경궁이다.",
        ),
        ("정조는 왕이다. 업적: 화성을 지었다.", "업적: 화성을 지었다."),
        ("축일은 6월에 있다. 바울로는 교회를 이끈 지도자였다.", "바울로는 교회를 이끈 지도자였다."),
        ("그가 떠나기 전의 이름은 사울이었다. 타르수스에서 태어났다.", "타르수스에서 태어났다."),
    ],
)
def test_a_subject_is_supplied_only_where_it_is_plain(response, last):
    assert checked(response)[-1] == last


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("한국의 수도는 어디인가요?", "서울입니다.", "한국의 수도는 서울입니다."),
        ("한국의 수도는?", "정답은 서울", "한국의 수도는 서울이다."),
        ("세종이 언제 태어났나요?", "1397년", "세종이 태어난 것은 1397년이다."),
        ("누가 거북선을 만들었습니까?", "이순신", "거북선을 만든 것은 이순신이다."),
        ("세종은 왕이었나요?", "네.", "세종은 왕이었다."),
        ("세종은 왕인가요?", "아니요.", "세종은 왕이 아니다."),
        ("이 가게는 일요일에 문을 여나요?", "아니요", "이 가게는 일요일에 문을 열지 않는다."),
    ],
)
def test_a_bare_answer_is_joined_to_its_question(question, answer, statement):
    assert checked(answer, question) == [statement]


@pytest.mark.parametrize(
    ("sentence", "denied"),
    [
        ("그는 책을 읽지 않았다", ["읽지", "않았다"]),
        ("주차장이 없다", ["주차장", "없다"]),
        ("비가 안 왔다", ["안", "왔다"]),
        ("상자 안에 공이 있다", []),
        ("시인일 뿐만 아니라 화가이다", []),
    ],
)
def test_what_a_negation_governs(korean, sentence, denied):
    words = [word.text for word in korean.text.words(sentence)]
    governed = [word for word, is_denied in zip(words, korean.claims.denied(words), strict=True) if is_denied]
    assert [word for word in governed if not korean.text.is_function_word(word)] == denied


@pytest.mark.parametrize(
    ("question", "statement"),
    [("반품할 수 있나요?", "반품할 수 있다."), ("요약해 주실 수 있나요?", None), ("수도는 어디인가요?", None)],
)
def test_of_course_is_a_yes_only_to_a_polar_question(korean, question, statement):
    frame = korean.claims.frame_answer(question, "물론입니다.")
    assert (None if frame.keeps_answer else frame.before) == statement


@pytest.mark.parametrize("opening", ["안녕하세요, 고객님!", "불편을 드려 죄송합니다.", "김민수 고객님,"])
def test_a_support_bots_politeness_is_no_claim(opening):
    assert checked(f"{opening} 환불은 7일이 걸립니다.") == ["환불은 7일이 걸립니다."]
