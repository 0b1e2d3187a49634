import json

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.tables import as_bool, as_list, as_number


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('["a", "b"]', ["a", "b"]),
        ("['a', \"it's\", 'two\\nlines']", ["a", "it's", "two\nlines"]),
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("[{'text': 'a', 'score': None}]", [{"text": "a", "score": None}]),
        ("[1] A cited line [2]", ["[1] A cited line [2]"]),
        ("['a', __import__('os')]", ["['a', __import__('os')]"]),
        ("[“a, b”, “it’s”]", ["a, b", "it’s"]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_list_in_a_cell(cell, expected):
    assert as_list(cell) == expected


def test_a_decimal_comma_is_read_unless_it_is_ambiguous():
    assert (as_number("0,125"), as_number(" 4,5"), as_number("1e-1")) == (0.125, 4.5, 0.1)
    with pytest.raises(ValueError, match="thousands or decimals"):
        as_number("1,234")


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))))
def test_any_list_of_texts_survives_a_cell(texts):
    for spelled in (json.dumps(texts), json.dumps(texts, ensure_ascii=False), str(texts), str(numpy.array(texts))):
        assert as_list(spelled) == texts


def test_a_mark_that_means_yes_in_one_country_and_no_in_another_is_refused():
    assert [as_bool(cell) for cell in ("Yes.", 0.0, "있음", "없음")] == [True, False, True, False]
    with pytest.raises(ValueError, match="write yes or no"):
        as_bool("X")
