"""Sums of money, within a language and across two."""

import pytest

from unfounded.languages import load_language


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("500 yen", "500 yuan", False),
        ("JPY 500", "500 yuan", False),
        ("¥500", "500 yuan", True),
        ("¥500", "500 yen", True),
        ("¥500", "$500", False),
        ("500엔", "500위안", False),
        ("500위안", "500 yuan", True),
        ("500위안", "500 yen", False),
        ("500위안", "¥500", True),
    ],
)
def test_the_yen_and_the_yuan_share_only_their_sign(one, other, expected):
    english, korean = load_language("en").quantities, load_language("ko").quantities
    (first,), (second,) = ((korean if text.endswith(("엔", "위안")) else english).find(text) for text in (one, other))
    assert english.agree(first, second) == english.agree(second, first) == expected
