import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

RULES = load_language().questions


def quiz(statement):
    return {span.text: RULES.ask_for(statement, span) for span in RULES.answer_spans(statement)}


def test_quantities_come_first_then_names_then_noun_phrases():
    assert list(quiz("Ellen Rowe bought the old mill in 1954.").items()) == [
        ("1954", "Ellen Rowe bought the old mill in what year?"),
        ("Ellen Rowe", "Who bought the old mill in 1954?"),
        ("old mill", "Ellen Rowe bought what in 1954?"),
    ]


@pytest.mark.parametrize(
    ("statement", "answer", "question"),
    [
        ("It employed 1,200 people.", "1,200", "It employed how many people?"),
        ("The loom cost $40.", "$40", "The loom cost how much?"),
        ("The mill opened on 3 March 1891.", "3 March 1891", "The mill opened on what date?"),
        ("She was born in Bangor.", "Bangor", "She was born where?"),
        ("The mill was not sold to the Crown.", "Crown", "The mill was not sold to what?"),
    ],
)
def test_the_asking_word_fits_the_answer(statement, answer, question):
    assert quiz(statement)[answer] == question


@given(st.lists(st.sampled_from(["the", "mill", "Hugh", "in", "1954", "$4", "not", "-", ",", "é", "opened"])))
def test_spans_are_exact_and_never_overlap(words):
    statement = " ".join(words)
    end = 0
    for span in sorted(RULES.answer_spans(statement), key=lambda span: span.start):
        assert span.start >= end
        assert statement[span.start : span.end] == span.text
        assert RULES.ask_for(statement, span).endswith("?")
        end = span.end
