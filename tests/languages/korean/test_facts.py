import pytest

pytestmark = pytest.mark.ko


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


def test_topics_people_and_names(korean):
    facts = korean.facts
    assert facts.is_about_person("윤동주", "윤동주는 한국의 시인이다. 북간도에서 태어났다.")
    assert not facts.is_about_person("한강", "한강은 서울을 흐르는 강이다. 많은 시인이 여기서 태어났다.")
    assert [facts.is_topic(title) for title in ("한강", "조선 국왕 목록", "1988년")] == [True, False, False]
    assert {"토지", "박경리"} <= set(facts.names("박경리는 《토지》를 썼다."))
    assert [facts.is_verifiable(fact) for fact in ("한강은 길다.", "꼭 한번 가 보세요.")] == [True, False]
