import asyncio

from unfounded.encoders.nli import load_nli
from unfounded.judging.facts.repeats import first_sayings, repeats_by_inference
from unfounded.languages import load_language

ENGLISH = load_language()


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

    assert asyncio.run(repeats_by_inference(statements, load_nli(ENGLISH.nli_checkpoint), ENGLISH)) == {1}
