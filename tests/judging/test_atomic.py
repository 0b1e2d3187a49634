import asyncio
import json

from hypothesis import given
from hypothesis import strategies as st
from support.fact_judge import tagged

from unfounded.judging.facts.atomic import split_by_model, split_by_rules
from unfounded.judging.facts.repeats import first_sayings, repeats_by_inference, repeats_by_model
from unfounded.languages import load_language
from unfounded.models import load_model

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


def test_a_model_sees_three_sentences_before_and_one_after():
    sentences = [f"Mill {number} is old." for number in range(6)]
    seen = {}

    def extract(prompt):
        seen[tagged("sentence", prompt)] = tagged("before", prompt).splitlines(), tagged("after", prompt)
        return '{"claims": []}'

    assert asyncio.run(split_by_model(" ".join(sentences), None, load_model(extract), ENGLISH)) == []
    assert list(seen) == sentences
    assert seen[sentences[4]] == (sentences[1:4], sentences[5])


def test_words_that_a_model_did_not_copy_give_way_to_the_whole_sentence():
    response = "Hello there. It opened in 1890."
    claims = [{"claim": "It opened in 1890.", "words": "in 1890"}, {"claim": "It opened.", "words": "was opened"}]
    model = load_model(lambda prompt: json.dumps({"claims": claims if "1890" in tagged("sentence", prompt) else []}))

    assert shown(asyncio.run(split_by_model(response, None, model, ENGLISH)), response) == [
        ("It opened in 1890.", "in 1890"),
        ("It opened.", "It opened in 1890."),
    ]


def test_an_unreadable_split_is_a_failure_and_not_an_answer_without_claims():
    failure = asyncio.run(split_by_model("It opened in 1890.", None, load_model(lambda prompt: "Hm, no."), ENGLISH))

    assert failure.kind == "unreadable"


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


def test_a_model_cannot_call_the_first_claim_a_repeat():
    model = load_model(lambda prompt: '{"repeats": [1, 2]}')

    assert (
        asyncio.run(repeats_by_model(["The mill is old.", "It is an old mill."], model, ENGLISH)).kind == "unreadable"
    )
