"""Equations are recomputed. No encoder runs here."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.equations import find_equations
from unfounded.judging.verifier.reasoning import false_equations
from unfounded.languages import load_language
from unfounded.languages.english import English

ENGLISH = load_language()
MILLS = (
    "The Aber mill employed 120 people. The Dee mill employed 80 people. Each worker earned $15 a week. "
    "The Aber mill was built in 1821 and closed in 1988. Exports took 25% of the cloth. In 1900, 30 people left."
)


def faults(response, source=MILLS, language=ENGLISH):
    index = SourceIndex([source], language)
    return [fault for statement in read_answer(response, language) for fault in false_equations(statement, index)]


def holding(response):
    texts = [statement.hypothesis for statement in read_answer(response, ENGLISH)]
    found = [each for text in texts for each in find_equations(text, ENGLISH.quantities.find(text), ENGLISH)]
    return [equation.truth is None for equation in found]


@pytest.mark.parametrize(
    ("wording", "right", "wrong"),
    [
        ("The two mills employed 120 + 80 = {} people.", "200", "210"),
        ("120+80={}", "200", "201"),
        ("120 people (Aber) + 80 people (Dee) = {} people", "200", "190"),
        ("120 plus 80 is {}.", "200", "100"),
        ("The total is {} = 120 + 80.", "200", "220"),
        ("**120 * 15 = {}**", "1,800", "1,850"),
        (r"\(120 \times \$15 = \${}\)", "1,800", "180"),
        ("(120 + 80) × $15 = ${}", "3,000", "1,320"),
        ("120 + 80 × 15 = {}", "1,320", "3,000"),
        ("120 + 80 - 30 = 200 - 30 = {}", "170", "160"),
        ("120 + 80 = 200 - 30 = {}", "170", "160"),
        ("The average is (120 + 80) / 2 = {}.", "100", "160"),
        ("1988 - 1821 = {} years", "167", "177"),
        ("25% of 120 is {}.", "30", "35"),
        ("80 / 120 = {}%", "66.7", "76.7"),
        ("80 / 120 × 100 = {}%", "67", "60"),
        ("80 divided by 15 is about {}.", "5.3", "6.3"),
        ("$15 per week × 52 weeks = ${}", "780", "790"),
    ],
)
def test_an_equation_is_recomputed(wording, right, wrong):
    assert holding(wording.format(right)) == [True]
    assert holding(wording.format(wrong)) == [False]


def test_a_wrong_equation_is_marked_and_corrected():
    (fault,) = faults("They employed 120 + 80 = 210 people.")
    assert (fault.span.text, fault.reason) == ("120 + 80 = 210", "This comes to 200.")


@pytest.mark.parametrize(
    "response",
    [
        "2 hours + 30 minutes = 150 minutes.",
        "$80 + 25% = $100.",
        "Solve 2x + 3 = 7.",
        "x + 3 + 4 = 10",
        "2^3 + 1 = 9",
        "Allow 10-15 + 5 = 20.",
        "Entry for ages 12 - 5 is $10.",
        "120 / 0 = 5",
        "2 adults + 2 children = $120",
        "Option 1 - $20 + $5 = $25",
        "Week 2 – 5 × 8 = 40 hours",
        "$500 + $40 tax (8%) = $540",
        "1.2 + 2.4 million = 3.6 million",
        "```\n2 + 2 = 5\n```",
        "1 cup = 16 tablespoons.",
        "__import__('os').system('1 + 1') = 3",
        "9 ** 9 ** 9 ** 9 = 1",
    ],
)
def test_what_may_be_misread_is_not_called_wrong(response):
    assert faults(response) == []


def test_a_slip_copied_from_the_source_is_not_the_responses():
    assert faults("The bill was 12 + 9 = 22.", "The waiter wrote 12 + 9 = 22 on the bill.") == []
    assert len(faults("The bill was 12 + 9 = 22.", "The soup cost 12, and the bread 9.")) == 1


def test_a_slip_quoted_from_the_question_is_not_either():
    (statement,) = read_answer("Your 12 × 4 = 46 is wrong.", ENGLISH)
    assert list(false_equations(statement, SourceIndex([MILLS], ENGLISH), "Is 12×4=46?")) == []


def test_a_language_may_have_no_such_rules():
    class Plain(English):
        reasoning = None

    assert faults("So 120 + 80 = 210.", language=Plain()) == []


PARTS = [*"+-*/=()x.,%$", "120", "0", "1988", "1/2", "so", "is", "the mill", "older than", "the most", "total", "all"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from(["", " "]))
def test_any_text_is_read_without_an_error_and_with_true_offsets(parts, gap):
    response = gap.join(parts)
    for span, _ in faults(response):
        assert response[span.start : span.end] == span.text != ""
