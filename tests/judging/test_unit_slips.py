"""A figure keeps its unit."""

import pytest

import unfounded
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.unit_slips import unit_slips
from unfounded.languages import load_language

ENGLISH = load_language()
ORDER = '{"order": "B-12", "total_cents": 4350, "currency": "eur"}'


def slips(source, response, question=""):
    index = SourceIndex([source], ENGLISH)
    statements, asked = read_answer(response, ENGLISH), ENGLISH.quantities.find(question)
    return [fault.span.text for each in statements for fault in unit_slips(each, index, asked)]


@pytest.mark.parametrize(
    ("source", "response", "words"),
    [
        ("A day ticket is £18.", "Sure! A day ticket costs **$18**.", "$18"),
        ("The grant is 2 million euros.", "They were given 2 million dollars.", "2 million dollars"),
        (ORDER, "Order B-12 came to €4,350.", "€4,350"),
        ("Plan,Fee (pence)\nBasic,499\nPlus,899", "Plus is £899 a month.", "£899"),
        ("The line carries 80 Mbps.", "You get 80 MB/s.", "80 MB/s"),
        ("Each card holds 16GB.", "A card holds 16 Gb.", "16 Gb"),
    ],
)
def test_a_figure_in_another_unit_is_found(source, response, words):
    assert slips(source, response) == [words]


@pytest.mark.parametrize(
    ("source", "response", "question"),
    [
        ("A day ticket is £18.", "A day ticket costs 18 pounds sterling.", ""),
        ("A day ticket is £18.", "It is £18, not $18.", ""),
        ("A day ticket is £18.", "No, it is not $18.", "Is it $18?"),
        ("A ticket is £18, or $9 for each half.", "Both halves come to $18.", ""),
        ("A ticket is £18.", "So you spent $18.", "I paid $9 twice. What did I spend?"),
        ("Town,Price\nLeeds,18\n\nParking is £18.", "In Leeds it is $18.", ""),
        ("A ticket is ¥900.", "A ticket is 900 yen.", ""),
        (ORDER, "Order B-12 came to €43.50.", ""),
        (ORDER, "Order B-12 came to 43 euros and 50 cents.", ""),
        (ORDER, "Order B-12 came to 4,350 cents.", ""),
        (ORDER, "That comes to €4,350.", "What would 100 such orders cost?"),
        ('[{"fee_cents": 500}, {"fee_cents": 50000}]', "The second fee is $500.", ""),
        ('{"amount_cents": 4350, "currency": "jpy"}', "It came to ¥4,350.", ""),
        ("Item,Dollars and cents\nTea,4.50\nBun,2.25", "Tea is $4.50.", ""),
        ("The line carries 80 Mbps.", "You get 80 Mb/s, or 10 MB/s.", ""),
        ("Uploads run at 80 Mbps, on files of up to 40 MB.", "Two files make 80 MB.", ""),
        ("Basic: 100 Mbps. Ultra: 800 Mbps.", "Ultra moves about 100 MB/s.", ""),
        ("You get 500 megabits per second, and 500 MB of mail.", "The speed is 500 Mbps.", ""),
        ("A day ticket is £18.", "It is £18. So it is not $18.", ""),
        ("A day ticket is £18.", "I can't confirm the $18 price that you saw.", ""),
        ("The fee is $/£/€ 20.", "The fee is £20.", ""),
        ("each card holds 16gb", "A card holds 16 GB.", ""),
    ],
)
def test_a_figure_that_may_be_right_is_left_to_the_model(source, response, question):
    assert slips(source, response, question) == []


def test_a_check_gives_the_slip_with_its_reason():
    result = unfounded.check("The line carries 80 MB/s.", "The line carries 80 Mb/s.", fast=True)
    (claim,) = result.claims
    assert (claim.label, claim.reason) == ("contradicted", "The source gives this figure in bits, not bytes.")
    assert [(span.text, span.kind) for span in result.spans] == [("80 MB/s", "number")]
