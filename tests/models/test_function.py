import asyncio
import threading
from functools import partial

import pytest

from unfounded.errors import InputError, ModelError
from unfounded.models import CallStore, Message, ModelOptions, Sampling, load_model


async def shout(prompt):
    return prompt.upper()


class Shouter:
    async def __call__(self, prompt):
        return prompt.upper()


@pytest.mark.parametrize("function", [shout, str.upper, Shouter(), partial(shout), lambda prompt: shout(prompt)])
async def test_any_kind_of_function_is_a_model(function):
    assert (await load_model(function).ask("paris")).text == "PARIS"


async def test_a_function_gets_the_messages_and_settings_that_it_names():
    def chat(messages, temperature, schema=None):
        return f"{messages} {temperature} {schema}"

    model, sampling = load_model(chat), Sampling(temperature=0.5, max_tokens=9)
    reply = await model.ask([Message("user", "a")], sampling, schema={"type": "string"})
    assert reply.text == "[{'role': 'user', 'content': 'a'}] 0.5 {'type': 'string'}"
    assert (model.name, model.sent(sampling)) == ("python:chat", {"temperature": 0.5})
    assert (await model.ask("a")).text.endswith("None None")


async def test_plain_functions_run_side_by_side_when_asked():
    meeting = threading.Barrier(40, timeout=30)
    model = load_model(lambda prompt: str(meeting.wait()), ModelOptions(concurrency=40))
    assert len({reply.text for reply in await asyncio.gather(*(model.ask("a") for _ in range(40)))}) == 40


async def test_an_exception_fails_one_call_and_shows_no_key(monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "made-up-0123456789")

    def broken(prompt):
        raise ValueError("bad key made-up-0123456789")

    assert (await load_model(broken).ask("a")).failure.message == "python:broken raised ValueError: bad key [hidden]"


async def test_a_function_of_the_wrong_shape_is_explained():
    with pytest.raises(ModelError, match="returned dict"):
        await load_model(lambda prompt: {"text": prompt}).ask("a")
    with pytest.raises(InputError, match="only required argument"):
        load_model(lambda prompt, client: prompt)


async def test_namesakes_do_not_share_stored_answers(tmp_path):
    def saying(word):
        return lambda prompt: word

    with CallStore(tmp_path / "calls.sqlite") as store:
        functions = [lambda prompt: "a", lambda prompt: "b", saying("c"), saying("d"), saying("d")]
        models = [load_model(function, ModelOptions(store=store)) for function in functions]
        assert [(await model.ask("?")).text for model in models] == ["a", "b", "c", "d", "d"]
        assert len(store) == 4


async def identity(function):
    return await load_model(function).provider.identity()


async def test_a_number_that_is_bound_into_a_function_tells_it_apart():
    def retrieving(passages):
        return lambda prompt: prompt * passages

    functions = [retrieving(3), retrieving(5), lambda prompt, k=3: prompt, lambda prompt, k=5: prompt]
    assert len({await identity(function) for function in functions}) == 4


async def test_the_code_of_a_callable_object_tells_it_apart():
    apps = [type("App", (), {"__call__": call})() for call in (lambda self, prompt: "a", lambda self, prompt: "b")]
    assert await identity(apps[0]) != await identity(apps[1])


async def test_a_function_that_counts_its_calls_stays_the_same():
    calls = 0

    def counting(prompt):
        nonlocal calls
        calls += 1
        return prompt

    before = await identity(counting)
    counting("a")
    assert await identity(counting) == before


async def test_a_function_whose_inner_function_counts_stays_the_same():
    seconds = 0.0

    def timed(prompt):
        def record():
            nonlocal seconds
            seconds += 0.5

        record()
        return prompt

    before = await identity(timed)
    timed("a")
    assert await identity(timed) == before


async def test_an_edit_to_a_set_of_words_tells_a_function_apart():
    functions = [lambda prompt: str(prompt in {"a", "b"}), lambda prompt: str(prompt in {"a", "c"})]
    assert await identity(functions[0]) != await identity(functions[1])
