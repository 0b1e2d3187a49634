import pytest

from unfounded.judging.steps.quotes import Quotable


@pytest.mark.parametrize(
    ("text", "quotation", "stretches"),
    [
        ("It cost $1.5 million, or 4%.", "“1.5  MILLION or 4”", ["$1.5 million, or 4%"]),
        ("It opened, after delays, in 1891.", "It opened ... in 1891", ["It opened", "in 1891"]),
        ('{"note": "Caf\\u00e9\\nit\\u2019s open"}', "Café\nit’s open", ["Caf\\u00e9\\nit\\u2019s open"]),
        ("Use <b>bold</b> text", "‹b>bold‹/b> text", ["b>bold</b> text"]),
        ("It opened in 1891.", "It opened ... in 1892", []),
        ("It opened in 1891.", "in 189", []),
        ("It cost 1.5 million.", "5 million", []),
        ("It did not open.", "It did open", []),
        ("It opened.", "...", []),
    ],
)
def test_a_quotation_is_found_only_if_every_word_is_there(text, quotation, stretches):
    assert [text[start:end] for start, end in Quotable(text).find(quotation)] == stretches
