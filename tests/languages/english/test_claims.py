import pytest

from unfounded.judging.steps.split import split_response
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


def checked(response):
    return [each.hypothesis for each in split_response(response, None, load_language()) if each.checkable]


@pytest.mark.parametrize(
    "sentence",
    [
        *("Hi Anna, thanks for reaching out!", "No problem!", "No worries!", "My pleasure."),
        *("I'm sorry to hear that.", "I'm sorry to hear you want to leave.", "Sorry about the delay."),
        *("We apologise for any inconvenience.", "I understand how frustrating this must be."),
        *("I understand your frustration.", "I'll transfer you to a human agent."),
        *("Regards,", "Sincerely,", "Best,", "Warm regards,", "Best wishes,"),
    ],
)
def test_politeness_is_no_claim(sentence):
    assert checked(sentence) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "I understand that refunds take a week.",
        "I'm sorry to hear that the shop has closed.",
        "We apologise for the delay of 3 days.",
        "I'll transfer you to our team in Leeds.",
        "Hello Kitty, a cartoon cat, appeared in 1974.",
    ],
)
def test_a_fact_in_polite_words_is_a_claim(sentence):
    assert checked(sentence) == [sentence]


def test_a_greeting_is_left_out_of_the_claim_after_it():
    assert checked("Hi Anna, your refund takes a week.") == ["Your refund takes a week."]


@pytest.mark.parametrize(("text", "expected"), [("No.", True), ("Yes, it is.", True), ("No refunds.", False)])
def test_a_bare_yes_or_no(text, expected):
    assert RULES.is_yes_or_no(text) is expected
