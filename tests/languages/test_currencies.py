"""Sums of money, within a language and across two."""

import pytest

from unfounded.languages import load_language


def quantities_in(text):
    return load_language("ko" if text.endswith(("엔", "위안")) else "en").quantities.find(text)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("500 yen", "500 yuan", False),
        ("JPY 500", "500 yuan", False),
        ("¥500", "500 yuan", True),
        ("¥500", "500 yen", True),
        ("¥500", "$500", False),
        pytest.param("500엔", "500위안", False, marks=pytest.mark.ko),
        pytest.param("500위안", "500 yuan", True, marks=pytest.mark.ko),
        pytest.param("500위안", "500 yen", False, marks=pytest.mark.ko),
        pytest.param("500위안", "¥500", True, marks=pytest.mark.ko),
    ],
)
def test_the_yen_and_the_yuan_share_only_their_sign(one, other, expected):
    (first,), (second,) = map(quantities_in, (one, other))
    rules = load_language("en").quantities
    assert rules.agree(first, second) == rules.agree(second, first) == expected
