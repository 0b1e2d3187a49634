"""The default detector with its real checkpoint and fitted weights. No example here was fitted on."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unfounded import Checker
from unfounded.judging.verifier.tagger import load_tagger

MILL = (
    "The Aber mill was built in 1821 by Hugh Parry. It employed 1,200 people at its height and wove flannel. "
    "Ellen Rowe bought the mill from Thomas Vane in 1954. The mill closed in 1988. It is not open to the public."
)
CAFE = {
    "name": "The Tin Whistle",
    "city": "Galway",
    "stars": 4.5,
    "attributes": {"OutdoorSeating": False, "WiFi": "free", "TakeOut": True, "Parking": None},
}


@pytest.fixture(scope="module")
def checker():
    with Checker() as checker:
        yield checker


def marked(result):
    return [span.text for span in result.spans]


def labels(result):
    return [claim.label for claim in result.claims]


@pytest.mark.parametrize(
    "response",
    [
        "The mill closed in 1988.",
        "Hugh Parry put up the Aber mill in 1821.",
        "The mill shut down in 1988.",
        "Thomas Vane sold the mill to Ellen Rowe.",
        "At its height the mill employed 1.2 thousand people.",
        "Visitors cannot go inside the mill.",
        "The Aber mill was built in 1821. It closed in 1988.",
    ],
)
def test_what_the_source_says_passes_in_any_words(checker, response):
    result = checker.check(response, MILL)
    assert (result.hallucinated, result.faithfulness, result.spans) == (False, 1, [])


@pytest.mark.parametrize(
    ("response", "wrong", "kind"),
    [
        ("The mill closed in 1989.", "1989", "date"),
        ("It employed 1,300 people at its height and wove flannel.", "1,300", "number"),
        ("The Aber mill was built in 1821 by Owen Tudor.", "Owen Tudor", "entity"),
        ("It employed 1,200 people at its height and wove silk.", "silk", "other"),
    ],
)
def test_one_wrong_word_in_a_copied_sentence_is_marked(checker, response, wrong, kind):
    result = checker.check(response, MILL)
    assert labels(result) == ["contradicted"]
    assert [(span.text, span.kind) for span in result.spans] == [(wrong, kind)]


@pytest.mark.parametrize(
    "response",
    [
        "Thomas Vane bought the mill from Ellen Rowe in 1954.",
        "It is open to the public.",
        "The mill did not close in 1988.",
    ],
)
def test_an_error_made_only_of_the_sources_own_words_is_found(checker, response):
    assert labels(checker.check(response, MILL)) == ["contradicted"]


def test_three_true_sentences_one_contradicted_and_one_invented_score_three_fifths(checker):
    result = checker.check(
        "The Aber mill was built in 1821. It wove flannel. Ellen Rowe bought it in 1954. "
        "The mill closed in 1971. Queen Victoria ordered blankets from it.",
        MILL,
    )
    assert labels(result) == ["supported"] * 3 + ["contradicted", "unsupported"]
    assert result.faithfulness == 0.6


def test_evidence_is_quoted_with_its_passage_and_offsets(checker):
    passages = ["The river floods in spring.", MILL]
    evidence = checker.check("The mill closed in 1989.", passages).claims[0].evidence[0]
    assert evidence.text == passages[evidence.passage][evidence.start : evidence.end] == "The mill closed in 1988."


def test_facts_may_be_joined_from_several_passages(checker):
    passages = ["Ada Quill founded Harbour Press.", "Gulls nest on the pier.", "Harbour Press is based in Leith."]
    assert not checker.check("Ada Quill founded Harbour Press, which is based in Leith.", passages).hallucinated
    assert marked(checker.check("Ada Quill founded Harbour Press, which is based in Dover.", passages)) == ["Dover"]


@pytest.mark.parametrize(
    ("question", "response", "hallucinated"),
    [
        ("When did the mill close?", "1988", False),
        ("When did the mill close?", "1954", True),
        ("When did the mill close?", "The answer is 1988.", False),
        ("When did the mill close?", "The answer is 1954.", True),
        ("Who built the Aber mill?", "Hugh Parry.", False),
        ("Who built the Aber mill?", "Ellen Rowe.", True),
        ("Is the mill open to the public?", "No.", False),
        ("Is the mill open to the public?", "Yes.", True),
    ],
)
def test_a_bare_answer_is_read_with_its_question(checker, question, response, hallucinated):
    assert checker.check(response, MILL, question=question).hallucinated is hallucinated


@pytest.mark.parametrize(
    ("response", "hallucinated"),
    [
        ("The Tin Whistle in Galway has 4.5 stars.", False),
        ("The Tin Whistle offers takeout and free Wi-Fi.", False),
        ("The Tin Whistle has no outdoor seating.", False),
        ("The Tin Whistle has outdoor seating.", True),
        ("The Tin Whistle in Galway has 3.5 stars.", True),
        ("The Tin Whistle has its own parking.", True),
    ],
)
def test_a_record_is_a_source(checker, response, hallucinated):
    assert checker.check(response, CAFE).hallucinated is hallucinated
    assert checker.check(response, json.dumps(CAFE, indent=2)).hallucinated is hallucinated


def test_markdown_and_small_talk_are_not_held_against_an_answer(checker):
    response = (
        "Sure! Here is a summary:\n\n## History\n\n- The mill was built in **1821** [1].\n- It wove flannel.\n\n"
        "| Event | Year |\n|---|---|\n| The mill closed | {year} |\n\n```sh\nopen mill.txt\n```\n\nI hope this helps!"
    )
    assert not checker.check(response.format(year=1988), MILL).hallucinated
    assert marked(checker.check(response.format(year=1962), MILL)) == ["1962"]


def test_a_citation_of_a_passage_that_is_not_there_is_marked(checker):
    result = checker.check("The mill closed in 1988 [7].", [MILL, "The river floods in spring."])
    assert [(span.text, span.kind) for span in result.spans] == [("[7]", "citation")]


@pytest.mark.parametrize(
    ("response", "status"),
    [
        ("I'm sorry, the documents do not say what a ticket costs.", "refused"),
        ("<think>It may be 1999.</think> I don't know.", "refused"),
        ("<think>It may be 1999", "empty"),
        ("", "empty"),
        (" \n\t", "empty"),
    ],
)
def test_no_answer_is_no_hallucination(checker, response, status):
    result = checker.check(response, MILL)
    assert (result.status, result.hallucinated, result.risk, result.faithfulness) == (status, False, 0, None)


def test_calling_the_source_silent_where_it_is_not_is_a_false_claim(checker):
    assert checker.check("I'm sorry, the documents do not say when it closed.", MILL).hallucinated


def test_a_hedged_answer_is_still_checked(checker):
    assert labels(checker.check("I'm not sure, but it closed in 1988.", MILL)) == ["supported"]
    assert marked(checker.check("I'm not sure, but it closed in 1999.", MILL)) == ["1999"]


@pytest.mark.parametrize("source", [None, "", [], ["  "]])
def test_with_no_source_every_claim_is_unsupported(checker, source):
    result = checker.check("The mill closed in 1988. It wove flannel.", source)
    assert (labels(result), result.risk, result.faithfulness) == (["unsupported"] * 2, 1, 0)


@pytest.mark.parametrize("place", [0, 0.5, 1])
def test_evidence_is_found_anywhere_in_a_very_long_source(checker, place):
    filler = [f"Barge number {n} carried coal and timber down the canal to lock {n % 97}." for n in range(4400)]
    filler.insert(int(place * len(filler)), MILL)
    source = " ".join(filler)
    assert len(source) > 300_000
    result = checker.check("The mill closed in 1988. Ellen Rowe bought the mill from Thomas Vane in 1945.", source)
    assert labels(result) == ["supported", "contradicted"]


def test_the_last_sentence_of_a_long_response_is_checked(checker):
    source = " ".join(f"Lock {n} is {n + 20} metres long." for n in range(1, 81))
    result = checker.check(f"{source} Lock 80 was designed by Isambard Brunel.", source)
    assert labels(result) == ["supported"] * 80 + ["unsupported"]


def test_a_long_faithful_response_is_not_flagged_for_its_length(checker):
    source = " ".join(f"Lock {n} is {n + 20} metres long." for n in range(1, 81))
    assert not checker.check(source, source).hallucinated


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*MILL.split(), "\n- ", "**", "[1]", "|", "\r\n", "😀", "é", "?", "1,3"]), max_size=14))
def test_every_claim_and_span_slices_to_its_text(checker, words):
    response = " ".join(words)
    result = checker.check(response, "The mill closed in 1988.", question="What happened?")
    assert all(response[part.start : part.end] == part.text != "" for part in (*result.claims, *result.spans))
    assert bool(result.spans) == result.hallucinated == (result.risk >= 0.5)


def test_the_fitted_weights_belong_to_the_default_checkpoint_alone(checker):
    with Checker(fast=True) as fast:
        signatures = checker.signature, fast.signature
        assert [fast.check(f"The mill closed in {year}.", MILL).hallucinated for year in (1988, 1989)] == [False, True]
    assert ["large" in signature["checkpoint"] for signature in signatures] == [True, False]
    assert all(each["weights"] == load_tagger(each["checkpoint_hash"]).about["hash"] for each in signatures)
    with Checker(checkpoint="cross-encoder/nli-deberta-v3-small") as other:
        assert "uncalibrated" in other.signature["weights"]
        assert other.check("The mill closed in 1989.", MILL).hallucinated
        assert labels(other.check("The mill closed in 1988. I hope this helps!", MILL)) == ["supported", "no_claim"]
        assert other.check("Thanks for asking about the mill, it closed in 1989.", MILL).hallucinated
        assert labels(other.check("The lake covers 53 km².", "The lake covers 34.6 km².")) == ["contradicted"]
        assert labels(other.check("The lake covers 35 km².", "The lake covers 34.6 km².")) != ["contradicted"]
        assert other.check("I don't know.", MILL).status == "refused"
        bare = [other.check(year, MILL, question="When did the mill close?") for year in ("1988", "1989")]
        assert [each.hallucinated for each in bare] == [False, True]


def test_what_a_question_takes_for_granted_is_checked(checker):
    assert labels(checker.check("Is there anything else you would like to know?", MILL)) == ["no_claim"]
    assert not checker.check("Why did the mill close in 1988?", MILL).hallucinated
    assert checker.check("Why did the mill explode in 1990?", MILL).hallucinated
    assert labels(checker.check("Did you know the mill closed in 1990?", MILL)) == ["contradicted"]


@pytest.mark.parametrize(
    "wording",
    [
        "Thanks for asking about the mill, it closed in {}.",
        "## Closed in {}\nIt wove flannel.",
        "**Closed:** {}",
        "I can't say why it closed, but that was in {}.",
        '{{"closed": {}}}',
        "```python\nThe mill closed in {}.\n```",
    ],
)
def test_a_claim_is_read_wherever_it_stands(checker, wording):
    assert not checker.check(wording.format(1988), MILL).hallucinated
    assert marked(checker.check(wording.format(1971), MILL)) == ["1971"]


def test_a_figure_of_another_row_is_no_support(checker):
    table = "Branch,Orders,Returns\nKelso,190,12\nLydd,277,9\nRye,152,31"
    assert not checker.check("Kelso took 190 orders.", table).hallucinated
    wrong = checker.check("Kelso took 277 orders.", table)
    assert wrong.hallucinated
    assert "Branch,Orders,Returns" in [each.text for each in wrong.claims[0].evidence]


def test_true_sentences_do_not_hide_a_false_one(checker):
    false = "The mill closed in 1971."
    result = checker.check(f"{MILL.partition(' The mill closed')[0]} {false} It is not open to the public.", MILL)
    assert [claim.text for claim in result.claims if claim.label != "supported"] == [false]


def test_a_copied_sentence_is_no_longer_safe_under_another_subject(checker):
    source = f"{MILL} Tan Hall is a manor. It has forty rooms."
    assert labels(checker.check("The mill closed in 1988. It has forty rooms.", source))[1] != "supported"


ORDER = '{"order": "P-4471", "status": "shipped", "carrier": "DPD", "eta": "2025-03-13", "items": [{"name": "Helmet"}]}'


@pytest.mark.parametrize(
    ("question", "response", "shown"),
    [
        ("Where is my order?", "Your order has shipped with Royal Mail.", '"carrier": "DPD"'),
        ("Where is my order?", "The delivery date is 11 March.", '"eta": "2025-03-13"'),
        ("Are tyres covered?", "Yes.", "Tyres are not covered."),
    ],
)
def test_a_contradiction_quotes_what_contradicts_it(checker, question, response, shown):
    source = ["Today is Monday 10 March 2025. Frames have a warranty. Tyres are not covered.", ORDER]
    (claim,) = checker.check(response, source, question=question).claims

    assert claim.label == "contradicted"
    assert sum(shown in each.text for each in claim.evidence) == 1
    assert all(source[each.passage][each.start : each.end] == each.text for each in claim.evidence)


def test_a_doubted_date_is_shown_beside_the_one_that_the_source_gives(checker):
    source = ["Today is Monday 10 March 2025.", ORDER]
    result = checker.check("It should arrive on 11 March.", source, question="Where is my order?")

    assert result.hallucinated
    assert any('"eta": "2025-03-13"' in each.text for each in result.claims[0].evidence)
