import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.cases import build_cases
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import load_language

ENGLISH = load_language("en")
PARTS = ["It closed in 1988.", " ", "\n", "\r\n", "- ", "1. ", "# ", "**", "|", "|---|", "```", "[1]", "🙂", "ß", "?"]
PARTS += [":", "\ud83d", "[a](http://b.c)", "<think>", "</think>", "¹", "| Mill | Closed |\n|---|---|\n"]


def alone(response, question=None):
    cases = build_cases(read_answer(response, ENGLISH), SourceIndex([], ENGLISH), question)
    return [case.alone.text for case in cases]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=8), max_size=25).map("".join), st.text(max_size=30))
def test_statements_slice_to_their_text_in_order_and_keep_their_words_in_context(response, question):
    end = 0
    for statement in read_answer(response, ENGLISH):
        assert end <= statement.start < statement.end
        assert response[statement.start : statement.end] == statement.text
        text, places = statement.in_context(question)
        assert all(text[at] == own for at, own in zip(places, statement.hypothesis, strict=True) if own.isalnum())
        end = statement.end


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("Sure!\n\nThe mill closed.\n\nI hope this helps!", ["Sure!", "The mill closed.", "I hope this helps!"]),
        ("## History\n1. The mill **closed**.\n2) It was sold.", ["History", "The mill closed.", "It was sold."]),
        ("It has:\n- two wheels\n- a loft", ["It has:", "It has: two wheels", "It has: a loft"]),
        ("| Mill | Closed |\n|:--|--:|\n| Aber | **1988** |", ["Mill Closed", "Mill: Aber; Closed: 1988"]),
        ("```markdown\nThe mill closed.\n```", ["The mill closed."]),
        ("```python\nThe mill closed.\n```", ["The mill closed."]),
        ("```The mill closed.\n```\nOwner: Ann", ["The mill closed.", "Owner: Ann"]),
        ("The mill closed.[1] The loft burned [2, 3].", ["The mill closed.", "The loft burned."]),
        ("The mill closed.¹ The loft burned (Passage 2).", ["The mill closed.", "The loft burned."]),
        ("See [the report](https://example.org/a) for the 1988 closure.", ["See the report for the 1988 closure."]),
        ("Read `rows[10]` first [1].", ["Read rows[10] first."]),
        ("It *costs* 2*3, or 1 * 6.", ["It costs 2*3, or 1 * 6."]),
        ("<think>It could be 1999.\n```</think>The mill closed.", ["The mill closed."]),
        ("The mill closed. The log ends in </think>.", ["The mill closed.", "The log ends in </think>."]),
    ],
)
def test_every_sentence_is_read_without_its_markup(response, expected):
    assert alone(response) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("**Ann Rowe**", ["Who owned it? Ann Rowe"]),
        ("- Ann Rowe\n- Tom Vane", ["Who owned it? Ann Rowe", "Who owned it? Tom Vane"]),
        ("Ann Rowe. It was sold. Sad.", ["Who owned it? Ann Rowe.", "It was sold.", "Sad."]),
    ],
)
def test_a_bare_answer_comes_after_its_question(answer, expected):
    assert alone(answer, "Hello. Who owned it?") == expected


def test_a_run_on_is_read_to_its_last_word():
    statements = read_answer("the mill ground corn and " * 400 + "closed in 1988", ENGLISH)
    assert max(len(statement.text) for statement in statements) <= 420
    assert statements[-1].text.endswith("closed in 1988")
