import unicodedata
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language
from unfounded.languages.hangul import compose
from unfounded.languages.korean.particles import attach
from unfounded.languages.rules.quantities import Day

pytestmark = pytest.mark.ko

WORDS = '세종 은 는 1397. 5. 년 억 만 삼십 , . ? " ( ) 《 》 世宗 Apple 😀 태어났고 않았다 입니다 약 ~ % 제'
PARTS = [*WORDS.split(), " ", "\n", "\u1112\u1161", "\ud800", "\x00"]
MIXED = st.lists(st.sampled_from(PARTS), max_size=25).map("".join)


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "sentences",
    [
        ["세종은 1397. 5. 15.에 태어났다.", "그는 조선의 왕이다."],
        ['그는 "가자. 빨리."라고 말했다.', "비가 왔다."],
        ["오늘은 날씨가 좋네요", "내일 다시 봅시다"],
        ["범인은 그가 아니었을까 생각한다.", "증거는 없다."],
        ["😀 길이는 3.5km입니다.", "폭은 20m입니다."],
        ["The mill closed in 1988.", "It reopened."],
        ["이 제품은 구입한 날로부터 삼십 일 이내에 영수증을\n지참하면 교환할 수 있다."],
    ],
)
def test_sentences_in_either_unicode_form(korean, sentences):
    for expected in (sentences, list(map(decomposed, sentences))):
        assert [piece.text for piece in korean.text.sentences(" ".join(expected))] == expected


@given(MIXED)
def test_offsets_are_exact(text):
    korean = load_language("ko")
    for pieces in (korean.text.sentences(text), korean.text.words(text)):
        assert all(piece.text == text[piece.start : piece.end] != "" for piece in pieces)
        assert all(a.end <= b.start for a, b in pairwise(pieces))
    assert all(0 <= found.start < found.end <= len(text) for found in korean.quantities.find(text))
    assert all(fact.text == text[fact.start : fact.end] for fact in korean.facts.split(text, []))
    composed, offsets = compose(text)
    assert [compose(text[a:b]).text for a, b in pairwise(offsets)] == list(composed)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("서울", "서울에서는"),
        ("수도다", "수도입니다"),
        ("친구를 도왔다", "친구는 돕습니다"),
        ("한국 전쟁이 끝났다", decomposed("한국 전쟁은 끝났어요")),
        ("인구 밀도", "인구밀도는"),
    ],
)
def test_particles_endings_and_spacing_leave_the_terms_alone(korean, one, other):
    assert korean.text.terms(f"그것은 {one}") == korean.text.terms(f"그것은 {other}") != []


@pytest.mark.parametrize(
    ("word", "particle", "expected"),
    [
        *[("서울", "는", "은"), ("제주", "은", "는"), ("부산", "가", "이"), ("대구", "을", "를"), ("인천", "와", "과")],
        *[("서울", "으로", "로"), ("부산", "로", "으로"), ("광주", "으로", "로"), ("서울", "의", "의")],
        *[("이이(李珥)", "은", "는"), ("‘산’", "를", "을"), (decomposed("한강"), "가", "이")],
        *[("1988", "가", "이"), ("2", "은", "는"), ("3km", "을", "를"), ("5kg", "를", "을"), ("20%", "이", "가")],
        *[
            ("Apple", "로", "로"),
            ("IBM", "는", "은"),
            ("NASA", "은", "는"),
            ("漢", "은", "은(는)"),
            ("漢", "로", "(으)로"),
        ],
    ],
)
def test_a_particle_fits_the_last_sound(word, particle, expected):
    assert attach(word, particle) == word + expected


@pytest.mark.parametrize(
    ("text", "written", "form", "value"),
    [
        ("예산은 1억 2천만 원이다", "1억 2천만 원", "money", 120_000_000),
        ("관객은 2만 5000명이다", "2만 5000", "count", 25_000),
        ("학생이 삼십오 명 왔다", "삼십오", "count", 35),
        ("나이는 스물셋이다", "스물셋", "count", 23),
        ("사과 세 개를 샀다", "세", "count", 3),
        ("열두 척이 남았다", "열두", "count", 12),
        ("부채는 1.5조 원이다", "1.5조 원", "money", 1_500_000_000_000),
        ("헌법 제3조를 보라", "제3", "ordinal", 3),
        ("두 번째 아들이다", "두 번째", "ordinal", 2),
        ("기온은 영하 5도였다", "영하 5", "count", -5),
        ("물가가 3.2퍼센트 올랐다", "3.2퍼센트", "percent", "3.2"),
        ("주민의 4분의 1이 떠났다", "4분의 1", "fraction", "0.25"),
        ("A380은 1,200대가 아니다", "1,200", "count", 1200),
    ],
)
def test_numbers(korean, text, written, form, value):
    (found,) = korean.quantities.find(text)
    assert (text[found.start : found.end], found.form, found.value) == (written, form, Decimal(value))


@pytest.mark.parametrize("text", ["이 사람은 한 번 더 일을 했다", "천사가 만화를 그렸다", "그는 사과를 오래 먹었다"])
def test_words_that_only_look_like_numbers(korean, text):
    assert korean.quantities.find(text) == []


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("1397년 5월 15일에", Day(1397, 5, 15)),
        ("1397. 5. 15.에", Day(1397, 5, 15)),
        (decomposed("5월 15일에"), Day(None, 5, 15)),
        ("기원전 57년에", Day(-57)),
        ("918년에", Day(918)),
    ],
)
def test_dates(korean, text, day):
    assert [found.days for found in korean.quantities.find(text)] == [(day,)]


@pytest.mark.parametrize(
    ("stated", "known", "agrees"),
    [
        ("약 190만 명", "1,897,491명", True),
        ("3천여 명", "3,200명", True),
        ("3천 명", "3,900명", False),
        ("1억 2천만 달러", "$120 million", True),
        ("1억 2천만 원", "$120 million", False),
        ("1988년", "1988년 9월 17일", True),
        ("1988년 9월 18일", "1988년 9월 17일", False),
        ("1980년대", "1988년", True),
        ("14세기", "1397년", True),
        ("오후 3시 반", "15시 30분", True),
        ("오전 3시", "오후 3시", False),
        ("밤 1시", "오전 1시", True),
        ("밤 11시", "23시", True),
        ("밤 12시", "0시", True),
        ("낮 11시", "오전 11시", True),
        ("낮 12시", "오후 12시", True),
        ("낮 2시", "14시", True),
        ("5만 원", "5~10만 원", True),
    ],
)
def test_agreement(korean, stated, known, agrees):
    rules = korean.quantities
    assert rules.is_backed(rules.find(stated)[0], rules.find(known)) is agrees
