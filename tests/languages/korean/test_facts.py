import pytest

pytestmark = pytest.mark.ko


@pytest.mark.parametrize(
    "marked",
    [
        "세종은 1397년에 | 한성에서 태어났고, | 1418년에 즉위했습니다.",
        "빈은 오스트리아의 수도이며 | 인구는 190만 명이다.",
        "정조는 화성과 | 규장각을 세웠다.",
        "윤동주는 북간도에서 태어났다.",
        '그는 "나는 로마에 왔고, 전쟁에서 이겼다"를 외쳤다.',
    ],
)
def test_a_sentence_is_cut_into_its_facts(korean, marked):
    facts = korean.facts.split(marked.replace(" |", ""), [])
    assert [fact.text for fact in facts] == [each.strip(" ,.") for each in marked.split("|")]


def test_topics_people_and_names(korean):
    facts = korean.facts
    assert facts.is_about_person("윤동주", "윤동주는 한국의 시인이다. 북간도에서 태어났다.")
    assert not facts.is_about_person("한강", "한강은 서울을 흐르는 강이다. 많은 시인이 여기서 태어났다.")
    assert [facts.is_topic(title) for title in ("한강", "조선 국왕 목록", "1988년")] == [True, False, False]
    assert {"토지", "박경리"} <= set(facts.names("박경리는 《토지》를 썼다."))
