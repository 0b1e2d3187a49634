"""The same gate as a test for each question: `pytest`."""

import pytest
from app import QUESTIONS, answer

from unfounded.testing import assert_grounded


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_answer_is_grounded(question):
    said = answer(question)
    assert_grounded(said["response"], said["source"], question=question, allow_refusal=False)
