import unicodedata

import pytest

from unfounded.languages import load_language
from unfounded.languages.recognition import row_language

ENGLISH = "The mill closed in 1988, and it is now a museum."
KOREAN = "그 방앗간은 1988년에 문을 닫았다."
FRENCH = "Le moulin a fermé en 1988 et il est devenu un musée pour les enfants."


@pytest.mark.parametrize(
    ("response", "source", "question", "code"),
    [
        (ENGLISH, ENGLISH, None, "en"),
        ("Leonardo da Vinci", ENGLISH, None, "en"),
        ("Seoul (서울)", ENGLISH, None, "en"),
        ("The Korean word for it is 방앗간.", ENGLISH, None, "en"),
        ("α = 0.5, β = 2", ENGLISH, None, "en"),
        ("Outdoor seating, free parking, friendly staff, cheap lunch menu", '{"wifi": "free"}', None, "en"),
        ("402", "Keiko keeps 46 tickets in stock. Goran owns 363 tickets. 7 tickets get lost.", None, "en"),
        ("The word 日本語 means Japanese.", ENGLISH, None, "en"),
        ("서울 means capital.", ENGLISH, None, "en"),
        ("Tolstoy wrote Война и мир in Russian.", ENGLISH, None, "en"),
        ("1988", "", None, "en"),
        (KOREAN, KOREAN, None, "ko"),
        (unicodedata.normalize("NFD", KOREAN), ENGLISH, None, "ko"),
        (ENGLISH, KOREAN, None, "ko"),
        ("Apple Vision Pro입니다.", ENGLISH, None, "ko"),
        ("1988", ENGLISH, "언제 문을 닫았나요?", "ko"),
        ("磨坊于1988年关闭。", ENGLISH, None, "other"),
        ("水車小屋は1988年に閉鎖された。", "", None, "other"),
        ("Мельница закрылась в 1988 году.", "", None, "other"),
        (FRENCH, ENGLISH, None, "other"),
        ("El molino dejo de funcionar porque ya nadie compraba harina en el pueblo.", ENGLISH, None, "other"),
        ("En 1988.", FRENCH, None, "other"),
        ("Die Mühle wurde 1988 geschlossen.", "Sie ist seit 1988 nicht mehr in Betrieb.", None, "other"),
    ],
)
def test_a_rows_language(response, source, question, code):
    assert row_language(response, [source], question) == code


@pytest.mark.parametrize(
    "sentences",
    [["磨坊于1988年关闭。", "现在是博物馆！", "你去过吗？"], ["彼は「行こう。」と言った。", "雨が降った。"]],
)
def test_chinese_and_japanese_sentence_ends(sentences):
    assert [piece.text for piece in load_language("other").text.sentences("".join(sentences))] == sentences
