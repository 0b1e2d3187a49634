import pytest

from unfounded.languages import load_language

RULES = load_language().claims


@pytest.mark.parametrize("answer", ["Sure.", "Of course!", "certainly", "Absolutely.", "Sure thing."])
@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Can I return it after 90 days?", "I can return it after 90 days."),
        ("Could you summarise this?", None),
        ("When did the mill close?", None),
    ],
)
def test_an_assent_is_a_yes_only_to_a_polar_question(question, answer, statement):
    frame = RULES.frame_answer(question, answer)
    assert (None if frame.keeps_answer else frame.before) == statement
