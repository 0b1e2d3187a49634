import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.models import load_model
from unfounded.models.reasoning import without_reasoning


@pytest.mark.parametrize(
    ("text", "answer", "unfinished"),
    [
        ("<think>Lyon?</think>\n\nParis", "Paris", False),
        ("Lyon?\n</think>Paris", "Paris", False),
        ("<think>It says </think> correct. No.</think>incorrect", "incorrect", False),
        ("[THINK]Lyon?[/THINK]Paris", "Paris", False),
        ("Well. <thinking>Lyon?</thinking>Paris", "Well. Paris", False),
        (" <think>The verdict is correct", "", True),
        ("<think>a</think>\n<think>correct", "", True),
        ("Qwen opens with a <think> tag.", "Qwen opens with a <think> tag.", False),
        ('{"quote": "</think> correct"}', '{"quote": "</think> correct"}', False),
    ],
)
def test_reasoning_is_removed(text, answer, unfinished):
    assert without_reasoning(text) == (answer, unfinished)


@given(st.text(), st.text(st.characters(exclude_characters="<[")))
def test_any_reasoning_leaves_the_answer(reasoning, answer):
    assert without_reasoning(f"<think>{reasoning}</think>{answer}") == (answer.strip(), False)


async def test_a_reply_that_ends_inside_its_reasoning_is_truncated(server, notes):
    server.script = "<think>I would say correct"
    reply = await load_model(server.model()).ask("a")
    assert (reply.text, reply.failure.kind) == ("", "truncated")
    assert "more tokens" in notes[0]
