import pytest

from unfounded import CheckResult
from unfounded.testing import assert_grounded

pytestmark = pytest.mark.usefixtures("unfounded")

SOURCE = "Built in 1700"


def test_a_grounded_response_passes_and_gives_its_result():
    assert assert_grounded(SOURCE, SOURCE, method="words").faithfulness == 1


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ("Built in 1999", r"(?s)Built in \[\[1999\]\].*\"Built in 1700\""),
        ("FAIL", "could not be judged"),
        ("", "empty"),
    ],
)
def test_nothing_else_passes(response, message):
    with pytest.raises(AssertionError, match=message):
        assert_grounded(response, SOURCE, method="words")


def test_a_refusal_passes_unless_it_is_not_allowed(monkeypatch):
    monkeypatch.setattr("unfounded.testing.check", lambda *_, **__: CheckResult.unanswered(None, "refused"))
    assert assert_grounded("I don't know.", SOURCE).status == "refused"
    with pytest.raises(AssertionError, match="declines to answer"):
        assert_grounded("I don't know.", SOURCE, allow_refusal=False)
