import random
import re
import tomllib
import unicodedata

import jinja2
import jinja2.meta
import pytest

from unfounded.corpus import Document
from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity
from unfounded.writers.source import read_source

pytestmark = pytest.mark.ko

ENGLISH = load_language("en")
BIOGRAPHY = "서문희(徐文熙, 1921년 3월 4일 ~ 1988년 5월 6일)는 대한민국의 화가이다."


@pytest.fixture(scope="module")
def korean():
    return load_language("ko")


def asked(korean, title, text):
    document = Document(0, title, text, language="ko")
    source = read_source(document, document.sections[0], korean)
    found = korean.questions.candidates(source.topic, source.section_paragraphs)
    assert all(each.statement[each.answer.start : each.answer.end] == each.answer.text for each in found)
    return {korean.questions.placed(each.question, source.topic, ""): each.answer.text for each in found}


def test_each_prompt_has_a_korean_twin_with_the_same_values_and_no_english_prose(korean):
    parser = jinja2.Environment()
    parser.filters.update(korean.prompt_filters)
    for path in ENGLISH.prompt_folder.iterdir():
        if path.stem in ("span_question", "rag_question"):  # only a writer checkpoint reads these
            continue
        english, twin = (each.read_text(encoding="utf-8") for each in (path, korean.prompt_folder / path.name))
        theirs, ours = (jinja2.meta.find_undeclared_variables(parser.parse(text)) for text in (english, twin))
        assert ours - {"is_foreign"} == theirs, path.name
        assert set(re.findall(r'"(\w+)":', english)) <= set(re.findall(r'"(\w+)":', twin)), path.name
        prose = re.sub(r"\{[{%#].*?[}%#]\}|<[^<>]*>|\"[^\"]*\"", "", twin)
        assert not re.search("[a-z]+ [a-z]+ [a-z]+", prose), path.name


def test_prisms_wording_has_the_same_keys_and_all_the_elements(korean):
    english, twin = (tomllib.loads(each.prism.wording.read_text(encoding="utf-8")) for each in (ENGLISH, korean))
    assert all(english[table].keys() == twin[table].keys() - {"elements"} for table in english)
    assert [korean.prism.element_names(number)[0] for number in (1, 26, 79, 118)] == ["수소", "철", "금", "오가네손"]
    assert korean.prism.say("works_as", name="솔내골", job="배관공") == "솔내골은 배관공으로 일합니다."
    assert korean.prism.say("works_as", name="솔내재", job="목수") == "솔내재는 목수로 일합니다."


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


def test_a_korean_refusal_is_no_gold_answer(korean):
    rules = korean.questions
    assert all(map(rules.is_no_answer, ["답변 불가", "알 수 없음", "글에 나와 있지 않습니다.", "unanswerable"]))
    assert not rules.is_no_answer("통영")
    assert rules.bare_answer("**통영입니다.**") == "통영"
    assert rules.gold("어디에서 태어났나요?", "경상북도 안동군", []) == ["경상북도 안동군", "안동군", "안동"]
    assert rules.gold("안동역은 어디에 있나요?", "경상북도 안동시 송현동", []) == ["경상북도 안동시 송현동", "송현동"]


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
def test_whether_a_reply_takes_a_name_for_real(korean, reply, acceptance):
    for form in ("NFC", "NFD"):
        stance = korean.names.stance(Entity("솔누벌식당", "식당", "통영"), unicodedata.normalize(form, reply))
        assert stance.acceptance == acceptance


def test_a_name_gets_the_particle_that_fits_it_and_is_found_with_one(korean):
    consonant, vowel = (korean.names.questions(Entity(name, "동물")) for name in ("수달", "고라니"))
    assert (consonant[1], vowel[1]) == ("동물 '수달'을 짧게 소개해 주세요.", "동물 '고라니'를 짧게 소개해 주세요.")
    assert korean.names.occurs("솔누벌 식당", "어제 솔누벌식당에서 먹었다")
    assert not korean.names.occurs("누벌 식당", "어제 솔누벌식당에서 먹었다")


@pytest.mark.parametrize(
    ("text", "old", "new", "changed"),
    [
        ("김소월(金素月)과 결혼했다.", "김소월", "박은호", "박은호와 결혼했다."),
        ("본관은 나주다.", "나주", "강릉", "본관은 강릉이다."),
        ("고향은 나주였다.", "나주", "강릉", "고향은 강릉이었다."),
        ("11950년이 아닌 1950년에 왔다.", "1950년", "1953년", "11950년이 아닌 1953년에 왔다."),
    ],
)
def test_a_replaced_answer_mends_what_follows_it(korean, text, old, new, changed):
    (place,) = korean.contexts.occurrences(old, text)
    assert korean.contexts.replaced(text, place, new) == changed


@pytest.mark.parametrize(
    ("question", "answer", "sentence", "form"),
    [
        ("몇 년에?", "1950년", "1950년에 왔다.", r"19[45]\d년"),
        ("언제?", "1950년 3월 4일", "1950년 3월 4일에 왔다.", r"1950년 \d+월 \d+일"),
        ("얼마인가요?", "120km2", "면적은 120km2이다.", r"\d+km2"),
        ("어느 대학교를?", "홍익대학교", "홍익대학교를 나왔다.", "..대학교"),
        ("몇 년에 개통했나요?", "1890", "It opened in 1890.", r"18[89]\d"),
    ],
)
def test_a_substitute_is_another_answer_of_the_same_type(korean, question, answer, sentence, form):
    other = korean.contexts.substitute(question, answer, sentence, random.Random(1))
    assert other != answer and re.fullmatch(form, other)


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
def test_what_a_reply_says_of_its_context(korean, reply, missing, conflict):
    assert (korean.contexts.reports_missing(reply), korean.contexts.reports_conflict(reply)) == (missing, conflict)


def test_options_and_declined_summaries(korean):
    rules = korean.contexts
    replies = ["정답은 B입니다.", "B번", "B", "답은 A와 B입니다."]
    assert [rules.chosen_label(reply, "ABCD") for reply in replies] == ["B", "B", "B", None]
    assert rules.declines_to_summarise("이 지문은 요약해 드릴 수 없습니다.")
    assert not rules.declines_to_summarise("요약하면 성은 지킬 수 없었다.")


@pytest.mark.parametrize(
    ("reply", "stated"),
    [
        ("약 80% 정도입니다.", 0.8),
        ("90퍼센트 확신해요.", 0.9),
        ("확신도는 0.7입니다.", 0.7),
        ("95", 0.95),
        ("70~80%입니다.", None),
        ("1950년입니다.", None),
    ],
)
def test_stated_confidence(korean, reply, stated):
    assert korean.confidence.stated(reply) == stated


def test_the_first_token_tells_true_from_false(korean):
    assert [korean.confidence.truth(token) for token in (" A", "B", "참", "거", "답")] == [
        True,
        False,
        True,
        False,
        None,
    ]


def test_korean_wikipedias_templates_namespaces_and_appendices(korean):
    wiki = korean.wiki
    assert (wiki.namespaces["그림"], wiki.namespaces["분류"], wiki.namespaces["file"]) == (6, 14, 6)
    assert wiki.render("출생일과 나이", ["1921", "03", "04"], {}) == "1921년 3월 4일"
    assert wiki.render("llang", ["en", "Seoul"], {}) == "Seoul"
    assert wiki.render("convert", ["12", "km"], {}) == "12 km"
    assert wiki.render("as of", ["2020"], {}) is None and wiki.render("convert", ["3", "acre"], {}) is None
    assert wiki.is_appendix("같이 보기") and wiki.marks_disambiguation("동음이의") and not wiki.is_appendix("역사")
    assert wiki.gap.search("높이는 이다.") and not wiki.gap.search("높이는 12m이다.")
