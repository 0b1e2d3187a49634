import pytest

from unfounded.languages import load_language

RULES = load_language().claims


@pytest.mark.parametrize(("text", "expected"), [("No.", True), ("Yes, it is.", True), ("No refunds.", False)])
def test_a_bare_yes_or_no(text, expected):
    assert RULES.is_yes_or_no(text) is expected
