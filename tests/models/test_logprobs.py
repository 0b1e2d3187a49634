import asyncio
import math

import pytest
from support.chat_server import Answer, ChatServer, Raw, error

from unfounded.models import CallStore, ModelOptions, Sampling, Token, load_model

CHAT = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "What is the capital of France?"
PARIS = Answer("Paris", tokens=({"Paris": 0.5, "Lyon": 0.25},))


async def test_a_servers_tokens_are_read_and_stored(tmp_path):
    with ChatServer(PARIS) as server, CallStore(tmp_path / "calls") as store:
        async with load_model(server.model(), ModelOptions(store=store)) as model:
            plain = await model.ask(QUESTION)
            first, again = [await model.ask(QUESTION, Sampling(logprobs=2)) for _ in range(2)]

    half, quarter = math.log(0.5), math.log(0.25)
    assert first.tokens == (Token("Paris", half, (("Paris", half), ("Lyon", quarter))),)
    assert (again, plain.tokens) == (first, ())
    assert [(call.body.get("logprobs"), call.body.get("top_logprobs")) for call in server.calls] == [
        (None, None),
        (True, 2),
    ]


async def test_a_server_that_refuses_them_is_asked_without():
    def script(call):
        return error(400, "'logprobs' is not supported with this model.") if "logprobs" in call.body else "Paris"

    with ChatServer(script) as server:
        async with load_model(server.model()) as model:
            reply = await model.ask(QUESTION, Sampling(logprobs=5))

    assert (reply.text, reply.tokens, model.dropped) == ("Paris", (), {"logprobs"})
    assert "top_logprobs" not in server.calls[-1].body


@pytest.mark.parametrize("logprobs", [{"tokens": ["Paris"]}, {"content": [{"token": "Paris", "logprob": None}]}, 7])
async def test_log_probabilities_of_another_shape_cost_no_answer(logprobs):
    with ChatServer(Raw(200, {"choices": [{"message": {"content": "Paris"}, "logprobs": logprobs}]})) as server:
        async with load_model(server.model()) as model:
            reply = await model.ask(QUESTION, Sampling(logprobs=0))

    assert (reply.text, reply.failure, reply.tokens) == ("Paris", None, ())


async def test_the_tokens_of_reasoning_are_left_out():
    texts = ["<think>", "Paris", "?", "</think>", "\n", " Par", "is"]
    with ChatServer(Answer("".join(texts), tokens=tuple({text: 0.5} for text in texts))) as server:
        async with load_model(server.model()) as model:
            reply = await model.ask(QUESTION, Sampling(logprobs=0))

    assert [token.text for token in reply.tokens] == [" Par", "is"]


async def test_a_local_model_gives_each_of_several_prompts_its_own_odds(monkeypatch):
    monkeypatch.setenv("UNFOUNDED_PRECISION", "fp32")
    monkeypatch.setenv("UNFOUNDED_THREADS", "1")  # so that the prompts share a batch
    model, prompts = load_model(CHAT), [QUESTION, "Which river flows through the city of Vienna?", "Say yes."]

    bare, full = [
        await asyncio.gather(*(model.ask(prompt, Sampling(max_tokens=4, logprobs=count)) for prompt in prompts))
        for count in (0, 3)
    ]

    for one, other in zip(bare, full, strict=True):
        assert "".join(token.text for token in one.tokens) == one.text == other.text
        assert [token.logprob for token in one.tokens] == pytest.approx([t.logprob for t in other.tokens], abs=0.01)
        assert all(len(token.likeliest) == 3 and token.likeliest[0] == token[:2] for token in other.tokens)


@pytest.mark.torch
async def test_both_local_engines_give_the_same_odds(monkeypatch):
    monkeypatch.setenv("UNFOUNDED_PRECISION", "fp32")
    sampling = Sampling(max_tokens=3, logprobs=2)
    ours = await load_model(CHAT).ask(QUESTION, sampling)
    monkeypatch.setenv("UNFOUNDED_ENGINE", "transformers")
    reference = await load_model(CHAT).ask(QUESTION, sampling)

    odds = [[logprob for token in reply.tokens for _, logprob in token.likeliest] for reply in (ours, reference)]
    assert len(odds[0]) == 6 and odds[0] == pytest.approx(odds[1], abs=0.01)
