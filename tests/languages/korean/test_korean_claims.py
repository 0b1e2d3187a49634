import pytest

from unfounded.claims.split import split_response
from unfounded.languages import load_language

pytestmark = pytest.mark.ko


@pytest.fixture(scope="module")
def korean():
    return load_language("ko")


def checked(response, question=None):
    return [each.hypothesis for each in split_response(response, question, load_language("ko")) if each.checkable]


@pytest.mark.parametrize(
    "response",
    [
        *(
            "잘 모르겠습니다.",
            "잘 모르겠어요",
            "모르겠어.",
            "몰라.",
            "모르겠소.",
            "모르겠네.",
            "모릅니다",
            "모름",
            "저는 그 사람을 몰라요.",
        ),
        *(
            "죄송합니다만, 답변드릴 수 없습니다.",
            "답변 드리기 어렵습니다.",
            "그건 알수 없어요 ㅠㅠ",
            "처음 들어 보는데요.",
        ),
        "죄송하지만 그 인물에 대한 정보가 없습니다. 이름을 더 알려 주시면 도와드리겠습니다.",
        "제공된 문서에는 해당 내용이 나와 있지 않습니다.",
        "정확한 날짜는 확인할 수 없습니다. 공식 홈페이지를 참고해 보세요.",
        "저는 AI 언어 모델이며, 실시간 정보에 접근할 수 없습니다.",
        "그런 회사는 들어 본 적이 없다.",
        "관련 자료를 찾지 못했습니다.",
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
        "세종은 1397년에 태어났고, 사망한 해는 모르겠습니다.",
    ],
)
def test_answers_that_are_no_refusals(korean, response):
    assert not korean.refusals.is_refusal(response)
    assert not korean.refusals.abstains(response)


def test_background_after_declining_abstains_and_still_claims(korean):
    response = "언제 문을 닫았는지는 모르겠습니다. 그곳은 전주에 있는 방앗간입니다."
    assert korean.refusals.abstains(response)
    assert checked(response) == ["그곳은 전주에 있는 방앗간입니다."]


def test_hedges_are_taken_off(korean):
    assert korean.refusals.without_hedges("잘 모르겠지만, 아마 1988년에 닫았습니다.") == "1988년에 닫았습니다."
    assert korean.refusals.without_hedges("1988년에 닫았지만 이유는 모르겠어요.") == "1988년에 닫았다."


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
    ("sentence", "facts"),
    [
        (
            "세종은 한성에서 태어났고, 1418년에 즉위했습니다.",
            ["세종은 한성에서 태어났다.", "세종은 1418년에 즉위했습니다."],
        ),
        (
            "빈은 오스트리아의 수도이며 인구는 190만 명이다.",
            ["빈은 오스트리아의 수도이다.", "빈의 인구는 190만 명이다."],
        ),
        ("정조는 화성을 짓고, 규장각을 세웠다.", ["정조는 화성을 지었다.", "정조는 규장각을 세웠다."]),
        *[
            (whole, [whole])
            for whole in (
                "그는 노래를 만들고 부른 가수이다.",
                "비가 왔고 길이 막혔다면 경기는 취소된다.",
                '그는 "나는 왔고, 나는 이겼다"를 외쳤다.',
                "이 다리는 한강을 가로지르고 있다.",
            )
        ],
    ],
)
def test_clauses_become_facts_only_where_that_is_safe(korean, sentence, facts):
    assert [fact.text for fact in korean.facts.split(sentence)] == facts


def test_the_topic_stands_in_until_another_subject_comes(korean):
    sentences = ["그녀는 화가였다.", "강릉에서 태어났다.", "비가 많이 내렸다.", "마을을 덮쳤다."]
    facts = [fact.text for (fact,) in korean.facts.standalone(sentences, "신사임당 (화가)")]
    assert facts == ["신사임당은 화가였다.", "신사임당은 강릉에서 태어났다.", *sentences[2:]]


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


def test_topics_people_and_names(korean):
    facts = korean.facts
    assert facts.is_about_person("윤동주", "윤동주는 한국의 시인이다. 북간도에서 태어났다.")
    assert not facts.is_about_person("한강", "한강은 서울을 흐르는 강이다. 많은 시인이 여기서 태어났다.")
    assert [facts.is_topic(title) for title in ("한강", "조선 국왕 목록", "1988년")] == [True, False, False]
    assert {"토지", "박경리"} <= set(facts.names("박경리는 《토지》를 썼다."))
    assert [facts.is_verifiable(fact) for fact in ("한강은 길다.", "꼭 한번 가 보세요.")] == [True, False]
