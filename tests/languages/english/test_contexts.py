import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

ENGLISH = load_language("en")
RULES = ENGLISH.contexts


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("b", "B"),
        ("**(C)**", "C"),
        ("D. The water cools.", "D"),
        ("The correct answer is B because the text says so.", "B"),
        ("Answer: A", "A"),
        ("A is right.", "A"),
        ("A planet cools.", None),
        ("Answer: A planet cools.", None),
        ("The answer is A or B.", None),
        ("A. Heat\nB. Light", None),
        ("E", None),
    ],
)
def test_an_option_is_picked_by_its_letter(reply, label):
    assert RULES.chosen_label(reply, "ABCD") == label


def test_an_answer_is_found_only_whole():
    found = RULES.occurrences("890", "In 890, not 1890, 1,890, 890.5 or 890s, but 890.")
    assert [piece.start for piece in found] == [3, 44]


@pytest.mark.parametrize(
    ("question", "answer", "shape", "short"),
    [
        ("In what year?", "1890", r"18[89]\d", "1890"),
        ("When?", "480 BC", r"4[78]\d BC", "480 BC"),
        ("On what date?", "4 March 1890", r"\d\d? (?!March)[A-Z]\w+ 1890", "4 March 1890"),
        ("How many?", "three", "[a-z]+", "three"),
        ("How long?", "2,467 metres", r"\d,\d{3} metres", "2,467 metres"),
        ("What share?", "92.5%", r"\d\d\.\d%", "92.5%"),
        ("Who built it?", "Sir Thomas Telford", r"[A-Z]\w+ [A-Z]\w+", "Telford"),
        ("Where?", "Ulm", r"[A-Z]\w+", "Ulm"),
        ("Which?", "University of Oxford", r"University of \w+", "Oxford"),
        ("Which?", "Copley Medal", r"\w+ Medal", "Copley"),
    ],
)
def test_a_substitute_is_another_answer_of_the_same_type(question, answer, shape, short):
    for seed in range(30):
        other = RULES.substitute(question, answer, f"It is {answer}.", random.Random(seed))
        assert other != answer
        assert re.fullmatch(shape, other)
    assert RULES.short_form(answer) == short


@given(st.decimals(0, 10**7, places=1) | st.integers(0, 10**7), st.integers())
def test_a_substitute_is_no_rounding_of_its_number(number, seed):
    other = RULES.substitute("How much?", f"{number:,}", "", random.Random(seed))
    (stated,), (known,) = ENGLISH.quantities.find(other), ENGLISH.quantities.find(f"{number:,}")
    assert stated.value > 0
    assert not ENGLISH.quantities.agree(stated, known)


@pytest.mark.parametrize(("question", "answer"), [("Who built it?", "Romans"), ("What is it?", "photosynthesis")])
def test_an_answer_of_unclear_type_has_no_substitute(question, answer):
    assert RULES.substitute(question, answer, f"It is by the {answer}.", random.Random(0)) is None


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("It is 330 m (1,083 ft) tall.", "330 m", "250 m", "It is 250 m tall."),
        ("It is 330 metres (1,083 ft) tall.", "330", "250", "It is 250 metres tall."),
        ("She was Cordelia A Gilham.", "Gilham", "Ibarra", "She was Cordelia A Ibarra."),
        ("He won a Copley Medal (1850).", "Copley", "Ellery", "He won an Ellery Medal (1850)."),
    ],
)
def test_a_swap_leaves_no_trace(text, old, new, result):
    assert RULES.replaced(text, RULES.occurrences(old, text)[0], new) == result
