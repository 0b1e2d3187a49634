import random
import re

import pytest

pytestmark = pytest.mark.ko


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


def test_an_option_is_picked_by_its_letter(korean):
    rules = korean.contexts
    replies = ["정답은 B입니다.", "B번", "B", "답은 A와 B입니다."]
    assert [rules.chosen_label(reply, "ABCD") for reply in replies] == ["B", "B", "B", None]
