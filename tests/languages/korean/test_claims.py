import pytest

pytestmark = pytest.mark.ko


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
