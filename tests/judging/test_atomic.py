import asyncio

from hypothesis import given
from hypothesis import strategies as st

from unfounded.judging.facts.atomic import split_by_rules
from unfounded.judging.facts.repeats import first_sayings, repeats_by_inference
from unfounded.languages import load_language

ENGLISH = load_language()


def shown(claims, response):
    return [(claim.statement, response[claim.start : claim.end]) for claim in claims]


def test_each_claim_names_its_subject_and_points_at_its_own_words():
    response = (
        "Sure!\n\nThe **Forth Bridge**, which opened near Edinburgh in 1890, carries two railway tracks. It is red."
    )

    assert shown(split_by_rules(response, None, None, ENGLISH), response) == [
        ("The Forth Bridge opened near Edinburgh.", "The **Forth Bridge**, which opened near Edinburgh"),
        ("The Forth Bridge opened in 1890.", "in 1890"),
        ("The Forth Bridge carries two railway tracks.", "carries two railway tracks"),
        ("The Forth Bridge is red.", "It is red"),
    ]


def test_titles_small_talk_and_hedges_are_no_claims():
    response = (
        "# Marie Curie\n\nHere is a short biography:\n\n**Early life**\n\n"
        "I'm not sure, but I think she won two prizes. Would you like more? I hope this helps!"
    )

    assert shown(split_by_rules(response, None, "Marie Curie", ENGLISH), response) == [
        ("Marie Curie won two prizes.", "she won two prizes")
    ]


def test_a_bare_answer_is_read_with_its_question():
    (claim,) = split_by_rules("1890.", "When did the Forth Bridge open?", None, ENGLISH)

    assert "Forth Bridge" in claim.statement and "1890" in claim.statement


@given(
    st.lists(st.sampled_from(["It", "was", "born", "in", "Paris", ",", "and", ".", "\n- ", "**", "[1]"]) | st.text())
)
def test_any_text_gives_claims_that_lie_inside_it(words):
    response = " ".join(words)

    claims = split_by_rules(response, "Who was she?", "Marie Curie", ENGLISH)

    assert all(claim.statement and 0 <= claim.start < claim.end <= len(response) for claim in claims)


def test_case_and_punctuation_make_no_new_claim():
    assert first_sayings(["The mill is old.", "It is red.", "the mill is OLD!", "The mill is not old."], ENGLISH) == [
        0,
        1,
        3,
    ]


def test_a_rewording_is_a_repeat_and_a_changed_figure_or_name_is_not():
    statements = [
        "Benjamin Baker designed the Forth Bridge in 1882.",
        "The Forth Bridge was designed by Benjamin Baker.",
        "Benjamin Baker designed the Forth Bridge in 1883.",
        "The Forth Bridge was designed by Thomas Bouch.",
        "The Forth Bridge is made of steel.",
    ]

    assert asyncio.run(repeats_by_inference(statements, ENGLISH)) == {1}
