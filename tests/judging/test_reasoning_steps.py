"""Steps of reasoning in the default check, with its real checkpoint."""

import pytest

from unfounded import Checker

TOWN = "The mill is older than the church. The church is older than the school."
MILLS = "The Aber mill employed 120 people. The Dee mill employed 80 people. Later 30 people left."
CHAIN = "The mill is older than the church, and the church is older than the school, so the {} is the oldest."


@pytest.fixture(scope="module")
def checker():
    with Checker() as checker:
        yield checker


def test_a_chain_fails_at_its_last_step(checker):
    response = CHAIN.format("school")
    result = checker.check(response, TOWN)
    assert {span.kind for span in result.spans} == {"reasoning"}
    assert min(span.start for span in result.spans) >= response.index("the school is the oldest")
    assert result.claims[0].label == "contradicted"
    assert not checker.check(CHAIN.format("mill"), TOWN).hallucinated


def test_a_right_sum_passes_though_the_source_lacks_it(checker):
    result = checker.check("The two mills employed 120 + 80 = 200 people.", MILLS)
    assert (result.hallucinated, result.details.get("first_invalid_step")) == (False, None)


def test_only_the_first_invalid_step_is_an_error_of_reasoning(checker):
    first, slip = "The Aber mill employed 120 people.", "Together they employed 120 + 80 = 210 people."
    result = checker.check(f"{first} {slip} So 210 - 30 = 180 people remained.", MILLS)
    assert [span.text for span in result.spans if span.kind == "reasoning"] == ["120 + 80 = 210"]
    assert result.details["first_invalid_step"] == {"start": len(first) + 1, "end": len(first) + 1 + len(slip)}


def test_a_valid_step_does_not_excuse_a_false_premise_in_its_sentence(checker):
    result = checker.check("The Aber mill was burnt down by Hugh Parry, so 120 - 30 = 90 people remained.", MILLS)
    assert result.hallucinated
    assert "reasoning" not in [span.kind for span in result.spans]


def test_a_conclusion_that_no_rule_settles_goes_to_the_verifier(checker):
    result = checker.check("The Dee mill employed 80 people. Therefore, it was owned by the Bank of Spain.", MILLS)
    assert [claim.label == "supported" for claim in result.claims] == [True, False]
    assert {span.kind for span in result.spans} == {"reasoning"}
