"""A limit bounds the answer, and thinking gets room of its own."""

import pytest
from support.chat_server import Answer, error
from support.thinking import STYLES, thinker, thinking

from unfounded import loop
from unfounded.models import CallLimit, CallStore, Manner, ModelOptions, Sampling, load_model

LIMIT = Sampling(max_tokens=50)
ESSAY = "abc " * 400


@pytest.mark.parametrize("style", STYLES)
async def test_every_kind_of_thinking_gets_room(server, style):
    server.script = thinking(style, "Paris")
    model = load_model(thinker(server, style), ModelOptions(call_limit=CallLimit(21)))
    replies = await loop.gather(model.ask(f"q{number}", LIMIT) for number in range(20))
    assert {(reply.text, reply.failure) for reply in replies} == {("Paris", None)}
    calls = len(server.calls)
    assert (await model.ask("one more", LIMIT)).text == "Paris"
    assert (len(server.calls), server.calls[-1].limit) == (calls + 1, 50 + 8192)
    assert model.sent(LIMIT) == {"max_tokens": 50, "thinking_tokens": 20_950 if style == "anthropic" else 32_768}


@pytest.mark.parametrize("style", STYLES)
async def test_the_limit_still_bounds_the_answer(server, style):
    server.script = thinking(style, ESSAY)
    reply = await load_model(thinker(server, style)).ask("a", LIMIT)
    assert (reply.failure.kind, set(reply.text.split())) == ("truncated", {"abc"})
    assert 48 <= len(reply.text.split()) <= 51


@pytest.mark.parametrize("style", STYLES)
async def test_long_thinking_gets_more_room_and_endless_thinking_is_never_an_answer(server, style):
    server.script = thinking(style, "Paris", tokens=12_000)
    model = load_model(thinker(server, style))
    assert (await model.ask("a", LIMIT)).text == "Paris"
    server.script = thinking(style, "Paris", tokens=40_000)
    reply = await model.ask("b", LIMIT)
    assert (reply.text, reply.failure.kind) == ("", "truncated")


async def test_thinking_that_leaves_half_an_answer_is_asked_again(server):
    server.script = thinking("gemini", "It is in Paris, on the Seine.", tokens=47)
    reply = await load_model(thinker(server, "gemini")).ask("a", LIMIT)
    assert (reply.text, reply.failure) == ("It is in Paris, on the Seine.", None)
    assert (reply.input_tokens, reply.output_tokens) == (2, 50 + 47 + 7)  # both attempts are paid for


async def test_a_wordy_model_that_does_not_think_is_let_run_on_once(server, notes):
    server.script = lambda call: Answer(ESSAY[: 4 * call.limit], "length" if call.limit < 400 else "stop")
    model = load_model(server.model())
    replies = await loop.gather(model.ask(f"q{number}", LIMIT) for number in range(20))
    assert {(len(reply.text.split()), reply.failure.kind) for reply in replies} == {(50, "truncated")}
    assert (len(server.calls), model.sent(LIMIT), notes) == (21, {"max_tokens": 50}, [])


async def test_a_model_that_never_ends_is_soon_taken_at_its_word(server):
    server.script = lambda call: Answer("abc " * call.limit, "length")
    model = load_model(server.model())
    replies = [await model.ask(f"q{number}", LIMIT) for number in range(4)]
    assert [len(reply.text.split()) for reply in replies] == [0, 50, 50, 50]
    assert len(server.calls) == 3 + 3 + 1 + 1


@pytest.mark.parametrize(
    "message",
    [
        "'max_tokens' is too large: 8242. This model's maximum context length is 4096 tokens",
        "max_tokens is too large: 8242. This model supports at most 4096 completion tokens.",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]",
        "Field max_tokens failed validation.",
    ],
)
async def test_a_server_with_less_room_uses_what_it_has(server, message):
    think = thinking("field", ESSAY)
    server.script = lambda call: error(400, message) if (call.limit or 0) > 4096 else think(call)
    model = load_model(server.model())
    assert 48 <= len((await model.ask("a", LIMIT)).text.split()) <= 51
    assert not model.dropped


async def test_a_budget_for_thinking_that_the_user_sets_gets_room(server):
    refusal = error(400, "`max_tokens` must be greater than `thinking.budget_tokens`.")
    server.script = lambda call: "Paris" if call.limit > call.body["thinking"]["budget_tokens"] else refusal
    manner = Manner(params={"thinking": {"type": "enabled", "budget_tokens": 10_000}})
    model = load_model(server.model(provider="anthropic"), ModelOptions(manner=manner))
    assert (await model.ask("a", LIMIT)).text == "Paris"


async def test_a_resumed_run_knows_that_the_model_thinks(server, tmp_path):
    server.script = thinking("counted", "Paris")
    with CallStore(tmp_path / "calls.sqlite") as store:
        first = load_model(server.model(), ModelOptions(store=store))
        reply = await first.ask("a", LIMIT)
        for options in (ModelOptions(store=store), ModelOptions(replay=(store,))):
            again = load_model(server.model(), options)
            assert (await again.ask("a", LIMIT), again.sent(LIMIT)) == (reply, first.sent(LIMIT))
    assert len(server.calls) == 2


async def test_a_function_that_takes_a_limit_gets_room_too():
    def model(prompt, max_tokens):
        return "<think>Hmm" + ("</think>Paris" if max_tokens > 3000 else "")

    assert (await load_model(model).ask("a", LIMIT)).text == "Paris"
