"""What goes to each provider, and how its replies are read."""

import pytest
from support.chat_server import Answer, Raw, error

from unfounded.models import Message, ModelOptions, Sampling, load_model
from unfounded.models.provider import Request

SCHEMA = {"type": "object", "properties": {"verdict": {"enum": ["yes", "no"]}}, "required": ["verdict"]}
CLOSED = {**SCHEMA, "additionalProperties": False}
CHAT = [Message("system", "Be brief."), Message("user", "Why?")]


def chat_reply(message, finish="stop"):
    return Raw(200, {"choices": [{"message": message, "finish_reason": finish}]})


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "ollama"])
@pytest.mark.parametrize(
    ("answer", "text", "kind"),
    [
        (Answer("Paris", reasoning="Lyon?"), "Paris", None),
        (Answer("I don't know."), "I don't know.", None),
        (Answer("Par", "length"), "Par", "truncated"),
        (Answer(None, "length", reasoning="Lyon?"), "", "truncated"),
        (Answer(None, "content_filter"), "", "filtered"),
        (Answer("Paris", "a_new_reason"), "Paris", None),
        (Answer("서울 \ud83d"), "서울 \ufffd", None),
    ],
)
async def test_replies(server, provider, answer, text, kind):
    server.script = answer
    reply = await load_model(server.model(provider=provider)).ask("a \udc00 c")
    assert (reply.text, reply.failure and reply.failure.kind, reply.input_tokens) == (text, kind, 3)


@pytest.mark.parametrize(
    ("raw", "text", "kind"),
    [
        (chat_reply({"content": "Paris", "reasoning_content": "Lyon?"}), "Paris", None),
        (chat_reply({"content": [{"type": "thinking"}, {"type": "text", "text": "Paris"}]}), "Paris", None),
        (chat_reply({"content": None, "refusal": "I can't help."}), "I can't help.", "filtered"),
        (Raw(200, {"choices": [{"finish_reason": "content_filter"}]}), "", "filtered"),
        (error(400, "Filtered.", code="content_filter", param="prompt"), "", "filtered"),
        (error(400, "Too long.", code="context_length_exceeded"), "", "too_long"),
        (error(500, "Too long.", type="exceed_context_size_error"), "", "too_long"),
        (error(400, "'max_tokens' is too large: the maximum context length is 4096"), "", "too_long"),
        (Raw(413, "<html>Too large</html>"), "", "too_long"),
    ],
)
async def test_the_ways_of_compatible_servers(server, raw, text, kind):
    server.script = raw
    reply = await load_model(server.model()).ask("a", Sampling(max_tokens=9))
    assert (reply.text, reply.failure and reply.failure.kind, len(server.calls)) == (text, kind, 1)
    assert reply.input_tokens is None


async def test_an_openai_request(server):
    await load_model(server.model()).ask(CHAT, Sampling(0, 0.9, 50, seed=2**40 + 7), schema=SCHEMA)
    assert server.calls[0].body == {
        "model": "scripted",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
        "temperature": 0,
        "top_p": 0.9,
        "max_tokens": 50,
        "seed": 7,
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": CLOSED, "strict": True}},
    }


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        ("openai:m", "max_completion_tokens"),
        ("openai:m@https://mine.openai.azure.com/openai/v1/", "max_completion_tokens"),
        ("openai:m@http://127.0.0.1:8000/v1", "max_tokens"),
        ("ollama:m", "max_tokens"),
        ("gemini:m", "max_tokens"),
    ],
)
def test_the_token_limit_goes_by_the_name_that_the_server_reads(name, parameter):
    body = load_model(name).provider.body(Request(tuple(CHAT), Sampling(max_tokens=50)))
    assert body.keys() == {"model", "messages", parameter}


async def test_a_refused_token_limit_is_sent_under_its_other_name(server):
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.script = lambda call: refusal if "max_tokens" in call.body else "OK"
    model = load_model(server.model())
    await model.ask("a", Sampling(max_tokens=50))
    assert server.calls[-1].body["max_completion_tokens"] == 50
    assert model.sent(Sampling(max_tokens=50)) == {"max_tokens": 50}


@pytest.mark.parametrize(("provider", "parameter"), [("openai", "response_format"), ("anthropic", "output_config")])
async def test_a_server_without_schemas_is_asked_without(server, provider, parameter):
    server.script = lambda call: error(400, "Cannot use this schema.") if parameter in call.body else "{}"
    model = load_model(server.model(provider=provider))
    assert (await model.ask("a", schema=SCHEMA)).text == "{}"
    assert model.dropped == {parameter}


async def test_a_schema_with_optional_keys_is_not_strict(server):
    nested = {"type": "object", "properties": {"a": {"type": "array", "items": {**SCHEMA, "required": []}}}}
    await load_model(server.model()).ask("a", schema={**nested, "required": ["a"]})
    sent = server.calls[0].body["response_format"]["json_schema"]
    assert not sent["strict"]
    assert sent["schema"]["properties"]["a"]["items"]["additionalProperties"] is False


async def test_anthropic_gets_no_sampling_settings_by_default(server):
    model, sampling = load_model(server.model(provider="anthropic")), Sampling(0, 1, seed=1)
    await model.ask(CHAT, sampling, schema=SCHEMA)
    assert server.calls[0].headers["anthropic-version"] == "2026-10-21"
    assert server.calls[0].body == {
        "model": "scripted",
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "Why?"}],
        "max_tokens": 4096,
        "output_config": {"format": {"type": "json_schema", "schema": CLOSED}},
    }
    assert model.sent(sampling) == {"max_tokens": 4096}


async def test_anthropic_gets_the_users_temperature_under_the_old_version(server):
    model, sampling = load_model(server.model(provider="anthropic")), Sampling(0.5, 0.9, 50, explicit=True)
    await model.ask("a", sampling)
    assert server.calls[0].headers["anthropic-version"] == "2023-06-01"
    assert (server.calls[0].body["temperature"], "top_p" in server.calls[0].body) == (0.5, False)

    server.plant(error(400, "`temperature` is deprecated."), error(400, "`top_p` is deprecated."))
    assert (await model.ask("b", sampling)).text == "Echo b"
    assert server.calls[-1].headers["anthropic-version"] == "2026-10-21"
    assert model.sent(sampling) == {"max_tokens": 50}


async def test_a_server_that_cuts_prompts_is_pointed_out_once(server, notes):
    model = load_model(server.model(provider="ollama"), ModelOptions(concurrency=1))
    await model.ask("two " * 4000)
    assert not notes
    for letter in "ab":
        await model.ask(letter * 16_000)  # the server counts one token
    assert len(notes) == 1
    assert "OLLAMA_CONTEXT_LENGTH" in notes[0]
