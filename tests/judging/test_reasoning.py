"""The rules that settle steps of reasoning. No encoder runs here."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unfounded.judging.steps.cases import build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.split import split_response
from unfounded.judging.verifier.reasoning import read_steps
from unfounded.languages import load_language
from unfounded.languages.english import English

ENGLISH = load_language()
MILLS = (
    "The Aber mill employed 120 people. The Dee mill employed 80 people. Each worker earned $15 a week. "
    "The Aber mill was built in 1821 and closed in 1988. Exports took 25% of the cloth. In 1900, 30 people left."
)
TOWN = "The mill is older than the church. The church is older than the school. The inn is older than the school."


def steps(response, source=MILLS, question=None, language=ENGLISH):
    statements = split_response(response, question, language)
    return read_steps(build_cases(statements, SourceIndex([source], language), question))


def labels(response, source=MILLS, question=None):
    return {place: step.label for place, step in steps(response, source, question).items() if step.label}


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
    assert labels(wording.format(right)) == {0: "supported"}
    assert labels(wording.format(wrong)) == {0: "contradicted"}


def test_a_wrong_equation_is_marked_and_corrected():
    (step,) = steps("They employed 120 + 80 = 210 people.").values()
    assert (step.claim.text, step.reason) == ("120 + 80 = 210", "This comes to 200.")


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
        "1 cup = 16 tablespoons.",
        "__import__('os').system('1 + 1') = 3",
        "9 ** 9 ** 9 ** 9 = 1",
    ],
)
def test_what_may_be_misread_is_not_called_wrong(response):
    assert labels(response) == {}


@pytest.mark.parametrize(
    "response",
    [
        "The mills employed 120 + 95 = 215 people.",
        "The mills employed 120 + 80 = 200 children.",
        "The mills of Llanberis employed 120 + 80 = 200 people.",
        "The mills never employed 120 + 80 = 200 people.",
        "In 1777 the mills employed 120 + 80 = 200 people.",
    ],
)
def test_a_right_sum_does_not_vouch_for_the_rest(response):
    assert labels(response) == {}


def test_a_slip_copied_from_the_source_is_not_the_responses():
    assert labels("The bill was 12 + 9 = 22.", "The waiter wrote 12 + 9 = 22 on the bill.") == {}


def test_numbers_may_come_from_the_question_and_from_earlier_results():
    response = "120 + 80 = 200. Then 200 - 45 = 155. So the answer is 155."
    assert labels(response, question="How many stay if 45 leave?") == dict.fromkeys(range(3), "supported")
    assert labels(response) == {0: "supported"}


@pytest.mark.parametrize(
    ("conclusion", "right", "wrong"),
    [
        ("Together they employed {} people.", 200, 40),
        ("So the Aber mill employed {} more people than the Dee mill.", 40, 200),
        ("On average they employed {} people.", 100, 110),
    ],
)
def test_a_number_without_its_working_must_come_from_the_operation_named(conclusion, right, wrong):
    premises = "The Aber mill employed 120 people. The Dee mill employed 80 people. "
    assert labels(premises + conclusion.format(right)) == {2: "supported"}
    assert labels(premises + conclusion.format(wrong)) == {2: "unsupported"}


def test_a_sum_alone_finds_its_numbers_in_the_source():
    assert steps("Together the two mills employed 200 people.")[0].reason in ("120 + 80 = 200", "80 + 120 = 200")


@pytest.mark.parametrize(
    ("conclusion", "label"),
    [
        ("the mill is the oldest", "supported"),
        ("the oldest of the three is the mill", "supported"),
        ("the school is newer than the mill", "supported"),
        ("the school is not as old as the mill", "supported"),
        ("the mill was built before the school", "supported"),
        ("compared with the school, the mill is a good deal older", "supported"),
        ("the school predates the mill", "contradicted"),
        ("the school is the oldest", "contradicted"),
        ("the church is the youngest", "contradicted"),
        ("the school is older than the mill", "contradicted"),
        ("the inn is older than the mill", "unsupported"),
        ("the mill is taller than the school", None),
        ("the school may be the oldest", None),
    ],
)
def test_a_chain_of_comparisons(conclusion, label):
    found = steps(f"The mill is older than the church, which is older than the school, so {conclusion}.", TOWN)
    assert (found[0].label, found[0].claim.text) == (label, f"{conclusion}.")


def test_a_link_turned_round_is_found_before_the_conclusion():
    response = "The church is older than the mill. The school is newer than the church. So the church is the oldest."
    assert labels(response, TOWN)[0] == "contradicted"


def test_links_in_the_conclusions_own_sentence_are_settled_too():
    assert steps("The church is newer than the mill, so the mill is older than the school.", TOWN)[0].premises is None
    step = steps("The church is older than the mill, so the church is the oldest.", TOWN)[0]
    assert (step.label, step.claim.text) == ("contradicted", "The church is older than the mill")


@pytest.mark.parametrize("by", ["20 years", "about two centuries", "decades", "a whole generation", "only a shade"])
def test_a_link_that_says_by_how_much_holds_its_chain(by):
    source = f"The mill is {by} older than the church. The church is older than the school."
    assert labels(f"{source} So the mill is the oldest.", source) == {1: "supported", 2: "supported"}
    assert labels(f"{source} So the school is older than the mill.", source)[2] == "contradicted"


def test_an_order_does_not_prove_by_how_much():
    assert labels("So the mill is decades older than the school.", TOWN) == {}
    assert labels("So the school is decades older than the mill.", TOWN) == {0: "contradicted"}


@pytest.mark.parametrize("words", ["thought to be", "painted", "looking", "near a barn", "nowhere", "no", "perhaps"])
def test_other_words_before_a_comparative_make_no_link(words):
    source = f"The mill is {words} older than the church. The church is older than the school."
    assert labels("So the mill is older than the school.", source) == {}


def test_a_link_that_is_not_understood_leaves_the_conclusion_to_the_verifier():
    response = "The mill is older than the church. The inn is older than the school. So the inn is older than the mill."
    assert labels(response, TOWN)[2] == "unsupported"
    assert 2 not in labels(response, f"{TOWN} The mill came later than its neighbour, the inn.")


@pytest.mark.parametrize(
    ("source", "more", "less"),
    [
        ("Ann was born in 1950. Bo was born in 1962.", "is older", "is younger"),
        ("Ann is 180 cm tall. Bo is 165 cm tall.", "is taller", "is shorter"),
        ("Ann scored 31 points. Bo scored 9 points.", "scored more points", "scored fewer points"),
    ],
)
def test_figures_order_things(source, more, less):
    assert labels(f"So Ann {more} than Bo.", source) == {0: "supported"}
    assert labels(f"So Ann {less} than Bo.", source) == {0: "contradicted"}


def test_figures_in_different_units_do_not():
    assert labels("So Ann is shorter than Bo.", "Ann is 6 feet tall. Bo is 165 cm tall.") == {}


@pytest.mark.parametrize(
    ("case", "conclusion", "label"),
    [
        ("Ann is a guide.", "Ann has a radio", None),
        ("Ann is a ranger.", "Ann has a radio", None),
        ("Ann is a guide.", "Ann does not have a radio", "contradicted"),
        ("Ann is a guide.", "Bo has a radio", "unsupported"),
        ("Ann has a radio.", "Ann is a guide", "unsupported"),
    ],
)
def test_a_general_rule(case, conclusion, label):
    source = f"All rangers are guides. Every guide has a radio. {case} Bo lives nearby."
    assert steps(f"Every guide has a radio. {case} Therefore, {conclusion}.", source)[2].label == label


@pytest.mark.parametrize(
    "response",
    [
        "The Aber mill employed 120 people. It closed in 1988.",
        "So far the mill has employed 120 people.",
        "The mill closed because it was so old.",
        "The church is older than the mill.",
        "Aber won 3-2, and is open 24/7 from 9 - 5.",
    ],
)
def test_other_sentences_are_left_alone(response):
    assert steps(response, f"{MILLS} {TOWN}") == {}


def test_a_language_may_have_no_such_rules():
    class Plain(English):
        reasoning = None

    assert steps("So 120 + 80 = 210.", language=Plain()) == {}


PARTS = [*"+-*/=()x.,%$", "120", "0", "1988", "1/2", "so", "is", "the mill", "older than", "the most", "total", "all"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from(["", " "]))
def test_any_text_is_read_without_an_error_and_with_true_offsets(parts, gap):
    response = gap.join(parts)
    texts = [statement.text for statement in split_response(response, None, ENGLISH) if statement.checkable]
    for place, step in steps(response).items():
        assert 0 <= step.claim.start <= step.claim.end <= len(texts[place])
