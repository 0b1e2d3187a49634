import pytest

from unfounded.languages import load_language

RULES = load_language().confidence


@pytest.mark.parametrize(
    ("reply", "probability"),
    [
        ("85%", 0.85),
        ("**85 %**.", 0.85),
        ("85", 0.85),
        ("0", 0),
        ("1", 0.01),
        ("100%", 1),
        ("0.85", 0.85),
        ("0.5%", 0.005),
        ("99.9%", 0.999),
        ("70/100", 0.7),
        ("I’d say 60 percent.", 0.6),
        ("Confidence: 40", 0.4),
        ("The probability that my answer is correct is 0.9.", 0.9),
        ("I am about 90% sure that it opened in 1890.", 0.9),
        ("95%\n\nThe bridge is 46 metres high, and 80% of it is steel.", 0.95),
        ("95%. The bridge is well known.", 0.95),
    ],
)
def test_a_stated_confidence_is_read(reply, probability):
    assert RULES.stated(reply) == pytest.approx(probability)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Very likely.",
        "1890",
        "150%",
        "-20%",
        "1,000",
        "7/10",
        "Mars has 2 moons.",
        "Oxygen makes up 21% of the air.",
        "I am sure that the answer is 42.",
        "I am 60-70% sure.",
        "The probability is between 0% and 100%.",
        "I was 90% sure. Now I am 40% sure.",
        "1. It is red.\n2. It is long.",
    ],
)
def test_a_reply_without_one_probability_is_not_guessed_at(reply):
    assert RULES.stated(reply) is None


@pytest.mark.parametrize(("token", "side"), [("True", True), (" true", True), ("**FALSE", False), ("The", None)])
def test_a_token_takes_a_side(token, side):
    assert RULES.truth(token) is side
