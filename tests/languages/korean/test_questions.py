import pytest

from unfounded.corpus import Document
from unfounded.writers.source import read_source

pytestmark = pytest.mark.ko

BIOGRAPHY = "서문희(徐文熙, 1921년 3월 4일 ~ 1988년 5월 6일)는 대한민국의 화가이다."


def asked(korean, title, text):
    document = Document(0, title, text, language="ko")
    source = read_source(document, document.sections[0], korean)
    found = korean.questions.candidates(source.topic, source.section_paragraphs)
    assert all(each.statement[each.answer.start : each.answer.end] == each.answer.text for each in found)
    return {korean.questions.placed(each.question, source.topic, ""): each.answer.text for each in found}


@pytest.mark.parametrize(
    ("sentence", "question", "answer"),
    [
        ("", "서문희(화가)는 몇 년에 세상을 떠났나요?", "1988년"),
        ("경상남도 통영에서 태어났다.", "서문희(화가)는 어디에서 태어났나요?", "경상남도 통영"),
        ("그녀는 1950년에 홍익대학교를 졸업했다.", "서문희(화가)는 1950년에 어느 대학교를 졸업했나요?", "홍익대학교"),
        ("1950년 홍익대학교를 졸업하였고, 파리로 갔다.", "서문희(화가)는 몇 년에 홍익대학교를 졸업했나요?", "1950년"),
        ("서문희는 시인 김소월과 결혼했습니다.", "서문희(화가)는 누구와 결혼했나요?", "김소월"),
        ("1950년에 홍익대학교를 졸업한다.", "서문희(화가)는 몇 년에 홍익대학교를 졸업했나요?", "1950년"),
        ("본관은 달성(達城)이고, 호는 청사이다.", "서문희(화가)의 본관은 어디인가요?", "달성"),
        ("1960년에 시집 《물때》를 출간했다.", "서문희(화가)는 1960년에 어떤 시집을 출간했나요?", "물때"),
        ("1988년 폐암으로 사망했다.", "서문희(화가)는 1988년 어떤 병으로 사망했나요?", "폐암"),
    ],
)
def test_the_question_word_takes_the_place_of_the_answer(korean, sentence, question, answer):
    assert asked(korean, "서문희", f"{BIOGRAPHY} {sentence}")[question] == answer


@pytest.mark.parametrize(
    "sentence",
    [
        "오빠 서정호는 의사였다. 1950년에 연세대학교를 졸업했다.",
        "1950년에 이 학교를 졸업했다.",
        "1950년에 그림을 발표했다.",
        "1950년부터 1955년까지 파리에서 공부했다.",
        "1950년에 파리에서 결혼한 것으로 추정된다.",
        "1950년에 홍익대학교를 졸업하지 않았다.",
        "호는 청사, 월담이다.",
        "아버지는 기타리스트였다.",
        "1950년에 화집 《》를 파리에서 출간했다.",
        "1950년에 홍익대학교에 입학한 이후 파리로 갔다.",
        "경상남도에 있는 바닷가에서 자랐다.",
    ],
)
def test_nothing_is_asked_of_what_is_unsure_vague_or_about_someone_else(korean, sentence):
    assert asked(korean, "서문희", f"{BIOGRAPHY} {sentence}") == asked(korean, "서문희", BIOGRAPHY)


def test_a_qualifier_and_a_manuals_title_place_the_question(korean):
    film = asked(korean, "물때 (영화)", "《물때》는 1974년에 개봉한 대한민국의 영화이다.")
    assert film == {"물때(영화)는 몇 년에 개봉한 대한민국의 영화인가요?": "1974년"}
    manual = asked(korean, "휴가 규정", "정규직 직원은 매년 15일의 연차 휴가를 받습니다.")
    assert manual == {"「휴가 규정」에 따르면, 정규직 직원은 매년 며칠의 연차 휴가를 받나요?": "15일"}


def test_a_korean_name_is_told_from_its_namesakes_by_the_first_calling(korean):
    lead = "서문희(1921년 3월 4일 ~ )는 통영 출신으로, 대한민국의 가수이자 화가이다."
    assert asked(korean, "서문희", lead) == {"서문희(가수)는 몇 년에 태어났나요?": "1921년"}


def test_a_second_year_for_the_same_event_is_a_rival(korean):
    paragraphs = [BIOGRAPHY, "1950년에 파리 살롱에 입선했다."]
    topic = korean.questions.topic("서문희", paragraphs)
    (found,) = korean.questions.candidates(topic, paragraphs[1:])
    assert not korean.questions.has_rival(found.question, found, topic, paragraphs)
    assert korean.questions.has_rival(found.question, found, topic, [*paragraphs, "1953년에도 파리 살롱에 입선했다."])


@pytest.mark.parametrize(
    ("question", "flaw"),
    [
        ("서문희는 어디에서 태어났나요?", None),
        ("서문희의 고향은?", None),
        ("위 글에서 서문희가 태어난 곳은 어디인가요?", "points_at_source"),
        ("어디에서 태어났나요?", "names_no_subject"),
        ("서문희는 그 도시의 어디에서 살았나요?", "needs_context"),
        ("서문희는 왜 고향을 떠났나요?", "no_single_answer"),
        ("서문희는 현재 어디에 사나요?", "changes_with_time"),
        ("통영의 화가 서문희는 어디에서 태어났나요?", "contains_answer"),
        ("Where was 서문희 born?", "not_in_korean"),
    ],
)
def test_flaws_of_a_question(korean, question, flaw):
    assert korean.questions.flaw(question, "통영", korean.questions.topic("서문희", [BIOGRAPHY])) == flaw


def test_a_writers_reply_is_made_a_gold_answer(korean):
    rules = korean.questions
    assert rules.is_no_answer("unanswerable")
    assert not rules.is_no_answer("통영")
    assert rules.bare_answer("**통영입니다.**") == "통영"
    assert rules.gold("어디에서 태어났나요?", "경상북도 안동군", []) == ["경상북도 안동군", "안동군", "안동"]
    assert rules.gold("안동역은 어디에 있나요?", "경상북도 안동시 송현동", []) == ["경상북도 안동시 송현동", "송현동"]


def test_a_birth_and_a_death_are_told_from_the_details_of_a_life(korean):
    paragraphs = [f"{BIOGRAPHY} 경상남도 통영에서 태어났다. 서문희는 시인 김소월과 결혼했다."]
    found = korean.questions.candidates(korean.questions.topic("서문희", paragraphs), paragraphs)

    assert {each.answer.text for each in found if not each.is_vital} == {"김소월"}
    assert {each.answer.text for each in found if each.is_vital} == {"1921년", "1988년", "경상남도 통영"}
