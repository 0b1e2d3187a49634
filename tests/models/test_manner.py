"""A user's effort, system prompt and params."""

import pytest
from support.chat_server import error
from support.thinking import thinker, thinking

from unfounded.errors import InputError, ModelError
from unfounded.models import CallStore, Manner, Message, ModelOptions, Sampling, load_model
from unfounded.models.manner import read_params


def asked(spec, store=None, **manner):
    return load_model(spec, ModelOptions(store=store, manner=Manner(**manner)))


@pytest.mark.parametrize(
    ("style", "effort", "fields"),
    [
        ("counted", "low", {"reasoning_effort": "low"}),
        ("gemini", "none", {"reasoning_effort": "none"}),
        ("responses", "high", {"reasoning": {"effort": "high"}}),
        ("anthropic", "low", {"output_config": {"effort": "low"}}),
        ("anthropic", "none", {"thinking": {"type": "disabled"}}),
        ("ollama", "high", {"think": "high"}),
        ("ollama", "none", {"think": False}),
    ],
)
async def test_effort_goes_by_each_providers_name(server, style, effort, fields):
    server.script = thinking(style, "Paris", tokens=0)
    await asked(thinker(server, style), effort=effort).ask("a")
    assert fields.items() <= server.calls[-1].body.items()


async def test_the_system_prompt_goes_before_a_calls_own(server):
    model = asked(server.model(), system="Be careful.")
    await model.ask("a")
    await model.ask([Message("system", "Be brief."), Message("user", "a")])
    assert [[turn["content"] for turn in call.messages] for call in server.calls] == [
        ["Be careful.", "a"],
        ["Be careful.\n\nBe brief.", "a"],
    ]


async def test_params_are_merged_into_the_request_and_shown_as_sent(server):
    params = {"options": {"num_ctx": 2048, "temperature": None}, "keep_alive": "1h"}
    await asked(server.model(provider="ollama"), params=params).ask("a", Sampling(0, max_tokens=9))
    body = server.calls[0].body
    assert (body["options"], body["keep_alive"]) == ({"num_predict": 9, "num_ctx": 2048}, "1h")
    model = asked(server.model(), effort="low", params={"temperature": 1})
    assert model.sent(Sampling(0, max_tokens=9)) == {"max_tokens": 9, "effort": "low", "params": {"temperature": 1}}


async def test_each_manner_has_its_own_name_and_its_own_stored_answers(server, tmp_path):
    manners = [{}, {"effort": "low"}, {"effort": "high"}, {"system": "Be brief."}, {"params": {"top_k": 1}}]
    with CallStore(tmp_path / "calls.sqlite") as store:
        models = [asked(server.model(), store, **manner) for manner in manners * 2]
        for model in models:
            await model.ask("a")
    assert len(server.calls) == len({model.name for model in models}) == 5
    assert models[1].name == f"{server.model()} (effort low)"


@pytest.mark.parametrize(
    ("manner", "message"),
    [
        ({"effort": "low"}, "Unsupported parameter: 'reasoning_effort' is not supported with this model."),
        ({"effort": "low"}, '"llama3" does not support thinking'),
        ({"params": {"temperature": 3}}, "temperature must be at most 2"),
    ],
)
async def test_what_the_user_chose_is_never_dropped(server, manner, message):
    server.script = error(400, message)
    with pytest.raises(ModelError, match=r"refuses the (effort|temperature) that it was given"):
        await asked(server.model(), **manner).ask("a", Sampling(0))
    assert len(server.calls) == 1


async def test_a_function_gets_what_it_has_parameters_for_and_refuses_the_rest():
    def app(prompt, effort="medium", top_k=0):
        return f"{effort} {top_k}"

    assert (await asked(app, effort="low", params={"top_k": 4}).ask("a")).text == "low 4"
    assert (await asked(app).ask("a")).text == "medium 0"
    with pytest.raises(InputError, match="cannot be given min_p"):
        asked(app, params={"min_p": 0.1})


def test_params_are_read_as_json_or_else_as_text():
    given = ["top_k=40", 'stop=["a=b"]', "tier=flex", "seed=null"]
    assert read_params(given) == {"top_k": 40, "stop": ["a=b"], "tier": "flex", "seed": None}
    nested = ["options.num_ctx=9", "options.stop=a", "options.stop=b"]
    assert read_params(nested) == {"options": {"num_ctx": 9, "stop": ["a", "b"]}}


@pytest.mark.parametrize("param", ["top_k", "=4", "top_k=", "options={num_ctx: 1}", "stream=true", "top_k=NaN"])
def test_a_param_that_cannot_work_is_refused(param):
    with pytest.raises(InputError, match="param"):
        Manner(params=read_params([param]))
