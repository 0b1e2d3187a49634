import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.models import load_model
from unfounded.models.reasoning import answer_start, take_apart

ANALYSIS = "<|channel|>analysis<|message|>Lyon?"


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
        ("It ends with a </think> tag.", "It ends with a </think> tag.", False),
        ("<think>Hm.</think>It ends with `</think>`.", "It ends with `</think>`.", False),
        ("<|channel>thought\nLyon?\n<channel|>Paris", "Paris", False),
        (f"{ANALYSIS}<|end|><|start|>assistant<|channel|>final<|message|>Paris<|return|>", "Paris", False),
        (f"{ANALYSIS}<|end|><|channel|>final <|constrain|>json<|message|>{{}}", "{}", False),
        (f"{ANALYSIS}<|end|><|channel|>commentary<|message|>Lyon", "", True),
        ("analysisLyon?assistantfinalParis", "Paris", False),
        ("analysisWe need to say Lyon", "", True),
        ("analysisResult holds the figure.", "analysisResult holds the figure.", False),
    ],
)
def test_reasoning_is_removed(text, answer, unfinished):
    parts = take_apart(text)
    assert (parts.answer, parts.is_unfinished) == (answer, unfinished)
    if not text.startswith("Well."):  # a log's answer is one stretch
        assert f"\n{text}"[answer_start(f"\n{text}") :].strip().removesuffix("<|return|>") == answer


@given(st.text(), st.text(st.characters(exclude_characters="<[")))
def test_any_reasoning_leaves_the_answer(reasoning, answer):
    assert take_apart(f"<think>{reasoning}</think>{answer}").answer == answer.strip()


async def test_a_reply_that_ends_inside_its_reasoning_is_truncated(server):
    server.script = "<think>I would say correct"
    reply = await load_model(server.model()).ask("a")
    assert (reply.text, reply.failure.kind) == ("", "truncated")
