"""`--method qa` with its real reader and verifier."""

import pytest

from unfounded import Checker
from unfounded.errors import InputError
from unfounded.judging.qa.quiz import has_same_words
from unfounded.languages import load_language

MILL = (
    "The Aber mill was built in 1821 by Hugh Parry. It employed 1,200 people at its height. "
    "Ellen Rowe bought the mill in 1954. The mill closed in 1988."
)


@pytest.fixture(scope="module")
def checker():
    with Checker("qa") as checker:
        yield checker


def failed(result):
    return [(each["response_answer"], each["source_answer"]) for each in result.details["questions"] if each["failed"]]


@pytest.mark.parametrize(
    "response", ["Hugh Parry put up the Aber mill in 1821.", "At its height the mill employed 1.2 thousand workers."]
)
def test_a_paraphrase_passes_and_shows_its_questions(checker, response):
    result = checker.check(response, MILL)
    assert (result.hallucinated, result.spans) == (False, [])
    assert result.details["qa_score"] > 0.7
    assert len(result.claims[0].reason.splitlines()) == len(result.details["questions"]) > 1


@pytest.mark.parametrize(
    ("response", "wrong", "right", "kind"),
    [
        ("Hugh Parry bought the mill in 1954.", "Hugh Parry", "Ellen Rowe", "entity"),
        ("The mill was built in 1821. The mill closed in 1978.", "1978", "1988", "date"),
    ],
)
def test_a_mismatch_is_a_span_with_both_answers(checker, response, wrong, right, kind):
    result = checker.check(response, MILL)
    assert failed(result) == [(wrong, right)]
    assert [(span.text, span.kind) for span in result.spans] == [(wrong, kind)]
    assert result.claims[-1].label == "contradicted"
    assert f'Response: "{wrong}". Source: "{right}".' in result.claims[-1].reason


@pytest.mark.parametrize("source", [MILL, None])
def test_what_the_source_does_not_say_is_unanswerable(checker, source):
    result = checker.check("Queen Victoria praised the flannel.", source)
    assert result.claims[0].label == "unsupported"
    assert {found for _, found in failed(result)} == {None}


def test_the_same_answer_does_not_save_a_denial(checker):
    assert checker.check("Ellen Rowe never bought the mill.", MILL).hallucinated


def test_a_statement_with_nothing_to_ask_for_is_still_judged(checker):
    result = checker.check("It never closed.", MILL)
    assert result.hallucinated
    assert [each["question"] for each in result.details["questions"]] == ["It never closed?"]


def test_the_answer_is_found_deep_in_a_long_source(checker):
    filler = "".join(f"Loom {number} was oiled on schedule. " for number in range(1000))
    assert failed(checker.check("The mill closed in 1978.", f"{filler}{MILL} {filler}")) == [("1978", "1988")]


def test_small_talk_has_no_questions(checker):
    result = checker.check("I hope this helps!", MILL)
    assert (result.risk, result.faithfulness, result.details) == (0, None, {"qa_score": None, "questions": []})


@pytest.mark.parametrize(
    ("said", "found", "is_same"),
    [
        ("1.2 thousand", "1,200 people", True),
        ("the mills", "Aber Mill", True),
        ("two", "two hundred", False),
        ("red mill", "mill", False),
        ("it", "mill", False),
    ],
)
def test_same_words(said, found, is_same):
    assert has_same_words(said, found, load_language()) == is_same


@pytest.mark.parametrize("choice", [{"escalate": True}, {"checkpoint": "hhem"}])
def test_flags_that_a_judge_rules_out(choice):
    with pytest.raises(InputError, match=f"--{next(iter(choice))}"):
        Checker("qa", judge=lambda prompt: "", **choice)
