from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

rules = load_language().quantities


def found(text):
    return [text[quantity.start : quantity.end] for quantity in rules.find(text)]


def backed(stated, known):
    quantities = rules.find(stated)
    assert quantities, f"nothing found in {stated!r}"
    return all(rules.is_backed(quantity, rules.find(known)) for quantity in quantities)


SPELLINGS = [
    ("1,200", "1200", "1.2 thousand", "1.2k", "twelve hundred", "one thousand two hundred", "1\u202f200"),
    ("205", "two hundred and five", "Two Hundred Five"),
    ("21", "twenty-one", "twenty one", "21.0"),
    ("2,500,000", "2.5 million", "two and a half million", "two million five hundred thousand", "25 lakh"),
    ("500,000", "half a million", "0.5 million", "5,00,000"),
    ("$5 million", "$5m", "5 million dollars", "USD 5,000,000", "US$5M"),
    ("15%", "15 percent", "fifteen per cent", "15 %"),
    ("50%", "half", "1/2", "½"),
    ("2.5", "2 1/2", "2½", "two point five", "two and a half"),
    ("-5", "−5", "minus five"),
    ("0.5", ".5", "0.50"),
    ("24", "two dozen"),
    ("21st", "twenty-first"),
    ("5 pm", "5:00 P.M.", "17:00", "17:0", "five pm", "5pm"),
    ("noon", "12 pm", "12:0"),
    ("midnight", "12 am", "0:0", "24:00"),
    ("9-5 pm", "9:0-17:0", "9 am to 5 pm"),
    ("July 4, 1776", "4 July 1776", "the 4th of July, 1776", "1776-07-04", "7/4/1776", "Jul. 4th 1776", "4.7.1776"),
    ("July 4", "the fourth of July", "July the fourth", "4 Jul"),
    ("1984", "nineteen eighty-four", "AD 1984", "1984 CE"),
    ("44 BC", "44 B.C.", "44 BCE"),
    ("the 1990s", "the nineties", "the '90s", "the 1990's"),
    ("the 19th century", "nineteenth-century"),
    ("1914–18", "1914 to 1918", "between 1914 and 1918"),
    ("5-10 million", "5 million to 10 million"),
    ("10 to 15%", "10%-15%", "10% - 15%"),
    ("June 5-7, 2020", "5 to 7 June 2020", "2020-06-05 and 2020-06-07"),
]


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_back_each_other(spellings):
    assert [(a, b) for a in spellings for b in spellings if not backed(a, b)] == []


@pytest.mark.parametrize(
    ("stated", "known"),
    [
        ("1,200", "1,234"),
        ("1.2 million", "1,234,567"),
        ("3.14", "3.14159"),
        ("67%", "two-thirds"),
        ("about 20", "23"),
        ("about 2 million", "2.4 million"),
        ("nearly 100", "97"),
        ("more than 5,000", "5,234"),
        ("under 40", "38"),
        ("100+", "120"),
        ("1776", "4 July 1776"),
        ("July 1776", "4 July 1776"),
        ("the 1990s", "1994"),
        ("the 18th century", "4 July 1776"),
        ("on the 4th", "July 4"),
        ("July 4, 1776", "In 1776, on July 4"),
        ("5 pm", "5:00"),
        ("2020-06-05", "2020-06-05T10:30:00Z"),
    ],
)
def test_a_rounder_or_vaguer_figure_is_backed(stated, known):
    assert backed(stated, known)


@pytest.mark.parametrize(
    ("stated", "known"),
    [
        ("1,235", "1,234"),
        ("1,300", "1,234"),
        ("1,234", "1,200"),
        ("20", "24"),
        ("100", "140"),
        ("2 million", "2.4 million"),
        ("5 stars", "4.5 stars"),
        ("1.2 billion", "1.2 million"),
        ("15", "1.5"),
        ("5", "-5"),
        ("$5", "£5"),
        ("5%", "$5"),
        ("more than 5,000", "4,900"),
        ("over 50", "under 50"),
        ("1990", "1994"),
        ("2000", "2004"),
        ("44 BC", "44 AD"),
        ("the 1990s", "1989"),
        ("4 July 1776", "1776"),
        ("July 5, 1776", "July 4, 1776"),
        ("July 4, 1776", "July 4, 1777, and 1776"),
        ("9 pm", "9:0"),
        ("5 pm", "5 am"),
        ("5:30 pm", "17:0"),
        ("5 stars", "17:0"),
        ("Monday", "Tuesday"),
        ("3.11.2", "3.11.3"),
    ],
)
def test_another_figure_is_not_backed(stated, known):
    assert not backed(stated, known)


@given(st.integers(1, 10**9), st.data())
def test_one_changed_digit_is_never_backed_unless_it_rounds(number, data):
    digits = list(str(number))
    place = data.draw(st.integers(0, len(digits) - 1))
    digits[place] = data.draw(st.sampled_from([digit for digit in "123456789" if digit != digits[place]]))
    assert not backed(f"{int(''.join(digits)):,}", f"{number:,}")


@pytest.mark.parametrize(
    "text",
    [
        "No one may march",
        "She is one of the best.",
        "First, mix H2O in an A380.",
        "Jan said that at first it ran per second.",
        "Hundreds of people came.",
    ],
)
def test_words_that_count_nothing_are_left_alone(text):
    assert found(text) == []


def test_offsets_and_kinds():
    text = "On 3 May 2021 it paid about $1.5bn, or 12%, for 221b."
    assert found(text) == ["3 May 2021", "$1.5bn", "12%", "221"]
    assert [quantity.kind for quantity in rules.find(text)] == ["date", "number", "number", "number"]


PIECES = [*"10,.-/: $%½²٣ſİK", "20", "1999", " to ", "pm", "th"]
PIECES += ["May ", "one ", "first ", "half ", "million", " and ", "century", " BC", "s", "twenty ", "ſix", "about "]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), min_size=20, max_size=20))
def test_any_text_gives_quantities_in_order_that_back_themselves(texts):
    for text in texts:
        quantities = rules.find(text)
        assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in quantities)
        assert all(first.end <= second.start for first, second in pairwise(quantities))
        assert all(rules.agree(quantity, quantity) for quantity in quantities)


def test_a_number_too_long_to_be_one_is_compared_as_text():
    assert backed("9" * 5000, "9" * 5000)
    assert not backed("9" * 5000, "9" * 4999 + "8")
